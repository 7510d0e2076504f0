"""Ranking a filing's units by their words, and by where in the filing they stand."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.evidence.index import Index, Scores
from core.evidence.query import Idea, Query
from core.evidence.terms import is_figure, terms
from core.evidence.vocabulary import Concept, Role, vocabulary
from core.filings.document import SectionKind

# What a match is worth, against 1 for the query's own word.
RELATED_WORD = 0.75
PART_OF_ITEM = 0.5
NEEDED_ITEM = 0.5
NEEDED_IN_PLACE = 0.4
PHRASE = 0.25

COORDINATION = 0.3
LABEL_FIT = 0.6
"""How much of a row's score rests on its label saying nothing that the query does not."""
ROW_WHEN_QUALITATIVE = 0.75
ROW_WHEN_QUANTITATIVE = 1.2
IN_ITS_STATEMENT = 1.5
AT_HOME = 1.2
ON_TOPIC = 0.25
FORMALITY = 0.7

_FORMALITY = re.compile(r"\bsignatures?$|registered public accounting", re.IGNORECASE)
_BARE_TOTAL = 0.6  # The fit of a row labelled only "Total", whose headings say of what.

_SECTIONS = {SectionKind.EXHIBITS: 0.6, SectionKind.RISK_FACTORS: 0.9, SectionKind.MDA: 1.1}
_SHORTLIST = 120
_NAMES_THE_SUBJECT = 0.3
_EMPTY_IN_A_LABEL = frozenset(
    terms("total net consolidated loss expense income attributable used provided segment note")
)


