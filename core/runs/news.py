"""Which of a line's passages are worth a reader's time, and which line to read first."""

import re
from collections.abc import Iterable
from functools import lru_cache

from core.filings.citation import Citation
from core.text.numbers import SCALE_WORD
from core.text.sentences import sentence_spans
from core.text.stems import is_figure, terms
from core.theses.thesis import Claim
from core.verdicts.verdict import Verdict

BEST_PASSAGES = 2

# One word in common is often chance, in a passage that the search did not put first.
_SHARED_WORDS = 2
_LARGE_AMOUNT = re.compile(rf"(?i)\d ?(?:{SCALE_WORD})")
# Points for a passage. Being new outweighs all the rest together.
_NEW, _NEW_ROW, _EVENT, _REVISED, _ON_A_FALSIFIER, _AMOUNT, _EACH_PLACE = 16, 6, 4, 3, 3, 2, 1
# Points for a line that a new passage could break.
_AT_STAKE = 16


def bears_on(passage: Citation, texts: Iterable[str]) -> bool:
    """Whether the passage uses the words of one of these lines."""
    said, wanted = _words_of(passage.quote), map(_words_of, texts)
    return any(len(said & words) >= min(_SHARED_WORDS, len(words)) for words in wanted if words)


@lru_cache(maxsize=1024)  # Each click draws its run's cards again.
def _words_of(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if not is_figure(term))


def to_read(claim: Claim, verdict: Verdict) -> tuple[Citation, ...]:
    """What is cited, the best of the pack, and whatever else in it bears on the line."""
    best, rest = verdict.pack[:BEST_PASSAGES], verdict.pack[BEST_PASSAGES:]
    bearing = (one for one in rest if one.revised or bears_on(one, claim.texts))
    return tuple(dict.fromkeys([*verdict.citations, *best, *bearing]))


def is_new(passage: Citation) -> bool:
    """With no baseline to compare it with, a passage counts as new."""
    return passage.new is not False


def could_break(claim: Claim, verdict: Verdict) -> bool:
    """Whether there is a new passage on a trigger, or on a claim with an untested falsifier."""
    return bool(_untested(claim, verdict)) and any(map(is_new, to_read(claim, verdict)))


def best_passage(claim: Claim, verdict: Verdict) -> Citation | None:
    """The passage likeliest to be news on the line."""
    points = _points(claim, verdict)
    return max(points, key=lambda passage: points[passage], default=None)


def from_its_point(passage: Citation, claim: Claim, characters: int) -> Citation:
    """A passage too long to show whole, from the sentence that bears most on the line."""
    if len(passage.quote) <= characters or passage.is_row or passage.revised:
        return passage
    wanted = {term for text in claim.texts for term in terms(text)}

    def weight(span: tuple[int, int]) -> tuple[bool, int]:
        sentence = passage.quote[slice(*span)]
        shared = len(wanted.intersection(terms(sentence)))
        return bool(shared) and sentence not in (passage.was or ""), shared

    start, end = max(sentence_spans(passage.quote), key=weight, default=(0, 0))
    if start == 0 or (end <= characters and not passage.was):
        return passage
    # The earlier wording is that of the whole passage, so a part cannot be set against it.
    return passage.but(quote=passage.quote[start:], start=passage.start + start, was=None)


def urgency(claim: Claim, verdict: Verdict) -> int:
    """Higher for a line whose passages are likelier to be news."""
    best = max(_points(claim, verdict).values(), default=0)
    return best + _AT_STAKE * could_break(claim, verdict)


def _untested(claim: Claim, verdict: Verdict) -> list[str]:
    if claim.is_trigger:
        return [claim.text]
    tested = {check.falsifier for check in verdict.checks}
    return [one.text for place, one in enumerate(claim.falsifiers) if place not in tested]


def _points(claim: Claim, verdict: Verdict) -> dict[Citation, int]:
    falsifiers = _untested(claim, verdict)

    def points(passage: Citation) -> int:
        if passage.is_row:  # Every row is new each quarter.
            return _NEW_ROW * is_new(passage)
        return (
            _NEW * is_new(passage)
            + _EVENT * (passage in verdict.citations)
            + _REVISED * passage.revised
            + _ON_A_FALSIFIER * bears_on(passage, falsifiers)
            + _AMOUNT * bool(_LARGE_AMOUNT.search(passage.quote))
        )

    passages = enumerate(to_read(claim, verdict))
    return {one: points(one) - _EACH_PLACE * place for place, one in passages}
