"""Valuation as arithmetic: today's multiples, their past, and the user's own cases."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from statistics import median

from core.figures.shown import citations_of
from core.figures.undecided import Undecided
from core.filings.citation import Citation
from core.formulas.parser import parse
from core.history.closes import Closes
from core.history.market import Market
from core.history.series import History, Point
from core.history.valuation import value_on_last_close
from core.memos.analysis.cases import Today, Valued, sensitivity, today_in, valued
from core.memos.memo import Case
from core.record import Record

CLOSES = 6 * 253
_QUARTERS = 20
_FEWEST = 4
_NEAR = timedelta(days=7)
# Each multiple's formula, and the figure that it sets against the price.
_MULTIPLES = {
    "P/E": ("pe", "ttm(eps)"),
    "Price to sales": ("ps", "ttm(revenue)"),
    "Price to book": ("pb", "equity"),
    "Price to free cash flow": ("market_cap / ttm(free_cash_flow)", "ttm(free_cash_flow)"),
    "EV to EBITDA": ("ev_to_ebitda", None),
}


class Multiple(Record):
    name: str
    now: float
    working: str
    past: tuple[float, ...]
    """At the end of each quarter that has one, oldest first. Empty if they are too few."""
    citations: tuple[Citation, ...]

    @property
    def median(self) -> float:
        return median(self.past)


class Valuation(Record):
    price: float | None
    day: date | None
    multiples: tuple[Multiple, ...] = ()
    past_growth: str | None = None
    """Of EPS, as in "+12.0% a year over three years"."""
    today: Today | None = None
    cases: tuple[Valued, ...] = ()
    grid: tuple[tuple[Valued, ...], ...] = ()
    """Around the middle case: a row for each growth, and a column for each multiple."""
    notes: tuple[str, ...] = ()
    unworked: tuple[str, ...] = ()
    """Why each of the user's cases that has no value has none."""


def valuation(
    history: History, closes: Closes | None, cases: Sequence[Case], months: int
) -> Valuation | None:
    """None if there is neither a price nor a case."""
    if not (history and (closes or cases)):
        return None
    found, notes, unworked = Valuation(price=None, day=None), list[str](), list[str]()
    if closes and (multiples := _multiples(history, closes, notes)):
        price = float(closes.rows[-1][1])
        found = Valuation(price=price, day=closes.day, multiples=multiples)
    with suppress(IndexError):
        growth = history.of(parse("cagr(ttm(eps), 3)"), last=1)[0].figure
        found = found.but(past_growth=f"{growth.shown} a year over three years")
    if cases and (today := today_in(history, {one.name: one.now for one in found.multiples})):
        worked = [valued(one, today, months, unworked) for one in cases]
        done = tuple(filter(None, worked))
        middle = next((one for one in done if one.case.name == "base"), None)
        grid = sensitivity(middle or done[len(done) // 2], today, months) if done else ()
        found = found.but(today=today, cases=done, grid=grid)
    elif cases:
        unworked.append(
            "The cases need twelve months of revenue and a count of shares. Add the last annual "
            "report."
        )
    return found.but(notes=tuple(dict.fromkeys(notes)), unworked=tuple(unworked))


def _multiples(history: History, closes: Closes, notes: list[str]) -> tuple[Multiple, ...]:
    if history.reports[0].period_end and history.reports[0].period_end - closes.day > _NEAR:
        notes.append(
            f"The prices end on {closes.day}, before the latest period, so there are no multiples."
        )
        return ()
    market, found, failures = Market(closes.ticker, closes, history=history), [], []
    shares = history.of(parse("diluted_shares"), 1, last=_QUARTERS + 2)
    for name, (formula, figure) in _MULTIPLES.items():
        try:
            value, trail = value_on_last_close(parse(formula), market)
        except (Undecided, ArithmeticError) as failure:
            failures.append(str(failure))
            continue
        notes += [note.text for note in trail.notes if "split" in note.text]
        points = history.of(parse(figure), last=_QUARTERS) if figure else []
        past = [one for point in points if (one := _then(point, shares, closes))]
        found.append(
            Multiple(
                name=name,
                now=float(value.amount),
                working=value.working,
                past=tuple(past) if len(past) >= _FEWEST else (),
                citations=citations_of(trail),
            )
        )
    if not found:
        notes.append(f"There are no multiples. {failures[0]}")
    return tuple(found)


def _then(point: Point, shares: Sequence[Point], closes: Closes) -> float | None:
    """The multiple at a quarter's end. The history and the closes are both in today's shares."""
    end, amount = point.period.end, point.figure.value
    place = closes.count_until(end) - 1
    is_unadjusted = any(not split.is_listed and split.day > end for split in closes.splits)
    if place < 0 or end - closes.rows[place][0] > _NEAR or is_unadjusted or amount <= 0:
        return None
    if not point.figure.unit.endswith("_per_share"):
        # No count is printed for a fourth quarter, so the third's stands in.
        counts = [
            one for one in shares if timedelta() <= end - one.period.end < timedelta(days=100)
        ]
        if not counts:
            return None
        amount /= counts[-1].figure.value
    return float(closes.rows[place][1] / amount)
