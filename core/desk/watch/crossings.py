"""Tests a watched thesis's price lines and levels on each close since the last one tested."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import sha256

from core.filings.document import Document
from core.formulas.prices import uses_prices
from core.history.market import Market
from core.history.series import History
from core.store.crossings import Side
from core.theses.thesis import Claim
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.levels import level_on
from core.verdicts.lines.outside import Outside

_MOST_MISSED = 60


@dataclass(frozen=True)
class Reading:
    """One test on one close."""

    key: str
    """Changes with its wording, so that an edited line starts afresh."""
    subject: str
    """A line's id, or a level's name in formulas."""
    is_level: bool
    day: date
    crossed: bool | None
    said: str
    notes: tuple[str, ...] = ()


@dataclass
class Crossings:
    sides: dict[str, Side] = field(default_factory=dict)
    new: dict[str, tuple[date, Reading]] = field(default_factory=dict)
    """By key: the day on which it last crossed, and the latest close on which it was across."""
    untested: list[Reading] = field(default_factory=list)
    """On the last close."""

    def note(self, reading: Reading) -> None:
        key, before = reading.key, self.sides.get(reading.key)
        if reading.crossed is None or (before and reading.day <= before.day):
            return
        self.sides[key] = Side(reading.crossed, reading.day)
        # A price that is past the entry level when watching begins has crossed nothing.
        was_across = before.crossed if before else reading.subject == "entry_level"
        if reading.crossed and not was_across:
            self.new[key] = reading.day, reading
        elif reading.crossed and key in self.new:
            self.new[key] = self.new[key][0], reading


def crossings(lines: Sequence[Claim], outside: Outside, known: Mapping[str, Side]) -> Crossings:
    """A test that is not `known` is tried on the last close alone. It opens files."""
    market = outside.market
    assert market.closes
    last, found = market.closes.day, Crossings(dict(known))
    since = min((side.day for side in known.values()), default=last)
    for day in (day for day, _ in market.closes.rows[-_MOST_MISSED:-1] if day > since):
        for reading in _readings(lines, replace(outside, market=_as_of(market, day))):
            if reading.key in known:
                found.note(reading)
    latest = list(_readings(lines, outside))
    for reading in latest:
        found.note(reading)
    found.untested = [one for one in latest if one.crossed is None]
    found.sides = {one.key: found.sides[one.key] for one in latest if one.key in found.sides}
    return found


def _as_of(market: Market, day: date) -> Market:
    assert market.closes
    reports = market.history.reports if market.history else ()
    history = History([one for one in reports if (one.public or day) <= day])
    return replace(market, closes=market.closes.until(day), history=history, warnings=())


def _readings(lines: Sequence[Claim], outside: Outside) -> Iterator[Reading]:
    market = outside.market
    assert market.closes
    day, history = market.closes.day, market.history
    report: Document | None = history[0] if history and lines else None
    for line in lines:
        for one in conditions(line, report, history[1:] if history else (), outside)[line.manual :]:
            if one.test and uses_prices(one.test):
                key = sha256(repr((line.id, one.place, one.text, one.test)).encode()).hexdigest()
                crossed = one.tested.check.holds != (one.place is None) if one.tested else None
                said = f"“{one.text}” was not tested. {one.failure}"
                yield Reading(key[:16], line.id, False, day, crossed, said)
    for name, amount in market.levels.items():
        level = level_on(market, name)
        yield Reading(
            f"{name} {amount}", name, True, day, level.is_reached, level.said, level.notes
        )
