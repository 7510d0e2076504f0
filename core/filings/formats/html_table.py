"""An HTML table's cells, placed on a grid."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from core.filings.layout import Block, Cell, Grid, Paragraph

# No table of figures has a cell this long: it is a page laid out as a table.
_LONGEST_CELL = 1500
_WIDEST_SPAN = 1000
_TALLEST_SPAN = 8


@dataclass(slots=True)
class _Slot:
    row: int
    left: int
    right: int
    height: int
    blocks: list[Block] = field(default_factory=list)


class TableBuilder:
    def __init__(self, page: int) -> None:
        self._page = page
        self._row = -1
        self._left = self._right = 0
        self._height = 1
        self._slots: list[_Slot] = []
        self._slot: _Slot | None = None
        self._before: list[Block] = []
        self._taken: dict[tuple[int, int], int] = {}

    def start_row(self) -> None:
        self._row += 1
        self._left = self._right = 0
        self._slot = None

    def start_cell(self, colspan: str | None, rowspan: str | None) -> None:
        self._row = max(self._row, 0)
        left = self._right
        while self._taken and (self._row, left) in self._taken:
            left = self._taken[self._row, left]
        self._left, self._right = left, left + (_span(colspan, _WIDEST_SPAN) if colspan else 1)
        self._height = _span(rowspan, _TALLEST_SPAN) if rowspan else 1
        self._slot = None
        if rowspan:
            for below in range(1, self._height):
                self._taken[self._row + below, left] = self._right

    def add(self, blocks: list[Block]) -> None:
        if self._row < 0:
            self._before += blocks
            return
        if not self._slot:
            self._slot = _Slot(self._row, self._left, self._right, self._height)
            self._slots.append(self._slot)
        self._slot.blocks += blocks

    def finish(self) -> list[Block]:
        """The grid; or, if the table only arranges the page, what its cells hold."""
        rows: list[list[Cell]] = [[] for _ in range(self._row + 1)]
        for slot in self._slots:
            if not slot.blocks:
                continue
            cell = _cell(slot)
            if cell is None:
                return self._contents()
            rows[slot.row].append(cell)
            for row in rows[slot.row + 1 : slot.row + slot.height]:
                row.append(replace(cell, carried=True, tags=()))
        if all(len(row) <= 1 for row in rows):
            return self._contents()
        if self._taken:
            rows = [sorted(row, key=lambda cell: cell.left) for row in rows]
        return [*self._before, Grid(rows, self._page)]

    def _contents(self) -> list[Block]:
        return self._before + [block for slot in self._slots for block in slot.blocks]


def _cell(slot: _Slot) -> Cell | None:
    paragraphs = [block for block in slot.blocks if isinstance(block, Paragraph)]
    if len(paragraphs) < len(slot.blocks):
        return None
    first = paragraphs[0]
    text, bare, tags = first.text, first.bare, first.tags
    if len(paragraphs) > 1:
        text = " ".join(paragraph.text for paragraph in paragraphs)
        if len(text) > _LONGEST_CELL:
            return None
        bare = " ".join(paragraph.bare or paragraph.text for paragraph in paragraphs)
        tags = [tag for paragraph in paragraphs for tag in paragraph.tags]
    cell = Cell(text, slot.left, slot.right, bare, first.indent, first.bold, first.link, tags)
    if len(paragraphs) > 1:
        cell.paragraphs = [paragraph.text for paragraph in paragraphs]
    return cell


@lru_cache(maxsize=256)
def _span(value: str, most: int) -> int:
    value = value.strip()
    return max(1, min(int(value), most)) if value.isdecimal() and len(value) < 9 else 1
