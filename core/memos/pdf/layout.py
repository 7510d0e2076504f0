"""A written memo, set in two to five pages."""

import io
import textwrap
import threading
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from itertools import groupby
from typing import Any
from xml.sax.saxutils import quoteattr

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.utils import ImageReader

from core.memos.outline import (
    Block,
    ClaimHeading,
    Code,
    Paper,
    Picture,
    Quote,
    Section,
    Sentence,
    Table,
    Text,
)
from core.memos.pdf import typography as style
from core.memos.pdf.typography import in_font, marked_up
from core.text.wording import day
from core.theses.thesis import State, Status, status_of

FEWEST_PAGES, MOST_PAGES = 2, 5

_MARGIN = 60
_WIDTH = LETTER[0] - 2 * _MARGIN
_HEIGHT = LETTER[1] - 122
_LONG_TITLE = 110
_CODE_COLUMNS = 116
_MANY_COLUMNS = 6
_FLUSH = [("LEFTPADDING", (0, 0), (0, -1), 0), ("RIGHTPADDING", (-1, 0), (-1, -1), 0)]
# ReportLab keeps its fonts, and the glyphs used of each, in one place for the whole process.
_SETTING = threading.Lock()


def render(paper: Paper, pictures: Mapping[str, bytes], stamp: str, *, draft: bool) -> bytes:
    """The memo as a PDF, the same bytes each time. `stamp` heads every page. It blocks."""
    spares = {block.spare for section in paper.sections for block in section.blocks}
    with _SETTING:
        style.load_fonts()
        for allowed in sorted(spares | {0}, reverse=True):
            kept = paper.trimmed(allowed)
            data, pages = _set(kept, _story(kept, pictures), stamp, draft)
            if pages <= MOST_PAGES:
                break
        if pages < FEWEST_PAGES:
            data, _ = _set(kept, _story(kept, pictures, turn=True), stamp, draft)
    return data


def _set(paper: Paper, story: list[Any], stamp: str, draft: bool) -> tuple[bytes, int]:
    file = io.BytesIO()
    frame = platypus.Frame(_MARGIN, 56, _WIDTH, _HEIGHT, 0, 0, 0, 0)
    page = platypus.PageTemplate(frames=[frame], onPage=partial(_furniture, paper, stamp, draft))
    document = platypus.BaseDocTemplate(
        file,
        pagesize=LETTER,
        pageTemplates=[page],
        title=f"{paper.tickers}: {paper.title}",
        author="Thesis",
        subject="Investment memo",
        lang="en",
        invariant=True,
        initialFontName=style.SERIF,
    )
    document.build(story)
    return file.getvalue(), document.page


def _furniture(paper: Paper, stamp: str, draft: bool, canvas: Any, document: Any) -> None:
    right, top = LETTER[0] - _MARGIN, LETTER[1] - 44
    canvas.saveState()
    canvas.setFont(style.SANS_BOLD, 7.5)
    canvas.setFillColor(HexColor(style.NAVY))
    canvas.drawString(_MARGIN, top, f"INVESTMENT MEMO  ·  {paper.tickers}")
    if draft:
        width = canvas.stringWidth(stamp) + 14
        canvas.setFillColor(HexColor(style.COLOURS[Status.POSSIBLY_INVALIDATED][0]))
        canvas.roundRect(right - width, top - 4, width, 14, 2, stroke=0, fill=1)
        canvas.setFillColor(HexColor("#ffffff"))
    canvas.drawRightString(right - (7 if draft else 0), top, stamp)
    canvas.setStrokeColor(HexColor(style.NAVY))
    canvas.line(_MARGIN, top - 9, right, top - 9)
    canvas.setFont(style.SANS, 6.8)
    canvas.setFillColor(HexColor(style.MUTED))
    canvas.drawString(
        _MARGIN, 34, f"Thesis · {day(paper.written)} · Evidence for a decision, not advice."
    )
    canvas.drawRightString(right, 34, f"Page {document.page}")
    canvas.restoreState()


class _AtAnyWidth(platypus.Flowable):  # type: ignore[misc]
    """A table keeps the sizes of its first layout, and shrinking a page tries several widths."""

    def __init__(self, table: Any) -> None:
        super().__init__()
        self._blank = self._table = table
        self.spaceBefore, self.spaceAfter = table.spaceBefore, table.spaceAfter

    def wrap(self, width: float, height: float) -> Any:
        self._table = deepcopy(self._blank)
        self.width, self.height = self._table.wrap(width, height)
        return self.width, self.height

    def draw(self) -> None:
        self._table.drawOn(self.canv, 0, 0)


