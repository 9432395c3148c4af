"""What every layer shares: types, tasks, what a domain is, errors, and reading and writing files."""
