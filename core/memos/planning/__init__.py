"""From what was asked to the claims that a memo will test."""