def _story(paper: Paper, pictures: Mapping[str, bytes], turn: bool = False) -> list[Any]:
    """With `turn`, the last section starts a new page."""
    story = [
        _paragraph(paper.subject, style.SUBJECT),
        _paragraph(paper.title, style.LONG_TITLE if paper.title[_LONG_TITLE:] else style.TITLE),
        _particulars(paper.particulars),
        _verdict(paper),
    ]
    if front := [one for one in paper.sections if one.is_front]:
        story += [part for one in front for part in _section(one, pictures)]
        whole = [part for part in story if not isinstance(part, platypus.CondPageBreak)]
        whole = [_AtAnyWidth(part) if isinstance(part, platypus.Table) else part for part in whole]
        story = [platypus.KeepInFrame(_WIDTH, _HEIGHT, whole, mode="shrink")]
    for section in paper.sections[len(front) :]:
        if turn and section is paper.sections[-1]:
            story.append(platypus.PageBreak())
        story += _section(section, pictures)
    if paper.sources:
        story += _heading("Sources")
    for number, source in enumerate(paper.sources, 1):
        markup = marked_up(source.text, style.SERIF)
        if source.url and source.url.startswith(("https://", "http://")):
            markup += f' <a href={quoteattr(source.url)} color="{style.NAVY}"><u>Open</u></a>'
        story.append(platypus.Paragraph(markup, style.SOURCE, bulletText=f"{number}."))
    for section in paper.appendix:
        story += _section(section, pictures)
    return story


def _section(section: Section, pictures: Mapping[str, bytes]) -> Iterator[Any]:
    is_tall = isinstance(section.blocks[0], ClaimHeading | Table) or _opens_a_table(section.blocks)
    yield from _heading(section.title, 130 if is_tall else 64)
    for place, block in enumerate(section.blocks):
        if place and (isinstance(block, ClaimHeading) or _opens_a_table(section.blocks[place:])):
            yield platypus.CondPageBreak(100)
        yield _flowable(block, pictures)


def _opens_a_table(blocks: Sequence[Block]) -> bool:
    first, following = blocks[0], blocks[1:2]
    return (
        isinstance(first, Text)
        and bool(first.lead)
        and any(isinstance(b, Table) for b in following)
    )


def _heading(title: str, room: int = 60) -> list[Any]:
    rule = [("LINEBELOW", (0, 0), (-1, -1), 0.5, HexColor(style.RULE))]
    cell = _paragraph(title, style.HEADING)
    return [platypus.CondPageBreak(room), _grid([[cell]], [1], rule + _FLUSH, before=9, after=5)]


def _flowable(block: Block, pictures: Mapping[str, bytes]) -> Any:
    match block:
        case Text():
            look = {"body": style.BODY, "bullet": style.BULLET, "note": style.NOTE}[block.kind]
            lead = in_font(marked_up(block.lead, style.SERIF_BOLD), style.SERIF_BOLD)
            parts = [lead] * bool(block.lead) + [_cited(one, look) for one in block.sentences]
            mark = "•" if block.kind == "bullet" else None
            return platypus.Paragraph(" ".join(parts), look, bulletText=mark)
        case Quote():
            bar = [("LINEBEFORE", (0, 0), (0, 0), 2, HexColor(style.RULE))]
            cell = platypus.Paragraph(_cited(block.sentence, style.QUOTE), style.QUOTE)
            return _grid([[cell]], [1], bar, after=6)
        case ClaimHeading():
            cells = [_paragraph(block.text, style.CLAIM), _state(block.status, style.CELL_RIGHT)]
            return _grid([cells], [0.77, 0.23], _FLUSH, before=7, after=2)
        case Table():
            return _table(block)
        case Picture():
            width, height = ImageReader(io.BytesIO(pictures[block.name])).getSize()
            wide = _WIDTH * block.share
            image = platypus.Image(io.BytesIO(pictures[block.name]), wide, wide * height / width)
            image.spaceBefore = image.spaceAfter = 6
            return image
        case Code():
            lines = (
                piece
                for line in block.text.expandtabs(4).splitlines()
                for piece in textwrap.wrap(line, _CODE_COLUMNS, subsequent_indent="    ↪ ") or [""]
            )
            return platypus.Preformatted("\n".join(lines), style.CODE)


