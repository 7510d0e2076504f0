"""The cells of a table: which are figures, and which rows hold any."""

import re
from itertools import zip_longest

from core.filings.layout import Cell
from core.filings.words.amounts import read_amount
from core.filings.words.scales import read_scale
from core.text.units import SIGN

_OPENER = re.compile(rf"\(? ?(?:{SIGN})? ?\(?")
_CLOSER = re.compile(r"\)? ?(?:%|p?pts?\.?|pp|bps?|x|points?)? ?\)?")
BARE_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\*)*")
_MARKS = re.compile(
    r"(?: ?(?:\((?:\d\d?|[a-z])(?:, ?\w)*\),?|\((?i:notes?) [^)]{1,20}\)|[*†‡]))+:?$"
)
_BLANK = re.compile(r"(?i:n\.?/?[am]\.?%?|not meaningful|flat|\*+ ?%?|#)")
_RANGE = re.compile(r"\$?\d{1,3}\.\d+ ?%? ?(?:[-–]|to) ?\$?[\d.]+ ?%?")
FOOTNOTE_MARK = re.compile(r"\(\d\)|\(000\)")
_LEADER = re.compile(r"(?: ?\.){3,}|…+")


def mend(row: list[Cell]) -> list[Cell]:
    """Put back together the figures whose sign, digits and bracket are in cells of their own."""
    cells: list[Cell] = []
    opened = False
    for cell in row:
        text = cell.text
        if (opened and text[0] in "0123456789(.-—–−Nn") or (
            cells
            and len(text) < 8
            and cells[-1].text[-1] in "0123456789)—–-"
            and _CLOSER.fullmatch(text)
            and not BARE_YEAR.fullmatch(cells[-1].text)
        ):
            last = cells[-1]
            gap = " " if text[0].isalpha() and text != "x" else ""
            bare = (last.bare or last.text) + gap + (cell.bare or text)
            tags = [*last.tags, *cell.tags] if last.tags else cell.tags
            text = last.text + gap + text
            cells[-1] = Cell(text, last.left, cell.right, bare, 0, cell.bold, False, tags)
        else:
            cells.append(cell)
        opened = len(text) < 6 and _OPENER.fullmatch(text) is not None
    return cells


def is_figure(cell: Cell) -> bool:
    """Whether the cell holds a figure. A year by itself is taken for a heading."""
    text = cell.bare or cell.text
    return bool(cell.tags) or (read_amount(text) is not None and not BARE_YEAR.fullmatch(text))


def is_blank(cell: Cell) -> bool:
    """Whether the cell stands where a figure would: "n/a", "NM"."""
    return _BLANK.fullmatch(cell.text) is not None


def clean_label(cell: Cell) -> str:
    text = cell.bare or cell.text
    if ".." in text or ". ." in text or "…" in text:
        text = _LEADER.sub("", text)
    if text[-1:] in ")*†‡:":
        text = text[:-60] + _MARKS.sub("", text[-60:])
    return text.rstrip(": ")


def holds_figures(row: list[Cell]) -> bool:
    if len(row) < 2:
        alone = (cell for cell in row if cell.left > 0 and not FOOTNOTE_MARK.match(cell.text))
        return any(map(_is_bare_figure, alone))
    if len(row[1].text) > 30 and read_amount(row[0].text):
        return False  # A footnote, or a line in a list of exhibits.
    figures = [cell for cell in row[1:] if not cell.carried and is_figure(cell)]
    if not figures:
        return all(_RANGE.fullmatch(cell.text) for cell in row[1:])
    if all(FOOTNOTE_MARK.fullmatch(cell.text) and not cell.tags for cell in figures):
        # Footnote marks in cells of their own, among headings.
        is_labelled = row[0].left == 0 and figures[0].text != "(000)"
        return is_labelled and len(figures) == len(row) - 1
    return len(row) > 2 or len(row[1].text) < 200


def names_columns(row: list[Cell]) -> bool:
    """Whether the numbers in a table's first row are names: "737 | 787 | Total"."""
    figures = [cell for cell in row if is_figure(cell)]
    words = sum(cell.text[0].isalpha() for cell in row[1:])
    return (
        all(cell.text.isdecimal() and not cell.tags for cell in figures)
        and (row[0].left > 0 or bool(read_scale(row[0].text)))
        and bool(words or all(cell.bold for cell in row))
    )


def find_second_label(rows: list[list[Cell]], edge: float) -> float | None:
    """Where a second column of labels begins, if a name in the first holds for several rows."""
    pairs = {row[1].left for row in rows if len(row) > 2 and row[1].right <= edge}
    alone = {row[0].left for row in rows if row[0].right <= edge}
    carried = {row[1].left for row in rows if row[0].carried and len(row) > 2}
    return min(pairs & (alone | carried), default=None)


def _is_bare_figure(cell: Cell) -> bool:
    return read_amount(cell.bare or cell.text) is not None and is_figure(cell)


def find_edge(rows: list[list[Cell]]) -> float:
    """Where the labels end and the figures begin."""
    labelled = [row for row in rows if _first_figure(row) > row[0].left] or rows
    return min(map(_first_figure, labelled), default=float("inf"))


def _first_figure(row: list[Cell]) -> float:
    for cell, following in zip_longest(row, row[1:]):
        # A coupon in a cell of its own begins the name of a bond.
        is_coupon = cell.text[-1] == "%" and following and len(following.text) > 16
        if not is_coupon and _is_bare_figure(cell):
            return cell.left
    return float("inf")
