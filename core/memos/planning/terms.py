"""A memo's horizon and risk appetite, as people write them."""

import math
import re
from datetime import date
from typing import NamedTuple

from core.errors import BadInput
from core.memos.memo import Appetite

MOST_MONTHS = 60

_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {"a": 1, "an": 1, "eighteen": 18} | {word: n for n, word in enumerate(_SPELT.split(), 1)}
_MONTHS_IN = {"m": 1, "q": 3, "y": 12}
_COUNT = rf"\d{{1,3}}(?:\.\d)?|(?:{'|'.join(_NUMBERS)})\b"
LENGTH = rf"(?P<count>{_COUNT})[\s-]*(?P<unit>months?|mos?|m|quarters?|q|years?|yrs?|y)\b"
_AHEAD = re.compile(
    r",?\s*\b(?:"
    r"(?:(?:over|for|in|within|during|through) )?(?:the )?(?:next|coming) "
    rf"(?:(?P<count>{_COUNT})[\s-])?(?P<unit>months?|quarters?|years?)"
    rf"|(?:in|within) (?P<within>{_COUNT}) (?P<units>months?|quarters?|years?)"
    r"|(?:by|through|until|into|in) (?:the end of |end of |year[- ]end )?(?:fiscal |FY ?)?"
    r"(?P<year>20\d\d)"
    r"|for (?:years|quarters)(?: to come)?|going forward|from here|in (?:the )?future"
    r"|for the foreseeable future|(?:in|over) the (?:long|medium|near)[ -](?:run|term)"
    r")\b,?",
    re.IGNORECASE,
)
_APPETITES = {
    Appetite.LOW: ("low", "lower", "cautious", "conservative"),
    Appetite.MEDIUM: ("medium", "moderate", "balanced"),
    Appetite.HIGH: ("high", "higher", "bold", "aggressive"),
}
APPETITE = "|".join(word for words in _APPETITES.values() for word in words)


def read_horizon(text: str) -> int:
    """In months."""
    found = re.fullmatch(LENGTH, text.strip() + "m" * text.strip().isdecimal(), re.IGNORECASE)
    months = _months(found["count"], found["unit"]) if found else 0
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


class Ahead(NamedTuple):
    rest: str
    """The text without its words for a time to come."""
    found: bool
    months: int | None
    year: int | None


def looks_ahead(text: str, today: date) -> Ahead:
    found = [one for one in _AHEAD.finditer(text) if int(one["year"] or today.year) >= today.year]
    months = year = None
    for one in reversed(found):
        text = f"{text[: one.start()]} {text[one.end() :]}"
        count, unit = one["count"] or one["within"], one["unit"] or one["units"]
        if one["year"]:
            year = int(one["year"])
            months = 12 * (year - today.year) + 13 - today.month
        elif unit and (count or not unit.endswith("s")):
            months = _months(count or "1", unit) or None
    return Ahead(" ".join(text.split()).replace(" ?", "?"), bool(found), months, year)


def _months(count: str, unit: str) -> int:
    return math.ceil((_NUMBERS.get(count.lower()) or float(count)) * _MONTHS_IN[unit[0].lower()])
