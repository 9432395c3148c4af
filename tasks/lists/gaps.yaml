description: The gaps between neighbours, once the list is in order.
examples:
  - {input: [7, 1, 4, 12], output: [3, 3, 5]}
  - {input: [10, 2], output: [8]}
  - {input: [5, 9, 6, 20, 0], output: [5, 1, 3, 11]}
tests:
  - {input: [3, 3, 30], output: [0, 27]}
  - {input: [8], output: []}
