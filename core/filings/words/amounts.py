"""Numbers as accountants print them."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}

# A bare "$" is left out: it is whichever dollar the filing reports in.
CURRENCY_SIGNS = {
    "US$": "usd", "U.S.$": "usd", "C$": "cad", "CA$": "cad", "Cdn$": "cad", "CDN$": "cad",
    "A$": "aud", "AU$": "aud", "HK$": "hkd", "NT$": "twd", "S$": "sgd", "R$": "brl", "NZ$": "nzd",
    "€": "eur", "£": "gbp", "¥": "jpy", "₹": "inr", "₩": "krw", "RMB": "cny", "Rs.": "inr",
    **{code: code.lower() for code in (
        "USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "SEK", "DKK", "NOK", "INR", "KRW",
        "BRL", "MXN", "HKD", "TWD", "SGD", "ILS", "ZAR",
    )},
}  # fmt: skip
SIGN = "|".join(map(re.escape, [*sorted(CURRENCY_SIGNS, key=len, reverse=True), "$"]))
DIGITS = r"\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,18}(?:\.\d{1,9})?|\.\d{1,9}"

_AMOUNT = re.compile(
    rf"(?P<before>(?:[(+\-−–] ?|(?P<sign>{SIGN}) ?){{0,3}})"
    rf"(?:(?P<digits>{DIGITS})|[-—–−]{{1,3}}|-0-|(?i:nil))"
    r" ?\)? ?(?P<suffix>(?i:%|percent|pts?\.?|ppts?\.?|pp|(?:percentage )?points?|bps?|"
    r"basis points?|x|times|¢|cents|thousand|million|billion|trillion|bn|mm|[kmb]))? ?\)?"
    r"(?: ?(?:\((?:\d{1,2}|[a-zA-Z])\),?|[*†‡]))*"
)
_PLAIN = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){0,5}")
_SUFFIX_SCALES = SCALES | {"k": 3, "m": 6, "mm": 6, "b": 9, "bn": 9}
_NEGATIVE = frozenset("(-−–")
_LONGEST = 48

_SMALL = dict(zip((
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
), [*range(20), *range(20, 100, 10)], strict=True)) | {"no": 0, "none": 0, "nil": 0}  # fmt: skip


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
    sign, unit, scale = match["sign"] or "", "", _SUFFIX_SCALES.get(suffix)
    if suffix in ("%", "percent"):
        unit = "percent"
    elif suffix in ("x", "times"):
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


def number_in_words(text: str) -> Decimal | None:
    total, part = 0, 0
    words = [word for word in re.findall(r"[a-z]+", text[:200].lower()) if word != "and"]
    for word in words:
        if word in _SMALL:
            part += _SMALL[word]
        elif word == "hundred":
            part *= 100
        elif word in SCALES:
            total, part = total + part * 10 ** SCALES[word], 0
        else:
            return None
    return Decimal(total + part) if words else None
