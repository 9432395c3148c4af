grammar: graphs
type: list[list[graph]] -> graph
examples:
  - input: [[x1, x2], [x3, x4, x5]]
    output: x1 -- x2; x3 -- x4 -- x5
  - input: [[x1, x2, x3], [x4, x5], [x6, x7, x8, x9]]
    output: x1 -- x2 -- x3; x4 -- x5; x6 -- x7 -- x8 -- x9
  - input: [[x1, x2], [x3, x4], [x5, x6, x7], [x8, x9, x10]]
    output: x1 -- x2; x3 -- x4; x5 -- x6 -- x7; x8 -- x9 -- x10
tests:
  - input: [[x1, x5, x6, x3], [x2, x4]]
    output: x1 -- x5 -- x6 -- x3; x2 -- x4
  - input: [[x7, x3, x8], [x9, x6, x4, x10, x5], [x1, x2]]
    output: x7 -- x3 -- x8; x9 -- x6 -- x4 -- x10 -- x5; x1 -- x2
  - input:
      - [x14, x3]
      - [x13, x16, x20, x15]
      - [x9, x17, x6]
      - [x10, x18, x4, x2, x11, x8]
      - [x1, x7]
      - [x19, x12, x5]
    output: |
      x14 -- x3; x13 -- x16 -- x20 -- x15; x9 -- x17 -- x6; x10 -- x18 -- x4 -- x2 -- x11 -- x8
      x1 -- x7; x19 -- x12 -- x5
