"""A condition on a guide, with everything that a card shows of it."""

from collections.abc import Sequence
from decimal import Decimal

from core.figures import caution
from core.figures.checks import Tested
from core.figures.figure import Check, Figure
from core.figures.spans import calendar_of
from core.filings.document import NOMINAL_END, Document
from core.formulas import tree
from core.formulas.describe import read_as
from core.formulas.guidance import GUIDANCE
from core.formulas.tree import Call, Node, Not
from core.guidance import record
from core.guidance.checks.changes import ChangeCheck
from core.guidance.checks.levels import LevelCheck
from core.guidance.checks.results import ResultCheck
from core.guidance.guide import Guide
from core.guidance.matching import Wanted
from core.guidance.wording import show_amount
from core.text.display import show

_OF_RESULTS = ("beats", "misses", "in_range", "surprise")
_BY_MODEL = caution.remark("A model found this guide, and code verified it against its quote.")


def guide_call(test: Node) -> Call | None:
    """The first function of a guide in a formula."""
    calls = (each for each in tree.walk(test) if isinstance(each, Call))
    return next((call for call in calls if call.function in GUIDANCE), None)


def check_guidance(
    test: Node,
    document: Document,
    earlier: Sequence[Document] = (),
    falsifier: int | None = None,
    proposed: Sequence[Guide] = (),
) -> Tested:
    """Raises Undecided. `proposed` are guides of the document that only a model found."""
    inner, is_denied = test, False
    while isinstance(inner, Not):
        inner, is_denied = inner.operand, not is_denied
    call = guide_call(inner)
    assert call
    found = _kind_of_check(inner, call)(inner, call, document, earlier, proposed).decide()
    guide, holds, calendar = found.guide, found.holds != is_denied, calendar_of(document)
    span = record.span_of(guide, document)
    is_open = falsifier is not None and not holds and found.threshold is not None
    distance = abs(found.value - (found.threshold or 0))
    size = max(abs(found.value), abs(found.threshold or Decimal(0)))
    check = Check(
        falsifier=falsifier,
        test=tree.write(test),
        read_as=read_as(test),
        figure=Figure(
            value=found.value,
            unit=found.unit or "count",
            period=guide.period or "the period guided",
            period_end=calendar.end_of(span) if calendar and span else NOMINAL_END,
            formula=tree.write(_figure_shown(call, guide)),
            shown=found.shown,
            working=found.working,
        ).beside(found.threshold),
        holds=holds,
        bound="not " * is_denied + found.bound,
        threshold=found.threshold,
        room=_show_gap(distance, found.unit) if is_open else None,
        nearness=float(distance / size) if is_open and size else None,
    )
    notes = (*found.notes, *[_BY_MODEL] * guide.by_model)
    return Tested(check, found.every_citation, notes)


def _kind_of_check(test: Node, call: Call) -> type[ResultCheck | LevelCheck | ChangeCheck]:
    if call.function in _OF_RESULTS:
        return ResultCheck
    is_level = call.function in ("guide", "prior_guide") and len(tree.items(test)) == 1
    return LevelCheck if is_level else ChangeCheck


def _figure_shown(call: Call, guide: Guide) -> Node:
    if call.function in ("beats", "misses", "in_range"):
        is_any = Wanted.of(call.arguments[0]).is_any
        return record.figure_of_guide(guide) if is_any else call.arguments[0]
    return Call("guide", call.arguments) if GUIDANCE[call.function].is_condition else call


def _show_gap(gap: Decimal, unit: str | None) -> str:
    return show(gap, "points") if unit in ("percent", "points") else show_amount(gap, unit)
