"""A test's figure over time, for charts and forecasts."""

from collections.abc import Sequence

from core.figures.checks import figure_of, meaning, on_latest
from core.figures.evaluate import Evaluator
from core.figures.figure import Figure
from core.figures.ledger import Ledger, ledger_of
from core.figures.spans import Span
from core.figures.undecided import Undecided
from core.filings.document import Dating, Document
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Node

# How far behind a filing its comparative columns reach.
_QUARTERS_BACK = 12


def series(test: str, documents: Sequence[Document]) -> list[Figure]:
    """For every period as long as the newest one judged, oldest first.

    Where filings give the same period, the newest is used, since it may restate it.
    """
    node = tree.judged(parse(test))
    if isinstance(node, Call) and node.function == "during":
        node = node.arguments[0]
    dated = [each for each in documents if each.dating is not Dating.NONE] or documents[:1]
    ledgers = sorted(
        filter(None, map(ledger_of, dated)), key=lambda each: each.calendar.end, reverse=True
    )
    newest = next(filter(None, (_latest(node, ledger) for ledger in ledgers)), None)
    if newest is None:
        return []
    calendar, found = ledgers[0].calendar, dict[int, Figure]()
    for place, ledger in enumerate(ledgers):
        offset = calendar.quarters_since(ledger.calendar.end)
        earlier = [each.document for each in ledgers[place + 1 :]]
        for back in range(_QUARTERS_BACK + 1):
            if offset + back not in found and (
                figure := _at(node, ledger, earlier, Span(back, newest))
            ):
                found[offset + back] = figure
    return [found[back] for back in sorted(found, reverse=True)]


def _latest(node: Node, ledger: Ledger) -> int | None:
    """How many quarters the judged period has."""
    if not (items := tree.items(node)):
        return None
    try:
        *_, span = on_latest(node, ledger, (), lambda each, span: each.value(items[0], span))
    except (Undecided, ArithmeticError):
        return None
    return span.quarters


def _at(node: Node, ledger: Ledger, earlier: list[Document], span: Span) -> Figure | None:
    evaluator = Evaluator(ledger, earlier)
    try:
        value = evaluator.value(node, span)
    except (Undecided, ArithmeticError):
        return None
    if value.span and value.span.quarters not in (0, span.quarters) and not _names_length(node):
        return None
    return figure_of(meaning(node, evaluator.trail), value, ledger)


def _names_length(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("quarter", "year", "ttm")
