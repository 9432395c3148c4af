# Keep only the lowest set bit of a byte.
type: bv[8] -> bv[8]
examples:
  - {input: 0b01011000, output: 0b00001000}
  - {input: 0xa6, output: 0x02}
  - {input: 0x70, output: 0x10}
  - {input: 255, output: 1}
tests:
  - {input: 0x40, output: 0x40}
  - {input: 0, output: 0}
