# One example leaves much open: try it with --top 3.
examples:
  - {input: Ada Lovelace, output: Ada}
