"""The structure of a table: each row's label and group, and the headings over each figure."""

import re
from dataclasses import dataclass, field, replace

from core.filings.amounts import SIGN, Amount, read_amount
from core.filings.document import PassageKind
from core.filings.layout import Cell, Grid

_OPENER = re.compile(rf"(?:{SIGN})? ?\(?")
_CLOSER = re.compile(r"\)? ?(?:%|pts?\.?|bps?|x)? ?\)?")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\*)*")


@dataclass(slots=True)
class Entry:
    cell: Cell
    amount: Amount | None
    heads: tuple[str, ...] = ()


@dataclass(slots=True)
class Line:
    kind: PassageKind
    text: str
    cells: list[Cell]
    label: str = ""
    groups: tuple[str, ...] = ()
    entries: list[Entry] = field(default_factory=list)


def mend(row: list[Cell]) -> list[Cell]:
    cells: list[Cell] = []
    for cell in row:
        if cells and (
            _OPENER.fullmatch(cells[-1].text)
            or (_CLOSER.fullmatch(cell.text) and cells[-1].text[-1] in "0123456789)—")
        ):
            last = cells[-1]
            cells[-1] = replace(
                last,
                text=last.text + cell.text,
                bare=(last.bare or last.text) + (cell.bare or cell.text),
                right=cell.right,
                tags=[*last.tags, *cell.tags],
            )
        else:
            cells.append(cell)
    return cells


def read_table(grid: Grid) -> list[Line]:
    lines: list[Line] = []
    heads: list[list[Cell]] = []
    group: tuple[str, ...] = ()
    fresh = True
    for row in grid.rows:
        cells = mend(row)
        text = " ".join(cell.text for cell in cells if not cell.carried)
        if not text:
            continue
        labelled = cells[0].left < 3 and not read_amount(cells[0].text)
        label = re.sub(r"(?: ?\(\d\))*:?$", "", cells[0].bare or cells[0].text) if labelled else ""
        rest = cells[labelled:]
        entries = [Entry(cell, read_amount(cell.bare or cell.text)) for cell in rest]
        if any(e.cell.tags or (e.amount and not _YEAR.fullmatch(e.cell.text)) for e in entries):
            for e in entries:
                e.heads = tuple(
                    h.bare or h.text
                    for r in heads
                    for h in r
                    if not h.carried and h.left < e.cell.right and e.cell.left < h.right
                )
            lines.append(Line(PassageKind.ROW, text, cells, label, group, entries))
            fresh = True
            if label.lower().startswith("total"):
                group = ()
            continue
        if rest:
            heads = [rest] if fresh else [*heads, rest]
            fresh = False
        else:
            group = (label,)
        lines.append(Line(PassageKind.TABLE_HEAD, text, cells))
    return lines
