"""Requests to EDGAR, within the SEC's fair-access rules."""

import asyncio
import math
import re
import time
import unicodedata
from typing import TYPE_CHECKING

from core.errors import BadInput, OutsideFailure
from core.filings.document import MAX_BYTES
from core.services.retry_after import seconds_to_wait
from core.settings import Settings

if TYPE_CHECKING:
    import httpx

GAP = 0.21
"""Seconds between requests. The SEC allows ten a second, which a server and a command share."""
BLOCK = 600
"""Seconds for which the SEC shuts out an address that went over. Asking meanwhile prolongs it."""
PAUSES = (0.5, 2.0)
"""Seconds before each retry."""
SILENCE = 20
LONGEST_REQUEST = 300
MOST_REDIRECTS = 3

_NOTICE = re.compile(rb"<title>\s*SEC\.gov\s*\|([^<]*)", re.IGNORECASE)
_NOTICE_BYTES = 16_384


class Blocked(OutsideFailure):
    """The SEC refuses this client, whatever it asks for."""


class Unreachable(OutsideFailure):
    """EDGAR does not answer, or answers that it is down."""


class Missing(OutsideFailure):
    """EDGAR has nothing at that address. A filing can be listed a little before it is served."""


class TooLarge(BadInput):
    pass


class Connection:
    def __init__(self, user_agent: str, settings: Settings) -> None:
        self.www = settings.sec_www_url.strip().rstrip("/")
        self.data = settings.sec_data_url.strip().rstrip("/")
        # A header holds only ASCII, and a name may not.
        plain = unicodedata.normalize("NFKD", user_agent).encode("ascii", "ignore").decode()
        self._user_agent = " ".join(re.findall(r"[!-~]+", plain))
        self._client: httpx.AsyncClient | None = None
        self._turn = asyncio.Lock()
        self._next_request = 0.0
        self._blocked_until = 0.0

    async def get(self, url: str, *, first: int | None = None) -> bytes:
        """The body, or at least its `first` bytes."""
        for pause in PAUSES:
            try:
                return await self._follow(url, first)
            except Unreachable:
                await asyncio.sleep(pause)
        return await self._follow(url, first)

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.aclose()

    async def _follow(self, url: str, first: int | None) -> bytes:
        for _ in range(MOST_REDIRECTS + 1):
            response, body = await self._request(url, first)
            if response.next_request is None:
                self._check(response, body)
                return body
            url = str(response.next_request.url)
            if not url.startswith((f"{self.www}/", f"{self.data}/")):
                break
        raise OutsideFailure(
            "EDGAR redirected to an address that is not followed. "
            "Check SEC_WWW_URL and SEC_DATA_URL, and any proxy."
        )

    async def _request(self, url: str, first: int | None) -> tuple["httpx.Response", bytes]:
        client = await self._wait_for_turn()
        import httpx

        body = bytearray()
        try:
            async with asyncio.timeout(LONGEST_REQUEST), client.stream("GET", url) as response:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_BYTES:
                        raise TooLarge(
                            f"That filing is over {MAX_BYTES // 2**20} MB on EDGAR. "
                            "Upload the part that matters."
                        )
                    if first is not None and len(body) >= first:
                        break
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise BadInput(
                "SEC_WWW_URL or SEC_DATA_URL is not an http(s) address. Correct it, or unset it."
            ) from None
        except (httpx.TimeoutException, TimeoutError):
            raise Unreachable("EDGAR did not answer in time. Try again later.") from None
        except httpx.HTTPError:
            raise Unreachable(
                "EDGAR could not be reached, or broke off. Check the network and try again."
            ) from None
        return response, bytes(body)

    async def _wait_for_turn(self) -> "httpx.AsyncClient":
        async with self._turn:
            if self._client is None:
                self._client = await asyncio.to_thread(_connect, self._user_agent)
            await asyncio.sleep(max(0.0, self._next_request - time.monotonic()))
            if time.monotonic() < self._blocked_until:
                raise self._over_the_limit()
            self._next_request = time.monotonic() + GAP
            return self._client

    def _check(self, response: "httpx.Response", body: bytes) -> None:
        """The status does not tell a block from a missing file: both can be 403."""
        status = response.status_code
        notice = _NOTICE.search(body[:_NOTICE_BYTES])
        title = notice[1].lower() if notice else b""
        if status == 429 or b"rate threshold" in title:
            wait = seconds_to_wait(response.headers.get("retry-after"))
            self._blocked_until = time.monotonic() + (BLOCK if wait is None else wait)
            raise self._over_the_limit()
        if b"undeclared" in title:
            raise Blocked(
                "The SEC refused the request as an undeclared tool. Set SEC_USER_AGENT to your "
                'firm and an email, such as "Example Capital research@example.com".'
            )
        if status in (404, 410) or (status == 403 and b"<Code>AccessDenied<" in body):
            raise Missing("EDGAR has nothing at the address asked for. Try again later.")
        if status == 408 or status >= 500:
            raise Unreachable(f"EDGAR is failing ({status}). Try again later.")
        if status != 200:
            raise Blocked(
                f"EDGAR refused the request ({status}). Check SEC_USER_AGENT and any proxy."
            )
        if notice or not body.strip():
            raise Unreachable("EDGAR sent a notice or nothing in place of data. Try again later.")

    def _over_the_limit(self) -> Blocked:
        minutes = max(1, math.ceil((self._blocked_until - time.monotonic()) / 60))
        return Blocked(
            "The SEC has blocked this address for going over its rate limit, which counts every "
            f"program on your network. Try again in {minutes} min."
        )


def _connect(user_agent: str) -> "httpx.AsyncClient":
    """In a thread, since the import and the certificates take a good part of a second."""
    import httpx

    return httpx.AsyncClient(
        headers={"User-Agent": user_agent}, timeout=SILENCE, follow_redirects=False
    )
