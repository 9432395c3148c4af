grammar: graphs
type: list[list[graph]] -> graph
examples:
  - input: [[x1, x2, x3, x4], [x5, x6, x7, x8], [x9, x10, x11, x12]]
    output: |
      x1 -- x2 -- x3 -- x4 -- x1; x5 -- x6 -- x7 -- x8 -- x5; x9 -- x10 -- x11 -- x12 -- x9
      x1 -- x5 -- x9 -- x1; x2 -- x6 -- x10 -- x2; x3 -- x7 -- x11 -- x3; x4 -- x8 -- x12 -- x4
  - input: [[x1, x2, x3], [x4, x5, x6], [x7, x8, x9], [x10, x11, x12]]
    output: |
      x1 -- x2 -- x3 -- x1; x4 -- x5 -- x6 -- x4; x7 -- x8 -- x9 -- x7; x10 -- x11 -- x12 -- x10
      x1 -- x4 -- x7 -- x10 -- x1; x2 -- x5 -- x8 -- x11 -- x2; x3 -- x6 -- x9 -- x12 -- x3
  - input: [[x1, x2, x3], [x4, x5, x6]]
    output: x1 -- x2 -- x3 -- x1; x4 -- x5 -- x6 -- x4; x1 -- x4; x2 -- x5; x3 -- x6
tests:
  - input: [[x8, x6, x7], [x9, x2, x4], [x3, x5, x1]]
    output: |
      x8 -- x6 -- x7 -- x8; x9 -- x2 -- x4 -- x9; x3 -- x5 -- x1 -- x3; x8 -- x9 -- x3 -- x8
      x6 -- x2 -- x5 -- x6; x7 -- x4 -- x1 -- x7
  - input:
      - [x2, x1, x7, x6]
      - [x13, x15, x8, x3]
      - [x17, x14, x10, x19]
      - [x12, x11, x20, x18]
      - [x4, x5, x16, x9]
    output: |
      x2 -- x1 -- x7 -- x6 -- x2; x13 -- x15 -- x8 -- x3 -- x13; x17 -- x14 -- x10 -- x19 -- x17
      x12 -- x11 -- x20 -- x18 -- x12; x4 -- x5 -- x16 -- x9 -- x4
      x2 -- x13 -- x17 -- x12 -- x4 -- x2; x1 -- x15 -- x14 -- x11 -- x5 -- x1
      x7 -- x8 -- x10 -- x20 -- x16 -- x7; x6 -- x3 -- x19 -- x18 -- x9 -- x6
  - input:
      - [x1, x10, x3, x23, x11, x2, x14]
      - [x4, x27, x22, x18, x9, x21, x7]
      - [x20, x8, x5, x26, x24, x19, x16]
      - [x15, x25, x17, x28, x13, x6, x12]
    output: |
      x1 -- x10 -- x3 -- x23 -- x11 -- x2 -- x14 -- x1
      x4 -- x27 -- x22 -- x18 -- x9 -- x21 -- x7 -- x4
      x20 -- x8 -- x5 -- x26 -- x24 -- x19 -- x16 -- x20
      x15 -- x25 -- x17 -- x28 -- x13 -- x6 -- x12 -- x15; x1 -- x4 -- x20 -- x15 -- x1
      x10 -- x27 -- x8 -- x25 -- x10; x3 -- x22 -- x5 -- x17 -- x3; x23 -- x18 -- x26 -- x28 -- x23
      x11 -- x9 -- x24 -- x13 -- x11; x2 -- x21 -- x19 -- x6 -- x2; x14 -- x7 -- x16 -- x12 -- x14
