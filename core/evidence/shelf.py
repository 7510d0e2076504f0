"""Vectors on disk, in Chroma. It is only a cache, so whatever goes wrong, it starts afresh."""

import hashlib
import logging
import shutil
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from core.services.embeddings import Vectors

log = logging.getLogger(__name__)

T = TypeVar("T")

# Chroma keeps every collection that it has touched in memory until its client is closed.
_OPEN_COLLECTIONS = 8
_REBUILDS = 3  # In a row. After that the fault is the disk's, and memory will have to do.
# Vectors are fetched by id, so the graph for nearest neighbours can be as cheap as Chroma allows.
_CHEAP_GRAPH = {"hnsw": {"ef_construction": 8, "max_neighbors": 4}}


class Shelf:
    """One collection for each company, keyed by the hash of the text.

    Chroma loses vectors when two processes write to one folder, so only the holder of a file lock
    opens it. For everyone else the shelf is empty and keeps nothing.
    """

    def __init__(self, folder: Path, embedder: str) -> None:
        self._folder = folder
        self._stamp = hashlib.sha256(embedder.encode()).hexdigest()
        self._owner = FileLock(folder.with_name(f"{folder.name}.lock"), thread_local=False)
        self._lock = threading.Lock()
        self._client: Any = None
        self._collections: dict[str, Any] = {}
        self._failures = 0
        self._closed = False

    @property
    def is_open(self) -> bool:
        return self._owner.is_locked

    def open(self) -> bool:
        """Whether this process owns the folder. It may later, once the owner has gone."""
        with self._lock:
            if self.is_open or self._closed or self._failures >= _REBUILDS:
                return self.is_open
            try:
                self._folder.parent.mkdir(parents=True, exist_ok=True)
                self._owner.acquire(blocking=False)
            except (Timeout, OSError):
                return False
        self._attempt(self._connect)
        return self.is_open

    def get(self, company: str, keys: Sequence[str]) -> dict[str, Vectors]:
        def read() -> dict[str, Vectors]:
            found = self._collection(company).get(ids=list(keys), include=["embeddings"])
            vectors = np.asarray(found["embeddings"], np.float32)
            if len(vectors) and not np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3):
                raise ValueError("a stored vector is not the one that was written")
            return dict(zip(found["ids"], vectors, strict=True))

        return (self._attempt(read) or {}) if keys else {}

    def put(self, company: str, vectors: Mapping[str, Vectors]) -> None:
        def write() -> None:
            self._collection(company).add(list(kept), np.stack(list(kept.values())))
            self._failures = 0

        if kept := {key: vector for key, vector in vectors.items() if vector.any()}:
            self._attempt(write)

    def clear(self) -> None:
        self._attempt(self._discard)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._disconnect()
            self._owner.release(force=True)

    def _attempt(self, work: Callable[[], T]) -> T | None:
        with self._lock:
            while self.is_open:
                try:
                    return work()
                except (KeyboardInterrupt, SystemExit):
                    raise
                except BaseException as error:  # A panic in Chroma's Rust is not an Exception.
                    log.warning("Rebuilding the vector cache (%s)", type(error).__name__)
                    self._discard()
                    self._failures += 1
                    if self._failures >= _REBUILDS:
                        self._owner.release(force=True)
            return None

    def _connect(self) -> None:
        if self._client is not None:
            return
        import chromadb
        from chromadb.config import Settings

        stamp = self._folder / "embedder"
        stamped = stamp.is_file() and stamp.read_bytes() == self._stamp.encode()
        if not stamped or self._loading.exists():
            self._discard()
            self._folder.mkdir()
            stamp.write_text(self._stamp)
        self._client = chromadb.PersistentClient(self._folder, Settings(anonymized_telemetry=False))

    @property
    def _loading(self) -> Path:
        """Left behind if a damaged index kills the process, so that it does so only once."""
        return self._folder / "loading"

    def _collection(self, company: str) -> Any:
        if company not in self._collections:
            if len(self._collections) >= _OPEN_COLLECTIONS:
                self._disconnect()
            self._connect()
            self._loading.touch()
            collection = self._client.get_or_create_collection(
                f"company-{hashlib.sha256(company.encode()).hexdigest()[:24]}",
                configuration=_CHEAP_GRAPH,
                embedding_function=None,
            )
            collection.get(limit=1, include=["embeddings"])
            self._loading.unlink()
            self._collections[company] = collection
        return self._collections[company]

    def _disconnect(self) -> None:
        client, self._client = self._client, None
        self._collections.clear()
        if client is not None:
            with suppress(Exception):
                client.close()

    def _discard(self) -> None:
        self._disconnect()
        with suppress(OSError):
            if self._folder.is_dir():
                shutil.rmtree(self._folder)
            else:
                self._folder.unlink(missing_ok=True)
