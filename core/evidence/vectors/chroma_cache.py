"""Vectors on disk, in Chroma. It is only a cache, so whatever goes wrong, it starts afresh."""

import hashlib
import importlib
import logging
import shutil
import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from core.services.embeddings import Vectors

log = logging.getLogger(__name__)

T = TypeVar("T")

_OPEN_STORES = 4  # Chroma holds a store's vectors in memory until it is closed.
MOST_VECTORS = 30_000
"""For one company: some years of its filings, and about 50 MB."""
_BATCH = 5000
_FAILURES = 3  # With no write between them. Then the fault is the disk's, and memory must do.
# A lighter graph than Chroma's default, since a company has only thousands of vectors. In any
# space but cosine, Chroma stores each vector's length without ever setting it: see `_blank`.
_GRAPH: Any = {"hnsw": {"space": "cosine", "ef_construction": 40, "max_neighbors": 12}}


class _Store:
    """One company's vectors, in a Chroma folder of their own.

    Chroma can hang on a damaged index file, so it is shown only files that match our seal.
    """

    def __init__(self, folder: Path, embedder: str) -> None:
        import chromadb
        from chromadb.config import Settings

        self._folder, self._embedder, self._seal = folder, embedder, folder / "seal"
        if not self._seal.is_file() or self._seal.read_bytes() != self._fingerprint():
            _remove(folder)
        self._client: Any  # Chroma's declared type leaves out `close`.
        self._client = chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))
        try:
            self._vectors = self._client.get_or_create_collection(
                "vectors", configuration=_GRAPH, embedding_function=None
            )
            self._vectors.get(limit=1, include=["embeddings"])  # Loading may rewrite the index.
            self._blank()
            self._seal.write_bytes(self._fingerprint())
        except BaseException:
            self.close()
            raise

    def get(self, keys: Sequence[str]) -> dict[str, Vectors]:
        found = self._vectors.get(ids=list(keys), include=["embeddings"])
        vectors = np.asarray(found["embeddings"], np.float32)
        if len(vectors) and not np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3):
            raise ValueError("a stored vector is not the one that was written")
        return dict(zip(found["ids"], vectors, strict=True))

    def nearest(self, vector: Vectors, keys: Sequence[str], top: int) -> dict[str, float]:
        batches = (list(keys[at : at + _BATCH]) for at in range(0, len(keys), _BATCH))
        # Chroma's search fails on an id that it does not hold.
        held = [key for ids in batches for key in self._vectors.get(ids=ids, include=[])["ids"]]
        if not held:
            return {}
        found = self._vectors.query([vector], ids=held, n_results=top, include=["distances"])
        pairs = zip(found["ids"][0], found["distances"][0], strict=True)
        return {key: 1 - distance for key, distance in pairs}

    def put(self, vectors: Mapping[str, Vectors]) -> None:
        self._vectors.add(list(vectors), np.stack(list(vectors.values())))
        self._blank()
        if (fingerprint := self._fingerprint()) != self._seal.read_bytes():
            self._seal.write_bytes(fingerprint)

    @property
    def is_full(self) -> bool:
        return bool(self._vectors.count() >= MOST_VECTORS)

    def close(self) -> None:
        with suppress(Exception):
            self._client.close()

    def _blank(self) -> None:
        """Chroma writes a new index from memory that it never cleared, which may hold a secret."""
        for index in self._folder.glob("*/"):
            if not (index / "index_metadata.pickle").exists():
                for path in (index / "data_level0.bin", index / "length.bin"):
                    if (written := path.read_bytes()).strip(b"\0"):
                        path.write_bytes(bytes(len(written)))

    def _fingerprint(self) -> bytes:
        """Of the embedder and the index files. SQLite reports its own damage."""
        sums = [zlib.crc32(path.read_bytes()) for path in sorted(self._folder.glob("*/*"))]
        return hashlib.sha256(repr((self._embedder, _GRAPH, sums)).encode()).hexdigest().encode()


