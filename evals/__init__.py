"""Accuracy and speed, beside baselines."""
