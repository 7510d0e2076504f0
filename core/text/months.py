"""The months, in English whatever the machine's locale."""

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
