"""Small readers of what filings print: amounts, dates, scale lines, units and titles."""
