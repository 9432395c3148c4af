grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3, x4]
    output: x1; x2; x3; x4
tests:
  - input: [x3, x2, x4, x5, x1]
    output: x3; x2; x4; x5; x1
  - input: [x7, x6, x4, x3, x2, x8, x1, x5, x9]
    output: x7; x6; x4; x3; x2; x8; x1; x5; x9
  - input: [x7, x17, x6, x16, x14, x4, x11, x10, x5, x12, x13, x1, x3, x8, x15, x9, x2]
    output: x7; x17; x6; x16; x14; x4; x11; x10; x5; x12; x13; x1; x3; x8; x15; x9; x2
