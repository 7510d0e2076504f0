"""Earnings releases of a fictional company, each with results and an outlook."""

from functools import cache

from core.filings.read import read_filing

_ENDS = {1: "March 31", 2: "June 30", 3: "September 30", 4: "December 31"}
_ORDINALS = {1: "First", 2: "Second", 3: "Third", 4: "Fourth"}


def release_text(quarter, *outlook, revenue=1000, shares=100, year=2025):
    ended, eps = _ENDS[quarter], 100 / shares
    bullets = "\n\n".join(outlook)
    return f"""# Quillfox Reports {_ORDINALS[quarter]} Quarter {year} Results

Quillfox Inc. (NASDAQ: QLFX) today reported results for the quarter ended {ended}, {year}.

## {"Outlook" if outlook else "Highlights"}

{bullets}

## Condensed Consolidated Statements of Operations

(In millions, except per share amounts)

| | Three Months Ended {ended}, {year} | Three Months Ended {ended}, {year - 1} |
|---|---|---|
| Revenue | ${revenue:,} | $900 |
| Cost of revenue | 600 | 550 |
| Gross profit | {revenue - 600} | 350 |
| Net income | $100 | $100 |
| Diluted earnings per share | ${eps:.2f} | ${eps:.2f} |
| Diluted weighted average shares | {shares} | {shares} |
"""


@cache
def release(quarter, *outlook, **figures):
    return read_filing(release_text(quarter, *outlook, **figures).encode(), f"q{quarter}.md")


def year(measure, guided):
    return f"For the full year 2025, we expect {measure} of {guided}."


SPRING = (
    year("revenue", "$4.1 billion to $4.2 billion"),
    year("diluted EPS", "$4.00 to $4.20"),
    year("adjusted EPS", "$4.50 to $4.70"),
    year("capital expenditures", "$200 million to $220 million"),
    "For the second quarter of 2025, we expect revenue of $990 million to $1,030 million.",
    "For the second quarter of 2025, we expect gross margin of 41% to 42%.",
)
SUMMER = (
    year("revenue", "$3.8 billion to $3.9 billion"),
    year("diluted EPS", "$4.00 to $4.20"),
    year("adjusted EPS", "$4.70 to $4.90"),
    year("capital expenditures", "$205 million to $215 million"),
    "For the third quarter of 2025, we expect revenue of $940 million to $960 million.",
)
