"""Word and PDF, through the readers that filings use."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from core.filings import layout
from core.filings.formats.pdf import read_pdf
from core.filings.formats.typeset import TypeLine
from core.filings.formats.word import read_word
from core.filings.layout import Cell, Grid, Paragraph
from core.theses.documents.labels import split_label
from core.theses.documents.outline import BULLET, Block, Kind
from core.theses.documents.tables import is_header

MAX_PAGES = 100

_MARK = re.compile(rf"{BULLET.pattern}|\(?(?:\d{{1,2}}|[a-h])[.)]\s+")
_PAGE_NUMBER = re.compile(r"(?i)(?:.{0,60}\bpage )?\d+(?: (?:of|/) \d+)?")
# In sizes of the type: the step from one line of a paragraph to the next, and a gap between cells.
_LINE_STEP, _CELL_GAP = 1.55, 0.9


def read_docx(data: bytes) -> list[Block]:
    return list(_blocks(read_word(data).blocks))


def read_pages(data: bytes) -> list[Block]:
    return list(_blocks(_without_furniture(read_pdf(data, _gather, MAX_PAGES).blocks)))


def _without_furniture(found: list[layout.Block]) -> list[layout.Block]:
    """A running head or foot would cut in two a list that goes over the page."""
    pages = [list(blocks) for _, blocks in groupby(found, key=lambda one: one.page)]
    edges = [
        one for page in pages for one in (*page[:2], *page[2:][-2:]) if isinstance(one, Paragraph)
    ]
    wording = {id(one): re.sub(r"\d+", "", one.text) for one in edges if not _MARK.match(one.text)}
    on_pages = Counter(words for words, _ in {(wording.get(id(one)), one.page) for one in edges})
    repeated = {key for key, words in wording.items() if on_pages[words] > max(1, len(pages) / 2)}
    return [one for one in found if id(one) not in repeated or one is found[0]]


def _blocks(found: list[layout.Block]) -> Iterator[Block]:
    sizes = Counter[float]()
    for one in found:
        sizes.update({one.size: len(one.text)} if isinstance(one, Paragraph) and one.size else {})
    usual = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size > usual + 1), reverse=True)
    indents: list[float] = []
    for one in found:
        if isinstance(one, Grid):
            yield Block(Kind.TABLE, rows=[_cells(row) for row in one.rows if row])
        elif isinstance(one, Paragraph):
            level = one.level or (min(larger.index(one.size) + 1, 6) if one.size in larger else 0)
            yield _paragraph(one, level, indents)


def _paragraph(one: Paragraph, level: int, indents: list[float]) -> Block:
    """`indents` are those of the list items that are still open."""
    text, mark = one.bare or one.text, _MARK.match(one.bare or one.text)
    lead = text if one.bold else one.lead
    is_numbered_heading = one.bold and not one.item and text[0].isdigit()
    if level or is_numbered_heading or not (mark or one.item):
        indents.clear()
        return Block(Kind.HEADING if level else Kind.TEXT, text, level, lead)
    indent = 1000 * one.item or one.indent
    indents[:] = [*(other for other in indents if other < indent - 4), indent]
    start = mark.end() if mark else 0
    return Block(Kind.ITEM, text[start:], len(indents), lead[start:])


def _cells(row: list[Cell]) -> list[str]:
    cells = [""] * int(row[-1].left + 1)
    for cell in row:
        cells[int(cell.left)] = "\n".join(cell.paragraphs) or cell.text
    return cells


def _gather(lines: list[TypeLine], page: int) -> list[layout.Block]:
    """A page's lines as paragraphs and tables. A filing's reader knows only tables of figures."""
    lines = [line for line in lines if not _PAGE_NUMBER.fullmatch(line.text)]
    right = max((line.right for line in lines), default=0)
    blocks: list[layout.Block] = []
    edges: list[float] = []
    for above, line in zip([None, *lines], lines, strict=False):
        last, runs = blocks[-1] if blocks else None, _runs(line)
        step = (line.top - above.top) / max(line.size, 1) if above else 0
        if isinstance(last, Grid) and _fits(line, len(runs), edges, step):
            _add_row(last, runs, edges, step)
        elif len(runs) > 1 and is_header([text for text, _ in runs]):
            edges = [left for _, left in runs]
            blocks.append(Grid([], page))
            _add_row(blocks[-1], runs, edges, step)
        elif above and isinstance(last, Paragraph) and _goes_on(line, above, right, step):
            last.text += ("" if re.search(r"\w-$", last.text) else " ") + line.text
        else:
            # A bullet is often larger than its words.
            size = 0 if _MARK.match(line.text) and not line.bold else round(line.size * 2) / 2
            blocks.append(Paragraph(line.text, page, line.bold, size=size, indent=line.left))
    return blocks


def _runs(line: TypeLine) -> list[tuple[str, float]]:
    """Words that stand together, and where each run begins."""
    runs = [(line.words[0].text, line.left)]
    for before, word in pairwise(line.words):
        if word.left - before.right > _CELL_GAP * line.size:
            runs.append((word.text, word.left))
        else:
            runs[-1] = (f"{runs[-1][0]} {word.text}", runs[-1][1])
    return runs


def _fits(line: TypeLine, runs: int, edges: list[float], step: float) -> bool:
    """Whether a line belongs to the table above it, whose columns begin at `edges`."""
    is_in_a_cell = line.left > edges[1] - line.size or (step < _LINE_STEP and line.right < edges[1])
    return step < 3 and (runs > 1 or is_in_a_cell)


def _add_row(
    grid: layout.Block, runs: list[tuple[str, float]], edges: list[float], step: float
) -> None:
    assert isinstance(grid, Grid)
    is_full = len(runs) == len(edges) and not any(text[0].islower() for text, _ in runs)
    if not grid.rows or step >= _LINE_STEP or is_full:
        grid.rows.append([Cell("", place, place + 1) for place in range(len(edges))])
    for text, left in runs:
        cell = grid.rows[-1][max(0, sum(edge < left + 10 for edge in edges) - 1)]
        cell.text = f"{cell.text} {text}".strip()


def _goes_on(line: TypeLine, above: TypeLine, right: float, step: float) -> bool:
    text = line.text
    is_resized = abs(line.size - above.size) > 1 and not _MARK.match(above.text)
    if step >= _LINE_STEP or _MARK.match(text) or is_resized or (line.bold and not above.bold):
        return False
    # The line above was full if this one's first word had no room on it.
    was_full = above.right + (len(text.partition(" ")[0]) + 4) * 0.55 * line.size > right
    is_labelled = 0 < len(split_label(text)[0].split()) <= 4
    return text[0].islower() or (was_full and len(above.text) > 45 and not is_labelled)
