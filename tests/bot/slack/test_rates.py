"""Slack's rate limits: that the fake holds to them, and what the bot does within them."""

from collections import Counter

import aiohttp
import pytest

from bot.slack.blocks import section
from bot.slack.client import pace
from bot.slack.client.api import Busy, SlackApi
from bot.slack.delivery import clicks
from bot.slack.delivery.messages import Message, Rank, Upload
from core.store.outbox import Place
from tests.bot.slack.test_outbox import emptied, note, outbox, running, texts  # noqa: F401
from tests.fakes.slack import rates
from tests.fakes.slack.server import Call
from tests.fakes.slack.workspace import BOT_TOKEN

# ruff: noqa: F811

in_real_time = pytest.mark.parametrize("minute", [60])


def click(slack, outbox, person, message):
    url = person._response_url(message.channel, message)
    outbox.clicked(Place(message.channel, message.ts), url)


async def posted(slack, outbox, ana, count):
    """So many messages, a few to each channel, so that none has to wait."""
    notes = [note(f"m{n}", channel=f"C{n // 10}") for n in range(count)]
    for name in {one.channel for one in notes}:
        slack.channel(name, ana)
    await outbox.send(*notes)
    await emptied(outbox)
    return notes


def reworded(message, text="edited", **more):
    return message.but(blocks=[section(text)], **more)


def test_the_fake_takes_fifty_edits_a_minute_from_the_whole_workspace():
    limits = rates.Rates(60)
    edits = [Call("chat.update", {"channel": f"C{n}"}, 1000 + n / 2) for n in range(51)]
    assert [limits.retry_after(call) for call in edits] == [None] * 50 + ["35"]
    assert limits.retry_after(Call("chat.postMessage", {"channel": "C1"}, 1026)) is None
    assert limits.retry_after(Call("chat.update", {}, 1060)) is None


def test_the_fake_takes_a_burst_in_a_channel_and_then_a_post_or_a_file_a_second():
    limits = rates.Rates(60)

    def post(channel, at):
        return limits.retry_after(Call("chat.postMessage", {"channel": channel}, at))

    assert [post("C1", 1000) for _ in range(rates.BURST + 1)] == [None] * rates.BURST + ["1"]
    assert limits.retry_after(Call(pace.SHARE, {"channel_id": "C1"}, 1000)) == "1"
    assert [post("C2", 1000), post("C1", 1001), post("C1", 1001)] == [None, None, "1"]


@in_real_time
async def test_the_bot_stops_at_a_limit_and_one_that_is_restarted_is_stopped_by_slack(slack):
    async with aiohttp.ClientSession() as session:
        first, second = (SlackApi(session, f"{slack.url}/api/", BOT_TOKEN, Counter()) for _ in "ab")
        for _ in range(20):
            await first.call("users.list")
        for api, refusals in ((first, 0), (second, 1), (second, 1)):
            with pytest.raises(Busy) as busy:
                await api.call("users.list")
            assert busy.value.seconds > 30 and len(slack.rates.refused) == refusals
        await second.call("auth.test")


@pytest.mark.parametrize("minute", [1.5])
async def test_a_rush_of_posts_files_and_edits_meets_no_429(slack, outbox, ana):
    notes = await posted(slack, outbox, ana, 60)
    files = [Upload(key=f"f{n}", channel="CDESK", name="a", title="A", data=b"1") for n in range(9)]
    await outbox.send(*map(reworded, notes), *(note(f"n{n}") for n in range(20)), *files)
    await emptied(outbox)
    assert len(slack.called("chat.update")) == 60 and len(texts(slack)) == 29
    assert slack.rates.refused == []


@in_real_time
async def test_evidence_leaves_room_for_a_card_that_comes_later(slack, outbox):
    replies = (note(f"reply {n}", parent="a", rank=Rank.EVIDENCE) for n in range(20))
    await outbox.send(note("a"), *replies)
    await slack.wait_for(lambda: len(texts(slack)) >= 7)
    await outbox.send(*(note(f"late {n}") for n in range(5)))
    await slack.message("CDESK", "late 4")
    assert len(texts(slack)) < 20 and slack.rates.refused == []


@pytest.mark.parametrize("minute", [12])
async def test_at_the_limit_a_card_with_refused_blocks_still_goes_in_short(slack, outbox):
    for _ in range(pace.CHANNEL[1]):
        outbox._courier._api.pace.spend(pace.POST, "CDESK")
    slack.fail("chat.postMessage", "msg_blocks_too_long")
    await outbox.send(Message(key="a", channel="CDESK", blocks=[section("gist"), section("more")]))
    await emptied(outbox)
    assert texts(slack) == ["gist"]


