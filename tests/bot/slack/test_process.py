"""The real `thesis serve`, killed at the worst moments."""

import copy
import re

import pytest

from tests.fakes.slack.process import Server
from tests.fakes.slack.workspace import APP_TOKEN, BOT_TOKEN
from tests.support.company import Q2, THESIS


@pytest.fixture
def minute():
    return 60


@pytest.fixture
async def server(slack, tmp_path):
    async with Server(slack, tmp_path) as server:
        yield server
    assert slack.doubled() == []
    assert "Traceback" not in server.log
    assert BOT_TOKEN not in server.log and APP_TOKEN not in server.log


def states(shown):
    return {claim["id"]: claim["status"] for claim in shown["claims"]}


async def test_apples_quarter_is_reviewed_across_a_kill(slack, server, channel, ana, ben, shared):
    await server.thesis("add", shared / "theses" / "aapl.yaml")
    await server.start()
    name = "aapl-10-q-2025-08-01.html"
    await ana.upload(name, (shared / "filings" / name).read_bytes(), channel, "@Thesis check aapl")

    def card(*words, button="Approve"):
        return slack.message(channel, *words, button=button)

    growth = await card("Services keeps compounding", "13.3%", "*supported*")
    margin = await card("Services GM", "75.6%", "*supported*")
    china = await card("Greater China is growing", "4.4%", "*supported*")
    products = await card("Products gross margin is flat", "*weakened*")
    cash = await card("FCF keeps growing", "14.9%", "*possibly invalidated*", "Falsifier met")
    lines = ("Tariffs do not dent", "Apple keeps the right", "Google keeps paying")
    reading = await card(*lines, "tariffs", button="Skip")
    epic = sorted(lines, key=reading.text.index).index("Apple keeps the right")
    summary = slack.posted(channel)[0]
    assert slack.posted(channel)[1] is cash
    await slack.reply(cash, "Evidence for", "operating activities")

    await ana.click(growth, "Approve")
    await slack.message(channel, "Services keeps compounding", "Approved by <@UANA>")
    assert "Nothing is saved yet" in summary.text
    await server.kill()
    await server.start()

    for approved in (margin, cash, products):
        await ben.click(approved, "Approve")
    await ben.click(china, "Reject")
    seen = copy.copy(reading)
    await ana.click(seen, "Set state", "Possibly invalidated", nth=epic)
    for other in {0, 1, 2} - {epic}:
        await ana.click(seen, "Skip", nth=other)
    await slack.message(channel, "Saved as version 2")
    await slack.wait_for(lambda: not any(message.buttons for message in slack.posted(channel)))

    shown = await server.thesis("show", "aapl")
    assert shown["version"] == 2
    assert {claim.removeprefix("aapl-q3-"): state for claim, state in states(shown).items()} == {
        "services-growth": "supported",
        "services-gm": "supported",
        "china-growth": "unknown",
        "products-gm-bps": "weakened",
        "fcf-growth": "possibly_invalidated",
        "tariffs": "unknown",
        "epic": "possibly_invalidated",
        "google-deal": "unknown",
    }


async def test_nothing_acknowledged_is_lost_or_doubled_by_a_kill(slack, server, channel, ana):
    await server.thesis("add", THESIS)
    await server.start()
    server.kill_after_ack()
    await ana.upload(Q2.name, Q2.read_bytes(), channel, "@Thesis check qlfx")
    await server.died()

    # Between a post and its record.
    server.kill_at(lambda call: "Free cash flow" in call.args.get("text", ""))
    await server.start()
    await server.died()
    await server.start()
    services = await slack.message(channel, "Services keeps growing", button="Approve")
    summary = await slack.message(channel, "the last decision", button="Approve the rest")

    server.kill_after_ack()
    await ana.click(services, "Reject")
    await server.died()
    await server.start()
    await ana.click(summary, "Approve the rest")
    await ana.click(await slack.message(channel, "To read", button="Skip"), "Skip")
    await slack.message(channel, "Saved as version 2", "2 approved, 1 rejected")
    await server.idle()

    assert not any(message.buttons for message in slack.posted(channel))
    assert sum("Free cash flow keeps" in message.text for message in slack.posted(channel)) == 1
    assert sum("Run `" in message.text for message in slack.posted(channel)) == 1
    shown = await server.thesis("show", "qlfx")
    assert (shown["version"], states(shown)["services"]) == (2, "unknown")
    assert await server.stop() == 0


async def test_over_http_the_terminals_decisions_show_in_the_channel(slack, tmp_path, channel, ana):
    async with Server(slack, tmp_path, http=True) as server:
        await server.thesis("add", THESIS)
        await server.start()
        await ana.upload(Q2.name, Q2.read_bytes(), channel, "@Thesis check qlfx")
        services = await slack.message(channel, "Services keeps growing", button="Approve")
        await slack.message(channel, "the last decision")
        await ana.click(services, "Approve")
        await slack.message(channel, "Approved by <@UANA>")
        run = re.search(r"Run `(\w+)`", slack.posted(channel)[0].text)[1]
        await server.thesis("review", run, "--reject-all")
        await slack.message(channel, "Free cash flow", "Rejected by terminal")
        await slack.message(channel, "Saved as version 2")
