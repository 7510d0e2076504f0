"""The words of the grammar, read from `lexicon.toml`."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from core.claims.grammar.refusals import Obstacle
from core.claims.grammar.tokens import MOVES, Kind, Token
from core.formulas.tree import Number
from core.text.numbers import any_of
from core.vocabulary.names import words

LONGEST_PHRASE = 8
AUXILIARY = (
    r"(?:is|are|was|were|has|have|had|does|do|did|would|should|could)(?:n['’]t)?"
    r"|will|won['’]t|can|cannot|can['’]t|shall|must"
)


@cache
def lexicon() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists under `[words]`."""
    return frozenset(words(lexicon()["words"][name]))


@cache
def bands() -> dict[str, tuple[int, int]]:
    """Each phrase for a band, such as "mid single digit", and its bottom and top in percent."""
    listed = lexicon()["bands"].items()
    return {one.strip(): (low, high) for said, (low, high) in listed for one in said.split("|")}


@cache
def verb_pattern() -> str:
    """A pattern for a finite verb, which shows where a clause's subject ends."""
    kinds = MOVES | {Kind.STALL, Kind.FASTER, Kind.SLOWER, Kind.HOLD, Kind.REACH}
    known = " ".join(lexicon()["kinds"][kind] for kind in kinds)
    bases = set(re.findall(r"\w+\*(?! \w)", known)) - {f"{one}*" for one in listed("also_nouns")}
    bases |= {f"{one}*" for one in lexicon()["words"]["verbs"].split()}
    forms = (form for base in bases for form, _ in _inflected(base) if not form.endswith("ing"))
    return rf"(?:{AUXILIARY}|{any_of(sorted(forms))}(?![-\w]| digits?\b))"


def band(low: int, high: int) -> Token:
    return Token(Kind.BAND, "", number=_percent(Decimal(low)), high=_percent(Decimal(high)))


@cache
def phrases() -> dict[tuple[str, ...], Token]:
    """The token for each spelling of each phrase."""
    return {
        tuple(spelling.split()): replace(token, past=past or token.kind is Kind.PAST)
        for said, token in _entries(lexicon())
        for phrase in said.split("|")
        for spelling, past in _inflected(" ".join(phrase.split()))
    }


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, Token]]:
    for kind, said in data["kinds"].items():
        yield said, Token(Kind(kind), "")
    for obstacle, said in data["obstacles"].items():
        yield said, Token(Kind.BLOCKER, "", meaning=Obstacle[obstacle.upper()].name)
    for noun, said in data["implied"].items():
        yield said, Token(Kind.IMPLIED, "", meaning=noun)
    for said, text in data["idioms"].items():
        yield said, Token(Kind.IDIOM, "", meaning=text)
    for said, (low, high) in bands().items():
        yield f"{said} | {said.replace('digit', 'digits')}", band(low, high)
    for said, (part, whole) in data["fractions"].items():
        yield said, Token(Kind.FRACTION, "", number=_percent(round(Decimal(100 * part) / whole, 2)))
    for said, growth in data["multiples"].items():
        yield said, Token(Kind.MULTIPLE, "", number=_percent(Decimal(growth)))


def _percent(value: Decimal) -> Number:
    return Number(value, "percent")


def _inflected(phrase: str) -> Iterator[tuple[str, bool]]:
    """Each spelling, and whether it is in the past tense."""
    verb = re.search(r"(\w+)\*", phrase)
    if verb is None:
        yield phrase, False
        return
    base = verb[1]
    stems = {base.removesuffix("e"), base + base[-1]}
    present = {base, base + "s", base + "es", *(stem + "ing" for stem in stems)}
    past = {*(stem + "ed" for stem in stems), *lexicon()["irregular"].get(base, "").split()}
    for form in sorted(present | past):
        yield phrase.replace(verb[0], form), form in past and not form.endswith("ing")
