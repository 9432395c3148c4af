# A hidden Markov model: a chain of latent states, each with one observation.
# A name that starts with `_` is latent.
grammar: graphs
examples:
  - input: [mon, tue]
    output: _1 -- _2; _1 -- mon; _2 -- tue
  - input: [mon, tue, wed, thu]
    output: |
      _1 -- _2 -- _3 -- _4
      _1 -- mon; _2 -- tue; _3 -- wed; _4 -- thu
tests:
  - input: [a, b, c]
    output: _1 -- _2 -- _3; _1 -- a; _2 -- b; _3 -- c
