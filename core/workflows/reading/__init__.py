"""Reading filings in processes of their own, and keeping what was read."""
