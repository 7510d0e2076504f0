"""The smallest things that a search can find: sentences and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.filings.document import Document, Passage, PassageKind, SectionKind
from core.text.sentences import sentence_spans
from core.text.units import SYMBOLS

_LONGEST_UNIT = 900
"""Characters. A longer sentence is a list run together, and is cut at its semicolons."""

_EMBEDDED_WORDS = 48  # Embedding time grows with length, and a sentence names its subject early.
_LETTERS = re.compile(r"[^\W\d_]{2}")
_SCALE_NOTE = re.compile(r"\([^()\d]{1,120}\)")
_NUMBERED = re.compile(r"(?:item|note|part) [\dIV]", re.IGNORECASE)
_CELL = re.compile(rf"(?<!\S)[{SYMBOLS}(−–—-]*\s?[\d.,]*\s?[%)]*(?!\S)")


@dataclass(frozen=True, slots=True)
class Unit:
    start: int
    end: int
    passage: Passage

    @property
    def is_row(self) -> bool:
        return self.passage.kind is PassageKind.ROW


def units_of(document: Document) -> list[Unit]:
    """A filing's sentences and rows in order, without contents, furniture or mere titles."""
    return [
        Unit(passage.start + start, passage.start + end, passage)
        for passage in document.passages
        if document.sections[passage.section].kind is not SectionKind.CONTENTS
        for start, end in _spans(passage, document.quote(passage))
    ]


def gist(document: Document, unit: Unit) -> str:
    """What is embedded. A row goes without its figures, so next quarter's has the same vector."""
    text = document.text[unit.start : unit.end]
    if unit.is_row:
        topic = unit.passage.heading.rpartition(" › ")[2]
        text = f"{topic}: {_CELL.sub('', text)}"
    return " ".join(text.split()[:_EMBEDDED_WORDS])


def _spans(passage: Passage, text: str) -> Iterator[tuple[int, int]]:
    if passage.kind is PassageKind.ROW:
        yield from _bounded(text, 0, len(text))
    elif _SCALE_NOTE.fullmatch(text):
        return
    elif passage.kind is PassageKind.PROSE or (
        # The title of a risk factor or the headline of a release states something.
        passage.kind is PassageKind.HEADING and _is_statement(text)
    ):
        for start, end in sentence_spans(text):
            if _LETTERS.search(text, start, end):
                yield from _bounded(text, start, end)


def _is_statement(heading: str) -> bool:
    words = len(heading.split())
    return not _NUMBERED.match(heading) and (words >= 8 or (words >= 4 and heading.endswith(".")))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > _LONGEST_UNIT:
        low, high = start + _LONGEST_UNIT // 3, start + _LONGEST_UNIT
        cuts = (text.rfind(mark, low, high) + len(mark) - 1 for mark in ("; ", ", ", " "))
        cut = next((cut for cut in cuts if cut >= low), high)
        yield start, cut
        start = cut + text[cut].isspace()
    if start < end:
        yield start, end
