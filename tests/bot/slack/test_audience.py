"""Evidence keeps its audience, and can be withdrawn, as people in Slack meet it."""

import pytest

from bot.slack.client import directory
from core.beliefs.file import new_principle
from core.beliefs.graph import Beliefs
from tests.support.company import marked
from tests.support.folders import files_with
from tests.support.people import OPERATOR

WORD = "Zanzibarcompany"
SECRET = marked(WORD)


def shown(slack, channel):
    """Every message in the channel and its threads, as it stands now."""
    return "\n".join(message.text for message in slack.channels[channel].messages)


@pytest.mark.parametrize("where", ["dm", "private channel"])
async def test_a_private_upload_waits_for_its_owner_across_a_restart(
    slack, serving, qlfx, check, ana, ben, channel, settled, where
):
    place = ana.dm if where == "dm" else slack.channel("CSECRET", ana, private=True)
    async with serving():
        await ana.upload(f"{WORD}.html", SECRET, place, "@Thesis check qlfx")
        asked = await ana.told("to people who cannot see it here")
        await settled()
    assert not slack.posted(channel)

    async with serving():
        await ana.click(asked, "Share it")
        summary = await slack.message(channel, button="Cancel check")
        await settled()
        assert WORD in shown(slack, channel)
        later = await check(marked("Northwind", 3))
        assert WORD in later["The largest"].text

        await ben.click(summary, "Cancel check")
        await settled()
        await ben.say("@Thesis what about the distributor?", channel)
        await settled()
    assert WORD not in shown(slack, channel) and "not shared here" in summary.text


async def test_keeping_it_private_starts_nothing(slack, bot, desk, qlfx, ana, channel):
    await ana.upload("note.html", SECRET, ana.dm, "check qlfx")
    await ana.click(await ana.told("Share it?"), "Keep it private")
    await ana.told("Nothing was shared")
    assert not await desk.filings.held(OPERATOR) and not slack.posted(channel)


async def test_only_whoever_uploaded_a_file_can_share_it(slack, bot, qlfx, ana, ben):
    secret = slack.channel("CSECRET", ana, ben, private=True)
    await ana.upload("note.html", SECRET, secret)
    await ben.say("@Thesis check qlfx", secret, thread=slack.channels[secret].messages[0])
    await ben.told("Only the person who uploaded it")


async def test_an_update_memo_asks_before_it_quotes_a_dms_file(slack, bot, qlfx, ana, channel):
    await ana.upload("note.html", SECRET, ana.dm, "memo qlfx")
    await ana.click(await ana.told("Share it?"), "Share it")
    await slack.message(channel, "Update memo")


async def test_uploads_follow_a_channel_that_turns_private(
    slack, bot, cards, add_thesis, ana, channel, settled
):
    cat = slack.person("UCAT")
    other = slack.channel("COTHER", cat)
    await add_thesis(other, id="ours")
    await cat.command("filings", other)
    await cat.told("1 filing")
    await ana.make_private(channel)
    await settled()
    await cat.say("@Thesis what about the QLFX distributor?", other)
    await cat.told("No filing of QLFX is held")


async def test_cards_elsewhere_stop_quoting_a_channel_that_turns_private(
    slack, bot, qlfx, ana, channel, settled
):
    research = slack.channel("CRESEARCH", ana)
    await ana.upload("note.html", SECRET, research, "@Thesis check qlfx")
    await slack.message(channel, button="Cancel check")
    await settled()
    assert WORD in shown(slack, channel)

    await ana.make_private(research)
    await settled()
    assert WORD not in shown(slack, channel)


async def test_a_memo_cannot_be_approved_once_its_source_is_taken_back(
    slack, bot, qlfx, ana, ben, channel, settled
):
    await ana.upload("note.html", SECRET, ana.dm, "check qlfx")
    await ana.click(await ana.told("Share it?"), "Share it")
    summary = await slack.message(channel, button="Cancel check")
    await ben.command("memo QLFX Services revenue grows at least 10% y/y", channel)
    memo = await slack.message(channel, button="Request changes")
    await ben.click(summary, "Cancel check")
    await settled()

    await ben.click(memo, "Approve")
    await ben.told("not shared")


@pytest.mark.parametrize("company", ["another organisation", "a guest"])
async def test_a_channel_with_company_gets_only_its_own_theses(
    slack, bot, desk, qlfx, ana, ben, settled, company
):
    principle = new_principle(f"Services revenue grows, says {WORD}.", [], anchor=True)
    await desk.beliefs.add(OPERATOR, Beliefs(principles=(principle,)))
    is_guest = company == "a guest"
    gus = slack.person("UGUS", guest="single") if is_guest else slack.person("UGUS", "TBROKER")
    mixed = slack.channel("CMIXED", ana, gus)
    slack.channels[mixed].shared = not is_guest

    await ana.command("new acme", mixed)
    await ana.submit(await ana.form(), {"Claims": "Services revenue grows at least 10% y/y"})
    await settled()
    for command in ("why Will Services revenue grow?", "list", "show qlfx", "beliefs export"):
        await ana.command(command, mixed)
    await ana.command("believe Margins revert", mixed)
    await ana.told("not shown or written where a guest")
    await settled()

    said = shown(slack, mixed) + "".join(message.text for message in ana.private)
    assert "ACME" in said and "QLFX" not in said and "qlfx/" not in said and WORD not in said
    assert "QLFX" in (await ana.home()).text


async def test_a_guest_sees_only_their_own_channels_theses_anywhere(
    slack, bot, desk, cards, add_thesis, ana, settled, monkeypatch
):
    monkeypatch.setattr(directory, "FRESH_SECONDS", 0)
    principle = new_principle(f"Services revenue grows, says {WORD}.", [], anchor=True)
    await desk.beliefs.add(OPERATOR, Beliefs(principles=(principle,)))
    gus = slack.person("UGUS", guest="multi")
    await add_thesis(slack.channel("CTHEIRS", ana, gus), id="acme", ticker="ACME", title="Acme")

    for silent in ((), ("users.info", "users.list")):
        slack.unknown.update(silent)
        for command in ("list", "runs", "filings", "beliefs", "why Will Services grow?"):
            await gus.command(command, gus.dm)
        await settled()
        said = (await gus.home()).text + shown(slack, gus.dm)
        said += "".join(message.text for message in gus.private)
        assert "ACME" in said and "QLFX" not in said and WORD not in said


async def test_withdrawing_redraws_the_cards_and_history_says_so(
    slack, bot, desk, qlfx, check, ana, ben, channel, settled
):
    cards = await check(SECRET)
    await ana.click(cards["The largest"], "Set state", "Weakened")
    await ana.click(cards["summary"], "Approve the rest")
    await settled()
    later = await check(marked("Northwind", 3))
    assert WORD in later["The largest"].text
    (_, secret) = await desk.filings.held(OPERATOR)
    await ben.command(f"filings --remove {secret.short_id}", channel)
    await ben.told("Only the person who uploaded")

    await ana.command("filings qlfx", channel)
    await ana.click(await ana.told("2 filings"), "Remove", nth=1)
    await ana.told("is withdrawn", "stay")
    await ben.command("history", channel)
    await slack.message(channel, "A source was withdrawn by <@UANA>", "weakened")
    await settled()

    assert WORD not in shown(slack, channel) and files_with(desk.store.home, WORD) == []
    assert "has been withdrawn" in cards["Free cash"].text
    assert "Approved by <@UANA>" in cards["Free cash"].text
    assert "Northwind" in later["The largest"].text and later["The largest"].buttons
