grammar: graphs
type: list[list[graph]] -> graph
examples:
  - input: [[x1, x2, x3, x4], [x5, x6, x7, x8], [x9, x10, x11, x12]]
    output: x1 -- x5 -- x9; x2 -- x6 -- x10; x3 -- x7 -- x11; x4 -- x8 -- x12
  - input: [[x1, x2, x3], [x4, x5, x6], [x7, x8, x9], [x10, x11, x12]]
    output: x1 -- x4 -- x7 -- x10; x2 -- x5 -- x8 -- x11; x3 -- x6 -- x9 -- x12
  - input: [[x1, x2, x3], [x4, x5, x6]]
    output: x1 -- x4; x2 -- x5; x3 -- x6
tests:
  - input: [[x5, x2, x7], [x4, x1, x3], [x6, x8, x9]]
    output: x5 -- x4 -- x6; x2 -- x1 -- x8; x7 -- x3 -- x9
  - input:
      - [x16, x5, x10, x1]
      - [x11, x9, x19, x12]
      - [x15, x18, x7, x20]
      - [x4, x8, x6, x17]
      - [x14, x13, x2, x3]
    output: |
      x16 -- x11 -- x15 -- x4 -- x14; x5 -- x9 -- x18 -- x8 -- x13; x10 -- x19 -- x7 -- x6 -- x2
      x1 -- x12 -- x20 -- x17 -- x3
  - input:
      - [x5, x20, x28, x11, x17, x13, x22]
      - [x27, x8, x19, x25, x23, x21, x1]
      - [x7, x15, x24, x3, x2, x6, x4]
      - [x14, x12, x26, x10, x9, x18, x16]
    output: |
      x5 -- x27 -- x7 -- x14; x20 -- x8 -- x15 -- x12; x28 -- x19 -- x24 -- x26
      x11 -- x25 -- x3 -- x10; x17 -- x23 -- x2 -- x9; x13 -- x21 -- x6 -- x18
      x22 -- x1 -- x4 -- x16
