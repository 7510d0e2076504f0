"""Testing a line that names a time to come: now, on that period, or not yet."""

import math
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from core.claims.grammar.sentence import Reading
from core.claims.grammar.topic import Topic
from core.claims.horizon import Horizon, Timing, crosses_a_level
from core.claims.reader import tokens_of
from core.figures import caution
from core.figures.checks import Tested, run_each
from core.figures.spans import QUARTER_DAYS, Calendar, Span
from core.figures.undecided import Ambiguous, Missing, NotDue, Undecided
from core.formulas import tree
from core.formulas.periods import NamedPeriod, period_label, read_period
from core.formulas.tree import Call, Logic, Node, Number
from core.text.months import MONTH, MONTHS
from core.text.units import kind_of

# A quarter of 13 weeks may end a few days before the month that it is named after.
_SLACK_DAYS = 10
_BY_ITS_MONTH = re.compile(
    rf"(?i)\b(?:the )?({MONTH})(?:[ -](?:quarter|qtr|q)| 3[01])\b(?! of|,? \d{{4}})"
)
_EVERY_YEAR_SINCE = re.compile(r"(?i)\b(?:in )?(?:every|each) year since (?:fy ?|fiscal )?(20\d\d)")

Run = Callable[[Node], Tested]


class Waiting(NotDue):
    """Its period is to come. `latest` is the same test on the latest one, which is no verdict."""

    def __init__(self, message: str, latest: Tested | None) -> None:
        super().__init__(message)
        self.latest = latest


def with_fiscal_quarters(text: str, calendar: Calendar) -> str:
    """With "the December quarter" under this company's name for it, and a run's years counted."""
    slack = timedelta(days=_SLACK_DAYS)
    ends = {
        (calendar.end_of(Span(back, 1)) - slack).month: calendar.quarter_at(back)
        for back in range(4)
    }

    def named(found: re.Match[str]) -> str:
        quarter = ends.get(MONTHS[found[1].lower().rstrip(".")])
        return f"Q{quarter}" if quarter else found[0]

    def counted(found: re.Match[str]) -> str:
        years = calendar.year - int(found[1]) - (calendar.quarter != 4)
        return f"in each of the last {years} years" if years > 1 else found[0]

    return _EVERY_YEAR_SINCE.sub(counted, _BY_ITS_MONTH.sub(named, text))


def run_when_due(
    test: Node,
    horizon: Horizon | None,
    written: date | None,
    calendar: Calendar,
    run: Run,
    of_now: Collection[Node] = (),
) -> Tested:
    """Raises Waiting before its time, unless it is a claim's level that is reached already.

    The clauses `of_now` are tested at once, and may settle it.
    """
    if test in of_now:
        return run(test)
    if isinstance(test, Logic) and any(node in of_now for node in tree.walk(test)):
        return run_each(
            test, lambda side: run_when_due(side, horizon, written, calendar, run, of_now)
        )
    due = due_period(horizon, written, calendar) if horizon else None
    try:
        return run(_at_its_time(test, horizon, due, calendar))
    except NotDue as reason:
        latest, is_like_for_like = _on_the_latest(tree.undated(test), due, run)
        is_a_target = horizon and horizon.timing is Timing.BY and is_like_for_like
        if latest and is_a_target and latest.check.holds and latest.check.falsifier is None:
            early = caution.remark("It is met ahead of its date.")
            return replace(latest, warnings=(early, *latest.warnings))
        raise Waiting(str(reason), latest) from None


def due_period(horizon: Horizon, written: date | None, calendar: Calendar) -> NamedPeriod | None:
    """The fiscal period that it ends with, if that can be told."""
    if named := read_period(horizon.period or ""):
        # "By Q1", read after Q1, may be the last one or the next.
        is_clear = named.year or named.last_quarter >= (calendar.quarter or 0)
        return named if is_clear else None
    start, months = horizon.day or written, horizon.months or 0
    if not (start and (months or horizon.day) and calendar.quarter):
        return None
    ahead = math.ceil(
        ((start - calendar.end).days - _SLACK_DAYS * bool(horizon.day)) / QUARTER_DAYS
    )
    # "Next quarter" is the next to be reported, which is the one in which it was written.
    ahead += 0 if horizon.timing is Timing.IN and months == 3 else months // 3
    year, quarter = divmod(4 * calendar.year + calendar.quarter - 1 + ahead, 4)
    return (
        NamedPeriod(4, 4, year)
        if months >= 12 or (horizon.day and quarter == 3)
        else NamedPeriod(quarter + 1, 1, year)
    )


def _at_its_time(
    test: Node, horizon: Horizon | None, due: NamedPeriod | None, calendar: Calendar
) -> Node:
    span = calendar.named(due) if due else None
    if (
        horizon is None
        or tree.undated(test) != test
        or not (horizon.waits or (span and span.back > 0))
    ):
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


def _on_the_latest(test: Node, due: NamedPeriod | None, run: Run) -> tuple[Tested | None, bool]:
    """The test on the latest figures, and whether they are of the length that it is about."""

    def attempt(length: str | None, of: Node) -> Tested | None:
        with suppress(Missing, Ambiguous):
            return run(tree.each_figure(of, lambda n: Call(length, (n,)) if length else n))
        return None

    latest, any_length = attempt(None, test), tree.without(test, "year")
    is_rate = latest and kind_of(latest.check.figure.unit) in ("percent", "ratio")
    if latest and (is_rate or _has_a_period(test) or (due and due.quarters == 1)):
        return latest, True
    if not _has_a_period(any_length) and (year := attempt("ttm", any_length)):
        return year, True
    return latest or attempt("quarter", any_length) or attempt("ytd", any_length), False


def years_of(horizon: Horizon, due: NamedPeriod | None, calendar: Calendar) -> Decimal | None:
    """The time over which a change adds up, counted from the last whole year."""
    if not horizon.is_a_total:
        return None
    last_year = calendar.year - (calendar.quarter != 4)
    years = (
        Decimal(horizon.months) / 12
        if horizon.months
        else due and due.year and due.year - last_year
    )
    return Decimal(years) if years and years > 1 else None


def falsifier_horizon(
    text: str, reading: Reading, claim: Topic | None, its: Horizon | None
) -> Horizon | None:
    """A falsifier is tested now, unless it is about the period that its claim is waiting for."""
    own, topic, is_of_a_period = reading.horizon, reading.topic, _is_of_a_period(reading)
    if own and (own.words or own.period):
        # A level that is crossed before its date has been crossed by then.
        is_early = (
            own.timing is Timing.BY and crosses_a_level(tokens_of(text)) and not is_of_a_period
        )
        return own.but(timing=Timing.THROUGHOUT) if is_early else own
    is_its = (
        claim
        and topic.subject.node == claim.subject.node
        and topic.length in (claim.length, "year")
    )
    waits = (is_its and is_of_a_period) or re.search(r"(?i)\b(?:still|by then)\b", text)
    return its if waits and its and its.waits else None


def _is_of_a_period(reading: Reading) -> bool:
    """Whether it sets an amount that adds up over time, and so depends on the period's length."""
    amounts = (one for one in tree.walk(reading.test) if isinstance(one, Number) and one.value)
    is_amount = any(one.unit not in ("percent", "points", "ratio") for one in amounts)
    return is_amount and reading.topic.subject.statement != "balance"
