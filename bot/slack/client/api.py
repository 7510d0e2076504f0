"""Calls to Slack, with each failure sorted by what to do about it."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from bot.slack.client.pace import Pace
from core.errors import OutsideFailure
from core.services.retry_after import seconds_to_wait

Json = dict[str, Any]

TIMEOUT = aiohttp.ClientTimeout(total=20)
TRANSFER_TIMEOUT = aiohttp.ClientTimeout(total=600, sock_connect=20, sock_read=60)

SIGNED_OUT = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}

_SLACK_DOMAINS = ("slack.com", "slack-edge.com", "slack-files.com", "slack-gov.com")
_PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_RATE_LIMITED = {"ratelimited", "rate_limited"}
# The other methods take a form.
_TAKE_JSON = ("chat.postMessage", "chat.postEphemeral", "chat.update", "views.")


class SlackFailure(OutsideFailure):
    pass


class Refused(SlackFailure):
    """Slack answered with an error, and did nothing."""

    def __init__(self, method: str, code: str, reply: Json) -> None:
        super().__init__(f"Slack refused {method} ({code}). `thesis doctor` checks the set-up.")
        self.code = code
        self.reply = reply


class Busy(SlackFailure):
    """The call has to wait for a rate limit, and nothing was done."""

    def __init__(self, method: str, seconds: float) -> None:
        super().__init__("Slack is limiting Thesis's requests. Try again in a minute.")
        self.method = method
        self.seconds = seconds


class InDoubt(SlackFailure):
    """No clear answer came, so the call may or may not have taken effect."""

    def __init__(self, method: str, cause: str) -> None:
        super().__init__(f"Slack did not answer {method} ({cause}). Try again in a minute.")


class SlackApi:
    def __init__(
        self, session: aiohttp.ClientSession, url: str, token: str, errors: Counter[str]
    ) -> None:
        self.session = session
        self.token = token
        self.errors = errors
        # No retry handlers: the SDK's default one resends after a lost reply, which posts twice.
        self.client = AsyncWebClient(
            token, base_url=url.rstrip("/") + "/", session=session, retry_handlers=[]
        )
        self.scopes: frozenset[str] | None = None
        """The bot token's scopes, if Slack has listed them."""
        self.signed_out: str | None = None
        """Slack's error, while it refuses the token."""
        self.pace = Pace()
        self._origin = URL(url).origin()

    def lacks(self, scope: str) -> bool:
        """Whether Slack has listed the token's scopes, and this is not among them."""
        return self.scopes is not None and scope not in self.scopes

    async def call(self, method: str, **arguments: Any) -> Json:
        """One attempt. Raises Refused, Busy or InDoubt."""
        channel = arguments.get("channel") or arguments.get("channel_id") or ""
        if seconds := self.pace.wait(method, channel):
            raise Busy(method, seconds)
        self.pace.spend(method, channel)
        given = {name: value for name, value in arguments.items() if value is not None}
        as_json = method.startswith(_TAKE_JSON)
        try:
            reply = await self.client.api_call(
                method, json=given if as_json else None, data=None if as_json else given
            )
        except SlackApiError as error:
            raise self._failure(method, channel, error.response) from None
        except (aiohttp.ClientError, TimeoutError, OSError, ValueError) as error:
            raise self._in_doubt(method, type(error).__name__) from None
        self.signed_out = None
        if scopes := _header(reply.headers, "x-oauth-scopes"):
            self.scopes = frozenset(scope.strip() for scope in scopes.split(","))
        return reply.data if isinstance(reply.data, dict) else {}

    async def ask(self, method: str, *, patience: float = 10, **arguments: Any) -> Json:
        """A call that is safe to repeat, tried again for up to `patience` seconds."""
        deadline, backoff = time.monotonic() + patience, 0.2
        while True:
            try:
                return await self.call(method, **arguments)
            except (Busy, InDoubt) as failure:
                wait = failure.seconds if isinstance(failure, Busy) else backoff
                if time.monotonic() + wait > deadline:
                    raise
            await asyncio.sleep(wait)
            backoff *= 3

    async def paged(
        self, method: str, name: str, *, patience: float = 10, **arguments: Any
    ) -> AsyncIterator[list[Any]]:
        cursor = None
        while True:
            page = await self.ask(method, patience=patience, cursor=cursor, **arguments)
            yield page.get(name) or []
            cursor = (page.get("response_metadata") or {}).get("next_cursor")
            if not cursor:
                return

    async def post_to(self, url: str, purpose: str, content: Json | bytes) -> None:
        """Post to an address that Slack has given out, which needs no token."""
        body: Json = {"data": content} if isinstance(content, bytes) else {"json": content}
        timeout = TRANSFER_TIMEOUT if isinstance(content, bytes) else TIMEOUT
        try:
            async with self.session.post(
                url, allow_redirects=False, timeout=timeout, **body
            ) as reply:
                if reply.status >= 300:
                    raise self._failure(purpose, "", reply)
        except (aiohttp.ClientError, TimeoutError, OSError) as error:
            raise self._in_doubt(purpose, type(error).__name__) from None

    def is_slack(self, url: URL) -> bool:
        """Whether the token may be sent there."""
        if not url.absolute:
            return False
        ours = any(f".{url.host}".endswith(f".{domain}") for domain in _SLACK_DOMAINS)
        same = (url.scheme, url.host, url.port)
        return (ours and url.scheme == "https") or same == (
            self._origin.scheme,
            self._origin.host,
            self._origin.port,
        )

    def _failure(self, method: str, channel: str, reply: Any) -> SlackFailure:
        # The SDK hands over its own response, or aiohttp's where the body was not JSON.
        status = getattr(reply, "status_code", None) or reply.status
        data = getattr(reply, "data", None)
        code = data.get("error") if isinstance(data, dict) else None
        if status == 429 or code in _RATE_LIMITED:
            self.errors["ratelimited"] += 1
            seconds = seconds_to_wait(_header(reply.headers, "retry-after")) or 1
            self.pace.pause(method, channel, seconds)
            return Busy(method, seconds)
        if status >= 500 or code in _PASSING or (status == 200 and not code):
            return self._in_doubt(method, code or f"http_{status}")
        self.errors[code or f"http_{status}"] += 1
        if code in SIGNED_OUT:
            self.signed_out = code
        return Refused(method, code or f"http_{status}", data if isinstance(data, dict) else {})

    def _in_doubt(self, method: str, cause: str) -> InDoubt:
        self.errors[cause] += 1
        return InDoubt(method, cause)


def _header(headers: Mapping[str, str], name: str) -> str | None:
    return next((value for key, value in headers.items() if key.lower() == name), None)
