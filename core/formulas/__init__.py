"""The formula language: its tree, its parser, and a formula in plain words."""
