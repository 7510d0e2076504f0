"""The guides in an outlook's table. Rows are found in the text, since ranges defeat a table reader
and a PDF may run several rows into one paragraph.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from core.filings.words.scales import read_scale
from core.filings.words.when import PERIOD_WORDS
from core.guidance.reading.columns import Column, Headings, names_columns, read_headings
from core.guidance.reading.drafts import Draft
from core.guidance.reading.names import GUIDANCE, Name, part_in, read_name
from core.guidance.reading.periods import MARKS, NOT_GUIDED, Horizon
from core.guidance.reading.ranges import Printed, find_ranges
from core.guidance.reading.sentences import Setting

_SAME, _BLANK = "same", "blank"
_WORDED = re.compile(
    r"(?i)\b(?P<same>no change|unchanged|same|reaffirmed|reiterated|maintained)\b|\bn/?[am]\b|"
    r"(?<!\S)\$?[—–-]{1,2}%?(?= [$\d(—–~]|$)|\bnot (?:provided|applicable|guided)\b|"
    r"\b(?:(?:up|down) )?(?:(?:low|mid|high)[ -]*(?:to[ -])?)+(?:(?:single|"
    r"double)[ -]digits?|teens)"
)
_FOOTNOTE = re.compile(r"\(\d(?:, ?\d)*\)(?! ?%)|\b5[23](?:rd|nd)?[ -]weeks?")
_FILLER = re.compile(
    r"(?i)\bper (?:diluted )?share\b|\b(?:growth|increase|decrease|decline|of (?:net )?sales|"
    r"of revenues?|range|yoy|y/y|to|or)\b|\b[A-Z]\b|[\W\d_]"
)
_TRAILING = re.compile(
    r"(?i)(?: (?:(?P<falls>decline|decrease)|(?P<rises>growth|increase))(?= [^a-z]|$| (?-i:[A-Z]))|"
    r" (?P<ratio>of (?:net )?(?:sales|revenues?))\b| per (?:diluted )?share\b)?"
)
_WAS = re.compile(r"(?i) \((?:previous(?:ly)?|prior):? ")
_ALL_PER_SHARE = re.compile(r"(?i)^(?!.*except).*\bper (?:\w+ ){0,2}share\b")
_OF_THE_LAST = re.compile(
    r"(?i)(?:(?:implied|organic|reported|constant.currency|y/y|yoy|year.over.year|%) )*"
    r"(?:(?P<growth>growth|change|increase)(?: rate| ?%| \(?(?:y/y|yoy)\)?)?|"
    r"(?:as an? )?(?:% |percent(?:age)? )?of (?:net )?(?:revenues?|sales)|margin)"
)


class Row(NamedTuple):
    start: int
    end: int
    label: str
    cells: list[Printed | str]
    prior: Printed | None = None
    """From "(previously: 5%)" after its last cell."""


def find_rows(text: str) -> list[Row]:
    """Each label with the run of cells that follows it."""
    rows: list[Row] = []
    at = 0
    for start, end, cell in _cells(text):
        between = text[at:start]
        if rows and text[end:] == ")" and isinstance(cell, Printed) and _WAS.fullmatch(between):
            return [*rows[:-1], rows[-1]._replace(prior=cell, end=len(text))]
        if rows and not _FILLER.sub("", between):
            rows[-1].cells.append(cell)
            rows[-1] = rows[-1]._replace(end=end)
        else:
            label = between.lstrip(" ^*†,;)•")
            # The first cell has taken the last word of "Organic growth 3%".
            growth = " growth" * text[start:end].lower().startswith("growth")
            rows.append(Row(start - len(label), end, (label.strip() + growth).strip(), [cell]))
        tail = _TRAILING.match(text, end)
        assert tail
        at = tail.end()
        rows[-1] = _with_tail(rows[-1], tail)
    return rows


def _with_tail(row: Row, tail: re.Match[str]) -> Row:
    cell = row.cells[-1]
    if isinstance(cell, Printed) and cell.unit and (tail["falls"] or tail["rises"]):
        row.cells[-1] = replace(cell.falling() if tail["falls"] else cell, moves=True)
    label = f"{row.label} % of revenue" if tail["ratio"] and len(row.cells) == 1 else row.label
    return row._replace(end=tail.end(), label=label)


def _cells(text: str) -> list[tuple[int, int, Printed | str]]:
    def hide(match: re.Match[str]) -> str:
        return "_" * len(match[0])

    masked = _FOOTNOTE.sub(hide, PERIOD_WORDS.sub(hide, text))
    cells: list[tuple[int, int, Printed | str]] = [
        (each.start, each.end, each) for each in find_ranges(masked)
    ]
    for word in _WORDED.finditer(masked):
        is_apart = all(word.end() <= start or end <= word.start() for start, end, _ in cells)
        if is_apart and not re.match(r"(?i)same[ -]store", masked[word.start() :]):
            cells.append((word.start(), word.end(), _SAME if word["same"] else _BLANK))
    return sorted(cells, key=lambda cell: cell[0])


@dataclass(slots=True)
class Grid:
    """An outlook's table, as read so far."""

    horizon: Horizon
    lines: list[str] = field(default_factory=list)
    """Its column headings."""
    group: str = ""
    """The line above the rows that has no figures: a segment, a basis or a measure."""
    has_rows: bool = False
    last: Name | None = None
    """That of the last row with a name of its own, which a row called "Growth" is of."""

    def head(self, line: str) -> None:
        """Take a line with no figures. After rows, it starts a group or changes the headings."""
        if not self.has_rows and (names_columns(line) or read_scale(line)):
            self.lines.append(line)
            self.group = ""
        elif not names_columns(line):
            self.group = "" if line.startswith("(") or re.search(GUIDANCE, line, re.I) else line
        else:
            # "Full Year 2025" halfway down keeps the Low and High columns above it.
            new = read_headings([line], self.horizon)
            kept = [PERIOD_WORDS.sub("", old) for old in self.lines if new.width == 1]
            scales = [scale.text for old in self.lines if (scale := read_scale(old))]
            self.lines, self.group, self.has_rows = [*(kept or scales), line], "", False

    def fits(self, line: str) -> bool:
        """Whether a line is one more row, with a cell for each of several columns."""
        rows = find_rows(line) if self.has_rows and not line.endswith(".") else []
        if len(rows) != 1 or rows[0].end < len(line):
            return False
        return 1 < len(rows[0].cells) == read_headings(self.lines, self.horizon).width

    def read(self, row: Row, setting: Setting) -> Iterator[Draft]:
        self.has_rows = True
        label, named = self.horizon.mask(row.label)
        if not (name := self._name(re.sub(MARKS, " ", label), setting)):
            return
        headings = read_headings(self.lines, self.horizon)
        scale = read_scale(row.label) or read_scale(" ".join([*self.lines, self.group]))
        if not scale and _ALL_PER_SHARE.search(" ".join([*self.lines, self.group])):
            name = name.per_share() or name if name.key == "net_income" else name
        period = next(filter(None, named.values()), None)
        for each, cells, above in _series(name, row.cells, headings):
            for column, now, prior in _guided(cells, above, each):
                yield Draft(
                    each if each.basis != "gaap" else each.on_basis(column.basis),
                    now,
                    period or column.period or setting.period,
                    prior or (row.prior if now is row.cells[-1] else None),
                    setting.change,
                    scale and scale.money,
                    scale and scale.currency,
                )

    def _name(self, label: str, setting: Setting) -> Name | None:
        if self.last and (more := _OF_THE_LAST.fullmatch(label.strip())):
            above = self.last.on_basis(label)
            return replace(above, moves=True) if more["growth"] else above.as_share_of_revenue()
        self.last = self._own_name(label, setting)
        return self.last

    def _own_name(self, label: str, setting: Setting) -> Name | None:
        name, group = read_name(label), read_name(self.group)
        if name and not name.measure and group and group.measure:
            # Under "Revenue:", a row is a basis, a growth or a segment of it.
            part = part_in(re.sub(r"(?i)growth|diluted", "", label))
            name = read_name(f"{label} {self.group}")
            return name if name and (name.part or not part) else read_name(label)
        if name is None:
            return None
        part = "" if group and group.measure else part_in(self.group)
        return name.under(self.group).under(setting.basis).of_part(part or setting.part)


