"""Facts from the cells of tables that carry no tags. In doubt, a cell gives none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from operator import attrgetter

from core.filings.body import Body, PrintedTable
from core.filings.document import STATEMENTS, Fact, Origin, SectionKind
from core.filings.fiscal import Calendar, only_period_until
from core.filings.tables.anchors import Anchors
from core.filings.tables.cells import FOOTNOTE_MARK
from core.filings.tables.columns import SEQUENTIAL, read_columns
from core.filings.tables.labels import row_names
from core.filings.tables.periods import TablePeriods
from core.filings.tables.units import TableUnits
from core.filings.words.amounts import read_amount, scaled
from core.filings.words.scales import Scale
from core.text.units import SYMBOLS

_NOT_ACTUAL = re.compile(
    r"(?i)\bpro ?forma\b|\boutlook\b|\bguidance\b(?! (?:on|for|in) )|hypothetical|\btargets\b"
)
_description = attrgetter("period", "column", "unit", "change")
_GROWTH_ROW = re.compile(
    r"(?i)^(?:%|percent(?:age)?) (?:change|growth|increase)|\by ?[/o] ?y\b|year[ -]over[ -]year|"
    r"(?:\bgrowth|\bchange\)?|\bincrease|\bdecrease\)?)(?: rate| ?%| \(%\))?$"
)
_GROWTH_GROUP = re.compile(
    r"(?i)year[ -]over[ -]year|.{0,24}\b(?:sales|revenues?) (?:change|growth)|"
    r"(?:(?:%|percent(?:age)?) )?(?:changes?|growth|increases?(?: ?/? ?\(decreases?\))?)"
    r"(?:$| in (?:comparable|net sales|revenue|sales)| (?:versus|vs\.?|from) (?:year ago|"
    r"prior year))"
)


def table_facts(body: Body, calendar: Calendar, tagged: Sequence[Fact], dollar: str) -> list[Fact]:
    """Read every table's untagged cells. `dollar` is the currency of a bare "$", or no sign."""
    anchors = Anchors()
    anchors.add(fact for fact in tagged if fact.passage is not None)
    usual = _usual_scale(body)
    only_one_until = only_period_until(body.text, calendar)
    facts: list[Fact] = []
    # The statements go first, as they say most about themselves and the rest repeat them.
    for table in sorted(body.printed, key=lambda t: (t.kind not in STATEMENTS, t.scale is None)):
        entries = (entry for line in table.rows for entry in line.entries)
        is_tagged = all(entry.cell.tags for entry in entries if entry.amount)
        if is_tagged or _is_a_list(table) or any(map(_NOT_ACTUAL.search, table.lead[:1])):
            continue
        if len(body.text) <= only_one_until:
            table.length = calendar.length
        scale = table.scale or _implied_scale(table, anchors, usual)
        found = list(_facts(table, body, calendar, anchors, scale, dollar))
        anchors.add(found)
        facts += found
    return facts


def _is_a_list(table: PrintedTable) -> bool:
    """Whether its numbers are only those of exhibits and addresses."""
    has_units = table.scale or any(amount.sign or amount.unit for amount in table.amounts)
    return table.kind in (SectionKind.EXHIBITS, SectionKind.COVER) and not has_units


def _usual_scale(body: Body) -> int | None:
    """The scale of the filing's statements. It is 0 if the filing is plainly in whole units."""
    tables = [table for table in body.printed if table.has_money]
    statements = [table for table in tables if table.kind in STATEMENTS] or tables
    stated = Counter(
        scale.money for table in statements if (scale := table.scale or table.standing)
    )
    if stated.total() > len(statements) / 3:
        best, count = stated.most_common(1)[0]
        return best if count >= 0.8 * stated.total() else None
    # Prose that speaks of millions, beside tables of small numbers, shows a scale line was missed.
    is_whole = any(abs(one.number) >= 1_000_000 for table in tables for one in table.amounts)
    return 0 if is_whole or len(re.findall(r"\d [mb]illion", body.text)) < 2 else None


def _implied_scale(table: PrintedTable, anchors: Anchors, usual: int | None) -> Scale | None:
    """For a table that states none. What is implied has no `text`."""
    anchored = anchors.scale(
        (line.label, one.number) for line in table.rows for one in line.amounts if not one.unit
    )
    standing = table.standing
    if anchored is not None and not (standing and standing.money == anchored):
        return Scale(anchored, only_money=True)
    if standing and (table.has_money or anchored is not None or table.kind in STATEMENTS):
        return standing._replace(only_money=True, text="")
    in_accounts = table.kind in STATEMENTS or table.kind is SectionKind.NOTES
    if usual == 0 or (usual and in_accounts and table.has_money):
        return Scale(usual, None if usual else 0, only_money=True)
    return None


def _facts(
    table: PrintedTable,
    body: Body,
    calendar: Calendar,
    anchors: Anchors,
    scale: Scale | None,
    dollar: str,
) -> Iterator[Fact]:
    columns = read_columns(table.rows)
    periods = TablePeriods(table, list(columns.values()), calendar, anchors)
    units = TableUnits(table, columns, scale, dollar)
    is_headed = any(entry.heads for line in table.rows for entry in line.entries)
    for passage, line in enumerate(table.lines, table.first):
        if not line.entries or (line.label[:1] in SYMBOLS and read_amount(line.label)):
            continue
        label, group = row_names(line)
        is_growth = _is_growth(label, line.groups[-1] if line.groups else line.corner)
        places = [entry.column for entry in line.entries if entry.amount]
        row = []
        for entry in line.entries:
            amount = entry.amount
            if not amount or (
                FOOTNOTE_MARK.fullmatch(entry.cell.text) and places.count(entry.column) > 1
            ):
                continue
            column = columns[entry.column]
            is_wanted = not entry.cell.tags and (entry.heads or not is_headed)
            period = periods.of(line, column) if is_wanted else None
            measured = period and calendar.has_passed(period.end) and units.of(line, entry, amount)
            units.pass_over(line, entry, amount)
            if not period or not measured or (amount.dash and column.is_change and not amount.unit):
                continue
            unit, power = measured
            row.append(
                Fact(
                    label,
                    scaled(amount.number, power),
                    unit,
                    period,
                    Origin.TABLE,
                    passage,
                    group=group,
                    column=column.words,
                    scale=power,
                    change=column.is_change or (is_growth and unit in ("percent", "points")),
                    offset=body.passages[passage].start + entry.offset,
                )
            )
        yield from _sound(row)


def _is_growth(label: str, group: str) -> bool:
    """Whether the row's percentages are changes on a year earlier."""
    said = _GROWTH_ROW.search(label) or _GROWTH_GROUP.match(group)
    return bool(said) and not SEQUENTIAL.search(f"{label} {group}")


def _sound(row: list[Fact]) -> list[Fact]:
    """The facts of a row, less those that the row as a whole puts in doubt."""
    # A nought among amounts per share has no decimals to show that it is one.
    per_share = {fact.column for fact in row if fact.unit.endswith("_per_share")}
    row = [f for f in row if f.value or len(f.unit) != 3 or f.column not in per_share]
    # The change in a percentage may be in points, whatever sign it is given.
    if {fact.unit for fact in row if not fact.change and not fact.column} == {"percent"}:
        row = [fact for fact in row if not fact.change or fact.unit == "points"]
    # Two different figures of the same description cannot both be what they seem.
    values: dict[object, set[Decimal]] = {}
    for fact in row:
        values.setdefault(_description(fact), set()).add(fact.value)
    return [fact for fact in row if len(values[_description(fact)]) == 1]
