"""The server stays responsive, and `/healthz` says when and why Slack cannot be used."""

import asyncio
import threading

import httpx
import pytest

from bot.http.app import create_app
from bot.http.metrics import Metrics
from bot.slack import app
from core.theses import ids, plain
from tests.fakes.slack.workspace import SIGNING_SECRET
from tests.support.company import THESIS


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(app, "TOKEN_CHECK_SECONDS", 0.05)
    return {"THESIS_API_TOKEN": "token-of-the-test", "SLACK_SIGNING_SECRET": SIGNING_SECRET}


@pytest.fixture
async def http(desk, bot):
    routes = httpx.ASGITransport(create_app(desk, bot, Metrics(desk, bot), asyncio.Event()))
    headers = {"Authorization": "Bearer token-of-the-test"}
    async with httpx.AsyncClient(transport=routes, base_url="http://test", headers=headers) as http:
        yield http


async def test_a_revoked_token_is_noticed_on_a_quiet_day(slack, bot, http):
    assert (await http.get("/healthz")).json() == {"status": "ok", "store": True, "slack": True}
    slack.revoked = True
    await slack.wait_for(lambda: not bot.connected)
    health = await http.get("/healthz")
    assert (health.status_code, health.json()["slack"]) == (503, False)
    assert "SLACK_BOT_TOKEN (token_revoked)" in health.json()["reasons"][0]
    slack.revoked = False
    await slack.wait_for(lambda: bot.connected)


async def test_a_socket_that_stays_down_is_named(slack, bot, http):
    slack.fail("apps.connections.open", "invalid_auth", times=1000)
    await slack.delivery.drop()
    await slack.wait_for(lambda: len(slack.called("apps.connections.open")) > 1)
    health = await http.get("/healthz")
    assert health.status_code == 503 and "socket" in health.json()["reasons"][0]


async def test_slacks_route_stops_reading_an_endless_body(http):
    async def endless():
        while True:
            yield b" " * 2**16

    assert (await http.post("/slack/events", content=endless())).status_code == 413


async def test_no_file_or_form_is_read_on_the_event_loop(
    http, ana, channel, settled, slack, monkeypatch
):
    threads = []

    def watch(module, name):
        def watched(*arguments, real=getattr(module, name)):  # noqa: B008
            threads.append((name, threading.current_thread()))
            return real(*arguments)

        monkeypatch.setattr(module, name, watched)

    watch(plain, "decode")
    watch(ids, "SequenceMatcher")
    typed = b"ticker: ACME\nclaims: [Sales grow, Debt is low]"
    for data in (typed, typed.replace(b"low", b"lower"), b"principles: [Moats last.]"):
        await ana.upload("file.yaml", data, channel, "@Thesis add")
        await settled()
    await ana.upload("file.txt", THESIS.read_bytes(), channel, "@Thesis check")
    await ana.told("is a thesis file")
    await ana.command("edit", channel)
    await ana.submit(await ana.form(), {"Claims": "Sales grow fast"})
    await slack.message(channel, "saved version 3")
    (await http.post("/api/theses", content=typed)).raise_for_status()
    assert {name for name, _ in threads} == {"decode", "SequenceMatcher"}
    assert [name for name, thread in threads if thread is threading.main_thread()] == []
