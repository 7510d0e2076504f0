"""The drivers of `drivers.toml`, and the phrases that name them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from core.text.stems import singular, stem
from core.vocabulary.measures import MEASURES
from core.vocabulary.tables import read_table

Stems = tuple[str, ...]

_WAYS = {"say": 1, "against": -1, "up": 1, "down": -1}
_WORD = re.compile(
    r"(?<![\w%])[+−-](?=\$?\d)|\d[\d,.]*[\w%]*|\w/\w\b|[^\W_]+(?:[&'][^\W_]+)*|[,;:.?!()—–]"
)


@dataclass(frozen=True, eq=False)
class Driver:
    """The fields are explained in `drivers.toml`."""

    key: str
    name: str
    bad: bool = False
    own: bool = False
    is_a_region: bool = False
    raises: frozenset[Stems] = frozenset()
    lowers: frozenset[Stems] = frozenset()
    related: Mapping[str, int] = field(default_factory=dict)
    """The drivers that go with it (1) and against it (-1)."""
    moves: Mapping[str, int] = field(default_factory=dict)
    filed: str = ""


class Naming(NamedTuple):
    driver: Driver
    sign: int
    """-1 if what is named moves against the driver, or is its fall."""
    is_a_move: bool = False


def stems(text: str) -> Stems:
    """Every word, number and stop, since small words and commas tell whose a move is."""
    said = text.casefold().replace("’", "'")
    return tuple(_stem(word.removesuffix("'s")) for word in _WORD.findall(said))


def _stem(word: str) -> str:
    """An acronym takes only a plural, so "Boeing" is no form of "BOE"."""
    is_its_own = stem(word) in _acronyms() and stem(word) != singular(word)
    return word if is_its_own or word in _unstemmed() else stem(word)


@cache
def _unstemmed() -> frozenset[str]:
    return frozenset(_table()["words"]["unstemmed"].split(", "))


@cache
def _acronyms() -> frozenset[str]:
    listed = (given.get(way, "") for given in _table()["drivers"].values() for way in _WAYS)
    said = " ".join((*listed, *read_table("topics.toml")["subjects"].values()))
    return frozenset(map(str.lower, re.findall(r"\b[A-Z]{3,}\b", said)))


def phrases_in(listed: str) -> frozenset[Stems]:
    return frozenset(filter(None, map(stems, listed.split(","))))


@cache
def driver_words(name: str) -> frozenset[Stems]:
    """One of the lists under `[words]`."""
    return phrases_in(_table()["words"][name])


@cache
def namings() -> dict[Stems, Naming]:
    return dict([*_of_measures(), *_of_topics(), *_of_drivers()])


@cache
def drivers() -> dict[str, Driver]:
    return {one.driver.key: one.driver for one in namings().values()}


def is_a_pressure(word: str) -> bool:
    """Such as wages or tariffs, which no company is called, even at the start of a sentence."""
    naming = namings().get(stems(word))
    return naming is not None and naming.driver.bad and not naming.driver.own


def times_spoken_of(key: str, texts: Iterable[str]) -> int:
    """How often the texts use the words by which a company owns up to a driver."""
    said = drivers()[key].filed
    return sum(len(re.findall(rf"(?i)\b(?:{said})", text)) for text in texts) if said else 0


@cache
def _table() -> dict[str, Any]:
    return read_table("drivers.toml")


def _of_measures() -> Iterator[tuple[Stems, Naming]]:
    groups = [group.split(", ") for group in _table()["alike"]["groups"]]
    for key, measure in MEASURES.items():
        if key not in _table()["drivers"]:
            is_bad = measure.lower_is_better
            alike = {other: 1 for group in groups if key in group for other in group}
            driver = Driver(key, measure.name, is_bad, own=True, related=alike, moves={key: 1})
            yield from ((stems(phrase), Naming(driver, 1)) for phrase in measure.phrases)


def _of_topics() -> Iterator[tuple[Stems, Naming]]:
    subjects = read_table("topics.toml")["subjects"]
    for kind, keys in _table()["shared"].items():
        for key in re.findall(r"\w+", keys):
            driver = Driver(key, subjects[key].partition(",")[0], is_a_region=kind == "regions")
            yield from ((phrase, Naming(driver, 1)) for phrase in phrases_in(subjects[key]))


def _of_drivers() -> Iterator[tuple[Stems, Naming]]:
    for key, given in _table()["drivers"].items():
        ties = (("with", 1), ("opposite", -1))
        driver = Driver(
            key=key,
            name=given["name"],
            bad=given.get("bad", False),
            own=given.get("own", False),
            raises=phrases_in(given.get("raises", "")),
            lowers=phrases_in(given.get("lowers", "")),
            related={k: sign for tie, sign in ties for k in re.findall(r"\w+", given.get(tie, ""))},
            moves=given.get("moves", {}),
            filed=given.get("filed", ""),
        )
        for way, sign in _WAYS.items():
            naming = Naming(driver, sign, is_a_move=way in ("up", "down"))
            yield from ((phrase, naming) for phrase in phrases_in(given.get(way, "")))
