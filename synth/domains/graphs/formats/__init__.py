"""Graphs in the files of other tools: Graphviz, dagitty, GraphML and networkx."""
