"""Puts each token of a clause in its slot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeVar

from core.claims.grammar.asides import is_label, split_cause
from core.claims.grammar.disambiguate import settle
from core.claims.grammar.refusals import Unread, out_of_place
from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    COMPARISONS,
    HIGHER,
    LENGTHS,
    LOWER,
    MOVES,
    OF_SUBJECT,
    POSTFIX_BOUNDS,
    STATES,
    TIMES,
    Kind,
    Token,
    first_of,
    has_noun,
)
from core.formulas.tree import Basis
from core.formulas.windows import is_in_quarters
from core.vocabulary.names import NAMES, words

_T = TypeVar("_T")
_NOTED = {Kind[said.name]: said for said in Said if said.name in Kind.__members__}
_NOTED_WORDS = dict.fromkeys(("is", "are", "totals"), Said.IS)
_NOTED_WORDS |= dict.fromkeys(("only", "just"), Said.ONLY)
_SMALL_WORDS = {Kind.ABOUT, Kind.SHARE, Kind.PER_SHARE, Kind.GIVE_OR_TAKE, Kind.HOLD, Kind.REACH}
_SMALL_WORDS |= {Kind.FILLER, Kind.PAST, Kind.BETWEEN, Kind.IMPLIED}
_SMALL_WORDS |= {Kind.OPEN, Kind.CLOSE, Kind.COLON}
_BEFORE_PARTICIPLE = ("is", "are", "be", "gets", "get", "stays", "remains", "being")
# "Dividend raised 10%" is a hope in shorthand, not a report of exactly 10%.
_SHORTHAND_PARTICIPLES = ("raised", "hiked")
_BASES = {Kind.YOY: Basis.YOY, Kind.QOQ: Basis.QOQ, Kind.SINCE_YEAR_END: Basis.YTD}
_A_PERIOD = re.compile(r"^(?!from|since)(?!.*end$).*(?:last|prior|previous|preceding|ago|earlier)")
_LEVERAGE = {Kind.LEVERAGES: Kind.DOWN, Kind.DELEVERAGES: Kind.UP}
_PACE_AS_BOUND = {Kind.FASTER: Kind.MORE, Kind.SLOWER: Kind.LESS, Kind.NO_FASTER: Kind.AT_MOST}
_SAID_TWICE = [{Kind.AT_LEAST, Kind.OR_MORE}, {Kind.AT_LEAST, Kind.OR_BETTER}]
_SAID_TWICE += [{Kind.AT_MOST, Kind.OR_LESS}, {Kind.ABOVE, Kind.MORE}]


def fill(tokens: Sequence[Token]) -> Slots:
    """Raises Unread if a token has no place, or a place is taken twice."""
    slots = Slots(list(tokens))
    slots.cause, rest = split_cause(take_periods(settle(tokens), slots))
    rest = _without_units(_without_start(rest))
    filler = _Filler(slots, slots.subject)
    for at, token in enumerate(rest):
        if token.kind is Kind.COLON and not is_label(rest[:at], rest[at + 1 :]):
            raise Unread("is no name of a line", *rest[:at])
        is_participle = at > 0 and rest[at - 1].word in _BEFORE_PARTICIPLE
        is_participle |= token.word in _SHORTHAND_PARTICIPLES
        slots.past |= token.past and not is_participle and token.kind not in COMPARISONS | BOUNDS
        silent = (Kind.FILLER, Kind.ABOUT, Kind.OPEN)
        ahead = [each.kind for each in rest[at + 1 :] if each.kind not in silent]
        filler.take(token, [*ahead, Kind.GAP])
    # "Has risen in each of the last five years" names its periods, and they end with the latest.
    slots.past &= not (slots.streak and slots.is_perfect)
    return slots


@dataclass
class _Filler:
    slots: Slots
    nouns: list[Token]
    """The slot that nouns now go to."""

    def take(self, token: Token, ahead: list[Kind]) -> None:
        """`ahead` has the kinds of the words that follow and matter."""
        kind = token.kind
        if kind in (Kind.TO, Kind.BY, Kind.IN) and ahead[0] in AMOUNTS | BOUNDS | {Kind.BETWEEN}:
            self._preposition(token)
        elif kind in OF_SUBJECT:
            self.nouns.append(token)
        elif kind in AMOUNTS:
            self._amount(token, [each for each in ahead if each not in BOUNDS])
        elif kind in BOUNDS | COMPARISONS:
            self._relation(token, ahead)
        elif kind in MOVES or kind in _LEVERAGE:
            self._move(token)
        elif kind in _SMALL_WORDS:
            self._small_word(token)
        else:
            self._state(token)

    def _preposition(self, token: Token) -> None:
        if token.word == "from":
            raise Unread("gives a start with no end. Write “from … to …”", token)
        if token.kind in _NOTED:
            self.slots.said[_NOTED[token.kind]] = token

    def _state(self, token: Token) -> None:
        slots = self.slots
        if token.kind in STATES:
            slots.state = _one_of_a_kind(slots.state, token)
        elif token.kind is Kind.GROWTH and self.nouns is not slots.whole:
            slots.growth = True
            if self.nouns is slots.other:
                slots.said[Said.THEIR_GROWTH] = token
        elif token.kind in (Kind.NOT, Kind.NO) and not slots.is_negated:
            slots.said[_NOTED[token.kind]] = token
        else:
            raise out_of_place(token)

    def _small_word(self, token: Token) -> None:
        slots = self.slots
        if said := _NOTED_WORDS.get(token.word) or _NOTED.get(token.kind):
            slots.said[said] = token
        slots.implied = slots.implied or token.meaning
        if self.nouns is slots.whole and token.kind is not Kind.FILLER and has_noun(self.nouns):
            self.nouns = slots.subject
        self.nouns.append(replace(token, kind=Kind.GAP))

    def _amount(self, token: Token, ahead: list[Kind]) -> None:
        slots = self.slots
        slots.amount = _once(slots.amount, token, token)
        self._start_gap()
        is_multiple = token.unit == "ratio" and has_noun(slots.subject) and not slots.comparison
        if token.kind is Kind.FRACTION or is_multiple:
            is_of_something = ahead[0] in (Kind.OF, Kind.NOUN)
        else:
            is_of_something = token.unit == "percent" and ahead[:2] == [Kind.OF, Kind.NOUN]
        self.nouns = slots.whole if is_of_something else self.nouns

    def _start_gap(self) -> None:
        """In "exceeds capex by at least $1bn", one bound is the comparison and one the gap."""
        slots = self.slots
        if has_noun(slots.other) and not slots.comparison and slots.bound_kind in HIGHER | LOWER:
            slots.comparison, slots.bound = slots.bound, None

    def _relation(self, token: Token, ahead: list[Kind]) -> None:
        slots = self.slots
        if token.kind in _PACE_AS_BOUND and ahead[0] in AMOUNTS:  # "Grows faster than 10%"
            slots.growth = slots.growth or slots.move is None
            self._bound(replace(token, kind=_PACE_AS_BOUND[token.kind]), ahead)
        elif token.kind in COMPARISONS:
            slots.comparison, self.nouns = _one_of_a_kind(slots.comparison, token), slots.other
        else:
            self._bound(token, ahead)

    def _bound(self, token: Token, ahead: list[Kind]) -> None:
        slots = self.slots
        self._start_gap()
        if slots.bound and {slots.bound.kind, token.kind} not in _SAID_TWICE:
            raise Unread(f"is a second bound, after “{slots.bound.text}”", token)
        slots.bound = slots.bound or token
        if token.kind in POSTFIX_BOUNDS or ahead[0] in AMOUNTS:
            return
        if slots.amount and ahead[0] is Kind.NOUN:
            raise Unread("compares with both an amount and a line", slots.amount, token)
        if Kind.NOUN in ahead and slots.amount is None:
            self.nouns = slots.other

    def _move(self, token: Token) -> None:
        slots = self.slots
        if token.kind in _LEVERAGE:
            slots.said[Said.LEVERAGE] = token
            token = replace(token, kind=_LEVERAGE[token.kind])
        lessens = token.kind in (Kind.DOWN, Kind.SLOW, Kind.UP, Kind.WORSE)
        if self.nouns is slots.other and token.kind in (Kind.GROW, Kind.RISE, Kind.UP):
            slots.said[Said.THEIR_GROWTH] = token
        elif slots.move_kind is Kind.DECLINE and lessens:
            slots.said[Said.OF_THE_DECLINE] = token
        elif {slots.move_kind, token.kind} == {Kind.GROW, Kind.SLOW}:
            slots.growth, slots.move = True, replace(token, kind=Kind.SLOW)
        else:
            slots.move = _once(slots.move, token, token)
        self.nouns = slots.subject if self.nouns is slots.whole else self.nouns


def _once(taken: _T | None, new: _T, token: Token) -> _T:
    if taken is not None and taken != new:
        raise Unread("is a second thing to test. Join the two with “and”, or split them", token)
    return new


def _one_of_a_kind(taken: Token | None, new: Token) -> Token:
    _once(taken and taken.kind, new.kind, new)
    return new


def take_periods(tokens: list[Token], slots: Slots) -> list[Token]:
    """Fills the slots of time. Gives the other tokens, without the periods' prepositions."""
    rest: list[Token] = []
    for token in tokens:
        before = first_of(reversed(rest))
        if token.kind not in TIMES:
            rest.append(token)
            continue
        _take_time(token, before, slots)
        is_over_a_length = before.kind is Kind.OVER and token.kind in {*LENGTHS, Kind.STREAK}
        if before.kind in (Kind.IN, Kind.VERSUS) or is_over_a_length:
            rest.remove(before)
    return rest


