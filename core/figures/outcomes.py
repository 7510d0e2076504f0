"""Whether a condition holds in a period, and by how much."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from core.figures import caution
from core.figures.evaluate import Evaluator
from core.figures.logic import deciding, try_sides
from core.figures.lookback import Incomplete, listed
from core.figures.resolve.sources import LEVELS
from core.figures.shown import meaning
from core.figures.spans import Span
from core.figures.steps import step_of
from core.figures.undecided import Ambiguous, Missing, TooClose, ToRead, Undecided
from core.figures.values import Value, alike
from core.formulas import tree
from core.formulas.describe import SYMBOLS, describe, read_as
from core.formulas.tree import Call, Comparison, Logic, Node, Not, Number
from core.formulas.windows import EXTREMES, times_in
from core.text.display import show_threshold, told_apart
from core.text.units import kind_of

COMPARE = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}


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


def outcome_of(node: Node, evaluator: Evaluator, span: Span) -> Outcome:
    match node:
        case Comparison():
            return _compare(node, evaluator, span)
        case Not():
            inner = outcome_of(node.operand, evaluator, span)
            return replace(inner, holds=not inner.holds, bound=f"not {inner.bound}")
        case Logic():
            results = try_sides(node, lambda side: outcome_of(side, evaluator, span))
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
    gap = abs(left.amount - right.amount)
    # "$1.2 billion" says nothing of $1.21 billion, but its author would say that it reaches $1.2bn.
    if gap * 2 < left.doubt + right.doubt or (left.kind == "money" and 0 < gap < left.rounding):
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
    latest = outcome_of(condition, evaluator, span)
    step = step_of(latest.node, span, latest.value.span)
    seen, lacking = [latest], list[Undecided]()
    for back in range(step, step * count, step):
        if needed <= (met := sum(each.holds for each in seen)) or len(seen) - met > count - needed:
            break
        try:
            seen.append(outcome_of(condition, evaluator, span.earlier(back)))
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
