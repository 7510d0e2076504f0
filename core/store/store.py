"""The data folder."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from core.store.beliefs import BeliefStore
from core.store.blobs import Blobs
from core.store.channels import ChannelStore
from core.store.database import Database, open_database
from core.store.erasures import ErasureStore
from core.store.filings import FilingStore
from core.store.notes import NoteStore
from core.store.notices import NoticeStore
from core.store.runs import RunStore
from core.store.theses import ThesisStore

RECORDS = "thesis.db"
CHECKPOINTS = "checkpoints.db"
MEMOS = "memos"


class Store:
    def __init__(self, home: Path, db: Database) -> None:
        self.home = home
        self.db = db
        self.transaction = db.transaction
        self.theses = ThesisStore(db)
        self.runs = RunStore(db, home)
        self.filings = FilingStore(db)
        self.channels = ChannelStore(db)
        self.erasures = ErasureStore(db)
        self.beliefs = BeliefStore(db)
        self.notes = NoteStore(db)
        self.notices = NoticeStore(db)
        self.blobs = Blobs(home / "files")
        """Original filings and other files that must be kept, by hash."""
        self.cache = home / "cache"
        """Whatever can be rebuilt."""
        self.locks = home / "locks"


@asynccontextmanager
async def open_store(home: Path) -> AsyncIterator[Store]:
    async with open_database(home / RECORDS) as db:
        yield Store(home, db)
