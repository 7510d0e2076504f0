"""Which lines of a thesis turn on the price, and whether a close has reached its own levels."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from core.figures.undecided import Undecided
from core.formulas import tree
from core.formulas.prices import LEVELS, PRICE, needs_reports, uses_prices
from core.formulas.tree import Call, Comparison
from core.history.market import Market
from core.history.valuation import run_on_closes
from core.text.periods import day_label
from core.theses.thesis import Thesis
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.outside import Outside


@dataclass(frozen=True)
class Level:
    is_reached: bool | None
    """None if it could not be tested."""
    said: str
    notes: tuple[str, ...] = ()


def price_lines(thesis: Thesis, outside: Outside) -> dict[str, bool]:
    """By id, the lines with a test of the price, and whether that takes the company's reports."""
    tests = {
        line.id: [
            one.test
            for one in conditions(line, None, (), outside)[line.manual :]
            if one.test and uses_prices(one.test)
        ]
        for line in thesis.lines
    }
    return {
        line: any(needs_reports(test) or tree.items(test) for test in its)
        for line, its in tests.items()
        if its
    }


def level_on(market: Market, name: str) -> Level:
    """`name` is the level's in formulas."""
    rises = (name == "exit_level") != _is_short(market.levels)
    try:
        tested = run_on_closes(
            Comparison(">=" if rises else "<=", PRICE, Call(name, ())), market, name, None
        )
    except Undecided as failure:
        return Level(None, f"Your {LEVELS[name]} level was not tested. {failure}")
    check, level = tested.check, tested.check.bound.split(" (")[0][2:]
    sides = ("at or above", "below") if rises else ("at or below", "above")
    return Level(
        check.holds,
        f"{market.ticker} closed at {check.figure.shown} on {day_label(check.figure.period_end)}, "
        f"{sides[not check.holds]} your {LEVELS[name]} level of {level}",
        tuple(one.text for one in tested.warnings),
    )


def _is_short(levels: Mapping[str, Decimal]) -> bool:
    """A short's stop is above its entry, and its exit below."""
    given = [levels[one] for one in ("stop_level", "entry_level", "exit_level") if one in levels]
    return len(given) > 1 and given[0] > given[-1]
