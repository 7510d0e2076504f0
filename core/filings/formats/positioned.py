"""HTML that was made from printed pages: no tables, only pieces of text each put at a point."""

import re

from core.filings.formats.typeset import TypeLine, Word
from core.filings.layout import Paragraph

_USUAL_SIZE = 10
# The widths are only estimated, so cells must be further apart than in a PDF to count as two.
CELL_GAP = 0.9


def piece_at(paragraph: Paragraph, left: float, top: float) -> TypeLine:
    size = paragraph.size or _USUAL_SIZE
    words: list[Word] = []
    waiting = list(reversed(paragraph.tags))
    for match in re.finditer(r"\S+", paragraph.text):
        right = left + size * sum(map(_width, match[0]))
        tags = []
        while waiting and (waiting[-1].offset < match.end() or match.end() == len(paragraph.text)):
            tags.append(waiting.pop())
        words.append(Word(match[0], left, right, tuple(tags)))
        left = right + size * _width(" ")
    return TypeLine(words, top, size, paragraph.bold, paragraph.italic)


def _width(character: str) -> float:
    """In sizes of the type, about as in Times."""
    if character.isdigit() or character == "$":
        return 0.5
    return 0.65 if character.isupper() else 0.43 if character.isalpha() else 0.27
