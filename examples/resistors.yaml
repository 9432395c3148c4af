# Two resistors side by side. It needs --plugin examples/ratios.py.
type: ratio -> ratio -> ratio
examples:
  - {inputs: [2, 3], output: 6/5}
  - {inputs: [1/2, 4], output: 4/9}
tests:
  - {inputs: [10, 10], output: 5}
