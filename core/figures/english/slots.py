"""The tokens of a clause, sorted by the part that they play in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import takewhile
from typing import TypeVar

from core.figures.english.lexer import Token, listed
from core.figures.english.subjects import Unread
from core.figures.measures import by_phrase
from core.figures.tree import Number
from core.figures.words import NAMES, words

MOVES = frozenset("grow up down fall better worse rise decline accelerate slow".split())
STATES = frozenset(
    "positive negative profitable unprofitable breakeven flat flat_up stall steady".split()
)
OF_PROFIT = ("profitable", "unprofitable", "breakeven")
BOUNDS = frozenset(
    "above over more below under less at_least at_most better_than worse_than no_worse no_better"
    " breach or_more or_less or_better or_worse".split()
)
RACES = frozenset("faster slower as_fast no_faster covers covered".split())
AMOUNTS = frozenset({"amount", "band", "range", "fraction"})
_OF_SUBJECT = frozenset(
    "noun share_of slash excluding including plus minus and of in to by ,".split()
)
_PASSED_OVER = frozenset("filler past hold reach between versus implied ( ) :".split())
_T = TypeVar("_T")
_BEFORE_PARTICIPLE = frozenset("is are be gets get stays remains being".split())
_ALSO_NOUNS = ("decline", "declines", "decrease", "drop", "fall")
_AFTER_NOUN = ("is", "are", "contained to", "limited to", "held to", "capped at", "exceeds")
_LEADS = dict.fromkeys(("above", "over", "more"), "exceeds") | dict.fromkeys(
    ("below", "under", "less"), "trails"
)
_OF_CAUSES = {"lift": "up", "trim": "down", "carry": "filler"}
_OF_A_CAUSE = ("noun", "and", "of", "in", "growth", "share")
# What comes before one of these is either whose figure it is, or only what moves it.
_EITHER_WAY = ("shrink", "expand", "widen", "narrow", "compress", "keep", "improv")
_BASES = {"yoy": "yoy", "qoq": "qoq", "since_year_end": "ytd"}
_LENGTHS = frozenset({"quarter", "year", "yearly", "ytd", "ttm", "annualized"})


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
        return self.amount.number.unit if self.amount and self.amount.number else None

    @property
    def is_signed(self) -> bool:
        return self.amount is not None and self.amount.text[:1] in ("+", "-")

    @property
    def is_negated(self) -> bool:
        return bool(self.said & {"not", "no"})


def fill(tokens: Sequence[Token]) -> Slots:
    """Raises Unread if a token has no place, or a place is taken twice."""
    slots = Slots()
    rest = _take_periods(_disambiguate(list(tokens)), slots)
    rest = _without_units(_without_start(_take_cause(rest, slots)))
    target = slots.subject
    for at, token in enumerate(rest):
        kind = token.kind
        ahead = [each.kind for each in rest[at + 1 :] if each.kind not in ("filler", "about", "(")]
        is_participle = at > 0 and rest[at - 1].text.lower() in _BEFORE_PARTICIPLE
        slots.past |= token.past and not is_participle and kind not in RACES | BOUNDS
        if kind in ("to", "by", "in") and ahead and ahead[0] in AMOUNTS | BOUNDS | {"between"}:
            if token.text.lower() == "from":
                raise Unread
            slots.said.add(kind)
        elif kind in _OF_SUBJECT:
            target.append(token)
        elif kind in AMOUNTS:
            slots.amount = _once(slots.amount, token)
            if (
                target is slots.other
                and _names(target)
                and not slots.race
                and slots.bound_kind in _LEADS
            ):
                # "Exceeds sales growth by 5 points": the amount is the gap.
                slots.race, slots.bound = _LEADS[slots.bound_kind], None
            target = slots.whole if _is_of_something(token, ahead, slots) else target
        elif kind in BOUNDS or kind in RACES:
            target = slots.other if _take_relation(token, ahead, slots) else target
        elif kind in ("leverages", "deleverages"):
            slots.said.add("leverage")
            _take_move(replace(token, kind="down" if kind == "leverages" else "up"), slots, False)
        elif kind in MOVES:
            _take_move(token, slots, target is slots.other)
            target = slots.subject if target is slots.whole else target
        elif kind in STATES:
            slots.state = _once(slots.state, kind)
        elif kind == "growth":
            if target is slots.whole:
                raise Unread
            slots.said.add("their growth" if target is slots.other else "growth")
            slots.growth = True
        elif kind in ("not", "no"):
            if slots.said & {"not", "no"}:
                raise Unread
            slots.said.add(kind)
        elif kind == ":" and not _is_label(rest[:at], rest[at + 1 :]):
            raise Unread
        elif kind in ("about", "share", "per_share", "give_or_take") or kind in _PASSED_OVER:
            slots.said.add("is" if token.text.lower() in ("is", "are", "totals") else kind)
            slots.implied = slots.implied or token.meaning
            if target is slots.whole and kind != "filler" and any(t.kind == "noun" for t in target):
                target = slots.subject
            target.append(replace(token, kind="gap"))
        else:
            raise Unread
    return slots


def _once(taken: _T | None, new: _T) -> _T:
    if taken is not None and taken != new:
        raise Unread
    return new


def _is_label(before: list[Token], after: list[Token]) -> bool:
    """Whether the words before a colon are the subject, as in "Cloud: GM above 60%"."""
    said = set(words(" ".join(token.text for token in before)))
    again = said & set(words(" ".join(token.text for token in after if token.kind == "noun")))
    has_subject = any(
        token.kind == "noun" for token in takewhile(lambda t: t.kind not in AMOUNTS, after)
    )
    if has_subject and not all(_is_name(token) for token in before):
        return False
    return not again and all(
        token.kind in ("noun", "and", ",", "growth", "share") for token in before
    )


def _is_name(token: Token) -> bool:
    is_common = token.text.islower() or token.text.endswith(("ing", "ity", "ion"))
    return token.kind != "noun" or not (is_common or words(token.text) in by_phrase())


def _is_of_something(amount: Token, ahead: list[str], slots: Slots) -> bool:
    ahead = [kind for kind in ahead if kind not in BOUNDS]
    unit = amount.number.unit if amount.number else None
    if amount.kind == "fraction" or (unit == "ratio" and _names(slots.subject) and not slots.race):
        return ahead[:1] in (["of"], ["noun"])
    return unit == "percent" and ahead[:2] == ["of", "noun"]


def _names(tokens: list[Token]) -> bool:
    return any(token.kind == "noun" for token in tokens)


def _take_relation(token: Token, ahead: list[str], slots: Slots) -> bool:
    """True if the nouns that follow are what the subject is compared with."""
    of_amount = bool(ahead) and ahead[0] in AMOUNTS
    if token.kind in RACES and not (of_amount and token.kind in ("faster", "slower", "no_faster")):
        slots.race = _once(slots.race, token.kind)
        return True
    if token.kind in RACES:
        slots.growth = slots.growth or slots.move is None
        token = replace(token, kind={"faster": "more", "slower": "less"}.get(token.kind, "at_most"))
    if slots.bound and slots.amount and not slots.other and token.kind in ("above", "below"):
        raise Unread
    if slots.bound and not _agree(slots.bound.kind, token.kind):
        if not (_names(slots.other) and slots.race is None and slots.bound.kind in _LEADS):
            raise Unread
        # "Exceeds capex by at least $1bn": the first is the relation, the second bounds the gap.
        slots.race, slots.bound = _LEADS[slots.bound.kind], None
    slots.bound = slots.bound or token
    is_postfix = token.kind.startswith("or_")
    if not is_postfix and not of_amount and "noun" in ahead and slots.amount is None:
        return True
    if not is_postfix and slots.amount and ahead[:1] == ["noun"]:
        raise Unread
    return False


def _agree(first: str, second: str) -> bool:
    pairs = ({"at_least", "or_more"}, {"at_least", "or_better"}, {"at_most", "or_less"})
    return {first, second} in pairs


def _take_move(token: Token, slots: Slots, of_other: bool) -> None:
    if of_other and token.kind in ("grow", "rise", "up"):
        slots.said.add("their growth")
    elif (
        slots.move
        and slots.move.kind == "decline"
        and token.kind in ("down", "slow", "up", "worse")
    ):
        # "The decline narrows to under 5%".
        slots.said.add("of the decline")
    elif slots.move and {slots.move.kind, token.kind} == {"grow", "slow"}:
        slots.growth, slots.move = True, replace(token, kind="slow")
    elif slots.move is not None:
        raise Unread
    else:
        slots.move = token


def _take_periods(tokens: list[Token], slots: Slots) -> list[Token]:
    rest: list[Token] = []
    for token in tokens:
        before = next((each for each in reversed(rest) if each.kind != "filler"), None)
        is_base = before is not None and (
            before.kind in ("versus", "above", "below", "more", "less", "over")
            or before.text.lower() == "from"
        )
        if token.kind in _BASES:
            slots.basis = _once(slots.basis, _BASES[token.kind])
            slots.said.update(["than before"] * is_base)
        elif token.kind == "period" and is_base:
            slots.basis = _once(slots.basis, token.meaning)
        elif token.kind == "period":
            if before and before.kind in ("by", "to", "below"):
                raise Unread
            slots.period = _once(slots.period, token.meaning)
        elif token.kind == "streak" and token.number:
            slots.streak = _once(slots.streak, int(token.number.value))
            slots.length = _once(slots.length, token.meaning) if token.meaning else slots.length
        elif token.kind in _LENGTHS:
            pair = {slots.length, token.kind}
            same = (
                "annualized"
                if "annualized" in pair
                else "year"
                if pair == {"year", "yearly"}
                else None
            )
            slots.length = same or _once(slots.length, token.kind)
        else:
            rest.append(token)
            continue
        if before and (before.kind in ("in", "versus") or (before.kind == "over" and not is_base)):
            rest.remove(before)
    if any(token.kind == "versus" for token in rest):
        raise Unread
    return rest


def _without_units(tokens: list[Token]) -> list[Token]:
    """In "velocity above 210 miles a day", what follows the number is no part of the name."""
    at = next((at for at, token in enumerate(tokens) if token.kind in AMOUNTS), 0)
    number = tokens[at].number if tokens else None
    if number is None or number.unit is not None or not _names(tokens[:at]):
        return tokens

    def is_unit(token: Token) -> bool:
        return token.kind in ("slash", "filler") or (
            token.kind == "noun" and set(words(token.text)) <= NAMES.counted
        )

    after = list(takewhile(lambda token: token.kind in BOUNDS or is_unit(token), tokens[at + 1 :]))
    return [
        *tokens[: at + 1],
        *(token for token in after if not is_unit(token)),
        *tokens[at + 1 + len(after) :],
    ]


def _without_start(tokens: list[Token]) -> list[Token]:
    """A forecast of a move "from 40% to 45%" is tested on where it ends."""
    for at in range(len(tokens) - 3):
        start, amount, end = tokens[at : at + 3]
        is_path = start.text.lower() == "from" and amount.kind == "amount" and end.kind == "to"
        if is_path and not any(token.past for token in tokens):
            return [*tokens[:at], *tokens[at + 2 :]]
    return tokens


def _take_cause(tokens: list[Token], slots: Slots) -> list[Token]:
    """In "Pricing lifts revenue by 5%", the subject is what follows the verb."""
    for at, token in enumerate(tokens):
        after = [each.kind for each in tokens[at + 1 :] if each.kind != "filler"]
        cause = [each for each in tokens[:at] if each.kind not in ("filler", "hold")]
        if takes_object(tokens, at) and not all(map(_is_name, cause)):
            raise Unread
        if token.kind not in _OF_CAUSES or after[:1] != ["noun"]:
            continue
        said = set(words(" ".join(each.text for each in cause)))
        is_attribution = said & listed("causes") and not {"to", "above", "below"} & set(after)
        if is_attribution or not all(each.kind in _OF_A_CAUSE for each in cause):
            raise Unread
        slots.cause = cause
        tokens = tokens[at + (token.kind == "carry" or bool(MOVES.intersection(after))) :]
        break
    return [replace(token, kind=_OF_CAUSES.get(token.kind, token.kind)) for token in tokens]


def takes_object(tokens: Sequence[Token], at: int) -> bool:
    """As in "Cloud expands margins" and "Buybacks shrink the share count"."""
    after = (token.kind for token in tokens[at + 1 :] if token.kind != "filler")
    before = {token.kind for token in tokens[:at]}
    is_verb = tokens[at].text.lower().startswith(_EITHER_WAY) and tokens[at].kind in MOVES | {
        "filler"
    }
    return (
        is_verb
        and "noun" in before
        and before <= {*_OF_A_CAUSE, "filler"}
        and next(after, "") == "noun"
    )


def _disambiguate(tokens: list[Token]) -> list[Token]:
    """Settle the words whose part depends on their neighbours."""
    settled: list[Token] = []
    figures = sum(token.kind in AMOUNTS | {"multiple"} for token in tokens)
    for at, token in enumerate(tokens):
        before = tokens[at - 1].kind if at else ""
        after = tokens[at + 1] if at + 1 < len(tokens) else Token("", "")
        later = {each.kind for each in tokens[at + 1 :]}
        if token.kind == "plus" and before in AMOUNTS:
            token = replace(token, kind="or_more")
        elif token.kind == "at_least" and token.text.lower() == "or above":
            token = replace(token, kind="or_more")
        elif token.kind == "period" and token.text.isdigit() and before in BOUNDS and figures == 0:
            if after.kind == "noun" or not after.kind:
                token = replace(token, kind="amount", number=Number(Decimal(token.text)))
        elif token.kind == "amount" and token.text.isdigit() and before in ("", "noun", "filler"):
            is_model = figures > 1 or later & (MOVES | RACES | {"growth"})
            if is_model and after.kind not in ("plus", "or_more", "or_less"):
                token, figures = replace(token, kind="noun"), figures - 1
        elif token.kind == "multiple" and token.number:
            move = "grow" if token.number.value > 0 else "down"
            settled.append(replace(token, kind=move, past=False))
            token = replace(token, kind="amount", number=Number(abs(token.number.value), "percent"))
        elif token.kind == "reason" and token.text.lower() in ("as", "which"):
            token = replace(token, kind="filler")
        elif token.text.lower() == "within" and after.kind == "noun":
            token = replace(token, kind="filler")
        elif token.meaning == "loss" and any(
            t.number and t.number.unit == "points" for t in tokens
        ):
            token = replace(token, kind="down", meaning="")
        elif token.kind == "covers" and at == 0 and after.kind in BOUNDS | MOVES:
            token = replace(token, kind="noun")
        elif token.kind == "covers" and token.past and "by" in later:
            token = replace(token, kind="covered")
        elif token.text.lower() in _ALSO_NOUNS and (
            after.kind in MOVES | {"hold"} or after.text.lower() in _AFTER_NOUN
        ):
            token = replace(token, kind="decline")
        elif token.kind == "plus" and after.kind == "amount" and BOUNDS & {t.kind for t in settled}:
            token = replace(token, kind="by")
        elif token.kind == "plus" and after.kind == "band":
            token = replace(token, kind="up")
        elif token.kind == "stall" and BOUNDS & later and AMOUNTS & later:
            token = replace(token, kind="slow")
        elif (
            token.kind == "at_most"
            and token.text.lower().endswith((" to", " at"))
            and after.kind in BOUNDS
        ):
            continue
        elif token.kind == "slash" and after.kind in ("quarter", "year"):
            continue
        elif (
            token.kind == "up"
            and after.kind == "to"
            and before in ("filler", "grow", "down", "fall", "by")
        ):
            raise Unread
        settled.append(token)
    return settled
