"""The guides that a release, a call or a report gives."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from core.evidence.recent import per_document
from core.filings.citation import Citation, cite
from core.filings.document import Document, Passage, PassageKind, SectionKind
from core.filings.prose.clauses import is_anothers
from core.guidance.guide import Change, Guide, Range
from core.guidance.reading.drafts import Draft
from core.guidance.reading.periods import NOT_GUIDED, SEVERAL, Horizon
from core.guidance.reading.place import LONGEST_HEADING, TURNS, Place
from core.guidance.reading.rows import find_rows
from core.guidance.reading.sentences import read_sentence
from core.guidance.reading.statements import statements
from core.text.numbers import in_digits
from core.text.sentences import sentence_spans
from core.text.units import DOLLARS

_HINTS = (
    "expect", "anticipat", "guid", "outlook", "forecast", "project", "target", " plan to", " sees ",
    " looking for ", " on track for ",
)  # fmt: skip
_IS_A_SENTENCE = re.compile(
    r"(?i)\b(?:is|are|was|were|be|will|expects?|anticipates?|compared|versus|which|representing|"
    r"from(?= \W?\d)|previously|to (?:grow|increase|decline|decrease|range))\b|"
    r"(?:percent|%) (?:increase|decline|growth) in\b|"
    r"(?<!decline )(?<!increase )(?<!decrease )\bof (?:\w+ ){0,2}[~($€£+-]*\d|[a-z%\d]\.$"
)
_GOES_ON = re.compile(r" (?:will|should) ")
_SILENT = (SectionKind.RISK_FACTORS, SectionKind.LEGAL, SectionKind.CONTENTS)
_IN_A_REPORT = (SectionKind.MDA, SectionKind.BUSINESS, SectionKind.OTHER)
_LONGEST_SENTENCE = 700
_HAS_AN_AMOUNT = re.compile(r"[$€£¥%]|illion|per ?cent|points|cents|flat")


@per_document(keep=64)
def guides_of(document: Document) -> tuple[Guide, ...]:
    """In reading order, and each once. `prior` and `change` are what the document itself says."""
    reader = _Reader(document)
    return _distinct(guide for passage in document.passages for guide in reader.read(passage))


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._horizon = Horizon(document)
        self._place = Place(document, self._horizon)
        self._dollar = _dollar(document)

    def read(self, passage: Passage) -> Iterator[Guide]:
        document, place = self._document, self._place
        kind = document.sections[passage.section].kind
        is_silent = kind not in _IN_A_REPORT if document.is_periodic else kind in _SILENT
        if is_silent or passage.kind is PassageKind.FURNITURE:
            return
        text = document.quote(passage)
        place.enter(passage, text)
        if place.setting.in_outlook and not _is_prose(passage, text):
            if rows := find_rows(text):
                for row in rows:
                    drafts = [each for each in place.grid.read(row, place.setting) if each.period]
                    yield from self._guides(drafts, self._cite(passage, row.start, row.end))
                return
            if len(text) < LONGEST_HEADING:
                place.grid.head(text)
        if self._may_guide(text):
            for start, end in sentence_spans(text):
                if end - start < _LONGEST_SENTENCE and self._may_guide(text[start:end]):
                    yield from self._sentence(self._cite(passage, start, end))

    def _may_guide(self, text: str) -> bool:
        """A quick test, which spares most of a 10-K from being read."""
        place, lower = self._place, text.lower()
        if place.setting.in_outlook or place.setting.last:
            return True
        if not self._document.is_periodic:
            if " range " in lower or (place.setting.period and _GOES_ON.search(lower)):
                return True
        elif not (
            _HAS_AN_AMOUNT.search(lower) or "guid" in lower or "outlook" in lower or ":" in lower
        ):
            return False
        return any(hint in lower for hint in _HINTS) or bool(place.is_call and TURNS.search(text))

    def _cite(self, passage: Passage, start: int, end: int) -> Citation:
        return cite(self._document, passage, (passage.start + start, passage.start + end))

    def _sentence(self, citation: Citation) -> list[Guide]:
        text, setting = citation.quote, self._place.setting
        masked, periods = self._horizon.mask(in_digits(text))
        drafts = [
            each
            for each in read_sentence(masked, periods, setting)
            if each.period or (setting.in_outlook and each.name.measure)
        ]
        guides = self._guides(drafts, citation)
        document = self._document
        if guides and not (document.is_periodic and is_anothers(text, document.company)):
            self._place.after_guides(text, drafts)
            return guides
        guides = list(self._statements(masked, periods, citation))
        self._place.after_words(text)
        return guides

    def _statements(
        self, masked: str, periods: dict[str, str | None], citation: Citation
    ) -> Iterator[Guide]:
        setting = self._place.setting
        ahead = set(periods.values()) - {None, NOT_GUIDED}
        implied = ahead.pop() if len(ahead) == 1 else setting.period if setting.in_outlook else None
        for name, mark, change in statements(masked):
            period = periods.get(mark) or implied
            is_vague = self._document.is_periodic and not (period or change is Change.WITHDRAWN)
            if period != NOT_GUIDED and not is_vague:
                yield Guide(
                    measure=name.key,
                    label=name.label,
                    part=name.part,
                    basis=name.basis,
                    period=None if period == SEVERAL else period,
                    range=Range(),
                    unit=None,
                    change=change,
                    citations=(citation,),
                )

    def _guides(self, drafts: list[Draft], citation: Citation) -> list[Guide]:
        # A report's "outlook" runs on into plants, products and the economy.
        wanted = (each for each in drafts if each.name.measure or not self._document.is_periodic)
        return [guide for each in wanted if (guide := each.guide(citation, self._dollar))]


def _is_prose(passage: Passage, text: str) -> bool:
    if passage.kind in (PassageKind.ROW, PassageKind.TABLE_HEAD):
        return bool(re.search(r"(?i)\b(?:is|are|expects?) ", text))
    return bool(_IS_A_SENTENCE.search(text))


def _dollar(document: Document) -> str:
    """The currency that a bare "$" stands for."""
    units = Counter(fact.unit for fact in document.facts[:500] if fact.unit in DOLLARS)
    return units.most_common(1)[0][0] if units else "usd"


def _distinct(guides: Iterable[Guide]) -> tuple[Guide, ...]:
    """Each guide once, in the telling that says most. Words alone yield to numbers."""
    kept: dict[tuple[object, ...], Guide] = {}
    guides = list(guides)
    # A speaker may round off "excluding the extra week", and give the reported range later.
    qualified = {(_subject(guide), guide.range) for guide in guides if guide.basis != "gaap"}
    for guide in guides:
        key = (*_subject(guide), guide.basis, guide.movement, guide.unit)
        first = kept.setdefault(key, guide)
        if first.range != guide.range:
            is_loose = first.basis == "gaap" and (_subject(first), first.range) in qualified
            kept[key] = guide if is_loose else first
        elif guide.prior and not first.prior:
            citations = (*first.citations, *guide.citations)
            kept[key] = first.but(prior=guide.prior, change=guide.change, citations=citations)
        elif not first.change:
            kept[key] = first.but(change=guide.change)
    return _numbers_first(list(kept.values()))


def _numbers_first(guides: list[Guide]) -> tuple[Guide, ...]:
    numbered = {_subject(guide) for guide in guides if guide.unit}
    # Words that name no period are of a guide whose numbers tell the same.
    told = {(*_subject(guide)[:2], None, guide.change) for guide in guides if guide.unit}
    said = {(*_subject(g), g.basis): g.change for g in guides if not g.unit}
    return tuple(
        guide.but(change=guide.change or said.get((*_subject(guide), guide.basis)))
        for guide in guides
        if guide.unit
        or not (_subject(guide) in numbered or (*_subject(guide), guide.change) in told)
    )


def _subject(guide: Guide) -> tuple[str, str, str | None]:
    return guide.measure or guide.label.casefold(), guide.part.casefold(), guide.period
