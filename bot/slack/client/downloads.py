"""Fetching a file that somebody shared, and making sure that it is that file."""

import asyncio
import re

import aiohttp
from yarl import URL

from bot.slack.client.api import TRANSFER_TIMEOUT, Refused, SlackApi
from bot.slack.intake.request import SharedFile, read_file
from core.errors import BadInput, OutsideFailure
from core.filings.document import MAX_BYTES
from core.services.retry_after import seconds_to_wait

RETRIES = (0.3, 1.0, 3.0)

_REDIRECTS = 5
_LONGEST_WAIT = 60
_SIGN_IN_PAGE = re.compile(rb"<title>[^<]{0,200}\b(?:Slack|Sign.?in)\b", re.IGNORECASE)


class _Interrupted(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = min(wait or 0, _LONGEST_WAIT)


async def describe(api: SlackApi, file: SharedFile) -> SharedFile:
    """The file with its name and address, which Slack is asked for if the event had none."""
    if file.url or file.external:
        return file
    try:
        return read_file((await api.ask("files.info", file=file.id))["file"])
    except Refused as refused:
        raise BadInput(
            f"Slack would not describe the file ({refused.code}). Upload it again. If that "
            "fails too, check that the app has the files:read scope."
        ) from None


async def download(api: SlackApi, file: SharedFile) -> bytes:
    if file.external or not file.url or not api.is_slack(URL(file.url)):
        raise BadInput(f"{file.name} is a link to a file kept elsewhere. Upload the file itself.")
    if (file.size or 0) > MAX_BYTES:
        raise _too_large(file)
    waits = iter(RETRIES)
    while True:
        try:
            return await _fetch(api, file, URL(file.url))
        except (_Interrupted, aiohttp.ClientError, TimeoutError) as error:
            api.errors["download"] += 1
            known = error if isinstance(error, _Interrupted) else _Interrupted("no connection")
        if (wait := next(waits, None)) is None:
            raise OutsideFailure(
                f"{file.name} could not be downloaded from Slack ({known}). Upload it again."
            )
        await asyncio.sleep(max(wait, known.wait))


async def _fetch(api: SlackApi, file: SharedFile, url: URL) -> bytes:
    for _ in range(_REDIRECTS):
        # Redirects are followed by hand, since aiohttp drops the token between Slack's own hosts.
        async with api.session.get(
            url,
            headers={"Authorization": f"Bearer {api.token}"} if api.is_slack(url) else {},
            allow_redirects=False,
            timeout=TRANSFER_TIMEOUT,
        ) as reply:
            if reply.status < 300 or "Location" not in reply.headers:
                return await _read(reply, file)
            url = url.join(URL(reply.headers["Location"]))
        if "redir" in url.query or not (api.is_slack(url) or url.scheme == "https"):
            break
    raise _signed_out(file)


async def _read(reply: aiohttp.ClientResponse, file: SharedFile) -> bytes:
    if reply.status == 429 or reply.status >= 500:
        wait = seconds_to_wait(reply.headers.get("Retry-After"))
        raise _Interrupted(f"HTTP {reply.status}", wait)
    if reply.status in (401, 403):
        raise _signed_out(file)
    if reply.status != 200:
        raise BadInput(f"Slack no longer has {file.name} (HTTP {reply.status}). Upload it again.")
    data = bytearray()
    async for chunk in reply.content.iter_any():
        data += chunk
        if len(data) > MAX_BYTES:
            raise _too_large(file)
    # A filing is HTML too, so the page is told by its title and by not being the size promised.
    if len(data) != file.size and _SIGN_IN_PAGE.search(data[:20_000]):
        raise _signed_out(file)
    if len(data) < (file.size or 0):
        raise _Interrupted(f"{len(data):,} of its {file.size:,} bytes came")
    return bytes(data)


def _signed_out(file: SharedFile) -> BadInput:
    return BadInput(
        f"Slack sent its sign-in page in place of {file.name}. Give the app the files:read "
        "scope, reinstall it, and upload the file again."
    )


def _too_large(file: SharedFile) -> BadInput:
    return BadInput(f"{file.name} is over {MAX_BYTES // 2**20} MB. Upload the main document alone.")
