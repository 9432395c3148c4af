"""Programs as Python modules that need only the standard library."""
