"""Each text's vector, computed once: from memory, then from the shelf, then from the embedder."""

import hashlib
import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Mapping, Sequence

import numpy as np

from core.errors import OutsideFailure
from core.evidence.vectors.chroma_cache import Shelf
from core.services.embeddings import Embedder, Vectors

log = logging.getLogger(__name__)

MEMORY_BYTES = 32 * 1024 * 1024
"""About 20,000 of MiniLM's vectors."""
RETRY_SECONDS = 60
"""How long a failed embedder is left alone, so that each claim does not wait for it in turn."""


class VectorCache:
    def __init__(self, embedder: Embedder, shelf: Shelf | None) -> None:
        self._embedder, self._shelf = embedder, shelf
        self._memory: OrderedDict[str, Vectors] = OrderedDict()
        self._changed = threading.Condition()
        self._under_way: set[str] = set()
        self._retry_at = 0.0
        self.failure: str | None = None
        """Why the embedder's last call failed, if it did."""

    def vectors(self, company: str, texts: Sequence[str]) -> Vectors | None:
        """One row for each text, or None while the embedder is failing."""
        keys = [_key(text) for text in texts]
        wanted = dict(zip(keys, texts, strict=True))
        for _ in range(2):
            found = self._fetch(company, wanted)
            if found is None:
                return None
            if len({len(vector) for vector in found.values()}) == 1:
                return np.stack([found[key] for key in keys])
            self._discard(company)  # The service has put another model behind the same name.
        return None

    def shelve(self, company: str, texts: Sequence[str]) -> bool:
        """Puts them on the shelf without crowding memory. False if that cannot be done now."""
        if self._shelf is None or not self._shelf.is_open:
            return False
        wanted = {_key(text): text for text in texts}
        held = self._shelf.get(company, list(wanted))
        missing = {key: text for key, text in wanted.items() if key not in held}
        with self._changed:
            known = {key: self._memory[key] for key in missing if key in self._memory}
        fresh = self._embed({key: text for key, text in missing.items() if key not in known})
        self._shelf.put(company, known | (fresh or {}))
        return fresh is not None

    def nearest(self, company: str, query: str, texts: Sequence[str], top: int) -> dict[str, float]:
        """Of those texts that are on the shelf, the nearest to the query, each with its cosine."""
        shelf = self._shelf
        if shelf is None or not (shelf.has(company) and shelf.open()):
            return {}
        if (vectors := self.vectors(company, [query])) is None:
            return {}
        by_key = {_key(text): text for text in texts}
        found = shelf.nearest(company, vectors[0], list(by_key), top)
        return {by_key[key]: cosine for key, cosine in found.items()}

    def forget(self) -> None:
        with self._changed:
            self._memory.clear()

    def _fetch(self, company: str, wanted: Mapping[str, str]) -> dict[str, Vectors] | None:
        with self._changed:
            # Claims checked side by side share candidates, which only one of them need embed.
            self._changed.wait_for(lambda: self._under_way.isdisjoint(wanted))
            found = {key: self._memory[key] for key in wanted if key in self._memory}
            missing = [key for key in wanted if key not in found]
            self._under_way.update(missing)
        try:
            shelf = self._shelf
            # Importing Chroma takes longer than embedding a thesis's candidates on this machine.
            if shelf is not None and missing and self._embedder.remote:
                shelf.open()
            if shelf is not None:
                found |= shelf.get(company, missing)
            fresh = self._embed({key: wanted[key] for key in missing if key not in found})
            if fresh is None:
                return None
            found |= fresh
            if shelf is not None and self._embedder.remote:
                shelf.put(company, fresh)
            return found
        finally:
            with self._changed:
                self._remember(found)
                self._under_way.difference_update(missing)
                self._changed.notify_all()

    def _embed(self, texts: Mapping[str, str]) -> dict[str, Vectors] | None:
        if not texts:
            return {}
        if time.monotonic() < self._retry_at:
            return None
        try:
            vectors = self._embedder.embed(list(texts.values()))
        except OutsideFailure as failure:
            log.warning("Searching by keyword alone: %s", failure)
            self.failure, self._retry_at = str(failure), time.monotonic() + RETRY_SECONDS
            return None
        self.failure = None
        return dict(zip(texts, vectors, strict=True))

    def _remember(self, vectors: Mapping[str, Vectors]) -> None:
        for key, vector in vectors.items():
            # A copy, since a row would keep its whole batch alive.
            self._memory[key] = vector.copy()
            self._memory.move_to_end(key)
            while len(self._memory) * vector.nbytes > MEMORY_BYTES:
                self._memory.popitem(last=False)

    def _discard(self, company: str) -> None:
        self.forget()
        if self._shelf is not None:
            self._shelf.discard(company)


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