@pytest.mark.parametrize("minute", [6000])
async def test_minor_edits_leave_room_for_others_and_those_for_a_click(slack, outbox, ana):
    def edits():
        return Counter(call.args["text"] for call in slack.called("chat.update"))

    *notes, last = await posted(slack, outbox, ana, 41)
    await outbox.send(*(reworded(one, "progress", minor=True) for one in notes[:20]))
    await slack.wait_for(lambda: edits()["progress"] == 11)
    await outbox.send(*(reworded(one, "card") for one in notes[20:]))
    await slack.wait_for(lambda: edits()["card"] == 6)

    slack.fail("response_url", 404)
    click(slack, outbox, ana, *slack.posted(last.channel))
    await outbox.send(reworded(last, "clicked"))
    await slack.message(last.channel, "clicked")
    assert edits() == {"progress": 11, "card": 6, "clicked": 1}


async def test_a_429_on_edits_holds_up_neither_a_click_nor_a_post(slack, cards, bot, ana):
    slack.rates.close(Call("chat.update", {}, slack.calls[-1].at), 600)
    await ana.click(cards["Services"], "Approve")
    await slack.wait_for(lambda: bot.errors["ratelimited"])
    await ana.click(cards["Products"], "Reject")
    await slack.message("CDESK", "Products gross margin", "Rejected by <@UANA>")
    await ana.command("history qlfx", "CDESK")
    await slack.wait_for(lambda: slack.posted("CDESK")[-1] not in cards.values())
    assert "Approved by <@UANA>" in cards["Services"].text and cards["Services"].key
    assert len(slack.rates.refused) == 1


@in_real_time
async def test_a_429_on_posts_holds_up_no_edit_in_that_channel(slack, outbox):
    await outbox.send(note("a"))
    await emptied(outbox)
    slack.rates.close(slack.calls[-1], 600)
    await outbox.send(note("b"))
    await slack.wait_for(lambda: slack.rates.refused)
    await outbox.send(note("a", "edited"))
    await slack.wait_for(lambda: texts(slack) == ["edited"])


async def test_a_decision_costs_one_chat_update_and_stores_no_url(
    slack, desk, cards, ana, settled, caplog
):
    before = len(slack.called("chat.update"))
    await ana.click(cards["Services"], "Approve")
    await settled()
    assert not cards["Services"].buttons
    assert [call.args["ts"] for call in slack.called("chat.update")[before:]] == [
        cards["summary"].ts
    ]
    rows = [tuple(r) for t in ("inbox", "outbox") for r in await desk.db.all(f"SELECT * FROM {t}")]
    assert "/respond/" not in f"{rows} {caplog.text}"


@pytest.mark.parametrize("fault", [404, 429, 500, "lost"])
async def test_if_the_response_url_fails_the_edit_goes_by_chat_update(slack, outbox, ana, fault):
    await outbox.send(note("a"))
    click(slack, outbox, ana, await slack.message("CDESK", "a"))
    slack.fail("response_url", fault)
    await outbox.send(note("a", "decided"))
    await emptied(outbox)
    assert texts(slack) == ["decided"]
    assert [len(slack.called(way)) for way in ("response_url", "chat.update")] == [1, 1]


@pytest.mark.parametrize(("lasts", "by_url"), [(60, 3), (0, 0)])
async def test_a_response_url_is_used_a_few_times_and_not_once_it_is_old(
    slack, outbox, ana, monkeypatch, lasts, by_url
):
    monkeypatch.setattr(clicks, "_SECONDS", lasts)
    await outbox.send(note("a"))
    click(slack, outbox, ana, await slack.message("CDESK", "a"))
    for text in "12345":
        await outbox.send(note("a", text))
        await emptied(outbox)
    assert (texts(slack), len(slack.called("response_url"))) == (["5"], by_url)


async def test_a_clicked_card_that_was_deleted_is_posted_again(slack, outbox, ana):
    await outbox.send(note("a", keep=True))
    card = await slack.message("CDESK", "a")
    await emptied(outbox)
    click(slack, outbox, ana, card)
    slack.delete(card)
    await outbox.send(note("a", "corrected", keep=True))
    await emptied(outbox)
    assert texts(slack) == ["corrected"]


async def test_a_click_does_not_wait_for_the_limit_on_asking_about_channels(
    slack, cards, bot, ana, monkeypatch
):
    monkeypatch.setattr("bot.slack.client.directory.FRESH_SECONDS", 0)
    monkeypatch.setattr("bot.slack.client.directory._PATIENCE", 600)
    bot._api.pace.pause("conversations.info", "", 300)
    await ana.click(cards["Services"], "Approve")
    await slack.message("CDESK", "Services keeps growing", "Approved by <@UANA>", timeout=20)
