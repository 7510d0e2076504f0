"""Lines of type, as in a PDF or a fixed-width file, gathered into paragraphs and tables."""

import math
import re
from dataclasses import dataclass, field
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from core.filings.formats.columns import by_position, find_columns, is_value
from core.filings.layout import Block, Cell, Paragraph, Tag
from core.filings.tables.cells import is_figure, mend
from core.filings.words.titles import is_landmark, read_item
from core.filings.words.when import read_when, split_periods
from core.text.units import SIGN

_NUMERIC = re.compile(rf"(?:{SIGN})?[(\-−–—+]*(?:{SIGN})?[\d,.]*\d?[)%]*|n/?[am]|\*+", re.I)
_LEADER = re.compile(r"[.…_=]+|-{4,}")
_BULLET = re.compile(
    r"[•●◦▪■·\uf0b7\uf0a7]|\(\w{1,2}\) ?[A-Z]|[-*] [A-Z]|[A-Z][A-Za-z ]{2,30}: [$\d]"
)
# Rows of a table may be parted by this many lines of group names and wrapped labels.
_MOST_BETWEEN = 6
_TALLEST_HEAD = 12


class Word(NamedTuple):
    text: str
    left: float
    right: float
    tags: tuple[Tag, ...] = ()


@dataclass(slots=True)
class TypeLine:
    """Lengths are in points."""

    words: list[Word]
    top: float
    """Down from the top of the page."""
    size: float
    bold: bool = False
    italic: bool = False
    cells: list[Cell] = field(default_factory=list)
    is_row: bool = False

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


def on_baselines(pieces: list[TypeLine]) -> list[TypeLine]:
    """Lines, from pieces of them in any order."""
    lines: list[TypeLine] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        line = lines[-1] if lines else None
        if not line or piece.top - line.top >= 0.27 * (piece.size + line.size):
            lines.append(piece)
            continue
        if (piece.left < line.left and len(piece.words[0].text) > 1) or len(line.text) < 4:
            line.bold, line.italic = piece.bold, piece.italic
        if piece.size > line.size + 1:
            line.top, line.size = piece.top, piece.size
        line.words += piece.words
    for line in lines:
        # Some writers make bold type by drawing each word twice.
        words = sorted(line.words, key=lambda word: word.left)
        line.words = words[:1] + [
            word
            for before, word in pairwise(words)
            if word.text != before.text or word.left > before.left + 1
        ]
    return lines


def gather(lines: list[TypeLine], page: int, gap: float, wrapped: bool = True) -> list[Block]:
    """Group lines into paragraphs and tables. `gap`, in sizes of the type, parts two cells."""
    for line in lines:
        line.cells = mend(_cells(line, gap))
        line.is_row = _is_row(line)
    lines = [line for line in lines if line.cells]
    blocks: list[Block] = []
    right = sorted(line.right for line in lines)[int(0.9 * len(lines))] if lines else 0
    right = right if wrapped else math.inf
    done = index = 0
    while index < len(lines):
        if not lines[index].is_row:
            index += 1
            continue
        end = _end_of_body(lines, index)
        edge = find_columns([line.cells for line in lines[index:end] if line.is_row])[0][0]
        first, start = _start_of_table(lines, index, done, edge)
        if end - first > 1:
            blocks += _paragraphs(lines[done:first], page, right)
            heads, body = lines[first:start], lines[start:end]
            blocks.append(by_position([h.cells for h in heads], [b.cells for b in body], page))
            done = end
        index = end
    return blocks + _paragraphs(lines[done:], page, right)


def _cells(line: TypeLine, gap: float) -> list[Cell]:
    runs: list[list[Word]] = []
    for word in line.words:
        if word.text[-1] in ".…_=-" and not word.tags:
            if _LEADER.fullmatch(word.text) and (len(word.text) > 1 or len(line.words) > 1):
                continue
            if word.text.endswith("..."):
                text = word.text.rstrip(".")
                width = (word.right - word.left) * len(text) / len(word.text)
                word = Word(text, word.left, word.left + width)
        if runs and word.left - runs[-1][-1].right < gap * line.size and word.text != "$":
            runs[-1].append(word)
        else:
            runs.append([word])
    cells: list[Cell] = []
    for run in runs:
        # Wide figures may stand closer to each other than words do.
        apart = len(run) > 1 and cells and all(_NUMERIC.fullmatch(word.text) for word in run)
        for part in [[word] for word in run] if apart else _by_period(run):
            text = " ".join([word.text for word in part])
            tags = [tag for word in part for tag in word.tags]
            cells.append(Cell(text, part[0].left, part[-1].right, bold=line.bold, tags=tags))
    return cells


def _by_period(run: list[Word]) -> list[list[Word]]:
    """Headings may be set with no more than a space between them."""
    if not 1 < len(run) < 25 or not (cells := split_periods(" ".join([w.text for w in run]))):
        return [run]
    words = iter(run)
    parts = [list(islice(words, cell.count(" ") + 1)) for cell in cells]
    return parts if sum(cell.count(" ") + 1 for cell in cells) == len(run) else [run]


