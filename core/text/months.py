"""Months and years as they are written, in English whatever the machine's locale."""

from core.text.numbers import any_of

MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
MONTHS = {
    spelling: number for number, name in enumerate(MONTH_NAMES, 1) for spelling in (name, name[:3])
} | {"sept": 9}
"""Each name, whole or shortened, and its number."""
MONTH = rf"{any_of(MONTHS)}(?![a-z])\.?"
"""A pattern, in lower case."""
FISCAL_YEAR = r"(?<![a-z])[fc]y\s?['’]?(?P<fiscal_year>(?:19|20)?[0-9]{2})(?![0-9])"
"""A pattern, in lower case, for "FY28", "FY '28" and "CY2028"."""


def full_year(digits: str) -> int:
    """The year that two digits or four stand for."""
    year = int(digits)
    return year if year > 100 else year + (2000 if year < 70 else 1900)
