"""How often Thesis is right."""
