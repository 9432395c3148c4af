grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -- x2 -- x3 -- x1; _1 -- x1; _1 -- x2; _1 -- x3
  - input: [x1, x2, x3, x4]
    output: x1 -- x2 -- x3 -- x4 -- x1; _1 -- x1; _1 -- x2; _1 -- x3; _1 -- x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: |
      x1 -- x2 -- x3 -- x4 -- x5 -- x6 -- x1; _1 -- x1; _1 -- x2; _1 -- x3; _1 -- x4; _1 -- x5
      _1 -- x6
tests:
  - input: [x4, x5, x1, x2, x3]
    output: x4 -- x5 -- x1 -- x2 -- x3 -- x4; _1 -- x4; _1 -- x5; _1 -- x1; _1 -- x2; _1 -- x3
  - input: [x5, x2, x7, x9, x3, x4, x8, x1, x6]
    output: |
      x5 -- x2 -- x7 -- x9 -- x3 -- x4 -- x8 -- x1 -- x6 -- x5; _1 -- x5; _1 -- x2; _1 -- x7
      _1 -- x9; _1 -- x3; _1 -- x4; _1 -- x8; _1 -- x1; _1 -- x6
  - input: [x12, x4, x15, x16, x1, x9, x6, x8, x3, x14, x13, x7, x10, x5, x2, x11, x17]
    output: |
      x12 -- x4 -- x15 -- x16 -- x1 -- x9 -- x6 -- x8 -- x3 -- x14 -- x13 -- x7
      x7 -- x10 -- x5 -- x2 -- x11 -- x17 -- x12; _1 -- x12; _1 -- x4; _1 -- x15; _1 -- x16
      _1 -- x1; _1 -- x9; _1 -- x6; _1 -- x8; _1 -- x3; _1 -- x14; _1 -- x13; _1 -- x7; _1 -- x10
      _1 -- x5; _1 -- x2; _1 -- x11; _1 -- x17
