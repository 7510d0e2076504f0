"""Vercel's Slack emulator on loopback, behind a relay that notes each call and its answer."""

import asyncio
import json
import socket
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp import web

from tests.fakes.slack.delivery import Delivery
from tests.fakes.slack.person import Person
from tests.fakes.slack.server import MANIFEST
from tests.fakes.slack.workspace import SIGNING_SECRET, Message, View, Workspace

Json = dict[str, Any]

# Later versions under this name are another package.
PACKAGE = "emulate@0.12.2"
BOT_TOKEN, PERSON_TOKEN = "xoxb-emulated", "xoxp-emulated"

_START = """
import { createEmulator } from 'emulate'
await createEmulator(JSON.parse(process.argv[1]))
console.log('ready')
"""
_PERSON_SCOPES = [
    *MANIFEST["oauth_config"]["scopes"]["bot"],
    *("channels:manage", "channels:write", "groups:write", "im:write", "im:read"),
]


class Emulator(Workspace):
    """Of the fake, it uses only the signing of requests and the reading of blocks."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        super().__init__()
        self.session = session
        self.address = ""
        """The emulator's own. `url` is the relay's."""
        self.delivery = Delivery(self)
        self.answers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """How the server's calls were answered, by method."""

    def environment(self, *, http: bool) -> dict[str, str]:
        tokens = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_SIGNING_SECRET": SIGNING_SECRET}
        return {"SLACK_API_URL": f"{self.url}/api/", **tokens}

    async def call(self, method: str, token: str = PERSON_TOKEN, **arguments: Any) -> Json:
        headers = {"Authorization": f"Bearer {token}"}
        url = f"{self.address}/api/{method}"
        async with self.session.post(url, json=arguments, headers=headers) as reply:
            answer: Json = await reply.json()
        assert answer["ok"], (method, answer)
        return answer

    async def messages(self, channel: str, thread: Message | None = None) -> list[Message]:
        """As the emulator holds them: a channel's, or the replies in one thread."""
        if thread:
            said = await self.call("conversations.replies", channel=channel, ts=thread.ts)
        else:
            said = await self.call("conversations.history", channel=channel)
        return [
            Message(channel, one["ts"], one["user"], one, files=one.get("files", []))
            for one in said["messages"]
            if not (thread and one["ts"] == thread.ts)
        ]

    async def content(self, file: Json) -> bytes:
        headers = {"Authorization": f"Bearer {PERSON_TOKEN}"}
        url = file["url_private"].replace(self.url, self.address)
        async with self.session.get(url, headers=headers, raise_for_status=True) as reply:
            return await reply.read()

    async def relay(self, request: web.Request) -> web.Response:
        sent = await request.read()
        headers = {
            k: v for k, v in request.headers.items() if k in ("Authorization", "Content-Type")
        }
        async with self.session.request(
            request.method, self.address + request.raw_path, data=sent or None, headers=headers
        ) as reply:
            body = await reply.read()
        kind, method = request.path.split("/")[1:3]
        if kind == "api" and reply.status == 200:
            self._note(method, sent, json.loads(body))
        else:
            outcome = "ok" if reply.status == 200 else f"HTTP {reply.status}"
            self.answers[method if kind == "api" else f"/{kind}/"][outcome] += 1
        return web.Response(body=body, status=reply.status, content_type=reply.content_type)

    def _note(self, method: str, sent: bytes, answer: Json) -> None:
        """Also keep views and private replies, which no method of Slack's reads back."""
        self.answers[method][answer.get("error", "ok")] += 1
        if view := answer.get("view"):
            self.views[view["id"]] = View(view["id"], "", view)
        elif method == "chat.postEphemeral" and answer["ok"]:
            said = json.loads(sent)
            self.ephemerals.append(Message(said["channel"], "", "", said, only_for=said["user"]))


class Member(Person):
    """A person in the emulator. It sends no requests, so they are signed here."""

    slack: Emulator
    trigger = ""

    async def take_trigger(self) -> None:
        """Before whatever opens a form."""
        made = await self.slack.call("views.generateTriggerId", BOT_TOKEN, user_id=self.id)
        self.trigger = made["trigger_id"]

    async def post(self, channel: str, text: str, file: Path | None = None, **more: str) -> None:
        """Write in the emulator, and send the message that it stored as an event."""
        if file:
            data = await asyncio.to_thread(file.read_bytes)
            slot = await self.slack.call(
                "files.getUploadURLExternal", filename=file.name, length=len(data)
            )
            url = slot["upload_url"].replace(self.slack.url, self.slack.address)
            (await self.slack.session.post(url, data=data, raise_for_status=True)).release()
            shared = {"files": [{"id": slot["file_id"]}], "initial_comment": text}
            await self.slack.call("files.completeUploadExternal", channel_id=channel, **shared)
            said = next(m for m in await self.slack.messages(channel) if m.files).content
        else:
            posted = await self.slack.call("chat.postMessage", channel=channel, text=text, **more)
            said = posted["message"]
        await self.event(said | {"channel": channel})

    def _trigger(self) -> str:
        trigger, self.trigger = self.trigger, ""
        return trigger or str(self.slack.new_id("unused-"))

    def _response_url(self, channel: str, source: object = None) -> str:
        return ""


@asynccontextmanager
async def emulator(folder: Path) -> AsyncIterator[Emulator]:
    """Install it in `folder`, and run it with exactly the manifest's scopes."""
    options = ("--prefix", str(folder), "--no-package-lock", "--ignore-scripts", "--silent")
    npm = await asyncio.create_subprocess_exec("npm", "install", *options, PACKAGE)
    if await npm.wait():
        raise SystemExit(f"npm could not install {PACKAGE}.")
    async with aiohttp.ClientSession() as session:
        slack, app = Emulator(session), web.Application(client_max_size=2**27)
        app.router.add_route("*", "/{path:.+}", slack.relay)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        slack.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        slack.address = f"http://127.0.0.1:{port}"
        arguments = ("--input-type=module", "-e", _START, json.dumps(_options(port, slack.url)))
        node = await asyncio.create_subprocess_exec(
            "node", *arguments, cwd=folder, stdout=asyncio.subprocess.PIPE
        )
        try:
            assert node.stdout and await node.stdout.readline(), "The emulator did not start."
            yield slack
        finally:
            if node.returncode is None:
                node.terminate()
            await node.wait()
            await runner.cleanup()


def _options(port: int, public_url: str) -> Json:
    bot = {"token": BOT_TOKEN, "user": "thesis", "type": "bot", "bot_id": "B0THESIS01"}
    bot |= {"app_id": "A0THESIS01", "scopes": MANIFEST["oauth_config"]["scopes"]["bot"]}
    person = {"token": PERSON_TOKEN, "user": "ana", "type": "user", "scopes": _PERSON_SCOPES}
    seed = {"strict_scopes": True, "users": [{"name": "ana"}, {"name": "thesis"}]}
    where = {"hostname": "127.0.0.1", "port": port, "baseUrl": public_url}
    return {"service": "slack", **where, "seed": {"slack": seed | {"tokens": [bot, person]}}}