def _series(
    name: Name, cells: list[Printed | str], headings: Headings
) -> list[tuple[Name, list[Printed | str], Headings]]:
    """A row may give amounts and their growth side by side."""
    rates: list[Printed | str] = [
        c for c in cells if isinstance(c, Printed) and c.unit == "percent"
    ]
    if not (rates and name.measure and name.measure.kind in ("money", "per_share")):
        return [(name, cells, headings)]
    levels = [cell for cell in cells if cell not in rates]
    grows = replace(name, moves=name.moves or headings.has_growth or name.key in ("revenue", "eps"))
    if not any(isinstance(cell, Printed) for cell in levels):
        return [(grows, cells, headings)]
    # Last year's column has an amount and no growth.
    ahead = [period for period in headings.periods if period != NOT_GUIDED]
    fewer = replace(headings, periods=ahead) if ahead and len(rates) < len(levels) else headings
    return [(replace(name, moves=False), levels, headings), (grows, rates, fewer)]


def _guided(
    cells: list[Printed | str], headings: Headings, name: Name
) -> Iterator[tuple[Column, Printed, Printed | None]]:
    """Each current range of a row, with the prior one for its period and basis."""
    columns = headings.columns(len(cells))
    if columns is None and len(cells) == 1 and name.key == "revenue":
        columns = replace(headings, bases=()).columns(1)  # Revenue is the same on both bases.
    if columns is None and headings.ends:
        # Ranges that are printed whole need no Low and High.
        whole = all(isinstance(c, str) or c.first != c.second for c in cells) or len(cells) == 1
        columns = replace(headings, ends=()).columns(len(cells)) if whole else None
    placed = _joined(columns or [], cells)
    for column, cell in placed.items():
        if column.age != "current" or column.basis == "other":
            continue
        prior = placed.get(column._replace(age="prior"))
        prior = prior if isinstance(prior, Printed) else None
        now = prior if cell == _SAME else cell
        if isinstance(now, Printed):
            yield column, now, prior


def _joined(columns: list[Column], cells: list[Printed | str]) -> dict[Column, Printed | str]:
    """The cells by column, with Low and High as one. Those that disagree are blank."""
    placed: dict[Column, Printed | str] = {}
    for column, cell in zip(columns, cells, strict=False):
        whole = column._replace(end="")
        low = placed.get(whole)
        if column.end == "mid":
            continue
        if low is None:
            placed[whole] = cell
        elif column.end and isinstance(low, Printed) and isinstance(cell, Printed):
            unit, sign = low.unit or cell.unit, low.sign or cell.sign
            placed[whole] = replace(low, second=cell.second, unit=unit, sign=sign)
        elif low != cell:
            placed[whole] = _BLANK
    return placed
