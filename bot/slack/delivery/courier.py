"""Getting one message into Slack exactly once, although Slack has no idempotency key."""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from bot.slack.blocks import is_user, section, shorten, tables_as_text
from bot.slack.client.api import InDoubt, Json, Refused, SlackApi, SlackFailure
from bot.slack.client.pace import EDIT, POST, SHARE
from bot.slack.delivery.clicks import Clicks
from bot.slack.delivery.messages import Message, Upload, Whisper
from core.desk.mailbox import OutboxStore, Place, Unsent

log = logging.getLogger(__name__)

MakeFile = Callable[[Sequence[str]], Awaitable[bytes | None]]

_NO_UNFURLING = {"unfurl_links": False, "unfurl_media": False}
_BAD_CONTENT = {"invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long"}
_NO_TABLES = {"invalid_blocks", "invalid_attachments"}
# How far our clock may be ahead of Slack's, in seconds.
_CLOCK_SKEW = 600
# How long a file may take to show in its thread.
_SHARING_SECONDS = 60
# How long a call may wait for a rate limit, while a click in its channel waits too.
_PATIENCE = 1.5


class Deleted(Exception):
    """Somebody has deleted the message that was to be edited."""


class Courier:
    def __init__(
        self, api: SlackApi, table: OutboxStore, make_file: MakeFile, clicks: Clicks
    ) -> None:
        self._clicks = clicks
        self._api = api
        self._table = table
        self._make_file = make_file
        self._takes_tables = True

    async def message(self, row: Unsent, message: Message) -> None:
        if row.place:
            await self._edit(row, row.place, message)
            return
        where = await self._destination(message)
        if where is None:
            await self._table.sent(row.key, row.revision)
            return
        mark = mark_of(row.key)
        if found := await self._find(row, *where, lambda posted: _mark(posted) == mark):
            # What it says may be out of date, so it stays wanted and is edited next.
            await self._table.sent(row.key, 0, found)
            return
        await self._table.attempt(row.key)
        address: Json = {"channel": where[0], "thread_ts": where[1], "metadata": _metadata(row.key)}
        address |= {"reply_broadcast": True} if message.broadcast and where[1] else {}
        try:
            posted = await self._send(POST, message, address | _NO_UNFURLING)
        except SlackFailure as failure:
            if row.attempted_at is None and not isinstance(failure, InDoubt):
                await self._table.never_arrived(row.key)
            raise
        place = Place(posted.get("channel") or where[0], posted["ts"])
        await self._table.sent(row.key, row.revision, place)

    async def whisper(self, whisper: Whisper) -> None:
        """Send a private reply by the first way that works. A response URL reaches any channel."""
        content = whisper.arguments()
        # A refusal on these ways cannot be told from a refusal of the way itself.
        content["blocks"] = tables_as_text(content["blocks"])
        if url := whisper.response_url:
            private = content | {"response_type": "ephemeral", "replace_original": False}
            # It answers 500 to what it will never take, so it gets one try.
            with suppress(Refused, InDoubt):
                await self._api.post_to(url, "response_url", private | _NO_UNFURLING)
                return
        if whisper.channel:
            where = {"channel": whisper.channel, "user": whisper.user, "thread_ts": whisper.thread}
            with suppress(Refused):
                await self._api.call("chat.postEphemeral", **where, **content)
                return
        try:
            await self._send(POST, whisper, {"channel": whisper.user} | _NO_UNFURLING)
        except Refused:
            if not whisper.fallback:
                raise
            where = {"channel": whisper.fallback, "user": whisper.user}
            await self._api.call("chat.postEphemeral", **where, **content)

    async def upload(self, row: Unsent, upload: Upload) -> None:
        where = await self._destination(upload)
        if where and not await self._find(row, *where, lambda posted: row.file in _files(posted)):
            # A file can be shared only once, so finishing the earlier upload cannot double it.
            file = row.file or await self._transfer(row, upload)
            if file:
                await self._share(row, file, upload.title, *where)
        await self._table.sent(row.key, row.revision)

    async def _share(
        self, row: Unsent, file: str, title: str, channel: str, thread: str | None
    ) -> None:
        files = json.dumps([{"id": file, "title": shorten(title, 200)}])
        await self._table.attempt(row.key, file)
        try:
            await self._api.call(SHARE, files=files, channel_id=channel, thread_ts=thread)
        except Refused as refused:
            if row.attempted_at and time.time() - row.attempted_at < _SHARING_SECONDS:
                # Perhaps because the attempt that went unanswered did share it.
                raise InDoubt(SHARE, refused.code) from None
            await self._table.never_arrived(row.key)
            raise

    async def _transfer(self, row: Unsent, upload: Upload) -> str | None:
        data = await self._make_file(upload.recipe) if upload.recipe else row.data
        if not data:
            return None
        slot = await self._api.call(
            "files.getUploadURLExternal", filename=upload.name, length=str(len(data))
        )
        await self._api.post_to(slot["upload_url"], "upload", data)
        return str(slot["file_id"])

    async def _edit(self, row: Unsent, place: Place, message: Message) -> None:
        if url := self._clicks.take(place):
            try:
                await self._replace(url, message)
            except SlackFailure:
                self._clicks.failed(place, url)
                return  # It stays wanted, and goes by `chat.update` when that is allowed.
        else:
            try:
                await self._send(EDIT, message, {"channel": place.channel, "ts": place.ts})
            except Refused as refused:
                if refused.code == "message_not_found":
                    raise Deleted from None
                raise
        self._clicks.shown(place)
        await self._table.sent(row.key, row.revision)

    async def _replace(self, response_url: str, message: Message) -> None:
        content = message.arguments()
        if not self._takes_tables:
            content["blocks"] = tables_as_text(content["blocks"])
        # Unlike `chat.update`, this is not documented to keep the metadata that it is not given.
        content |= {"replace_original": True, "metadata": _metadata(message.key)}
        await self._api.post_to(response_url, "response_url", content | _NO_UNFURLING)

    async def _send(self, method: str, message: Message | Whisper, address: Json) -> Json:
        content = message.arguments()
        try:
            return await self._send_blocks(method, address | content)
        except Refused as refused:
            if refused.code not in _BAD_CONTENT:
                raise
            log.error("Slack refused the blocks of %s (%s)", message.key, refused.code)
        # The gist and the right buttons are better than a missing card, or one with stale buttons.
        controls = [block for block in content["blocks"] if block["type"] == "actions"]
        content["blocks"] = [section(content["text"]), *controls]
        return await self._call_again(method, address | content)

    async def _send_blocks(self, method: str, arguments: Json) -> Json:
        """Send tables as text if Slack refuses them, and so from then on if that was the cure."""
        as_text = arguments | {"blocks": tables_as_text(arguments["blocks"])}
        if not self._takes_tables or as_text == arguments:
            return await self._api.call(method, **as_text)
        try:
            return await self._api.call(method, **arguments)
        except Refused as refused:
            if refused.code not in _NO_TABLES:
                raise
        sent = await self._call_again(method, as_text)
        log.warning("Slack refused a table, so tables are sent as text until the next start")
        self._takes_tables = False
        return sent

    async def _call_again(self, method: str, arguments: Json) -> Json:
        """The refused call may have been the last allowed, and so would be at every new attempt."""
        pace, channel = self._api.pace, arguments["channel"]
        with pace.promise(method, channel):
            await asyncio.sleep(min(pace.wait(method, channel), _PATIENCE))
            return await self._api.call(method, **arguments)

    async def _destination(self, message: Message | Upload) -> tuple[str, str | None] | None:
        """The channel and thread. None for a reply to a message that was never posted."""
        if message.parent is None:
            return message.channel, message.thread
        parent = await self._table.place(message.parent)
        return (parent.channel, message.thread or parent.ts) if parent else None

    async def _find(
        self, row: Unsent, channel: str, thread: str | None, is_it: Callable[[Json], bool]
    ) -> Place | None:
        """Look for an earlier attempt that went unanswered."""
        if row.attempted_at is None or is_user(channel):
            return None
        pages = self._api.paged(
            "conversations.replies" if thread else "conversations.history",
            "messages",
            patience=_PATIENCE,
            channel=channel,
            ts=thread,
            limit="200",
            include_all_metadata="true",
        )
        # Where we may not look, a doubled message is better than a lost one.
        with suppress(Refused):
            async for page in pages:
                if found := next(filter(is_it, page), None):
                    return Place(channel, found["ts"])
                if not thread and page and float(page[-1]["ts"]) < row.attempted_at - _CLOCK_SKEW:
                    break
        return None


def mark_of(key: str) -> str:
    """Anybody in the workspace can read metadata, and a key may name a claim."""
    return hashlib.sha256(key.encode()).hexdigest()[:24]


def _metadata(key: str) -> Json:
    return {"event_type": "thesis_message", "event_payload": {"key": mark_of(key)}}


def _mark(posted: Json) -> object:
    return ((posted.get("metadata") or {}).get("event_payload") or {}).get("key")


def _files(posted: Json) -> list[str]:
    return [file["id"] for file in posted.get("files") or []]
