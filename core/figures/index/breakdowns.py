"""Rows that name only a part of the company take their measure from a total or a caption."""

import re
from collections import defaultdict
from itertools import takewhile

from core.figures.index.footing import Footing, adds_up
from core.figures.index.labels import BY_CAPTION, BY_LABEL, BY_TOTAL, as_part_of
from core.figures.index.lines import Line
from core.vocabulary.measures import Measure, measures_in
from core.vocabulary.names import NAMES, words

_BROKEN_DOWN = (
    "revenue",
    "operating_income",
    "pretax_income",
    "net_income",
    "backlog",
    "capex",
    "loans",
    "deposits",
)
_TOTAL = re.compile(r"(?i)^$|total|consolidated|worldwide$")


def read_breakdowns(table: list[Line], income_statement: list[Line]) -> None:
    face = [line for line in income_statement if line.measure and not line.parts and line.is_amount]
    columns: dict[str, list[Line]] = defaultdict(list)
    for line in table:
        if line.is_amount:
            columns["" if line.tagged else line.column].append(line)
    for column in columns.values():
        _list_after_revenue(column)
        _list_under_totals(column, face)
    _read_caption([line for line in table if line.is_amount])
    _share_with_changes(table)
    _name_bare_changes(table)


def _list_after_revenue(column: list[Line]) -> None:
    """A table of highlights may print revenue first, and then the products that add up to it."""
    for at, total in enumerate(column):
        if total.key == "revenue" and total.measure and not total.tagged:
            rows = list(takewhile(lambda row: row.measure is None, column[at + 1 :]))
            for row in rows if len(rows) > 1 and _adds_up(rows, total) else ():
                as_part_of(row, total.measure, BY_TOTAL)
                row.total = total


def _list_under_totals(column: list[Line], face: list[Line]) -> None:
    above: list[Line] = []
    for line in column:
        is_total = bool(_TOTAL.search(line.label))
        if is_total and line.measure is None and not line.tagged:
            # A total that says no more than that is known by its figures.
            same = next((each for each in face if line.agrees(each) and line.size), None)
            if same:
                line.measure, line.preference, line.parts = same.measure, BY_TOTAL, ()
        if line.measure is None or not (
            is_total or (line.preference <= BY_LABEL and not line.parts)
        ):
            above.append(line)
            continue
        _list_under(line, line.measure, above, is_total)
        above = [*above, line] if line.parts else []


def _list_under(total: Line, measure: Measure, rows: list[Line], is_total: bool) -> None:
    if measure.key in ("revenue", "cost_of_revenue"):
        has_parts = is_total or _adds_up(rows, total)
    else:
        is_profit = measure.key in ("pretax_income", "net_income")
        has_parts = measure.key in _BROKEN_DOWN and not total.primary
        has_parts = has_parts and (is_total or (not is_profit and _adds_up(rows, total)))
    for row in rows:
        if has_parts and row.measure is None and not row.first.dimensions:
            as_part_of(row, measure, BY_TOTAL)
        if row.total is None and (row.measure is measure or (measure.cost and is_total)):
            row.total = total


def _adds_up(rows: list[Line], total: Line) -> bool:
    """Whether the rows come to the total, leaving out those that are subtotals of others."""
    return adds_up(Footing(rows, deducting=False).outermost, total)


def _read_caption(amounts: list[Line]) -> None:
    """A table of parts alone is of the one measure that its caption or its heading names."""
    if not amounts or any(line.tagged or (line.measure and not line.parts) for line in amounts):
        return
    for title in (amounts[0].caption, amounts[0].heading.rpartition(" › ")[2]):
        said = words(title)
        named = {each for each in measures_in(said) if each.statement or each.own}
        if len(named) == 1 and NAMES.not_a_breakdown.isdisjoint(said):
            measure = named.pop()
            if all(line.measure in (None, measure) for line in amounts):
                for line in amounts:
                    if line.measure is None and line.printed:
                        as_part_of(line, measure, BY_CAPTION)
            return


def _share_with_changes(table: list[Line]) -> None:
    """A "% change" is of whatever its amounts were found to be, on its row or in a block above."""
    rows = {line.passage: line for line in table if not line.change and line.measure}
    labels = {line.label: line for line in reversed(rows.values()) if line.is_amount}
    for line in table:
        level = rows.get(line.passage)
        if level is None and line.groups and not line.column and line.measure is None:
            level = labels.get(line.label)
        if line.change and level and level.measure:
            if line.measure is None:
                as_part_of(line, level.measure, level.preference)
            line.total = level.total


def _name_bare_changes(table: list[Line]) -> None:
    """A row called only "Constant currency change" is a change in the row above it."""
    levels = {line.passage: line for line in table if not line.change}
    for line in table:
        above = levels.get(line.passage - 1)
        own = line.printed[0] if line.printed and line.printed[0].title == line.label else None
        if above and own and line.change and not line.measure and own.words <= NAMES.qualifiers:
            line.printed = (*above.printed, own)
            if above.measure:
                line.measure, line.preference = above.measure, above.preference
                line.parts = (*above.parts, own)
