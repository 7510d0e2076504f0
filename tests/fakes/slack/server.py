"""The fake Slack's server, with faults that a test can script.

    async with FakeSlack() as slack:
        ana = slack.person("UANA")
        desk = slack.channel("CDESK", ana)
        ...  # start the app with slack.environment(), here or in another process
        await ana.upload("10-q.html", data, desk, "@Thesis check acme")
        card = await slack.message(desk, "Margins hold", button="Approve")
        await ana.click(card, "Approve")

Leaving the block fails the test if the app broke a limit or pinged a channel. Slack's rate
limits always hold, with 429s: see `Rates`.
"""

import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

import yaml
from aiohttp import web

from tests.fakes.slack.delivery import Delivery
from tests.fakes.slack.limits import Invalid
from tests.fakes.slack.person import Person
from tests.fakes.slack.rates import Rates
from tests.fakes.slack.web_api import Refused, WebApi
from tests.fakes.slack.workspace import (
    APP_TOKEN,
    BOT_TOKEN,
    BOT_USER,
    SIGNING_SECRET,
    TEAM,
    Account,
    Channel,
    Message,
    Workspace,
)

MANIFEST = yaml.safe_load((Path(__file__).parents[3] / "manifest.yml").read_text())
SIGN_IN = "<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to Fund</body>"
RESPONSE_USES, RESPONSE_SECONDS = 5, 30 * 60


@dataclass(frozen=True)
class Call:
    method: str
    args: dict
    at: float


