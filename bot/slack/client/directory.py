"""Who people are, which channels are private and who is in them. In doubt, a channel is private."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.slack.client.api import Json, Refused, SlackApi, SlackFailure
from bot.slack.intake.request import is_direct

T = TypeVar("T")

FRESH_SECONDS = 15.0
# A form has to open within three seconds of the command.
_PATIENCE = 1.2
# Past this many channels, one listing is asked for in place of a call for each.
_FEW = 8
# Listing everybody is slow in a large workspace. Those who are newer are looked up one by one.
_ROSTER_SECONDS = 600.0
_NEWCOMERS = 20
_ABSENT = ("channel_not_found", "not_in_channel")


@dataclass(frozen=True, slots=True)
class Room:
    private: bool | None = None
    """None if Slack would not say."""
    joined: bool = True
    """False only if the bot is known not to be in it."""
    archived: bool = False
    shared: bool | None = None
    """Whether another organisation is in it, or is invited. None if Slack would not say."""
    our_teams: frozenset[str] = frozenset()
    """Our organisation's workspaces, of those that a shared channel is in."""


@dataclass(frozen=True, slots=True)
class Person:
    team: str | None
    enterprise: str | None
    """Their Enterprise Grid organisation."""
    guest: bool


class _Cache(Generic[T]):
    """Recent answers by channel or person. Those who ask at the same time share one call."""

    def __init__(self, fetch: Callable[[str], Awaitable[T]]) -> None:
        self._fetch = fetch
        self._answers: dict[str, tuple[float, T]] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, channel: str, since: float | None = None) -> T:
        since = since or time.monotonic() - FRESH_SECONDS
        async with self._turns[channel]:
            if channel not in self._answers or self._answers[channel][0] < since:
                answer = await self._fetch(channel)
                self._answers[channel] = (time.monotonic(), answer)
            return self._answers[channel][1]

    def forget(self, channel: str) -> None:
        self._answers.pop(channel, None)

    def clear(self) -> None:
        self._answers.clear()


