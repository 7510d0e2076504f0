"""A written memo, set in type."""
