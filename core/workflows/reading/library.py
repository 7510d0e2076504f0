"""Filings as Documents: read once, then kept on disk and in memory. Blocking and thread-safe."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from typing import overload

import msgspec

from core.errors import BadInput, OutsideFailure
from core.filings.document import MAX_BYTES, READER_VERSION, Document
from core.filings.filing import Filing
from core.history.closes import Closes
from core.store.blobs import Blobs, digest_of
from core.store.database import failures
from core.store.store import Store
from core.workflows.reading.parsers import Parsers

# A 10-K has about half a million characters, and its Document about 15 bytes for each.
_CHARACTERS_IN_MEMORY = 8_000_000
_DOCUMENTS_IN_MEMORY = 48


class Library:
    def __init__(self, store: Store, parsers: Parsers) -> None:
        self._originals = store.blobs
        self._parsed = Blobs(store.cache / f"documents-{READER_VERSION}", durable=False)
        self._cache = store.cache
        self._parsers = parsers
        self._recent: OrderedDict[str, Document] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, data: bytes, name: str) -> Document:
        """Raises BadInput if the bytes are no filing."""
        if len(data) > MAX_BYTES:
            raise BadInput(f"{name} is over {MAX_BYTES >> 20} MB. Give the main document alone.")
        return self._known(digest_of(data)) or self._parse(data, name)

    def keep(self, data: bytes) -> None:
        self._originals.put(data)

    def open(self, filing: Filing) -> Document:
        if filing.withheld:
            raise BadInput(f"That is from a {filing.name}, which cannot be opened here.")
        if filing.is_closes:
            return Closes.from_text(self._originals.get(filing.digest).decode()).document
        return self._known(filing.digest) or self._parse(
            self._originals.get(filing.digest), filing.name
        )

    def documents(self, filings: Sequence[Filing]) -> Sequence[Document]:
        """Their documents, each opened only if it is asked for."""
        return _Shelf(self, filings)

    def forget(self, digest: str) -> None:
        with self._lock:
            self._recent.pop(digest, None)

    def erase(self, digest: str) -> None:
        """Delete what any version of the reader made of a filing."""
        with failures():
            for parsed in self._cache.glob(f"documents-*/{digest}"):
                parsed.unlink(missing_ok=True)
        self.forget(digest)

    def _known(self, digest: str) -> Document | None:
        with self._lock:
            if digest in self._recent:
                self._recent.move_to_end(digest)
                return self._recent[digest]
        with suppress(OutsideFailure, msgspec.DecodeError):
            return self._remember(self._parsed.get(digest))
        return None

    def _parse(self, data: bytes, name: str) -> Document:
        packed = self._parsers.parse(data, name)
        document = self._remember(packed)
        with suppress(OutsideFailure):  # It is only a cache.
            self._parsed.put(packed, document.digest)
        return document

    def _remember(self, packed: bytes) -> Document:
        document = msgspec.msgpack.decode(packed, type=Document)
        with self._lock:
            self._recent[document.digest] = document
            while len(self._recent) > 1 and self._overfull():
                self._recent.popitem(last=False)
        return document

    def _overfull(self) -> bool:
        characters = sum(len(document.text) for document in self._recent.values())
        return characters > _CHARACTERS_IN_MEMORY or len(self._recent) > _DOCUMENTS_IN_MEMORY


class _Shelf(Sequence[Document]):
    def __init__(self, library: Library, filings: Sequence[Filing]) -> None:
        self._library = library
        self._filings = filings

    def __len__(self) -> int:
        return len(self._filings)

    @overload
    def __getitem__(self, place: int) -> Document: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Document]: ...
    def __getitem__(self, place: int | slice) -> Document | Sequence[Document]:
        if isinstance(place, slice):
            return _Shelf(self._library, self._filings[place])
        return self._library.open(self._filings[place])
