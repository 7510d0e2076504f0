"""Triggers, targets and the picker, as a channel sees them."""

import pytest

from core.theses.access import Actor
from tests.support.company import Q2
from tests.support.people import upload
from tests.support.watched import FILE


@pytest.fixture
async def saved(bot, desk, slack, ana, channel, settled):
    await desk.filings.add(Actor(name=ana.id, channel=channel), upload())
    await ana.upload("qlfx.yaml", FILE, channel, "@Thesis add")
    await settled()
    return next(one for one in slack.posted(channel) if "saved version 1" in one.text)


@pytest.fixture
async def posts(saved, slack, ana, channel, settled):
    """The summary and the cards, found by words of their first line."""
    before = len(slack.posted(channel))
    await ana.upload("10-q.html", Q2.read_bytes(), channel, "@Thesis check qlfx")
    await settled()
    posted = slack.posted(channel)[before:]
    return lambda words: next(one for one in posted if words in titles(one))


def titles(message):
    first = message.text.split("\n")[0]
    return message.text if "To read" in first else first


async def test_the_saved_message_gives_kinds_values_and_coverage(saved):
    assert (
        "Target. Read as: Operating margin ≥ 25%, by FY27. Today: 19.2% in Q2 FY25." in saved.text
    )
    assert saved.text.count("Already met") == 1
    assert "Thesis watches 6 of these 10 by itself." in saved.text
    assert saved.buttons.count("Pick a test") == 4


async def test_the_picker_makes_a_version_and_shows_todays_value(
    saved, slack, ana, channel, settled
):
    await ana.click(saved, "Pick a test")
    form = await ana.form()
    typed = {"Measure": "Services revenue: $342M", "Level or growth": "growth"}
    await ana.submit(form, typed | {"Threshold": "a lot"})
    assert "one number" in form.errors["threshold"]

    await ana.submit(form, {"Threshold": "10%"})
    await settled()

    again = next(one for one in slack.posted(channel) if "saved version 2" in one.text)
    assert (
        "spinning*\n↳ Figure. Read as: Services revenue growth y/y ≥ 10%. Today: +14" in again.text
    )
    await ana.click(again, "Pick a test", nth=1)
    await ana.submit(await ana.form(), {"Or": ["I will judge"]})
    await settled()
    last = next(one for one in slack.posted(channel) if "saved version 3" in one.text)
    assert "trigger\n↳ Manual. You judge this one." in last.text


async def test_a_met_trigger_is_red_in_the_summary_on_its_card_and_on_home(posts, ana, settled):
    summary, card = posts("QLFX"), posts("Free cash flow")
    assert summary.content["text"].startswith("*QLFX* 🔴 *Trigger met:* Free cash flow is down")
    assert card.text.startswith("🔴") and "*Trigger met*" in card.text
    assert "Trigger < −10%: *met*" in card.text
    assert "trigger untested: *needs reading*" in posts("distributor").text

    await ana.click(posts("distributor"), "Set state", "Not met")
    await ana.click(summary, "Approve the rest")
    await settled()

    assert "Set to not met by" in posts("distributor").text
    home = (await ana.home()).text
    assert "🔴 Free cash flow is down more than 10% y/y  ·  trigger met" in home
    assert "possibly invalidated" not in home


async def test_a_targets_card_shows_progress_and_asks_nothing(posts):
    card = posts("Operating margin")
    assert "*behind pace*" in card.text and "Target: 25%, due FY27" in card.text
    assert "it needs +2.3 points a year" in card.text and card.buttons == []
    assert "*Behind pace:* “Operating margin reaches 25% by FY27”" in posts("QLFX").text


async def test_what_is_yours_is_named_and_can_be_set_at_any_time(posts, desk, ana, settled, finish):
    summary = posts("QLFX")
    assert "2 are yours to watch" in summary.text
    await finish(summary)
    await settled()

    await ana.click(summary, "Set a state", "Set to met: Stock breaks")
    await settled()

    head = (await desk.theses.find(Actor(name=ana.id), "qlfx")).head
    assert (head.number, head.status("stop").met, head.standings["stop"].citations) == (3, True, ())


async def test_a_triggers_reading_is_corrected_like_any_other(posts, ana, settled):
    await ana.click(posts("Gross margin"), "Wrong metric or period")
    form = await ana.form()
    await ana.submit(form, {"Or a formula for the trigger": 'gross_margin("Products") < 45%'})
    await settled()

    assert "*Trigger met*" in posts("Gross margin").text


async def test_saving_asks_who_a_group_is(bot, slack, ana, channel, settled):
    thesis = b"ticker: QLFX\nclaims:\n  - claim: Customers capex keeps growing\n"
    await ana.upload("qlfx.yaml", thesis, channel, "@Thesis add")
    await ana.click(await slack.message(channel, "Who is meant by “customers”?"), "Name them")
    await ana.submit(await ana.form(), {"Tickers": "VXHQ, MYWQ"})
    await slack.message(channel, "saved version 2", "Read as: Customers capex growth y/y > 0%")
