"""The systems that stand beside the synthesiser. Each folder has one, with its files and its command."""
