"""One clause of English as a formula, by named rules."""
