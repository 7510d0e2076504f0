"""Messages by key: what each should say, and how much of that has been sent."""

import json
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from core.store.batches import Batches, batch
from core.store.database import Database, Row

_COLUMNS = ("key", "lane", "rank", "parent", "digest", "body", "data", "keep", "due")
# A message that is not kept gives up its content once that has been sent.
_STILL_NEEDED = "excluded.keep OR wanted > sent OR digest != excluded.digest"
_WANT = f"""{batch(*_COLUMNS)}
    INSERT INTO outbox ({", ".join(_COLUMNS)}) SELECT * FROM batch WHERE true
    ON CONFLICT (key) DO UPDATE SET
        parent = excluded.parent, digest = excluded.digest, keep = excluded.keep,
        body = CASE WHEN {_STILL_NEEDED} THEN excluded.body END,
        data = CASE WHEN {_STILL_NEEDED} THEN excluded.data END,
        wanted = wanted + (digest != excluded.digest),
        -- A stream of edits that may each wait does not keep putting the message off.
        due = CASE WHEN wanted > sent THEN min(due, excluded.due) ELSE excluded.due END
"""
_ATTEMPT = f"""{batch("name", "at", "upload")}
    UPDATE outbox SET attempted_at = coalesce(attempted_at, at), file = upload
    FROM batch WHERE key = name
"""
_SENT = f"""{batch("name", "revision", "posted_in", "posted_at")}
    UPDATE outbox SET
        sent = max(sent, revision), attempted_at = NULL,
        channel = coalesce(posted_in, channel), ts = coalesce(posted_at, ts),
        body = CASE WHEN keep OR wanted > revision THEN body END,
        data = CASE WHEN keep OR wanted > revision THEN data END
    FROM batch WHERE key = name
"""
_NEVER_ARRIVED = f"""{batch("key")}
    UPDATE outbox SET attempted_at = NULL, file = NULL WHERE key IN batch
"""
_FORGET = """
    DELETE FROM outbox AS old WHERE wanted = sent AND due < ?1
    AND (ts IS NULL AND parent IS NULL
        OR EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(old.key, value) = 1))
    AND NOT EXISTS (SELECT 1 FROM outbox WHERE parent = old.key AND wanted > sent)
    -- A request that is taken up again must find the replies that it has made.
    AND NOT EXISTS (SELECT 1 FROM inbox WHERE body NOT NULL AND received_at <= old.due)
"""
_MOVE_CURSOR = batch("name", "position") + "INSERT OR REPLACE INTO cursors SELECT * FROM batch"


@dataclass(frozen=True, slots=True)
class Wanted:
    key: str
    lane: str
    """Messages in one lane go one at a time, lowest rank first."""
    rank: int
    digest: str
    """It is sent again only if this changes."""
    body: str
    after: str | None = None
    """The key of a message that has to be posted first, such as its thread's."""
    keep: bool = False
    """Whether to post it again if somebody deletes it."""
    data: bytes | None = None
    delay: float = 0


@dataclass(frozen=True, slots=True)
class Place:
    channel: str
    ts: str


@dataclass(frozen=True, slots=True)
class Waiting:
    key: str
    rank: int
    place: Place | None
    due: float


@dataclass(frozen=True, slots=True)
class Unsent:
    key: str
    body: str
    data: bytes | None
    revision: int
    place: Place | None
    attempted_at: float | None
    file: str | None
    due: float


