"""Requests on their way in: stored first, handled once, over either transport."""

import asyncio
import copy
import json
import time
from pathlib import Path

import pytest
import yaml

from bot.slack.app import SlackBot
from bot.slack.client.diagnosis import OPTIONAL_SCOPES, SCOPES, diagnose
from bot.slack.intake import inbox
from core.errors import BadInput, OutsideFailure, StoreFailure
from core.runs.notice import Line, Notice, NoticeKind
from core.settings import Settings
from core.store.inbox import InboxStore
from core.store.outbox import OutboxStore
from tests.fakes.slack.delivery import signed
from tests.fakes.slack.workspace import SIGNING_SECRET, VERIFICATION_TOKEN
from tests.support.company import Q2


def full_disk(monkeypatch, store, method, times):
    real, left = getattr(store, method), [times]

    async def failing(*arguments):
        left[0] -= 1
        if left[0] >= 0:
            raise StoreFailure("The data folder could not be used (disk is full).")
        return await real(*arguments)

    monkeypatch.setattr(store, method, failing)


async def test_repeats_of_an_event_a_mention_and_a_command_do_nothing(
    slack, desk, bot, qlfx, ana, channel, settled
):
    upload = await ana.upload("q2.html", Q2.read_bytes(), channel, "@Thesis check")
    await slack.delivery.resend(upload)
    await ana.event(upload.payload["event"] | {"type": "app_mention"})
    await slack.delivery.resend(await ana.command("help", channel))
    await settled()
    assert len(await desk.store.runs.briefs()) == 1
    assert len(ana.private) == 1


async def test_a_request_cut_off_by_a_stop_is_finished_after_it(
    slack, desk, serving, qlfx, ana, channel, settled
):
    gate = asyncio.Event()
    async with serving() as bot:
        assert (
            await ana.upload("q.html", Q2.read_bytes(), channel, "@Thesis check", gate=gate)
        ).acked
        assert await bot.queue_depth() > 0
    gate.set()
    async with serving() as bot:
        await slack.message(channel, "Services keeps growing", button="Approve")
        await settled()
        assert await bot.queue_depth() == 0


async def test_a_request_present_at_every_crash_is_given_up(slack, serving, qlfx, ana, channel):
    async with serving():
        await ana.upload("q.html", b"never", channel, "@Thesis check", gate=asyncio.Event())
    for _ in range(inbox.MOST_RESTARTS):
        async with serving():
            pass
    async with serving():
        await ana.told("has given it up")


async def test_neither_talk_nor_secrets_are_kept(desk, bot, ana, channel, settled):
    assert (await ana.say("lunch at noon?", channel)).acked
    await ana.command("help", channel)
    await settled()
    kept = [
        tuple(row) for t in ("inbox", "outbox") for row in await desk.db.all(f"SELECT * FROM {t}")
    ]
    assert len(kept) == 2
    assert not any(
        word in str(kept) for word in ("lunch", "/respond/", "trigger", VERIFICATION_TOKEN)
    )


async def test_what_cannot_be_stored_is_not_acknowledged(slack, bot, ana, channel, monkeypatch):
    slack.delivery.ack_timeout = 0.5
    full_disk(monkeypatch, InboxStore, "add", 2)
    mention = await ana.say("help", ana.dm)
    assert not mention.acked
    slack.delivery.ack_timeout = 20
    assert "disk is full" in (await ana.command("help", channel)).answer["text"]
    await slack.delivery.resend(mention)
    await ana.told("/thesis check")


async def test_a_stored_request_outlasts_a_full_disk(bot, ana, channel, monkeypatch):
    monkeypatch.setattr(inbox, "STORE_RETRY_SECONDS", 0.01)
    full_disk(monkeypatch, OutboxStore, "want", 3)
    await ana.command("help", channel)
    await ana.told("/thesis check")


@pytest.mark.parametrize("politely", [True, False])
async def test_a_dropped_socket_is_soon_replaced(slack, bot, ana, channel, politely):
    await slack.delivery.drop(politely=politely)
    await slack.wait_for(lambda: slack.delivery.connections == 2 and bot.connected, timeout=8)
    await ana.command("help", channel)
    await ana.told("/thesis check")


