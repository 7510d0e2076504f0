"""Requests that were acknowledged, kept until they have been handled."""

import time

from core.store.batches import Batches, batch
from core.store.database import Database

_ADD = batch("key", "body", "at") + (
    "INSERT OR IGNORE INTO inbox (key, body, received_at) SELECT * FROM batch RETURNING key"
)
_FINISH = batch("key") + "UPDATE inbox SET body = NULL WHERE key IN batch"


class InboxStore:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._arrivals = Batches(db, urgent=True)
        self._departures = Batches(db)

    async def add(self, key: str, body: str) -> bool:
        """False if the request has come before."""
        return await self._arrivals.write(_ADD, (key, body, time.time()))

    async def finish(self, key: str) -> None:
        await self._departures.write(_FINISH, (key,))

    async def resume(self) -> list[tuple[str, int]]:
        """Each unfinished request, oldest first, and how many restarts it has now been through."""
        async with self._db.transaction():
            await self._db.execute("UPDATE inbox SET restarts = restarts + 1 WHERE body NOT NULL")
            rows = await self._db.all("SELECT * FROM inbox WHERE body NOT NULL ORDER BY id")
        return [(row["body"], row["restarts"]) for row in rows]

    async def forget(self, older_than: float) -> None:
        sql = "DELETE FROM inbox WHERE body IS NULL AND received_at < ?"
        await self._db.execute(sql, [time.time() - older_than])

    async def depth(self) -> int:
        (row,) = await self._db.all("SELECT count(*) FROM inbox WHERE body NOT NULL")
        return int(row[0])
