"""The check's graph and its steps."""
