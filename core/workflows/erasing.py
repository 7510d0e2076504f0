"""Deleting what a withdrawal leaves outside the records: files, caches, vectors and free pages.

The withdrawal notes the work in its own transaction, so a crash only delays it.
"""

import asyncio
import logging
from collections.abc import Collection, Set
from contextlib import suppress
from functools import partial

from core.errors import OutsideFailure
from core.store.blobs import Blobs
from core.store.database import failures
from core.store.erasures import Erasure
from core.store.store import MEMOS, Store
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1
_MEMO_RECORDS = (b"{", b"\x89PNG")


class Eraser:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store
        self._last = 0
        self._turn = asyncio.Lock()

    async def run(self) -> None:
        """For ever: follow other processes' withdrawals, since a server holds memory and Chroma."""
        while True:
            try:
                await self.catch_up()
            except OutsideFailure as failure:
                log.warning("A withdrawn source is not wholly erased yet: %s", failure)
            await asyncio.sleep(_LOOK_SECONDS)

    async def catch_up(self) -> None:
        async with self._turn:
            for erasure in await self._store.erasures.after(self._last):
                self._bench.forget(erasure.digest)
                if erasure.files is not None:
                    await self._erase_files(erasure, erasure.files)
                if erasure.companies is not None:
                    await self._erase_vectors(erasure, erasure.companies)
                self._last = max(self._last, erasure.id)

    async def _erase_files(self, erasure: Erasure, files: Collection[str]) -> None:
        store = self._store
        async with store.transaction():  # So that no memo adds a record meanwhile.
            needed = await store.erasures.referenced_files()
            await asyncio.to_thread(_delete, store, files, needed)
        if erasure.digest not in needed:
            await asyncio.to_thread(self._bench.library.erase, erasure.digest)
        await store.db.compact()
        await store.erasures.files_gone(erasure)

    async def _erase_vectors(self, erasure: Erasure, companies: Collection[str]) -> None:
        if await self._bench.workers.run(partial(self._bench.discard_vectors, companies)):
            await self._store.erasures.vectors_gone(erasure)


def _delete(store: Store, files: Collection[str], needed: Set[str]) -> None:
    paths = [store.home / name for name in files]
    with failures():
        if any(path.parent.name == MEMOS for path in paths):
            paths += [store.blobs.folder / name for name in _outdated_records(store.blobs, needed)]
        for path in paths:
            if path.name not in needed:
                path.unlink(missing_ok=True)


def _outdated_records(blobs: Blobs, needed: Set[str]) -> list[str]:
    """A request for changes leaves a memo's earlier records behind, with nothing to name them."""
    found = []
    for name in {path.name for path in blobs.folder.glob("[0-9a-f]*")} - needed:
        with suppress(OutsideFailure):
            if blobs.get(name).startswith(_MEMO_RECORDS):
                found.append(name)
    return found
