grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1]
    output: _1 -- x1
  - input: [x1, x2]
    output: x1 -- x2; _1 -- x1; _2 -- x2
  - input: [x1, x2, x3]
    output: x1 -- x2 -- x3; _1 -- x1; _2 -- x2; _3 -- x3
  - input: [x1, x2, x3, x4, x5]
    output: x1 -- x2 -- x3 -- x4 -- x5; _1 -- x1; _2 -- x2; _3 -- x3; _4 -- x4; _5 -- x5
tests:
  - input: [x1, x5, x3, x2, x4]
    output: x1 -- x5 -- x3 -- x2 -- x4; _1 -- x1; _2 -- x5; _3 -- x3; _4 -- x2; _5 -- x4
  - input: [x2, x4, x3, x8, x6, x7, x5, x9, x1]
    output: |
      x2 -- x4 -- x3 -- x8 -- x6 -- x7 -- x5 -- x9 -- x1; _1 -- x2; _2 -- x4; _3 -- x3; _4 -- x8
      _5 -- x6; _6 -- x7; _7 -- x5; _8 -- x9; _9 -- x1
  - input: [x6, x15, x17, x3, x12, x11, x2, x5, x8, x14, x9, x7, x10, x13, x16, x1, x4]
    output: |
      x6 -- x15 -- x17 -- x3 -- x12 -- x11 -- x2 -- x5 -- x8 -- x14 -- x9 -- x7
      x7 -- x10 -- x13 -- x16 -- x1 -- x4; _1 -- x6; _2 -- x15; _3 -- x17; _4 -- x3; _5 -- x12
      _6 -- x11; _7 -- x2; _8 -- x5; _9 -- x8; _10 -- x14; _11 -- x9; _12 -- x7; _13 -- x10
      _14 -- x13; _15 -- x16; _16 -- x1; _17 -- x4
