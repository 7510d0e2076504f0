"""One SQLite file in WAL mode, shared by every process that uses the data folder."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from core.errors import StoreFailure
from core.store.migrate import BUSY_SECONDS, migrate

Row = sqlite3.Row

_POLL_SECONDS = 0.5
_MISTAKES = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISUSE)


class Database:
    """Reads never wait for writes. Within `transaction`, a task reads what it has written."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self._reader = reader
        self._writer = writer
        self._queue = asyncio.Lock()
        self._turn = asyncio.Lock()
        self._writing: asyncio.Task[Any] | None = None
        self._committed = asyncio.Event()

    @asynccontextmanager
    async def transaction(self, *, urgent: bool = False) -> AsyncIterator["Database"]:
        """All or nothing, and alone among writers in every process. A nested one joins it.

        An `urgent` one, which a person is waiting for, goes ahead of the queue.
        """
        if self._in_transaction:
            yield self
            return
        async with nullcontext() if urgent else self._queue, self._turn:
            self._writing = asyncio.current_task()
            try:
                # `all` crosses to the connection's thread once, where `execute` does twice.
                await self.all("BEGIN IMMEDIATE")
                yield self
                await self.all("COMMIT")
            except BaseException:
                with suppress(sqlite3.Error):
                    await asyncio.shield(self._writer.rollback())
                raise
            finally:
                self._writing = None
        self._committed.set()
        self._committed = asyncio.Event()

    async def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run a statement that writes, and return how many rows it changed."""
        async with self.transaction():
            with failures():
                async with self._writer.execute(sql, parameters) as cursor:
                    return cursor.rowcount

    async def all(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        connection = self._writer if self._in_transaction else self._reader
        with failures():
            return list(await connection.execute_fetchall(sql, parameters))

    async def one(self, sql: str, parameters: Sequence[object] = ()) -> Row | None:
        rows = await self.all(sql, parameters)
        return rows[0] if rows else None

    async def must_be_sound(self) -> None:
        await self.execute("DELETE FROM notices WHERE false")  # Fails if it cannot be written.
        row = await self.one("PRAGMA quick_check(1)")
        if row and row[0] != "ok":
            raise StoreFailure(f"The records are damaged ({row[0]}). Restore a backup.")

    async def compact(self) -> None:
        """Rewrite the file and empty its log, since deleted rows live on in both. Writers wait."""
        async with self._queue, self._turn:
            with failures():
                await self._writer.execute_fetchall("VACUUM")
                (log,) = await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
        if log["busy"]:
            raise StoreFailure(
                "Another program is holding the records open, so deleted text is still in their "
                "log. Close it: a running server then finishes the job."
            )

    def next_commit(self) -> asyncio.Event:
        """Set by this process's next commit. Take it before reading, so that none is missed."""
        return self._committed

    async def changes(self) -> AsyncIterator[None]:
        """Yields at once, after each of our commits, and often enough to see other processes'."""
        while True:
            committed = self.next_commit()
            yield
            with suppress(TimeoutError):
                # Not `wait_for`, which on Python 3.11 can swallow a cancellation.
                async with asyncio.timeout(_POLL_SECONDS):
                    await committed.wait()

    @property
    def _in_transaction(self) -> bool:
        return self._writing is not None and self._writing is asyncio.current_task()


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    with failures():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        await asyncio.to_thread(migrate, path)
    async with _connection(path) as reader, _connection(path) as writer:
        yield Database(reader, writer)


@asynccontextmanager
async def _connection(path: Path) -> AsyncIterator[aiosqlite.Connection]:
    async with aiosqlite.connect(path, isolation_level=None, timeout=BUSY_SECONDS) as connection:
        connection.row_factory = Row
        # FULL, since Slack never sends again what we have acknowledged, even after a power cut.
        with failures():
            await connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;")
        yield connection


@contextmanager
def failures() -> Iterator[None]:
    """Report a full, locked or damaged disk as that, and leave our own mistakes as they are."""
    try:
        with checkpoint_failures():
            yield
    except OSError as error:
        raise _failure(error) from error


@contextmanager
def checkpoint_failures() -> Iterator[None]:
    """The same for SQLite alone, around a graph, whose steps may raise OSError for any reason."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_MISUSE) & 0xFF in _MISTAKES:
            raise
        raise _failure(error) from error


def _failure(error: Exception) -> StoreFailure:
    return StoreFailure(
        f"The data folder could not be used ({error}). "
        "Check THESIS_HOME, its permissions and the free space on its disk."
    )
