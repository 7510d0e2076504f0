"""What is known of who can read each channel."""

from core.store.database import Database


class ChannelStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def in_use(self) -> set[str]:
        """Those that hold a thesis, a run, an upload or a note."""
        rows = await self._db.all(
            "SELECT channel FROM theses UNION SELECT channel FROM runs"
            " UNION SELECT audience FROM filings UNION SELECT place FROM notes"
        )
        return {row[0] for row in rows} - {None, "", "*"}

    async def has_guests(self, channel: str | None) -> bool:
        return bool(await self._db.one("SELECT 1 FROM guest_channels WHERE id = ?", [channel]))

    async def set_guests(self, channel: str, guests: bool) -> None:
        add = "INSERT OR IGNORE INTO guest_channels VALUES (?)"
        await self._db.execute(
            add if guests else "DELETE FROM guest_channels WHERE id = ?", [channel]
        )

    async def has_open_uploads(self, channel: str) -> bool:
        sql = "SELECT 1 FROM filings WHERE audience = ? AND NOT private"
        return bool(await self._db.one(sql, [channel]))

    async def close_uploads(self, channel: str) -> set[str]:
        """Make a channel's uploads private. Returns the digests of those that were not."""
        sql = "UPDATE filings SET private = 1 WHERE audience = ? AND NOT private RETURNING digest"
        return {row["digest"] for row in await self._db.all(sql, [channel])}
