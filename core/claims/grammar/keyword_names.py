"""Words of the grammar that stand as names: "Running revenue", "Contract sales".

To drop one would turn a claim about a part of the company into one about all of it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from core.claims.grammar.lexicon import listed
from core.claims.grammar.refusals import Obstacle
from core.claims.grammar.tokens import (
    BOUNDS,
    COMPARISONS,
    MOVES,
    STATES,
    STOPS,
    Kind,
    Place,
    Token,
    kinds_of,
    text_of,
)
from core.vocabulary.names import words

_DETERMINERS = ("a", "an", "the", "its", "our")
_TURNS = re.compile(
    r"peak|trough|bottom|normal|inflect|revert|reset|shift|flip|swing|turn|settle|languish|drift"
)
_SILENT = (Kind.VERB, Kind.PADDING, Kind.HOLD, Kind.REACH, Kind.IMPLIED)


def with_names(tokens: Sequence[Token]) -> list[Token]:
    """Each such word becomes a noun, and the words that add nothing become fillers."""
    text = text_of(tokens)
    has_case = not (text.isupper() or text.istitle())
    named: list[Token] = []
    clause: list[Token] = []
    for at, token in enumerate(tokens):
        place = Place(clause, token, tokens[at + 1 :])
        if _is_name(place, has_case):
            token = replace(token, kind=Kind.NOUN, meaning="")
        elif token.kind is Kind.VERB and clause and _is_last(place):
            token = _as_last_word(token)
        elif token.kind in (Kind.VERB, Kind.PADDING) or _is_idle(place):
            token = replace(token, kind=Kind.FILLER)
        named.append(token)
        if token.word not in _DETERMINERS:
            clause = [] if token.kind in STOPS else [*clause, token]
    return named


def _is_last(at: Place) -> bool:
    rest = takewhile(lambda token: token.kind not in {Kind.AND, Kind.OR, *STOPS}, at.after)
    return at.next.word != "it" and kinds_of(list(rest)) <= {Kind.FILLER, Kind.IN, Kind.PERIOD}


def _as_last_word(verb: Token) -> Token:
    """Before a level these verbs add nothing. In "growth ends" or "growth peaks" they are all."""
    if verb.word.startswith(("end", "finish")):
        return replace(verb, kind=Kind.NOT)
    if _TURNS.match(verb.word):
        return replace(verb, kind=Kind.BLOCKER, meaning=Obstacle.VAGUE.name)
    return replace(verb, kind=Kind.FILLER)


def _is_name(at: Place, has_case: bool) -> bool:
    token = at.token
    if not token.text.isalpha() or token.past or (at.before and at.last.kind is not Kind.NOUN):
        return False
    if token.kind in MOVES | BOUNDS | COMPARISONS:
        return _opens_a_subject(at) and not listed("also_nouns").isdisjoint(words(token.text))
    is_capitalised = has_case and bool(at.before) and token.text.istitle()
    return token.kind in _SILENT and (is_capitalised or _is_no_verb(at))


def _opens_a_subject(at: Place) -> bool:
    has_verb = at.next.kind in MOVES | {Kind.HOLD} or at.next.word in ("keep", "keeps", "are")
    is_first = not at.before and at.next.kind is Kind.NOUN and not at.token.word.endswith("s")
    return has_verb or is_first


def _is_no_verb(at: Place) -> bool:
    kind, before_noun = at.token.kind, at.next.kind is Kind.NOUN
    is_finite = kind is not Kind.PADDING and at.token.word.endswith("s")
    is_nominal = kind is Kind.PADDING or at.token.word.endswith("ing")
    if before_noun and kind in (Kind.VERB, Kind.IMPLIED) and Kind.GROW in kinds_of(at.after):
        return not (is_finite and (at.before or kind is Kind.IMPLIED))
    if at.before:
        return is_nominal and before_noun
    return not is_finite and (is_nominal or kind is Kind.VERB) and at.next.kind not in STATES


def _is_idle(at: Place) -> bool:
    """As "business" is in "a $2bn business", but not "Management" in "Management fees"."""
    token, said = at.token, set(words(at.token.text))
    if token.kind is not Kind.NOUN or at.next.kind is Kind.NOUN or not said:
        return False
    if at.last.unit == "percent" and token.word == "rate":  # "…at a double-digit rate"
        return True
    if at.last.kind is Kind.NOUN:
        return token.text.islower() and said <= listed("idle_after_name")
    return (token.text.islower() or token.word == "management") and said <= listed("idle")
