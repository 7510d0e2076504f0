"""LangGraph's checkpoints, in a file of their own: its saver commits whatever it finds open."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiosqlite
from filelock import AsyncFileLock
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from core.store.database import failures
from core.store.migrate import BUSY_SECONDS


@asynccontextmanager
async def open_checkpoints(path: Path) -> AsyncIterator[AsyncSqliteSaver]:
    async with aiosqlite.connect(path, timeout=BUSY_SECONDS) as connection:
        saver = AsyncSqliteSaver(connection)
        with failures():
            # Entering WAL mode does not wait for other connections, so first starts take turns.
            async with AsyncFileLock(path.with_suffix(".migrating")):
                await saver.setup()
            # Every step is safe to repeat, so a power cut may cost the last checkpoints.
            await connection.execute("PRAGMA synchronous = NORMAL")
        yield saver
