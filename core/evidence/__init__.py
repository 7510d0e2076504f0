"""Finding, ranking and packing passages, and telling what is new."""
