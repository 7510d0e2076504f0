"""PDF, by the text and the position of its words."""

import ctypes
import math
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import pairwise, takewhile
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.errors import BadInput
from core.filings.document import MAX_PAGES
from core.filings.formats.plain import read_lines
from core.filings.formats.typeset import TypeLine, Word, gather, on_baselines
from core.filings.layout import Block, Layout
from core.filings.words.when import split_periods
from core.text.decode import squash

# PDFium may be used by one thread at a time.
_LOCK = threading.Lock()
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|[-,]bd")
_ITALIC = re.compile(rb"(?i)italic|oblique|-it\b")
# The share of a line's height that is below its baseline.
_DESCENT = 0.2
# How far, in points, a column may begin above its first long line.
_SLACK = 30
_FIGURE = re.compile(r"\(?\$?\(?-?\d{1,3}(?:,\d{3})*(?:\.\d+)?\)?%?\)?|\$")
_WIDEST_TYPED_GAP = 60
_CELL_GAP = 0.6
# A page with fewer characters than this is a picture, perhaps with a stamp on it.
_SPARSE = 40
_AGAIN = "Download it again, or upload the HTML filing from EDGAR."


Gather = Callable[[list[TypeLine], int], list[Block]]
"""Makes blocks of one column's lines, given the number of their page."""


def read_pdf(data: bytes, blocks_of: Gather | None = None, most_pages: int = MAX_PAGES) -> Layout:
    if b"%%EOF" not in data[-4096:] and b"%%EOF" not in data.rstrip(b"\0 \r\n")[-4096:]:
        raise BadInput(f"is a PDF that was cut short. {_AGAIN}")
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            return Layout(_read_pages(document, blocks_of or _blocks, most_pages), paged=True)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise BadInput(
                "is a PDF that needs a password to open. Save a copy without one and upload that."
            ) from None
        raise BadInput(f"is a damaged PDF. {_AGAIN}") from None


def _read_pages(document: Any, blocks_of: Gather, most_pages: int) -> list[Block]:
    if len(document) > most_pages:
        raise BadInput(
            f"has {len(document):,} pages, and the limit is {most_pages:,}. "
            "Upload the report without its exhibits."
        )
    blocks: list[Block] = []
    with_text = letters = characters = 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text_page:
            reader = _PageReader(text_page)
            with_text += len(reader.text) >= _SPARSE
            letters += len(re.findall(r"[A-Za-z0-9]", reader.text[:300]))
            characters += len(reader.text[:300])
            for column in _columns(list(reader.pieces()), page.get_width()):
                blocks += blocks_of(on_baselines(column), number)
    if not blocks or with_text < len(document) / 10:
        raise BadInput(
            "is a scanned PDF: its pages are pictures, with no text to read. "
            "Upload the HTML filing from EDGAR, or run the PDF through OCR first."
        )
    if letters < characters / 4:
        raise BadInput(
            "is a PDF whose text cannot be read as English: its fonts may hide which letters they "
            "draw. Upload the HTML filing from EDGAR, or run the PDF through OCR first."
        )
    return blocks


def _blocks(lines: list[TypeLine], page: int) -> list[Block]:
    if not _has_typed_rows(lines):
        return gather(lines, page, _CELL_GAP)
    # Where the figures fall on the page then means nothing, so it is read as plain text is.
    typed = [lines[0].text]
    for above, line in pairwise(lines):
        typed += ["", line.text] if line.top - above.top > 2.2 * line.size else [line.text]
    return read_lines("\n".join(typed), page)


def _has_typed_rows(lines: list[TypeLine]) -> bool:
    """Whether rows' figures follow their labels after a few spaces, and are not in columns."""
    gaps, ends = [], []
    for line in lines:
        figures = list(takewhile(lambda word: _FIGURE.fullmatch(word.text), reversed(line.words)))
        if 1 < len(figures) < len(line.words):
            gaps.append(figures[-1].left - line.words[-len(figures) - 1].right)
            ends.append(round(line.right / 3))
    ragged = len(set(ends)) > 0.6 * len(ends)
    is_headed = any(split_periods(line.text) for line in lines) if ends and ragged else False
    return is_headed and max(gaps) < _WIDEST_TYPED_GAP and (len(ends) > 1 or len(lines) < 8)


