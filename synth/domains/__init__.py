"""The built-in primitives, their compiled twins, and how their values are judged."""
