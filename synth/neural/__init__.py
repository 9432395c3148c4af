"""What the ranker and the systems build networks from: operations, a graph network, Adam and model files."""
