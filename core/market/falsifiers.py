"""The chance that a falsifier is met within four quarters, from its figure's own history."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.figures.checks import run_test
from core.figures.figure import Check, Figure
from core.figures.ledger import Ledger, ledger_of
from core.figures.series import series
from core.figures.undecided import Undecided
from core.filings.document import Document
from core.filings.filing import Filing
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Arithmetic, Call, Comparison, Logic, Node, Not
from core.market.engine import Floats
from core.market.quarters import FEWEST_PERIODS, PATHS, project
from core.record import Record
from core.theses.thesis import Claim
from core.verdicts.arithmetic import judge_by_arithmetic, read_as

_QUARTER_DAYS = 365.25 / 4
# Comparable between a quarter, a year to date and a year.
_RATES = ("percent", "points")
_COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
# The SEC's longest deadlines, for a filing that does not say when it came out.
_DEADLINES = {"10-K": 90, "20-F": 120, "40-F": 120}
_QUARTERLY_DEADLINE = 45

Truths = NDArray[np.bool_]


class FalsifierOdds(Record):
    claim: str
    falsifier: str
    read_as: str
    latest: Figure | None = None
    met: bool = False
    """Whether the latest figure meets it. The probability is then that of meeting it again."""
    periods: int = 0
    """How many the figure's history has."""
    probability: float | None = None
    reason: str | None = None
    """Why there is no probability."""
    lacks_history: bool = False
    """Whether more filings would help."""


class _NoOdds(Exception):
    pass


def public_by(filings: Sequence[Filing], day: date | None) -> list[Filing]:
    """Those known to have been out on that day."""

    def out(filing: Filing) -> date:
        deadline = _DEADLINES.get((filing.form or "")[:4], _QUARTERLY_DEADLINE)
        ended = filing.period_end
        return filing.filed or (ended + timedelta(days=deadline) if ended else date.max)

    return [filing for filing in filings if day is None or out(filing) <= day]


def falsifier_odds(claim: Claim, documents: Sequence[Document], seed: int) -> list[FalsifierOdds]:
    """Blocking. One for each measurable falsifier. `documents` come newest first."""
    measured: dict[int | None, tuple[Check, int]] = {}
    for place, document in enumerate(documents):
        for check in judge_by_arithmetic(claim, document, documents[place + 1 :]).checks:
            measured.setdefault(check.falsifier, (check, place))
        if all(number in measured for number in range(len(claim.falsifiers))):
            break
    _, *readings = read_as(claim, documents[0] if documents else None)
    found = []
    for number, (falsifier, reading) in enumerate(zip(claim.falsifiers, readings, strict=True)):
        odds = FalsifierOdds(claim=claim.id, falsifier=falsifier.text, read_as=reading or "")
        if number in measured:
            check, place = measured[number]
            odds = odds.but(read_as=check.read_as, latest=check.figure, met=check.holds)
            found.append(_with_odds(odds, parse(check.test), documents[place:], seed))
        elif reading:
            reason = "too little history: no filing held gives its figure"
            found.append(odds.but(reason=reason, lacks_history=True))
    return found


def _with_odds(
    odds: FalsifierOdds, test: Node, documents: Sequence[Document], seed: int
) -> FalsifierOdds:
    ledger = ledger_of(documents[0])
    assert ledger and odds.latest, "It was measured on this document."
    try:
        subject = _subject(test)
        figures = _figures(subject, documents, odds.latest)
        if len(figures) < FEWEST_PERIODS:
            reason = f"too little history: {len(figures)} of the {FEWEST_PERIODS} periods needed"
            return odds.but(periods=len(figures), reason=reason, lacks_history=True)
        history, periods = _by_period(figures)
        coming = project(history, periods, seed)
        values = {n: np.full(PATHS, value) for n, value in history.items()} | coming
        limits = {
            leaf: _limit(leaf, figures[-1], ledger, documents[1:]) for leaf in _comparisons(test)
        }
    except (_NoOdds, Undecided) as why:
        return odds.but(reason=str(why).rstrip("."))
    met = np.any([_holds(test, n, values, limits) for n in coming], axis=0)
    return odds.but(periods=len(figures), probability=round(float(met.mean()), 3))


