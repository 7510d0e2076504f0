"""Scoring a filing's units by their words, and by where in the filing they stand."""

import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

from core.evidence.search.index import Scores
from core.evidence.search.matches import LabelFit, Matches, best_of, label_fit
from core.filings.document import SectionKind
from core.vocabulary.topics import Role

_COORDINATION = 0.3  # The power of the share of subjects met: two met beat one met well.
_IMPLIED_ITEM = 0.5  # For a row that prints an item that the query needs but does not name.

# What a score is multiplied by, at most.
_SHARED_PHRASE = 1.25
_UNDER_ITS_HEADING = 1.25
_IN_ITS_USUAL_SECTION = 1.2
_IN_THE_NAMED_STATEMENT = 1.5
_IN_A_FORMALITY = 0.7
_IN_SECTION = {SectionKind.EXHIBITS: 0.6, SectionKind.RISK_FACTORS: 0.9, SectionKind.MDA: 1.1}
_ROW_WHEN_QUALITATIVE = 0.75
_ROW_WHEN_QUANTITATIVE = 1.2
_ROW_OF_SOMETHING_ELSE = 0.4

_FORMALITY = re.compile(
    r"\bsignatures?$|registered public accounting|forward.looking", re.IGNORECASE
)


def keyword_scores(matches: Matches) -> dict[int, float]:
    """The best units, by number."""
    total = _by_words(matches)
    subjects = matches.query.subjects
    homes = {c.home for idea in subjects for c in idea.concepts if c.role is Role.SUBJECT}

    of_heading = label_fit(subjects, if_blank=0)
    of_row = label_fit(matches.query.ideas, matches.query.items)
    return {n: total[n] * _standing(matches, n, homes, of_heading, of_row) for n in best_of(total)}


def _by_words(matches: Matches) -> Scores:
    index, query = matches.index, matches.query
    total = matches.weighted(query.ideas)
    met = np.array([matches.of[idea] > 0 for idea in query.subjects])
    if met.any():
        # This also means that a year or a "grows" alone is no match.
        weights = [idea.weight for idea in query.subjects]
        total *= np.average(met, axis=0, weights=weights) ** _COORDINATION
    implied = [item for item in query.items if not query.mentions(item.term)]
    if implied and (query.quantitative or query.statements):
        prints = np.max([index.around(item.term) for item in implied], axis=0)
        if met.any() and not query.names_an_item:
            prints *= met.any(axis=0)  # "Cloud grows" implies the cloud's revenue, and no other.
        total += prints * np.where(index.is_row, _IMPLIED_ITEM, _IMPLIED_ITEM / 2)
    return total


def _standing(
    matches: Matches,
    number: int,
    homes: set[SectionKind | None],
    of_heading: LabelFit,
    of_row: LabelFit,
) -> float:
    index, query = matches.index, matches.query
    section, words = index.sections[number], index.words[number]
    phrases = min(3, len(query.pairs.intersection(pairwise(words))))
    on_topic = of_heading(index.headings[number])
    standing: float = (
        _IN_SECTION.get(section.kind, 1)
        * (1 + (_SHARED_PHRASE - 1) * phrases**0.5)
        * (1 + (_UNDER_ITS_HEADING - 1) * on_topic)
    )
    if _is_a_formality(section.title):
        standing *= _IN_A_FORMALITY
    if section.kind in homes:
        standing *= _IN_ITS_USUAL_SECTION
    if any(index.in_statement(number, kind) for kind in query.statements):
        standing *= _IN_THE_NAMED_STATEMENT
    if index.is_row[number]:
        fit = of_row(words)
        standing *= fit + (1 - fit) * _ROW_OF_SOMETHING_ELSE
        standing *= _ROW_WHEN_QUANTITATIVE if query.quantitative else _ROW_WHEN_QUALITATIVE
    return standing


@lru_cache(maxsize=512)
def _is_a_formality(title: str) -> bool:
    return _FORMALITY.search(title) is not None
