"""The tokens of a clause, sorted by the part that they play in it.

Word order matters little in shorthand: "GM >40%" and "40%+ GM" fill the same slots.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from core.claims.grammar.disambiguate import (
    is_label,
    settle,
    split_cause,
    without_start,
    without_units,
)
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    LENGTHS,
    MOVES,
    OF_SUBJECT,
    POSTFIX_BOUNDS,
    RACES,
    STATES,
    Token,
    Unread,
    has_noun,
)

_T = TypeVar("_T")
_SMALL_WORDS = {
    "about",
    "share",
    "per_share",
    "give_or_take",
    "filler",
    "past",
    "hold",
    "reach",
} | {"between", "implied", "(", ")", ":"}
_BEFORE_PARTICIPLE = ("is", "are", "be", "gets", "get", "stays", "remains", "being")
# "Dividend raised 10%" is a hope in shorthand, not a report of exactly 10%.
_SHORTHAND_PARTICIPLES = ("raised", "hiked")
_BASES = {"yoy": "yoy", "qoq": "qoq", "since_year_end": "ytd"}
_A_PERIOD = re.compile(r"^(?!from|since)(?!.*end$).*(?:last|prior|previous|preceding|ago|earlier)")
_RACE_OF_BOUND = dict.fromkeys(("above", "over", "more"), "exceeds")
_RACE_OF_BOUND |= dict.fromkeys(("below", "under", "less"), "trails")
_BOUND_OF_RACE = {"faster": "more", "slower": "less", "no_faster": "at_most"}
_SAID_TWICE = ({"at_least", "or_more"}, {"at_least", "or_better"}, {"at_most", "or_less"})


@dataclass
class Slots:
    subject: list[Token] = field(default_factory=list)
    other: list[Token] = field(default_factory=list)
    """What the subject is compared with."""
    whole: list[Token] = field(default_factory=list)
    """What the amount is a share or a multiple of."""
    amount: Token | None = None
    move: Token | None = None
    state: str | None = None
    bound: Token | None = None
    race: str | None = None
    growth: bool = False
    basis: str | None = None
    length: str | None = None
    period: str | None = None
    streak: int | None = None
    said: set[str] = field(default_factory=set)
    """Small words that bear on the meaning, such as "not", "to" and "about"."""
    implied: str = ""
    cause: list[Token] = field(default_factory=list)
    past: bool = False

    @property
    def move_kind(self) -> str:
        return self.move.kind if self.move else ""

    @property
    def bound_kind(self) -> str:
        return self.bound.kind if self.bound else ""

    @property
    def unit(self) -> str | None:
        return self.amount.unit if self.amount else None

    @property
    def is_signed(self) -> bool:
        return self.amount is not None and self.amount.text[:1] in ("+", "-")

    @property
    def is_negated(self) -> bool:
        return bool(self.said & {"not", "no"})


def fill(tokens: Sequence[Token]) -> Slots:
    """Raises Unread if a token has no place, or a place is taken twice."""
    slots = Slots()
    slots.cause, rest = split_cause(_take_periods(settle(tokens), slots))
    rest = without_units(without_start(rest))
    nouns = slots.subject
    for at, token in enumerate(rest):
        if token.kind == ":" and not is_label(rest[:at], rest[at + 1 :]):
            raise Unread
        is_participle = at > 0 and rest[at - 1].word in _BEFORE_PARTICIPLE
        is_participle |= token.word in _SHORTHAND_PARTICIPLES
        slots.past |= token.past and not is_participle and token.kind not in RACES | BOUNDS
        ahead = [each.kind for each in rest[at + 1 :] if each.kind not in ("filler", "about", "(")]
        nouns = _take(token, ahead, nouns, slots)
    return slots


def _take(token: Token, ahead: list[str], nouns: list[Token], slots: Slots) -> list[Token]:
    """`nouns` is the slot that nouns now go to. Gives the one for those that follow."""
    kind = token.kind
    if kind in ("to", "by", "in") and ahead and ahead[0] in AMOUNTS | BOUNDS | {"between"}:
        if token.word == "from":
            raise Unread
        slots.said.add(kind)
    elif kind in OF_SUBJECT:
        nouns.append(token)
    elif kind in AMOUNTS:
        slots.amount = _once(slots.amount, token)
        _start_gap(slots)
        return slots.whole if _is_of_something(token, ahead, slots) else nouns
    elif kind in BOUNDS | RACES:
        return slots.other if _take_relation(token, ahead, slots) else nouns
    elif kind in MOVES or kind in ("leverages", "deleverages"):
        _take_move(token, slots, of_other=nouns is slots.other)
        return slots.subject if nouns is slots.whole else nouns
    elif kind in STATES:
        slots.state = _once(slots.state, kind)
    elif kind == "growth" and nouns is not slots.whole:
        slots.said.add("their growth" if nouns is slots.other else "growth")
        slots.growth = True
    elif kind in ("not", "no") and not slots.is_negated:
        slots.said.add(kind)
    elif kind in _SMALL_WORDS:
        slots.said.add("is" if token.word in ("is", "are", "totals") else kind)
        slots.said.update(["only"] * (token.word in ("only", "just")))
        slots.implied = slots.implied or token.meaning
        if nouns is slots.whole and kind != "filler" and has_noun(nouns):
            nouns = slots.subject
        nouns.append(replace(token, kind="gap"))
    else:
        raise Unread
    return nouns


def _once(taken: _T | None, new: _T) -> _T:
    if taken is not None and taken != new:
        raise Unread
    return new


def _start_gap(slots: Slots) -> None:
    """In "exceeds capex by at least $1bn", one bound is the relation and one the gap."""
    if has_noun(slots.other) and slots.race is None and slots.bound_kind in _RACE_OF_BOUND:
        slots.race, slots.bound = _RACE_OF_BOUND[slots.bound_kind], None


def _is_of_something(amount: Token, ahead: list[str], slots: Slots) -> bool:
    ahead = [kind for kind in ahead if kind not in BOUNDS]
    is_multiple = amount.unit == "ratio" and has_noun(slots.subject) and not slots.race
    if amount.kind == "fraction" or is_multiple:
        return ahead[:1] in (["of"], ["noun"])
    return amount.unit == "percent" and ahead[:2] == ["of", "noun"]


def _take_relation(token: Token, ahead: list[str], slots: Slots) -> bool:
    """True if the nouns that follow are what the subject is compared with."""
    of_amount = bool(ahead) and ahead[0] in AMOUNTS
    if token.kind in _BOUND_OF_RACE and of_amount:
        # "Grows faster than 10%".
        slots.growth = slots.growth or slots.move is None
        token = replace(token, kind=_BOUND_OF_RACE[token.kind])
    elif token.kind in RACES:
        slots.race = _once(slots.race, token.kind)
        return True
    _start_gap(slots)
    if slots.bound and {slots.bound.kind, token.kind} not in _SAID_TWICE:
        raise Unread
    slots.bound = slots.bound or token
    if token.kind in POSTFIX_BOUNDS or of_amount:
        return False
    if slots.amount and ahead[:1] == ["noun"]:
        raise Unread
    return "noun" in ahead and slots.amount is None


def _take_move(token: Token, slots: Slots, of_other: bool) -> None:
    if token.kind in ("leverages", "deleverages"):
        slots.said.add("leverage")
        token = replace(token, kind="down" if token.kind == "leverages" else "up")
    if of_other and token.kind in ("grow", "rise", "up"):
        slots.said.add("their growth")
    elif slots.move_kind == "decline" and token.kind in ("down", "slow", "up", "worse"):
        # "The decline narrows to under 5%".
        slots.said.add("of the decline")
    elif {slots.move_kind, token.kind} == {"grow", "slow"}:
        slots.growth, slots.move = True, replace(token, kind="slow")
    else:
        slots.move = _once(slots.move, token)


def _take_periods(tokens: list[Token], slots: Slots) -> list[Token]:
    """The other tokens, without the prepositions that went with the periods."""
    rest: list[Token] = []
    for token in tokens:
        before = next((each for each in reversed(rest) if each.kind != "filler"), Token("", ""))
        is_base = before.kind in BOUNDS | RACES | {"versus"} or before.word == "from"
        is_base = is_base and before.word != "through"
        if token.kind in _BASES:
            if _A_PERIOD.search(token.word) and not (is_base or before.word in ("on", "with")):
                # "Revenue grew 5% last year" is about last year, and not against it.
                raise Unread
            slots.basis = _once(slots.basis, _BASES[token.kind])
            slots.said.update(["than before"] * is_base)
        elif token.kind == "period" and is_base:
            slots.basis = _once(slots.basis, token.meaning)
        elif (
            token.kind == "period" and before.kind not in ("by", "to") and before.word != "through"
        ):
            slots.period = _once(slots.period, token.meaning)
        elif token.kind == "streak" and token.number:
            slots.streak = _once(slots.streak, int(token.number.value))
            slots.length = _length(slots.length, token.meaning) if token.meaning else slots.length
        elif token.kind in LENGTHS:
            slots.length = _length(slots.length, token.kind)
        else:
            rest.append(token)
            continue
        if before.kind in ("in", "versus") or (before.kind == "over" and token.kind in LENGTHS):
            rest.remove(before)
    return rest


def _length(taken: str | None, new: str) -> str:
    if "annualized" in (taken, new):
        return "annualized"
    return "year" if {taken, new} == {"year", "yearly"} else _once(taken, new)
