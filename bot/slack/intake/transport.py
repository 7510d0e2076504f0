"""Bolt, over Socket Mode or signed HTTP, with every request going to the inbox."""

import asyncio
import logging
import re
from collections.abc import Mapping

from slack_bolt import BoltResponse
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.signature import SignatureVerifier

from bot.slack.client.api import Json, SlackApi
from bot.slack.intake.inbox import Inbox
from bot.slack.intake.request import Identity, Kind, read_request
from core.errors import StoreFailure

log = logging.getLogger(__name__)

HttpReply = tuple[int, dict[str, str], bytes]

_WATCH_SECONDS = 0.25
_LONGEST_RECONNECT_WAIT = 30


def bolt_app(api: SlackApi, bot: Identity, inbox: Inbox) -> AsyncApp:
    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=bot.enterprise_id, team_id=bot.team_id, bot_token=api.token
        )

    async def store_then_acknowledge(body: Json, ack: AsyncAck) -> BoltResponse:
        request = read_request(body, bot)
        try:
            answer = await inbox.accept(request) if request else None
        except StoreFailure as failure:
            log.error("A request could not be stored: %s", failure)
            if request and request.kind is Kind.COMMAND:
                return await ack(f"Nothing was done. {failure}")
            # Unacknowledged, an event is sent again, and a click or a form shows an error.
            return BoltResponse(status=503)
        return await ack(**answer or {})

    # Below this level Bolt logs whole payloads, with their tokens and response URLs.
    quiet = logging.getLogger(f"{__name__}.bolt")
    quiet.setLevel(logging.ERROR)
    app = AsyncApp(
        name="Thesis",
        client=api.client,
        authorize=authorize,
        logger=quiet,
        # Otherwise Bolt acknowledges an event before its listener has run.
        process_before_response=True,
        # `answer_http` checks the signature before anything is parsed.
        request_verification_enabled=False,
        # Deletions of our own cards have to get through. `read_request` drops the rest.
        ignoring_self_events_enabled=False,
    )
    for listen in (app.event, app.command, app.action, app.view, app.shortcut):
        listen(re.compile(".*"))(store_then_acknowledge)
    return app


async def answer_http(
    app: AsyncApp, secret: str, body: bytes, headers: Mapping[str, str]
) -> HttpReply:
    try:
        signed = SignatureVerifier(secret).is_valid_request(body, dict(headers))
    except (ValueError, TypeError):
        signed = False
    if not signed:
        return 401, {"content-type": "text/plain"}, b"The Slack signature is wrong or too old."
    try:
        request = AsyncBoltRequest(body=body.decode(), headers=dict(headers))
    except (ValueError, TypeError, AttributeError):
        return 400, {"content-type": "text/plain"}, b"This is not a payload that Slack sends."
    reply = await app.async_dispatch(request)
    return reply.status, reply.first_headers_without_set_cookie(), reply.body.encode()


class Socket:
    def __init__(self, app: AsyncApp, token: str, url: str) -> None:
        self._client = AsyncSocketModeHandler(app, token).client
        self._client.wss_uri = url
        self._watcher: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        session = self._client.current_session
        return session is not None and not session.closed and not self._client.stale

    async def open(self) -> None:
        await self._client.connect()
        self._watcher = asyncio.create_task(self._watch())

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            await asyncio.gather(self._watcher, return_exceptions=True)
        await self._client.close()

    async def _watch(self) -> None:
        """Reconnect at once. The SDK waits for its next ping, and clicks are lost meanwhile."""
        wait = _WATCH_SECONDS
        while True:
            await asyncio.sleep(wait)
            if self.connected:
                wait = _WATCH_SECONDS
                continue
            wait = min(wait * 2, _LONGEST_RECONNECT_WAIT)
            # An address works once, and the SDK would go on trying one that has failed.
            self._client.wss_uri = None
            try:
                async with asyncio.timeout(10):
                    await self._client.connect_to_new_endpoint()
            except Exception as error:
                log.warning("Not connected to Slack (%s). Trying again.", type(error).__name__)
