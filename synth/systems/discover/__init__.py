"""Finding a graphical model's structure from data, with a grammar as the prior."""
