"""Makes Slack show what is wanted: durably, in order, and at a pace that Slack accepts."""

import asyncio
import hashlib
import json
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from bot.slack.client.api import SIGNED_OUT, Busy, Refused, SlackApi
from bot.slack.delivery.clicks import Clicks
from bot.slack.delivery.courier import Courier, Deleted, MakeFile
from bot.slack.delivery.lane import Lane
from bot.slack.delivery.messages import Message, Outgoing, Rank, Upload, Whisper
from bot.slack.delivery.refusals import explain
from bot.slack.delivery.schedule import Schedule
from core.desk.mailbox import OutboxStore, Place, Unsent, Waiting, Wanted
from core.errors import OutsideFailure

log = logging.getLogger(__name__)

Authors = Callable[[str], Awaitable[Iterable[str]]]
"""Who wrote a channel's theses. They are told when a message that nobody asked for is refused."""

STORE_RETRY_SECONDS = 2.0

_PRIVATE, _FILES = " alone", " files"
_PRIVATE_REPLY_SECONDS = 24 * 3600
_KINDS: dict[str, type[Outgoing]] = {kind.__name__: kind for kind in (Message, Whisper, Upload)}


class Outbox:
    """Each channel has a lane, as do its files and each person's private replies."""

    def __init__(
        self, api: SlackApi, table: OutboxStore, make_file: MakeFile, authors: Authors
    ) -> None:
        self._authors = authors
        self.table = table
        self._clicks = Clicks()
        self._schedule = Schedule(api.pace, self._clicks)
        self._courier = Courier(api, table, make_file, self._clicks)
        self._lanes: defaultdict[str, Lane] = defaultdict(Lane)
        self._stopping = False

    async def start(self) -> None:
        self._wake(*await self.table.lanes())

    async def stop(self, grace: float) -> None:
        """Let calls under way finish. Whatever is unsent goes after the next start."""
        self._stopping = True
        for lane in self._lanes.values():
            lane.woken.set()
        if tasks := [lane.task for lane in self._lanes.values() if lane.task]:
            _, late = await asyncio.wait(tasks, timeout=grace)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    async def send(self, *messages: Outgoing) -> None:
        """Store the messages for sending. From then on, a crash only delays them."""
        if messages:
            self._schedule.note(messages)
            self._wake(*await self.table.want([_wanted(message) for message in messages]))

    def clicked(self, place: Place, response_url: str) -> None:
        """Let that message's next edits go first, and by the click's own URL."""
        self._clicks.add(place, response_url)
        self._wake(place.channel)

    async def deleted(self, place: Place) -> None:
        self._wake(*await self.table.deleted(place))

    def heard_from(self, place: str) -> None:
        """Retry what Slack refused in a channel or for a person, since that may be mended."""
        for name in (place, _file_lane(place), _private_lane(place)):
            if name in self._lanes and self._lanes[name].refused:
                self._lanes[name].retry_refused()
                self._wake(name)

    def _wake(self, *names: str) -> None:
        for name in names:
            lane = self._lanes[name]
            lane.woken.set()
            if lane.task is None and not self._stopping:
                lane.task = asyncio.create_task(self._drain(name, lane))

    async def _drain(self, name: str, lane: Lane) -> None:
        while not self._stopping:
            lane.woken.clear()
            try:
                wait = await self._step(name, lane)
            except Exception as error:
                trace = not isinstance(error, OutsideFailure)
                log.warning("Sending to %s has to wait: %s", name, error, exc_info=trace)
                wait = STORE_RETRY_SECONDS
            if wait is None and not lane.woken.is_set():
                break
            if wait:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await lane.woken.wait()
        lane.task = None

    async def _step(self, name: str, lane: Lane) -> float | None:
        """Send one message, or say how long until one is due. None when there are none."""
        waiting = await self.table.waiting(name)
        if not waiting:
            return None
        channel = None if name.endswith(_PRIVATE) else name.removesuffix(_FILES)
        due = self._schedule.first(lane, channel, waiting)
        if not isinstance(due, Waiting):
            return due
        # A private reply has routes of its own, so one refusal says nothing of the next.
        untried = not (due.place or due.key in lane.refused or channel is None)
        closed = lane.closed() if untried else None
        with self._schedule.promise(channel, due):
            row = await self.table.unsent(due.key)
            if not closed:
                await self._attempt(lane, row)
            elif lane.closed():  # Still so. It joins the queue untried, so it cannot overtake.
                await self._keep(lane, row, closed)
        self._wake(*await self.table.lanes_under(due.key))
        return 0

    async def _attempt(self, lane: Lane, row: Unsent) -> None:
        message = _message(row)
        try:
            await self._deliver(row, message)
        except Busy as busy:
            if not row.place:  # The schedule knows when an edit may go, by either route.
                lane.held_until = time.monotonic() + busy.seconds
        except Deleted:
            assert row.place
            await self.deleted(row.place)
            await self.table.sent(row.key, row.revision)
        except Refused as refused:
            await self._refused(lane, row, message, refused)
        except OutsideFailure as failure:
            log.warning("%s will be tried again: %s", row.key, failure)
            lane.back_off(row.key, is_edit=bool(row.place))
        except Exception:
            log.exception("%s could not be sent", row.key)
            await self.table.sent(row.key, row.revision)
        else:
            lane.done(row.key)

    async def _deliver(self, row: Unsent, message: Outgoing) -> None:
        if isinstance(message, Whisper):
            await self._courier.whisper(message)
            await self.table.sent(row.key, row.revision)
        elif isinstance(message, Upload):
            await self._courier.upload(row, message)
        else:
            await self._courier.message(row, message)

    async def _refused(self, lane: Lane, row: Unsent, message: Outgoing, refused: Refused) -> None:
        log.warning("%s: %s", row.key, refused)
        if refused.code in SIGNED_OUT:
            lane.back_off(row.key, is_edit=bool(row.place))
        elif _is_pointless(row, message, refused.code):
            await self.table.sent(row.key, row.revision)
            lane.done(row.key)
        else:
            await self._keep(lane, row, refused.code)

    async def _keep(self, lane: Lane, row: Unsent, code: str) -> None:
        """Set a refused message aside, and say why unless that has been said."""
        message, news = _message(row), lane.refused.get(row.key) != code
        lane.set_aside(row.key, code)
        if news and not isinstance(message, Whisper):
            people = [message.owner] if message.owner else await self._authors(message.channel)
            await self.send(*explain(message, code, people))


def _message(row: Unsent) -> Outgoing:
    kind, fields = json.loads(row.body)
    return _KINDS[kind].model_validate(fields)


def _is_pointless(row: Unsent, message: Outgoing, code: str) -> bool:
    """Whether it is a private reply gone stale, or a reply to something that has been deleted."""
    if isinstance(message, Whisper):
        return time.time() - row.due > _PRIVATE_REPLY_SECONDS
    return code == "thread_not_found"


def _private_lane(user: str) -> str:
    return user + _PRIVATE


def _file_lane(channel: str) -> str:
    return channel + _FILES


def _wanted(message: Outgoing) -> Wanted:
    body = json.dumps([type(message).__name__, message.model_dump()])
    digest = hashlib.sha256(body.encode()).hexdigest()[:32]
    if isinstance(message, Whisper):
        return Wanted(message.key, _private_lane(message.user), Rank.ANSWER, digest, body)
    after = message.after or message.parent
    shared = Wanted(message.key, message.channel, Rank.FILE, digest, body, after, message.keep)
    if isinstance(message, Upload):  # A file cannot be edited, so nothing about it is a change.
        return replace(shared, lane=_file_lane(message.channel), digest="", data=message.data)
    return replace(shared, rank=message.rank, delay=message.delay)
