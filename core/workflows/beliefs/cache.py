"""What reasoning keeps between questions: built networks, and the vectors of their texts."""

import asyncio
import hashlib
import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from core.beliefs.graph import Beliefs
from core.beliefs.matching import Likeness
from core.beliefs.reasoning import Reasoner
from core.errors import OutsideFailure
from core.evidence.vectors.cache import RETRY_SECONDS
from core.services.embeddings import Embedder, Vectors
from core.store.store import Store
from core.theses.audience import Readers
from core.theses.holding import Holding
from core.vocabulary.jargon import spelled_out
from core.workflows.beliefs.view import narrowed
from core.workflows.priority_gate import Workers

_NETWORKS = 4
# Saved as they come, and few enough that a check never waits long for a worker.
_BATCH = 128


@dataclass(slots=True)
class Prepared:
    reasoner: Reasoner
    holdings: Sequence[Holding]
    vectors: Vectors | None = None


class BeliefCache:
    def __init__(self, store: Store, embedder: Embedder, workers: Workers) -> None:
        self._store = store
        self._embedder = embedder
        self._workers = workers
        self._stored = (0, Beliefs())
        self._prepared: LRUCache[Hashable, Prepared] = LRUCache(_NETWORKS)
        self._embedding = asyncio.Lock()
        self._retry_at = 0.0
        self.failure: str | None = None
        """Why the embedder's last call failed, if it did."""

    async def prepare(self, readers: Readers, *, linked_only: bool = False) -> Prepared:
        version = await self._store.beliefs.version()
        if version != self._stored[0]:
            self._stored = (version, await self._store.beliefs.at(version))
        view = await narrowed(self._store, self._stored[1], version, readers, linked_only)
        # Made of what is seen and not of who sees it, so that channels share one network.
        key = (
            version,
            frozenset(one.audience for one in view.beliefs.principles),
            tuple((one.id, one.head.number, one.channel) for one in view.holdings),
        )
        if (prepared := self._prepared.get(key)) is None:
            reasoner = await self._workers.run(lambda: Reasoner(view.graph))
            prepared = self._prepared[key] = Prepared(reasoner, view.holdings)
        return prepared

    async def likeness(self, prepared: Prepared, text: str) -> Likeness:
        """By shared words alone while the embedder is failing."""
        matcher, text, vector = prepared.reasoner.matcher, spelled_out(text), None
        async with self._embedding:
            if time.monotonic() >= self._retry_at:
                try:
                    vector = (await self._embed([text]))[0]
                    if prepared.vectors is None or prepared.vectors.shape[1] != len(vector):
                        prepared.vectors = await self._vectors(matcher.texts, vector.nbytes)
                    self.failure = None
                except OutsideFailure as failure:
                    vector, self.failure = None, str(failure)
                    self._retry_at = time.monotonic() + RETRY_SECONDS
        return matcher.likeness(text, vector, prepared.vectors)

    async def _vectors(self, texts: Sequence[str], size: int) -> Vectors:
        """A kept vector of another size is from another model behind the same name."""
        name = self._embedder.name
        keys = [hashlib.sha256(f"{name}\n{text}".encode()).hexdigest()[:32] for text in texts]
        found = await self._store.beliefs.vectors(keys)
        wanted = dict(zip(keys, texts, strict=True))
        missing = [key for key in wanted if len(found.get(key, b"")) != size]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            rows = await self._embed([wanted[key] for key in batch])
            if rows[0].nbytes != size:
                raise OutsideFailure("The embedding service changed its model. Try again.")
            fresh = {key: row.tobytes() for key, row in zip(batch, rows, strict=True)}
            found |= fresh
            with suppress(OutsideFailure):  # It is only a cache.
                await self._store.beliefs.keep_vectors(fresh)
        packed = b"".join(found[key] for key in keys)
        return np.frombuffer(packed, np.float32).reshape(len(keys), -1)

    async def _embed(self, texts: Sequence[str]) -> Vectors:
        return await self._workers.run(lambda: self._embedder.embed(texts))
