"""A memo's horizon and risk appetite, as people write them."""

import re
from datetime import date

from core.claims.horizon import LENGTH, months_in
from core.claims.reader import horizon_of
from core.claims.splitting import claims_in
from core.errors import BadInput
from core.memos.memo import Appetite

MOST_MONTHS = 60

_APPETITES = {
    Appetite.LOW: ("low", "lower", "cautious", "conservative"),
    Appetite.MEDIUM: ("medium", "moderate", "balanced"),
    Appetite.HIGH: ("high", "higher", "bold", "aggressive"),
}
APPETITE = "|".join(word for words in _APPETITES.values() for word in words)


def read_horizon(text: str) -> int:
    """A length of time, such as 6m or 2y, in months."""
    found = re.fullmatch(LENGTH, text.strip() + "m" * text.strip().isdecimal(), re.IGNORECASE)
    months = months_in(found["count"], found["unit"]) if found else 0
    if not 1 <= months <= MOST_MONTHS:
        raise BadInput(
            f"“{text[:40]}” is not a horizon from a month to {MOST_MONTHS // 12} years. "
            "Write it like 6m or 2y."
        )
    return months


def read_appetite(text: str) -> Appetite:
    for appetite, words in _APPETITES.items():
        if text.strip().lower() in words:
            return appetite
    raise BadInput(f"“{text[:40]}” is not a risk appetite. Choose low, medium or high.")


def horizon_in(hypothesis: str, today: date) -> int | None:
    """The months to the furthest time that it names, within what a memo can project."""
    horizons = filter(None, (horizon_of(claim) for claim in claims_in(hypothesis)))
    months = max((horizon.months_from(today) or 0 for horizon in horizons), default=0)
    return min(months, MOST_MONTHS) if months > 0 else None
