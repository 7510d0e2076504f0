"""What workflows and operations work with. Each tool is loaded on first use."""

import asyncio
import threading
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from core.filings.document import Document
from core.filings.filing import Filing
from core.settings import Settings
from core.store.store import Store
from core.workflows.priority_gate import Workers
from core.workflows.reading.library import Library
from core.workflows.reading.parsers import Parsers

if TYPE_CHECKING:
    from core.evidence.finder import Finder
    from core.services.edgar.client import Edgar
    from core.services.embeddings import Embedder
    from core.services.model import Model
    from core.services.yahoo.client import Yahoo
    from core.workflows.beliefs.cache import BeliefCache
    from core.workflows.histories import Histories


class Workbench:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.parsers = Parsers(settings.thesis_read_timeout)
        self.library = Library(store, self.parsers)
        self.readers = Workers("read")
        """For waiting on the parser, so that a slow file holds up no other step."""
        self.workers = Workers("work")
        self._chroma = store.cache / "chroma"
        self._finder: Finder | None = None
        self._opening = threading.Lock()

    @property
    def finder(self) -> "Finder":
        """The search engine. Opening it is slow, so use it from a worker thread."""
        with self._opening:
            if self._finder is None:
                from core.evidence.finder import Finder

                self._finder = Finder(self.embedder, self._chroma)
            return self._finder

    @cached_property
    def embedder(self) -> "Embedder":
        from core.services.embeddings import open_embedder

        return open_embedder(self.settings)

    @cached_property
    def beliefs(self) -> "BeliefCache":
        from core.workflows.beliefs.cache import BeliefCache

        return BeliefCache(self.store, self.embedder, self.workers)

    @cached_property
    def histories(self) -> "Histories":
        from core.workflows.histories import Histories

        return Histories(self)

    @cached_property
    def model(self) -> "Model | None":
        from core.services.model import open_model

        return open_model(self.settings)

    @cached_property
    def edgar(self) -> "Edgar | None":
        from core.services.edgar.client import open_edgar

        return open_edgar(self.settings)

    @cached_property
    def yahoo(self) -> "Yahoo | None":
        from core.services.yahoo.client import open_yahoo

        return open_yahoo(self.settings)

    async def open(self, filing: Filing, *, background: bool = False) -> Document:
        return await self.readers.run(lambda: self.library.open(filing), background=background)

    def forget(self, digest: str) -> None:
        """Drop what this process remembers of a filing."""
        self.library.forget(digest)
        if self._finder:
            self._finder.forget()

    def discard_vectors(self, companies: Collection[str]) -> bool:
        """Blocking. False if another process owns Chroma, and so has to do it."""
        return not (companies and self._chroma.exists()) or self.finder.discard(companies)

    async def close(self) -> None:
        for name in ("histories", "model", "edgar"):
            if client := vars(self).get(name):
                await client.close()
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        self.parsers.close()
        self.readers.close()
        self.workers.close()
        if self._finder:
            self._finder.close()
