"""Finance's many names for one thing, read from line_items.toml and topics.toml."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from core.filings.document import SectionKind
from core.text.stems import terms


class Role(Enum):
    STATEMENT = auto()
    ITEM = auto()
    SUBJECT = auto()
    QUALIFIER = auto()


@dataclass(frozen=True, slots=True)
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
        self._named: dict[tuple[str, ...], list[Concept]] = defaultdict(list)
        self._longest: dict[str, int] = {}
        for key, entry in _read("line_items.toml").items():
            names = _listed(entry["names"])
            statement = SectionKind(entry["statement"]) if "statement" in entry else None
            role = Role.STATEMENT if key.endswith(("_statement", "_sheet")) else Role.ITEM
            needs = tuple(f"#{need}" for need in _listed(entry.get("needs", "")))
            self._add(Concept(f"#{key}", role, statement, needs), names)
        topics = _read("topics.toml")
        self.filler = frozenset(terms(topics["filler"]))
        homes = {
            key: SectionKind(kind)
            for kind, keys in topics["homes"].items()
            for key in _listed(keys)
        }
        for table, role in (("qualifiers", Role.QUALIFIER), ("subjects", Role.SUBJECT)):
            for key, listed in topics[table].items():
                names = _listed(listed)
                self._add(Concept(f"~{key}", role, homes.get(key)), names)

    def _add(self, concept: Concept, names: Sequence[str]) -> None:
        self.concepts[concept.term] = concept
        for phrase in {tuple(terms(name)) for name in names}:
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


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("core.evidence").joinpath(name).read_text("utf-8"))


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
