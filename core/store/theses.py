"""Theses and their versions."""

import json

from core.errors import VersionConflict
from core.store.database import Database, Row
from core.theses.holding import Holding
from core.theses.ids import ticker_key
from core.theses.version import Version

_HOLDINGS = """
    SELECT theses.body, versions.body AS head FROM theses
    JOIN versions ON versions.thesis = theses.id AND versions.number = theses.head
"""


class ThesisStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, thesis_id: str) -> Holding | None:
        row = await self._db.one(f"{_HOLDINGS} WHERE id = ?", [thesis_id])
        return _holding(row) if row else None

    async def named(self, name: str) -> list[Holding]:
        """Every thesis with this id, asked-for id or ticker."""
        rows = await self._db.all(
            f"{_HOLDINGS} WHERE id = ? OR name = ? OR ticker = ? ORDER BY id",
            [name.lower(), name.lower(), ticker_key(name)],
        )
        return [_holding(row) for row in rows]

    async def in_channel(self, channel: str) -> list[Holding]:
        rows = await self._db.all(f"{_HOLDINGS} WHERE channel = ? ORDER BY id", [channel])
        return [_holding(row) for row in rows]

    async def all(self) -> list[Holding]:
        return [_holding(row) for row in await self._db.all(f"{_HOLDINGS} ORDER BY id")]

    async def ids(self) -> set[str]:
        return {row["id"] for row in await self._db.all("SELECT id FROM theses")}

    async def versions(self, thesis_id: str) -> list[Version]:
        sql = "SELECT body FROM versions WHERE thesis = ? ORDER BY number"
        return [
            Version.model_validate_json(r["body"]) for r in await self._db.all(sql, [thesis_id])
        ]

    async def version(self, thesis_id: str, number: int) -> Version | None:
        sql = "SELECT body FROM versions WHERE thesis = ? AND number = ?"
        row = await self._db.one(sql, [thesis_id, str(number)])
        return Version.model_validate_json(row["body"]) if row else None

    async def create(self, holding: Holding) -> None:
        async with self._db.transaction():
            await self._db.execute(
                "INSERT INTO theses VALUES (?, ?, ?, 0, ?, ?)",
                [
                    holding.id,
                    ticker_key(holding.ticker),
                    holding.name,
                    holding.channel,
                    _body(holding),
                ],
            )
            await self.advance(holding.head)

    async def advance(self, version: Version) -> None:
        """Make `version` the head, if the head is still the one before it."""
        assert not version.partial
        thesis = version.thesis
        async with self._db.transaction():
            swapped = await self._db.execute(
                "UPDATE theses SET head = ? WHERE id = ? AND head = ?",
                [version.number, thesis.id, version.number - 1],
            )
            if not swapped:
                raise VersionConflict(
                    f"{thesis.id} has changed since version {version.number - 1}. "
                    "Open it again and repeat the change."
                )
            await self._db.execute(
                "INSERT INTO versions VALUES (?, ?, ?, ?)",
                [thesis.id, version.number, version.run, version.model_dump_json()],
            )

    async def replace_evidence(self, version: Version) -> None:
        """Save a version's standings without a withdrawn source."""
        await self._db.execute(
            "UPDATE versions"
            " SET body = json_set(body, '$.standings', json_extract(?, '$.standings'))"
            " WHERE thesis = ? AND number = ?",
            [version.model_dump_json(), version.thesis.id, version.number],
        )

    async def replace_watches(self, version: Version) -> None:
        await self._db.execute(
            "UPDATE versions SET body = json_set(body, '$.watches', json(?))"
            " WHERE thesis = ? AND number = ?",
            [version.watches.model_dump_json(), version.thesis.id, version.number],
        )

    async def configure(self, holding: Holding) -> None:
        """Save everything about a holding but its content, which only a version changes."""
        await self._db.execute(
            "UPDATE theses SET channel = ?, body = ? WHERE id = ?",
            [holding.channel, _body(holding), holding.id],
        )


def _body(holding: Holding) -> str:
    return holding.model_dump_json(exclude={"head"})


def _holding(row: Row) -> Holding:
    return Holding(head=Version.model_validate_json(row["head"]), **json.loads(row["body"]))
