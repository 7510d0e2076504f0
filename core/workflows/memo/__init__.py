"""The memo's graph and its steps."""
