# True when at least two of the three inputs are. Needs --plugin examples/circuits.py.
grammar: circuits
examples:
  - {inputs: [false, false, false], output: false}
  - {inputs: [false, false, true], output: false}
  - {inputs: [false, true, false], output: false}
  - {inputs: [false, true, true], output: true}
  - {inputs: [true, false, false], output: false}
  - {inputs: [true, false, true], output: true}
  - {inputs: [true, true, false], output: true}
  - {inputs: [true, true, true], output: true}
