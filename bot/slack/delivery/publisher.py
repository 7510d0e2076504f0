"""Follows the desk's run events and notices into the outbox, whichever process made them."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bot.slack.blocks import is_user
from bot.slack.delivery.messages import Message, Outgoing
from bot.slack.delivery.outbox import Outbox
from bot.slack.registry import RUN_DRAWERS
from bot.slack.views.check import run_key
from bot.slack.views.notices import draw_notice, undrawn
from core.desk.feed import Feed
from core.errors import StoreFailure
from core.runs.run import Run

log = logging.getLogger(__name__)

_RETRY_SECONDS = 2
_BATCH = 500


class Publisher:
    """The cursors move only after the messages are stored, and storing twice changes nothing."""

    def __init__(self, feed: Feed, outbox: Outbox) -> None:
        self._feed = feed
        self._outbox = outbox
        self._drawing = asyncio.Lock()  # Or an older drawing of a run could replace a newer.

    async def follow(self) -> None:
        async for _ in self._feed.changes():
            try:
                await self._publish_runs()
                await self._publish_notices()
            except Exception as error:
                trace = not isinstance(error, StoreFailure)
                log.warning("Publishing has to wait: %s", error, exc_info=trace)
                await asyncio.sleep(_RETRY_SECONDS)

    async def redeliver(self, run_id: str) -> None:
        """Send those of a run's messages that never reached Slack."""
        await self._outbox.table.forget_undelivered(run_key(run_id))
        if channel := (await self._publish_run(run_id)).channel:
            self._outbox.heard_from(channel)

    async def _publish_run(self, run_id: str) -> Run:
        async with self._drawing:
            run = await self._feed.run(run_id)
            if run.channel and not run.quiet and run.kind in RUN_DRAWERS:
                draw = partial(RUN_DRAWERS[run.kind], run, run.channel)
                await self._send(_drawn(f"run {run.id}", draw, undrawn(run, run.channel)))
        return run

    async def _publish_runs(self) -> None:
        """Looks again after each run, so that a click waits for no queue of the watcher's."""
        first = last = await self._outbox.table.cursor("events")
        by_people: dict[str, bool] = {}
        while True:
            events = await self._feed.events(last, limit=_BATCH) if last - first < _BATCH else []
            for event in events:
                by_people[event.run] = by_people.get(event.run) or is_user(event.actor or "")
                last = event.id
            if not by_people:
                break
            run_id = max(by_people, key=by_people.__getitem__)
            del by_people[run_id]
            await self._publish_run(run_id)
        if last > first:
            await self._outbox.table.move_cursor("events", last)

    async def _publish_notices(self) -> None:
        notices = await self._feed.notices(await self._outbox.table.cursor("notices"))
        for _, notice in notices:
            await self._send(_drawn(f"notice {notice.key}", partial(draw_notice, notice)))
        if notices:
            await self._outbox.table.move_cursor("notices", notices[-1][0])

    async def _send(self, messages: Iterator[Outgoing]) -> None:
        # Threads take most of the drawing, and the cards need not wait for them.
        for part in (_up_to_a_reply, list[Outgoing]):
            # A hundred claims take long enough to draw that acknowledgements would wait.
            await self._outbox.send(*await asyncio.to_thread(part, messages))


def _drawn(
    name: str, draw: Callable[[], Iterable[Outgoing]], *instead: Outgoing
) -> Iterator[Outgoing]:
    """As far as it can be drawn, since one fault must not hold up all that comes after it."""
    try:
        yield from draw()
    except Exception:
        log.exception("%s could not be drawn", name)
        yield from instead


def _up_to_a_reply(messages: Iterator[Outgoing]) -> list[Outgoing]:
    taken = []
    for one in messages:
        taken.append(one)
        if not isinstance(one, Message) or one.parent:
            break
    return taken
