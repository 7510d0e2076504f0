"""How long Thesis takes."""
