grammar: graphs
type: list[list[graph]] -> graph
examples:
  - input: [[x1, x2], [x3, x4, x5]]
    output: x1 -- x3; x1 -- x4; x1 -- x5; x2 -- x3; x2 -- x4; x2 -- x5
  - input: [[x1, x2, x3], [x4, x5], [x6, x7, x8, x9]]
    output: |
      x1 -- x4; x1 -- x5; x2 -- x4; x2 -- x5; x3 -- x4; x3 -- x5; x4 -- x6; x4 -- x7; x4 -- x8
      x4 -- x9; x5 -- x6; x5 -- x7; x5 -- x8; x5 -- x9
  - input: [[x1, x2], [x3, x4], [x5, x6, x7], [x8, x9, x10]]
    output: |
      x1 -- x3; x1 -- x4; x2 -- x3; x2 -- x4; x3 -- x5; x3 -- x6; x3 -- x7; x4 -- x5; x4 -- x6
      x4 -- x7; x5 -- x8; x5 -- x9; x5 -- x10; x6 -- x8; x6 -- x9; x6 -- x10; x7 -- x8; x7 -- x9
      x7 -- x10
tests:
  - input: [[x2, x1, x4, x3], [x6, x5]]
    output: x2 -- x6; x2 -- x5; x1 -- x6; x1 -- x5; x4 -- x6; x4 -- x5; x3 -- x6; x3 -- x5
  - input: [[x4, x9, x10], [x3, x7, x6, x2, x1], [x5, x8]]
    output: |
      x4 -- x3; x4 -- x7; x4 -- x6; x4 -- x2; x4 -- x1; x9 -- x3; x9 -- x7; x9 -- x6; x9 -- x2
      x9 -- x1; x10 -- x3; x10 -- x7; x10 -- x6; x10 -- x2; x10 -- x1; x3 -- x5; x3 -- x8; x7 -- x5
      x7 -- x8; x6 -- x5; x6 -- x8; x2 -- x5; x2 -- x8; x1 -- x5; x1 -- x8
  - input:
      - [x16, x2]
      - [x7, x20, x3, x9]
      - [x17, x12, x5]
      - [x14, x19, x8, x13, x18, x10]
      - [x4, x1]
      - [x11, x6, x15]
    output: |
      x16 -- x7; x16 -- x20; x16 -- x3; x16 -- x9; x2 -- x7; x2 -- x20; x2 -- x3; x2 -- x9
      x7 -- x17; x7 -- x12; x7 -- x5; x20 -- x17; x20 -- x12; x20 -- x5; x3 -- x17; x3 -- x12
      x3 -- x5; x9 -- x17; x9 -- x12; x9 -- x5; x17 -- x14; x17 -- x19; x17 -- x8; x17 -- x13
      x17 -- x18; x17 -- x10; x12 -- x14; x12 -- x19; x12 -- x8; x12 -- x13; x12 -- x18; x12 -- x10
      x5 -- x14; x5 -- x19; x5 -- x8; x5 -- x13; x5 -- x18; x5 -- x10; x14 -- x4; x14 -- x1
      x19 -- x4; x19 -- x1; x8 -- x4; x8 -- x1; x13 -- x4; x13 -- x1; x18 -- x4; x18 -- x1
      x10 -- x4; x10 -- x1; x4 -- x11; x4 -- x6; x4 -- x15; x1 -- x11; x1 -- x6; x1 -- x15
