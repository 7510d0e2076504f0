"""The formula language, and English read as formulas."""
