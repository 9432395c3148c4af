"""The network that answers questions about relational stories."""
