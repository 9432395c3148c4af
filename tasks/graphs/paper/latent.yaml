grammar: graphs
type: list[graph] -> graph
examples:
  - input: [x1]
    output: _1 -- x1
tests:
  - input: [x1]
    output: _1 -- x1
