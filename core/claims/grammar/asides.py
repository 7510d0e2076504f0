"""The parts of a sentence that are not tested: a heading, a cause, a reason, a definition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile

from core.claims.grammar.lexicon import listed
from core.claims.grammar.refusals import Unread
from core.claims.grammar.subjects import read_subject
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    COMPARISONS,
    MOVES,
    PREDICATES,
    STATES,
    STOPS,
    TIMES,
    Kind,
    Token,
    first_of,
    kinds_of,
    text_of,
)
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import words

Tokens = list[Token]

_ARTICLES = ("a", "an", "the", "its", "this", "that", "which")
_CAUSING = {Kind.LIFT: Kind.UP, Kind.TRIM: Kind.DOWN, Kind.CARRY: Kind.FILLER}
_OF_A_CAUSE = {Kind.NOUN, Kind.AND, Kind.OF, Kind.IN, Kind.GROWTH, Kind.SHARE}
# What comes before one of these is either whose figure it is, or only what moves it.
_EITHER_WAY = ("shrink", "expand", "widen", "narrow", "compress", "keep", "improv")
_SIGNS = (Kind.PLUS, Kind.MINUS)


def trimmed(tokens: Tokens) -> Iterator[tuple[Tokens, Tokens, Tokens]]:
    """The lead, the body and the aside: first the whole sentence, then with ever more left out."""
    inner = range(1, len(tokens) - 1)
    leads = [(0, 0), *((at, at + 1) for at in inner if _ends_lead(tokens, at))]
    leads += [(at, at) for at in inner if _takes_object(tokens, at)]
    ends = [len(tokens), *(at for at in inner if _starts_aside(tokens, at))]
    ends = [end for end in ends if _can_be_left(tokens[end:])]
    for lead_end, start in leads:
        for end in ends if _can_be_left(tokens[:lead_end]) else ():
            aside = dropwhile(lambda token: token.kind in STOPS | {Kind.COMMA}, tokens[end:])
            if start < end:
                yield tokens[:lead_end], tokens[start:end], list(aside)


def _ends_lead(tokens: Tokens, at: int) -> bool:
    before, token = tokens[:at], tokens[at]
    has_verb = any(
        each.kind in (Kind.FILLER, Kind.HOLD, Kind.REASON) and each.word not in _ARTICLES
        for each in before
    )
    # "SBC immaterial, under 2% of revenue" and "…, with demand creation above 9%".
    goes_on = token.kind is Kind.COMMA and tokens[at + 1].kind in AMOUNTS | BOUNDS | MOVES | STATES
    adds = token.word == "with" and before[-1].kind is Kind.COMMA
    joins = token.word in ("with", "so", "as", "and", ",") and any((has_verb, goes_on, adds))
    return token.kind in STOPS or (joins and (BOUNDS | COMPARISONS).isdisjoint(kinds_of(before)))


def _starts_aside(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    opener = tokens[at + 1] if token.kind is Kind.COMMA else token
    if token.kind in STOPS or opener.kind is Kind.REASON:
        return True
    return token.word == "on" and not PREDICATES.isdisjoint(kinds_of(tokens[:at]))


def _can_be_left(tokens: Sequence[Token]) -> bool:
    """Whether nothing in these words could change which figure is meant."""
    is_concession = any(token.word in ("despite", "in spite of") for token in tokens[:2])
    scoping = listed("scoping") - ({"currency", "fx", "share"} if is_concession else set())
    telling = AMOUNTS | TIMES | {Kind.BLOCKER, Kind.EXCLUDING, Kind.INCLUDING}
    return telling.isdisjoint(kinds_of(tokens)) and scoping.isdisjoint(words(text_of(tokens)))


def without_remark(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """Takes out a reason between commas or parentheses: "Cloud, helped by price, grows 10%"."""
    kinds = [token.kind for token in tokens]
    for start in range(len(tokens) - 1):
        if kinds[start] in (Kind.COMMA, Kind.OPEN) and kinds[start + 1] is Kind.REASON:
            rest = range(start + 1, len(tokens))
            end = next((at for at in rest if kinds[at] in (Kind.COMMA, Kind.CLOSE)), None)
            if end and _can_be_left(tokens[start + 1 : end]):
                return [*tokens[:start], *tokens[end + 1 :]], tokens[start + 1 : end]
    return tokens, []


def with_definition(tokens: Tokens) -> Tokens:
    """A definition in parentheses replaces the name before it, and an abbreviation is dropped."""
    kinds = [token.kind for token in tokens]
    if Kind.OPEN not in kinds or Kind.CLOSE not in kinds[kinds.index(Kind.OPEN) :]:
        return tokens
    start = kinds.index(Kind.OPEN)
    end = kinds.index(Kind.CLOSE, start)
    inside, after = tokens[start + 1 : end], tokens[end + 1 :]
    named = start - len(list(takewhile(lambda kind: kind is Kind.NOUN, reversed(kinds[:start]))))
    if kinds_of(inside) & {*_SIGNS, Kind.SLASH} and not kinds_of(inside) & AMOUNTS:
        return [*tokens[:named], *_terms(inside), *after]
    if named < start and kinds_of(inside) == {Kind.NOUN} and _is_alias(tokens[named:start], inside):
        return [*tokens[:start], *after]
    return tokens


def _terms(inside: Tokens) -> Iterator[Token]:
    """In "OCF less capex and leases", both are subtracted."""
    sign = None
    for token in inside:
        sign = token if token.kind in _SIGNS else sign
        if token.kind is Kind.AND and sign and sign.kind is Kind.MINUS:
            yield sign
        elif token.kind is not Kind.COMMA:
            yield token


def _is_alias(name: Tokens, inside: Tokens) -> bool:
    try:
        outer, inner = read_subject(name), read_subject(inside)
    except Unread:
        return False
    initials = "".join(word[0] for word in words(text_of(name)))
    is_same = outer and inner and inner.measure and inner.measure is outer.measure
    return bool(is_same and inner and not inner.name) or initials.endswith(text_of(inside).lower())


def split_cause(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """In "Pricing lifts revenue by 5%", the cause, and the clause that is left to test."""
    cause: Tokens = []
    for at, token in enumerate(tokens):
        before = [each for each in tokens[:at] if each.kind not in (Kind.FILLER, Kind.HOLD)]
        if _takes_object(tokens, at) and not all(map(_could_be_proper, before)):
            raise Unread("could be a cause, or a part of the company", *before)
        if token.kind in _CAUSING and first_of(tokens[at + 1 :]).kind is Kind.NOUN:
            cause, tokens = before, _effect(before, token, tokens[at + 1 :])
            break
    return cause, [replace(token, kind=_CAUSING.get(token.kind, token.kind)) for token in tokens]


def _effect(cause: Tokens, verb: Token, after: Tokens) -> Tokens:
    to_a_level = kinds_of(after) & {Kind.TO, Kind.ABOVE, Kind.BELOW}
    is_one_of_many = listed("causes").intersection(words(text_of(cause))) and not to_a_level
    if is_one_of_many or not kinds_of(cause) <= _OF_A_CAUSE:
        raise Unread("is one cause's part in a change, which is not measured", *cause, verb)
    return after if verb.kind is Kind.CARRY or MOVES & kinds_of(after) else [verb, *after]


def _takes_object(tokens: Sequence[Token], at: int) -> bool:
    """As in "Cloud expands margins" and "Buybacks shrink the share count"."""
    token, before = tokens[at], kinds_of(tokens[:at])
    is_verb = token.word.startswith(_EITHER_WAY) and token.kind in MOVES | {Kind.FILLER}
    has_subject = Kind.NOUN in before and before <= {*_OF_A_CAUSE, Kind.FILLER}
    return is_verb and has_subject and first_of(tokens[at + 1 :]).kind is Kind.NOUN


def _could_be_proper(token: Token) -> bool:
    """Whether a noun could be the name of a segment or a company, by its looks."""
    is_common = token.text.islower() or token.text.endswith(("ing", "ity", "ion"))
    return token.kind is not Kind.NOUN or not (is_common or words(token.text) in by_phrase())


def is_label(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the words before a colon are the subject, as in "Cloud: GM above 60%"."""
    subject = takewhile(lambda each: each.kind not in AMOUNTS, after)
    nouns = [token for token in subject if token.kind is Kind.NOUN]
    if nouns and not all(map(_could_be_proper, before)):
        return False
    is_repeated = set(words(text_of(before))) & set(words(text_of(nouns)))
    of_a_label = {Kind.NOUN, Kind.AND, Kind.COMMA, Kind.GROWTH, Kind.SHARE}
    return not is_repeated and kinds_of(before) <= of_a_label
