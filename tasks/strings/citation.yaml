description: A name as a bibliography gives it.
examples:
  - {input: Ada Lovelace, output: "Lovelace, A."}
  - {input: Alan Mathison Turing, output: "Turing, A."}
  - {input: Emmy Noether, output: "Noether, E."}
tests:
  - {input: Émile Borel, output: "Borel, É."}
