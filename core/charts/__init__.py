"""Charts, as PNG."""
