"""CSV files: reading one as a task, and filling in a column."""
