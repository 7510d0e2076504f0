"""Following EDGAR's latest filings, so that a company is asked about as soon as it files.

Nothing here is stored. Whatever the feed drops, or a restart forgets, the next poll finds.
"""

import asyncio
import logging
import time
from collections.abc import Callable

from cachetools import LRUCache

from core.desk.filings import Filings
from core.desk.watch.poll import Poll
from core.errors import OutsideFailure
from core.services.edgar.feed import PAGE
from core.services.edgar.listing import Listing
from core.store.watches import WatchStore

log = logging.getLogger(__name__)

MOST_PAGES = 5
PATIENCE = 120
"""Seconds for which a filing that is announced and not yet served is asked for again."""


class Feed:
    def __init__(self, watches: WatchStore, filings: Filings, poll: Callable[[], Poll]) -> None:
        self._watches = watches
        self._filings = filings
        self._poll = poll
        self._seen: LRUCache[Listing, bool] = LRUCache(2 * MOST_PAGES * PAGE)
        self._due: dict[Listing, float] = {}
        """Oldest first, each with the time at which it is left to the poll."""
        self._has_news = asyncio.Event()
        self._is_failing = False

    async def read(self) -> None:
        """Note what is new. This does not wait for `follow`, which a busy hour keeps behind."""
        if not (self._filings.has_edgar and await self._watches.any()):
            return
        try:
            new = await self._new_entries()
        except OutsideFailure as failure:
            if not self._is_failing:
                log.warning(
                    "EDGAR's feed is not to be had, so filings wait for a poll. %s", failure
                )
            self._is_failing = True
            return
        self._is_failing = False
        for entry in reversed(new):
            self._seen[entry] = True
            self._due[entry] = time.monotonic() + PATIENCE
        if self._due:
            self._has_news.set()

    async def follow(self) -> None:
        """Wait for news, and start its runs."""
        await self._has_news.wait()
        self._has_news.clear()
        due, self._due = self._due, {}
        poll = self._poll()
        for entry in await poll.hear(list(due)):
            if time.monotonic() < due[entry]:
                self._due[entry] = due[entry]
        for said in poll.skipped:
            log.warning("%s", said)

    async def _new_entries(self) -> list[Listing]:
        """Back to a page with one that is known. All of each page is read: some come late."""
        new: list[Listing] = []
        for page in range(MOST_PAGES if self._seen else 1):
            entries = await self._filings.edgar.latest(page)
            fresh = [entry for entry in entries if entry not in self._seen]
            new += fresh
            if len(fresh) < len(entries) or not entries:
                break
        return new