async def test_a_private_reply_survives_errors_and_never_replaces_the_card(
    slack, cards, ana, bot, settled
):
    seen = copy.copy(cards["Services"])
    slack.fail("response_url", 500)
    slack.fail("chat.update", 500, times=2)
    await ana.click(seen, "Approve")
    await ana.click(seen, "Approve")
    assert (await ana.told("already decided")).only_for == ana.id
    await slack.wait_for(lambda: not cards["Services"].buttons)
    await settled()  # The card may go by its response URL, well ahead of the brief's edit.
    assert bot.errors == {"http_500": 3}


async def test_notices_are_posted_once_also_those_from_before_the_start(
    slack, desk, serving, channel, settled
):
    lines = tuple(Line(text=f"8-K number {n} <!here>", url=f"{slack.url}/{n}") for n in range(400))
    digest = Notice(key="d", kind=NoticeKind.DIGEST, channel=channel, title="Routine", lines=lines)
    await desk.store.notices.add(digest)
    for _ in range(2):
        async with serving():
            await settled()
    assert "".join(m.text for m in slack.posted(channel)).count("8-K number") == 400


async def test_a_reminder_goes_under_its_summary_and_into_the_channel(slack, desk, cards, channel):
    (run,) = await desk.store.runs.briefs()
    reminder = Notice(key="r", kind=NoticeKind.REMINDER, channel=channel, title="Waits", run=run.id)
    await desk.store.notices.add(reminder)
    assert (await slack.reply(cards["summary"], "Waits")).content["reply_broadcast"]


class TestOverHttp:
    @pytest.fixture
    def settings(self, slack):
        return Settings(**{k.lower(): v for k, v in slack.environment(http=True).items()})

    async def test_only_a_fresh_true_signature_gets_in(self, bot):
        body = json.dumps({"type": "url_verification", "challenge": "echo"}).encode()
        status, _, answer = await bot.handle_http(body, signed(body))
        assert (status, json.loads(answer), bot.connected) == (200, {"challenge": "echo"}, True)
        for headers in (
            {},
            signed(body, secret="another"),
            signed(body + b" "),
            signed(body, at=time.time() - 600),
            {"X-Slack-Request-Timestamp": "soon", "X-Slack-Signature": "v0=é"},
        ):
            assert (await bot.handle_http(body, headers))[0] == 401
        assert (await bot.handle_http(b"\xff", signed(b"\xff")))[0] == 401
        assert (await bot.handle_http(b"{", signed(b"{")))[0] == 400


async def test_socket_mode_takes_no_http_requests(bot):
    assert (await bot.handle_http(b"{}", signed(b"{}", SIGNING_SECRET)))[0] == 404


@pytest.mark.parametrize("name", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
@pytest.mark.parametrize("value", [None, "xoxb-wrong", "xoxb-…"])
async def test_a_bad_token_is_named_and_never_shown(slack, desk, name, value):
    given = slack.environment() | {name: value}
    settings = Settings(**{key.lower(): value for key, value in given.items()})
    with pytest.raises(BadInput, match=name) as refused:
        await SlackBot(desk, settings).start()
    assert "wrong" not in str(refused.value)
    assert [message for _, fine, message in await diagnose(settings) if not fine] == [
        str(refused.value)
    ]


async def test_an_outage_at_the_start_is_an_outside_failure(slack, desk, settings, monkeypatch):
    monkeypatch.setattr("bot.slack.client.diagnosis._PATIENCE", 0)
    slack.fail("auth.test", 503)
    with pytest.raises(OutsideFailure, match="could not be reached"):
        await SlackBot(desk, settings).start()


async def test_the_doctor_names_a_missing_scope(slack, settings):
    assert all(fine for _, fine, _ in await diagnose(settings))
    slack.api.scopes.remove("files:read")
    ((_, _, message),) = [found for found in await diagnose(settings) if not found[1]]
    assert "files:read" in message and "reinstall" in message


def test_the_manifest_asks_for_the_scopes_that_are_checked():
    manifest = yaml.safe_load((Path(__file__).parents[3] / "manifest.yml").read_text())
    assert manifest["oauth_config"]["scopes"]["bot"] == [*SCOPES, *OPTIONAL_SCOPES]


async def test_the_doctor_has_slack_validate_a_card(slack, settings):
    async def finding():
        return next(found[1:] for found in await diagnose(settings) if found[0] == "Slack cards")

    assert await finding() == (True, "Slack accepts a sample card.")
    slack.fail("blocks.validate", "invalid_blocks")
    assert (await finding())[0] is False
    slack.unknown.add("blocks.validate")
    fine, message = await finding()
    assert fine and "Not checked" in message
