"""Notices waiting for, or already given to, their channels."""

from datetime import date

from core.runs.notice import Notice
from core.store.database import Database


class NoticeStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, notice: Notice) -> bool:
        """False, and nothing is done, if a notice with its key was ever added."""
        if await self._db.one("SELECT 1 FROM notices WHERE key = ?", [notice.key]):
            return False
        await self._db.execute(
            "INSERT OR IGNORE INTO notices (key, body) VALUES (?, ?)",
            [notice.key, notice.model_dump_json()],
        )
        return True

    async def after(self, last: int) -> list[tuple[int, Notice]]:
        rows = await self._db.all("SELECT * FROM notices WHERE id > ? ORDER BY id", [last])
        return [(row["id"], Notice.model_validate_json(row["body"])) for row in rows]

    async def has_week(self, monday: date) -> bool:
        """Whether that week's weekly notes have been written."""
        return bool(await self._db.one("SELECT 1 FROM weeks WHERE monday = ?", [str(monday)]))

    async def end_week(self, monday: date) -> None:
        await self._db.execute("INSERT OR IGNORE INTO weeks VALUES (?)", [str(monday)])
