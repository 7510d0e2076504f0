"""Fills the vector cache with newly checked filings while nothing else is going on."""

import asyncio
import logging
import threading
from collections import deque

from core.filings.filing import Filing
from core.workflows.driver import Driver
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

QUIET_SECONDS = 5
# Search embeds what it needs on demand, so on a busy day the older ones can be dropped.
_BACKLOG = 200


class Indexer:
    def __init__(self, bench: Workbench, driver: Driver) -> None:
        self._bench = bench
        self._driver = driver
        self._backlog: deque[Filing] = deque(maxlen=_BACKLOG)
        self._stopped = threading.Event()

    def add(self, filing: Filing) -> None:
        if filing not in self._backlog:
            self._backlog.append(filing)

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(QUIET_SECONDS)
                while self._backlog and not self._busy():
                    await self._fill(self._backlog.pop())
        finally:
            self._stopped.set()

    async def _fill(self, filing: Filing) -> None:
        bench = self._bench

        def stop() -> bool:
            return self._busy() or filing.digest not in bench.store.blobs  # It was withdrawn.

        def fill() -> None:
            if not stop():
                bench.finder.fill(bench.library.open(filing), stop)

        try:
            await bench.workers.run(fill, background=True)
        except Exception:
            log.exception("Could not index %s; search will embed it on demand", filing.digest)
        else:
            if self._busy():
                self.add(filing)

    def _busy(self) -> bool:
        return self._stopped.is_set() or not (self._driver.idle and self._bench.readers.idle)
