"""Stores each request before it is acknowledged, and sees it through, across restarts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.slack.client.api import Json
from bot.slack.intake.request import Kind, Request
from core.desk.mailbox import InboxStore
from core.errors import StoreFailure

log = logging.getLogger(__name__)

# A form's errors travel in its acknowledgement, which Slack waits three seconds for.
FORM_SECONDS = 2.0
STORE_RETRY_SECONDS = 2.0
# A request that was under way at so many crashes is probably their cause.
MOST_RESTARTS = 5


@dataclass
class Receipt:
    """One request on its way through, and the acknowledgement that a form is waiting for."""

    request: Request
    restarts: int = 0
    ack: asyncio.Future[Json | None] = field(default_factory=asyncio.Future)

    def acknowledge(self, answer: Json | None = None) -> bool:
        """False if the acknowledgement has already gone."""
        if self.ack.done():
            return False
        self.ack.set_result(answer)
        return True


class Inbox:
    """`handle` may return a fuller request to take the place of the one that it was given."""

    def __init__(
        self, table: InboxStore, handle: Callable[[Receipt], Awaitable[Request | None]]
    ) -> None:
        self.table = table
        self._handle = handle
        self._tasks: set[asyncio.Task[None]] = set()

    async def resume(self) -> None:
        for body, restarts in await self.table.resume():
            receipt = Receipt(Request.model_validate_json(body), restarts)
            receipt.acknowledge()
            self._begin(receipt)

    async def accept(self, request: Request) -> Json | None:
        """Store the request, start on it, and return what to acknowledge it with."""
        if not await self.table.add(request.key, request.model_dump_json()):
            return None
        receipt = Receipt(request)
        self._begin(receipt)
        if request.kind is Kind.FORM:
            await asyncio.wait([receipt.ack], timeout=FORM_SECONDS)
        receipt.acknowledge()
        return receipt.ack.result()

    async def stop(self, grace: float) -> None:
        """Give requests `grace` seconds to finish. The rest are taken up at the next start."""
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=grace)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _begin(self, receipt: Receipt) -> None:
        task = asyncio.create_task(self._see_through(receipt))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _see_through(self, receipt: Receipt) -> None:
        while True:
            try:
                if fuller := await self._handle(receipt):
                    await self.accept(fuller)
            except StoreFailure as failure:
                log.warning("A request has to wait: %s", failure)
                await asyncio.sleep(STORE_RETRY_SECONDS)
                continue
            except Exception:
                log.exception("A request could not be handled")
            break
        receipt.acknowledge()
        # If this fails, the request is handled again after a restart, which is safe.
        with suppress(StoreFailure):
            await self.table.finish(receipt.request.key)
