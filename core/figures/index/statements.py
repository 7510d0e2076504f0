"""Finds the income statement, the balance sheet and the cash flow statement among the tables."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from core.figures.index.balance import read_balance_sheet
from core.figures.index.face import Face, says
from core.figures.index.footing import Footing
from core.figures.index.income import read_income_statement
from core.figures.index.labels import BY_HEADING, BY_LABEL
from core.figures.index.lines import Line
from core.figures.spans import Calendar, Span
from core.filings.document import SectionKind
from core.vocabulary.measures import MEASURES, measure_printed

_USUAL_LINES = {
    SectionKind.INCOME_STATEMENT: (
        "revenue cost_of_revenue operating_income pretax_income income_tax net_income eps basic_eps"
        " research_and_development net_interest_income noninterest_expense net_investment_income"
    ),
    SectionKind.BALANCE_SHEET: (
        "cash receivables current_assets total_assets payables current_liabilities equity"
        " total_liabilities"
    ),
    SectionKind.CASH_FLOW: "operating_cash_flow capex depreciation buybacks dividends_paid",
}
_KINDS = {
    "income": SectionKind.INCOME_STATEMENT,
    "balance": SectionKind.BALANCE_SHEET,
    "cash": SectionKind.CASH_FLOW,
}
_SPENDING = re.compile(
    r"^(?!.*(?:accru|payable|unpaid|noncash|change|reimburs|proceeds|reserve|deposit))"
    r".*(?:capital|construction) expenditures"
)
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
    return statements


def read_faces(statements: Mapping[SectionKind, list[Line]]) -> dict[str, Face]:
    """Each statement, by the name that measures give it, with its rows known by their place."""
    faces = {name: Face(statements[kind]) for name, kind in _KINDS.items()}
    read_income_statement(faces["income"])
    read_balance_sheet(faces["balance"])
    _read_cash_flows(faces["cash"])
    for face in faces.values():
        for line in face.lines:
            # Net income opens the cash flows too, but the income statement's is the one meant.
            home = faces.get(line.measure.statement, face) if line.measure else face
            if home is not face and home.first(str(line.key)):
                line.primary = False
    return faces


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


def _read_cash_flows(face: Face) -> None:
    for line in face.lines:
        # What is added back to profit is a piece of an expense at most, whatever its tag.
        is_of_income = line.measure and line.measure.statement == "income"
        if is_of_income and line.measure and (line.measure.cost or line.key == "revenue"):
            line.measure, line.parts = None, ()
    # Under IFRS, "Cash generated from operations" is before interest and tax.
    flows = face.wholes("operating_cash_flow")
    if (net := [row for row in flows if "activities" in row.label.lower()]) and net != flows:
        for row in flows:
            row.preference += row not in net
    spending = [row for row in face.rows if row.key == "capex" or says(row, _SPENDING)]
    if len(spending) > 1 and not face.first("capex"):
        face.sums["capex"] = Footing(spending).outermost
