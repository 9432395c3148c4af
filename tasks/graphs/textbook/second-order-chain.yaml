grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -- x2 -- x3; x1 -- x3
  - input: [x1, x2, x3, x4]
    output: x1 -- x2 -- x3 -- x4; x1 -- x3; x2 -- x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: x1 -- x2 -- x3 -- x4 -- x5 -- x6; x1 -- x3; x2 -- x4; x3 -- x5; x4 -- x6
tests:
  - input: [x2, x3, x1, x4, x5]
    output: x2 -- x3 -- x1 -- x4 -- x5; x2 -- x1; x3 -- x4; x1 -- x5
  - input: [x9, x5, x7, x8, x1, x6, x4, x3, x2]
    output: |
      x9 -- x5 -- x7 -- x8 -- x1 -- x6 -- x4 -- x3 -- x2; x9 -- x7; x5 -- x8; x7 -- x1; x8 -- x6
      x1 -- x4; x6 -- x3; x4 -- x2
  - input: [x14, x4, x16, x12, x5, x17, x15, x1, x3, x6, x8, x9, x11, x2, x7, x13, x10]
    output: |
      x14 -- x4 -- x16 -- x12 -- x5 -- x17 -- x15 -- x1 -- x3 -- x6 -- x8 -- x9
      x9 -- x11 -- x2 -- x7 -- x13 -- x10; x14 -- x16; x4 -- x12; x16 -- x5; x12 -- x17; x5 -- x15
      x17 -- x1; x15 -- x3; x1 -- x6; x3 -- x8; x6 -- x9; x8 -- x11; x9 -- x2; x11 -- x7; x2 -- x13
      x7 -- x10
