"""A condition tested on a filing, with everything that a card shows of it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from core.figures import caution
from core.figures.caution import Caution, CautionKind
from core.figures.cover import per_share_cover
from core.figures.doubts import (
    must_be_of_one_length,
    other_side,
    other_way,
    outdated_by_a_split,
    quarter_alone,
)
from core.figures.evaluate import Evaluator
from core.figures.figure import Check, Figure, Movement
from core.figures.items import title_of
from core.figures.latest import on_latest
from core.figures.ledger import Ledger
from core.figures.logic import deciding, try_sides
from core.figures.outcomes import (
    Outcome,
    outcome_of,
)
from core.figures.resolve.nearest import with_nearest
from core.figures.resolve.sources import LEVELS
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.spans import Span
from core.figures.undecided import Ambiguous, Missing, ToRead, ToReadAt, Undecided, Unnamed
from core.figures.values import Value, alike
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import describe, read_as
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Logic, Node, Not, Number
from core.formulas.windows import windows_in
from core.text.display import show, told_apart


@dataclass(frozen=True)
class Tested:
    check: Check
    citations: tuple[Citation, ...]
    warnings: tuple[Caution, ...]


class PartlyTested(ToReadAt):
    """Arithmetic tested some of its conditions, and they do not settle it."""

    def __init__(self, known: Sequence[Tested], unread: Sequence[ToRead]) -> None:
        events = [one for one in known if one.check.figure.is_event]
        told = [one for one in (*events, *unread) if isinstance(one, Tested | ToReadAt)]
        citations = tuple(cited for one in told for cited in one.citations)
        super().__init__(" ".join((*map(_in_short, known), str(unread[0]))), citations)
        inner = (one for one in unread if isinstance(one, PartlyTested))
        self.known: list[Tested] = [*known, *(each for one in inner for each in one.known)]


def run_test(
    test: Node, ledger: Ledger, earlier: Sequence[Document] = (), falsifier: int | None = None
) -> Tested:
    """Raises Undecided. A name that fits several lines is decided only if they all agree."""
    if isinstance(test, Logic):
        return run_each(test, lambda side: run_test(side, ledger, earlier, falsifier))
    if per_share := per_share_cover(test, ledger):
        with suppress(Undecided):
            return _run_one(per_share, ledger, earlier, falsifier)
    return _run_one(test, ledger, earlier, falsifier)


def _run_one(
    test: Node, ledger: Ledger, earlier: Sequence[Document], falsifier: int | None
) -> Tested:
    ledger, notes = _in_currency_of(test, ledger)
    try:
        outcome, evaluator, span = _decide(test, ledger, earlier, {})
    except Unnamed as unnamed:
        raise with_nearest(unnamed, ledger) from None
    trail = evaluator.trail
    trail.notes += notes
    for item, rivals in trail.rivals.items():
        titles = [f"“{title_of(way)}”" for way in rivals]
        for choice in range(1, len(rivals)):
            rival = _decide(test, ledger, earlier, {item: choice})[0]
            if rival.holds != outcome.holds:
                pairs = (titles[0], outcome), (titles[choice], rival)
                either = " or ".join(f"{title} ({each.value.shown})" for title, each in pairs)
                raise Ambiguous(
                    f"The verdict depends on which figure is {describe(item)}: {either}."
                )
        if len(set(titles)) > 1:
            either = f"Read as {titles[0]}; {' or '.join(titles[1:])} gives the same verdict."
            trail.notes.append(caution.assumed(either))
    trail.notes[:0] = other_way(test, ledger, outcome, span)
    if not windows_in(test):
        must_be_of_one_length(outcome, ledger)
        trail.notes += other_side(outcome, trail)
    quarter = quarter_alone(test, outcome, evaluator, earlier, span)
    trail.notes += outdated_by_a_split(test, outcome, evaluator)
    tested = _tested(test, outcome, evaluator, falsifier)
    movement = _movement(outcome, tested.check.figure, evaluator, span)
    check = tested.check.but(movement=movement)
    if quarter and quarter.holds and falsifier is not None:
        figure = figure_of(meaning(quarter.node, trail), quarter.value, ledger)
        check = check.but(met_in_quarter=figure.beside(quarter.edge))
    return replace(tested, check=check)


def _movement(outcome: Outcome, now: Figure, evaluator: Evaluator, span: Span) -> Movement | None:
    """What a growth is from and to, or else the figure against the filing's own comparative."""
    node, value, ledger = meaning(outcome.node, evaluator.trail), outcome.value, evaluator.ledger
    if isinstance(node, Call) and node.function in ("growth", "change"):
        levels = [figure_of(node.arguments[0], each, ledger) for each in value.between or ()]
        return Movement(now=levels[0], before=levels[1]) if levels else None
    # No earlier filing is read: none would be cited, so it could not be withheld with its source.
    alone, kinds = Evaluator(ledger), frozenset({value.kind or "count"})
    alone.adopt(evaluator)
    is_balance = value.span is not None and value.span.quarters == 0
    for back in (4, ledger.calendar.quarter or 4) if is_balance else (4,):
        with suppress(Undecided):
            before = alike(value, alone.value(outcome.node, span.earlier(back), LEVELS | kinds))[1]
            if before.span != value.span:
                then = figure_of(node, before, ledger)
                return Movement(now=now, before=then, change=_change(value, before))
    return None


