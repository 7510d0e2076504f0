"""What happens to runs, in whichever process, for the parts of a server that follow it.

Nothing here asks who is looking. Follow a run for a person only once `Runs.get` has given it.
"""

import asyncio
from collections.abc import AsyncIterator

from core.runs.notice import Notice
from core.runs.run import Event, Run
from core.store.store import Store
from core.workflows.noted import with_notes
from core.workflows.visible import readers_of, visible_to


class Feed:
    def __init__(self, store: Store) -> None:
        self._store = store

    def changes(self) -> AsyncIterator[None]:
        """Yields at once, and then whenever there may be something new."""
        return self._store.db.changes()

    async def events(
        self, after: int, *, run_id: str | None = None, limit: int = -1
    ) -> list[Event]:
        """Oldest first, from the one after the event numbered `after`."""
        return await self._store.runs.events(run_id=run_id, after=after, limit=limit)

    async def last_event(self) -> int:
        return await self._store.runs.last_event()

    async def notices(self, after: int) -> list[tuple[int, Notice]]:
        """Oldest first, each with its number."""
        return await self._store.notices.after(after)

    async def run(self, run_id: str) -> Run:
        """As its own channel may see it."""
        run = await self._store.runs.get(run_id)
        readers = await readers_of(self._store, run.channel)
        shown = (await visible_to(self._store, readers)).run(run)
        return await with_notes(self._store, shown, readers)

    async def file(self, digest: str) -> bytes:
        """A file that a run names, such as a memo's PDF."""
        return await asyncio.to_thread(self._store.blobs.get, digest)

    async def follow(self, run_id: str, after: int) -> AsyncIterator[list[Event]]:
        """The run's new events at each look, often none, until it has ended."""
        async for _ in self.changes():
            # The state is read first, so that the event which ended the run is always given.
            ended = not await self._store.runs.is_open(run_id)
            events = await self.events(after, run_id=run_id)
            yield events
            if ended:
                return
            after = events[-1].id if events else after
