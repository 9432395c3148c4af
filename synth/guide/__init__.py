"""The network that tells search which candidates are likely."""
