"""Settles the words whose part depends on those around them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from core.claims.grammar.lexicon import phrases
from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.rules import Rules
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    COMPARISONS,
    LINKS,
    MOVES,
    POSTFIX_BOUNDS,
    STATES,
    Kind,
    Place,
    Token,
    has_noun,
    kinds_of,
    text_of,
)
from core.formulas.tree import Number
from core.vocabulary.measures import split_measure
from core.vocabulary.names import words

_ALSO_NOUNS = ("decline", "declines", "decrease", "drop", "fall")
_AFTER_NOUN = ("is", "are", "contained to", "limited to", "held to", "capped at", "exceeds")

PARTS = Rules[Place, list[Token]]()
"""Each gives the tokens that stand for the word: none, if it only joins two others."""


def settle(tokens: Sequence[Token]) -> list[Token]:
    settled: list[Token] = []
    tokens = _with_comparative_whole(list(tokens))
    for at, token in enumerate(tokens):
        joined = 2 if [each.kind for each in settled[-2:]] == [Kind.BAND, Kind.TO] else 1
        if token.kind is Kind.BAND and settled and settled[-joined].kind is Kind.BAND:
            settled[-joined:] = [replace(settled[-joined], high=token.high)]  # "MSD to HSD"
        else:
            before = settled if token.text.isdecimal() else tokens[:at]
            found = PARTS.first(Place(before, token, tokens[at + 1 :]))
            settled += [token] if found is None else found
    return settled


def _with_comparative_whole(tokens: list[Token]) -> list[Token]:
    """Reads "A has a higher margin than B" as "A has a margin higher than B margin"."""
    said = [token.word for token in tokens]
    for at, word in enumerate(said[: said.index("than")] if "than" in said else ()):
        between, than = tokens[at + 1 : said.index("than")], said.index("than")
        is_name = has_noun(between) and kinds_of(between) <= {*LINKS, Kind.NOUN, Kind.GROWTH}
        if is_name and (whole := phrases().get((word, "than"))):
            joined = replace(whole, text=f"{tokens[at].text} than")
            other = tokens[than + 1 :]
            is_bare = kinds_of(other) <= {*LINKS, Kind.NOUN, Kind.FILLER}
            shared = between if is_bare and not split_measure(words(text_of(other))) else []
            return [*tokens[:at], *between, joined, *other, *shared]
    return tokens


def _as(kind: Kind, at: Place, fits: object) -> list[Token] | None:
    return [replace(at.token, kind=kind, meaning="")] if fits else None


@PARTS.rule("Revenue doubles", "growth(revenue) >= 100%")
def multiple_is_growth(at: Place) -> list[Token] | None:
    token = replace(at.token, past=False)
    if token.kind is not Kind.MULTIPLE or token.number is None:
        return None
    if Kind.GROWTH in kinds_of(at.before):
        raise Unread("is said of a growth rate. Write the rate that you mean", token)
    size = Number(abs(token.number.value), "percent")
    move = replace(token, kind=Kind.GROW if token.number.value > 0 else Kind.DOWN)
    return [move, replace(token, kind=Kind.AMOUNT, number=size)]


@PARTS.rule("More than 2000 stores", "stores > 2000")
def year_is_a_count(at: Place) -> list[Token] | None:
    token = at.token
    if token.kind is not Kind.PERIOD or not token.text.isdecimal():
        return None
    is_only_number = AMOUNTS.isdisjoint(kinds_of((*at.before, *at.after)))
    if at.last.kind in BOUNDS and is_only_number and at.next.kind is Kind.NOUN:
        return [replace(token, kind=Kind.AMOUNT, number=Number(Decimal(token.text)))]
    return None


@PARTS.rule("787 deliveries above 30", '"787 deliveries" > 30')
def number_is_a_name(at: Place) -> list[Token] | None:
    if at.token.kind is Kind.PERIOD or not at.token.text.isdecimal():
        return None
    predicates = AMOUNTS | MOVES | COMPARISONS | {Kind.GROWTH, Kind.MULTIPLE}
    is_subject = kinds_of(at.before) & AMOUNTS or kinds_of(at.after) & predicates
    is_bounded = at.next.kind in POSTFIX_BOUNDS | {Kind.PLUS}
    stands_alone = at.last.kind in (Kind.GAP, Kind.NOUN, Kind.FILLER) and not is_bounded
    return _as(Kind.NOUN, at, is_subject and stands_alone)


@PARTS.rule("Significant GM compression of over 500bps", "change(gross_margin) < -500bps")
def degree_beside_an_amount(at: Place) -> list[Token] | None:
    is_measured = AMOUNTS & kinds_of((*at.before, *at.after))
    return [] if at.token.meaning == Obstacle.DEGREE.name and is_measured else None


@PARTS.rule("GM 40%+", "gross_margin >= 40%")
def plus_after_amount(at: Place) -> list[Token] | None:
    return _as(Kind.OR_MORE, at, at.token.kind is Kind.PLUS and at.last.kind in AMOUNTS)


@PARTS.rule("Revenue +HSD", "growth(revenue) >= 7%")
def plus_before_band(at: Place) -> list[Token] | None:
    return _as(Kind.UP, at, at.token.kind is Kind.PLUS and at.next.kind is Kind.BAND)


@PARTS.rule("FCF above capex + $1bn", "free_cash_flow >= capex + $1bn")
def plus_is_a_gap(at: Place) -> list[Token] | None:
    is_added = at.token.kind is Kind.PLUS and at.next.kind is Kind.AMOUNT
    return _as(Kind.BY, at, is_added and BOUNDS & kinds_of(at.before))


@PARTS.rule("Mac and iPad combined top $9bn", '"Mac" + "iPad" > $9bn')
def and_is_a_sum(at: Place) -> list[Token] | None:
    joins = at.token.kind is Kind.AND and at.last.kind is at.next.kind is Kind.NOUN
    said = (each.word in ("combined", "together") for each in (*at.before, *at.after))
    return _as(Kind.PLUS, at, joins and any(said))


@PARTS.rule("GM as high as before", None)
def as_gives_no_reason(at: Place) -> list[Token] | None:
    return _as(Kind.FILLER, at, at.token.kind is Kind.REASON and at.token.word in ("as", "which"))


@PARTS.rule("IT revenue grows", 'growth(revenue("IT")) > 0%')
def capitals_make_a_name(at: Place) -> list[Token] | None:
    is_short_word = at.token.text in ("IT", "MAX") and at.token.kind in (Kind.FILLER, Kind.AT_MOST)
    return _as(Kind.NOUN, at, is_short_word and not text_of(at.after).isupper())


@PARTS.rule("Margin within Cloud tops 30%", 'margin("Cloud") > 30%')
def within_a_part(at: Place) -> list[Token] | None:
    return _as(Kind.FILLER, at, at.token.word == "within" and at.next.kind is Kind.NOUN)


@PARTS.rule("Capex limited to under $5bn", "capex < $5bn")
def bound_said_twice(at: Place) -> list[Token] | None:
    is_verb = at.token.kind is Kind.AT_MOST and at.token.word.endswith((" to", " at"))
    return [] if is_verb and at.next.kind in BOUNDS else None


@PARTS.rule("FCF above $1bn divided by quarter", "quarter(free_cash_flow) > $1bn")
def slash_before_length(at: Place) -> list[Token] | None:
    is_per = at.token.kind is Kind.SLASH and at.next.kind in (Kind.QUARTER, Kind.YEAR)
    return [] if is_per else None


@PARTS.rule("GM loses more than 200bps", "change(gross_margin) < -200bps")
def losing_points(at: Place) -> list[Token] | None:
    loses = at.token.kind is Kind.IMPLIED and at.token.meaning == "loss"
    return _as(Kind.DOWN, at, loses and any(each.unit == "points" for each in at.after))


@PARTS.rule("Cover < 1x", "free_cash_flow / capex < 1x", claim="FCF covers capex 2x")
def cover_is_a_noun(at: Place) -> list[Token] | None:
    opens = at.token.kind is Kind.COVERS and not at.before
    return _as(Kind.NOUN, at, opens and at.next.kind in BOUNDS | MOVES)


@PARTS.rule("Capex is covered 2x by FCF", "free_cash_flow / capex >= 2x")
def covered_by(at: Place) -> list[Token] | None:
    is_participle = at.token.kind is Kind.COVERS and at.token.past
    return _as(Kind.COVERED, at, is_participle and Kind.BY in kinds_of(at.after))


@PARTS.rule("Cloud slips into an operating loss", 'operating_income("Cloud") < 0')
def move_into_a_loss(at: Place) -> list[Token] | None:
    """It is the company that falls there, and not its loss."""
    return _as(Kind.FILLER, at, at.token.kind in MOVES and _is_into_a_loss(at.after))


@PARTS.rule("Cloud moves into losses", 'earnings("Cloud") < 0')
def into_is_no_name(at: Place) -> list[Token] | None:
    return _as(Kind.FILLER, at, at.token.kind is Kind.TO and _is_into_a_loss([at.token, *at.after]))


def _is_into_a_loss(tokens: Sequence[Token]) -> bool:
    said = [token for token in tokens if token.kind is not Kind.FILLER][:2]
    if [token.kind for token in said] != [Kind.TO, Kind.NOUN]:
        return False
    named = split_measure(words(said[1].text))
    return bool(named and named.loss)


@PARTS.rule("Revenue stalls below 3%", "growth(revenue) < 3%")
def stall_to_a_rate(at: Place) -> list[Token] | None:
    after = kinds_of(at.after)
    return _as(Kind.SLOW, at, at.token.kind is Kind.STALL and BOUNDS & after and AMOUNTS & after)


@PARTS.rule("Sales declines moderate to under 8%", "growth(revenue) > -8%")
def decline_is_a_noun(at: Place) -> list[Token] | None:
    has_verb = at.next.kind in MOVES | {Kind.HOLD} or at.next.word in _AFTER_NOUN
    is_either = at.token.kind in (Kind.DOWN, Kind.FALL) and at.token.word in _ALSO_NOUNS
    return _as(Kind.DECLINE, at, is_either and has_verb)


@PARTS.rule("Revenue adds more than $1bn", "change(revenue) > $1bn")
def adds_an_amount(at: Place) -> list[Token] | None:
    is_verb = at.token.word in ("adds", "added") and at.next.kind in (Kind.MORE, Kind.AT_LEAST)
    is_whole = Kind.TO not in kinds_of(at.after) and any(one.unit == "usd" for one in at.after)
    return _as(Kind.UP, at, is_verb and is_whole)


@PARTS.rule("Discipline gets GM to 46%", "gross_margin >= 46%")
def gets_it_there(at: Place) -> list[Token] | None:
    moves = at.token.word in ("gets", "get") and at.last.kind is at.next.kind is Kind.NOUN
    return _as(Kind.CARRY, at, moves and kinds_of(at.after) & {Kind.TO, *BOUNDS})


@PARTS.rule("Year-end cash tops $5bn", "cash_position > $5bn")
def year_end_is_no_base(at: Place) -> list[Token] | None:
    is_bare = re.fullmatch(r"f?ye|(?:fiscal )?year.end", at.token.word)
    is_a_base = at.last.kind in {*BOUNDS, *COMPARISONS, Kind.VERSUS} or at.last.word in (
        "from",
        "on",
    )
    names_a_time = at.last.word == "at" or at.next.kind is Kind.NOUN
    return [] if is_bare and names_a_time and not is_a_base else None


@PARTS.rule("EPS is down on 2020", 'growth(eps, "FY 2020") < 0%')
def on_an_earlier_period(at: Place) -> list[Token] | None:
    is_a_base = at.token.word == "on" and at.next.kind is Kind.PERIOD
    return _as(Kind.VERSUS, at, is_a_base and kinds_of(at.before) & (MOVES | STATES))


@PARTS.rule("Capex up to $5bn", None)
def up_to(at: Place) -> list[Token] | None:
    if at.token.kind is Kind.UP and (at.token.word, at.next.word) == ("up", "to"):
        raise Unread("could be a ceiling or a rise. Write “at most” or “rises to”", "up to")
    return None
