grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: _1 -- x1; _2 -- x2; _3 -- x3
  - input: [x1, x2, x3, x4]
    output: _1 -- x1; _2 -- x2; _3 -- x3; _4 -- x4
  - input: [x1, x2, x3, x4, x5, x6]
    output: _1 -- x1; _2 -- x2; _3 -- x3; _4 -- x4; _5 -- x5; _6 -- x6
tests:
  - input: [x3, x2, x4, x5, x1]
    output: _1 -- x3; _2 -- x2; _3 -- x4; _4 -- x5; _5 -- x1
  - input: [x4, x8, x7, x9, x1, x6, x3, x5, x2]
    output: |
      _1 -- x4; _2 -- x8; _3 -- x7; _4 -- x9; _5 -- x1; _6 -- x6; _7 -- x3; _8 -- x5; _9 -- x2
  - input: [x15, x10, x5, x14, x1, x11, x8, x3, x17, x4, x16, x6, x12, x2, x7, x9, x13]
    output: |
      _1 -- x15; _2 -- x10; _3 -- x5; _4 -- x14; _5 -- x1; _6 -- x11; _7 -- x8; _8 -- x3; _9 -- x17
      _10 -- x4; _11 -- x16; _12 -- x6; _13 -- x12; _14 -- x2; _15 -- x7; _16 -- x9; _17 -- x13
