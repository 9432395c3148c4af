description: Halve the even numbers, and leave the odd ones.
examples:
  - {input: [8, 3, 10, 7], output: [4, 3, 5, 7]}
  - {input: [5, 22, 9], output: [5, 11, 9]}
  - {input: [16, 1, 6, 13, 40], output: [8, 1, 3, 13, 20]}
tests:
  - {input: [100, 99, 0], output: [50, 99, 0]}
