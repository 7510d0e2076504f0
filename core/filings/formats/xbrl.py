"""Inline XBRL: printed numbers to values, and the contexts and units that they refer to."""

import html
import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from core.filings.document import Period
from core.filings.layout import Context, Markup, Tag
from core.filings.words.amounts import scaled
from core.text.numbers import read_number

_PLAIN_NUMBER = re.compile(r"\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}")
_NOT_DIGITS = re.compile(r"[^\d.]")
_RESOURCES = re.compile(r"<ix:resources\b[^<>]*>|<IX:RESOURCES>")
_RESOURCES_END = re.compile(r"</ix:resources\s*>|</IX:RESOURCES>")
# A typed member's value is in one more element, of the filer's own naming.
_ELEMENT = re.compile(
    r"<(/?)(?:\w{1,20}:)?(context|unit|startdate|enddate|instant|explicitmember|typedmember|"
    r"measure)"
    r"\b([^<>]*)>(?:(?<=[\"']>)\s*<[\w-]{1,30}:[\w.]{1,200}\.domain[^<>]*>)?([^<]*)",
    re.I,
)
_ID = re.compile(r"\bid\s*=\s*[\"']?([^\"'\s]*)", re.I)
_DIMENSION = re.compile(r"\bdimension\s*=\s*[\"']?([^\"'\s]*)", re.I)
_SCALE = re.compile(r"\s*[-+]?[0-9]{1,3}\s*")
_LARGEST_SCALE = 30


def open_tag(attributes: Mapping[str, str]) -> Tag:
    scale = attributes.get("scale", "")
    return Tag(
        concept=attributes.get("name", ""),
        context=attributes.get("contextref", ""),
        unit=attributes.get("unitref", ""),
        scale=int(scale) if _SCALE.fullmatch(scale) else 0,
    )


def value_of(printed: str, attributes: Mapping[str, str], scale: int) -> Decimal | None:
    """Apply a transformation of the XBRL or the SEC registry, then the scale and the sign."""
    if attributes.get("xsi:nil") in ("true", "1") or abs(scale) > _LARGEST_SCALE:
        return None
    form = attributes.get("format", "").rpartition(":")[2].replace("-", "").lower()
    if form in ("fixedzero", "zerodash", "numdash"):
        return Decimal(0)
    if form.startswith("numwords"):
        is_none = printed.strip().lower() in ("no", "none", "nil")
        number = Decimal(0) if is_none else read_number(printed)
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


def take_resources(source: str, markup: Markup) -> str:
    """Read the contexts and units into `markup`, and give the page without them.

    They are machine-written and can be half of a page's elements, so the parser is spared them.
    """
    kept, done = [], 0
    while (start := _RESOURCES.search(source, done)) and (
        end := _RESOURCES_END.search(source, start.end())
    ):
        _read_resources(source[start.end() : end.start()], markup)
        kept.append(source[done : start.start()])
        done = end.end()
    return "".join([*kept, source[done:]])


def _read_resources(text: str, markup: Markup) -> None:
    name = ""
    dates: dict[str, str] = {}
    dimensions: dict[str, str] = {}
    measures: list[str] = []
    for closing, element, attributes, inner in _ELEMENT.findall(text):
        match closing + element.lower():
            case "context" | "unit":
                name, dates, dimensions, measures = _attribute(_ID, attributes), {}, {}, []
            case "startdate" | "enddate" | "instant" as edge:
                dates[edge] = inner.strip()[:10]
            case "explicitmember" | "typedmember":
                dimensions[_attribute(_DIMENSION, attributes)] = html.unescape(inner.strip())
            case "measure":
                measures.append(inner.strip())
            case "/unit":
                markup.units[name] = _unit(measures)
            case "/context" if period := _period(dates):
                markup.contexts[name] = Context(period, dimensions)


def _attribute(pattern: re.Pattern[str], attributes: str) -> str:
    match = pattern.search(attributes)
    return match[1] if match else ""


def _period(dates: dict[str, str]) -> Period | None:
    try:
        start = date.fromisoformat(dates["startdate"]) if "startdate" in dates else None
        end = date.fromisoformat(dates["enddate" if start else "instant"])
    except (KeyError, ValueError):
        return None
    is_plausible = all(1900 <= day.year <= 2200 for day in (start or end, end))
    return Period(start, end) if is_plausible else None


def _unit(measures: list[str]) -> str:
    names = [measure.rpartition(":")[2].lower() for measure in measures]
    if not names:
        return "count"
    money = measures[0].lower().startswith("iso4217")
    if len(names) > 1:
        return f"{names[0]}_per_share" if money and names[1] == "shares" else "ratio"
    if money or names[0] == "shares":
        return names[0]
    return "ratio" if names[0] in ("pure", "rate") else "count"
