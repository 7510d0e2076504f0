"""Cited table rows, with each cell put back under its column's heading."""

import re
from dataclasses import dataclass
from datetime import date

from core.filings.citation import Citation
from core.filings.document import Period
from core.text.units import SYMBOLS

_SIGN = rf"(?:[A-Z]{{0,3}}[{SYMBOLS}] ?)?"
_CELL = re.compile(
    rf"(?<!\S)(?:{_SIGN}[(+−-]?{_SIGN}\d[\d,]*(?:\.\d+)?|{_SIGN}(?:[—–-]+|[Nn]/?[AaMm]|\*+))"
    r"(?: ?(?:\)|%|x|pts?|bps))*$"
)
_SCALE = re.compile(r"(?i)\b(?:thousands|millions|billions|units)\b")
# The rows made from the SEC's companyfacts have a concept, a unit and ISO dates for a context.
_TAGGED = re.compile(r"[\w-]+:\w+ · (\S+) (in \w+) · (.+)")
_MONTHS = {3: "Three months", 6: "Six months", 9: "Nine months", 12: "Year"}


@dataclass(frozen=True, slots=True)
class Column:
    over: str
    """The heading that it shares with its neighbours: "Three Months Ended"."""
    name: str

    @property
    def heading(self) -> str:
        return f"{self.over} {self.name}".strip()


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    cells: tuple[str, ...]
    """One for each column. None at all for a heading, or where they could not be told apart."""


@dataclass(frozen=True, slots=True)
class Grid:
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    caption: str
    """The rows' group, and their scale."""


def grid_of(citation: Citation) -> Grid | None:
    """None unless it is of a table whose cells can be matched to their headings."""
    if tagged := _TAGGED.fullmatch(citation.context):
        return _of_tagged(citation.quote, *tagged.groups())
    parts = citation.context.split(" · ")
    named = [part for part in parts if not _SCALE.search(part) or " | " in part]
    if not named or not (citation.is_row or " | " in citation.context):
        return None
    columns = _columns(named[-1])
    rows = tuple(_row(line, len(columns)) for line in citation.quote.splitlines())
    caption = " · ".join(part for part in parts if part != named[-1])
    return Grid(columns, rows, caption) if any(row.cells for row in rows) else None


def _columns(headings: str) -> tuple[Column, ...]:
    """The reverse of `describe_columns`."""
    groups = (group.rpartition(": ") for group in headings.split("; "))
    return tuple(
        Column(f"{over}," if over[-1:].isdigit() else over, name)
        for over, _, names in groups
        for name in names.split(" | ")
    )


def _row(line: str, columns: int) -> Row:
    label, cells = line.strip(), list[str]()
    while len(cells) < columns and (cell := _CELL.search(label)):
        label, cells = label[: cell.start()].rstrip(), [cell[0], *cells]
    # A figure left over may be the first cell, and then every heading would be one out.
    is_one_out = re.search(rf"(?:^|\d[,.]|[{SYMBOLS}] ?)\d+\)?$|\d ?%$", label)
    if len(cells) < columns or is_one_out:
        return Row(line.strip(), ())
    return Row(label, tuple(cells))


def _of_tagged(quote: str, unit: str, scale: str, periods: str) -> Grid:
    names = periods.split(" | ")
    label, *cells = quote.rsplit(" | ", len(names))
    unit = unit.replace("_PER_SHARE", " a share").replace("SHARES", "Shares")
    caption = unit if scale == "in units" else f"{unit} {scale}"
    return Grid(tuple(map(_dated, names)), (Row(label, tuple(cells)),), caption)


def _dated(iso: str) -> Column:
    *start, end = map(date.fromisoformat, iso.split(" to "))
    months = Period(start[0] if start else None, end).months
    over = f"{_MONTHS.get(months, f'{months} months')} ended" if start else ""
    return Column(over, f"{end:%b} {end.day}, {end.year}")
