# Two rings, one observed and one latent, joined rung by rung.
grammar: graphs
examples:
  - input: [a, b, c]
    output: |
      a -- b -- c -- a
      _1 -- _2 -- _3 -- _1
      a -- _1; b -- _2; c -- _3
  - input: [a, b, c, d, e]
    output: |
      a -- b -- c -- d -- e -- a
      _1 -- _2 -- _3 -- _4 -- _5 -- _1
      a -- _1; b -- _2; c -- _3; d -- _4; e -- _5
tests:
  - input: [a, b, c, d]
    output: |
      a -- b -- c -- d -- a
      _1 -- _2 -- _3 -- _4 -- _1
      a -- _1; b -- _2; c -- _3; d -- _4
