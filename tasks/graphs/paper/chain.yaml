grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1, x2, x3]
    output: x1 -- x2 -- x3
  - input: [x1, x2, x3, x4, x5]
    output: x1 -- x2 -- x3 -- x4 -- x5
tests:
  - input: [x2, x3, x4, x5, x1]
    output: x2 -- x3 -- x4 -- x5 -- x1
  - input: [x1, x6, x4, x2, x3, x9, x8, x7, x5]
    output: x1 -- x6 -- x4 -- x2 -- x3 -- x9 -- x8 -- x7 -- x5
  - input: [x9, x13, x14, x11, x6, x10, x16, x17, x7, x8, x1, x2, x15, x3, x5, x12, x4]
    output: |
      x9 -- x13 -- x14 -- x11 -- x6 -- x10 -- x16 -- x17 -- x7 -- x8 -- x1 -- x2
      x2 -- x15 -- x3 -- x5 -- x12 -- x4
