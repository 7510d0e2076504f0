"""A clause of a hypothesis, put the way that the reader of claims expects to find it."""

import re
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from core.memos.planning.clauses import NEGATION, VERB
from core.memos.planning.terms import looks_ahead
from core.vocabulary.measures import split_measure
from core.vocabulary.names import words

_FUTURE = re.compile(
    r"(?i)\b(?:will|won['’]t|shall|going to|set to|on track to|expected to|about to|likely to"
    r"|keeps?|continues?)\b"
)
_CONTINUITY = re.compile(
    r"(?i)\b(?:keeps?|continues?|remains?|stays?|still|sustains?|maintains?)\b"
)
_QUESTION = re.compile(r"(?i)^(?:does|do|is|are|has|have|will) (?=.*\?$)")
_IDLE = re.compile(r"(?i)\s*(?:\b(?:too|as well|any ?more|any longer)|\?)$|\b(?:also|both|each) ")
_CONDITIONAL = re.compile(
    r"(?i)(?<!even )\b(?:if|unless|provided that|assuming|only when|as long as)\b"
    r"|\b(?:might|may|could)\b(?! 20)"
)
_PAIR = re.compile(
    rf"(?i)(?:(?P<opening>both|neither) )?(?P<first>[^,]+?) (?:and|nor) (?P<second>[^,]+?) "
    rf"(?P<rest>(?:both |each )?{VERB}\b.*)"
)


class Tense(StrEnum):
    NOW = "now"
    CONTINUES = "continues"
    """As in "will keep growing", which is wrong already if it is not growing now."""
    COMES = "comes"
    """As in "will exceed", which the latest period can go against but cannot refute."""


class Plain(NamedTuple):
    said: str
    tense: Tense
    months: int | None
    year: int | None


def plainly(said: str, is_denied: bool, today: date) -> Plain:
    """As a statement, without its horizon."""
    ahead = looks_ahead(said, today)
    plain = " ".join(_IDLE.sub("", _QUESTION.sub("", ahead.rest)).split())
    if not (ahead.found or _FUTURE.search(said)):
        return Plain(plain, Tense.NOW, None, None)
    goes_on = _CONTINUITY.search(said) and not (is_denied or NEGATION.search(said))
    return Plain(plain, Tense.CONTINUES if goes_on else Tense.COMES, ahead.months, ahead.year)


def is_conditional(said: str) -> bool:
    """Whether it says only what would or might be so, which no figure can make true or false."""
    return _CONDITIONAL.search(said) is not None


def each_of(said: str) -> list[tuple[str, str, bool]] | None:
    """For "A and B both grow" or "neither A nor B grows": each subject, claim and denial."""
    found = _PAIR.fullmatch(said)
    if found is None or NEGATION.search(said) or re.search(rf"(?i)\s{VERB}\b", found["first"]):
        return None
    opening = (found["opening"] or "").lower()
    if not (opening or re.match(r"(?i)(?:\w+ )?(?:both|each) ", found["rest"])):
        return None  # "Research and development grows" has one subject.
    first, second = found["first"], found["second"]
    one, other = split_measure(words(first)), split_measure(words(second))
    if one and one.rest and other and not other.rest:
        return None  # In "Services revenue and margin", whose margin is not said.
    if other and other.rest and not one:
        first = f"{first} {other.measure.name}"
    return [(each, f"{each} {found['rest']}", opening == "neither") for each in (first, second)]
