"""Answers to questions, worked out by code from a company's history."""
