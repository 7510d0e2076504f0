"""Who is asking and from where, as the desk needs to know it."""

import asyncio
from contextlib import suppress

from bot.slack.client.directory import Directory
from bot.slack.intake.request import Identity, Kind, Request, is_direct
from core.desk.desk import Desk
from core.errors import StoreFailure
from core.theses.access import Actor

FOLLOW_SECONDS = 300.0
# Each costs two calls. With more, Slack's events and `follow` have to do.
_OWN_CHANNELS = 8
# Leaves most of Slack's fifty calls a minute to people.
_CALL_SECONDS = 4.0


class Actors:
    def __init__(self, directory: Directory, desk: Desk, bot: Identity) -> None:
        self._bot = bot
        self._directory = directory
        self._channels = desk.channels
        self._recorded: dict[str, bool] = {}

    async def of(self, request: Request, *, wide: bool = True) -> Actor:
        """Who made the request. With `wide`, their other channels are looked up too."""
        if request.outsider and not await self._is_from_a_sister_workspace(request):
            return Actor(name=request.user, outsider=True)
        if not wide:
            return await self._where(request)
        actor, others = await asyncio.gather(self._where(request), self._elsewhere(request.user))
        # Their own id stands for their direct messages, where Slack has not named that channel.
        return actor.but(member_of=(others - {request.channel}) | {request.user})

    async def refresh(self, channel: str) -> None:
        """Tell the desk who can read a channel now."""
        if not channel or is_direct(channel):
            return
        room, _ = await asyncio.gather(self._directory.room(channel), self._record_guests(channel))
        if room.private is None:
            # So that what is made here on a guess of "private" is put right once Slack does say.
            self._recorded.pop(channel, None)
        else:
            await self._record(channel, room.private)

    async def follow(self) -> None:
        """For ever: refresh every channel in use, since the watcher posts with nobody asking."""
        while True:
            with suppress(StoreFailure):
                for channel in await self._channels.in_use():
                    await asyncio.sleep(_CALL_SECONDS)
                    await self.refresh(channel)
            await asyncio.sleep(FOLLOW_SECONDS)

    async def _is_from_a_sister_workspace(self, request: Request) -> bool:
        """Whether somebody of another workspace is of our Enterprise Grid organisation.

        A click, a form or a message names their workspace, but not its organisation.
        """
        if not self._bot.enterprise_id or request.kind is Kind.COMMAND:
            return False
        if person := await self._directory.person(request.user):
            return person.enterprise == self._bot.enterprise_id
        # Without users:read, go by the place: outsiders reach only what is shared with them.
        if request.channel is None or request.direct:
            return not request.shared
        room = await self._directory.room(request.channel)
        return request.team in room.our_teams or (room.shared is False and not request.shared)

    async def _where(self, request: Request) -> Actor:
        actor, is_guest = await asyncio.gather(self._place(request), self._is_guest(request.user))
        if actor.dm and actor.dm != request.user:
            await self._channels.set_guests(actor.dm, is_guest)
        elif actor.channel and (is_guest or request.shared):
            await self._channels.set_guests(actor.channel, True)
        company = actor.channel is not None and await self._channels.has_guests(actor.channel)
        return actor.but(guests=is_guest or company)

    async def _place(self, request: Request) -> Actor:
        user, channel, directory = request.user, request.channel, self._directory
        alone = Actor(name=user, dm=user)
        if channel is None:
            return alone
        if request.direct:
            # A command can be typed in a conversation with somebody else, closed to the bot.
            ours = not request.works_anywhere or (await directory.room(channel)).joined
            return Actor(name=user, dm=channel) if ours else alone
        directory.saw(user, channel, request.channel_private)
        room, member, _ = await asyncio.gather(
            directory.room(channel), self._is_in(request, channel), self.refresh(channel)
        )
        if not member:  # Anybody can preview a public channel, and press its buttons.
            return alone
        return Actor(name=user, channel=channel, private=room.private is not False)

    async def _is_guest(self, user: str) -> bool:
        """As last recorded, under their own id, if Slack will not say."""
        if (is_guest := await self._directory.is_guest(user)) is not None:
            await self._channels.set_guests(user, is_guest)
        return await self._channels.has_guests(user)

    async def _is_in(self, request: Request, channel: str) -> bool:
        posted = request.kind is Kind.MESSAGE
        return posted or await self._directory.is_member(request.user, channel, insist=True)

    async def _elsewhere(self, user: str) -> frozenset[str]:
        channels = await self._channels.in_use()
        joined, privacy = await asyncio.gather(
            self._directory.channels_of(user, channels), self._directory.privacy(channels)
        )
        # A channel may have been made private since anybody last used the bot in it.
        for channel, private in privacy.items():
            await self._record(channel, private)
        # From elsewhere they can have things posted in their own channels, so who reads those?
        if len(joined) <= _OWN_CHANNELS:
            await asyncio.gather(*map(self._record_guests, joined))
        return joined

    async def _record(self, channel: str, private: bool) -> None:
        if self._recorded.get(channel) != private:
            await self._channels.set_private(channel, private)
            self._recorded[channel] = private

    async def _record_guests(self, channel: str) -> None:
        if (guests := await self._directory.has_guests(channel)) is not None:
            await self._channels.set_guests(channel, guests)
