description: Each row, with its total put at the end.
examples:
  - {input: [[1, 2], [30, 4, 5]], output: [[1, 2, 3], [30, 4, 5, 39]]}
  - {input: [[7], [8, 8], [2, 9, 6]], output: [[7, 7], [8, 8, 16], [2, 9, 6, 17]]}
tests:
  - {input: [[], [10, 20]], output: [[0], [10, 20, 30]]}
