"""Plain English to a formula. What is not wholly understood is not read at all."""
