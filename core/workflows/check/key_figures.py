"""The figures of a brief: the period's main ones, the thesis's own, and where they were before."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from core.errors import BadInput
from core.figures.evaluate import Evaluator
from core.figures.figure import Figure
from core.figures.latest import on_latest
from core.figures.ledger import Ledger, ledger_of
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.spans import Span
from core.figures.undecided import Undecided
from core.filings.citation import Citation
from core.filings.document import Document, SectionKind
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node
from core.guidance import record
from core.guidance.matching import HEADLINES, prominence
from core.runs.delta import Delta
from core.runs.highlights import KeyFigure, Move
from core.theses.thesis import Status
from core.vocabulary.measures import MAIN_FIGURES, MEASURES

MOST_ROWS = 7

_NO_FIGURE = (Undecided, ArithmeticError)


def key_figures(
    document: Document, earlier: Sequence[Document], deltas: Sequence[Delta]
) -> tuple[KeyFigure, ...]:
    """The main figures, then the thesis's own, worst line first, then others that were guided."""
    ledger = ledger_of(document)
    if not (ledger and (document.is_periodic or ledger.statements[SectionKind.INCOME_STATEMENT])):
        return ()
    report = _Report(ledger, earlier)
    rows: list[KeyFigure] = []
    for row in filter(None, report.rows(deltas)):
        if not any(row.figure.is_same(other.figure) for other in rows):
            rows.append(row)
        if len(rows) == MOST_ROWS:
            break
    return tuple(rows)


def moves(
    document: Document, earlier: Sequence[Document], deltas: Sequence[Delta]
) -> tuple[Move, ...]:
    """The earlier value of each figure that has broken or weakened a line."""
    ledger = ledger_of(document)
    hurt = (Status.POSSIBLY_INVALIDATED, Status.WEAKENED)
    figures = [d.verdict.figure for d in deltas if d.verdict.figure and d.verdict.status in hurt]
    return tuple(filter(None, map(_Report(ledger, earlier).move, figures))) if ledger else ()


@dataclass(frozen=True)
class _Found:
    node: Node
    span: Span
    figure: Figure
    citations: tuple[Citation, ...]


class _Report:
    """A filing's figures. Whatever is missing or in doubt is None."""

    def __init__(self, ledger: Ledger, earlier: Sequence[Document]) -> None:
        self._ledger = ledger
        self._earlier = earlier

    def rows(self, deltas: Sequence[Delta]) -> Iterator[KeyFigure | None]:
        for group in MAIN_FIGURES:
            yield next(filter(None, (self._row(Item(measure)) for measure in group)), None)
        for delta in sorted(deltas, key=lambda delta: delta.verdict.status.rank):
            verdict = delta.verdict
            figure = verdict.figure or (verdict.progress.figure if verdict.progress else None)
            if figure and (found := self._again(figure)):
                yield self._row(_level_of(found.node))
        for result in self._guided:
            if result.guide.measure in HEADLINES:
                yield self._row(record.figure_of_guide(result.guide))

    def move(self, figure: Figure) -> Move | None:
        if (now := self._again(figure)) is None:
            return None
        is_growth = tree.moves(now.node) or _is_a_rate(now.node)
        back = 1 if is_growth and now.span.quarters == 1 else 4
        before = self._value(now.node, now.span.earlier(back))
        if not before or before.figure.unit != figure.unit or before.figure.period == figure.period:
            return None
        citations = tuple(dict.fromkeys((*now.citations, *before.citations)))
        return Move(now=figure, before=before.figure, citations=citations)

    def _row(self, node: Node) -> KeyFigure | None:
        if (now := self._value(node)) is None:
            return None
        function = "change" if now.figure.unit in ("percent", "ratio") else "growth"
        is_a_move = tree.moves(now.node) or _is_a_rate(now.node)
        change = None if is_a_move else self._value(Call(function, (node,)), now.span)
        result = next((one for one in self._guided if _is_of(one, now)), None)
        cited = [*now.citations, *(change.citations if change else ())]
        cited += result.guide.citations if result else ()
        return KeyFigure(
            figure=now.figure,
            change=change.figure if change else None,
            guide=result.guide if result else None,
            outcome=result.outcome if result else None,
            citations=tuple(dict.fromkeys(cited)),
        )

    def _again(self, figure: Figure) -> _Found | None:
        """A verdict's figure, if it is this filing's: not a price, a guide or another company's."""
        try:
            node = parse(figure.formula)
        except BadInput:
            return None
        if not tree.items(node) or any(item.company for item in tree.items(node)):
            return None
        found = self._value(node)
        return found if found and found.figure.is_same(figure) else None

    def _value(self, node: Node, span: Span | None = None) -> _Found | None:
        """By default for the period that a check would judge."""
        ledger = self._ledger
        try:
            if span:
                evaluator = Evaluator(ledger, self._earlier)
                value = evaluator.value(node, span)
            else:
                value, evaluator, span = on_latest(
                    node, ledger, self._earlier, lambda each, span: each.value(node, span)
                )
        except _NO_FIGURE:
            return None
        trail = evaluator.trail
        if trail.rivals:
            return None
        return _Found(
            node, span, figure_of(meaning(node, trail), value, ledger), citations_of(trail)
        )

    @cached_property
    def _guided(self) -> list[record.Result]:
        """The period's results beside the last quarter's guides. An older guide may be stale."""
        document, results = self._ledger.document, []
        recent = record.recent(document, self._earlier)
        last = [one for one in recent if record.quarters_between(document, one) == 1]
        for given in record.standing(last):
            span = record.span_of(given.guide, document)
            if span and span.back == 0:
                with suppress(*_NO_FIGURE):
                    results.append(record.result_of(given, self._ledger, self._earlier))
        return sorted(results, key=lambda result: prominence(result.guide))


def _level_of(node: Node) -> Node:
    """What a growth or a change is of, since the table has a column for that."""
    return node.arguments[0] if isinstance(node, Call) and node.function in tree.MOVES else node


def _is_a_rate(node: Node) -> bool:
    """Whether it is a growth by nature, as comparable sales are."""
    measure = MEASURES.get(node.measure or "") if isinstance(node, Item) else None
    return measure is not None and measure.kind == "rate"


def _is_of(result: record.Result, found: _Found) -> bool:
    figure, guide = found.figure, result.guide
    is_the_figure = (result.value.amount, guide.period) == (figure.value, figure.period)
    guided, shown = (tree.items(one)[0] for one in (record.figure_of_guide(guide), found.node))
    return is_the_figure and guided.measure == shown.measure
