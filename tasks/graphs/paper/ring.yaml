grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -- x2 -- x3 -- x1
  - input: [x1, x2, x3, x4, x5]
    output: x1 -- x2 -- x3 -- x4 -- x5 -- x1
tests:
  - input: [x4, x3, x1, x5, x2]
    output: x4 -- x3 -- x1 -- x5 -- x2 -- x4
  - input: [x4, x7, x3, x9, x6, x5, x2, x1, x8]
    output: x4 -- x7 -- x3 -- x9 -- x6 -- x5 -- x2 -- x1 -- x8 -- x4
  - input: [x14, x16, x9, x8, x10, x13, x15, x7, x2, x3, x17, x5, x6, x1, x4, x12, x11]
    output: |
      x14 -- x16 -- x9 -- x8 -- x10 -- x13 -- x15 -- x7 -- x2 -- x3 -- x17 -- x5
      x5 -- x6 -- x1 -- x4 -- x12 -- x11 -- x14
