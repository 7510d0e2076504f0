"""The chance that a falsifier is met within four quarters, from its figure's own history."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.figures.checks import run_test
from core.figures.figure import Figure
from core.figures.outcomes import COMPARE, comparisons
from core.figures.spans import QUARTER_DAYS
from core.figures.undecided import Undecided
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Arithmetic, Call, Comparison, Logic, Node, Not
from core.formulas.windows import times_in
from core.history.series import RATES, History, Point
from core.market.engine import Floats
from core.market.quarters import FEWEST_QUARTERS, FEWEST_YEARS, PATHS, Kind, probability, project
from core.record import Record
from core.theses.thesis import Claim
from core.theses.watch import LineKind
from core.verdicts.latest import latest_checks
from core.verdicts.lines.watching import watches
from core.vocabulary.measures import MEASURES

Truths = NDArray[np.bool_]


class Chance(Record):
    claim: str
    falsifier: str
    read_as: str
    is_trigger: bool = False
    """If so, `claim` is the trigger's id and `falsifier` its text."""
    met: bool = False
    """Whether the latest figure meets it. The probability is then that of meeting it again."""
    periods: int = 0
    """How many the figure's history has."""
    probability: float | None = None
    reason: str | None = None
    """Why there is no probability."""
    lacks_history: bool = False
    """Whether more filings would help."""


class FalsifierOdds(Chance):
    latest: Figure | None = None


class _NoOdds(Exception):
    pass


def falsifier_odds(claim: Claim, history: History, seed: int) -> list[FalsifierOdds]:
    """For a trigger, or each falsifier, that is measurable: its chance, or why there is none."""
    measured = {check.falsifier: (check, since) for check, since in latest_checks(claim, history)}
    watched = watches(claim, history[0] if history else None)
    readings = [None if one.kind is LineKind.EVENT else one.read_as for one in watched]
    found = []
    for number, text, reading in zip(claim.places, claim.texts, readings, strict=True):
        if number is None:
            continue
        odds = FalsifierOdds(
            claim=claim.id, falsifier=text, read_as=reading or "", is_trigger=claim.is_trigger
        )
        if number in measured:
            check, since = measured[number]
            odds = odds.but(read_as=check.read_as, latest=check.figure, met=check.holds)
            found.append(_with_odds(odds, parse(check.test), since, seed))
        elif reading:
            reason = "too little history: no filing held gives its figure"
            found.append(odds.but(reason=reason, lacks_history=True))
    return found


def kind_of(subject: Node, point: Point) -> Kind:
    if tree.moves(subject):
        return Kind.GROWTH
    if point.figure.unit in ("percent", "points", "ratio"):
        return Kind.RATIO
    return Kind.AMOUNT if point.quarters else Kind.BALANCE


def _with_odds(odds: FalsifierOdds, test: Node, history: History, seed: int) -> FalsifierOdds:
    latest = odds.latest
    assert latest, "It was measured on the history's first document."
    try:
        subject = _subject(test)
        points = _points(subject, history)
        figures = [point.figure for point in points]
        odds = odds.but(periods=len(figures))
        if reason := _too_little(figures, latest):
            return odds.but(reason=reason, lacks_history=True)
        (past, periods), kind = _by_period(figures), kind_of(subject, points[-1])
        if len(past) < (fewest := _fewest(kind, periods)):
            return odds.but(reason=_too_few(len(past), fewest), lacks_history=True)
        coming = project(past, kind, periods, seed)
        values = {n: np.full(PATHS, value) for n, value in past.items()} | coming
        limits = {leaf: _limit(leaf, figures[-1], history) for leaf in comparisons(test)}
    except (_NoOdds, Undecided) as why:
        return odds.but(reason=str(why).rstrip("."))
    met = np.asarray(np.any([_holds(test, n, values, limits) for n in coming], axis=0))
    return odds.but(probability=round(probability(met), 3))


