"""Which filings are held for which company, where each was given, and by whom."""

from collections import defaultdict
from dataclasses import dataclass

from core.filings.filing import Filing
from core.store.database import Database, Row
from core.theses.audience import PUBLIC, WORKSPACE, Audience
from core.theses.ids import ticker_key

_SHARES = """
    SELECT digest, audience, channel, private FROM shares JOIN runs ON run = id
    WHERE state NOT IN ('cancelled', 'failed')
"""


@dataclass(frozen=True, slots=True)
class Copy:
    """A filing as it was given in one place. Several desks may each give the same bytes."""

    filing: Filing
    audience: Audience
    owner: str | None = None
    shared_with: tuple[Audience, ...] = ()

    @property
    def audiences(self) -> tuple[Audience, ...]:
        return (self.audience, *self.shared_with)


class FilingStore:
    """Nothing here asks who is looking: read through `core.workflows.visible`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(
        self, filing: Filing, audience: Audience = WORKSPACE, owner: str | None = None
    ) -> Filing:
        """Hold a filing, keeping what was already known of the same bytes."""
        if filing.accession:
            audience, owner = PUBLIC, None
        key = [ticker_key(filing.ticker or ""), filing.digest, audience.place or ""]
        async with self._db.transaction():
            row = await self._db.one(
                "SELECT body FROM filings WHERE ticker = ? AND digest = ? AND audience = ?", key
            )
            if row:
                known = Filing.model_validate_json(row["body"])
                filing = known.but(**{name: value for name, value in filing if value is not None})
            await self._db.execute(
                "INSERT INTO filings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " body = excluded.body, private = excluded.private,"
                " owner = coalesce(owner, excluded.owner)",
                [*key, filing.model_dump_json(), audience.private, owner],
            )
        return filing

    async def by_accession(self, accession: str) -> Filing | None:
        row = await self._db.one(
            "SELECT body FROM filings WHERE json_extract(body, '$.accession') = ?", [accession]
        )
        return Filing.model_validate_json(row["body"]) if row else None

    async def copies(self, ticker: str | None = None, digest: str = "") -> list[Copy]:
        """The latest given first. `digest` may be only the start of one."""
        rows = await self._db.all(
            f"SELECT * FROM filings WHERE {'ticker = ?2 AND' if ticker else ''}"
            " substr(digest, 1, length(?1)) = ?1 ORDER BY rowid DESC",
            [digest, ticker_key(ticker)] if ticker else [digest],
        )
        shared = defaultdict(list)
        for share in await self._db.all(_SHARES):
            shared[share["digest"], share["audience"]].append(_audience(share, "channel"))
        return [
            Copy(
                Filing.model_validate_json(row["body"]),
                _audience(row),
                row["owner"],
                tuple(shared[row["digest"], row["audience"]]),
            )
            for row in rows
        ]

    async def audiences(self) -> dict[str, set[Audience]]:
        """By digest, those of each filing that is not public."""
        rows = await self._db.all(
            "SELECT digest, place, private FROM ("
            "  SELECT digest, audience AS place, private FROM filings WHERE audience != '*'"
            f" UNION SELECT digest, channel, private FROM ({_SHARES})"
            ") WHERE digest NOT IN (SELECT digest FROM filings WHERE audience = '*')"
        )
        found = defaultdict(set)
        for row in rows:
            found[row["digest"]].add(_audience(row, "place"))
        return found

    async def share(self, copy: Copy, run_id: str) -> None:
        await self._db.execute(
            "INSERT OR IGNORE INTO shares VALUES (?, ?, ?)", [run_id, *_key(copy)]
        )

    async def pass_shares(self, run_id: str, successor: str) -> None:
        sql = "UPDATE OR REPLACE shares SET run = ? WHERE run = ?"
        await self._db.execute(sql, [successor, run_id])

    async def remove(self, copy: Copy) -> None:
        for table in ("filings", "shares"):
            sql = f"DELETE FROM {table} WHERE digest = ? AND audience = ?"
            await self._db.execute(sql, _key(copy))


def _key(copy: Copy) -> list[str]:
    return [copy.filing.digest, copy.audience.place or ""]


def _audience(row: Row, column: str = "audience") -> Audience:
    return Audience(row[column] or None, bool(row["private"]))
