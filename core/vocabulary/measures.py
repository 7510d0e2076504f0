"""The standard measures, which `measures.toml` defines."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from core.vocabulary.names import Words, plain, words
from core.vocabulary.tables import read_table

_LONGEST_PHRASE = 8
_LISTS = ("define", "range")


@dataclass(frozen=True, eq=False)
class Measure:
    """The fields are explained at the top of `measures.toml`."""

    key: str
    name: str = ""
    kind: str = "money"
    statement: str = ""
    say: str = ""
    loss: str = ""
    printed: str = ""
    concepts: str = ""
    define: tuple[str, ...] = ()
    assumed: str = ""
    own: bool = False
    either: bool = False
    cost: bool = False
    lower_is_better: bool = False
    adds_up: str = ""
    rate: str = ""
    per_share: str = ""
    range: tuple[int, ...] = ()
    related: str = ""
    needs: str = ""
    searched_as: str | None = None

    @cached_property
    def phrases(self) -> list[str]:
        return [self.name, *_listed(self.say)]

    @cached_property
    def loss_phrases(self) -> list[str]:
        return _listed(self.loss)

    @property
    def search_phrases(self) -> list[str]:
        return _listed(f"{self.name} | {self.say} | {self.loss} | {self.related}")

    @property
    def is_computed(self) -> bool:
        """Whether it is worked out from other lines, and no statement has a line for it."""
        return bool(self.define) and not (self.printed or self.concepts or self.either)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        printed = self.printed.replace("\n", "")
        return re.compile(rf"(?:total |consolidated |gaap |reported )*(?:{printed})(?: net)?")

    def admits(self, kind: str) -> bool:
        return kind == ("percent" if self.kind == "rate" else self.kind)


def _listed(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split("|") if phrase.strip()]


LINE_ITEMS = {
    key: Measure(key=key, **fields | {name: tuple(fields.get(name, ())) for name in _LISTS})
    for key, fields in read_table("measures.toml").items()
}
"""All that search knows."""
MEASURES = {key: item for key, item in LINE_ITEMS.items() if item.name}
"""Those that a formula can name."""
MAIN_FIGURES = (
    ("revenue", "total_investment_income"),
    ("comparable_sales",),
    ("combined_ratio", "operating_margin", "net_interest_margin", "net_margin"),
    ("ffo_per_share", "net_investment_income_per_share", "eps"),
)
"""What is said first of a company's results: of each group, the first that it reports."""


@cache
def by_phrase() -> dict[Words, tuple[Measure, bool]]:
    """What each phrase names, and whether it names the loss rather than the profit."""
    found = {words(said): (each, False) for each in MEASURES.values() for said in each.phrases}
    losses = {words(said): (each, True) for each in MEASURES.values() for said in each.loss_phrases}
    return losses | found


@cache
def by_concept() -> dict[str, tuple[Measure, int]]:
    """The measure of each XBRL concept, and the concept's place in its order of preference."""
    return {
        concept: (measure, place)
        for measure in MEASURES.values()
        for place, concept in enumerate(measure.concepts.split())
    }


class Named(NamedTuple):
    measure: Measure
    loss: bool
    start: int
    end: int
    rest: Words
    """The other words of the name."""


def split_measure(said: Words) -> Named | None:
    """The longest phrase for a measure among the words. Of equals, the last, as nouns are."""
    phrases = by_phrase()
    if _phrase_words().isdisjoint(said):
        return None
    for length in range(min(len(said), _LONGEST_PHRASE), 0, -1):
        for start in range(len(said) - length, -1, -1):
            end = start + length
            if found := phrases.get(said[start:end]):
                return Named(*found, start, end, said[:start] + said[end:])
    return None


@cache
def _phrase_words() -> frozenset[str]:
    return frozenset(phrase[-1] for phrase in by_phrase())


def measures_in(said: Words) -> list[Measure]:
    found = split_measure(said)
    if found is None:
        return []
    return [*measures_in(said[: found.start]), found.measure, *measures_in(said[found.end :])]


def sides_of_ratio(name: str) -> list[Measure | None]:
    """What a name such as "Debt / net income" or "adjusted debt to EBITDAR" divides, and by what.

    Empty if it is no ratio. A side is None where it is no standard measure.
    """
    sides = re.split(r"(?i) / | to ", name)
    found = [split_measure(words(side)) for side in sides] if len(sides) == 2 else []
    return [one.measure if one else None for one in found]


def measure_called(name: str) -> Measure | None:
    """By its key, or by any phrase for it with underscores for spaces."""
    measure, loss = by_phrase().get(words(name.replace("_", " ")), (None, False))
    return MEASURES.get(name) or (None if loss else measure)


def measure_printed(label: str, kind: str) -> Measure | None:
    """The measure that a whole label is, as filings print it."""
    return next((each for each in _printed_as(plain(label)) if each.admits(kind)), None)


@cache
def _any_printed() -> re.Pattern[str]:
    return re.compile(
        "|".join(m.pattern.pattern for m in MEASURES.values() if m.printed and not m.adds_up)
    )


@lru_cache(maxsize=16384)
def _printed_as(label: str) -> list[Measure]:
    if not _any_printed().fullmatch(label):
        return []
    return [
        each
        for each in MEASURES.values()
        if each.printed and not each.adds_up and each.pattern.fullmatch(label)
    ]
