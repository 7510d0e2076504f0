"""The guides that a release, a call or a report gives."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from core.evidence.recent import per_document
from core.filings.citation import cite
from core.filings.cover import TRANSCRIPT
from core.filings.document import Document, Passage, PassageKind, SectionKind
from core.filings.words.when import PERIOD_WORDS
from core.guidance.guide import Change, Guide, Range
from core.guidance.reading.drafts import Draft
from core.guidance.reading.names import basis_in, part_in
from core.guidance.reading.periods import NOT_GUIDED, SEVERAL, Horizon
from core.guidance.reading.rows import Grid, Row, find_rows
from core.guidance.reading.sentences import LOOKS_AHEAD, Setting, read_sentence
from core.guidance.reading.statements import change_said, statements
from core.text.numbers import in_digits
from core.text.sentences import sentence_spans
from core.text.units import DOLLARS

_OUTLOOK = re.compile(
    r"(?i)\b(?:outlook|guidance|(?:financial|business|\d{4}) (?:targets|expectations|forecast))\b"
)
_NO_OUTLOOK = re.compile(
    r"(?i)accounting|adopted|authoritative|rating|economic|industry|market|long[ -]term|\btax\b|"
    r"\b(?:reports|announces|delivers|posts)\b|results(?! of)|forward.looking statements"
)
_WORTH_READING = re.compile(
    r"xpect|nticipat|uid(?:anc|e|ing)|utlook|orecast|roject|arget| plan| sees "
)
_IS_A_SENTENCE = re.compile(
    r"(?i)\b(?:is|are|was|were|be|will|expects?|anticipates?|compared|versus|which|representing|"
    r"from(?= \W?\d)|previously|to (?:grow|increase|decline|decrease|range))\b|"
    r"(?:percent|%) (?:increase|decline|growth) in\b|"
    r"(?<!decline )(?<!increase )(?<!decrease )\bof (?:\w+ ){0,2}[~($€£+-]*\d|[a-z%\d]\.$"
)
_TURNS = re.compile(r"(?i)\b(?:turning|shifting|moving|looking|outlook|guidance)\b")
_BULLET = re.compile(r"[•·▪●◦o*–-] ")
_SILENT = (SectionKind.RISK_FACTORS, SectionKind.LEGAL, SectionKind.CONTENTS)
_IN_A_REPORT = (SectionKind.MDA, SectionKind.BUSINESS, SectionKind.OTHER)
_LONGEST_HEADING = 130
_LONGEST_SENTENCE = 700


@per_document(keep=64)
def guides_of(document: Document) -> tuple[Guide, ...]:
    """In reading order, and each once. `prior` and `change` are what the document itself says."""
    reader = _Reader(document)
    return _distinct(guide for passage in document.passages for guide in reader.read(passage))


class _Reader:
    """Goes through the passages in order, keeping what each says of those after it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._horizon = Horizon(document)
        self._dollar = _dollar(document)
        self._is_call = document.form == TRANSCRIPT
        self._place: tuple[str, str] | None = None
        self._section = Setting()
        """What the headings say."""
        self._setting = Setting()
        """That, and what the sentences since have added."""
        self._grid = Grid(self._horizon)
        self._table: int | None = None

    def read(self, passage: Passage) -> Iterator[Guide]:
        document = self._document
        kind = document.sections[passage.section].kind
        is_silent = kind not in _IN_A_REPORT if document.is_periodic else kind in _SILENT
        if is_silent or passage.kind is PassageKind.FURNITURE:
            return
        text = document.quote(passage)
        self._enter(passage, text)
        if not (self._setting.in_outlook or self._setting.last or _WORTH_READING.search(text)):
            return
        if self._setting.in_outlook and not self._is_call and not _is_prose(passage, text):
            if rows := find_rows(text):
                yield from self._rows(passage, rows)
                return
            if len(text) < _LONGEST_HEADING:
                self._grid.head(text)
        if passage.kind is not PassageKind.ROW or self._setting.in_outlook:
            for start, end in sentence_spans(text):
                yield from self._sentence(passage, passage.start + start, passage.start + end)

    def _enter(self, passage: Passage, text: str) -> None:
        """Start afresh under a new heading, with a new speaker, and where a table begins."""
        place = passage.heading, passage.context if self._is_call else ""
        if place != self._place:
            self._place = place
            self._section = self._under(passage.heading, text)
            self._setting = replace(self._section)
            self._grid = Grid(self._horizon)
        elif passage.table != self._table and self._grid.has_rows and self._table is not None:
            self._setting, self._grid = replace(self._section), Grid(self._horizon)
        elif self._setting.in_outlook > self._section.in_outlook and _ends_a_list(passage, text):
            self._setting = replace(self._section)
        self._table = passage.table
        is_title = passage.kind is not PassageKind.ROW and len(text) < _LONGEST_HEADING
        if is_title and not self._setting.in_outlook and self._is_title(passage, text):
            self._setting = Setting(self._horizon.named_in(text), in_outlook=True)
            self._grid = Grid(self._horizon, self._headings_above(passage))

    def _is_title(self, passage: Passage, text: str) -> bool:
        """Whether a line that was not set as a heading opens an outlook."""
        if self._is_call or not _OUTLOOK.search(text) or text.endswith("."):
            return False
        if passage.kind is PassageKind.TABLE_HEAD:
            return not re.search(r"(?i)accounting|rating|adopt", text)
        return _is_outlook(text) and len(text.split()) < 9 and not _BULLET.match(text)

    def _headings_above(self, passage: Passage) -> list[str]:
        lines: list[str] = []
        for above in reversed(self._document.passages[max(0, passage.id - 4) : passage.id]):
            if above.kind is not PassageKind.TABLE_HEAD or above.table != passage.table:
                break
            lines.insert(0, self._document.quote(above))
        return lines

    def _under(self, heading: str, text: str) -> Setting:
        titles = heading.split(" › ")
        at = next((at for at, title in enumerate(titles) if _is_outlook(title)), None)
        last = titles[-1]
        if at is None:
            # "Full Year 2025", or a line of column headings, may be set as the outlook's equal.
            period = self._horizon.named_in(last) if self._section.in_outlook else None
            if period in (None, NOT_GUIDED) or part_in(PERIOD_WORDS.sub("", last)):
                return Setting()
            return Setting(period, in_outlook=True)
        named = [period for title in titles[at:] if (period := self._horizon.named_in(title))]
        part = part_in(PERIOD_WORDS.sub("", last)) if at < len(titles) - 1 else ""
        if _OUTLOOK.search(last):
            part = ""
        return Setting(
            named[-1] if named else self._section.period if self._section.in_outlook else None,
            part,
            "" if "econcil" in last.lower() or " and " in last else basis_in(last),
            in_outlook=not re.match(r"(?i)about|conference|webcast|forward|caution|safe", last),
        )

    def _rows(self, passage: Passage, rows: list[Row]) -> Iterator[Guide]:
        for row in rows:
            span = passage.start + row.start, passage.start + row.end
            drafts = self._grid.read(row, self._setting)
            yield from self._guides((each for each in drafts if each.period), passage, span)

    def _sentence(self, passage: Passage, start: int, end: int) -> Iterator[Guide]:
        text, setting = self._document.text[start:end], self._setting
        is_wanted = setting.in_outlook or setting.last or _WORTH_READING.search(text)
        if len(text) > _LONGEST_SENTENCE or not (
            is_wanted or (self._is_call and _TURNS.search(text))
        ):
            return
        masked, periods = self._horizon.mask(in_digits(text))
        drafts = read_sentence(masked, periods, setting)
        drafts = [
            each for each in drafts if each.period or (setting.in_outlook and each.name.measure)
        ]
        guides = list(self._guides(drafts, passage, (start, end)))
        yield from guides
        if not guides:
            yield from self._statements(masked, periods, passage, (start, end))
        setting.last = drafts[0] if guides else None
        self._carry(text, masked, drafts if guides else [])

    def _carry(self, text: str, masked: str, drafts: list[Draft]) -> None:
        """Keep the period of a guide or of an introduction for the sentences after it."""
        setting = self._setting
        if drafts:
            # A list's introduction outranks an item's own period.
            if not (setting.in_outlook and setting.period and _BULLET.match(text)):
                setting.period = drafts[-1].period
            return
        introduces = text.endswith(":") or re.search(r"(?i)\b(?:follow(?:s|ing)|below)\b", text)
        if not (
            _TURNS.search(text) or (introduces and (setting.in_outlook or LOOKS_AHEAD.search(text)))
        ):
            return
        period = self._horizon.named_in(text)
        if period and (period != NOT_GUIDED or text.endswith(":")):
            setting.period = period
        if introduces and not self._is_call:
            is_ahead = period not in (None, NOT_GUIDED) and LOOKS_AHEAD.search(text)
            setting.in_outlook = setting.in_outlook or bool(is_ahead)
            setting.change = Change.KEPT if change_said(masked) is Change.KEPT else None
            self._grid = Grid(self._horizon)

    def _statements(
        self, masked: str, periods: dict[str, str | None], passage: Passage, span: tuple[int, int]
    ) -> Iterator[Guide]:
        for name, mark, change in statements(masked):
            ahead = set(periods.values()) - {None, NOT_GUIDED}
            period = periods.get(mark) or (ahead.pop() if len(ahead) == 1 else None)
            period = period or (self._setting.period if self._setting.in_outlook else None)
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
                    citations=(cite(self._document, passage, span),),
                )

    def _guides(
        self, drafts: Iterable[Draft], passage: Passage, span: tuple[int, int]
    ) -> Iterator[Guide]:
        for draft in drafts:
            if guide := draft.guide(cite(self._document, passage, span), self._dollar):
                yield guide


