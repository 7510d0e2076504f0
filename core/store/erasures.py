"""Finding what mentions a withdrawn source, and noting what is left to delete for it."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from core.store.database import Database

_REFERENCED = """
    SELECT digest FROM filings UNION
    SELECT atom FROM runs JOIN run_bodies ON run = runs.id, json_tree(body, '$.memo')
    WHERE kind = 'memo' AND length(atom) = 64 AND json_tree.key != 'digest' UNION
    SELECT json_extract(body, '$.memo.request.prices.digest')
    FROM runs JOIN run_bodies ON run = id WHERE kind = 'memo'
"""


@dataclass(frozen=True, slots=True)
class Erasure:
    id: int
    digest: str
    files: list[str] | None
    """Paths within the data folder. None once they are gone."""
    companies: list[str] | None
    """Whose vectors are to go. None once they have."""


class ErasureStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, digest: str, files: Collection[str], companies: Collection[str]) -> None:
        await self._db.execute(
            "INSERT INTO erasures VALUES (NULL, ?, ?, ?)",
            [digest, json.dumps(sorted(files)), json.dumps(sorted(companies))],
        )

    async def after(self, last: int) -> list[Erasure]:
        """Those after the one numbered `last`, and any that are unfinished."""
        rows = await self._db.all(
            "SELECT * FROM erasures WHERE id > ? OR coalesce(files, companies) NOT NULL", [last]
        )
        return [
            Erasure(number, digest, *(json.loads(one or "null") for one in lists))
            for number, digest, *lists in rows
        ]

    async def files_gone(self, erasure: Erasure) -> None:
        await self._db.execute("UPDATE erasures SET files = NULL WHERE id = ?", [erasure.id])

    async def vectors_gone(self, erasure: Erasure) -> None:
        await self._db.execute("UPDATE erasures SET companies = NULL WHERE id = ?", [erasure.id])

    async def referenced_files(self) -> set[str]:
        """The hash of every file that a held filing or a memo still needs."""
        return {row[0] for row in await self._db.all(_REFERENCED)}

    async def clear_traces(self, run_id: str) -> None:
        """Drop what was noted, or is waiting to be sent, about a run. It is then drawn afresh."""
        await self._db.execute(
            "UPDATE events SET detail = NULL WHERE run = ? AND kind = 'failed'", [run_id]
        )
        await self._db.execute(
            "DELETE FROM notices WHERE json_extract(body, '$.run') = ?", [run_id]
        )
        await self._db.execute(
            "UPDATE notices SET body = json_set(body, '$.lines', json('[]'))"
            " WHERE instr(json_extract(body, '$.drawn_from'), ?)",
            [run_id],
        )
        await self._unsend("instr(key, ?)", run_id)

    async def unsend_links_to(self, url: str) -> None:
        """Drop the unsent answers that cite a file by its address."""
        await self._unsend("NOT keep AND key NOT LIKE 'run %' AND instr(body, ?)", url)

    async def unsend_mentions_of(self, note_id: str) -> None:
        """Drop what the outbox holds of the messages that show a note."""
        await self._unsend("instr(body, ?)", f"`{note_id}`")

    async def _unsend(self, condition: str, value: str) -> None:
        await self._db.execute(
            "UPDATE outbox SET body = NULL, data = NULL, digest = '', keep = 0, sent = wanted"
            f" WHERE {condition}",
            [value],
        )
