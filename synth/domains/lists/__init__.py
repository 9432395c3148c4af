"""General tools for lists of anything."""