def _is_row(line: TypeLine) -> bool:
    cells = line.cells
    if len(cells) < 2 or not any(map(is_figure, cells[1:])):
        return False
    values = sum(map(is_value, cells))
    are_marks = [bool(re.fullmatch(r"\(\d\)", cell.text)) for cell in cells]
    marks = sum(are_marks[1:])
    if all(are_marks) or (marks == values and len(cells) - marks > 1):
        return False
    if values > 1:
        return len(cells) - values <= max(3, values)
    return len(cells) <= 3 and is_value(cells[-1]) and cells[-1].left - cells[-2].right > line.size


def _end_of_body(lines: list[TypeLine], first: int) -> int:
    end = first + 1
    edge = _edge(lines[first])
    for index in range(first + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        if line.top - above.top > 4 * line.size or index - end > _MOST_BETWEEN:
            break
        if line.is_row:
            end, edge = index + 1, min(edge, _edge(line))
        elif line.right > edge + line.size:
            # A date set across the figures begins a new part; other words end the table.
            when = read_when(line.text)
            follows = index + 1 < len(lines) and (
                lines[index + 1].is_row or lines[index + 1].right < edge
            )
            is_values = all(map(is_value, line.cells[1:])) and len(line.cells) > 1
            is_part = len(line.cells) == 1 and when.is_dated and not when.rest and not when.days[1:]
            if not (is_values or (follows and is_part and line.left > edge - 8 * line.size)):
                break
        elif (is_landmark(line.text) and len(line.text) > 24) or (
            line.text.endswith((".", "follows:")) and len(line.text) > 50
        ):
            break
    return end


def _edge(line: TypeLine) -> float:
    return next(cell.left for cell in line.cells[1:] if is_value(cell))


def _start_of_table(lines: list[TypeLine], row: int, done: int, edge: float) -> tuple[int, int]:
    """Where the headings begin, and where the body does."""
    margin = min(line.left for line in lines[max(done, row - 3) : row + 1])
    first = start = row
    headed = False
    for index in range(row - 1, max(done, row - _TALLEST_HEAD - _MOST_BETWEEN) - 1, -1):
        line = lines[index]
        last = line.cells[-1]
        is_apart = lines[index + 1].top - line.top > (3.6 if headed else 5.5) * line.size
        if is_apart or is_landmark(line.text):
            break
        if last.left > (margin + edge) / 2 and last.right > edge - 2 * line.size:
            if len(line.cells) == 1 and last.left < edge - 5 * line.size and headed:
                when = read_when(last.text)
                if when.rest or last.right < edge + 3 * line.size:
                    break
            start = start if headed else index + 1
            first, headed = index, True
        elif (
            line.right > edge + line.size
            or (headed and first - index > 1)
            or line.text.endswith(".")
            or (headed and line.text.endswith(":"))
        ):
            break
    if not headed and row > done and lines[row - 1].right < edge and lines[row - 1].text[-1] == ":":
        first = start = row - 1
    return first, start


def _paragraphs(lines: list[TypeLine], page: int, right: float) -> list[Block]:
    groups: list[list[TypeLine]] = []
    # In text that is double-spaced, the lines that break off in mid-sentence show it.
    steps = [
        (line.top - above.top) / line.size
        for above, line in pairwise(lines)
        if line.words[0].text[0].islower() and above.right > 0.8 * right and line.size > 0
    ]
    spacing = min(2.8, max(1.65, 1.15 * median(steps))) if len(steps) > 1 else 1.65
    for line in lines:
        if groups and _continues(groups[-1], line, right, spacing):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        Paragraph(
            _joined(group),
            page,
            bold=all(line.bold for line in group),
            italic=all(line.italic for line in group),
            size=round(group[0].size * 2) / 2,
            tags=[tag for line in group for word in line.words for tag in word.tags],
        )
        for group in groups
    ]


def _continues(group: list[TypeLine], line: TypeLine, right: float, spacing: float) -> bool:
    above = group[-1]
    step = line.top - above.top
    if not 0 < step < spacing * max(line.size, above.size) or abs(line.size - above.size) > 1.2:
        return False
    if len(group) > 1 and step > 1.25 * (above.top - group[-2].top):
        return False
    text = line.text
    if above.is_row or line.is_row or _BULLET.match(text):
        return False
    ended = above.words[-1].text[-1] in ".:”)"
    if text[0].islower() and not ended and right < math.inf:
        return True
    if (above.bold != line.bold and (above.bold or ended)) or (ended and read_item(line.text)):
        return False
    # The line above was full if this one's first word had no room on it.
    room = (len(text.partition(" ")[0]) + 4) * 0.55 * line.size
    return above.right + room > right and not (ended and line.left > above.left + 2.5 * line.size)


def _joined(lines: list[TypeLine]) -> str:
    """With no space after a word that is broken at a hyphen."""
    texts = (line.text for line in lines)
    return "".join(t if t[-1] == "-" and t[-2:-1].isalpha() else f"{t} " for t in texts).strip()