def _points(subject: Node, history: History) -> list[Point]:
    """By the quarter for a rate, even after an annual report: the next checks are of quarters."""
    points = history.of(subject)
    is_cash_flow = any(
        MEASURES[item.measure].statement == "cash" for item in tree.items(subject) if item.measure
    )
    if (
        not points
        or points[-1].quarters != 4
        or points[-1].figure.unit not in RATES
        or is_cash_flow
    ):
        return points
    quarters = history.of(subject, 1)
    is_current = quarters and quarters[-1].period.end == points[-1].period.end
    return quarters if is_current else points


def _too_little(figures: Sequence[Figure], latest: Figure) -> str | None:
    if len(figures) < (fewest := min(FEWEST_QUARTERS.values())):
        return _too_few(len(figures), fewest)
    if _quarters(figures[-1].period_end, latest.period_end):
        return f"too little history: no earlier figure is comparable with {latest.period_label}"
    return None


def _too_few(count: int, fewest: int) -> str:
    return f"too little history: {count} of the {fewest} periods needed to beat the base rate"


def _fewest(kind: Kind, periods: int) -> int:
    if fewest := (FEWEST_YEARS if periods == 1 else FEWEST_QUARTERS).get(kind):
        return fewest
    raise _NoOdds(f"odds on a yearly {kind} have not been shown to beat the base rate")


def _subject(test: Node) -> Node:
    """The one figure that it turns on. Of two that are compared, their difference."""
    if any(isinstance(node, Call) and node.function == "during" for node in tree.walk(test)):
        raise _NoOdds("it is about one named period")
    leaves = list(comparisons(test))
    if any(leaf.operator in ("=", "!=") for leaf in leaves):
        raise _NoOdds("it turns on an exact value")
    subject, *others = {
        Arithmetic("-", leaf.left, leaf.right) if tree.items(leaf.right) else leaf.left
        for leaf in leaves
    }
    if others:
        raise _NoOdds("it combines several figures, and how they move together is not known")
    return subject if tree.items(leaves[0].right) else leaves[0]


def _by_period(figures: Sequence[Figure]) -> tuple[dict[int, float], int]:
    """The history, and how many periods four quarters hold."""
    places = [_quarters(figure.period_end, figures[-1].period_end) for figure in figures]
    length = 4 if all((later - earlier) % 4 == 0 for earlier, later in pairwise(places)) else 1
    history = {n // length: float(f.value) for n, f in zip(places, figures, strict=True)}
    if len(set(history.values())) == 1:
        raise _NoOdds("its figure has never changed, so its history says nothing of a change")
    return history, 4 // length


def _quarters(day: date, latest: date) -> int:
    return round((day - latest).days / QUARTER_DAYS)


def _limit(leaf: Comparison, like: Figure, history: History) -> float:
    """The threshold, in the unit of the figure's history."""
    if tree.items(leaf.right):
        return 0
    ledger = history.reports[0].ledger
    assert ledger, "The test was measured on it."
    check = run_test(leaf, ledger, history[1:]).check
    # A ratio that is compared with a percentage is tested as one.
    scale = {("ratio", "percent"): 0.01, ("percent", "ratio"): 100}
    return float(check.threshold or 0) * scale.get((like.unit, check.figure.unit), 1)


def _holds(
    node: Node, period: int, values: Mapping[int, Floats], limits: Mapping[Comparison, float]
) -> Truths:
    if period not in values:
        return np.zeros(PATHS, np.bool_)
    match node:
        case Comparison() | Call(function="between"):
            each = [COMPARE[one.operator](values[period], limits[one]) for one in comparisons(node)]
            return np.asarray(np.all(each, axis=0))
        case Not():
            return ~_holds(node.operand, period, values, limits)
        case Logic():
            left, right = (_holds(side, period, values, limits) for side in tree.children(node))
            return left & right if node.operator == "and" else left | right
    assert isinstance(node, Call), "Only `consecutive` and `occurs` are left."
    needed, count = times_in(str(node.option)) or (1, 1)
    run = [n for n in sorted(values) if n <= period][-count:]
    met = np.sum([_holds(node.arguments[0], n, values, limits) for n in run], axis=0)
    return np.asarray(met >= needed)
