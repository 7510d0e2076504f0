"""Finds the income statement, the balance sheet and the cash flow statement among the tables."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from core.figures.index.labels import BY_HEADING, BY_LABEL
from core.figures.index.lines import Line
from core.figures.spans import Calendar, Span
from core.filings.document import SectionKind
from core.vocabulary.measures import MEASURES, measure_printed

_USUAL_LINES = {
    SectionKind.INCOME_STATEMENT: (
        "revenue cost_of_revenue operating_income pretax_income income_tax net_income eps basic_eps"
    ),
    SectionKind.BALANCE_SHEET: (
        "cash receivables current_assets total_assets payables current_liabilities equity"
        " total_liabilities"
    ),
    SectionKind.CASH_FLOW: "operating_cash_flow capex depreciation buybacks dividends_paid",
}
# Being in the statement's own section counts for as much as this many of its usual lines.
_SECTION_WEIGHT = 3


def find_statements(
    tables: Mapping[int, list[Line]], calendar: Calendar
) -> dict[SectionKind, list[Line]]:
    """The lines of each statement, which are marked as primary. A missing statement has none."""
    latest = {calendar.latest, calendar.year_to_date(), Span(0, 0)}
    measures = {
        table: {
            line.key
            for line in lines
            if line.measure and _is_whole(line) and not latest.isdisjoint(line.cells)
        }
        for table, lines in tables.items()
    }
    statements = {kind: _statement(kind, tables, measures) for kind in _USUAL_LINES}
    for lines in statements.values():
        _mark_primary(lines)
    _mark_deducted_tax(statements[SectionKind.INCOME_STATEMENT])
    return statements


def widen_buybacks(buybacks: list[Line]) -> None:
    """Where the statement of equity charges buybacks to one account, that is all of them."""
    lines = [line for line in buybacks if line.section is SectionKind.EQUITY]
    if len({line.parts for line in lines if any(fact.value for fact in line.cells.values())}) == 1:
        for line in lines:
            line.parts = ()


def _statement(
    kind: SectionKind, tables: Mapping[int, list[Line]], measures: Mapping[int, set[str | None]]
) -> list[Line]:
    expected = set(_USUAL_LINES[kind].split())
    usual = {table: keys & expected for table, keys in measures.items()}

    def score(table: int) -> int:
        lines = tables[table]
        columns = {line.column for line in lines if not line.tagged and not line.change}
        in_section = _SECTION_WEIGHT * (lines[0].section is kind)
        return len(usual[table]) + in_section + lines[0].tagged - (len(columns) > 1)

    best = max((table for table in tables if len(usual[table]) > 1), key=score, default=None)
    if best is None:
        return []

    def continues(table: int) -> bool:
        """A statement that runs over a page is two tables, and the other has its other lines."""
        has_others = usual.get(table) and usual[table].isdisjoint(usual[best])
        return bool(has_others) and tables[table][0].section is tables[best][0].section

    run = [table for table in (best - 1, best, best + 1) if table == best or continues(table)]
    return [line for table in run for line in tables[table]]


def _is_whole(line: Line) -> bool:
    """Whether nothing narrows it but the row groups, which in a statement only arrange it."""
    return not line.change and not any(
        line.tagged or part.required or part.title not in line.groups or part.is_qualifier
        for part in line.parts
    )


def _mark_primary(lines: list[Line]) -> None:
    for above, line in pairwise(lines):
        # "Net income" in dollars a share is the total of the basic or diluted rows above it.
        is_per_share = line.kind == above.kind == "per_share" and line.measure is None
        if is_per_share and measure_printed(line.label, "money") is MEASURES["net_income"]:
            line.measure, line.preference = above.measure, BY_LABEL
    for line in lines:
        line.primary = True
        if line.preference == BY_LABEL and _is_whole(line):
            line.parts = ()
        elif line.preference == BY_HEADING:
            line.printed = tuple(
                replace(part, required=False) if part.title in line.groups else part
                for part in line.printed
            )


def _mark_deducted_tax(lines: list[Line]) -> None:
    face = {line.key: line for line in reversed(lines) if not line.parts}
    before, tax, after = (face.get(key) for key in ("pretax_income", "income_tax", "net_income"))
    if not (before and tax and after) or tax.tagged:
        return
    if span := min(before.cells.keys() & tax.cells.keys() & after.cells.keys(), default=None):
        printed = tax.cells[span].value
        left = before.cells[span].value + printed - after.cells[span].value
        tax.negated = abs(left) * 2 < abs(printed)
