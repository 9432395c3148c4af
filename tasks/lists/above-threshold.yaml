description: The total of the readings that are above a threshold.
examples:
  - {inputs: [[3, 9, 12, 5], 4], output: 26}
  - {inputs: [[20, 7, 31], 20], output: 31}
  - {inputs: [[1, 2], 6], output: 0}
  - {inputs: [[14, 8, 11, 40, 2], 9], output: 65}
tests:
  - {inputs: [[6, 5, 7, 50], 5], output: 63}
