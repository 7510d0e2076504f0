"""Keywords and vectors, fused by reciprocal rank, for a claim and each of its falsifiers.

The weights here and in the modules that this calls were chosen with `evals.accuracy.retrieval`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from core.evidence.changes.novelty import is_revised
from core.evidence.search.index import Index, index_of
from core.evidence.search.keywords import keyword_scores
from core.evidence.search.matches import Matches
from core.evidence.search.needed_rows import needed_rows
from core.evidence.search.query import Query, understand
from core.evidence.search.units import gist
from core.evidence.search.weights import substance
from core.filings.document import Document
from core.services.embeddings import Vectors

Embed = Callable[[Sequence[str]], Vectors | None]
"""None when vectors cannot be had."""

Vote = tuple[Mapping[int, float], float]
"""One retriever's scores for some units, and that retriever's weight."""

_RANK_OFFSET = 5  # The usual 60 suits lists of a thousand, and flattens lists of twenty.
_NEAR_TIE = 0.1
_TIE_BREAK = 1e-7

# Against 1 for the keywords of the claim alone.
_FALSIFIERS = 1.0
_CLAIM_AND_FALSIFIERS = 1.5
# Against 1 for all keywords.
_VECTORS = 0.7
_NEEDED_ROWS = 0.5
# Against 1 for a falsifier alone, in choosing its best.
_SUBJECT_FROM_CLAIM = 0.3

_CANDIDATES = 16  # Units embedded for each claim. Sixty found no more.
_ON_THE_SUBJECT = 0.5  # The share of its subject that earns a unit a place on the card.
_SMALL_FILING = 120  # Units.
_RELATED = 0.3  # The least cosine for a unit that shares no word with the query.


@dataclass(frozen=True)
class Ranking:
    """Units by their number in the index, best first."""

    index: Index
    query: Query
    parts: Sequence[Matches]
    """The claim's, and each falsifier's."""
    needed_rows: list[int]
    best_for_each: list[int]
    """For the claim and for each falsifier, so that none is crowded out by the others."""
    coverage: float
    """The share of the claim's subject, or a falsifier's, that the best candidate matches."""
    keyword: list[int]
    fused: list[int]
    best_for_falsifiers: Sequence[int] = ()
    """Each one's best, by keyword and vector."""
    revised: Sequence[int] = ()
    """Sentences on the subject that give another figure for the same period than they did."""
    similarity: float | None = None
    """The best cosine between a query and a unit. None without vectors."""


def rank(
    document: Document,
    texts: Sequence[str],
    embed: Embed | None,
    baselines: Sequence[Document] = (),
    candidates: int = _CANDIDATES,
) -> Ranking:
    """Rank a filing's sentences and rows for `texts`: a claim and its falsifiers, or a question."""
    index = index_of(document)
    parts = [Matches(index, understand(text, document)) for text in texts]
    # A falsifier often leaves out its subject, and a claim the event that would undo it.
    together = "\n".join(texts).replace("?", ".")
    whole = [Matches(index, understand(together, document))] if len(texts) > 1 else []
    searches, weights = [*parts, *whole], _weights(len(texts) - 1)
    query = searches[-1].query

    scored = [keyword_scores(search) for search in searches]
    worth = {n: substance(document, index.units[n], query, baselines) for n in set(chain(*scored))}
    scored = [{n: score * worth[n] for n, score in each.items()} for each in scored]
    rows = list(dict.fromkeys(chain(*map(needed_rows, [*whole, *parts]))))
    votes: list[Vote] = [
        *zip(scored, weights, strict=True),
        ({n: 1 / place for place, n in enumerate(rows, 1)}, _NEEDED_ROWS * query.quantitative),
    ]
    keyword = fuse(votes)
    best_for_each = [max(each, key=each.__getitem__) for each in scored[:-1] if each]
    shortlist = list(dict.fromkeys([*best_for_each, *keyword]))[:candidates]
    coverage = max(part.coverage(shortlist) for part in parts)
    revised = [
        n
        for n in shortlist
        if not (unit := index.units[n]).is_row
        and max(part.coverage([n]) for part in parts) >= _ON_THE_SUBJECT
        and is_revised(document.text[unit.start : unit.end], baselines)
    ]
    ranking = Ranking(
        index,
        query,
        parts,
        rows,
        best_for_each,
        coverage,
        keyword,
        fused=keyword,
        best_for_falsifiers=_best_for_falsifiers(parts, votes),
        revised=revised,
    )

    if embed is None:
        return ranking
    if len(shortlist) < _CANDIDATES and query.ideas and len(index.units) <= _SMALL_FILING:
        # Few words match, and there is time to let the vectors look at everything.
        shortlist = list(range(len(index.units)))
    gists = [gist(document, index.units[n]) for n in shortlist]
    vectors = embed([*(part.query.text for part in parts), *gists]) if shortlist else None
    if vectors is None:
        return ranking
    cosines = vectors[: len(parts)] @ vectors[len(parts) :].T
    by_vector: list[Vote] = []
    for row, weight in zip([*cosines, cosines.mean(axis=0)], weights, strict=False):
        near = zip(shortlist, row.clip(0).tolist(), strict=True)
        scores = {n: c * worth.get(n, 1) for n, c in near if n in keyword or c >= _RELATED}
        by_vector.append((scores, weight * _VECTORS))
    return replace(
        ranking,
        fused=fuse([*votes, *by_vector]),
        best_for_falsifiers=_best_for_falsifiers(parts, votes, by_vector),
        similarity=float(cosines.max()),
    )


def fuse(votes: Iterable[Vote]) -> list[int]:
    """Weighted reciprocal rank fusion.

    Scores that all but tie share a rank, so that the other retrievers decide between them.
    """
    fused: dict[int, float] = defaultdict(float)
    for scores, weight in votes:
        ascending = sorted(scores.values())
        for number, score in scores.items():
            ahead = len(ascending) - bisect_right(ascending, score * (1 + _NEAR_TIE))
            fused[number] += weight * (1 / (_RANK_OFFSET + 1 + ahead) + score * _TIE_BREAK)
    return sorted(fused, key=lambda number: (-fused[number], number))


def _best_for_falsifiers(parts: Sequence[Matches], *retrievers: Sequence[Vote]) -> list[int]:
    """The search for all together has a say, since a falsifier may leave out its subject."""
    found = []
    for at, part in enumerate(parts[1:], 1):
        votes: list[Vote] = []
        for each, weight in zip(retrievers, (1, _VECTORS), strict=False):
            votes += [(each[at][0], weight), (each[len(parts)][0], weight * _SUBJECT_FROM_CLAIM)]
        found += [n for n in fuse(votes)[:1] if part.coverage([n]) >= _ON_THE_SUBJECT]
    return found


def _weights(falsifiers: int) -> list[float]:
    """For the claim, for each falsifier, and for all of them read together."""
    if not falsifiers:
        return [1]
    weights = [1, *[_FALSIFIERS / falsifiers] * falsifiers, _CLAIM_AND_FALSIFIERS]
    return [weight / sum(weights) for weight in weights]
