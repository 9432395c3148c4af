grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -> x2 -> x3
  - input: [x1, x2, x3, x4]
    output: x1 -> x2 -> x3 -> x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: x1 -> x2 -> x3 -> x4 -> x5 -> x6
tests:
  - input: [x5, x1, x4, x3, x2]
    output: x5 -> x1 -> x4 -> x3 -> x2
  - input: [x4, x7, x6, x8, x2, x3, x5, x9, x1]
    output: x4 -> x7 -> x6 -> x8 -> x2 -> x3 -> x5 -> x9 -> x1
  - input: [x2, x11, x10, x13, x17, x9, x6, x3, x8, x12, x16, x7, x14, x5, x1, x15, x4]
    output: |
      x2 -> x11 -> x10 -> x13 -> x17 -> x9 -> x6 -> x3 -> x8 -> x12 -> x16 -> x7
      x7 -> x14 -> x5 -> x1 -> x15 -> x4
