"""Find the abstraction that most shortens some programs, and rewrite programs with it."""