def _comparisons(node: Node) -> Iterator[Comparison]:
    if isinstance(node, Comparison):
        yield _figure_first(node)
    elif isinstance(node, Call) and node.function == "between":
        yield from _comparisons(_as_range(node))
    else:
        for child in tree.children(node):
            yield from _comparisons(child)


def _figure_first(node: Comparison) -> Comparison:
    if tree.items(node.left):
        return node
    return Comparison(tree.MIRRORED[node.operator], node.right, node.left)


def _as_range(node: Call) -> Logic:
    figure, low, high = node.arguments
    return Logic("and", Comparison(">=", figure, low), Comparison("<=", figure, high))


def _subject(test: Node) -> Node:
    """The one figure that it turns on. Of two that are compared, their difference."""
    if any(isinstance(node, Call) and node.function == "during" for node in tree.walk(test)):
        raise _NoOdds("it is about one named period")
    leaves = list(_comparisons(test))
    if any(leaf.operator not in _COMPARE for leaf in leaves):
        raise _NoOdds("it turns on an exact value")
    subject, *others = {
        Arithmetic("-", leaf.left, leaf.right) if tree.items(leaf.right) else leaf.left
        for leaf in leaves
    }
    if others:
        raise _NoOdds("it combines several figures, and how they move together is not known")
    return subject


def _figures(subject: Node, documents: Sequence[Document], latest: Figure) -> list[Figure]:
    """Oldest first, a quarter or more apart."""
    formula = tree.write(subject)
    figures = series(formula, documents)
    if figures and figures[-1].unit in _RATES:
        # What each filing's own check would have shown fills the gaps: a year, or a year to date.
        figures += [one for document in documents for one in series(formula, [document])[-1:]]
    by_quarter: dict[int, Figure] = {}
    for figure in figures:
        by_quarter.setdefault(_quarters(figure.period_end, latest.period_end), figure)
    return [by_quarter[n] for n in sorted(by_quarter) if n <= 0] if 0 in by_quarter else [latest]


def _by_period(figures: Sequence[Figure]) -> tuple[dict[int, float], int]:
    """The history, and how many periods four quarters hold."""
    places = [_quarters(figure.period_end, figures[-1].period_end) for figure in figures]
    length = 4 if all((later - earlier) % 4 == 0 for earlier, later in pairwise(places)) else 1
    history = {n // length: float(f.value) for n, f in zip(places, figures, strict=True)}
    if len(set(history.values())) == 1:
        raise _NoOdds("its figure has never changed, so its history says nothing of a change")
    return history, 4 // length


def _quarters(day: date, latest: date) -> int:
    return round((day - latest).days / _QUARTER_DAYS)


def _limit(leaf: Comparison, like: Figure, ledger: Ledger, earlier: Sequence[Document]) -> float:
    """The threshold, in the unit of the figure's history."""
    if tree.items(leaf.right):
        return 0
    check = run_test(leaf, ledger, earlier).check
    # A ratio that is compared with a percentage is tested as one.
    scale = {("ratio", "percent"): 0.01, ("percent", "ratio"): 100}
    return float(check.threshold or 0) * scale.get((like.unit, check.figure.unit), 1)


def _holds(
    node: Node, period: int, values: Mapping[int, Floats], limits: Mapping[Comparison, float]
) -> Truths:
    if period not in values:
        return np.zeros(PATHS, np.bool_)
    match node:
        case Comparison():
            leaf = _figure_first(node)
            compare: Callable[[Floats, float], Truths] = _COMPARE[leaf.operator]
            return compare(values[period], limits[leaf])
        case Not():
            return ~_holds(node.operand, period, values, limits)
        case Logic():
            left, right = (_holds(side, period, values, limits) for side in tree.children(node))
            return left & right if node.operator == "and" else left | right
        case Call(function="between"):
            return _holds(_as_range(node), period, values, limits)
    assert isinstance(node, Call), "Only `consecutive` is left."
    run = [n for n in sorted(values) if n <= period][-int(node.option or 1) :]
    return np.asarray(np.all([_holds(node.arguments[0], n, values, limits) for n in run], axis=0))
