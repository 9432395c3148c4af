examples:
  - {input: [a, b], output: factorial-2.dot}
  - {input: [a, b, c], output: factorial-3.dot}
  - {input: [a, b, c, d, e], output: factorial-5.dot}