def _take_time(token: Token, before: Token, slots: Slots) -> None:
    is_base = before.kind in BOUNDS | COMPARISONS | {Kind.VERSUS} or before.word == "from"
    is_base = is_base and before.word != "through"
    if token.kind in _BASES:
        _take_basis(token, before, is_base, slots)
    elif token.kind in (Kind.RECORD, Kind.AVERAGE):
        _take_window(token, is_base, slots)
    elif token.kind is Kind.PERIOD and is_base:
        slots.basis = _once(slots.basis, token.meaning, token)
    elif token.kind is Kind.PERIOD:
        if before.kind in (Kind.BY, Kind.TO) or before.word == "through":
            raise Unread("is a deadline that was not understood", before, token)
        slots.period = _once(slots.period, token.meaning, token)
    else:
        _take_length(token, slots)


def _take_window(token: Token, is_base: bool, slots: Slots) -> None:
    slots.window = _once(slots.window, token, token)
    if is_base and token.kind is Kind.AVERAGE:
        slots.said[Said.THAN_AVERAGE] = token
    elif is_base:
        raise Unread("is tested only as reached, as in “hits a record”", token)
    if is_in_quarters(token.meaning):
        slots.length = _once(slots.length, Kind.QUARTER, token)


def _take_basis(token: Token, before: Token, is_base: bool, slots: Slots) -> None:
    if _A_PERIOD.search(token.word) and not (is_base or before.word in ("on", "with")):
        raise Unread(f"is an earlier period. Name it, or write “vs {token.text}”", token)
    slots.basis = _once(slots.basis, _BASES[token.kind].value, token)
    if is_base:
        slots.said[Said.THAN_BEFORE] = token


