"""Settles the words whose part depends on those around them, and drops those that have none."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from core.claims.grammar.lexer import listed
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    MOVES,
    POSTFIX_BOUNDS,
    RACES,
    Token,
    Unread,
    has_noun,
    kinds_of,
    text_of,
)
from core.formulas.tree import Number
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import NAMES, words

_NOTHING = Token("", "")
_ALSO_NOUNS = ("decline", "declines", "decrease", "drop", "fall")
_AFTER_NOUN = ("is", "are", "contained to", "limited to", "held to", "capped at", "exceeds")
_OF_CAUSES = {"lift": "up", "trim": "down", "carry": "filler"}
_OF_A_CAUSE = {"noun", "and", "of", "in", "growth", "share"}
# What comes before one of these is either whose figure it is, or only what moves it.
_EITHER_WAY = ("shrink", "expand", "widen", "narrow", "compress", "keep", "improv")


def settle(tokens: Sequence[Token]) -> list[Token]:
    settled: list[Token] = []
    for at, token in enumerate(tokens):
        before, after = tokens[:at], tokens[at + 1 :]
        if token.kind == "multiple" and token.number:
            if "growth" in kinds_of(before):
                # "Growth halves" is about the rate, and is not a fall of 50%.
                raise Unread
            # "Doubles" is "grows 100%".
            size = Number(abs(token.number.value), "percent")
            move = replace(token, kind="grow" if token.number.value > 0 else "down", past=False)
            settled += [move, replace(token, kind="amount", number=size, past=False)]
        elif token.kind == "band" and [each.kind for each in settled[-2:]] == ["band", "to"]:
            settled[-2:] = [replace(settled[-2], high=token.high)]
        elif token.kind == "band" and settled and settled[-1].kind == "band":
            settled[-1] = replace(settled[-1], high=token.high)
        elif token.text.isdecimal():
            settled.append(_number(token, settled, after))
        elif kind := _kind(token, before, after):
            settled.append(
                replace(token, kind=kind, meaning="" if kind == "down" else token.meaning)
            )
    return settled


def _number(token: Token, before: Sequence[Token], after: Sequence[Token]) -> Token:
    """A bare number may be a count, a year, or a name such as the 787."""
    last, following = before[-1].kind if before else "", (after or [_NOTHING])[0].kind
    others = kinds_of((*before, *after)) & AMOUNTS
    if token.kind == "period":
        is_count = last in BOUNDS and not others and following == "noun"
        return (
            replace(token, kind="amount", number=Number(Decimal(token.text))) if is_count else token
        )
    is_name = others or kinds_of(after) & (MOVES | RACES | {"growth", "multiple"})
    stands_alone = last in ("", "noun", "filler") and following not in POSTFIX_BOUNDS | {"plus"}
    return replace(token, kind="noun") if is_name and stands_alone else token


def _kind(token: Token, before: Sequence[Token], after: Sequence[Token]) -> str | None:
    """None for a word that only joins two others."""
    last, following = (before or [_NOTHING])[-1], (after or [_NOTHING])[0]
    match token.kind:
        case "plus" if last.kind in AMOUNTS:
            return "or_more"
        case "plus" if following.kind == "band":
            return "up"
        case "plus" if following.kind == "amount" and BOUNDS & kinds_of(before):
            return "by"
        case "and" if any(each.word in ("combined", "together") for each in (*before, *after)):
            return "plus" if last.kind == following.kind == "noun" else "and"
        case "reason" if token.word in ("as", "which"):
            return "filler"
        case "filler" | "at_most" if token.text in ("IT", "MAX") and not text_of(after).isupper():
            return "noun"
        case "at_most" if token.word == "within" and following.kind == "noun":
            return "filler"
        case "at_most" if token.word.endswith((" to", " at")) and following.kind in BOUNDS:
            return None
        case "slash" if following.kind in ("quarter", "year"):
            return None
        case "implied" if token.meaning == "loss" and any(each.unit == "points" for each in after):
            return "down"
        case "covers" if not before and following.kind in BOUNDS | MOVES:
            return "noun"
        case "covers" if token.past and "by" in kinds_of(after):
            return "covered"
        case "stall" if BOUNDS & kinds_of(after) and AMOUNTS & kinds_of(after):
            return "slow"
        case "down" | "fall" if token.word in _ALSO_NOUNS:
            is_noun = following.kind in MOVES | {"hold"} or following.word in _AFTER_NOUN
            return "decline" if is_noun else token.kind
        case "up" if token.word == "up" and following.word == "to":
            # "Capex up to $5bn" may be a ceiling or a rise.
            raise Unread
    return token.kind


def without_units(tokens: list[Token]) -> list[Token]:
    """In "velocity above 210 miles a day", what follows the number is no part of the name."""
    at = next((at for at, token in enumerate(tokens) if token.kind in AMOUNTS), None)
    if at is None or tokens[at].unit is not None or not has_noun(tokens[:at]):
        return tokens

    def is_unit(token: Token) -> bool:
        is_counted = token.kind == "noun" and set(words(token.text)) <= NAMES.counted
        return is_counted or token.kind in ("slash", "filler")

    run = list(takewhile(lambda token: token.kind in BOUNDS or is_unit(token), tokens[at + 1 :]))
    bounds = [token for token in run if not is_unit(token)]
    return [*tokens[: at + 1], *bounds, *tokens[at + 1 + len(run) :]]


def without_start(tokens: list[Token]) -> list[Token]:
    """A forecast of a move "from 40% to 45%" is tested on where it ends."""
    for at in range(len(tokens) - 3):
        start, amount, end = tokens[at : at + 3]
        is_path = start.word == "from" and amount.kind == "amount" and end.kind == "to"
        if is_path and not any(token.past for token in tokens):
            return [*tokens[:at], *tokens[at + 2 :]]
    return tokens


def split_cause(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """In "Pricing lifts revenue by 5%", the cause, and the clause that is left to test."""
    cause: list[Token] = []
    for at, token in enumerate(tokens):
        before = [each for each in tokens[:at] if each.kind not in ("filler", "hold")]
        after = [each.kind for each in tokens[at + 1 :] if each.kind != "filler"]
        if takes_object(tokens, at) and not all(map(is_name, before)):
            raise Unread
        if token.kind in _OF_CAUSES and after[:1] == ["noun"]:
            is_share_of_move = listed("causes").intersection(words(text_of(before))) and not {
                "to",
                "above",
                "below",
            } & set(after)
            if is_share_of_move or not kinds_of(before) <= _OF_A_CAUSE:
                raise Unread
            has_own_verb = token.kind == "carry" or not MOVES.isdisjoint(after)
            cause, tokens = before, tokens[at + has_own_verb :]
            break
    return cause, [replace(token, kind=_OF_CAUSES.get(token.kind, token.kind)) for token in tokens]


def takes_object(tokens: Sequence[Token], at: int) -> bool:
    """As in "Cloud expands margins" and "Buybacks shrink the share count"."""
    token, before = tokens[at], kinds_of(tokens[:at])
    is_verb = token.word.startswith(_EITHER_WAY) and (token.kind in MOVES or token.kind == "filler")
    following = next((each.kind for each in tokens[at + 1 :] if each.kind != "filler"), "")
    return (
        is_verb and following == "noun" and "noun" in before and before <= {*_OF_A_CAUSE, "filler"}
    )


def is_name(token: Token) -> bool:
    """Whether a noun could be that of a segment or a company, by its looks."""
    is_common = token.text.islower() or token.text.endswith(("ing", "ity", "ion"))
    return token.kind != "noun" or not (is_common or words(token.text) in by_phrase())


def is_label(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the words before a colon are the subject, as in "Cloud: GM above 60%"."""
    nouns = [
        token
        for token in takewhile(lambda each: each.kind not in AMOUNTS, after)
        if token.kind == "noun"
    ]
    if nouns and not all(map(is_name, before)):
        return False
    is_repeated = set(words(text_of(before))) & set(words(text_of(nouns)))
    return not is_repeated and kinds_of(before) <= {"noun", "and", ",", "growth", "share"}