def _is_outlook(title: str) -> bool:
    return bool(_OUTLOOK.search(title)) and not _NO_OUTLOOK.search(title)


def _is_prose(passage: Passage, text: str) -> bool:
    if passage.kind in (PassageKind.ROW, PassageKind.TABLE_HEAD):
        return bool(re.search(r"(?i)\b(?:is|are|expects?) ", text))
    return bool(_IS_A_SENTENCE.search(text))


def _ends_a_list(passage: Passage, text: str) -> bool:
    """Whether it is a paragraph that is no part of the list or table that was introduced."""
    is_long = len(text) > 2 * _LONGEST_HEADING and len(sentence_spans(text)) > 1
    return passage.kind is PassageKind.PROSE and is_long and not _BULLET.match(text)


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
        elif (guide.prior or guide.change) and not first.prior:
            kept[key] = guide
    numbered = {_subject(guide) for guide in kept.values() if guide.unit}
    said = {(*_subject(g), g.basis): g.change for g in kept.values() if not g.unit}
    return tuple(
        guide.but(change=guide.change or said.get((*_subject(guide), guide.basis)))
        for guide in kept.values()
        if guide.unit or _subject(guide) not in numbered
    )


def _subject(guide: Guide) -> tuple[str, str, str | None]:
    return guide.measure or guide.label.casefold(), guide.part.casefold(), guide.period