class Shelf:
    """Each company's vectors, keyed by the hash of the text.

    Chroma loses vectors when two processes write to one folder, so only the holder of a file lock
    opens it. For everyone else the shelf is empty and keeps nothing.
    """

    def __init__(self, folder: Path, embedder: str) -> None:
        self._folder, self._embedder = folder, embedder
        self._owner = FileLock(folder.with_name(f"{folder.name}.lock"), thread_local=False)
        self._lock = threading.Lock()
        self._stores: OrderedDict[Path, _Store] = OrderedDict()
        self._failures = 0
        self._closed = False

    @property
    def is_open(self) -> bool:
        return self._owner.is_locked

    def open(self) -> bool:
        """Whether this process owns the folder. It may later, once the owner has gone."""
        with self._lock:
            if self.is_open or self._closed:
                return self.is_open
            try:
                self._folder.parent.mkdir(parents=True, exist_ok=True)
                self._owner.acquire(blocking=False)
            except (Timeout, OSError):
                return False
            if not self._folder.is_dir():
                _remove(self._folder)
        importlib.import_module("chromadb")  # It takes over a second, so not under the lock.
        return True

    def get(self, company: str, keys: Sequence[str]) -> dict[str, Vectors]:
        if not (keys and self.is_open and self.has(company)):
            return {}
        return self._attempt(company, lambda store: store.get(keys)) or {}

    def has(self, company: str) -> bool:
        """Whether any of its vectors are on disk, whoever owns the folder."""
        return self._place(company).exists()

    def nearest(
        self, company: str, vector: Vectors, keys: Sequence[str], top: int
    ) -> dict[str, float]:
        """The nearest among these keys, in order, each with its cosine."""
        if not (keys and self.is_open and self.has(company)):
            return {}
        return self._attempt(company, lambda store: store.nearest(vector, keys, top)) or {}

    def put(self, company: str, vectors: Mapping[str, Vectors]) -> None:
        def write(store: _Store) -> None:
            store.put(kept)
            self._failures = 0

        if kept := {key: vector for key, vector in vectors.items() if vector.any()}:
            self._attempt(company, write)

    def make_room(self, company: str) -> None:
        """Start afresh if its vectors have piled up. Chroma gives back no space on deleting."""
        if self.has(company) and self._attempt(company, lambda store: store.is_full):
            self.discard(company)

    def discard(self, company: str) -> None:
        with self._lock:
            if self.is_open:
                self._discard(self._place(company))

    def close(self) -> None:
        with self._lock:
            self._close()

    def _place(self, company: str) -> Path:
        return self._folder / hashlib.sha256(company.encode(errors="replace")).hexdigest()[:16]

    def _attempt(self, company: str, work: Callable[[_Store], T]) -> T | None:
        place = self._place(company)
        with self._lock:
            for _ in range(2):
                if not self.is_open:
                    break
                try:
                    return work(self._store(place))
                except (KeyboardInterrupt, SystemExit):
                    raise
                except BaseException as error:  # A panic in Chroma's Rust is not an Exception.
                    log.warning("Rebuilding a company's vectors (%s)", type(error).__name__)
                    self._discard(place)
            else:
                self._failures += 1
                if self._failures >= _FAILURES:
                    log.warning("Keeping vectors in memory: %s cannot be written", self._folder)
                    self._close()
        return None

    def _store(self, place: Path) -> _Store:
        if place not in self._stores:
            if len(self._stores) >= _OPEN_STORES:
                self._stores.popitem(last=False)[1].close()
            self._stores[place] = _Store(place, self._embedder)
        self._stores.move_to_end(place)
        return self._stores[place]

    def _discard(self, place: Path) -> None:
        if store := self._stores.pop(place, None):
            store.close()
        _remove(place)

    def _close(self) -> None:
        self._closed = True
        while self._stores:
            self._stores.popitem()[1].close()
        self._owner.release(force=True)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
