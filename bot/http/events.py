"""A run's events as a server-sent stream."""

import asyncio
import time
from collections.abc import AsyncIterator

from core.store.store import Store

# Proxies close a connection that stays silent for half a minute or so.
_HEARTBEAT_SECONDS = 15


async def event_stream(
    store: Store, run_id: str, last: int, closing: asyncio.Event
) -> AsyncIterator[str]:
    spoke = time.monotonic()
    async for _ in store.db.changes():
        # The state is read first, so that the event which ended the run is always sent.
        ended = not await store.runs.is_open(run_id)
        for event in await store.runs.events(run_id=run_id, after=last):
            last, spoke = event.id, time.monotonic()
            yield f"id: {event.id}\nevent: {event.kind}\ndata: {event.model_dump_json()}\n\n"
        if ended or closing.is_set():
            return
        if time.monotonic() - spoke > _HEARTBEAT_SECONDS:
            spoke = time.monotonic()
            yield ": waiting\n\n"
