"""The structure of a table: each row's label and group, and the headings over each figure."""

from dataclasses import dataclass, field

from core.filings.document import PassageKind
from core.filings.layout import Cell, Grid
from core.filings.tables.cells import (
    BARE_YEAR,
    FOOTNOTE_MARK,
    clean_label,
    find_edge,
    find_second_label,
    holds_figures,
    is_blank,
    mend,
    names_columns,
)
from core.filings.tables.groups import RowGroups, is_continuation
from core.filings.words.amounts import Amount, read_amount
from core.filings.words.scales import read_scale, without_scale
from core.filings.words.titles import is_landmark
from core.filings.words.when import read_when

# Headings are stacked a few deep. More rows than this without a figure are a list, not headings.
_TALLEST_HEAD = 12
# More cells than any page has room for.
_WIDEST_ROW = 80


@dataclass(slots=True)
class Entry:
    """A cell to the right of a row's label."""

    cell: Cell
    amount: Amount | None
    offset: int
    """In the row's text."""
    heads: tuple[str, ...] = ()
    column: tuple[int, float] = (0, 0)
    """Equal for the cells under one heading."""


@dataclass(slots=True)
class Line:
    kind: PassageKind
    text: str
    cells: list[Cell]
    label: str = ""
    groups: tuple[str, ...] = ()
    entries: list[Entry] = field(default_factory=list)
    corner: str = ""
    """What the headings in force say above the labels, or across the whole table."""

    @property
    def amounts(self) -> list[Amount]:
        return [entry.amount for entry in self.entries if entry.amount]


def read_table(grid: Grid) -> list[Line]:
    """Read a grid's rows as headings and figures. None is a ROW if the grid holds no figures."""
    rows = [mend(row) for row in grid.rows]
    is_too_wide = any(len(row) > _WIDEST_ROW for row in rows)
    holds = [not is_too_wide and holds_figures(row) for row in rows]
    for index, row in enumerate(rows[:_TALLEST_HEAD]):
        if holds[index]:
            if not (names_columns(row) and any(holds[index + 1 :])):
                break
            holds[index] = False
    body = [row for row, held in zip(rows, holds, strict=True) if held]
    edge = find_edge(body)
    reader = _Reader(edge, find_second_label(body, edge))
    for row, held in zip(rows, holds, strict=True):
        reader.read(row, held)
    return reader.lines


