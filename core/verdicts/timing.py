"""Testing a line that names a time to come: now, on that period, or not yet."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from core.claims.horizon import Horizon, Timing
from core.figures import caution
from core.figures.checks import Tested
from core.figures.spans import QUARTER_DAYS, Calendar
from core.figures.undecided import Ambiguous, Missing, NotDue, Undecided
from core.formulas import tree
from core.formulas.periods import NamedPeriod, period_label, read_period
from core.formulas.tree import Call, Comparison, Node, Number
from core.text.display import show
from core.text.units import kind_of

Run = Callable[[Node], Tested]


class Waiting(NotDue):
    """Its period is to come. `latest` is the same test on the latest one, which is no verdict."""

    def __init__(self, message: str, latest: Tested | None) -> None:
        super().__init__(message)
        self.latest = latest


def run_when_due(
    test: Node, horizon: Horizon | None, written: date | None, calendar: Calendar, run: Run
) -> Tested:
    """Raises Waiting before its time, unless it is a claim's level that is reached already."""
    due = due_period(horizon, written, calendar) if horizon else None
    try:
        return run(_at_its_time(test, horizon, due, calendar))
    except NotDue as reason:
        latest, is_like_for_like = _on_the_latest(_undated(test), due, run)
        is_a_target = horizon and horizon.timing is Timing.BY and is_like_for_like
        if latest and is_a_target and latest.check.holds and latest.check.falsifier is None:
            early = caution.remark("It is met ahead of its date.")
            return replace(latest, warnings=(early, *latest.warnings))
        raise Waiting(f"{reason}{_pace_needed(test, horizon, due, calendar)}", latest) from None


def due_period(horizon: Horizon, written: date | None, calendar: Calendar) -> NamedPeriod | None:
    """The fiscal period that it ends with, if that can be told."""
    if named := read_period(horizon.period or ""):
        # "By Q1", read after Q1, may be the last one or the next.
        is_clear = named.year or named.last_quarter >= (calendar.quarter or 0)
        return named if is_clear else None
    if not (written and horizon.months and calendar.quarter):
        return None
    ahead = math.ceil((written - calendar.end).days / QUARTER_DAYS)
    # "Next quarter" is the next to be reported, which is the one in which it was written.
    ahead += 0 if horizon.timing is Timing.IN and horizon.months == 3 else horizon.months // 3
    year, quarter = divmod(4 * calendar.year + calendar.quarter - 1 + ahead, 4)
    return NamedPeriod(4, 4, year) if horizon.months >= 12 else NamedPeriod(quarter + 1, 1, year)


def _at_its_time(
    test: Node, horizon: Horizon | None, due: NamedPeriod | None, calendar: Calendar
) -> Node:
    span = calendar.named(due) if due else None
    if horizon is None or not (horizon.waits or (span and span.back > 0)):
        return test
    if span is None:
        raise NotDue(f"“{horizon.words}” names no period to test it on. Name one, such as FY27.")
    if span.back < 0:
        raise NotDue(f"It is not due until {period_label(str(due))} is reported.")
    if horizon.timing is Timing.OVER or (horizon.timing is Timing.IN and _has_a_period(test)):
        raise Undecided(f"“{horizon.words}” takes in several periods, which a person must add up.")
    return tree.each_figure(test, lambda figure: Call("during", (figure,), str(due)))


def _has_a_period(test: Node) -> bool:
    return any(isinstance(n, Call) and n.function in tree.PERIOD_FUNCTIONS for n in tree.walk(test))


def _undated(test: Node) -> Node:
    return tree.rewrite(
        test, lambda n: n.arguments[0] if isinstance(n, Call) and n.function == "during" else None
    )


def _on_the_latest(test: Node, due: NamedPeriod | None, run: Run) -> tuple[Tested | None, bool]:
    """The test on the latest figures, and whether they are of the length that it is about."""
    latest = None
    with suppress(Missing, Ambiguous):
        latest = run(test)
    is_rate = latest and kind_of(latest.check.figure.unit) in ("percent", "ratio")
    if is_rate or _has_a_period(test) or (due and due.quarters == 1):
        return latest, True
    with suppress(Missing, Ambiguous):
        return run(tree.each_figure(test, lambda figure: Call("ttm", (figure,)))), True
    return latest, False


def _pace_needed(
    test: Node, horizon: Horizon | None, due: NamedPeriod | None, calendar: Calendar
) -> str:
    """For growth over several years: "doubles in five years" takes 14.9% a year."""
    match test:
        case Comparison(left=Call("growth", option=None), right=Number(total, "percent")) if (
            horizon and horizon.timing is Timing.OVER and horizon.is_a_total and total > -100
        ):
            months = horizon.months or (12 * (due.year - calendar.year) if due and due.year else 0)
            if months > 12 and total:
                rate = ((1 + total / 100) ** (Decimal(12) / months) - 1) * 100
                return f" It takes {show(rate, 'percent')} a year."
    return ""
