"""What search knows by many names: the line items of measures.toml, and topics.toml."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from core.filings.document import SectionKind
from core.text.stems import terms
from core.vocabulary.measures import LINE_ITEMS, Measure
from core.vocabulary.tables import read_table

Phrase = tuple[str, ...]

_STATEMENTS = {
    "income": SectionKind.INCOME_STATEMENT,
    "balance": SectionKind.BALANCE_SHEET,
    "cash": SectionKind.CASH_FLOW,
}


class Role(Enum):
    STATEMENT = auto()
    ITEM = auto()
    SUBJECT = auto()
    QUALIFIER = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Concept:
    term: str
    """What stands for all its names in an index. No word can be spelled like it."""
    role: Role
    home: SectionKind | None = None
    """The statement that prints an item, or the section that usually treats a subject."""
    needs: tuple[str, ...] = ()
    """The terms of the items that it is computed from."""


@dataclass(frozen=True, slots=True)
class Mention:
    concept: Concept
    start: int
    end: int


class Vocabulary:
    def __init__(self) -> None:
        self.concepts: dict[str, Concept] = {}
        self._named: dict[Phrase, list[Concept]] = defaultdict(list)
        self._longest: dict[str, int] = {}
        topics = read_table("topics.toml")
        for kind, names in topics["statements"].items():
            self._add(Concept(f"={kind}", Role.STATEMENT, SectionKind(kind)), _phrases(names))
        for key, phrases in _item_phrases().items():
            self._add(_item(LINE_ITEMS[key]), phrases - _phrases(topics["not_items"]))
        self.filler = frozenset(terms(topics["filler"]))
        homes = {
            key: SectionKind(kind)
            for kind, keys in topics["homes"].items()
            for key in _listed(keys)
        }
        for table, role in (("qualifiers", Role.QUALIFIER), ("subjects", Role.SUBJECT)):
            for key, listed in topics[table].items():
                self._add(Concept(f"~{key}", role, homes.get(key)), _phrases(listed))

    def _add(self, concept: Concept, phrases: set[Phrase]) -> None:
        self.concepts[concept.term] = concept
        for phrase in phrases:
            self._named[phrase].append(concept)
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def mentions(self, words: Sequence[str]) -> Iterator[Mention]:
        """The longest name wins, so "cost of sales" is no mention of sales."""
        end = 0
        for start, word in enumerate(words):
            if start < end or word not in self._longest:
                continue
            for stop in range(min(len(words), start + self._longest[word]), start, -1):
                if concepts := self._named.get(tuple(words[start:stop])):
                    end = stop
                    yield from (Mention(concept, start, end) for concept in concepts)
                    break

    def with_concepts(self, words: Sequence[str]) -> list[str]:
        return [*words, *(mention.concept.term for mention in self.mentions(words))]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _item(item: Measure) -> Concept:
    """A line item as search knows it: where it is printed, or what it is computed from."""
    home = None if item.is_computed else _STATEMENTS.get(item.statement)
    formula = item.define[0] if item.define and not home else ""
    keys = (key for key in re.findall(r"\w+", item.needs or formula) if key in LINE_ITEMS)
    needs = dict.fromkeys(f"#{_searched_as(LINE_ITEMS[key])}" for key in keys)
    term = f"#{item.key}"
    return Concept(term, Role.ITEM, home, tuple(need for need in needs if need != term))


def _item_phrases() -> dict[str, set[Phrase]]:
    """The phrases of each item, with those of the measures that are searched as it."""
    phrases: dict[str, set[Phrase]] = defaultdict(set)
    for item in LINE_ITEMS.values():
        if key := _searched_as(item):
            phrases[key].update(tuple(terms(phrase)) for phrase in item.search_phrases)
    return phrases


def _searched_as(item: Measure) -> str:
    return item.key if item.searched_as is None else item.searched_as


def _phrases(names: str) -> set[Phrase]:
    return {tuple(terms(name)) for name in _listed(names)}


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
