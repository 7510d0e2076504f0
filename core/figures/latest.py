"""The period that a formula is about when it names none."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from core.figures import caution
from core.figures.evaluate import Evaluator
from core.figures.ledger import Ledger
from core.figures.shown import citations_of
from core.figures.spans import Span
from core.figures.steps import own_span
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.filings.cover import TRANSCRIPT
from core.filings.document import Document, SectionKind
from core.formulas import tree
from core.formulas.parser import MAX_READS, reads
from core.formulas.prices import uses_prices
from core.formulas.tree import Call, Item, Node
from core.vocabulary.measures import MEASURES

_QUARTER = re.compile(r"(?i)three months|1[2-4] weeks|thirteen weeks|quarter ended")
_T = TypeVar("_T")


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
    span = to_date if is_of_cash_flow(node) and ledger.document.form != TRANSCRIPT else latest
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


def is_of_cash_flow(node: Node) -> bool:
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
