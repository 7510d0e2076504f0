"""Many small writes as a few statements and one commit, since each commit waits for the disk."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.store.database import Database


@dataclass(eq=False)
class _Write:
    sql: str
    items: Sequence[Sequence[object]]
    returned: bool = False


def unpacked(count: int) -> str:
    """SQL for the first items of each list that `json_each` gives."""
    return ", ".join(f"json_extract(value, '$[{place}]')" for place in range(count))


def batch(*columns: str) -> str:
    """Begins a statement for `Batches`, by making its one parameter into the table `batch`."""
    values = unpacked(len(columns))
    return f"WITH batch ({', '.join(columns)}) AS (SELECT {values} FROM json_each(?)) "


class Batches:
    """However many write through it at once, they take one turn at the database."""

    def __init__(self, db: Database, *, urgent: bool = False) -> None:
        self._db = db
        self._urgent = urgent
        self._turn = asyncio.Lock()
        self._waiting: dict[_Write, None] = {}

    async def write(self, sql: str, *items: Sequence[object]) -> bool:
        """Returns once committed, so it must not be called within a transaction.

        True if the statement returned the first item's first value. Of several who wrote the same
        value, one is told so.
        """
        own = _Write(sql, items)
        self._waiting[own] = None
        try:
            async with self._turn:
                if own in self._waiting:
                    await self._commit()
        finally:
            self._waiting.pop(own, None)
        return own.returned

    async def _commit(self) -> None:
        """If it fails, the caller gets the error, and the next in line tries again."""
        groups = defaultdict(list)
        async with self._db.transaction(urgent=self._urgent):
            for write in self._waiting:
                groups[write.sql].append(write)
            for sql, writes in groups.items():
                items = json.dumps([item for write in writes for item in write.items])
                returned = {row[0] for row in await self._db.all(sql, [items])}
                for write in writes:
                    write.returned = write.items[0][0] in returned
                    returned.discard(write.items[0][0])
        for writes in groups.values():
            for write in writes:
                self._waiting.pop(write, None)