def _take_length(token: Token, slots: Slots) -> None:
    if token.kind is Kind.STREAK:
        _once(slots.streak and slots.streak.number, token.number, token)
        slots.streak = token
        if not token.meaning:
            return
    length = Kind(token.meaning or token.kind)
    if slots.streak and {slots.length, length} == {Kind.TTM, Kind.QUARTER}:
        slots.length = Kind.TTM
    elif Kind.ANNUALIZED in (slots.length, length):
        slots.length = Kind.ANNUALIZED
    elif {slots.length, length} == {Kind.YEAR, Kind.YEARLY}:
        slots.length = Kind.YEAR
    else:
        slots.length = _once(slots.length, length, token)


def _without_units(tokens: list[Token]) -> list[Token]:
    """In "velocity above 210 miles a day", what follows the number is no part of the name."""
    at = next((at for at, token in enumerate(tokens) if token.kind in AMOUNTS), None)
    if at is None or tokens[at].unit is not None or not has_noun(tokens[:at]):
        return tokens

    def is_unit(token: Token) -> bool:
        is_counted = token.kind is Kind.NOUN and set(words(token.text)) <= NAMES.counted
        return is_counted or token.kind in (Kind.SLASH, Kind.FILLER)

    run = list(takewhile(lambda token: token.kind in BOUNDS or is_unit(token), tokens[at + 1 :]))
    bounds = [token for token in run if not is_unit(token)]
    return [*tokens[: at + 1], *bounds, *tokens[at + 1 + len(run) :]]


def _without_start(tokens: list[Token]) -> list[Token]:
    """A forecast of a move "from 40% to 45%" is tested on where it ends."""
    for at in range(len(tokens) - 3):
        start, amount, end = tokens[at : at + 3]
        is_path = start.word == "from" and amount.kind is Kind.AMOUNT and end.kind is Kind.TO
        if is_path and not any(token.past for token in tokens):
            return [*tokens[:at], *tokens[at + 2 :]]
    return tokens
