grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -- x2; x1 -- x3
  - input: [x1, x2, x3, x4]
    output: x1 -- x2; x1 -- x3; x1 -- x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: x1 -- x2; x1 -- x3; x1 -- x4; x1 -- x5; x1 -- x6
tests:
  - input: [x4, x3, x2, x1, x5]
    output: x4 -- x3; x4 -- x2; x4 -- x1; x4 -- x5
  - input: [x8, x1, x4, x9, x2, x6, x5, x7, x3]
    output: x8 -- x1; x8 -- x4; x8 -- x9; x8 -- x2; x8 -- x6; x8 -- x5; x8 -- x7; x8 -- x3
  - input: [x6, x3, x10, x12, x7, x17, x14, x2, x15, x1, x4, x9, x8, x11, x13, x16, x5]
    output: |
      x6 -- x3; x6 -- x10; x6 -- x12; x6 -- x7; x6 -- x17; x6 -- x14; x6 -- x2; x6 -- x15; x6 -- x1
      x6 -- x4; x6 -- x9; x6 -- x8; x6 -- x11; x6 -- x13; x6 -- x16; x6 -- x5
