"""Prices, and the odds that follow from them."""
