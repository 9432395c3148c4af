grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: _1 -> x1; _1 -> x2; _1 -> x3
  - input: [x1, x2, x3, x4]
    output: _1 -> x1; _1 -> x2; _1 -> x3; _1 -> x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: _1 -> x1; _1 -> x2; _1 -> x3; _1 -> x4; _1 -> x5; _1 -> x6
tests:
  - input: [x3, x1, x5, x4, x2]
    output: _1 -> x3; _1 -> x1; _1 -> x5; _1 -> x4; _1 -> x2
  - input: [x1, x9, x6, x4, x2, x7, x3, x5, x8]
    output: |
      _1 -> x1; _1 -> x9; _1 -> x6; _1 -> x4; _1 -> x2; _1 -> x7; _1 -> x3; _1 -> x5; _1 -> x8
  - input: [x11, x7, x9, x12, x10, x3, x4, x8, x13, x15, x14, x16, x2, x6, x1, x5, x17]
    output: |
      _1 -> x11; _1 -> x7; _1 -> x9; _1 -> x12; _1 -> x10; _1 -> x3; _1 -> x4; _1 -> x8; _1 -> x13
      _1 -> x15; _1 -> x14; _1 -> x16; _1 -> x2; _1 -> x6; _1 -> x1; _1 -> x5; _1 -> x17