class FakeSlack(Workspace):
    def __init__(self, minute=60):
        super().__init__()
        self.api = WebApi(self, set(MANIFEST["oauth_config"]["scopes"]["bot"]))
        self.events = set(MANIFEST["settings"]["event_subscriptions"]["bot_events"])
        self.shortcuts = MANIFEST["features"]["shortcuts"]
        self.revoked = False
        """Whether the bot's token is."""
        self.delivery = Delivery(self)
        self.rates = Rates(minute)
        self.calls = []
        self.unknown = set()
        """Methods to answer with `unknown_method`."""
        self.on_call = None
        """Called with each `Call` that has taken effect, before the app hears the reply."""
        self._faults = defaultdict(deque)

    async def __aenter__(self):
        app = web.Application(client_max_size=200 * 2**20)
        app.router.add_route("*", "/api/{method}", self._method)
        app.router.add_get("/socket", self.delivery.serve)
        app.router.add_get("/files-pri/{id}", self._download)
        app.router.add_post("/upload/{id}", self._upload)
        app.router.add_post("/respond/{id}", self._respond)
        app.router.add_get("/", self._sign_in)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, failure, *_):
        await self.delivery.drop()
        await self._runner.cleanup()
        assert failure or not self.violations, self.violations

    def environment(self, *, http=False):
        """The settings that point the app here."""
        second = (
            {"SLACK_SIGNING_SECRET": SIGNING_SECRET} if http else {"SLACK_APP_TOKEN": APP_TOKEN}
        )
        return {"SLACK_API_URL": f"{self.url}/api/", "SLACK_BOT_TOKEN": BOT_TOKEN, **second}

    def person(self, user, team=TEAM, *, guest=None):
        """A colleague, one from the SISTER workspace, an outsider, or a guest: see `Account`."""
        self.accounts[user] = Account(user, team, guest)
        return Person(self, user, team)

    def channel(self, name, *people, private=False, bot=True):
        members = {person.id for person in people} | ({BOT_USER} if bot else set())
        shared = not all(self.is_ours(person.team) for person in people)
        self.channels[name] = Channel(name, members, private, shared)
        return name

    def fail(self, method, fault, times=1):
        """Spoil the next calls of a method, or of `response_url`.

        The fault is 429, another HTTP status, an error code, or one that strikes after the call
        has taken effect: "lost" cuts the connection, and "late 500" answers 500.
        """
        self._faults[method].extend([fault] * times)

    def called(self, method):
        return [call for call in self.calls if call.method == method]

    async def _method(self, request):
        method = request.match_info["method"]
        call = Call(method, await _arguments(request), time.monotonic())
        self.calls.append(call)
        wait = self.rates.retry_after(call)
        fault = None if wait else self._next_fault(method)
        if fault == 429:
            self.rates.close(call, 1)
        if wait or fault == 429:
            refusal = {"ok": False, "error": "ratelimited"}
            return web.json_response(refusal, status=429, headers={"Retry-After": wait or "1"})
        if isinstance(fault, int):
            return web.Response(status=fault, text="<html>Server Error</html>")
        reply = self._answer(request, call, None if fault in ("lost", "late 500") else fault)
        scopes = {"X-OAuth-Scopes": ",".join(sorted(self.api.scopes))}
        return self._done(request, call, fault, web.json_response(reply, headers=scopes))

    def _done(self, request, call, fault, reply):
        """The call has taken effect, and a late fault may yet spoil its reply."""
        self.changed()
        if self.on_call:
            self.on_call(call)
        if fault == "lost":
            request.transport.abort()
        if fault == "late 500":
            return web.Response(status=500, text="<html>Server Error</html>")
        return reply

    def _next_fault(self, method):
        return self._faults[method].popleft() if self._faults[method] else None

    def _answer(self, request, call, error):
        token = APP_TOKEN if call.method == "apps.connections.open" else BOT_TOKEN
        if request.headers.get("Authorization") != f"Bearer {token}":
            error = "invalid_auth"
        elif self.revoked and token == BOT_TOKEN:
            error = "token_revoked"
        if error or call.method in self.unknown:
            return {"ok": False, "error": error or "unknown_method"}
        try:
            return {"ok": True, **self.api.call(call.method, call.args)}
        except Invalid as invalid:
            self.violations.append(f"{call.method}: {invalid}")
            return {"ok": False, "error": invalid.args[0]}
        except Refused as refused:
            return {"ok": False, "error": refused.args[0]}

    async def _download(self, request):
        file = self.files.get(request.match_info["id"])
        if file is None:
            raise web.HTTPNotFound
        if fault := self._next_fault("download"):
            return web.Response(status=fault)
        allowed = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if file.sign_in or not allowed or "files:read" not in self.api.scopes:
            raise web.HTTPFound(f"/?redir=%2Ffiles-pri%2F{file.id}")
        if file.gate:
            await file.gate.wait()
        return web.Response(body=file.data[: len(file.data) // 2] if file.cut_short else file.data)

    async def _sign_in(self, request):
        return web.Response(text=SIGN_IN, content_type="text/html")

    async def _upload(self, request):
        self.files[request.match_info["id"]].data = await request.read()
        return web.Response(text="OK")

    async def _respond(self, request):
        channel, user, source, issued, uses = self.response_urls[request.match_info["id"]]
        content = await request.json()
        call = Call("response_url", content, time.monotonic())
        self.calls.append(call)
        if isinstance(fault := self._next_fault(call.method), int):
            return web.Response(status=fault, headers={"Retry-After": "1"})
        uses.append(content)
        if len(uses) > RESPONSE_USES or time.monotonic() - issued > RESPONSE_SECONDS:
            return web.Response(status=404, text="expired_url")
        if content.get("delete_original"):
            (self.ephemerals.remove if source.only_for else self.delete)(source)
        else:
            try:
                self.api.check(content)
            except Invalid as invalid:
                self.violations.append(f"response_url: {invalid}")
                return web.Response(status=400, text=invalid.args[0])
            # Slack overwrites the clicked message unless it is told not to.
            if source and content.get("replace_original", True):
                # What was clicked may be a copy, as it once was.
                source = source if source.only_for else self.find(channel, source.ts)
                if not source or self.channels[channel].archived:
                    return web.Response(status=404, text="message_not_found")
                # Whole: Slack's docs promise that metadata survives only of `chat.update`.
                source.content, source.edits = content, source.edits + 1
            elif content.get("response_type") == "in_channel":
                message = Message(channel, self.new_ts(), BOT_USER, content)
                self.channels[channel].messages.append(message)
            else:
                self.ephemerals.append(
                    Message(channel, self.new_ts(), BOT_USER, content, only_for=user)
                )
        return self._done(request, call, fault, web.Response(text="ok"))


async def _arguments(request):
    args = dict(request.query)
    if request.content_type == "application/json":
        args |= json.loads(await request.read() or "{}")
    else:
        args |= await request.post()
    for name in {"blocks", "view", "metadata", "files"} & set(args):
        if isinstance(args[name], str):
            args[name] = json.loads(args[name])
    return args
