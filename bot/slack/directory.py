"""Which channels are private and who is in them. In doubt, a channel is private."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.slack.api import Refused, SlackApi, SlackFailure

T = TypeVar("T")

FRESH_SECONDS = 15.0
# A form has to open within three seconds of the command.
_PATIENCE = 1.2
_ABSENT = ("channel_not_found", "not_in_channel")


@dataclass(frozen=True, slots=True)
class Room:
    private: bool | None = None
    """None if Slack would not say."""
    joined: bool = True
    """False only if the bot is known not to be in it."""
    archived: bool = False


class _Cache(Generic[T]):
    """Recent answers by channel. Those who ask at the same time share one call."""

    def __init__(self, fetch: Callable[[str], Awaitable[T]]) -> None:
        self._fetch = fetch
        self._answers: dict[str, tuple[float, T]] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, channel: str, *, afresh: bool = False) -> T:
        since = time.monotonic() - (0 if afresh else FRESH_SECONDS)
        async with self._turns[channel]:
            if channel not in self._answers or self._answers[channel][0] < since:
                answer = await self._fetch(channel)
                self._answers[channel] = (time.monotonic(), answer)
            return self._answers[channel][1]

    def forget(self, channel: str) -> None:
        self._answers.pop(channel, None)


class Directory:
    def __init__(self, api: SlackApi) -> None:
        self._api = api
        self._rooms = _Cache(self._describe)
        self._members = _Cache(self._list_members)
        self._private: dict[str, bool] = {}
        self._seen: defaultdict[str, set[str]] = defaultdict(set)

    def saw(self, user: str, channel: str, private: bool | None) -> None:
        """Remember what a payload showed, for when Slack will not answer a question."""
        self._seen[channel].add(user)
        if private is not None and self._private.get(channel) != private:
            self._private[channel] = private
            self._rooms.forget(channel)

    def forget(self, channel: str) -> None:
        self._rooms.forget(channel)
        self._members.forget(channel)
        self._seen.pop(channel, None)

    async def room(self, channel: str) -> Room:
        room = await self._rooms.get(channel)
        if not room.joined or room.archived:
            self._rooms.forget(channel)  # Whoever is told so will put it right and try again.
        return room

    async def is_member(self, user: str, channel: str, *, insist: bool = False) -> bool:
        """With `insist`, a remembered "no" is checked again: they may just have joined."""
        members = await self._members.get(channel)
        if insist and members and user not in members:
            members = await self._members.get(channel, afresh=True)
        if members:
            return user in members
        # Anybody could join a public channel, so nothing is given away by supposing that they have.
        return user in self._seen[channel] or (await self.room(channel)).private is False

    async def channels_of(self, user: str, among: Iterable[str]) -> frozenset[str]:
        channels = list(among)
        inside = await asyncio.gather(*(self.is_member(user, channel) for channel in channels))
        return frozenset(channel for channel, yes in zip(channels, inside, strict=True) if yes)

    async def _describe(self, channel: str) -> Room:
        try:
            reply = await self._api.ask("conversations.info", channel=channel, patience=_PATIENCE)
        except SlackFailure as failure:
            if isinstance(failure, Refused) and failure.code in _ABSENT:
                return Room(joined=False)
            return Room(self._private.get(channel), await self._can_read(channel))
        info = reply.get("channel") or {}
        kinds = [info[kind] for kind in ("is_private", "is_group", "is_mpim") if kind in info]
        if kinds:
            self._private[channel] = any(kinds)
        joined = info.get("is_member") is not False
        return Room(self._private.get(channel), joined, bool(info.get("is_archived")))

    async def _can_read(self, channel: str) -> bool:
        try:
            await self._api.call("conversations.history", channel=channel, limit="1")
        except SlackFailure as failure:
            return not (isinstance(failure, Refused) and failure.code in _ABSENT)
        return True

    async def _list_members(self, channel: str) -> frozenset[str]:
        """Empty if Slack would not say."""
        pages = self._api.paged(
            "conversations.members", "members", channel=channel, limit="1000", patience=_PATIENCE
        )
        try:
            return frozenset([member async for page in pages for member in page])
        except SlackFailure:
            return frozenset()
