description: A title as part of a web address.
examples:
  - {input: "Hello, World!", output: hello-world}
  - {input: Learning  Graphical Concepts, output: learning-graphical-concepts}
  - {input: "Top 10: a list", output: top-10-a-list}
tests:
  - {input: "Ça va? Très bien.", output: ça-va-très-bien}