def _change(now: Value, before: Value) -> str:
    gap = now.amount - before.amount
    if now.kind == "percent":
        return show(gap, "points", signed=True)
    if now.kind != "ratio" and min(now.amount, before.amount) > 0:
        return show(gap * 100 / before.amount, "percent", signed=True)
    return show(gap, now.unit, now.scale, signed=True)


def run_on(test: Node, evaluator: Evaluator, span: Span, falsifier: int | None) -> Tested:
    """For one period, on figures that need not be one filing's. Raises Undecided."""
    return _tested(test, outcome_of(test, evaluator, span), evaluator, falsifier)


def _tested(test: Node, outcome: Outcome, evaluator: Evaluator, falsifier: int | None) -> Tested:
    trail, ledger = evaluator.trail, evaluator.ledger
    value, meant = outcome.value, meaning(test, trail)
    is_open = falsifier is not None and not outcome.holds
    size = max(abs(value.amount), abs(outcome.threshold or Decimal(0)))
    check = Check(
        falsifier=falsifier,
        test=tree.write(meant),
        read_as=read_as(meant),
        figure=figure_of(meaning(outcome.node, trail), value, ledger).beside(outcome.edge),
        holds=outcome.holds,
        bound=outcome.bound,
        threshold=outcome.threshold,
        room=_room(outcome) if is_open else None,
        nearness=(float(outcome.distance / size) if size else 0.0) if is_open else None,
    )
    return Tested(check, citations_of(trail), tuple(dict.fromkeys(trail.notes)))


def _room(outcome: Outcome) -> str:
    value, periods = outcome.value, outcome.periods_short
    if periods:
        return f"{periods} period{'s' * (periods > 1)}"
    room = show(outcome.distance, "points" if value.kind == "percent" else value.unit, value.scale)
    return told_apart(room, outcome.distance, Decimal(0))


def _in_currency_of(test: Node, ledger: Ledger) -> tuple[Ledger, list[Caution]]:
    """The filing's own translation, if the thresholds are in the currency of that."""
    units = {node.unit for node in tree.walk(test) if isinstance(node, Number) and node.unit}
    if not units or ledger.second_currency not in units:
        return ledger, []
    text = f"Uses the filing's own translation into {ledger.second_currency.upper()}."
    return ledger.translated, [caution.assumed(text)]


def run_each(test: Logic, run: Callable[[Node], Tested]) -> Tested:
    """Each side is tested on its own period: a margin on the quarter, a cash flow on the year."""
    results = try_sides(test, run)
    known = [each for each in results if isinstance(each, Tested)]
    try:
        found = deciding(test, results, lambda each: each.check.holds)
    except Undecided as failure:
        unread = [each for each in results if isinstance(each, ToRead)]
        if isinstance(failure, ToRead) or (unread and _leaves_open(test, failure)):
            raise PartlyTested(known, unread) from None
        raise
    found = _with_its_quarter(test, found, results)
    sides = zip(results, (test.left, test.right), strict=True)
    meant = Logic(
        test.operator,
        *(parse(r.check.test) if isinstance(r, Tested) else side for r, side in sides),
    )
    check = found.check.but(test=tree.write(meant), read_as=read_as(meant))
    ordered = [found, *known]
    citations = dict.fromkeys(citation for each in ordered for citation in each.citations)
    # That year to date disagrees is said only of the figure that is shown.
    others = (w for each in known for w in each.warnings if w.kind is not CautionKind.OTHER_WAY)
    rest = (
        caution.remark(_in_short(each)) for each in known if each.check.test != found.check.test
    )
    return Tested(check, tuple(citations), tuple(dict.fromkeys((*found.warnings, *others, *rest))))


def _leaves_open(test: Logic, first: Undecided) -> bool:
    """Whether its second side is worth reading, when the filing is silent on its first.

    An event that is not reported is taken not to have happened, for this purpose only.
    """
    calls = (one for one in tree.walk(test.left) if isinstance(one, Call))
    if not any(one.function == "event" for one in calls):
        return type(first) is Missing
    return isinstance(test.left, Not) == (test.operator == "and")


def _with_its_quarter(test: Logic, found: Tested, results: Sequence[Tested | Undecided]) -> Tested:
    """The side to show: one that only the last quarter meets, if that would meet the whole."""
    if found.check.holds or not (test.operator == "or" or all(map(_holds_in_quarter, results))):
        return replace(found, check=found.check.but(met_in_quarter=None))
    known = (each for each in results if isinstance(each, Tested))
    return next((each for each in known if each.check.met_in_quarter), found)


def _holds_in_quarter(side: Tested | Undecided) -> bool:
    if isinstance(side, Undecided):
        return False
    differs = any(one.kind is CautionKind.OTHER_WAY for one in side.warnings)
    return bool(side.check.met_in_quarter) or (side.check.holds and not differs)


def _in_short(side: Tested) -> str:
    check = side.check
    return f"{check.read_as}: {'yes' if check.holds else 'no'}, at {check.figure.shown}."


def _decide(
    test: Node, ledger: Ledger, earlier: Sequence[Document], choices: Mapping[Item, int]
) -> tuple[Outcome, Evaluator, Span]:
    return on_latest(
        test, ledger, earlier, lambda each, span: outcome_of(test, each, span), choices
    )
