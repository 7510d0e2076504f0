"""Periods that a claim names: Q2, 2Q25, the first half of 2025, FY24."""

import re
from dataclasses import dataclass

from core.text.months import full_year
from core.text.numbers import ORDINALS, QUARTER_ORDINAL
from core.text.periods import fiscal_label

_FISCAL = r"(?:fiscal(?:[\s-]year)?|full[\s-]year|fy|f)"
_YEAR = r"(?:19|20)[0-9]{2}"
_PART = (
    rf"(?:fiscal\s|f)?(?:q[1-4]|[1-4]q|h[12]|[12]h|9m|{QUARTER_ORDINAL}[\s-](?:fiscal\s)?quarter"
    r"|(?:first|second)[\s-]half|(?:first\s)?(?:six|nine)[\s-]months?)"
)
_ITS_YEAR = rf"(?:\s(?:of\s)?|-)?(?:{_FISCAL}\s?)?['’]?(?:{_YEAR}|(?<![\s-])[0-9]{{2}})"
PERIOD = (
    rf"(?:{_PART}(?:{_ITS_YEAR})?|{_FISCAL}\s?['’]?(?:{_YEAR}|[0-9]{{2}})|{_YEAR})"
    r"(?![a-z0-9%]|[.,][0-9])"
)
"""A pattern, to be matched without regard to case."""


@dataclass(frozen=True)
class NamedPeriod:
    last_quarter: int
    """The fiscal quarter that it ends with."""
    quarters: int
    year: int | None

    def __str__(self) -> str:
        part = {1: f"Q{self.last_quarter}", 2: f"H{self.last_quarter // 2}", 3: "9M", 4: "FY"}
        return f"{part[self.quarters]} {self.year or ''}".strip()


def period_label(name: str) -> str:
    """A period that a formula names, for people: "2Q25" is "Q2 FY25"."""
    return fiscal_label(str(read_period(name) or name))


def read_period(text: str) -> NamedPeriod | None:
    text = text.strip().casefold()
    if not re.fullmatch(PERIOD, text):
        return None
    part = re.match(_PART, text)
    digits = re.search(r"[0-9]+$", text[part.end() if part else 0 :])
    year = None if digits is None else full_year(digits[0])
    if part is None:
        return NamedPeriod(4, 4, year)
    words = part.group()
    if "month" in words or "9m" in words:
        quarters = 2 if "six" in words else 3
        return NamedPeriod(quarters, quarters, year)
    ordinal = re.findall(rf"{QUARTER_ORDINAL}|[1-4]", words)[0]
    number = ORDINALS.get(ordinal) or int(ordinal)
    return NamedPeriod(number, 1, year) if "q" in words else NamedPeriod(2 * number, 2, year)
