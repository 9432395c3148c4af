"""Dates and times, and how people write them."""
