"""Finding programs. What it needs to know of a domain arrives as an argument."""
