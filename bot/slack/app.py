"""The Slack bot, wired together."""

import asyncio
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, suppress

import aiohttp
from slack_bolt.async_app import AsyncApp

from bot.slack.blocks import is_user
from bot.slack.client.api import TIMEOUT, SlackApi, SlackFailure
from bot.slack.client.diagnosis import (
    app_token,
    bot_token,
    identify,
    missing_scopes,
    socket_address,
)
from bot.slack.client.directory import Directory
from bot.slack.delivery.messages import SAID_ONCE
from bot.slack.delivery.outbox import Outbox
from bot.slack.delivery.publisher import Publisher
from bot.slack.intake.actors import Actors
from bot.slack.intake.dispatch import Dispatcher
from bot.slack.intake.inbox import Inbox
from bot.slack.intake.transport import HttpReply, Socket, answer_http, bolt_app
from bot.slack.registry import FILES
from bot.slack.turn import Workspace
from core.desk.desk import Desk
from core.errors import OutsideFailure, StoreFailure
from core.settings import Settings
from core.theses.access import Actor

log = logging.getLogger(__name__)

GRACE_SECONDS = 2.0
TOKEN_CHECK_SECONDS = 60.0
# What a crash cut short is published again first, and needs the record of what was sent.
FIRST_TIDY_SECONDS = 300.0

_CONNECT_SECONDS = 20
_DAY = 24 * 3600


class SlackBot:
    def __init__(self, desk: Desk, settings: Settings) -> None:
        self.errors: Counter[str] = Counter()
        """Failed calls to Slack, by error code."""
        self._desk = desk
        self._settings = settings
        self._mailbox = desk.mailbox
        self._api: SlackApi | None = None
        self._app: AsyncApp | None = None
        self._socket: Socket | None = None
        self._running = AsyncExitStack()

    @property
    def connected(self) -> bool:
        return self.trouble is None

    @property
    def trouble(self) -> str | None:
        """Why Thesis cannot hear or answer Slack. None if it can."""
        if self._app is None or self._api is None:
            return "Thesis is starting or stopping."
        if code := self._api.signed_out:
            return f"Slack refuses SLACK_BOT_TOKEN ({code}). Set a new one, and restart."
        if self._socket and not self._socket.connected:
            return "The socket to Slack is down. `thesis doctor` checks SLACK_APP_TOKEN."
        return None

    async def start(self) -> None:
        """Raises BadInput or OutsideFailure, with the next step, if Slack will not have us."""
        try:
            await self._start()
        except BaseException:
            await self.stop()
            raise

    async def stop(self) -> None:
        self._app = None
        await self._running.aclose()

    async def queue_depth(self) -> int:
        """Requests not yet handled, and messages not yet sent."""
        return await self._mailbox.depth()

    async def handle_http(self, body: bytes, headers: Mapping[str, str]) -> HttpReply:
        secret = self._settings.slack_signing_secret
        if secret is None:
            return 404, {"content-type": "text/plain"}, b"SLACK_SIGNING_SECRET is not set."
        if self._app is None:
            return 503, {"content-type": "text/plain"}, b"Thesis is starting or stopping."
        return await answer_http(self._app, secret.get_secret_value().strip(), body, headers)

    async def _start(self) -> None:
        settings, running = self._settings, self._running
        token, socket_token = bot_token(settings), app_token(settings)
        session = aiohttp.ClientSession(timeout=TIMEOUT, trust_env=True)
        await running.enter_async_context(session)
        self._api = api = SlackApi(session, settings.slack_api_url, token, self.errors)
        bot = await identify(api)
        address = await socket_address(api, socket_token) if socket_token else None
        if missing := missing_scopes(api):
            log.warning(missing)

        outbox = Outbox(api, self._mailbox.outbox, self._make_file, self._authors)
        running.push_async_callback(outbox.stop, GRACE_SECONDS)
        await outbox.start()
        publisher = Publisher(self._desk.feed, outbox)
        for chore in (publisher.follow(), self._tidy(), _check_token(api)):
            running.push_async_callback(_cancel, asyncio.create_task(chore))

        directory = Directory(api, bot.user_id)
        actors = Actors(directory, self._desk, bot)
        running.push_async_callback(_cancel, asyncio.create_task(actors.follow()))
        workspace = Workspace(bot, api, outbox, directory, actors, self._desk, publisher.redeliver)
        inbox = Inbox(self._mailbox.inbox, Dispatcher(workspace).handle)
        running.push_async_callback(inbox.stop, GRACE_SECONDS)
        await inbox.resume()

        app = bolt_app(api, bot, inbox)
        if socket_token and address:
            self._socket = Socket(app, socket_token, address)
            running.push_async_callback(self._socket.close)
            await self._connect(self._socket)
        self._app = app

    async def _connect(self, socket: Socket) -> None:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                await socket.open()
        except TimeoutError:
            raise OutsideFailure(
                "Slack's socket could not be opened. Check that the network allows WebSockets."
            ) from None

    async def _make_file(self, recipe: Sequence[str]) -> bytes | None:
        return await FILES[recipe[0]](self._desk, *recipe[1:])

    async def _authors(self, channel: str) -> set[str]:
        book = await self._desk.theses.visible(Actor(name="server", operator=True))
        return {one.author for one in book if one.channel == channel and is_user(one.author)}

    async def _tidy(self) -> None:
        await asyncio.sleep(FIRST_TIDY_SECONDS)
        while True:
            with suppress(StoreFailure):
                await self._mailbox.tidy(SAID_ONCE)
            await asyncio.sleep(_DAY)


async def _check_token(api: SlackApi) -> None:
    """Call Slack now and then, so that a revoked token is noticed on a quiet day too."""
    while True:
        await asyncio.sleep(TOKEN_CHECK_SECONDS)
        with suppress(SlackFailure):
            await api.call("auth.test")


async def _cancel(task: asyncio.Task[None]) -> None:
    # More than once if need be: before Python 3.12, `asyncio.wait_for` can swallow a cancellation.
    while task.cancel():
        await asyncio.wait([task], timeout=0.1)
