"""Tables with no grid of their own, put on one: by where the ink is, or by the order of cells."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import mode

from core.filings.layout import Cell, Grid
from core.filings.tables.cells import is_blank, is_figure, mend
from core.filings.words.scales import read_scale, without_scale
from core.filings.words.when import read_when

_Span = tuple[int, int]
"""The first column and the last, counted from 0 among those of figures."""

# More than any page has room for.
MOST_COLUMNS = 40
# Such a column says what a row's name means. Any other may narrow it, as one of regions does.
_DESCRIPTION = re.compile(r"(?i)\b(?:description|indications?|purpose|uses?)\b")


def is_value(cell: Cell) -> bool:
    return is_figure(cell) or is_blank(cell)


def find_columns(rows: list[list[Cell]]) -> list[tuple[float, float]]:
    """The stretches of the page's width that figures are printed in."""
    spans = sorted((cell.left, cell.right) for row in rows for cell in row[1:] if is_value(cell))
    columns: list[tuple[float, float]] = []
    for left, right in spans:
        if columns and left < columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def by_position(heads: list[list[Cell]], body: list[list[Cell]], page: int) -> Grid:
    """Put cells on a grid by their ink, where a heading is narrower than the columns it spans."""
    columns = find_columns(body)[:MOST_COLUMNS]
    counts = [count for row in body if (count := sum(map(is_value, row[1:])))]
    if len(columns) > max(counts) and counts.count(max(counts)) > len(counts) / 2:
        return by_order([*heads, *body], page)  # The rows are full, but do not line up.
    margin = min(row[0].left for row in [*heads, *body])
    rows: list[list[Cell]] = []
    below, is_described = [""] * len(columns), False
    for row in reversed(heads):
        stub = [cell for cell in row[:1] if _is_stub(cell, columns, margin)]
        if stub and _heads_descriptions(row, columns[0][0]):
            stub, is_described = row[:2], True
        cells = row[len(stub) :]
        spans = _place_headings(cells, columns, below)
        rows.insert(0, _row(stub, cells, spans, margin, is_described))
        below = _note(below, cells, spans)
    for row in body:
        stub = _label_of(row, columns[0][0])
        cells = row[len(stub) :]
        spans = [_nearest(cell, columns) for cell in cells]
        if cells and not any(map(is_value, cells)):
            spans = _place_headings(cells, columns, below)
        rows.append(_row(stub, cells, spans, margin, is_described))
    return Grid(rows, page)


def _label_of(row: list[Cell], figures_start: float) -> list[Cell]:
    if is_value(row[0]) and row[0].right > figures_start:
        return []
    return [c for c in row if c.left < figures_start and not (is_value(c) and c is not row[0])]


def _heads_descriptions(row: list[Cell], figures_start: float) -> bool:
    """Whether its second heading is over a column of words, before those of figures."""
    return len(row) > 2 and row[1].right < figures_start and bool(_DESCRIPTION.search(row[1].text))


def by_order(rows: list[list[Cell]], page: int) -> Grid:
    """Put cells on a grid by their order. Empty ones were dropped, so only a full row can tell."""
    rows = [mend(row) for row in rows]
    counts = [len(row) - (not is_value(row[0])) for row in rows if any(map(is_figure, row[1:]))]
    width = mode(sorted(counts, reverse=True)) if counts else 0
    if not 0 < width <= MOST_COLUMNS:
        return Grid([_row(row[:1], row[1:], _after(0, row[1:]), 0) for row in rows], page)
    placed: list[list[Cell]] = []
    below = [""] * width
    for row in reversed(rows):
        if any(map(is_value, row[1:])):
            stub = [] if is_value(row[0]) and len(row) <= width else row[:1]
            cells = row[len(stub) :]
            spans, below = _after(0 if len(cells) == width else width, cells), [""] * width
        else:
            stub, cells, spans = _share_out(row, below)
            below = _note(below, cells, spans)
        placed.append(_row(stub, cells, spans, 0))
    return Grid(placed[::-1], page)


def _after(first: int, cells: list[Cell]) -> list[_Span]:
    return [(index, index) for index in range(first, first + len(cells))]


def _share_out(row: list[Cell], below: list[str]) -> tuple[list[Cell], list[Cell], list[_Span]]:
    """A row of headings: its stub, its other cells, and their columns."""
    width, first = len(below), read_when(without_scale(row[0].text))
    if len(row) == 1:
        spans_all = any(below) and first.says_anything and len(first.rest) < 20
        return ([], row, [(0, width - 1)]) if spans_all else (row, [], [])
    is_label = bool(read_scale(row[0].text)) and not first.rest and not first.is_dated
    is_label |= not first.says_anything and read_when(row[1].text).says_anything
    for start in (1, 0) if is_label or len(row) > width else (0, 1):
        cells = row[start:]
        if spans := _divide(len(cells), below, evenly=len(cells) > 1 or is_label):
            return row[:start], cells, spans
    # Set over every column, they at least keep a figure from being read without them.
    joined = replace(row[0], text=" ".join(cell.text for cell in row), bare="")
    return [], [joined], [(0, width - 1)]


def _divide(count: int, below: list[str], evenly: bool) -> list[_Span] | None:
    groups = _repeats(below)
    if len(groups) == count > 1:
        return groups
    size, left_over = divmod(len(below), max(1, count))
    if left_over or not evenly or not count:
        return None
    return [(index * size, index * size + size - 1) for index in range(count)]


