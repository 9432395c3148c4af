"""The gated graph network, and what is built on it: the ranker for search, and reasoning over stories."""
