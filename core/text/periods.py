"""A fiscal period as people read it."""

import re
from datetime import date

_FISCAL = re.compile(r"\b(?:(Q[1-4]|H[12]|9M)|FY) (?:20(\d\d)|(19\d\d))\b")


def fiscal_label(period: str) -> str:
    """Says that the year is fiscal: "Q2 2026" is "Q2 FY26", and "FY 2026" is "FY26".

    Formulas, JSON and CSV keep the first spelling. A date, or a run of months, is left as it is.
    """
    return _FISCAL.sub(lambda found: f"{found[1] or ''} FY{found[2] or found[3]}".strip(), period)


def day_label(day: date) -> str:
    """As in "28 Jun 2024"."""
    return f"{day.day} {day:%b %Y}"


def during(period: str, *, is_balance: bool) -> str:
    """As a sentence has it: "in Q3 FY25", "in the 12 months to Jun 28, 2025", "at Jun 28, 2025"."""
    if is_balance or _FISCAL.search(period):
        return f"{'at' if is_balance else 'in'} {fiscal_label(period)}"
    return f"in the {period.removeprefix('the ')}"
