"""Plain text, whoever wrote it: bytes, sentences, numbers, and how figures are shown."""
