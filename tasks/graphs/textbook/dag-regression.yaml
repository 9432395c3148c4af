grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -> x3; x2 -> x3
  - input: [x1, x2, x3, x4]
    output: x1 -> x4; x2 -> x4; x3 -> x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: x1 -> x6; x2 -> x6; x3 -> x6; x4 -> x6; x5 -> x6
tests:
  - input: [x4, x2, x3, x5, x1]
    output: x4 -> x1; x2 -> x1; x3 -> x1; x5 -> x1
  - input: [x4, x3, x8, x5, x6, x1, x9, x2, x7]
    output: x4 -> x7; x3 -> x7; x8 -> x7; x5 -> x7; x6 -> x7; x1 -> x7; x9 -> x7; x2 -> x7
  - input: [x3, x6, x15, x17, x5, x7, x16, x4, x1, x12, x14, x11, x10, x13, x9, x8, x2]
    output: |
      x3 -> x2; x6 -> x2; x15 -> x2; x17 -> x2; x5 -> x2; x7 -> x2; x16 -> x2; x4 -> x2; x1 -> x2
      x12 -> x2; x14 -> x2; x11 -> x2; x10 -> x2; x13 -> x2; x9 -> x2; x8 -> x2
