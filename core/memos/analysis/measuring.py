"""A formula's figure on a company's documents: now, in the past, and carried forward."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from core.figures.caution import Caution
from core.figures.evaluate import Evaluator
from core.figures.figure import Check
from core.figures.latest import on_latest
from core.figures.ledger import Ledger, ledger_of
from core.figures.outcomes import COMPARE, comparisons, mirrored
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.spans import Span
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.figures.values import Value
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import read_as
from core.formulas.parser import parse
from core.formulas.tree import Call, Comparison, Item, Node
from core.history.series import CHARTED, RATES, History
from core.memos.analysis.calculation import Row
from core.memos.analysis.findings import Finding, KeyFigure, Measured, PastTest, Projection
from core.text.display import show_rounded

KEY_MEASURES = (
    "revenue",
    "gross_margin",
    "operating_margin",
    "net_income",
    "eps",
    "operating_cash_flow",
    "free_cash_flow",
    "cash",
)

_MOST_ITEMS, _MOST_OWN = 16, 4


def measure(node: Node, documents: Sequence[Document]) -> Measured:
    """On the first document, for its latest period. Raises Undecided."""
    ledger = _ledger(documents)
    value, evaluator, _ = on_latest(
        node, ledger, documents[1:], lambda e, span: e.value(node, span)
    )
    measured = _measured(node, value, evaluator)
    match node:
        case Call("growth" | "change", (Item() | Call("share") as line,), None) if value.span:
            with suppress(Undecided):  # A filing may print the change alone.
                reached = _measured(line, evaluator.value(line, value.span), evaluator)
                return measured.but(
                    reached=reached if reached.figure.value != value.amount else None
                )
    return measured


def measure_newest(node: Node, history: History) -> Measured:
    """On the newest of the last year's documents that has it. Raises Undecided."""
    return history.newest(lambda since: measure(node, since), recent=True)


def sides_of(test: Node) -> list[Node]:
    """The figures that a test is about, leaving out its thresholds."""
    if isinstance(test, Comparison):
        return [side for side in (test.left, test.right) if tree.items(side)]
    if isinstance(test, tree.Logic):
        return list(dict.fromkeys([*sides_of(test.left), *sides_of(test.right)]))
    return sides_of(test.operand) if isinstance(test, tree.Not) else [tree.judged(test)]


def line_of(figure: Node) -> Node:
    """What a growth rate or a change is of. Any other figure is its own line."""
    if not isinstance(figure, Call):
        return figure
    if figure.function in ("growth", "change"):
        return line_of(figure.arguments[0])
    is_timed = figure.function in tree.PERIOD_FUNCTIONS
    return replace(figure, arguments=(line_of(figure.arguments[0]),)) if is_timed else figure


def past_tests(check: Check, history: History) -> tuple[PastTest, ...]:
    """A check's figure in each period. Where it is one comparison, also whether that held."""
    test = parse(check.test)
    first, points = next(comparisons(test)), history.of(test, last=CHARTED)
    rivals = {}
    if isinstance(test, Comparison) and tree.items(first.right):
        rivals = {one.period: one for one in history.of(mirrored(first), last=CHARTED)}
        points = [point for point in points if point.period in rivals]
    found = []
    for point in points:
        rival = rivals.get(point.period)
        bound = rival.figure.value if rival else check.threshold or Decimal(0)
        is_decided = isinstance(test, Comparison) and check.falsifier is None
        past = PastTest(
            figures=(point.figure, rival.figure) if rival else (point.figure,),
            holds=COMPARE[first.operator](point.figure.value, bound) if is_decided else None,
            citations=point.citations,
            quarters=point.quarters,
            derived=point.derived,
        )
        found.append(past)
    return tuple(found)


def projections(test: Node, documents: Sequence[Document], years: int) -> list[Projection]:
    """Whole years, so that a quarter is carried to the same season."""
    calendar, found = _ledger(documents).calendar, []
    for node in dict.fromkeys(map(line_of, sides_of(test))):
        with suppress(Undecided, ArithmeticError):
            line, pace = measure(node, documents), measure(Call("growth", (node,)), documents)
            now, rate = line.figure.value, pace.figure.value
            value = (
                now + years * rate if line.figure.unit in RATES else now * (1 + rate / 100) ** years
            )
            if now > 0 and rate > -100 and (line.figure.unit not in RATES or 0 < value < 100):
                projection = Projection(
                    line=line,
                    pace=pace,
                    period=calendar.name(Span(-4 * years, line.quarters)),
                    value=float(value),
                    shown=show_rounded(value, line.figure.unit),
                )
                found.append(projection)
    return found


