"""Types, terms, grammars and tasks: their syntax, and what a program means."""
