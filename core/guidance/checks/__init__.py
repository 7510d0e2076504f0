"""Conditions on a guide, tested on a filing: its level, its change, or the result against it."""
