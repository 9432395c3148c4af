"""The paper's search: a beam over compositions of combinator expressions."""
