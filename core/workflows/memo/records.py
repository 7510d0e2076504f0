"""A memo's work, kept piece by piece, so that nothing is fetched or paid for twice."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from core.record import Record
from core.runs.memo_review import memo_of
from core.runs.run import Run
from core.services.model import Usage
from core.store.store import Store

R = TypeVar("R", bound=Record)


class Records:
    def __init__(self, store: Store, run: Run) -> None:
        self._store = store
        self._run = run.id
        self._digests = dict(memo_of(run).records)

    async def once(self, name: str, kind: type[R], make: Callable[[Usage], Awaitable[R]]) -> R:
        """The record of this name, made now unless it was before. Raises RunEnded if cancelled."""
        if name in self._digests:
            return await self.get(name, kind)
        await self._store.runs.still_open(self._run)
        usage = Usage()
        record = await make(usage)
        await self.keep({name: record.model_dump_json(indent=1).encode()}, usage)
        return record

    async def get(self, name: str, kind: type[R]) -> R:
        read = self._store.blobs.get
        return await asyncio.to_thread(lambda: kind.model_validate_json(read(self._digests[name])))

    async def keep(self, files: Mapping[str, bytes], usage: Usage | None = None) -> None:
        put = self._store.blobs.put
        # Within the transaction, so that a withdrawal never meets a record that no run names yet.
        async with self._store.transaction():
            run = await self._store.runs.still_open(self._run)
            digests = await asyncio.to_thread(lambda: {n: put(data) for n, data in files.items()})
            run = run.but(memo=memo_of(run).with_records(digests)).spent(usage or Usage())
            await self._store.runs.write(run)
        self._digests |= digests
