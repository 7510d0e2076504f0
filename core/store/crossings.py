"""What the daily test of prices remembers from one close to the next."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from core.store.database import Database


@dataclass(frozen=True, slots=True)
class Side:
    crossed: bool
    day: date
    """That of the last close on which it could be tested."""


class CrossingStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def sides(self, thesis: str) -> dict[str, Side]:
        rows = await self._db.all("SELECT * FROM crossings WHERE thesis = ?", [thesis])
        return {r["test"]: Side(bool(r["crossed"]), date.fromisoformat(r["day"])) for r in rows}

    async def replace(self, thesis: str, sides: Mapping[str, Side]) -> None:
        """Prices have come, so any outage is over too."""
        async with self._db.transaction():
            for table in ("crossings", "price_outages"):
                await self._db.execute(f"DELETE FROM {table} WHERE thesis = ?", [thesis])
            for test, side in sides.items():
                await self._db.execute(
                    "INSERT INTO crossings VALUES (?, ?, ?, ?)",
                    [thesis, test, side.crossed, str(side.day)],
                )

    async def outage(self, thesis: str, today: date) -> date:
        """Note that prices are lacking, and return the day since which they have been."""
        sql = "INSERT OR IGNORE INTO price_outages VALUES (?, ?)"
        await self._db.execute(sql, [thesis, str(today)])
        rows = await self._db.all("SELECT since FROM price_outages WHERE thesis = ?", [thesis])
        return date.fromisoformat(rows[0]["since"]) if rows else today
