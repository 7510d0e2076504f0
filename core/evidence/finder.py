"""Finds the evidence in a filing. Every method blocks, and is safe to call from many threads."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from core.evidence.absence import unmentioned
from core.evidence.changes.novelty import mark
from core.evidence.evidence import Evidence
from core.evidence.relevance import bears
from core.evidence.search.index import index_of
from core.evidence.search.packing import best_passages, pack
from core.evidence.search.ranking import rank
from core.evidence.search.units import gist, units_of
from core.evidence.vectors.cache import VectorCache
from core.evidence.vectors.chroma_cache import Shelf
from core.filings.citation import Citation, cite
from core.filings.document import Document
from core.services.embeddings import Embedder
from core.services.tokens import count_tokens
from core.text.stems import terms
from core.vocabulary.topics import vocabulary

_FILL_BATCH = 32  # About a tenth of a second on one core.
_SEARCH_CANDIDATES = 30
_CLOSE = 0.5  # A cosine.


class Finder:
    def __init__(self, embedder: Embedder, folder: Path | None) -> None:
        """`folder` is Chroma's. Nothing is opened or loaded until it is needed."""
        self._embedder = embedder
        self._shelf = None if folder is None else Shelf(folder, embedder.name)
        self._vectors = VectorCache(embedder, self._shelf)

    @property
    def degraded(self) -> str | None:
        """A sentence for the user, while vectors are unavailable."""
        failure = self._vectors.failure
        return failure and f"Passages were found by keyword alone. {failure}"

    def warm(self) -> None:
        """Loads what a server's first check would wait for. A one-off command need not call it."""
        vocabulary()
        count_tokens("")
        if not self._embedder.remote:
            self._vectors.vectors("", ["warm"])
        if self._shelf is not None:
            self._shelf.open()

    def close(self) -> None:
        if self._shelf is not None:
            self._shelf.close()

    def forget(self) -> None:
        """Empties the vectors in memory, which are not kept by filing."""
        self._vectors.forget()

    def discard(self, companies: Iterable[str]) -> bool:
        """Deletes these companies' vectors from Chroma. False if another process owns it."""
        if self._shelf is None or not self._shelf.open():
            return self._shelf is None
        for company in companies:
            self._shelf.discard(company)
        return True

    def fill(self, document: Document, stop: Callable[[], bool]) -> None:
        """Embeds the whole filing into Chroma. A later call goes on from where this one stopped."""
        if self._shelf is None or stop() or not self._shelf.open():
            return
        self._shelf.make_room(_company(document))
        texts = list(dict.fromkeys(gist(document, unit) for unit in units_of(document)))
        for start in range(0, len(texts), _FILL_BATCH):
            batch = texts[start : start + _FILL_BATCH]
            if stop() or not self._vectors.shelve(_company(document), batch):
                return

    def gather(
        self,
        document: Document,
        claim: str,
        falsifiers: Sequence[str],
        baselines: Sequence[Document] = (),
        pinned: Sequence[Citation] = (),
        *,
        by_meaning: bool = True,
    ) -> Evidence:
        """A claim's pack. `pinned` come first, and `baselines` go newest first.

        Vectors hardly change what is in a pack, only which passages lead it. So it takes
        `by_meaning` only where someone is to read those.
        """
        embed = partial(self._vectors.vectors, _company(document)) if by_meaning else None
        ranking = rank(document, [claim, *falsifiers], embed, baselines)
        packed = pack(document, ranking, pinned)
        return Evidence(
            pack=mark(packed, baselines),
            bears=bool(pinned) or (bool(packed) and bears(document, ranking)),
            unmentioned=tuple(unmentioned(document, [claim, *falsifiers])),
        )

    def search(
        self, document: Document, query: str, top: int = 5, baselines: Sequence[Document] = ()
    ) -> list[Citation]:
        embed = partial(self._vectors.vectors, _company(document))
        ranking = rank(document, [query], embed, baselines, _SEARCH_CANDIDATES)
        return list(mark(best_passages(document, ranking, top), baselines))

    def mentions(
        self, documents: Sequence[Document], topic: str
    ) -> tuple[list[Citation], list[Citation]]:
        """One company's sentences and rows that have the topic's words, and others close to it.

        Words decide, so a filing that is not in Chroma yet is searched as fully. Chroma's search,
        which is kept to these documents, puts the most telling first and finds the close ones.
        """
        wanted = [set(terms(one)) for one in re.split(r"(?i),|/|\bor\b", topic) if terms(one)]
        units = [(one, unit, gist(one, unit)) for one in documents for unit in index_of(one).units]
        gists = [text for _, _, text in units]
        near = self._vectors.nearest(_company(documents[0]), topic, gists, _SEARCH_CANDIDATES)
        naming, close = [], []
        for document, unit, text in sorted(units, key=lambda each: -near.get(each[2], 0)):
            said = set(terms(document.text[unit.start : unit.end]))
            if any(one <= said for one in wanted):
                naming.append(cite(document, unit.passage, (unit.start, unit.end)))
            elif near.get(text, 0) >= _CLOSE:
                close.append(cite(document, unit.passage, (unit.start, unit.end)))
        return naming, close


def _company(document: Document) -> str:
    return str(document.cik or document.ticker or document.company or "")
