"""The team's principles and claims as a graph, and reasoning over it."""
