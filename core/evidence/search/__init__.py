"""Ranking a filing's sentences and rows for a claim, and packing the best."""
