"""Exact decimal numbers, and how people write them."""
