"""Follows the desk's run events and notices into the outbox, whichever process made them."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import partial

from bot.slack.delivery.messages import Outgoing
from bot.slack.delivery.outbox import Outbox
from bot.slack.registry import RUN_DRAWERS
from bot.slack.views.check import run_key
from bot.slack.views.notices import draw_notice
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
                await self._send(f"run {run.id}", partial(RUN_DRAWERS[run.kind], run, run.channel))
        return run

    async def _publish_runs(self) -> None:
        after = await self._outbox.table.cursor("events")
        events = await self._feed.events(after=after, limit=_BATCH)
        for run_id in dict.fromkeys(event.run for event in events):
            await self._publish_run(run_id)
        if events:
            await self._outbox.table.move_cursor("events", events[-1].id)

    async def _publish_notices(self) -> None:
        notices = await self._feed.notices(await self._outbox.table.cursor("notices"))
        for _, notice in notices:
            await self._send(f"notice {notice.key}", partial(draw_notice, notice))
        if notices:
            await self._outbox.table.move_cursor("notices", notices[-1][0])

    async def _send(self, name: str, draw: Callable[[], Iterable[Outgoing]]) -> None:
        try:
            # A hundred claims take long enough to draw that acknowledgements would wait.
            messages = await asyncio.to_thread(lambda: list(draw()))
        except Exception:
            # One that cannot be drawn must not hold up all that come after it.
            log.exception("%s could not be drawn", name)
            return
        await self._outbox.send(*messages)
