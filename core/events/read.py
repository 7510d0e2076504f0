"""The events of a filing."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from core.events.departures import departures
from core.events.event import LASTING, Event
from core.events.items import ITEMS, items_of, sentences_of
from core.events.roles import own_names
from core.events.rules import BENEFIT_PLAN, BY_ITEM, IN_ANY_FILING, LATE, LATE_IN_AN_8_K, REGAINED
from core.filings.citation import Citation, cite
from core.filings.document import LATE_FORMS, Document, SectionKind
from core.vocabulary.names import words as words_of

_SHORT_WORD = 3
_ROUTINE = ("2.02", "9.01")
_DEFINED = re.compile(r"[“\"]([A-Z]\w+)[,.]?[”\"][^()]{0,40}?[“\"](?:Company|[Rr]egistrant|we)\b")
_FORWARD_LOOKING = re.compile(r"(?i)forward.looking|safe harbor|cautionary")
_REMEDIATED = re.compile(
    r"(?i)material weakness[^.]{0,200}\b(?:has|have|was|were) (?:been )?(?:fully )?remediated"
    r"|(?<!until )\b(?:we|management|company) (?:have |has )?(?:fully |successfully )?remediated"
)
# Nearly every note of a doubt also tells of plans "to alleviate" it.
_ALLEVIATED = re.compile(
    r"(?i)(?<!\bto )(?<!will )(?<!would )(?<!may )(?<!could )\balleviate[sd]? (?:the|this)"
)


@lru_cache(maxsize=16)
def events_of(document: Document) -> tuple[Event, ...]:
    """At least one for each item of an 8-K, then those that any filing may state."""
    found = [
        event
        for item, sentences in items_of(document).items()
        for event in _established(item, sentences, document) or [_plain(item, sentences)]
    ]
    return (*found, *_late(document), *_stated(document))


def against(document: Document, baselines: Sequence[Document]) -> tuple[Event, ...]:
    """Its events, with those marked that a baseline had already reported."""
    events = events_of(document)
    if not any(one.kind in LASTING for one in events):
        return events
    known = {one.kind for each in baselines for one in events_of(each) if one.kind in LASTING}
    return tuple(one.but(repeated=one.kind in known) for one in events)


def bearing_on(lines: Sequence[str], document: Document) -> list[Citation]:
    """The sentences of those events that share two of their words with a line."""
    said = {word for line in lines for word in words_of(line) if len(word) > _SHORT_WORD}
    return [
        one.citation
        for one in events_of(document)
        if one.item not in _ROUTINE and len(said.intersection(words_of(one.citation.quote))) > 1
    ]


def statements_with(document: Document, words: str) -> Iterator[Citation]:
    """The sentences of each passage that has these words, outside warnings of what may happen."""
    pattern = re.compile(words, re.I)
    passages = (
        passage
        for passage in document.passages
        if document.sections[passage.section].kind is not SectionKind.RISK_FACTORS
        and pattern.search(text := document.quote(passage))
        and not _FORWARD_LOOKING.search(f"{passage.heading} {text}")
    )
    return sentences_of(document, passages)


def _established(item: str, sentences: list[Citation], document: Document) -> list[Event]:
    text = " ".join(one.quote for one in sentences)
    if item == "5.02":
        year = document.period_end.year if document.period_end else 0
        return departures(sentences, _own_names(document, text), year)
    event = BY_ITEM[item].find(item, sentences) if item in BY_ITEM else None
    if event is None or (item == "3.01" and REGAINED.search(text.split(". If ")[0])):
        return []
    if item == "4.01" and BENEFIT_PLAN.search(
        text[: text.find(event.citation.quote)] + event.citation.quote
    ):
        return []
    # A company that reports a change of control beside it is the one that was bought.
    return [] if item == "2.01" and "5.01" in items_of(document) else [event]


def _plain(item: str, sentences: list[Citation]) -> Event:
    kind = ITEMS[item].kind if item in ITEMS else "other"
    return Event(item=item, kind=kind, citation=sentences[0])


def _own_names(document: Document, text: str) -> set[str]:
    named = re.findall(
        r"([A-Z][\w&.,'’-]*(?: (?:and )?[A-Z&][\w&.,'’-]*)*) \([^)]{0,40}Company\W", text
    )
    return own_names([document.company, document.ticker, *named, *_DEFINED.findall(text)])


def _late(document: Document) -> Iterator[Event]:
    if (document.form or "").startswith(LATE_FORMS):
        title = next(
            (one for one in document.passages if "late filing" in document.quote(one).lower()),
            document.passages[0],
        )
        reason = LATE.find(None, sentences_of(document, document.passages))
        yield reason or Event(item=None, kind=LATE.kind, citation=cite(document, title))
    elif told := LATE_IN_AN_8_K.find(None, chain(*items_of(document).values())):
        yield told


def _stated(document: Document) -> Iterator[Event]:
    lowered = document.text.lower()
    for words, rule in IN_ANY_FILING.items():
        sentences = list(statements_with(document, words)) if words in lowered else []
        event = rule.find(None, sentences)
        is_open = any(re.search(r"not effective|ineffective", one.quote) for one in sentences)
        if event and (is_open or not any(_is_ended(one.quote) for one in sentences)):
            yield event


def _is_ended(sentence: str) -> bool:
    is_past = _REMEDIATED.search(sentence) or _ALLEVIATED.search(sentence)
    return bool(is_past) and not re.search(r"(?i)\b(?:not|until|if|when|whether)\b", sentence)
