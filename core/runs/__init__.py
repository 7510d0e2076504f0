"""A run, the decisions made on it, and how they become a version."""
