"""Inline XBRL: printed numbers to values, and the contexts and units that they refer to."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache

from core.filings.document import Period
from core.filings.layout import Context, Markup, Tag
from core.filings.words.amounts import number_in_words, scaled

_PLAIN_NUMBER = re.compile(r"\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}")
_NOT_DIGITS = re.compile(r"[^\d.]")
_LARGEST_SCALE = 30


def open_tag(attributes: Mapping[str, str]) -> Tag:
    return Tag(
        concept=attributes.get("name", ""),
        context=attributes.get("contextref", ""),
        unit=attributes.get("unitref", ""),
        scale=_scale(attributes.get("scale", "")),
    )


@lru_cache(maxsize=32)
def _scale(text: str) -> int:
    return int(text) if re.fullmatch(r"\s*[-+]?[0-9]{1,3}\s*", text) else 0


def value_of(printed: str, attributes: Mapping[str, str], scale: int) -> Decimal | None:
    """Apply a transformation of the XBRL or the SEC registry, then the scale and the sign."""
    if attributes.get("xsi:nil") in ("true", "1") or abs(scale) > _LARGEST_SCALE:
        return None
    form = attributes.get("format", "").rpartition(":")[2].replace("-", "").lower()
    if form in ("fixedzero", "zerodash", "numdash"):
        return Decimal(0)
    if form.startswith("numwords"):
        number = number_in_words(printed)
    else:
        if form.startswith("numunitdecimal"):
            *whole, cents = re.findall(r"\d+", printed) or [""]
            printed = f"{''.join(whole)}.{cents:0>2}" if whole else cents
        elif form.startswith("numcommadecimal") or form.endswith("comma"):
            printed = printed.replace(".", "").replace(",", ".")
        digits = _NOT_DIGITS.sub("", printed)
        number = Decimal(digits) if _PLAIN_NUMBER.fullmatch(digits) else None
    if number is None:
        return None
    return scaled(-number if attributes.get("sign") == "-" else number, scale)


class Resources:
    """Collects contexts and units from the elements of `ix:resources`, as each one closes."""

    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._dates: dict[str, date] = {}
        self._dimensions: dict[str, str] = {}
        self._measures: list[str] = []

    def close(self, element: str, attributes: Mapping[str, str], text: str) -> None:
        match element.rpartition(":")[2]:
            case "startdate" | "enddate" | "instant" as edge:
                try:
                    self._dates[edge] = date.fromisoformat(text[:10])
                except ValueError:
                    self._dates.clear()
            case "explicitmember" | "typedmember":
                self._dimensions[attributes.get("dimension", "")] = text
            case "measure":
                self._measures.append(text)
            case "context":
                start = self._dates.get("startdate")
                end = self._dates.get("enddate" if start else "instant")
                if end and _is_plausible(end) and (not start or _is_plausible(start)):
                    context = Context(Period(start, end), self._dimensions)
                    self._markup.contexts[attributes.get("id", "")] = context
                self._dates, self._dimensions = {}, {}
            case "unit":
                self._markup.units[attributes.get("id", "")] = _unit(self._measures)
                self._measures = []


def _is_plausible(day: date) -> bool:
    return 1900 <= day.year <= 2200


def _unit(measures: list[str]) -> str:
    names = [measure.rpartition(":")[2].lower() for measure in measures]
    if not names:
        return "count"
    money = measures[0].lower().startswith("iso4217")
    if len(names) > 1:
        if money and names[1] == "shares":
            return f"{names[0]}_per_share"
        return "ratio"
    if money or names[0] == "shares":
        return names[0]
    return "ratio" if names[0] in ("pure", "rate") else "count"
