grammar: graphs
type: list[list[graph]] -> graph
examples:
  - input: [[x1, x2], [x3, x4, x5]]
    output: x1 -> x3; x1 -> x4; x1 -> x5; x2 -> x3; x2 -> x4; x2 -> x5
  - input: [[x1, x2, x3], [x4, x5], [x6, x7, x8, x9]]
    output: |
      x1 -> x4; x1 -> x5; x2 -> x4; x2 -> x5; x3 -> x4; x3 -> x5; x4 -> x6; x4 -> x7; x4 -> x8
      x4 -> x9; x5 -> x6; x5 -> x7; x5 -> x8; x5 -> x9
  - input: [[x1, x2], [x3, x4], [x5, x6, x7], [x8, x9, x10]]
    output: |
      x1 -> x3; x1 -> x4; x2 -> x3; x2 -> x4; x3 -> x5; x3 -> x6; x3 -> x7; x4 -> x5; x4 -> x6
      x4 -> x7; x5 -> x8; x5 -> x9; x5 -> x10; x6 -> x8; x6 -> x9; x6 -> x10; x7 -> x8; x7 -> x9
      x7 -> x10
tests:
  - input: [[x4, x3, x1, x2], [x6, x5]]
    output: x4 -> x6; x4 -> x5; x3 -> x6; x3 -> x5; x1 -> x6; x1 -> x5; x2 -> x6; x2 -> x5
  - input: [[x10, x3, x6], [x1, x7, x9, x4, x5], [x8, x2]]
    output: |
      x10 -> x1; x10 -> x7; x10 -> x9; x10 -> x4; x10 -> x5; x3 -> x1; x3 -> x7; x3 -> x9; x3 -> x4
      x3 -> x5; x6 -> x1; x6 -> x7; x6 -> x9; x6 -> x4; x6 -> x5; x1 -> x8; x1 -> x2; x7 -> x8
      x7 -> x2; x9 -> x8; x9 -> x2; x4 -> x8; x4 -> x2; x5 -> x8; x5 -> x2
  - input:
      - [x3, x20]
      - [x2, x8, x15, x5]
      - [x19, x16, x6]
      - [x13, x4, x12, x9, x18, x17]
      - [x11, x10]
      - [x1, x14, x7]
    output: |
      x3 -> x2; x3 -> x8; x3 -> x15; x3 -> x5; x20 -> x2; x20 -> x8; x20 -> x15; x20 -> x5
      x2 -> x19; x2 -> x16; x2 -> x6; x8 -> x19; x8 -> x16; x8 -> x6; x15 -> x19; x15 -> x16
      x15 -> x6; x5 -> x19; x5 -> x16; x5 -> x6; x19 -> x13; x19 -> x4; x19 -> x12; x19 -> x9
      x19 -> x18; x19 -> x17; x16 -> x13; x16 -> x4; x16 -> x12; x16 -> x9; x16 -> x18; x16 -> x17
      x6 -> x13; x6 -> x4; x6 -> x12; x6 -> x9; x6 -> x18; x6 -> x17; x13 -> x11; x13 -> x10
      x4 -> x11; x4 -> x10; x12 -> x11; x12 -> x10; x9 -> x11; x9 -> x10; x18 -> x11; x18 -> x10
      x17 -> x11; x17 -> x10; x11 -> x1; x11 -> x14; x11 -> x7; x10 -> x1; x10 -> x14; x10 -> x7
