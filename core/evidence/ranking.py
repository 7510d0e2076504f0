"""Keywords and vectors, fused by reciprocal rank, for a claim and each of its falsifiers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain

from core.evidence.index import Index, index_of
from core.evidence.keywords import Keywords
from core.evidence.modality import is_hypothetical
from core.evidence.novelty import is_carried_over
from core.evidence.query import Query, understand
from core.evidence.units import Unit, gist
from core.filings.document import Document, PassageKind
from core.services.embeddings import Vectors

Embed = Callable[[Sequence[str]], Vectors | None]
"""None when vectors cannot be had."""

RANK_OFFSET = 5
"""Reciprocal rank's k. The usual 60 suits lists of a thousand, and flattens lists of twenty."""
NEAR_TIE = 0.1
_TIE_BREAK = 1e-7
VECTOR_WEIGHT = 0.7
LINE_ITEM_WEIGHT = 0.5
FALSIFIER_WEIGHT = 1.0
TOGETHER_WEIGHT = 1.5
CANDIDATES = 16
"""How many of a claim's best units are embedded."""
SMALL_FILING = 120
RELATED = 0.3
"""The least cosine for a unit that shares no word with the query."""

# What is left of a sentence's score.
HYPOTHETICAL = 0.7
CARRIED_OVER = 0.85
POINTER = 0.6
NO_FIGURE = 0.9
NO_FIGURE_WHEN_ASKED = 0.7
STALE = 0.85

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?(?:%|percent|[mb]illion|basis|points)|\d[,.]\d")

_DISCLAIMER = re.compile(r"orward.looking [sS]tatements")
_POINTS_ELSEWHERE = re.compile(
    r"^\W*(?:see|refer to|for (?:\w+ ){0,2}(?:information|discussion|details?|description))\b"
    r"|\b(?:following|below) tables?\b|\btables? below\b|\b(?:as follows|below|following)\b[^.]*:$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Ranking:
    """Units by their number in the index, best first."""

    index: Index
    query: Query
    keyword: list[int]
    vector: list[int]
    fused: list[int]
    line_items: list[int]
    best_for_each: list[int]
    """For the claim and for each falsifier, so that none is crowded out by the others."""
    coverage: float
    similarity: float | None
    """The best cosine between a query and a unit. None without vectors."""


def rank(
    document: Document,
    texts: Sequence[str],
    embed: Embed,
    baselines: Sequence[Document] = (),
    candidates: int | None = None,
) -> Ranking:
    """`texts` are a claim and its falsifiers, or one question."""
    index = index_of(document)
    searches = [Keywords(index, understand(text, document)) for text in texts]
    weights = [1.0, *(FALSIFIER_WEIGHT / (len(texts) - 1) for _ in texts[1:])]
    parts = list(searches)
    if len(texts) > 1:
        # A falsifier often leaves out its subject, and a claim the event that would undo it.
        searches.append(Keywords(index, understand(". ".join(texts).replace("?", "."), document)))
        weights.append(TOGETHER_WEIGHT)
    weights = [weight / sum(weights) for weight in weights]

    query = searches[-1].query
    scored = [search.scores() for search in searches]
    worth = {n: _worth(document, index.units[n], query, baselines) for n in set(chain(*scored))}
    by_keyword = [{n: s * worth[n] for n, s in each.items()} for each in scored]
    rows = [*searches[len(parts) :], *parts]
    line_items = list(dict.fromkeys(chain(*(search.line_items() for search in rows))))
    by_structure = (
        {n: 1 / place for place, n in enumerate(line_items, 1)},
        LINE_ITEM_WEIGHT * query.quantitative,
    )
    keyword = fuse([*zip(by_keyword, weights, strict=True), by_structure])

    best_for_each = [n for each in by_keyword[:-1] for n in fuse([(each, 1)])[:1]]
    shortlist = list(dict.fromkeys([*best_for_each, *keyword]))[: candidates or CANDIDATES]
    if len(shortlist) < CANDIDATES and query.ideas and len(index.units) <= SMALL_FILING:
        # Few words match, and there is time to let the vectors look at everything.
        shortlist = list(dict.fromkeys([*shortlist, *range(len(index.units))]))
    asked = [search.query.text for search in parts]
    gists = [gist(document, index.units[n]) for n in shortlist]
    vectors = embed([*asked, *gists]) if shortlist else None
    vector, fused, similarity = [], keyword, None
    if vectors is not None:
        cosines = vectors[: len(asked)] @ vectors[len(asked) :].T
        similarity = float(cosines.max())
        matched = set(keyword)
        by_vector = [
            {
                n: max(cosine, 0) * worth.get(n, 1)
                for n, cosine in zip(shortlist, row.tolist(), strict=True)
                if n in matched or cosine >= RELATED
            }
            for row in (*cosines, cosines.mean(axis=0))[: len(searches)]
        ]
        vector = fuse(zip(by_vector, weights, strict=True))
        fused = fuse(
            [
                *zip(by_keyword, weights, strict=True),
                by_structure,
                *zip(by_vector, (VECTOR_WEIGHT * weight for weight in weights), strict=True),
            ]
        )
    return Ranking(
        index=index,
        query=query,
        keyword=keyword,
        vector=vector,
        fused=fused,
        line_items=line_items,
        best_for_each=best_for_each,
        coverage=max(search.coverage(shortlist) for search in parts),
        similarity=similarity,
    )


def fuse(rankings: Iterable[tuple[Mapping[int, float], float]]) -> list[int]:
    """Weighted reciprocal rank fusion of units' scores.

    Scores that all but tie share a rank, so that the other retriever decides between them.
    """
    fused: dict[int, float] = defaultdict(float)
    for scores, weight in rankings:
        ascending = sorted(scores.values())
        for number, score in scores.items():
            ahead = len(ascending) - bisect_right(ascending, score * (1 + NEAR_TIE))
            fused[number] += weight / (RANK_OFFSET + 1 + ahead) + weight * score * _TIE_BREAK
    return sorted(fused, key=lambda number: (-fused[number], number))


def _is_only_a_topic(text: str, unit: Unit) -> bool:
    is_title = unit.passage.kind is PassageKind.HEADING or len(text.split()) < 6
    return is_title and not text.endswith(".") and not _AMOUNT.search(text)


def _worth(document: Document, unit: Unit, query: Query, baselines: Sequence[Document]) -> float:
    """What has happened goes before what could, and news before boilerplate."""
    if unit.is_row:
        return 1
    text = document.text[unit.start : unit.end]
    worth = HYPOTHETICAL if is_hypothetical(text) else 1
    is_topic = text == document.quote(unit.passage) and _is_only_a_topic(text, unit)
    if (
        is_topic
        or _POINTS_ELSEWHERE.search(text)
        or _DISCLAIMER.search(document.quote(unit.passage))
    ):
        worth *= POINTER
    years = {int(year) for year in _YEAR.findall(text)}
    if not _AMOUNT.search(text):
        worth *= NO_FIGURE_WHEN_ASKED if query.quantitative else 1 if years else NO_FIGURE
    if years and document.period_end and years.isdisjoint(query.years):
        # The year that it reports on may have begun in the calendar year before.
        worth *= STALE if max(years) < (document.period_end - timedelta(days=270)).year else 1
    return worth * CARRIED_OVER if is_carried_over(text, baselines) else worth
