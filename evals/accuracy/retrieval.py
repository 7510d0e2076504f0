"""How often the evidence is found: `python -m evals.accuracy.retrieval [DATA] [--quick]`.

Five rankings go through the same packing, so that what each part adds can be seen:

    keyword      plain BM25 over every sentence and row
    vector       cosine over every sentence and row
    fused        those two, by reciprocal rank with equal weights
    no vectors   the product, as it works when the embedder is unreachable
    full         the product

`--quick` leaves out `vector` and `fused`, which embed every filing whole.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from statistics import mean

import numpy as np

from core.evidence.finder import Finder
from core.evidence.search.index import Scores
from core.evidence.search.matches import best_of
from core.evidence.search.packing import best_passages, pack
from core.evidence.search.ranking import Ranking, Vote, fuse, rank
from core.evidence.search.units import gist
from core.evidence.vectors.cache import VectorCache
from core.filings.citation import Citation
from core.filings.document import Document
from core.filings.read import read_filing
from core.services.embeddings import Embedder, open_embedder
from core.settings import load_settings
from core.text.sentences import sentences
from core.text.stems import terms
from evals.cases import data_folder, load_cases, load_financebench, load_findver

# These companies' cases and questions are scored apart, and were not used to choose weights.
SET_ASIDE = {"BA", "NKE", "UNP", "BKE", "Boeing", "Pfizer", "Verizon", "General Mills", "Amazon"}
TOP = 5
_FEWEST_WORDS = 4  # A shorter line could stand in the evidence by chance.

Results = dict[tuple[str, str], list[tuple[float, ...]]]
"""Each question's scores, by group and method."""


class Methods:
    def __init__(self, embedder: Embedder, quick: bool) -> None:
        self._finder, self._quick = Finder(embedder, None), quick
        self._embed = partial(VectorCache(embedder, None).vectors, "")

    def packs(
        self, document: Document, texts: Sequence[str], baselines: Sequence[Document] = ()
    ) -> Iterator[tuple[str, Sequence[Citation]]]:
        for name, ranking in self._rankings(document, texts, baselines):
            yield name, pack(document, ranking)
        yield "full", self._finder.gather(document, texts[0], texts[1:], baselines).pack
        self._require_vectors()

    def searches(self, document: Document, query: str) -> Iterator[tuple[str, Sequence[Citation]]]:
        for name, ranking in self._rankings(document, [query], ()):
            yield name, best_passages(document, ranking, TOP)
        yield "full", self._finder.search(document, query, TOP)
        self._require_vectors()

    def _require_vectors(self) -> None:
        if self._finder.degraded:
            sys.exit(self._finder.degraded)

    def _rankings(
        self, document: Document, texts: Sequence[str], baselines: Sequence[Document]
    ) -> Iterator[tuple[str, Ranking]]:
        ours = rank(document, texts, lambda _: None, baselines)
        index = ours.index
        plain = replace(ours, needed_rows=[], best_for_each=[], best_for_falsifiers=[], revised=[])
        nothing = np.zeros(len(index.units))
        keyword = [_best(sum(map(index.within, terms(text)), nothing)) for text in texts]
        yield "keyword", replace(plain, fused=fuse(keyword))
        vectors = None
        if not self._quick:
            vectors = self._embed([*texts, *(gist(document, unit) for unit in index.units)])
        if vectors is not None:
            cosines = (vectors[: len(texts)] @ vectors[len(texts) :].T).astype(np.float64)
            vector = [_best(row) for row in cosines]
            yield "vector", replace(plain, fused=fuse(vector))
            yield "fused", replace(plain, fused=fuse([*keyword, *vector]))
        yield "no vectors", ours


def _best(scores: Scores) -> Vote:
    return {number: scores[number] for number in best_of(scores)}, 1


@lru_cache(maxsize=4)
def read(path: Path) -> Document:
    return read_filing(path.read_bytes(), path.name)


def score_cases(data: Path, methods: Methods) -> Results:
    results: Results = defaultdict(list)
    for case in sorted(load_cases(data), key=lambda case: case.filing):
        if not case.evidence:
            continue
        texts = [case.claim.text, *(falsifier.text for falsifier in case.claim.falsifiers)]
        baselines = [read(file) for file in case.earlier]
        groups = _groups(case.ticker)
        if not case.measurable:
            groups += [f"{group}, qualitative" for group in groups]
        for method, packed in methods.packs(read(case.filing), texts, baselines):
            quotes = [citation.quote for citation in packed]
            places = (n for n in range(1, len(quotes) + 1) if case.evidence_in(quotes[:n]))
            place = next(places, 0)
            for group in groups:
                results[group, method].append((place > 0, place and 1 / place, 0 < place <= 2))
    return results


def score_financebench(data: Path, methods: Methods) -> Results:
    results: Results = defaultdict(list)
    for asked in sorted(load_financebench(data), key=lambda asked: asked.filing.name):
        document = read(asked.filing)
        for method, found in methods.searches(document, asked.question):
            pages, wanted = [citation.page for citation in found], asked.pages
            place = next((n for n, page in enumerate(pages, 1) if page in wanted), 0)
            recall = len(wanted.intersection(pages)) / len(wanted)
            for group in _groups(asked.company):
                results[group, method].append((recall, place and 1 / place))
    return results


def score_findver(data: Path, methods: Methods) -> Results:
    results: Results = defaultdict(list)
    for statement in sorted(load_findver(data), key=lambda statement: statement.report):
        for method, packed in methods.packs(read(statement.report), [statement.claim.text]):
            share = mean(touches(packed, evidence) for evidence in statement.evidence)
            results["all", method].append((share, share == 1))
    return results


def touches(packed: Sequence[Citation], evidence: str) -> bool:
    """Whether a whole sentence or row of the pack stands in this paragraph or table."""
    lines = (_runs(line) for citation in packed for line in sentences(citation.quote))
    wanted = "".join(_runs(evidence))
    return any(len(line) >= _FEWEST_WORDS and "".join(line) in wanted for line in lines)


def _runs(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _groups(company: str) -> list[str]:
    return ["all", "set aside"] if company in SET_ASIDE else ["all"]


def show(title: str, columns: Sequence[str], results: Results) -> None:
    print(f"\n{title:<42}{'n':>4}", *(f"{column:>10}" for column in columns))
    for (group, method), rows in sorted(results.items(), key=lambda entry: entry[0][0]):
        means = (f"{mean(map(float, column)):>10.2f}" for column in zip(*rows, strict=True))
        print(f"  {group:<26}{method:<14}{len(rows):>4}", *means, flush=True)


def main() -> None:
    data = data_folder()
    methods = Methods(open_embedder(load_settings()), "--quick" in sys.argv)
    show("Cases", ("in pack", "MRR", "first two"), score_cases(data, methods))
    show("FinanceBench", (f"recall@{TOP}", "MRR"), score_financebench(data, methods))
    show("FinDVer", ("touched", "all of it"), score_findver(data, methods))


if __name__ == "__main__":
    main()
