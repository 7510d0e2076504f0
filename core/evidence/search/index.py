"""One filing's sentences and rows, with where each term stands in and around them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from core.evidence.recent import per_document
from core.evidence.search.units import Unit, units_of
from core.filings.document import STATEMENTS, Document, Fact, SectionKind
from core.text.abbreviations import Words, abbreviations, by_initials, by_prefix
from core.text.stems import is_figure, terms
from core.vocabulary.names import spaced
from core.vocabulary.topics import vocabulary

Scores = NDArray[np.float64]
"""One number for each unit."""

# What a term is worth around a unit, against 1 in the unit itself.
_ROW_HEADINGS = 0.8
_HEADINGS = 0.6
_NEXT_SENTENCE = 0.45
_SAME_PARAGRAPH = 0.3

_LENGTH_PENALTY = 0.3  # BM25's b. The usual 0.75 lets fragments beat the sentences with the facts.
_SATURATION = 0.5  # BM25's k1. In one sentence, saying a word twice adds little.
_RAREST = 5.5  # Past this, a word is rare by chance, and says no more about the subject.
_COMMONEST = 1.0  # A filing repeats what matters to it, so a common word still counts.
_CAPTION = 240
_CLIPPED = (3, 4, 5)  # The lengths of a word cut short, such as "adj" or "amort".


class _BM25(BM25Okapi):  # type: ignore[misc]
    def _calc_idf(self, counts: dict[str, int]) -> None:
        # Lucene's form. The library's own is zero or less for a term in half of the units.
        self.idf = {
            term: _COMMONEST + min(_RAREST, math.log((self.corpus_size + 1) / (count + 0.5)))
            for term, count in counts.items()
        }


class _Surroundings:
    """Texts that many units share, such as headings. Each is analysed once."""

    def __init__(self, texts: Iterable[str]) -> None:
        numbers: dict[str, int] = {}
        self._of_unit = np.array([numbers.setdefault(t, len(numbers)) for t in texts], np.intp)
        self._count = len(numbers)
        self._holding: dict[str, list[int]] = defaultdict(list)
        for text, number in numbers.items():
            for term in {term for line in text.split("\n") for term in _analysed(line)}:
                self._holding[term].append(number)

    def holds(self, term: str) -> Scores:
        found = np.zeros(self._count)
        found[self._holding.get(term, [])] = 1
        return found[self._of_unit]


class Index:
    def __init__(self, document: Document) -> None:
        self.units = units = units_of(document)
        self.words = [tuple(terms(document.text[unit.start : unit.end])) for unit in units]
        self.headings = [_last_heading(unit.passage.heading) for unit in units]
        self.is_row = np.array([unit.is_row for unit in units], bool)
        self.sections = [document.sections[unit.passage.section] for unit in units]
        rows = Counter(unit.passage.section for unit in units if unit.is_row)
        # Selected data and a parent company's accounts have the same titles, but fewer rows.
        longest = {document.sections[n].kind: n for n, _ in reversed(rows.most_common())}
        self.main_rows = {
            kind: self.is_row & np.array([unit.passage.section == n for unit in units])
            for kind, n in longest.items()
            if kind in STATEMENTS
        }
        """For each financial statement, which units are its rows."""
        self._paragraph = np.array([unit.passage.id for unit in units], np.intp)
        self._follows = self._paragraph[1:] == self._paragraph[:-1]

        self._defined = {
            term: terms(name)
            for short, name in abbreviations(document.text).items()
            for term in terms(short)
            if terms(name)
        }

        # The blank unit keeps the library from dividing by zero on a filing with no words.
        self._bm25 = _BM25(
            [*map(self._expanded, self.words), [""]], k1=_SATURATION, b=_LENGTH_PENALTY
        )
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, counts in enumerate(self._bm25.doc_freqs[:-1]):
            for term in counts:
                self._holding[term].append(number)
        # Ten columns of figures make a row no wordier than two.
        lengths = [1 + sum(not is_figure(word) for word in words) for words in self.words]
        self._bm25.doc_len = np.array([*lengths, 1])
        self._bm25.avgdl = self._bm25.doc_len.mean()

        tagged: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in document.facts:
            tagged[fact.passage].append(fact)
        self._row_headings = _Surroundings(
            _row_headings(unit, tagged[unit.passage.id]) for unit in units
        )
        self._headings = _Surroundings(_headings(document, unit) for unit in units)

    def _expanded(self, words: Words) -> list[str]:
        meant = [part for word in words for part in self._defined.get(word, ())]
        return vocabulary().with_concepts([*words, *meant])

    def in_statement(self, number: int, kind: SectionKind | None) -> bool:
        return kind in self.main_rows and bool(self.main_rows[kind][number])

    def spelled_out(self, word: str, is_initials: bool, guess: bool) -> tuple[Words, ...]:
        """What a word may stand for in this filing, if it is an abbreviation."""
        if word in self._defined:
            return (tuple(self._defined[word]),)
        if word in self._holding or not guess:
            return ()
        if is_initials and (labels := by_initials(word, self._labels)):
            return labels
        return by_prefix(word, self._labels) if len(word) in _CLIPPED and word.isalpha() else ()

    @cached_property
    def _labels(self) -> Counter[Words]:
        rows = (words for words, is_row in zip(self.words, self.is_row, strict=True) if is_row)
        return Counter(tuple(takewhile(str.isalpha, words)) for words in rows)

    def rarity(self, term: str) -> float:
        return float(self._bm25.idf.get(term, _COMMONEST + _RAREST))

    def within(self, term: str) -> Scores:
        """BM25 of each unit's own words."""
        scores = np.zeros(len(self.units))
        if holding := self._holding.get(term):
            scores[holding] = self._bm25.get_batch_scores([term], holding)
        return scores

    def around(self, term: str) -> Scores:
        """The same, but a term also counts for less in a unit's headings and neighbours."""
        own = self.within(term)
        near = np.maximum(
            _ROW_HEADINGS * self._row_headings.holds(term), _HEADINGS * self._headings.holds(term)
        )
        if (found := own > 0).any():
            beside = np.zeros(len(own), bool)
            beside[1:] = found[:-1] & self._follows
            beside[:-1] |= found[1:] & self._follows
            paragraphs = np.zeros(self._paragraph[-1] + 1)
            paragraphs[self._paragraph[found]] = _SAME_PARAGRAPH
            near = np.maximum.reduce([near, _NEXT_SENTENCE * beside, paragraphs[self._paragraph]])
        scores: Scores = np.maximum(own, near * self.rarity(term))
        return scores


@per_document(keep=12)
def index_of(document: Document) -> Index:
    return Index(document)


@lru_cache(maxsize=4096)
def _analysed(line: str) -> tuple[str, ...]:
    return tuple(vocabulary().with_concepts(terms(line)))


@lru_cache(maxsize=512)
def _last_heading(heading: str) -> Words:
    return tuple(terms(heading.rpartition(" › ")[2]))


def _row_headings(unit: Unit, facts: list[Fact]) -> str:
    """With its XBRL names, which tell a row labelled "Services" as a revenue or a cost."""
    if not unit.is_row:
        return unit.passage.context
    names = {name for fact in facts for name in (fact.concept, *fact.dimensions.values()) if name}
    return "\n".join([unit.passage.context, *sorted(map(spaced, names))])


def _headings(document: Document, unit: Unit) -> str:
    passage = unit.passage
    section = document.sections[passage.section].title.rpartition(" · ")[2]
    caption = "" if passage.table is None else document.tables[passage.table].caption[-_CAPTION:]
    return "\n".join([section, *passage.heading.split(" › "), caption])
