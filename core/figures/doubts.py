"""What else a reviewer should know of an outcome, and what makes it no verdict at all."""

from collections.abc import Sequence
from decimal import Decimal

from core.figures import caution
from core.figures.caution import Caution, CautionKind
from core.figures.evaluate import Evaluator
from core.figures.latest import is_of_cash_flow
from core.figures.ledger import Ledger
from core.figures.outcomes import (
    Outcome,
    outcome_of,
)
from core.figures.past import counts_shares
from core.figures.shown import meaning
from core.figures.spans import Span
from core.figures.splits import split_name
from core.figures.steps import own_span
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Undecided
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.tree import Item, Node, Number
from core.text.display import show_threshold
from core.vocabulary.measures import MEASURES

# A year is four quarters, give or take seasons and the room that a threshold leaves.
_QUARTERS_IN_A_YEAR = Decimal("2.8"), Decimal(5)


def other_side(outcome: Outcome, trail: Trail) -> list[Caution]:
    """The working of the figure that the judged one is compared with, unless it is as printed."""
    if outcome.against is None or len(outcome.against[1].steps) == 1:
        return []
    node, value = outcome.against
    return [caution.remark(f"Compared with {describe(meaning(node, trail))}: {value.working}.")]


def outdated_by_a_split(test: Node, outcome: Outcome, evaluator: Evaluator) -> list[Caution]:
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


def must_be_of_one_length(outcome: Outcome, ledger: Ledger) -> None:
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


def other_way(test: Node, ledger: Ledger, outcome: Outcome, span: Span) -> list[Caution]:
    """A warning if year to date disagrees with the quarter."""
    to_date = ledger.calendar.year_to_date()
    if span == to_date or outcome.value.kind != "percent" or own_span(test, ledger.calendar):
        return []
    try:
        found = outcome_of(test, Evaluator(ledger), to_date)
    except Undecided:
        return []
    text = f"Year to date points the other way: {found.value.shown}"
    return [Caution(kind=CautionKind.OTHER_WAY, text=text)] * (found.holds != outcome.holds)


def quarter_alone(
    test: Node, outcome: Outcome, evaluator: Evaluator, earlier: Sequence[Document], span: Span
) -> Outcome | None:
    """The last quarter's outcome, if a year or a cash flow's year to date hides that it differs.

    The evaluator's trail gets a note of that quarter, and the facts that it rests on.
    """
    is_annual, is_alike = span.quarters == 4, _is_a_quarters_test(outcome, span)
    is_wanted = is_alike if is_annual else span.quarters > 1 and is_of_cash_flow(test)
    if not is_wanted or span.back or own_span(test, evaluator.calendar):
        return None
    apart, trail = Evaluator(evaluator.ledger, earlier), evaluator.trail
    apart.adopt(evaluator)
    try:
        found = outcome_of(test, apart, Span(0, 1))
    except (Undecided, ArithmeticError):
        return None
    differs = is_alike and found.holds != outcome.holds
    is_of_the_quarter = found.value.span == Span(0, 1) and found.node == outcome.node
    if not (differs if is_annual else is_of_the_quarter):
        return None
    trail.facts += apart.trail.facts
    said = "The fourth quarter" if is_annual else f"{evaluator.calendar.label(Span(0, 1))} alone"
    if not differs:
        trail.notes.insert(0, caution.remark(f"{said}: {found.value.shown}."))
        return None
    text = f"{said} points the other way: {found.value.shown}"
    trail.notes.insert(0, Caution(kind=CautionKind.OTHER_WAY, text=text))
    return found


def _is_a_quarters_test(outcome: Outcome, span: Span) -> bool:
    """Whether a longer period's test means the same of one quarter."""
    value, node = outcome.value, outcome.node
    if value.kind in ("money", "per_share"):
        # An amount is no threshold for a shorter period, unless it is zero or of a quarter's size.
        is_small = abs(outcome.edge) * _QUARTERS_IN_A_YEAR[0] <= abs(value.amount)
        is_flow = bool(value.span and value.span.quarters)
        return is_flow and (
            not outcome.edge or (span.quarters == 4 and bool(is_small or outcome.against))
        )
    # A balance is four times the share of a quarter's flow that it is of a year's.
    measures = (MEASURES[item.measure] for item in tree.items(node) if item.measure)
    is_mixed = any(one.statement == "balance" for one in measures) and not tree.moves(node)
    is_a_quotient = value.kind == "ratio" and len(value.steps) > 1
    return (value.kind == "percent" or is_a_quotient) and not is_mixed
