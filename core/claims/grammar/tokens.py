"""A word or a phrase with the part that it plays, and the families of those parts."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.formulas.tree import Number


def _kinds(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


MOVES = _kinds("grow up down fall better worse rise decline accelerate slow")
OF_PROFIT = _kinds("profitable unprofitable breakeven")
STATES = OF_PROFIT | _kinds("positive negative flat flat_up stall steady")
POSTFIX_BOUNDS = _kinds("or_more or_less or_better or_worse")
BOUNDS = POSTFIX_BOUNDS | _kinds(
    "above over more below under less at_least at_most better_than worse_than no_worse no_better"
    " breach"
)
RACES = _kinds("faster slower as_fast no_faster covers covered")
AMOUNTS = _kinds("amount band range fraction")
OF_SUBJECT = _kinds("noun share_of slash excluding including plus minus and of in to by ,")
LENGTHS = _kinds("quarter year yearly ytd ttm annualized")
PREDICATES = AMOUNTS | BOUNDS | MOVES | RACES | STATES | _kinds("growth multiple lift trim")
TIMES = LENGTHS | _kinds("period yoy qoq since_year_end streak")


class Unread(Exception):
    """The words do not wholly fit the grammar."""


@dataclass(frozen=True)
class Token:
    kind: str
    """One of the kinds in `lexicon.toml`, an amount, a period, or "noun" for any other word."""
    text: str
    start: int = 0
    end: int = 0
    number: Number | None = None
    high: Number | None = None
    """The top of a band or a range."""
    meaning: str = ""
    """A period's name, the subject that a verb implies, or what an idiom stands for."""
    past: bool = False

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def unit(self) -> str | None:
        return self.number.unit if self.number else None


def kinds_of(tokens: Iterable[Token]) -> set[str]:
    return {token.kind for token in tokens}


def text_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def has_noun(tokens: Iterable[Token]) -> bool:
    return any(token.kind == "noun" for token in tokens)
