# A hierarchical Bayesian network: a school's effect shapes each class's, which shapes its pupils' marks.
grammar: graphs
examples:
  - input: [[ann, bob], [cy, di, ed]]
    output: |
      _school -> _1; _1 -> ann; _1 -> bob
      _school -> _2; _2 -> cy; _2 -> di; _2 -> ed
  - input: [[ann], [bob, cy], [di]]
    output: |
      _school -> _1; _1 -> ann
      _school -> _2; _2 -> bob; _2 -> cy
      _school -> _3; _3 -> di
tests:
  - input: [[a, b, c, d]]
    output: _school -> _1; _1 -> a; _1 -> b; _1 -> c; _1 -> d
