"""Makes Slack show what is wanted: durably, in order, and at a pace that Slack accepts."""

import asyncio
import hashlib
import json
import logging
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bot.slack.blocks import is_user, section
from bot.slack.client.api import Busy, Refused, SlackApi
from bot.slack.delivery.courier import Courier, Deleted, MakeFile
from bot.slack.delivery.messages import Message, Outgoing, Rank, Upload, Whisper
from core.desk.mailbox import OutboxStore, Place, Unsent, Waiting, Wanted
from core.errors import OutsideFailure

log = logging.getLogger(__name__)

# Slack takes about one post a second in a channel, and tolerates short bursts.
POSTS_A_SECOND = 1.0
BURST = 12
# Evidence leaves this much of the burst to the cards that are still being worked out.
RESERVE = 5
FIRST_RETRY, LAST_RETRY, LAST_BLOCKED_RETRY = 0.5, 60.0, 900.0
# After so many failures in a row, a message lets the others in its lane go by.
_HOLDS_ITS_PLACE = 3

_BLOCKED = {
    "is_archived": "it is archived. Unarchive it",
    "is_inactive": "it is archived. Unarchive it",
    "not_in_channel": "Thesis is not in it. Type `/invite @Thesis` there",
    "channel_not_found": "Thesis is not in it. Type `/invite @Thesis` there",
    "restricted_action": "posting there is restricted. Ask an admin to allow Thesis",
}
_PACED = ("chat.postMessage", "chat.update")
_SIGNED_OUT = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
_KINDS: dict[str, type[Outgoing]] = {kind.__name__: kind for kind in (Message, Whisper, Upload)}


@dataclass
class _Lane:
    task: asyncio.Task[None] | None = None
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    allowance_full_at: float = 0
    held_until: float = 0
    blocked: bool = False
    failures: Counter[str] = field(default_factory=Counter)
    retry_at: dict[str, float] = field(default_factory=dict)

    def until_allowed(self, reserve: int) -> float:
        return self.allowance_full_at - time.monotonic() - (BURST - 1 - reserve) / POSTS_A_SECOND

    def spend(self) -> None:
        self.allowance_full_at = max(self.allowance_full_at, time.monotonic()) + 1 / POSTS_A_SECOND