def _particulars(pairs: Sequence[tuple[str, str]]) -> Any:
    labels = [_paragraph(label.upper(), style.LABEL) for label, _ in pairs]
    values = [_paragraph(value, style.CELL) for _, value in pairs]
    sizes = [max(len(label), min(len(value), 44)) + 6 for label, value in pairs]
    tight = [("TOPPADDING", (0, 0), (-1, -1), 0), ("BOTTOMPADDING", (0, 0), (-1, -1), 1)]
    return _grid([labels, values], [size / sum(sizes) for size in sizes], tight + _FLUSH, after=10)


def _verdict(paper: Paper) -> Any:
    ink, tint = style.COLOURS[paper.status]
    verdict = in_font(f"Verdict: {paper.status.label}", style.SANS_BOLD, ink)
    cell = [platypus.Paragraph(verdict, style.LEAD), platypus.Spacer(0, 4)]
    cell.append(platypus.Paragraph(_cited(paper.headline, style.LEAD), style.LEAD))
    panel: list[Any] = [
        ("BACKGROUND", (0, 0), (0, 0), HexColor(tint)),
        ("LINEBEFORE", (0, 0), (0, 0), 3, HexColor(ink), "butt"),
        *((f"{side}PADDING", (0, 0), (0, 0), 12) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", (0, 0), (0, 0), 9) for side in ("TOP", "BOTTOM")),
    ]
    return _grid([[cell]], [1], panel, after=2)


def _table(table: Table) -> Any:
    def is_figure(column: int) -> bool:
        return table.figures_from is not None and column >= table.figures_from

    def cell(column: int, value: Sentence | State) -> Any:
        look = style.CELL_RIGHT if is_figure(column) else style.CELL
        if not isinstance(value, Sentence):
            return _state(value, look)
        return platypus.Paragraph(_cited(value, look), look)

    head = [
        _paragraph(text, style.HEAD_RIGHT if is_figure(column) else style.HEAD)
        for column, text in enumerate(table.head)
    ]
    rows = [[cell(column, value) for column, value in enumerate(row)] for row in table.rows]
    rules: list[Any] = [
        ("LINEBELOW", (0, 0), (-1, 0), 0.7, HexColor(style.MUTED)),
        ("LINEBELOW", (0, 1), (-1, -1), 0.3, HexColor(style.RULE)),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("NOSPLIT", (0, 0), (-1, min(3, len(rows)))),
        ("NOSPLIT", (0, max(0, len(rows) - 2)), (-1, -1)),
    ]
    if table.marked:
        place = table.marked[1], table.marked[0] + 1
        rules.append(("BACKGROUND", place, place, HexColor(style.RULE)))
    if len(table.head) > _MANY_COLUMNS:
        rules += [(f"{side}PADDING", (1, 0), (-1, -1), 1) for side in ("LEFT", "RIGHT")]
    return _grid([head, *rows], table.widths, rules + _FLUSH, before=1, after=7, repeatRows=1)


def _grid(
    rows: list[list[Any]],
    shares: Sequence[float],
    commands: list[Any],
    before: float = 0,
    after: float = 0,
    **more: Any,
) -> Any:
    return platypus.Table(
        rows,
        [f"{100 * share}%" for share in shares],  # Page one is set wider when it has to be shrunk.
        style=[
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("FONT", (0, 0), (-1, -1), style.SANS),
            *commands,
        ],
        spaceBefore=before,
        spaceAfter=after,
        **more,
    )


def _state(state: State, look: Any) -> Any:
    label = in_font(f"●\xa0{state.label}", style.SANS_BOLD, style.COLOURS[status_of(state)][0])
    return platypus.Paragraph(label, look)


def _paragraph(text: str, look: Any) -> Any:
    return platypus.Paragraph(marked_up(text, look.fontName), look)


def _cited(sentence: Sentence, look: Any) -> str:
    """In brackets, since a raised number after a figure reads as a power."""
    markup = marked_up(sentence.text, look.fontName)
    if not sentence.sources:
        return markup
    runs = [
        [n for _, n in run]
        for _, run in groupby(enumerate(sentence.sources), lambda p: p[1] - p[0])
    ]
    numbers = ",\xa0".join(
        f"{run[0]}–{run[-1]}" if run[2:] else ",\xa0".join(map(str, run)) for run in runs
    )
    return (
        f'{markup}\xa0<font name="{style.SANS}" size="6.5" color="{style.MUTED}">[{numbers}]</font>'
    )
