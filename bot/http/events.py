"""A run's events as a server-sent stream."""

import asyncio
import time
from collections.abc import AsyncIterator

from core.desk.feed import Feed

# Proxies close a connection that stays silent for half a minute or so.
_HEARTBEAT_SECONDS = 15


async def event_stream(
    feed: Feed, run_id: str, last: int, closing: asyncio.Event
) -> AsyncIterator[str]:
    spoke = time.monotonic()
    async for events in feed.follow(run_id, last):
        for event in events:
            spoke = time.monotonic()
            yield f"id: {event.id}\nevent: {event.kind}\ndata: {event.model_dump_json()}\n\n"
        if closing.is_set():
            return
        if time.monotonic() - spoke > _HEARTBEAT_SECONDS:
            spoke = time.monotonic()
            yield ": waiting\n\n"
