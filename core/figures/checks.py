"""A condition tested on a filing, with everything that a card shows of it."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from core.figures import caution
from core.figures.caution import Caution, CautionKind
from core.figures.cover import per_share_cover
from core.figures.evaluate import Evaluator
from core.figures.figure import Check, Figure, Movement
from core.figures.items import title_of
from core.figures.ledger import Ledger
from core.figures.logic import deciding, try_sides
from core.figures.lookback import Incomplete, listed
from core.figures.past import counts_shares
from core.figures.resolve.nearest import with_nearest
from core.figures.resolve.sources import LEVELS
from core.figures.spans import Span
from core.figures.splits import split_name
from core.figures.steps import own_span, step_of
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Missing, TooClose, ToRead, Undecided, Unnamed
from core.figures.values import Value, alike
from core.filings.citation import Citation, cite_fact
from core.filings.cover import TRANSCRIPT
from core.filings.document import Document, SectionKind
from core.formulas import tree
from core.formulas.describe import SYMBOLS, describe, read_as
from core.formulas.parser import MAX_READS, parse, reads
from core.formulas.prices import uses_prices
from core.formulas.tree import Call, Comparison, Item, Logic, Node, Not, Number
from core.formulas.windows import EXTREMES, times_in, windows_in
from core.text.display import show, show_threshold, told_apart
from core.text.units import kind_of
from core.vocabulary.measures import MEASURES

COMPARE = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_QUARTER = re.compile(r"(?i)three months|1[2-4] weeks|thirteen weeks|quarter ended")
# A year is four quarters, give or take seasons and the room that a threshold leaves.
_QUARTERS_IN_A_YEAR = Decimal("2.8"), Decimal(5)
_T = TypeVar("_T")


@dataclass(frozen=True)
class Outcome:
    holds: bool
    node: Node
    """The figure that decided it."""
    value: Value
    bound: str
    threshold: Decimal | None
    edge: Decimal
    """The threshold or, of a range, its nearer end."""
    distance: Decimal
    """From the figure to where the outcome would turn."""
    against: tuple[Node, Value] | None = None
    """The other figure, where two are compared."""
    periods_short: int = 0
    """How many more periods would complete a run that has begun."""


@dataclass(frozen=True)
class Tested:
    check: Check
    citations: tuple[Citation, ...]
    warnings: tuple[Caution, ...]


class PartlyTested(ToRead):
    """Arithmetic tested some of its conditions, and they do not settle it."""

    def __init__(self, message: str, known: Sequence[Tested]) -> None:
        super().__init__(message)
        self.known = known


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
    trail.notes[:0] = _other_way(test, ledger, earlier, outcome, span)
    if not windows_in(test):
        _must_be_of_one_length(outcome, ledger)
        trail.notes += _other_side(outcome, trail)
    trail.notes += _outdated_by_a_split(test, outcome, evaluator)
    tested = _tested(test, outcome, evaluator, falsifier)
    movement = _movement(outcome, tested.check.figure, evaluator, span)
    return replace(tested, check=tested.check.but(movement=movement))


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
    return _tested(test, _outcome(test, evaluator, span), evaluator, falsifier)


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


def _other_side(outcome: Outcome, trail: Trail) -> list[Caution]:
    """The working of the figure that the judged one is compared with, unless it is as printed."""
    if outcome.against is None or len(outcome.against[1].steps) == 1:
        return []
    node, value = outcome.against
    return [caution.remark(f"Compared with {describe(meaning(node, trail))}: {value.working}.")]


def _outdated_by_a_split(test: Node, outcome: Outcome, evaluator: Evaluator) -> list[Caution]:
    """A warning, if a threshold that was written before a split would give the other verdict."""
    value, threshold = outcome.value, outcome.threshold
    is_written = any(isinstance(n, Number) and n.value == threshold for n in tree.walk(test))
    if not (threshold and is_written and counts_shares(value.unit)):
        return []
    if (split := evaluator.past.recent_split()) is None:
        return []
    today = threshold * split if value.unit == "shares" else threshold / split
    if (value.amount > today) == (value.amount > threshold):
        return []
    old, new = (show_threshold(round(each, 2), value.unit) for each in (threshold, today))
    said = f"The shares were split {split_name(split)}. If {old} was meant in the old shares"
    return [caution.remark(f"{said}, it is {new} now, and the verdict is the other way.")]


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
    except ToRead as failure:
        raise PartlyTested(
            " ".join((*map(_in_short, known), str(failure))),
            [*known, *(failure.known if isinstance(failure, PartlyTested) else ())],
        ) from None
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
    rest = (caution.remark(_in_short(each)) for each in known if each is not found)
    return Tested(check, tuple(citations), tuple(dict.fromkeys((*found.warnings, *others, *rest))))


def _in_short(side: Tested) -> str:
    check = side.check
    return f"{check.read_as}: {'yes' if check.holds else 'no'}, at {check.figure.shown}."


def on_latest(
    node: Node,
    ledger: Ledger,
    earlier: Sequence[Document],
    work: Callable[[Evaluator, Span], _T],
    choices: Mapping[Item, int] | None = None,
) -> tuple[_T, Evaluator, Span]:
    """Do the work for the period that a formula is about when it names none."""
    if uses_prices(node):
        raise Ambiguous("The share price is in no filing. It is tested in a thesis's lines.")
    if reads(node) > MAX_READS:
        raise Ambiguous("The formula nests too many functions of time to be worked out.")
    latest, to_date = ledger.calendar.latest, ledger.calendar.year_to_date()
    if span := own_span(node, ledger.calendar):
        evaluator = Evaluator(ledger, earlier, choices)
        return work(evaluator, span), evaluator, span
    # A report gives cash flows for the year to date, and a call for the quarter.
    span = to_date if _is_of_cash_flow(node) and ledger.document.form != TRANSCRIPT else latest
    evaluator = Evaluator(ledger, earlier, choices)
    try:
        return work(evaluator, span), evaluator, span
    except Missing as error:
        if span != latest and not ledger.document.is_periodic:  # A release may give either.
            with suppress(Undecided):
                evaluator = Evaluator(ledger, earlier, choices)
                return work(evaluator, latest), evaluator, latest
        if span == to_date:
            raise
        evaluator = Evaluator(ledger, (), choices)
        try:
            result = work(evaluator, to_date)
            figure = evaluator.value(tree.judged(node), to_date)
        except Undecided:
            raise error from None
        sections = {
            document.sections[document.passages[fact.passage or 0].section].kind
            for document, fact in evaluator.trail.facts
        }
        if SectionKind.CASH_FLOW in sections:
            return result, evaluator, to_date
        is_misread = any(_QUARTER.search(row.context) for row in citations_of(evaluator.trail))
        if figure.kind not in ("percent", "ratio") or is_misread or _has_quarter(node, ledger):
            raise
        evaluator.trail.notes.append(
            caution.assumed("The filing gives this only for the year to date.")
        )
        return result, evaluator, to_date


def figure_of(node: Node, value: Value, ledger: Ledger) -> Figure:
    span = value.span or ledger.calendar.latest
    return Figure(
        value=value.amount,
        unit="count" if value.unit in (None, "shares") else str(value.unit),
        period=ledger.calendar.name(span, value.end),
        period_end=value.end or ledger.calendar.end_of(span),
        formula=tree.write(node),
        shown=value.shown,
        working=value.working,
    )


def citations_of(trail: Trail) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(cite_fact(document, fact) for document, fact in trail.facts))


def meaning(node: Node, trail: Trail) -> Node:
    """The formula with vague items replaced by what they were found to be."""

    def meant(found: Node) -> Node | None:
        known = trail.meanings.get(found) if isinstance(found, Item) else None
        return known and meaning(known, trail)

    return tree.rewrite(node, meant)


def comparisons(test: Node) -> Iterator[Comparison]:
    """Each comparison that a test makes, with its figure on the left."""
    if isinstance(test, Comparison):
        yield test if tree.items(test.left) else mirrored(test)
    elif isinstance(test, Call) and test.function == "between":
        figure, low, high = test.arguments
        yield from comparisons(Comparison(">=", figure, low))
        yield from comparisons(Comparison("<=", figure, high))
    else:
        for child in tree.children(test):
            yield from comparisons(child)


def mirrored(node: Comparison) -> Comparison:
    return Comparison(tree.MIRRORED[node.operator], node.right, node.left)


def compared(node: Comparison, evaluator: Evaluator, span: Span) -> tuple[Value, Value]:
    """The values of both sides, in one unit."""
    left = evaluator.value(node.left, span, _kinds_like(node.right))
    try:
        return alike(left, evaluator.value(node.right, span))
    except Incomplete as some:
        # One period that beats it settles that it is no high, whatever the others were.
        extreme = tree.undated(tree.without(tree.without(node.right, "quarter"), "year"))
        if not (isinstance(extreme, Call) and extreme.function in EXTREMES):
            raise
        left, right = alike(left, some.so_far)
        if (right.amount - left.amount) * (1 if extreme.function == "prior_high" else -1) <= 0:
            raise
        return left, right


def _decide(
    test: Node, ledger: Ledger, earlier: Sequence[Document], choices: Mapping[Item, int]
) -> tuple[Outcome, Evaluator, Span]:
    return on_latest(test, ledger, earlier, lambda each, span: _outcome(test, each, span), choices)


def _outcome(node: Node, evaluator: Evaluator, span: Span) -> Outcome:
    match node:
        case Comparison():
            return _compare(node, evaluator, span)
        case Not():
            inner = _outcome(node.operand, evaluator, span)
            return replace(inner, holds=not inner.holds, bound=f"not {inner.bound}")
        case Logic():
            results = try_sides(node, lambda side: _outcome(side, evaluator, span))
            return deciding(node, results, lambda outcome: outcome.holds)
        case Call(function="reading"):
            raise ToRead(f"“{node.option}” takes reading.")
        case Call(function="between"):
            above, below = (_compare(side, evaluator, span) for side in comparisons(node))
            nearer = min(above, below, key=lambda side: side.distance)
            bound = f"{above.bound[2:]} to {below.bound[2:]}"
            return replace(nearer, holds=above.holds and below.holds, bound=bound, threshold=None)
        case Call(function="consecutive" | "occurs"):
            return _repeated(node, evaluator, span)
    raise Ambiguous(f"{read_as(node)} is a figure, not a test.")


def _compare(node: Comparison, evaluator: Evaluator, span: Span) -> Outcome:
    (node,) = comparisons(node)
    left, right = compared(node, evaluator, span)
    if abs(left.amount - right.amount) * 2 < left.doubt + right.doubt:
        raise TooClose(f"The filing's figures are too roughly rounded to tell: {left.working}.")
    if isinstance(node.right, Number):
        bound = show_threshold(right.amount, right.unit)
    else:
        shown = told_apart(right.shown, right.amount, left.amount)
        bound = f"{shown} ({describe(meaning(node.right, evaluator.trail))})"
    return Outcome(
        holds=COMPARE[node.operator](left.amount, right.amount),
        node=node.left,
        value=left,
        bound=f"{SYMBOLS.get(node.operator, node.operator)} {bound}",
        threshold=right.amount,
        edge=right.amount,
        distance=abs(left.amount - right.amount),
        against=(node.right, right) if tree.items(node.right) else None,
    )


def _kinds_like(node: Node) -> frozenset[str]:
    if not isinstance(node, Number) or node.unit is None:
        return LEVELS
    kind = kind_of(node.unit)
    return frozenset({"money", "per_share"} if kind == "money" else {kind})


def _repeated(node: Call, evaluator: Evaluator, span: Span) -> Outcome:
    """Whether a condition holds in enough periods. Those that are held may settle it."""
    condition, (needed, count) = node.arguments[0], times_in(str(node.option)) or (1, 1)
    latest = _outcome(condition, evaluator, span)
    step = step_of(latest.node, span, latest.value.span)
    seen, lacking = [latest], list[Undecided]()
    for back in range(step, step * count, step):
        if needed <= (met := sum(each.holds for each in seen)) or len(seen) - met > count - needed:
            break
        try:
            seen.append(_outcome(condition, evaluator, span.earlier(back)))
        except (Missing, Ambiguous) as failure:
            lacking.append(failure)
    met, so = sum(each.holds for each in seen), read_as(condition)
    figures = listed((each.value for each in seen), evaluator.calendar)
    if met < needed and len(seen) - met <= count - needed:
        if not met:
            raise Missing(f"Not every period is held, beyond {figures}. {lacking[0]}")
        now = f"is so now ({latest.value.shown})" if latest.holds else f"was so among {figures}"
        raise Ambiguous(f"{so} {now}, but the run cannot be counted. {lacking[0]}")
    times = f"{count} in a row" if needed == count else f"in {needed} of {count}"
    if latest.holds and met < needed == count:
        text = f"{so} holds now, but not yet for {count} periods in a row."
        evaluator.trail.notes.append(caution.remark(text))
    if len(seen) > 1:
        evaluator.trail.notes.append(caution.remark(f"By period: {figures}."))
    if latest.holds:
        short = _periods_short([each.holds for each in seen], needed, count)
        latest = replace(latest, distance=Decimal(0), periods_short=short)
    return replace(latest, holds=met >= needed, bound=f"{latest.bound}, {times}")


def _periods_short(held: list[bool], needed: int, count: int) -> int:
    """How many more periods must hold, after those in `held`, which has the latest first."""
    return next(more for more in range(count + 1) if more + sum(held[: count - more]) >= needed)


def _is_of_cash_flow(node: Node) -> bool:
    if any(isinstance(each, Call) and each.option == "qoq" for each in tree.walk(node)):
        return False
    measures = [MEASURES[item.measure] for item in tree.items(node) if item.measure]
    return any(measure.statement == "cash" for measure in measures)


def _has_quarter(node: Node, ledger: Ledger) -> bool:
    """Whether the quarter is there, so that what was missing is a period to compare it with."""
    try:
        for item in tree.items(node):
            Evaluator(ledger).value(item, ledger.calendar.latest)
    except Undecided:
        return False
    return True


def _must_be_of_one_length(outcome: Outcome, ledger: Ledger) -> None:
    """Raises Ambiguous if the threshold may be a year's, and the figure is for less."""
    value, threshold, days = outcome.value, outcome.threshold, ledger.calendar.transition
    is_flow = value.kind in ("money", "per_share") and value.span == ledger.calendar.latest
    if days and is_flow and threshold and isinstance(outcome.node, Item):
        if (value.amount < threshold) != (value.amount * 365 / days < threshold):
            raise Ambiguous(
                f"The threshold may be a full year's, and {value.shown} is for the "
                f"{ledger.calendar.label(ledger.calendar.latest)}, a transition period."
            )
    elif _looks_annual(outcome, ledger):
        raise Ambiguous(
            f"The threshold looks like a full year's, and the quarter's figure is "
            f"{value.shown}. Add “a year” or “a quarter” to say which is meant."
        )