class Keywords:
    """One query's matches in one filing."""

    def __init__(self, index: Index, query: Query) -> None:
        self.index, self.query = index, query
        self._subjects = [idea for idea in query.ideas if idea.is_subject]
        self._homes = {
            concept.home
            for idea in self._subjects
            for concept in idea.concepts
            if concept.role is Role.SUBJECT
        }
        self._topic_fits: dict[str, float] = {}
        self._matches = {idea: self._match(idea) for idea in query.ideas}

    def scores(self) -> dict[int, float]:
        """The best units by number, best first."""
        index, query = self.index, self.query
        total = self._weighted(query.ideas)
        if subjects := self._subjects:
            # A year or a "grows" alone is no match, and two subjects met beat one met well.
            met = sum(idea.weight * (self._matches[idea] > 0) for idea in subjects)
            total *= (met / sum(idea.weight for idea in subjects)) ** COORDINATION
        if query.quantitative or query.statements:
            implied = [item for item in query.items if not query.mentions(item.term)]
            if implied:
                needed = np.maximum.reduce([index.around(item.term) for item in implied])
                total += NEEDED_ITEM * needed * np.where(index.is_row, 1, 0.5)
        scores = {n: total[n] * self._standing(n) for n in best_of(total, _SHORTLIST)}
        return dict(sorted(scores.items(), key=lambda entry: -entry[1]))

    def line_items(self) -> list[int]:
        """For each line item that the query needs, the row that prints it for the query's subject.

        Then the company's own row, in the statement where that item belongs.
        """
        index, query = self.index, self.query
        others = [idea for idea in self._subjects if not idea.has(Role.ITEM)]
        subject = self._weighted([] if query.statements else others)
        period = self._weighted([idea for idea in query.ideas if idea.has(Role.QUALIFIER)])
        of_subject, of_company = [], []
        for item in query.items:
            prints = index.around(item.term) / index.rarity(item.term) * index.is_row
            rows = {
                n: min(1, prints[n]) * self._label_fit(n, [item], others) ** 2
                for n in best_of(prints * (3 + subject), _SHORTLIST)
            }
            rows = {n: fit for n, fit in rows.items() if fit > 0.1}
            if rows:
                best = max(rows, key=lambda n: rows[n] * (2 + subject[n] + 0.2 * period[n]))
                if self._is_of_subject(best, subject) or item.home is None:
                    of_subject.append(best)
            own = {
                n: self._label_fit(n, [item], ()) + self._is_total(n) / 10
                for n in np.flatnonzero(index.within(item.term) * index.is_row).tolist()
            }
            own = {n: fit + index.in_statement(n, item.home) for n, fit in own.items()}
            # "Controls keep up with growth" implies revenue, but not the company's own.
            if own and item.home and (query.names_an_item or not others):
                of_company.append(max(own, key=lambda n: own[n]))
        named = [
            int(np.argmax(rows * (1 + self._weighted(query.ideas))))
            for kind, rows in index.main_rows.items()
            if kind in query.statements and not rows[of_company].any()
        ]
        if query.statements:
            return list(dict.fromkeys([*of_company, *named, *of_subject]))
        return list(dict.fromkeys([*of_subject, *of_company]))

    def coverage(self, numbers: Sequence[int]) -> float:
        """The most of the query's subject that any one of these units matches, from 0 to 1."""
        subjects = self._subjects
        if not (subjects and numbers):
            return 0
        whole = sum(idea.weight * self._rarity(idea) for idea in subjects)
        return min(1, float(self._weighted(subjects)[list(numbers)].max()) / whole)

    def _is_of_subject(self, number: int, subject: Scores) -> bool:
        if self.query.names_an_item:
            return bool(subject[number] > 0)
        return self.coverage([number]) >= _NAMES_THE_SUBJECT

    def _rarity(self, idea: Idea) -> float:
        return min(map(self.index.rarity, [c.term for c in idea.concepts] or idea.words))

    def _weighted(self, ideas: Sequence[Idea]) -> Scores:
        total = np.zeros(len(self.index.units))
        for idea in ideas:
            total += idea.weight * self._matches[idea]
        return total

    def _match(self, idea: Idea) -> Scores:
        each = [self.index.around(word) for word in idea.words]
        match: Scores = np.sum(each, axis=0) / len(each)
        if spelled := self.index.spelled_out.get(" ".join(idea.words)):
            match = np.maximum(match, np.min([self.index.around(word) for word in spelled], axis=0))
        if idea.has(Role.ITEM) and len(each) > 1:
            match *= PART_OF_ITEM
        for concept in idea.concepts:
            exact = concept.role is Role.ITEM or len(each) > 1
            match = np.maximum(
                match, self.index.around(concept.term) * (1 if exact else RELATED_WORD)
            )
            for need in concept.needs:
                match = np.maximum(match, self.index.around(need) * NEEDED_IN_PLACE)
        return match

    def _standing(self, number: int) -> float:
        index, query = self.index, self.query
        section = index.sections[number]
        phrases = len(query.pairs.intersection(pairwise(index.words[number])))
        standing = _SECTIONS.get(section.kind, 1) * (1 + PHRASE * min(phrases, 3) ** 0.5)
        standing *= 1 + ON_TOPIC * self._topic_fit(number)
        if _FORMALITY.search(section.title):
            standing *= FORMALITY
        if section.kind in self._homes:
            standing *= AT_HOME
        if any(index.in_statement(number, kind) for kind in query.statements):
            standing *= IN_ITS_STATEMENT
        if not index.is_row[number]:
            return float(standing)
        fit = self._label_fit(number, query.items, query.ideas)
        wanted = ROW_WHEN_QUANTITATIVE if query.quantitative else ROW_WHEN_QUALITATIVE
        return float(standing * wanted * (1 - LABEL_FIT + LABEL_FIT * fit))

    def _label_fit(self, number: int, items: Sequence[Concept], ideas: Sequence[Idea]) -> float:
        """The share of a row's label that was asked for: "Deferred revenue" is not revenue."""
        fit = _fit(self.index.words[number], items, ideas)
        return _BARE_TOTAL if fit is None else fit

    def _topic_fit(self, number: int) -> float:
        heading = self.index.units[number].passage.heading
        if heading not in self._topic_fits:
            self._topic_fits[heading] = _fit(self.index.topic(number), (), self._subjects) or 0
        return self._topic_fits[heading]

    def _is_total(self, number: int) -> bool:
        return "total" in self.index.words[number]


def _fit(label: Sequence[str], items: Sequence[Concept], ideas: Sequence[Idea]) -> float | None:
    label = [word for word in label if not is_figure(word)]
    concepts = {*items, *(concept for idea in ideas for concept in idea.concepts)}
    words = {word for idea in ideas for word in idea.words}
    asked = {at for at, word in enumerate(label) if word in words}
    for mention in vocabulary().mentions(label):
        if mention.concept in concepts:
            asked.update(range(mention.start, mention.end))
    other = sum(at not in asked and w not in _EMPTY_IN_A_LABEL for at, w in enumerate(label))
    return len(asked) / (len(asked) + other) if asked or other else None


def best_of(scores: Scores, count: int) -> list[int]:
    """The units that match at all, best first, and in reading order where they tie."""
    order = np.argsort(-scores, kind="stable")[:count]
    return [int(number) for number in order if scores[number] > 0]