class OutboxStore:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._batches = Batches(db)
        self._wants = Batches(db, urgent=True)  # Whoever clicked is waiting to see the edit.

    async def want(self, messages: Sequence[Wanted]) -> set[str]:
        """Record what the messages should say. Returns the lanes that now have more to send."""
        rows = await self._db.all(
            "SELECT key, digest, keep, lane FROM outbox"
            " WHERE key IN (SELECT value FROM json_each(?))",
            [json.dumps([message.key for message in messages])],
        )
        known = {row["key"]: (row["digest"], bool(row["keep"])) for row in rows}
        changed = [one for one in messages if known.get(one.key) != (one.digest, one.keep)]
        if not changed:
            return set()
        await self._wants.write(_WANT, *map(_item, changed))
        lanes = {row["key"]: row["lane"] for row in rows}
        return {lanes.get(one.key, one.lane) for one in changed}

    async def lanes(self) -> list[str]:
        rows = await self._db.all("SELECT DISTINCT lane FROM outbox WHERE wanted > sent")
        return [row["lane"] for row in rows]

    async def waiting(self, lane: str) -> list[Waiting]:
        """In the order to send them, without replies whose parent has yet to be posted."""
        rows = await self._db.all(
            "SELECT key, rank, channel, ts, due FROM outbox AS reply"
            " WHERE lane = ? AND wanted > sent"
            " AND NOT EXISTS (SELECT 1 FROM outbox"
            "   WHERE key = reply.parent AND ts IS NULL AND wanted > sent)"
            " ORDER BY rank, id",
            [lane],
        )
        return [Waiting(row["key"], row["rank"], _place(row), row["due"]) for row in rows]

    async def lanes_under(self, key: str) -> list[str]:
        sql = "SELECT DISTINCT lane FROM outbox WHERE parent = ? AND wanted > sent"
        return [row["lane"] for row in await self._db.all(sql, [key])]

    async def unsent(self, key: str) -> Unsent:
        (row,) = await self._db.all("SELECT * FROM outbox WHERE key = ?", [key])
        return Unsent(
            key=key,
            body=row["body"],
            data=b64decode(row["data"]) if row["data"] else None,
            revision=row["wanted"],
            place=_place(row),
            attempted_at=row["attempted_at"],
            file=row["file"],
            due=row["due"],
        )

    async def place(self, key: str) -> Place | None:
        row = await self._db.one("SELECT channel, ts FROM outbox WHERE key = ?", [key])
        return _place(row) if row else None

    async def key_at(self, place: Place) -> str | None:
        sql = "SELECT key FROM outbox WHERE channel = ? AND ts = ?"
        row = await self._db.one(sql, [place.channel, place.ts])
        return str(row["key"]) if row else None

    async def attempt(self, key: str, file: str | None = None) -> None:
        await self._batches.write(_ATTEMPT, (key, time.time(), file))

    async def never_arrived(self, key: str) -> None:
        await self._batches.write(_NEVER_ARRIVED, (key,))

    async def sent(self, key: str, revision: int, place: Place | None = None) -> None:
        """Record that there is no more to do for `revision`, and where a new post landed."""
        channel, ts = (place.channel, place.ts) if place else (None, None)
        await self._batches.write(_SENT, (key, revision, channel, ts))

    async def deleted(self, place: Place) -> set[str]:
        """Want a deleted message again, with its replies, if it is kept. Returns their lanes."""
        sql = (
            "WITH RECURSIVE gone AS ("
            "  SELECT key FROM outbox WHERE channel = ? AND ts = ? AND keep"
            "  UNION SELECT outbox.key FROM outbox JOIN gone ON parent = gone.key)"
            " UPDATE outbox SET ts = NULL, file = NULL, wanted = wanted + 1"
            " WHERE keep AND key IN gone RETURNING lane"
        )
        async with self._db.transaction():
            return {row["lane"] for row in await self._db.all(sql, [place.channel, place.ts])}

    async def forget_undelivered(self, key: str) -> None:
        """Let the messages under `key` that were given up, and never posted, be wanted afresh."""
        await self._db.execute(
            "DELETE FROM outbox WHERE (key = ?1 OR (key > ?1 || ' ' AND key < ?1 || '!'))"
            " AND wanted = sent AND ts IS NULL AND file IS NULL",
            [key],
        )

    async def forget(self, older_than: float, said_once: Sequence[str]) -> None:
        """Drop the record of old, sent messages that will be neither edited nor wanted again.

        Those are the ones with no place in Slack, and those whose key begins with a `said_once`.
        """
        await self._db.execute(_FORGET, [time.time() - older_than, json.dumps(said_once)])

    async def depth(self) -> int:
        (row,) = await self._db.all("SELECT count(*) FROM outbox WHERE wanted > sent")
        return int(row[0])

    async def cursor(self, name: str) -> int:
        row = await self._db.one("SELECT position FROM cursors WHERE name = ?", [name])
        return int(row["position"]) if row else 0

    async def move_cursor(self, name: str, position: int) -> None:
        await self._batches.write(_MOVE_CURSOR, (name, position))


def _place(row: Row) -> Place | None:
    return Place(row["channel"], row["ts"]) if row["ts"] else None


def _item(one: Wanted) -> tuple[object, ...]:
    data, due = b64encode(one.data).decode() if one.data else None, time.time() + one.delay
    return one.key, one.lane, one.rank, one.after, one.digest, one.body, data, one.keep, due
