"""Numbers as accountants print them."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from core.text.numbers import SCALES, any_of
from core.text.units import SIGN

# In a filing, "t" is more often tonnes than trillions.
PRINTED_SCALE = any_of(SCALES.keys() - {"t"})
DIGITS = r"\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,18}(?:\.\d{1,9})?|\.\d{1,9}"

_AMOUNT = re.compile(
    rf"(?P<before>(?:[(+\-−–] ?|(?P<sign>{SIGN}) ?){{0,3}})"
    rf"(?:(?P<digits>{DIGITS})|[-—–−]{{1,3}}|-0-|(?i:nil))"
    r" ?\)? ?(?P<suffix>(?i:%|percent|pts?\.?|ppts?\.?|pp|(?:percentage )?points?|bps?|"
    rf"basis points?|x|times|: ?1|¢|cents|{PRINTED_SCALE}))? ?\)?"
    r"(?: ?(?:\((?:\d{1,2}|[a-zA-Z])\),?|[*†‡]))*"
)
_PLAIN = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){0,5}")
_NEGATIVE = frozenset("(-−–")
_LONGEST = 48


class Amount(NamedTuple):
    number: Decimal
    """Signed, and not yet scaled."""
    sign: str = ""
    """Its currency sign as printed."""
    unit: str = ""
    """`percent`, `points` or `ratio`, where the figure itself says so."""
    scale: int | None = None
    """Where the figure itself says so: "$1.2 billion"."""
    decimals: int = 0
    dash: bool = False
    """True for a dash that stands for nothing or zero."""


@lru_cache(maxsize=8192)
def read_amount(text: str) -> Amount | None:
    """The amount that is the whole of a table cell, if it is one."""
    if _PLAIN.fullmatch(text):
        return Amount(Decimal(text.replace(",", "")))
    match = _AMOUNT.fullmatch(text) if len(text) <= _LONGEST else None
    if not match:
        return None
    digits, suffix = match["digits"], (match["suffix"] or "").lower()
    number = Decimal(digits.replace(",", "")) if digits else Decimal(0)
    if not _NEGATIVE.isdisjoint(match["before"]):
        number = -number
    sign, unit, scale = match["sign"] or "", "", SCALES.get(suffix)
    if suffix in ("%", "percent"):
        unit = "percent"
    elif suffix in ("x", "times", ":1", ": 1"):
        unit = "ratio"
    elif suffix in ("¢", "cents"):
        sign, scale = "$", -2
    elif suffix and scale is None:
        unit = "points"
        if suffix.startswith("b"):
            number = scaled(number, -2)
    return Amount(number, sign, unit, scale, len((digits or "").partition(".")[2]), not digits)


def scaled(number: Decimal, scale: int) -> Decimal:
    """The number times a power of ten, written out so that it never prints as "2.7E+10"."""
    if scale <= 0:
        return number.scaleb(scale) if scale else number
    value = number * int(10**scale)
    whole = value.to_integral_value()
    return whole if whole == value else value
