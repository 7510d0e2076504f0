"""How Slack reaches an app: over Socket Mode, or by signed HTTP requests."""

import asyncio
import hashlib
import hmac
import json
import time
from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.fakes.slack.workspace import SIGNING_SECRET


@dataclass(eq=False)
class Envelope:
    kind: str
    """`events_api`, `slash_commands` or `interactive`."""
    payload: dict
    acked: bool = False
    answer: dict | None = None
    """What came with the acknowledgement."""
    seconds: float | None = None
    """How long the acknowledgement took."""
    attempts: int = 0


def signed(body, secret=SIGNING_SECRET, at=None):
    stamp = str(int(at or time.time()))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}


class Delivery:
    def __init__(self, workspace):
        self.slack = workspace
        self.request_url = None
        """Set it to deliver over HTTP."""
        self.envelopes = []
        self.on_ack = None
        """Called with each envelope as its acknowledgement arrives."""
        self.ack_timeout = 20
        """Slack allows 3 seconds. That is checked on `Envelope.seconds`, on a quiet machine."""
        self.connections = 0
        self._sockets = {}
        self._waiting = {}
        self._retries = set()

    @property
    def connected(self):
        return bool(self._sockets)

    async def send(self, kind, payload):
        """Deliver something, and wait until it is acknowledged or the socket is gone."""
        envelope = Envelope(kind, payload)
        self.envelopes.append(envelope)
        return await self.resend(envelope)

    async def resend(self, envelope):
        """Deliver it again, as Slack does when it missed the acknowledgement."""
        started = time.monotonic()
        envelope.attempts += 1
        try:
            async with asyncio.timeout(self.ack_timeout):
                answer = await (self._post if self.request_url else self._push)(envelope)
        except (TimeoutError, ConnectionError, aiohttp.ClientError):
            return envelope
        envelope.acked, envelope.answer = True, answer
        envelope.seconds = time.monotonic() - started
        if self.on_ack:
            self.on_ack(envelope)
        return envelope

    async def drop(self, *, politely=False):
        """Cut every socket, or ask the app to reconnect as Slack does every few hours."""
        for socket, transport in list(self._sockets.items()):
            if politely:
                await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
            else:
                transport.abort()

    async def serve(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": 1})
        self._sockets[socket] = request.transport
        self.connections += 1
        self.slack.changed()
        self._retry_events()
        try:
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    ack = frame.json()
                    _, waiting = self._waiting.pop(ack["envelope_id"], (None, None))
                    if waiting and not waiting.done():
                        waiting.set_result(ack.get("payload"))
        finally:
            del self._sockets[socket]
            for name, (used, waiting) in list(self._waiting.items()):
                if used is socket and not self._waiting.pop(name)[1].done():
                    waiting.set_exception(ConnectionError())
            self.slack.changed()
        return socket

    def _retry_events(self):
        """Events get three retries. Commands, clicks and submissions get none."""
        for envelope in self.envelopes:
            if envelope.kind == "events_api" and not envelope.acked and envelope.attempts < 4:
                task = asyncio.create_task(self.resend(envelope))
                self._retries.add(task)
                task.add_done_callback(self._retries.discard)

    async def _push(self, envelope):
        if not self._sockets:
            raise ConnectionError
        socket, name = next(reversed(self._sockets)), self.slack.new_id("envelope-")
        frame = {"envelope_id": name, "type": envelope.kind, "payload": envelope.payload}
        frame["accepts_response_payload"] = envelope.kind != "events_api"
        if envelope.kind == "events_api":
            frame["retry_attempt"] = envelope.attempts - 1
            frame["retry_reason"] = "timeout" if envelope.attempts > 1 else ""
        waiting = asyncio.get_running_loop().create_future()
        self._waiting[name] = (socket, waiting)
        await socket.send_json(frame)
        return await waiting

    async def _post(self, envelope):
        text, kind = json.dumps(envelope.payload), "application/json"
        if envelope.kind != "events_api":
            fields = {"payload": text} if envelope.kind == "interactive" else envelope.payload
            text, kind = urlencode(fields), "application/x-www-form-urlencoded"
        headers = signed(text.encode()) | {"Content-Type": kind}
        if envelope.attempts > 1:
            headers["X-Slack-Retry-Num"] = str(envelope.attempts - 1)
        async with aiohttp.request("POST", self.request_url, data=text, headers=headers) as reply:
            reply.raise_for_status()
            body = await reply.text()
        return json.loads(body) if body else None
