"""What stands in brackets: a definition, the threshold itself, part of the line, or a remark."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from core.claims.grammar.commentary import is_commentary
from core.claims.grammar.lexicon import listed
from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.rules import Rules
from core.claims.grammar.subjects import read_subject
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    LINKS,
    PREDICATES,
    TIMES,
    Kind,
    Token,
    has_noun,
    kinds_of,
    text_of,
)
from core.vocabulary.measures import split_measure
from core.vocabulary.names import words

Tokens = list[Token]

_SIGNS = (Kind.PLUS, Kind.MINUS)
_MOST_BRACKETS = 3


@dataclass(frozen=True)
class Bracket:
    before: Tokens
    inside: Tokens
    after: Tokens

    @property
    def inline(self) -> list[Tokens]:
        return [[*self.before, *self.inside, *self.after]]

    @property
    def dropped(self) -> list[Tokens]:
        return [[*self.before, *self.after]]

    def headed(self, inside: Tokens) -> Tokens:
        """With what comes before it as a heading."""
        colon = replace(self.inside[0], kind=Kind.COLON, text=":")
        return [*self.before, colon, *inside, *self.after]

    @property
    def name(self) -> Tokens:
        """The nouns just before it."""
        return list(takewhile(lambda token: token.kind is Kind.NOUN, reversed(self.before)))[::-1]


BRACKETS = Rules[Bracket, list[Tokens]]()
"""Each gives the ways to read the line without that pair of brackets, the likeliest first."""


def without_brackets(tokens: Tokens, most: int = _MOST_BRACKETS) -> Iterator[Tokens]:
    kinds = [token.kind for token in tokens]
    start = kinds.index(Kind.OPEN) if Kind.OPEN in kinds else len(kinds)
    if not most or Kind.CLOSE not in kinds[start:]:
        yield tokens
        return
    end = kinds.index(Kind.CLOSE, start)
    bracket = Bracket(tokens[:start], tokens[start + 1 : end], tokens[end + 1 :])
    for way in BRACKETS.first(bracket) or bracket.dropped:
        yield from without_brackets(way, most - 1)


@BRACKETS.rule(
    "FCF (OCF less capex and SBC) > 0", "operating_cash_flow - capex - stock_compensation > 0"
)
def definition(it: Bracket) -> list[Tokens] | None:
    kinds = kinds_of(it.inside)
    if not kinds & {*_SIGNS, Kind.SLASH} or kinds & AMOUNTS or kinds_of(it.before) & AMOUNTS:
        return None
    return [[*it.before[: len(it.before) - len(it.name)], *_terms(it.inside), *it.after]]


@BRACKETS.rule("Free cash flow (FCF) is positive", "free_cash_flow > 0")
def abbreviation(it: Bracket) -> list[Tokens] | None:
    is_name = it.name and kinds_of(it.inside) == {Kind.NOUN}
    return it.dropped if is_name and _is_alias(it.name, it.inside) else None


@BRACKETS.rule("GM stays above 40% (unless tariffs rise)", None)
def condition(it: Bracket) -> list[Tokens] | None:
    return it.inline if any(t.meaning == Obstacle.CONDITION.name for t in it.inside) else None


@BRACKETS.rule("Margins expand (currently 41%)", "change(margin) > 0")
def figure_as_of_writing(it: Bracket) -> list[Tokens] | None:
    said = {word for token in it.inside for word in token.word.split()}
    kinds = kinds_of(it.inside)
    is_dated = said & listed("as_of") or (kinds & {Kind.PERIOD, Kind.VERSUS} and not kinds & BOUNDS)
    return it.dropped if kinds & AMOUNTS and is_dated else None


@BRACKETS.rule("Tools growth (goal: >12%)", 'growth("Tools") > 12%')
def threshold(it: Bracket) -> list[Tokens] | None:
    if not kinds_of(it.inside) & AMOUNTS or kinds_of((*it.before, *it.after)) & AMOUNTS:
        return None
    inside = [t for t in it.inside if t.kind is not Kind.COLON and t.word not in listed("goals")]
    headed = it.headed(inside)
    has_subject = has_noun(takewhile(lambda token: token.kind not in AMOUNTS, inside))
    inline = [*it.before, *inside, *it.after]
    return [headed, inline] if has_subject and it.before else [inline, headed]


@BRACKETS.rule("About $10bn of FCF (at least $9bn)", None)
def second_threshold(it: Bracket) -> list[Tokens] | None:
    """Only the bracket has a bound, so it may be the one that is meant."""
    kinds, outside = kinds_of(it.inside), kinds_of((*it.before, *it.after))
    return it.inline if kinds & AMOUNTS and kinds & BOUNDS and not outside & BOUNDS else None


@BRACKETS.rule("FCF above $5bn (TTM)", "ttm(free_cash_flow) > $5bn")
def period(it: Bracket) -> list[Tokens] | None:
    kinds = kinds_of(it.inside)
    small = {Kind.FILLER, Kind.VERSUS, Kind.OVER, Kind.HOLD, Kind.BLOCKER, *LINKS}
    is_time = Kind.STREAK in kinds or (kinds & TIMES and kinds <= TIMES | small)
    return it.inline if is_time else None


@BRACKETS.rule("Revenue grows 5% (in Europe)", 'growth(revenue("Europe")) >= 5%')
def scope(it: Bracket) -> list[Tokens] | None:
    """Words that say which figure is meant. Anything else is a remark, and is dropped."""
    kinds, said = kinds_of(it.inside), words(text_of(it.inside))
    if kinds & {Kind.EXCLUDING, Kind.INCLUDING} or (len(said) <= 3 and listed("bases") & {*said}):
        return it.inline
    if is_commentary(text_of(it.inside[:1])):
        return None
    is_name = kinds <= {Kind.NOUN, *LINKS} and not kinds_of(it.before) & PREDICATES
    nouns = [token for token in it.inside if token.kind is Kind.NOUN]
    is_proper = kinds <= {Kind.NOUN, Kind.FILLER, *LINKS} and not any(
        t.text.islower() for t in nouns
    )
    return it.inline if is_name or is_proper else None


@BRACKETS.rule(
    "Discipline holds (opex grows slower than sales)",
    "growth(operating_expenses) < growth(revenue)",
)
def clause_of_its_own(it: Bracket) -> list[Tokens] | None:
    """It is a remark if the rest can be tested, and else it may be the test."""
    is_clause = kinds_of(it.inside) & PREDICATES and split_measure(words(text_of(it.inside)))
    is_alone = it.before and not it.after and not kinds_of(it.before) & AMOUNTS
    return [*it.dropped, it.headed(it.inside)] if is_clause and is_alone else None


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
