"""A formula's figure on a company's documents: now, in the past, and carried forward."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from core.figures.figure import Check
from core.figures.outcomes import COMPARE, comparisons, mirrored
from core.figures.spans import Span
from core.figures.undecided import Undecided
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Comparison, Item, Node
from core.history.peers import company_of
from core.history.series import CHARTED, RATES, History
from core.memos.analysis.calculation import Row
from core.memos.analysis.commentary import commentary
from core.memos.analysis.findings import Finding, KeyFigure, PastTest, Projection
from core.memos.analysis.measure import (
    Measured,
    first_ledger,
    measure,
    measure_newest,
)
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
    length, rivals = None, {}
    if points and points[-1].quarters in (2, 3):  # Twelve first halves are no recent record.
        quarters = history.of(test, 1, last=CHARTED)
        length, points = (1, quarters) if quarters[2:] else (None, points)
    if isinstance(test, Comparison) and tree.items(first.right):
        rivals = {one.period: one for one in history.of(mirrored(first), length, last=CHARTED)}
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
    calendar, found = first_ledger(documents).calendar, []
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


def key_figures(documents: History, named: Sequence[Item]) -> tuple[KeyFigure, ...]:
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
            commentary=commentary(tree.items(node), documents)[:1]
            if isinstance(node, Item)
            else (),
        )
        for node in nodes
        if (now := optional(node))
    )
    return tuple({one.now.name.casefold(): one for one in found}.values())


def items_of(findings: Sequence[Finding], ticker: str) -> list[Item]:
    """The lines on which a company's claims were tested."""
    sides = (side for f in findings if f.planned.ticker == ticker for side in _own_sides(f))
    return list(dict.fromkeys(i for side in sides for i in tree.items(parse(side.figure.formula))))


def tested_figures(
    findings: Sequence[Finding], ticker: str, groups: Mapping[str, Sequence[str]]
) -> list[Node]:
    """A company's figures that the lines turn on, worst line first."""
    found: list[Node] = []
    for finding in sorted(findings, key=lambda one: one.verdict.status.rank):
        verdict = finding.verdict
        tests = [check.test for check in verdict.checks]
        tests += [verdict.progress.figure.formula] if verdict.progress else []
        for side in (side for test in tests for side in sides_of(parse(test))):
            whose = company_of(side) or finding.planned.ticker
            members = next((its for name, its in groups.items() if name.upper() == whose), [whose])
            if ticker in members and tree.items(side):
                found.append(tree.of_company(side, None))
    return list(dict.fromkeys(found))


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