def _looks_annual(outcome: Outcome, ledger: Ledger) -> bool:
    """Whether the threshold is about four times the quarter's figure, and not by its collapse."""
    value, threshold = outcome.value, outcome.threshold
    if value.kind not in ("money", "per_share") or value.span is None or value.span.quarters != 1:
        return False
    if not (isinstance(outcome.node, Item) and threshold and value.amount > 0):
        return False
    low, high = _QUARTERS_IN_A_YEAR
    if not low * value.amount < threshold < high * value.amount:
        return False
    try:
        return low * Evaluator(ledger).value(outcome.node, value.span.earlier(4)).amount < threshold
    except Undecided:
        return True


def _other_way(
    test: Node, ledger: Ledger, earlier: Sequence[Document], outcome: Outcome, span: Span
) -> list[Caution]:
    """A warning if year to date disagrees with the quarter, or the fourth quarter with the year."""
    is_annual, calendar = span.quarters == 4, ledger.calendar
    other = Span(0, 1) if is_annual else calendar.year_to_date()
    if span == other or outcome.value.kind != "percent" or own_span(test, calendar):
        return []
    try:
        found = _outcome(test, Evaluator(ledger, earlier if is_annual else ()), other)
    except Undecided:
        return []
    period = "The fourth quarter" if is_annual else "Year to date"
    text = f"{period} points the other way: {found.value.shown}"
    return [Caution(kind=CautionKind.OTHER_WAY, text=text)] * (found.holds != outcome.holds)
