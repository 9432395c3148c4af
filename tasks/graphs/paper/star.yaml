grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1]
    output: _1 -- x1
  - input: [x1, x2]
    output: _1 -- x1; _1 -- x2
  - input: [x1, x2, x3, x4]
    output: _1 -- x1; _1 -- x2; _1 -- x3; _1 -- x4
  - input: [x1, x2, x3, x4, x5]
    output: _1 -- x1; _1 -- x2; _1 -- x3; _1 -- x4; _1 -- x5
tests:
  - input: [x5, x3, x4, x1, x2]
    output: _1 -- x5; _1 -- x3; _1 -- x4; _1 -- x1; _1 -- x2
  - input: [x9, x7, x3, x8, x5, x2, x6, x1, x4]
    output: |
      _1 -- x9; _1 -- x7; _1 -- x3; _1 -- x8; _1 -- x5; _1 -- x2; _1 -- x6; _1 -- x1; _1 -- x4
  - input: [x11, x9, x10, x8, x14, x2, x5, x7, x4, x1, x3, x12, x13, x6, x17, x16, x15]
    output: |
      _1 -- x11; _1 -- x9; _1 -- x10; _1 -- x8; _1 -- x14; _1 -- x2; _1 -- x5; _1 -- x7; _1 -- x4
      _1 -- x1; _1 -- x3; _1 -- x12; _1 -- x13; _1 -- x6; _1 -- x17; _1 -- x16; _1 -- x15
