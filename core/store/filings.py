"""Which filings are held for which company, and who may read them."""

from collections.abc import Collection
from datetime import date

from core.filings.filing import Filing
from core.store.database import Database
from core.theses.ids import ticker_key

EVERYONE = ""


class FilingStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, filing: Filing, audience: str = EVERYONE) -> Filing:
        """Hold a filing, keeping what was already known of the same bytes."""
        key = [ticker_key(filing.ticker or ""), filing.digest, audience]
        async with self._db.transaction():
            row = await self._db.one(
                "SELECT body FROM filings WHERE ticker = ? AND digest = ? AND audience = ?", key
            )
            if row:
                known = Filing.model_validate_json(row["body"])
                filing = known.but(**{name: value for name, value in filing if value is not None})
            await self._db.execute(
                "INSERT INTO filings VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET body = excluded.body",
                [*key, filing.model_dump_json()],
            )
        return filing

    async def by_accession(self, accession: str) -> Filing | None:
        row = await self._db.one(
            "SELECT body FROM filings WHERE json_extract(body, '$.accession') = ?", [accession]
        )
        return Filing.model_validate_json(row["body"]) if row else None

    async def held(self, ticker: str | None, audiences: Collection[str] | None) -> list[Filing]:
        """Newest first. `audiences` are the private channels to include; None is all of them."""
        rows = await self._db.all(
            f"SELECT * FROM filings WHERE {'ticker = ?' if ticker else 'true'} ORDER BY rowid DESC",
            [ticker_key(ticker)] if ticker else [],
        )
        filings = {
            row["digest"]: Filing.model_validate_json(row["body"])
            for row in rows
            if audiences is None or row["audience"] in (EVERYONE, *audiences)
        }
        return sorted(
            filings.values(),
            key=lambda filing: (filing.period_end or filing.filed or date.min, filing.is_periodic),
            reverse=True,
        )
