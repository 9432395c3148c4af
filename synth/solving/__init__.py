"""From a task and a grammar's name to a checked result."""
