grammar: graphs
type: list[list[graph]] -> graph
examples:
  - input: [[x1, x2, x3, x4], [x5, x6, x7, x8], [x9, x10, x11, x12], [x13, x14, x15, x16]]
    output: |
      x1 -- x2 -- x3 -- x4; x5 -- x6 -- x7 -- x8; x9 -- x10 -- x11 -- x12; x13 -- x14 -- x15 -- x16
      x1 -- x5 -- x9 -- x13; x2 -- x6 -- x10 -- x14; x3 -- x7 -- x11 -- x15; x4 -- x8 -- x12 -- x16
tests:
  - input: [[x6, x1, x4], [x2, x8, x9], [x7, x3, x5]]
    output: |
      x6 -- x1 -- x4; x2 -- x8 -- x9; x7 -- x3 -- x5; x6 -- x2 -- x7; x1 -- x8 -- x3; x4 -- x9 -- x5
  - input:
      - [x2, x19, x15, x6]
      - [x16, x7, x9, x5]
      - [x3, x10, x8, x11]
      - [x17, x12, x14, x20]
      - [x4, x13, x1, x18]
    output: |
      x2 -- x19 -- x15 -- x6; x16 -- x7 -- x9 -- x5; x3 -- x10 -- x8 -- x11
      x17 -- x12 -- x14 -- x20; x4 -- x13 -- x1 -- x18; x2 -- x16 -- x3 -- x17 -- x4
      x19 -- x7 -- x10 -- x12 -- x13; x15 -- x9 -- x8 -- x14 -- x1; x6 -- x5 -- x11 -- x20 -- x18
  - input:
      - [x14, x11, x16, x26, x28, x15, x22]
      - [x7, x12, x2, x21, x23, x4, x18]
      - [x25, x27, x10, x24, x19, x3, x13]
      - [x9, x6, x8, x20, x5, x1, x17]
    output: |
      x14 -- x11 -- x16 -- x26 -- x28 -- x15 -- x22; x7 -- x12 -- x2 -- x21 -- x23 -- x4 -- x18
      x25 -- x27 -- x10 -- x24 -- x19 -- x3 -- x13; x9 -- x6 -- x8 -- x20 -- x5 -- x1 -- x17
      x14 -- x7 -- x25 -- x9; x11 -- x12 -- x27 -- x6; x16 -- x2 -- x10 -- x8
      x26 -- x21 -- x24 -- x20; x28 -- x23 -- x19 -- x5; x15 -- x4 -- x3 -- x1
      x22 -- x18 -- x13 -- x17