class Outbox:
    """Each channel has a lane, as do its files and each person's private replies."""

    def __init__(self, api: SlackApi, table: OutboxStore, make_file: MakeFile) -> None:
        self.table = table
        self._api = api
        self._courier = Courier(api, table, make_file)
        self._lanes: defaultdict[str, _Lane] = defaultdict(_Lane)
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
            self._wake(*await self.table.want([_wanted(message) for message in messages]))

    async def deleted(self, place: Place) -> None:
        self._wake(*await self.table.deleted(place))

    def heard_from(self, channel: str) -> None:
        """Retry a channel that could not be posted in, since it may be open again."""
        for name in (channel, _file_lane(channel)):
            if name in self._lanes and self._lanes[name].blocked:
                self._lanes[name].held_until = 0
                self._wake(name)

    def _wake(self, *names: str) -> None:
        for name in names:
            lane = self._lanes[name]
            lane.woken.set()
            if lane.task is None and not self._stopping:
                lane.task = asyncio.create_task(self._drain(name, lane))

    async def _drain(self, name: str, lane: _Lane) -> None:
        while not self._stopping:
            lane.woken.clear()
            try:
                wait = await self._step(name, lane)
            except Exception as error:
                trace = not isinstance(error, OutsideFailure)
                log.warning("Sending to %s has to wait: %s", name, error, exc_info=trace)
                wait = 4 * FIRST_RETRY
            if wait is None and not lane.woken.is_set():
                break
            if wait:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await lane.woken.wait()
        lane.task = None

    async def _step(self, name: str, lane: _Lane) -> float | None:
        """Send one message, or say how long until one is due. None when there are none."""
        if (held := lane.held_until - time.monotonic()) > 0:
            return held
        waiting = await self.table.waiting(name)
        if not waiting:
            return None
        waits = self._waits(name, lane, waiting)
        due = next((one for one, wait in zip(waiting, waits, strict=True) if wait <= 0), None)
        if due is None:
            return min(waits)
        await self._attempt(name, lane, await self.table.unsent(due.key))
        self._wake(*await self.table.lanes_under(due.key))
        return 0

    def _waits(self, name: str, lane: _Lane, waiting: list[Waiting]) -> list[float]:
        edit, paused = self._api.pause("chat.update"), self._api.pause("chat.postMessage", name)
        card, evidence = (max(paused, lane.until_allowed(reserve)) for reserve in (0, RESERVE))
        now, clock = time.monotonic(), time.time()
        return [
            max(
                lane.retry_at.get(one.key, 0) - now,
                max(edit, min(one.due - clock, LAST_RETRY))
                if one.posted
                else (evidence if one.rank >= Rank.EVIDENCE else card),
            )
            for one in waiting
        ]

    async def _attempt(self, name: str, lane: _Lane, row: Unsent) -> None:
        kind, fields = json.loads(row.body)
        message = _KINDS[kind].model_validate(fields)
        try:
            await self._deliver(lane, row, message)
        except Busy as busy:
            # A pause of posts alone, or of edits alone, leaves the lane free for the other.
            if busy.method not in _PACED or not self._api.pause(busy.method, name):
                lane.held_until = time.monotonic() + busy.seconds
        except Deleted:
            assert row.place
            await self.deleted(row.place)
            await self.table.sent(row.key, row.revision)
        except Refused as refused:
            await self._refused(lane, row, message, refused)
        except OutsideFailure as failure:
            log.warning("%s will be tried again: %s", row.key, failure)
            self._back_off(lane, row.key, LAST_RETRY)
        except Exception:
            log.exception("%s could not be sent", row.key)
            await self.table.sent(row.key, row.revision)
        else:
            lane.blocked = False
            lane.failures.pop(row.key, None)
            lane.retry_at.pop(row.key, None)

    async def _deliver(self, lane: _Lane, row: Unsent, message: Outgoing) -> None:
        if isinstance(message, Whisper):
            await self._courier.whisper(message)
            await self.table.sent(row.key, row.revision)
        elif isinstance(message, Upload):
            lane.spend()
            await self._courier.upload(row, message)
        else:
            if not row.place:
                lane.spend()
            await self._courier.message(row, message)

    async def _refused(self, lane: _Lane, row: Unsent, message: Outgoing, refused: Refused) -> None:
        log.warning("%s: %s", row.key, refused)
        if refused.code in _SIGNED_OUT:
            self._back_off(lane, row.key, LAST_RETRY)
        elif refused.code in _BLOCKED and not isinstance(message, Whisper):
            lane.blocked = True
            self._back_off(lane, row.key, LAST_BLOCKED_RETRY)
            owner = message.owner if isinstance(message, Message) else None
            if owner and not is_user(message.channel):
                text = f"Thesis cannot post in <#{message.channel}>: {_BLOCKED[refused.code]}, "
                blocks = [section(text + "and what is waiting will appear. Nothing is lost.")]
                key = f"blocked:{message.channel}:{owner}:{time.strftime('%F')}:{refused.code}"
                await self.send(Whisper(key=key, user=owner, blocks=blocks))
        else:
            await self.table.sent(row.key, row.revision)
            if isinstance(message, Upload) and not message.recipe and not row.file:
                text = f"Slack would not take a file ({refused.code}). Run `thesis doctor`."
                where = message.model_dump(include={"channel", "parent", "thread"})
                await self.send(Message(key=f"{row.key}:refused", blocks=[section(text)], **where))

    def _back_off(self, lane: _Lane, key: str, longest: float) -> None:
        lane.failures[key] += 1
        until = time.monotonic() + min(FIRST_RETRY * 2 ** min(lane.failures[key] - 1, 20), longest)
        if lane.blocked or lane.failures[key] <= _HOLDS_ITS_PLACE:
            lane.held_until = until
        else:
            lane.retry_at[key] = until


def _file_lane(channel: str) -> str:
    return f"{channel} files"


def _wanted(message: Outgoing) -> Wanted:
    body = json.dumps([type(message).__name__, message.model_dump()])
    digest = hashlib.sha256(body.encode()).hexdigest()[:32]
    if isinstance(message, Whisper):
        return Wanted(message.key, f"{message.user} alone", Rank.ANSWER, digest, body)
    shared = Wanted(
        message.key, message.channel, Rank.FILE, digest, body, message.parent, message.keep
    )
    if isinstance(message, Upload):  # A file cannot be edited, so nothing about it is a change.
        lane, after = _file_lane(message.channel), message.after or message.parent
        return replace(shared, lane=lane, digest="", data=message.data, after=after)
    return replace(shared, rank=message.rank, delay=message.delay)