def key_figures(documents: Sequence[Document], named: Sequence[Item]) -> tuple[KeyFigure, ...]:
    """The lines that the claims name, with their share of revenue, and then the usual ones."""
    parts = [item for item in named if item.measure == "revenue" and item.name]
    shares = [Call("share", (item, Item("revenue"))) for item in parts[:1]]
    own = [item for item in named if item.name or item.measure not in KEY_MEASURES][:_MOST_OWN]

    nodes: list[Node] = [*own, *shares, *map(Item, KEY_MEASURES)]

    def optional(node: Node) -> Measured | None:
        with suppress(Undecided, ArithmeticError):
            return measure(node, documents)
        return None

    found = (
        KeyFigure(
            now=now,
            before=optional(Call("year_ago", (node,))),
            change=optional(Call("growth", (node,))),
        )
        for node in nodes
        if (now := optional(node))
    )
    return tuple({one.now.name.casefold(): one for one in found}.values())


def items_of(findings: Sequence[Finding], ticker: str) -> list[Item]:
    """The lines on which a company's claims were tested."""
    sides = (side for f in findings if f.planned.ticker == ticker for side in _own_sides(f))
    return list(dict.fromkeys(i for side in sides for i in tree.items(parse(side.figure.formula))))


def _own_sides(finding: Finding) -> Sequence[Measured]:
    return finding.sides[:1] if finding.planned.rival else finding.sides


def reporting(history: History) -> History:
    """From the newest document that gives revenue: a later 8-K may be about anything."""

    def with_revenue(since: History) -> History:
        measure(Item("revenue"), since)
        return since

    with suppress(Undecided, ArithmeticError):
        return history.newest(with_revenue)
    return history


def rows(
    findings: Sequence[Finding], histories: Mapping[str, History]
) -> tuple[list[Row], list[Citation]]:
    """For a model's code: the claims' lines and the main ones, by period, with their sources."""
    found, cited = list[Row](), list[Citation]()
    for ticker, history in histories.items():
        named = items_of(findings, ticker)
        for item in list(dict.fromkeys([*named, *map(Item, KEY_MEASURES)]))[:_MOST_ITEMS]:
            with suppress(Undecided, ArithmeticError):
                line = measure_newest(item, history)
                lengths = sorted({line.quarters, 1, 4}) if line.quarters else [0]
                for point in (p for n in lengths for p in history.of(item, n, last=CHARTED)):
                    figure = point.figure
                    row = Row(
                        company=ticker,
                        item=line.name,
                        period=figure.period,
                        end=figure.period_end,
                        value=float(figure.value),
                        unit=figure.unit,
                    )
                    found.append(row)
                    cited += point.citations
    return found, list({(c.filing, c.section): c for c in cited}.values())


def _ledger(documents: Sequence[Document]) -> Ledger:
    ledger = ledger_of(documents[0]) if documents else None
    if ledger is None:
        raise Missing("No figures could be read.")
    return ledger


def _measured(node: Node, value: Value, evaluator: Evaluator) -> Measured:
    trail = evaluator.trail
    if trail.rivals:
        raise Ambiguous(f"More than one line could be {read_as(next(iter(trail.rivals)))}.")
    meant = _as_printed(meaning(node, trail), trail.notes)
    return Measured(
        name=read_as(meant),
        figure=figure_of(meant, value, evaluator.ledger),
        citations=citations_of(trail),
        quarters=value.span.quarters if value.span else 0,
        notes=tuple(dict.fromkeys(trail.notes)),
    )


def _as_printed(node: Node, notes: Sequence[Caution]) -> Node:
    """With the filing's own name for each line that the hypothesis calls something else."""
    labels = {note.item: note.label for note in notes if note.label}

    def renamed(one: Node) -> Node | None:
        if isinstance(one, Item) and one.name in labels:
            return replace(one, name=labels[one.name])
        return None

    return tree.rewrite(node, renamed)
