"""How well each unit of a filing matches each idea of a query."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import numpy as np

from core.evidence.search.index import Index, Scores
from core.evidence.search.query import Idea, Query
from core.text.abbreviations import Words
from core.text.stems import is_figure, terms
from core.vocabulary.topics import Concept, Role, vocabulary

LabelFit = Callable[[Words], float]

# What a match is worth, against 1 for the query's own word or another name of its line item.
_RELATED_WORD = 0.75
_PART_OF_A_NAME = 0.5
_NEEDED_ITEM = 0.4

_BARE_TOTAL = 0.6  # The fit of a row labelled only "Total", whose headings say of what.
_EMPTY_IN_A_LABEL = frozenset(
    terms("total net consolidated loss expense income attributable used provided segment note")
)


class Matches:
    def __init__(self, index: Index, query: Query) -> None:
        self.index = index
        self.query = replace(query, ideas=tuple(map(self._spelled_out, query.ideas)))
        self.of = {idea: self._match(idea) for idea in self.query.ideas}

    def weighted(self, ideas: Sequence[Idea]) -> Scores:
        total = np.zeros(len(self.index.units))
        for idea in ideas:
            total += idea.weight * self.of[idea]
        return total

    def coverage(self, numbers: Sequence[int], subjects: Sequence[Idea] = ()) -> float:
        """The most of the query's subject that any one of these units matches, from 0 to 1."""
        subjects = subjects or self.query.subjects
        if not (subjects and numbers):
            return 0
        whole = sum(idea.weight * self._rarity(idea) for idea in subjects)
        return min(1, float(self.weighted(subjects)[list(numbers)].max()) / whole)

    def _spelled_out(self, idea: Idea) -> Idea:
        if len(idea.words) > 1 or idea.weight < 1:
            return idea
        # What the vocabulary knows needs no guess, but the filing's own definition still counts.
        names = self.index.spelled_out(idea.words[0], idea.is_initials, guess=not idea.concepts)
        return replace(idea, stands_for=names)

    def _rarity(self, idea: Idea) -> float:
        said = [concept.term for concept in idea.concepts] or chain(idea.words, *idea.stands_for)
        return min(map(self.index.rarity, said))

    def _match(self, idea: Idea) -> Scores:
        around = self.index.around
        is_phrase = len(idea.words) > 1
        own = np.mean([around(word) for word in idea.words], axis=0)
        ways = [own * _PART_OF_A_NAME if is_phrase and idea.has(Role.ITEM) else own]
        ways += [np.min([around(word) for word in name], axis=0) for name in idea.stands_for]
        for concept in idea.concepts:
            is_synonym = is_phrase or concept.role is Role.ITEM
            ways.append(around(concept.term) * (1 if is_synonym else _RELATED_WORD))
            ways += [around(need) * _NEEDED_ITEM for need in concept.needs]
        best: Scores = np.max(ways, axis=0)
        return best


def label_fit(
    ideas: Sequence[Idea], items: Sequence[Concept] = (), if_blank: float = _BARE_TOTAL
) -> LabelFit:
    """The share of a label's words that were asked for: "Deferred revenue" is not revenue."""
    concepts = {*items, *(concept for idea in ideas for concept in idea.concepts)}
    words = {word for idea in ideas for word in chain(idea.words, *idea.stands_for)}

    def fit(label: Words) -> float:
        asked = other = 0
        for word, its_concepts in _with_concepts(label):
            if word in words or not concepts.isdisjoint(its_concepts):
                asked += 1
            elif word not in _EMPTY_IN_A_LABEL:
                other += 1
        return asked / (asked + other) if asked or other else if_blank

    return fit


@lru_cache(maxsize=4096)
def _with_concepts(label: Words) -> list[tuple[str, list[Concept]]]:
    """Each word that is no figure, and the concepts whose name it is part of."""
    words = [word for word in label if not is_figure(word)]
    mentions = list(vocabulary().mentions(words))
    return [
        (word, [one.concept for one in mentions if one.start <= at < one.end])
        for at, word in enumerate(words)
    ]


def best_of(scores: Scores, count: int = 120) -> list[int]:
    """The units that match at all, best first, and in reading order where they tie."""
    order = np.argsort(-scores, kind="stable")[:count]
    return [int(number) for number in order if scores[number] > 0]
