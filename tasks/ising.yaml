# The Ising model: a grid in which each node is linked to its neighbours.
grammar: graphs
examples:
  - input: [[a, b], [c, d]]
    output: a -- b; c -- d; a -- c; b -- d
  - input:
      - [a, b, c]
      - [d, e, f]
      - [g, h, i]
    output: |
      a -- b -- c;  d -- e -- f;  g -- h -- i
      a -- d -- g;  b -- e -- h;  c -- f -- i
tests:
  - input:
      - [a, b, c, d]
      - [e, f, g, h]
    output: |
      a -- b -- c -- d;  e -- f -- g -- h
      a -- e;  b -- f;  c -- g;  d -- h