class Directory:
    def __init__(self, api: SlackApi, bot_user: str) -> None:
        self._api = api
        self._bot_user = bot_user
        self._rooms = _Cache(self._describe)
        self._people = _Cache(self._look_up)
        self._roster = _Cache(self._list_people)
        self._members = _Cache(self._list_members)
        self._listings = _Cache(self._list_channels)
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
        self._listings.clear()
        self._seen.pop(channel, None)

    async def room(self, channel: str) -> Room:
        asked = time.monotonic()
        room = await self._rooms.get(channel)
        # Whoever was told that it is closed to the bot will have put that right.
        return room if room.joined and not room.archived else await self._rooms.get(channel, asked)

    async def person(self, user: str) -> Person | None:
        """None if Slack would not say, as when the app lacks users:read."""
        return await self._people.get(user)

    async def is_guest(self, user: str) -> bool | None:
        """None if Slack would not say."""
        if person := await self.person(user):
            return person.guest
        return (await self._everybody()).get(user)

    async def has_guests(self, channel: str) -> bool | None:
        """Whether a guest or another organisation is in it. None if Slack would not say."""
        room = await self._rooms.get(channel)
        if room.shared or self._api.lacks("users:read"):
            return room.shared
        members, known = await asyncio.gather(self._members.get(channel), self._everybody())
        newcomers = sorted(members - known.keys() - {self._bot_user})
        looked_up = await asyncio.gather(*map(self.is_guest, newcomers[:_NEWCOMERS]))
        if any(map(known.get, members)) or any(looked_up):
            return True
        return None if not members or None in looked_up or newcomers[_NEWCOMERS:] else False

    async def is_member(self, user: str, channel: str, *, insist: bool = False) -> bool:
        """With `insist`, a remembered "no" is checked again: they may just have joined."""
        asked = time.monotonic()
        members = await self._members.get(channel)
        if insist and members and user not in members:
            members = await self._members.get(channel, asked)
        if members:
            return user in members
        # Anybody could join a public channel, so nothing is given away by supposing that they have.
        return user in self._seen[channel] or (await self._rooms.get(channel)).private is False

    async def channels_of(self, user: str, among: Iterable[str]) -> frozenset[str]:
        channels = [channel for channel in among if not is_direct(channel)]
        if len(channels) > _FEW and (listed := await self._listings.get(user)) is not None:
            return frozenset(channels).intersection(listed)
        inside = await asyncio.gather(*(self.is_member(user, channel) for channel in channels))
        return frozenset(channel for channel, yes in zip(channels, inside, strict=True) if yes)

    async def privacy(self, among: Iterable[str]) -> dict[str, bool]:
        """Whether each channel is private now, for those of which Slack will say."""
        channels = [channel for channel in among if not is_direct(channel)]
        known: dict[str, bool | None] = {}
        if len(channels) > _FEW:
            known.update(await self._listings.get(self._bot_user) or {})
        others = [channel for channel in channels if channel not in known]
        for channel, room in zip(
            others, await asyncio.gather(*map(self._rooms.get, others)), strict=True
        ):
            known[channel] = room.private
        return {c: private for c in channels if (private := known[c]) is not None}

    async def _everybody(self) -> dict[str, bool]:
        """Whether each person is a guest. Empty, but not for long, if Slack would not say."""
        kept = await self._roster.get("", time.monotonic() - _ROSTER_SECONDS)
        return kept or await self._roster.get("")

    async def _list_people(self, _: str) -> dict[str, bool]:
        if self._api.lacks("users:read"):
            return {}
        pages = self._api.paged("users.list", "members", limit="500", patience=_PATIENCE)
        try:
            return {one["id"]: _is_guest(one) async for page in pages for one in page}
        except SlackFailure:
            return {}

    async def _list_channels(self, user: str) -> dict[str, bool] | None:
        """Whether each of a person's channels is private. None if Slack would not say."""
        pages = self._api.paged(
            "users.conversations",
            "channels",
            user=user,
            types="public_channel,private_channel",
            limit="999",
            patience=_PATIENCE,
        )
        try:
            return {one["id"]: one.get("is_private", True) async for page in pages for one in page}
        except SlackFailure:
            return None

    async def _describe(self, channel: str) -> Room:
        # On a busy day this method's limit is reached, and no click should wait for it.
        is_limited = self._api.pace.wait("conversations.info") > 0
        patience = 0 if is_limited and channel in self._private else _PATIENCE
        try:
            reply = await self._api.ask("conversations.info", channel=channel, patience=patience)
        except SlackFailure as failure:
            if isinstance(failure, Refused) and failure.code in _ABSENT:
                # A public channel can be described from outside.
                return Room(private=failure.code == "channel_not_found" or None, joined=False)
            return Room(self._private.get(channel), await self._can_read(channel))
        info = reply.get("channel") or {}
        kinds = [info[kind] for kind in ("is_private", "is_group", "is_mpim") if kind in info]
        if kinds:
            self._private[channel] = any(kinds)
        return Room(
            private=self._private.get(channel),
            joined=info.get("is_member") is not False,
            archived=bool(info.get("is_archived")),
            shared=bool(info.get("is_ext_shared") or info.get("is_pending_ext_shared")),
            our_teams=frozenset(info.get("internal_team_ids") or ()),
        )

    async def _look_up(self, user: str) -> Person | None:
        if self._api.lacks("users:read"):
            return None
        try:
            info = (await self._api.ask("users.info", user=user, patience=_PATIENCE))["user"]
        except SlackFailure:
            return None
        return Person(
            team=info.get("team_id"),
            enterprise=(info.get("enterprise_user") or {}).get("enterprise_id"),
            guest=_is_guest(info),
        )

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


def _is_guest(user: Json) -> bool:
    return bool(user.get("is_restricted") or user.get("is_ultra_restricted"))
