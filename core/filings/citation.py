"""An exact slice of a filing, with what a reader needs to place it."""

import re
from collections import Counter
from typing import Any

from pydantic import model_validator

from core.filings.document import Document, Fact, Passage, PassageKind, SectionKind
from core.filings.words.when import read_when
from core.record import Record
from core.text.sentences import sentence_spans

_LONGEST_QUOTE = 1500
_LONGEST_HEADING = 80
_COMPARED = re.compile(r"(?i)\W|\b(?:compared|to|with|versus|vs)\b")
_FIGURE_4 = re.compile(r"[$€£¥]\s?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*%|\d+(?:[.,]\d+)+")
_PERIOD_4 = re.compile(r"\b(?:20\d\d|\w+ months|\w+ quarter|Q[1-4]|[A-Z][a-z]+ \d\d?,)")


class Citation(Record):
    quote: str
    """Equal to `Document.text[start:end]`."""
    start: int
    end: int
    section: str
    heading: str = ""
    """What a discussion of results stands under, since it may name its segment only there."""
    page: int | None = None
    context: str = ""
    """A table row's headings and scale, or a transcript's speaker."""
    filing: str
    """The digest of the document that it is from."""
    form: str | None = None
    new: bool | None = None
    """True if any word or figure differs from the baseline. None without a baseline."""
    was: str | None = None
    """How the baseline put it, where it was reworded."""
    revised: bool = False
    """Whether it gives another amount than `was` did for the same period, as new guidance does."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_4(cls, stored: Any) -> Any:
        """Format 4 did not keep `revised`. Its cards judged by this rule, and must not change."""
        if not isinstance(stored, dict) or "revised" in stored or not stored.get("was"):
            return stored
        was, now = stored["was"], stored["quote"]
        is_row = re.search(r"\d", stored.get("context", ""))
        same_period = set(_PERIOD_4.findall(now)) <= set(_PERIOD_4.findall(was))
        dropped = Counter(_FIGURE_4.findall(was)) - Counter(_FIGURE_4.findall(now))
        return stored | {"revised": bool(dropped and same_period and not is_row)}

    @property
    def is_row(self) -> bool:
        """A row's context names its periods, and a transcript's only its speaker."""
        return any(character.isdigit() for character in self.context)

    @property
    def place(self) -> str:
        return " · ".join(filter(None, (self.section, self.heading)))

    def within(self, other: "Citation") -> bool:
        return self.filing == other.filing and other.start <= self.start and self.end <= other.end


def cite(document: Document, passage: Passage, span: tuple[int, int] | None = None) -> Citation:
    """Cite a passage or, placed as it is, a `span` of the text that begins within it."""
    start, end = span or (passage.start, passage.end)
    return Citation(
        quote=document.text[start:end],
        start=start,
        end=end,
        section=document.sections[passage.section].title,
        heading=_heading(document, passage, document.text[start:end]),
        page=passage.page,
        context=passage.context,
        filing=document.digest,
        form=document.form,
    )


def _heading(document: Document, passage: Passage, quote: str) -> str:
    """The nearest that says more than a period, and that the quote does not say itself."""
    is_discussion = document.sections[passage.section].kind in (SectionKind.MDA, SectionKind.OTHER)
    if not (is_discussion and passage.kind is PassageKind.PROSE):
        return ""
    for heading in reversed(passage.heading.split(" › ")):
        adds = len(heading) <= _LONGEST_HEADING and heading.casefold() not in quote.casefold()
        if adds and _COMPARED.sub("", read_when(heading).rest):
            return heading
    return ""


def cite_fact(document: Document, fact: Fact) -> Citation:
    """Cite a figure's row or paragraph or, in a long speech, its sentence."""
    passage = document.passages[fact.passage or 0]
    if passage.end - passage.start > _LONGEST_QUOTE and fact.offset is not None:
        for start, end in sentence_spans(document.quote(passage)):
            if passage.start + end > fact.offset:
                return cite(document, passage, (passage.start + start, passage.start + end))
    return cite(document, passage)
