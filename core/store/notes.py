"""The desk's notes."""

from core.store.database import Database
from core.theses.note import Note


class NoteStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def save(self, note: Note) -> None:
        await self._db.execute(
            "INSERT INTO notes VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET body = excluded.body",
            [note.id, note.thesis, note.place, note.model_dump_json()],
        )

    async def get(self, note_id: str) -> Note | None:
        return next(iter(await self._where("id = ?", note_id)), None)

    async def of_thesis(self, thesis_id: str) -> list[Note]:
        """Oldest first."""
        return await self._where("thesis = ?", thesis_id)

    async def open_in(self, channel: str) -> list[Note]:
        """Those given in a channel while it was public."""
        return await self._where("place = ? AND NOT json_extract(body, '$.private')", channel)

    async def remove(self, note: Note) -> None:
        await self._db.execute("DELETE FROM notes WHERE id = ?", [note.id])

    async def _where(self, condition: str, value: str) -> list[Note]:
        sql = f"SELECT body FROM notes WHERE {condition} ORDER BY rowid"
        return [Note.model_validate_json(row["body"]) for row in await self._db.all(sql, [value])]
