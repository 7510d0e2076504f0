"""Bytes to a Document: text, sections, tables and facts."""
