"""A company's figures over time, from its filings and from data on them."""
