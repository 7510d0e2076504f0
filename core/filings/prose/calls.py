"""An earnings call: which sentences state results, for what period, and of what part.

Only the prepared remarks are read. In questions and answers, too much is supposed, recalled or
left to the question for a sentence to stand alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.filings.body import Body
from core.filings.document import Passage, PassageKind
from core.filings.fiscal import Calendar
from core.filings.prose.leads import Lead, is_bare, of_part, read_lead
from core.filings.prose.periods import MARK, ProsePeriods, mask_periods
from core.filings.words.when import Length, When
from core.text.months import MONTH
from core.text.numbers import read_number
from core.text.sentences import sentence_spans

_QUESTIONS_BEGIN = re.compile(
    r"(?i)\b(?:first|next) question\b|^(?:questions? (?:and|&) answers?|q&a)\b.{0,12}$"
    r"|\b(?:now|at this time)\b,? (?:\S+ ){0,5}(?:begin|conduct\w*|open|take)\b.{0,40}"
    r"(?:question|q&a)"
)
_ANALYST = re.compile(r"(?i)\banalyst\b")
_FORWARD = re.compile(
    r"(?i)\b(?:expect(?:s|ed|ing)?|anticipat\w+|forecast\w*|project(?:s|ed|ing)?|will|would|could"
    r"|should|plan(?:s|ning)? to|on track|going to|assum\w+|if|suppose|imagine)\b|['’]ll\b"
)
_MAIN_CLAUSE = re.compile(r".*?\b(?:was|were|grew|rose|fell|\w+ed)\b.*?\d.*?, ")
_OUTLOOK = re.compile(r"(?i)\b(?:outlook|guidance|expectations|looking (?:ahead|forward))\b")
_OPENS_A_TOPIC = re.compile(r"(?i)(?:\S+ ){0,3}?(?:turn|mov|shift|look|let me|now|as for|for our)")
_HANDS_OVER = re.compile(
    r"(?i)\b(?:turn|hand|pass)\w* (?:it|the call|things) (?:back )?(?:over )?to"
)
_LOOKS_BACK = re.compile(
    r"(?i)(?:\S+ ){0,3}?(?:(?:last|prior|previous|past) (?:\S+ )?(?:year|quarter|month|week)s?"
    rf"|years? ago|since|so far|(?=(?-i:[A-Z])){MONTH})\b"
)
_COMPARED = re.compile(
    r"(?i)\b(?:compared|versus|vs|from|than|over|since|relative|same|last year|prior.year)\b"
)
_FILLERS = re.compile(
    r"(?i),? \b(?:uh|um|you know)\b,|^(?:uh|um|you know), |\b(?:uh|um) "
    r"| (?:for|in) the period\b(?! end)"
)
_STAMMER = re.compile(r"\b([a-z]+),? \1\b")
_QUARTER_BY_NUMBER = re.compile(r"(?i)\bquarter (one|two|three|four)\b(?!-)")
_THE_YEAR = re.compile(
    r"(?i)\b(for|in|during|ended|finished|closed) the (?:fiscal )?year\b(?![ -](?:ago|to|end))"
)
_BASIS = re.compile(
    r"(?i)\b(?:on an?|on|in) (?P<basis>non-gaap|adjusted|constant[ -](?:currency|dollar))\b"
    r"|\b(?:are|be|refer to) (?P<plain>non-gaap)\b"
)
_OF_THE_WHOLE_CALL = re.compile(r"(?i)\bunless\b|\b(?:today.s|this) (?:call|discussion)|\ball\b")
_PROFITS = re.compile(
    r"(?i)margin|profit|income|earnings|loss|\beps\b|expense|opex|cost|tax|sg&a|r&d"
)
_OF_COMPARABLES = re.compile(r"(?i)\bcomp(?:arable|s)?\b")
_SEQUENTIAL = re.compile(r"(?i)sequential|quarter.over.quarter")
# A speaker who compares with the quarter before this often may mean that by "up 5%".
_OFTEN = 3
# For this many sentences after "In China, …", a bare "revenue" may still be China's.
_LINGERS = 2


@dataclass(frozen=True, slots=True)
class Remark:
    """One sentence, and what those before it leave understood."""

    passage: Passage
    start: int
    printed: str
    tidy: str
    when: When | None
    topic: str
    """The part of the company that the speaker has just turned to."""
    is_unsure: bool
    """Whether the speaker may still be on a part of the company that was named earlier."""

    def subject(self, said: str) -> str | None:
        """What a subject means here. None if it could be the company's figure or a part's."""
        if not is_bare(said):
            return said
        return of_part(said, self.topic) if self.topic else None if self.is_unsure else said


class Call:
    def __init__(self, body: Body, calendar: Calendar) -> None:
        self._sentences = list(_prepared(body))
        self._periods = ProsePeriods(calendar)
        self._quarter = When(lengths=(Length(3),))
        # A fourth quarter's call is about the year as well, so the speaker must say which.
        self._default = self._quarter if calendar.quarter != 4 else None
        said = [sentence for _, _, sentence in self._sentences]
        self._notices = [
            (found["basis"] or found["plain"], bool(_OF_COMPARABLES.search(sentence)))
            for sentence in said
            if not re.search(r"\d ?%|\$", sentence) and _OF_THE_WHOLE_CALL.search(sentence)
            for found in _BASIS.finditer(sentence)
        ]
        self.is_sequential = sum(bool(_SEQUENTIAL.search(each)) for each in said) > _OFTEN

    def basis_of(self, subject: str, is_change: bool) -> str:
        """The basis that the call gives notice of: "Results are non-GAAP unless we say so"."""
        for basis, only_comparables in self._notices:
            if "constant" not in basis.lower():
                applies = bool(_PROFITS.search(subject)) and "GAAP" not in subject
            else:
                applies = is_change and bool(
                    _OF_COMPARABLES.search(subject) or not only_comparables
                )
            if applies:
                return basis
        return ""

    def remarks(self) -> Iterator[Remark]:
        """The sentences that may state results."""
        speaker, when, topic, in_outlook = "", self._default, _Topic(), False
        for passage, start, printed in self._sentences:
            if passage.context != speaker or _HANDS_OVER.search(printed):
                speaker, when, topic, in_outlook = passage.context, self._default, _Topic(), False
            tidy = _tidy(printed)
            masked, whens = mask_periods(tidy)
            lead = read_lead(masked)
            if _OUTLOOK.search(masked) and _OPENS_A_TOPIC.match(masked):
                when, in_outlook = None, True
            elif lead.turns and not (when or in_outlook):
                when = self._default
            topic.follow(lead, is_dated=bool(whens))
            if not _is_forward(tidy):
                when = self._turned(when, masked, whens, lead)
                yield Remark(passage, start, printed, tidy, when, topic.fresh, topic.lingers)

    def _turned(self, when: When | None, masked: str, whens: list[When], lead: Lead) -> When | None:
        """The period in force from this sentence on. A passing mention of another ends it."""
        if _LOOKS_BACK.match(masked):
            return None
        before = masked.partition(MARK)[0]
        if not whens or whens[0].instant or _COMPARED.search(before[-40:]):
            return when
        if not (whens[0].is_dated or whens[0].has_length):
            return when
        is_same = self._periods.is_same
        if len(before) < lead.end or len(before.split()) <= 1:
            return whens[0]
        if is_same(whens[0], when or self._default):
            return when or self._default
        return None


class _Topic:
    """The part of the company that was last named at the head of a sentence."""

    def __init__(self) -> None:
        self._lead, self._age = Lead(), 0

    def follow(self, lead: Lead, is_dated: bool) -> None:
        self._age += 1
        if lead.turns or lead.part:
            self._lead, self._age = lead, 0
        elif is_dated and not self._lead.turns:
            self._lead = Lead()

    @property
    def fresh(self) -> str:
        return self._lead.part if self._age <= self._lead.turns else ""

    @property
    def lingers(self) -> bool:
        return bool(self._lead.part) and (self._lead.turns or self._age <= _LINGERS)


def _prepared(body: Body) -> Iterator[tuple[Passage, int, str]]:
    """Each sentence before the questions, with where it starts."""
    for paragraph, passage in body.paragraphs:
        if _ANALYST.search(passage.context):
            return
        for start, end in sentence_spans(paragraph.text):
            sentence = paragraph.text[start:end].removeprefix(f"{passage.context}: ")
            if _QUESTIONS_BEGIN.search(sentence) and "listen" not in sentence:
                return
            if passage.kind is not PassageKind.FURNITURE:
                yield passage, passage.start + end - len(sentence), sentence


def _is_forward(sentence: str) -> bool:
    """Whether it asks, plans or supposes. What follows a result's clause is left aside."""
    main = _MAIN_CLAUSE.match(sentence)
    return sentence.endswith("?") or bool(_FORWARD.search(main[0] if main else sentence))


def _tidy(sentence: str) -> str:
    """Speech as it would be written."""
    sentence = _STAMMER.sub(r"\1", _FILLERS.sub("", sentence))
    sentence = _QUARTER_BY_NUMBER.sub(lambda found: f"Q{read_number(found[1].lower())}", sentence)
    return _THE_YEAR.sub(r"\1 the full year", sentence)
