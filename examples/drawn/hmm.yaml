# The outputs are drawn in Graphviz's DOT.
examples:
  - {input: [mon, tue], output: hmm-2.dot}
  - {input: [mon, tue, wed, thu], output: hmm-4.dot}
