"""What management itself says moved a line: "Services net sales rose, due primarily to …"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.evidence.recent import per_document
from core.filings.document import Document, Passage, PassageKind, SectionKind
from core.text.sentences import sentence_spans

_LONGEST = 700
_MOVES = re.compile(
    r"(?P<subject>[^;:]{3,120}?)(?:,? (?:for|in|during) the [^,;]{5,45}?)?\s"
    r"(?:(?:was|were|has|have|also)\s)*(?:(?:in|de)creased|grew|rose|fell|declined|improved|"
    r"expanded|contracted|up|down|unchanged|(?:was|were|of) \$?\d)"
)
_CAUSE = re.compile(
    r"\b(?:due (?:\w+ )?to|driven (?:\w+ )?by|because of|reflect(?:s|ed|ing)|attributable to|"
    r"result(?:ed|ing)? (?:of|from)|led by|fueled by|primarily from|drivers? (?:of|w\w+))\b"
)
# "The increase was due to …" is about the sentence before it.
_REFERS_BACK = re.compile(
    r"(?:T|On an? [\w -]{3,30} basis, t)h(?:is|ese|e) (?:[\w-]+ ){0,5}?"
    r"(?:(?:in|de)crease|growth|decline|improvement|change|drivers?)"
)
_LEAD_IN = re.compile(
    r"(?i)^\W*(?:(?:as a percent\w* of|for|in|during) [^,]{3,60}, )?(?:our |the |total )*"
)
_TO_DATE = re.compile(r"(?i)(?:six|nine) months|first half|year.to.date")
_THE_QUARTER = re.compile(r"(?i)three months|quarter|1[2-4] weeks")


class Explanation(NamedTuple):
    subject: str
    """The words for what moved."""
    passage: Passage
    span: tuple[int, int]
    """From the sentence that tells of the move to the one that gives its cause."""


@per_document(keep=8)
def explanations(document: Document) -> tuple[Explanation, ...]:
    """In reading order. Those of the year to date are left out, since a quarter is asked about."""
    return tuple(
        found
        for passage in document.passages
        if passage.kind is PassageKind.PROSE
        if not document.is_periodic or document.sections[passage.section].kind is SectionKind.MDA
        for found in _in_passage(passage, document.quote(passage))
    )


def _in_passage(passage: Passage, text: str) -> Iterator[Explanation]:
    moved, opening = None, 0
    for start, end in sentence_spans(text) if _CAUSE.search(text) else ():
        sentence = text[start:end]
        if not (moved and _REFERS_BACK.match(sentence)):
            moved, opening = _MOVES.match(_LEAD_IN.sub("", sentence)), start
        said = text[opening:end]
        dated = f"{passage.heading} {said}"
        is_to_date = _TO_DATE.search(dated) and not _THE_QUARTER.search(dated)
        if moved and _CAUSE.search(sentence) and not is_to_date and len(said) <= _LONGEST:
            span = passage.start + opening, passage.start + end
            yield Explanation(moved["subject"], passage, span)