class _Reader:
    def __init__(self, edge: float, second_label: float | None) -> None:
        self._second_label = second_label
        self.lines: list[Line] = []
        self._edge = edge
        self._heads: list[list[Cell]] = []
        self._earlier: list[list[Cell]] = []
        self._stack = 0
        self._over: dict[tuple[float, float], tuple[tuple[str, ...], tuple[int, float]]] = {}
        self._corner: list[str] = []
        self._in_body = False
        self._groups = RowGroups()
        self._first: tuple[str, tuple[str, ...]] = ("", ())
        self._before_year = ("", 0.0)

    def read(self, row: list[Cell], has_figures: bool) -> None:
        text = " ".join([cell.text for cell in row if not cell.carried])
        if not text:
            self._groups.gap()
            return
        stub = [cell for cell in row if cell.left < self._edge and cell.right <= self._edge]
        if not stub and row[0].left < self._edge and (has_figures or self._is_stub(row)):
            stub = row[:1]
        rest = row[len(stub) :]
        if has_figures:
            self._read_figures(text, row, stub, rest)
            return
        self.lines.append(Line(PassageKind.TABLE_HEAD, text, row))
        if self._edge == float("inf"):
            return
        if not rest:
            self._read_group(stub)
        elif not (self._in_body and stub and not _are_headings(rest)):
            self._read_headings(stub, rest)

    def _is_stub(self, row: list[Cell]) -> bool:
        """Whether a cell that reaches over the figures' columns begins among the labels."""
        return row[0].left == 0 and (len(row) == 1 or not read_when(row[0].text).says_anything)

    def _read_group(self, stub: list[Cell]) -> None:
        name = " ".join([clean_label(cell) for cell in stub])
        if not self._heads and not self._in_body:
            self._corner += [] if is_landmark(name) else [_set_apart(name)]
        elif read_scale(name) and not read_when(without_scale(name)).rest:
            self._corner = [*self._corner[-_TALLEST_HEAD:], name]
        elif len(self.lines) > 1 and self.lines[-2].entries and is_continuation(name):
            self.lines[-2].label = f"{self.lines[-2].label} {name}".strip()
        elif not name.lower().startswith(("commitments and cont", "contingencies")):
            self._groups.open(name, stub[0], stub[-1].text.endswith(":"))

    def _read_headings(self, stub: list[Cell], rest: list[Cell]) -> None:
        if self._in_body:
            self._earlier, self._heads = self._stacked(), []
            self._corner = [text for text in self._corner if read_scale(text)][-1:]
            self._in_body = False
            self._groups.restart()
        self._heads = [*self._heads[-_TALLEST_HEAD:], rest]
        self._corner += [_set_apart(clean_label(cell)) for cell in stub if not cell.carried]
        self._stack += 1
        self._over = {}

    def _stacked(self) -> list[list[Cell]]:
        """The headings in force. New ones in mid-table replace only those of their own kind."""
        new, earlier = self._heads, self._earlier
        if not earlier:
            return new
        finest = max(map(len, new))
        same_grid = any(_edges(row) == _edges(other) for row in new for other in earlier)
        if finest >= max(map(len, earlier)) and not same_grid:
            return new
        said = [read_when(without_scale(cell.text)) for row in new for cell in row]

        def holds(row: list[Cell]) -> bool:
            whens = [read_when(without_scale(cell.text)) for cell in row]
            if not any(when.says_anything for when in whens):
                return len(row) > finest or not any(when.rest for when in said)
            if not any(when.says_anything for when in said):
                return True
            return len(row) > finest and not any(when.has_year for when in said)

        return sorted([*filter(holds, earlier), *new], key=len)[-_TALLEST_HEAD:]

    def _read_figures(self, text: str, row: list[Cell], stub: list[Cell], rest: list[Cell]) -> None:
        if not self._in_body:
            if not self._heads and self._corner and not read_scale(self._corner[-1]):
                self._groups.open(self._corner.pop(), self.lines[-1].cells[0], True)
            self._heads, self._earlier = self._stacked(), []
            self._corner = self._corner[-_TALLEST_HEAD:]
            self._in_body = True
        label, groups = self._name_row(stub, rest[0].text if rest else "")
        offset = sum(len(cell.text) + 1 for cell in stub if not cell.carried)
        entries: list[Entry] = []
        for cell in rest:
            if cell.carried:
                continue
            heads, column = self._over.get((cell.left, cell.right)) or self._find_heads(cell)
            # "Increase" may head both a sum and a percentage.
            if entries and entries[-1].column == column and not FOOTNOTE_MARK.fullmatch(cell.text):
                column = (column[0], column[1] + 0.5)
            entries.append(Entry(cell, read_amount(cell.bare or cell.text), offset, heads, column))
            offset += len(cell.text) + 1
        corner = " ".join(self._corner)
        self.lines.append(Line(PassageKind.ROW, text, row, label, groups, entries, corner))

    def _name_row(self, stub: list[Cell], figure: str) -> tuple[str, tuple[str, ...]]:
        names = [clean_label(cell) for cell in stub]
        if stub and stub[-1].left == self._second_label:
            # "Skyrizi | United States", then "| International": the first name holds for both.
            if len(stub) > 1:
                self._first = self._groups.place(" ".join(names[:-1]), stub[0], figure)
            name, groups = self._first
            if BARE_YEAR.fullmatch(names[-1]) or not name:
                return f"{name} {names[-1]}".strip(), groups
            return names[-1], (*groups, name)
        label = " ".join(names)
        if BARE_YEAR.fullmatch(label[-4:]):
            depth = stub[0].left + stub[0].indent
            if len(label) > 4:
                self._before_year = (label[:-5], depth)
            elif self._before_year[0] and depth > self._before_year[1] + 2:
                label = f"{self._before_year[0]} {label}"
        self._first = self._groups.place(label, stub[0] if stub else None, figure)
        return self._first

    def _find_heads(self, cell: Cell) -> tuple[tuple[str, ...], tuple[int, float]]:
        heads: list[str] = []
        place = cell.right
        width, above = float("inf"), (0.0, 0.0)
        for row in self._heads:
            best = max(
                row, key=lambda head: min(head.right, cell.right) - max(head.left, cell.left)
            )
            if best.left < cell.right and cell.left < best.right:
                if best.right - best.left <= width:
                    place, width = best.right, best.right - best.left
                if not best.carried and (name := clean_label(best)):
                    # A heading on two lines is one heading.
                    is_wrapped = heads and above == (best.left, best.right)
                    heads.append(f"{heads.pop()} {name}" if is_wrapped else name)
                    above = best.left, best.right
        found = self._over[cell.left, cell.right] = (tuple(heads), (self._stack, place))
        return found


def _set_apart(text: str) -> str:
    """A bare "Thousands" is a scale line only where a phrase begins."""
    scale = read_scale(text)
    if scale and text.startswith(scale.text):
        return f"({scale.text}){text.removeprefix(scale.text)}"
    return text


def _edges(row: list[Cell]) -> list[float]:
    return [cell.right for cell in row]


def _are_headings(cells: list[Cell]) -> bool:
    """Whether words in the body of a table head its columns anew, and are not its data."""
    if all(is_blank(cell) for cell in cells):
        return False
    heads = (read_scale(cell.text) or read_when(cell.text).is_only_a_period for cell in cells)
    return all(cell.bold for cell in cells) or any(heads)
