"""A line of a thesis as a condition: whose figure it is, when it is due, and its kind."""
