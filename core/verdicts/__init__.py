"""Verdicts by arithmetic and by model, and the gates between a model and a card."""