def _repeats(below: list[str]) -> list[_Span]:
    """The runs of columns that begin alike, as in 2025 2024 | 2025 2024."""
    starts = [index for index, text in enumerate(below) if text and text == below[0]]
    if len(starts) < len(below):  # In 2025 2025 2024 2024, one heading is over two columns.
        starts = [index for index in starts if index - 1 not in starts]
    # What follows the last run, such as a column of changes, is in none.
    last = min(len(below), 2 * starts[-1] - starts[-2]) if len(starts) > 1 else len(below)
    return [(start, end - 1) for start, end in pairwise([*starts, last])]


def _note(below: list[str], cells: list[Cell], spans: list[_Span]) -> list[str]:
    """Each column's headings so far, once this row is counted."""
    below = list(below)
    for cell, (first, last) in zip(cells, spans, strict=True):
        if _names(cell):
            text = re.sub(r"\s*\(\w\)|\*", "", cell.text)
            below[first : last + 1] = [f"{text} {under[:200]}" for under in below[first : last + 1]]
    return below


def _names(cell: Cell) -> bool:
    when = read_when(without_scale(cell.text))
    return when.says_anything or bool(when.rest)


def _is_stub(cell: Cell, columns: list[tuple[float, float]], margin: float) -> bool:
    reach = (columns[0][0] - margin) / 2
    return cell.left - margin < reach and (cell.left + cell.right) / 2 < columns[0][0]


def _nearest(cell: Cell, columns: list[tuple[float, float]]) -> _Span:
    gaps = [max(left, cell.left) - min(right, cell.right) for left, right in columns]
    index = gaps.index(min(gaps))
    return index, index


def _place_headings(
    cells: list[Cell], columns: list[tuple[float, float]], below: list[str]
) -> list[_Span]:
    if len(cells) == len(columns):
        return _after(0, cells)
    touched = [_touched(cell, columns) for cell in cells]
    groups = _repeats(below)
    spanning = [_spans(cell, span, below) for cell, span in zip(cells, touched, strict=True)]
    if len(groups) == len(cells) > 1 and all(spanning):
        return groups
    if len(groups) > 1 and (any(spanning) or len(cells) == len(groups)):
        homes = [[g for g in groups if g[0] <= s[1] and s[0] <= g[1]] or [s] for s in touched]
        alike = len({cell.text for cell in cells}) == 1 and not any(spanning)
        if not alike and len({home[0] for home in homes}) == len(cells):
            return [(home[0][0], home[-1][1]) for home in homes]
    if len(cells) == 1 and spanning[0] and not read_when(without_scale(cells[0].text)).rest:
        return [(0, len(columns) - 1)]
    if all(spanning) and not any(below) and (spans := _divide(len(cells), below, evenly=True)):
        return spans
    placed: list[_Span] = []
    for index, (cell, span) in enumerate(zip(cells, touched, strict=True)):
        low = min(span[0], placed[-1][1] + 1) if placed else 0
        high = len(columns) - 1 if cell is cells[-1] else max(span[1], touched[index + 1][0] - 1)
        placed.append(_centred(cell, span, (low, high), columns) if spanning[index] else span)
    return placed


def _touched(cell: Cell, columns: list[tuple[float, float]]) -> _Span:
    over = [i for i, (left, right) in enumerate(columns) if left < cell.right and cell.left < right]
    if not over:
        # Figures are set to the right of their column, and its heading in the middle.
        after = next((i for i, (left, _) in enumerate(columns) if left >= cell.right), None)
        over = [len(columns) - 1 if after is None else after]
    return over[0], over[-1]


def _spans(cell: Cell, touched: _Span, below: list[str]) -> bool:
    """Whether a heading is of the kind that is set over several columns."""
    when = read_when(without_scale(cell.text))
    if touched[0] < touched[1] or not _names(cell) or when.lengths or when.to_date:
        return True
    under = read_when(below[touched[0]])
    if when.days and not when.days[0].year:
        return True
    return when.says_anything and (
        not below[touched[0]] or not under.is_dated or bool(when.quarters)
    )


def _centred(cell: Cell, touched: _Span, room: _Span, columns: list[tuple[float, float]]) -> _Span:
    """The widest run of columns that the heading is in the middle of."""
    pitch = (columns[-1][1] - columns[0][1]) / max(1, len(columns) - 1)
    middle = (cell.left + cell.right) / 2

    def error(span: _Span) -> float:
        left = min(columns[span[0]][0], columns[span[0]][1] - 0.75 * pitch)
        return abs((left + columns[span[1]][1]) / 2 - middle)

    runs = [
        (first, last)
        for first in range(max(room[0], touched[0] - 8), touched[0] + 1)
        for last in range(touched[1], min(room[1], touched[1] + 8) + 1)
    ]
    close = [span for span in runs if error(span) < 0.3 * pitch]
    return max(close, key=lambda span: span[1] - span[0], default=touched)


def _row(
    stub: list[Cell],
    cells: list[Cell],
    spans: list[_Span],
    margin: float,
    is_described: bool = False,
) -> list[Cell]:
    row = [
        Cell(cell.text, first + 1, last + 2, cell.bare, bold=cell.bold, tags=cell.tags)
        for cell, (first, last) in zip(cells, spans, strict=True)
    ]
    if not stub:
        return row
    text = " ".join(cell.text for cell in stub)
    bare = " ".join(cell.bare or cell.text for cell in (stub[:1] if is_described else stub))
    indent = stub[0].indent or max(0, stub[0].left - margin)
    tags = [tag for cell in stub for tag in cell.tags]
    return [Cell(text, 0, 1, bare, indent, stub[0].bold, tags=tags), *row]
