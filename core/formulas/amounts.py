"""Numbers as analysts type them: $5bn, 300bps, 10 percent, 2.5x, 850k."""

import re
from decimal import Decimal

from core.formulas.tree import Number
from core.text.numbers import SCALE, SCALES
from core.text.units import CURRENCY_NAMES, SIGN, currency_of

_UNITS = {
    r"percentage[\s-]?points?|%\s?pts?|pp|ppts?|pts?|points?": ("points", 0),
    r"%|percent|per\s?cent|pct": ("percent", 0),
    r"bps?|bips|basis[\s-]?points?": ("points", -2),
    r"x|×(?!\s*[\w(])|times": ("ratio", 0),
    r"cents?|c|¢": ("usd", -2),
    r"dollars?": ("usd", 0),
    r"pence": ("gbp", -2),
    **{rf"{re.escape(name)}s?|{code}": (code, 0) for name, code in CURRENCY_NAMES.items()},
}
_END = r"(?![a-z0-9&])"
# Fifteen digits reach a thousand trillion, and keep every product within Decimal's precision.
_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]{1,15})(?:\.[0-9]{1,8})?|\.[0-9]{1,8}"
_PARTS = (
    rf"{SIGN}\s?",
    _DIGITS,
    rf"[\s-]?{SCALE}{_END}",
    rf"[\s-]?(?:{'|'.join(_UNITS)}){_END}",
)
AMOUNT = "(?:{})?(?:{})(?:{})?(?:{})?".format(*_PARTS) + r"(?![a-z0-9]|\.[0-9])"
"""A pattern, to be matched without regard to case."""

_GROUPED = re.compile("({})?({})({})?({})?".format(*_PARTS), re.IGNORECASE)


def read_amount(text: str) -> Number:
    """The number in a text that `AMOUNT` has matched."""
    found = _GROUPED.fullmatch(text)
    assert found is not None
    prefix, digits, magnitude, suffix = (
        re.sub(r"^[\s-]|\s$", "", part or "").casefold() for part in found.groups()
    )
    unit, power = currency_of(prefix), SCALES.get(magnitude, 0)
    for pattern, (named, shift) in _UNITS.items():
        if re.fullmatch(pattern, suffix):
            # "C$5 dollars" are Canadian.
            unit, power = unit if unit and named == "usd" else named, power + shift
            break
    return Number(Decimal(digits.replace(",", "")).scaleb(power), unit)
