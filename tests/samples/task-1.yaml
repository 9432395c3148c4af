format: 1
name: hmm
grammar: graphs
type: list[graph] -> graph
examples:
  - input: [mon, tue]
    output: _1 -> _2; _1 -> mon; _2 -> tue
tests:
  - inputs: [[a, b, c]]
    output:
      nodes: [a, b, c]
      latent: [h1, h2, h3]
      edges: [[h1, h2], [h2, h3], [h1, a], [h2, b], [h3, c]]
      directed: true
