"""A request for a forecast, from what a person typed in a command or a form."""

import re
from collections.abc import Mapping
from datetime import date

from core.market.assumptions import RATES, Assumptions, BadAssumption, Level
from core.market.spellings import dates_in
from core.record import Record
from core.text.units import SYMBOLS

MAX_SCENARIO = 500

_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d*)?|\.\d+"
_RATE = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))\s*(%?)")
_LEVEL = re.compile(
    rf"[\s;]*(?:(entry|exit|stop)[\s=:]*)?[{SYMBOLS}]?({_NUMBER})(?:,(?!\d)|(?=[\s;])|$)[\s;]*",
    re.I,
)


class ForecastRequest(Record):
    name: str | None
    """A ticker or a thesis. None is the only thesis where they are."""
    assumptions: Assumptions = Assumptions()
    """With no levels, the thesis's are used."""
    as_of: date | None = None
    scenario: str | None = None
    """A question for the belief graph. It sets no number."""


def read_request(typed: Mapping[str, str | None]) -> ForecastRequest:
    """Read typed text, by field: `ticker`, `as_of`, `scenario` and those of Assumptions."""
    given = {field: text.strip() for field, text in typed.items() if text and text.strip()}
    assumptions = Assumptions.model_validate(
        {field: _whole(field, given[field]) for field in ("days", "seed") if field in given}
        | {field: _rate(field, given[field]) for field in RATES if field in given}
        | {"levels": _levels(given.get("levels", ""))}
    )
    assumptions.check()
    if len(given.get("scenario", "")) > MAX_SCENARIO:
        raise BadAssumption(
            "scenario", f"The scenario is over {MAX_SCENARIO} characters long. Shorten it."
        )
    return ForecastRequest(
        name=given.get("ticker"),
        assumptions=assumptions,
        as_of=read_day(given["as_of"]) if "as_of" in given else None,
        scenario=given.get("scenario"),
    )


def write_levels(levels: tuple[Level, ...]) -> str:
    """Write levels as text that `read_request` reads back."""
    prices = (f"{level.price:.12f}".rstrip("0").rstrip(".") for level in levels)
    written = (f"{level.name or ''} {price}" for level, price in zip(levels, prices, strict=True))
    return ", ".join(map(str.strip, written))


def _whole(field: str, text: str) -> int:
    if not re.fullmatch(r"-?\d{1,30}", text):
        raise BadAssumption(
            field, f"“{text[:40]}” will not do for the {field}. Give a whole number."
        )
    return int(text)


def _rate(field: str, text: str) -> float:
    name = field.replace("_", " ")
    match = _RATE.fullmatch(re.sub("[−–]", "-", text))
    if not match:
        raise BadAssumption(field, f"“{text[:40]}” will not do for the {name}. Write it like 12%.")
    rate = float(match[1])
    if 0 < abs(rate) < 1 and not match[2]:
        raise BadAssumption(
            field,
            f"“{text[:40]}” for the {name} could be {100 * rate:g}% or {rate:g}%. "
            "Write it with a percent sign.",
        )
    return rate


def _levels(text: str) -> list[Level]:
    levels: list[Level] = []
    place = 0
    while place < len(text):
        if not (match := _LEVEL.match(text, place)):
            raise BadAssumption(
                "levels",
                f"The level “{text[place : place + 40]}” is not a price. "
                "Write it like 180.50 or stop=150.",
            )
        name, price = match[1] and match[1].lower(), float(match[2].replace(",", ""))
        if name and any(level.name == name for level in levels):
            raise BadAssumption("levels", f"There are two {name} levels. Keep one.")
        levels.append(Level.model_validate({"name": name, "price": price}))
        place = match.end()
    return levels


def read_day(text: str) -> date:
    days = dates_in(text)
    # A bare number would pass for a spreadsheet's count of days.
    if len(days) != 1 or (text.isdigit() and len(text) != 8):
        fault = f"could be {days[0]} or {days[1]}" if days[1:] else "is not a date"
        raise BadAssumption("as_of", f"“{text[:40]}” {fault}. Write it like 2024-01-31.")
    return days[0]
