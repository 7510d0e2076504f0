"""A thesis in its author's own document, sorted into claims and triggers."""