class _PageReader:
    """Asks PDFium about as few characters as it can, since each is a call through ctypes."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page.raw
        count = max(0, text_page.count_chars())
        self.text: str = text_page.get_text_range(errors="replace") if count else ""
        if len(self.text) != count:
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self.text = "".join(
                "\ufffe" if code == 2 else chr(code) if 0 < code < 0xD800 else " " for code in codes
            )
        self._rect = raw.FS_RECTF()
        self._name = ctypes.create_string_buffer(128)
        word = _WORD.search(self.text, count // 2)
        angle = raw.FPDFText_GetCharAngle(self._page, word.start()) if word else 0
        self._turns = round(max(angle, 0) / (math.pi / 2)) % 4

    def _box(self, index: int) -> tuple[float, float, float, float]:
        """Left, right, the baseline's depth and the height, as the text is read."""
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._page, index, rect)
        left, right, top, foot = rect.left, rect.right, -rect.top, -rect.bottom
        for _ in range(self._turns):
            left, right, top, foot = top, foot, -right, -left
        return left, right, foot - _DESCENT * (foot - top), foot - top

    def _font(self, index: int) -> tuple[bool, bool]:
        self._name[0] = b"\0"
        raw.FPDFText_GetFontInfo(self._page, index, self._name, 128, None)
        name = self._name.value
        return bool(_BOLD.search(name)), bool(_ITALIC.search(name))

    def pieces(self) -> Iterator[TypeLine]:
        """Runs of words on one baseline, in the order that they are drawn."""
        for line in _LINE.finditer(self.text):
            text = line[0].rstrip()
            start, last = line.start(), line.start() + len(text) - 1
            left, _, depth, height = self._box(start)
            _, right, end_depth, end_height = self._box(last)
            bold, italic = self._font(start)
            if bold or italic:
                still = self._font(max(start, last - 1))
                bold, italic = bold and still[0], italic and still[1]
            is_level = abs(depth - end_depth) < 1 and abs(height - end_height) < 1
            if is_level and _is_prose(text, (right - left) / max(height, 1)):
                if clean := squash(text.replace("\ufffe", "-")):
                    yield TypeLine([Word(clean, left, right)], depth, height / 1.12, bold, italic)
            else:
                yield from self._by_word(start, last + 1, bold, italic)

    def _by_word(self, start: int, end: int, bold: bool, italic: bool) -> Iterator[TypeLine]:
        piece: TypeLine | None = None
        for match in _WORD.finditer(self.text, start, end):
            text = squash(match[0].replace("\ufffe", "-"))
            if not text:
                continue
            left, right, depth, height = self._box(match.start())
            if len(match[0]) > 1:
                right = max(right, self._box(match.end() - 1)[1])
            size = height / 1.12
            if piece and abs(depth - piece.top) < 0.3 * (size + piece.size) and left >= piece.left:
                piece.words.append(Word(text, left, right))
                if size > piece.size and len(piece.words) == 2:
                    piece.top, piece.size = depth, size
                continue
            if piece:
                yield piece
            piece = TypeLine([Word(text, left, right)], depth, size, bold, italic)
        if piece:
            yield piece


def _is_prose(text: str, width_in_heights: float) -> bool:
    """Whether a line is words set close, with no room in it for columns."""
    tail = text[-14:]
    has_figures = sum(map(str.isdigit, tail)) > 2 or tail[-1] in "0123456789)%—"
    return len(text) > 50 and not has_figures and 0 < width_in_heights < 0.46 * len(text)


def _columns(pieces: list[TypeLine], width: float) -> list[list[TypeLine]]:
    """The page whole; or, if its prose is set in two columns, in the order that they are read."""
    middle = width / 2
    long = [p for p in pieces if sum(len(word.text) + 1 for word in p.words) > 40]
    left = [piece for piece in long if piece.right < middle + 10]
    right = [p for p in long if p.left > middle - 10 and sum(map(str.isalpha, p.text)) > 30]
    if min(len(left), len(right)) < 6:
        return [pieces]
    top, foot = min(p.top for p in right) - _SLACK, max(p.top for p in right) + _SLACK / 6
    crossing = [p.top for p in pieces if p.left < middle - 10 and p.right > middle + 10]
    top = max([top, *[depth + 1 for depth in crossing if depth < top + _SLACK]])
    above = [piece for piece in pieces if piece.top < top]
    below = [piece for piece in pieces if piece.top > foot]
    first = [p for p in pieces if top <= p.top <= foot and p.left <= middle - 10]
    second = [p for p in pieces if top <= p.top <= foot and p.left > middle - 10]
    # What is below the second column is the rest of the first, unless it spans the page.
    if any(depth > foot for depth in crossing):
        return [above, first, second, below]
    return [above, first + below, second]
