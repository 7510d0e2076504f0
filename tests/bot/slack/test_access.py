"""Who may see and decide what."""

import pytest

from bot.slack.client import directory
from tests.support.company import Q2

OPTIONAL = ("conversations.info", "conversations.members", "users.conversations")


async def test_somebody_who_only_previews_the_channel_cannot_decide(slack, cards, channel):
    cat = slack.person("UCAT")
    await cat.click(cards["Services"], "Approve")
    await cat.told("Only members of its channel")
    slack.channels[channel].members.add(cat.id)
    await cat.click(cards["Services"], "Approve")
    await slack.message(channel, "Approved by <@UCAT>")


async def test_another_organisations_people_are_refused(slack, cards, channel, settled):
    guest = slack.person("UGUEST", team="TBROKER")
    slack.channels[channel].members.add(guest.id)
    slack.channels[channel].shared = True
    await guest.click(cards["Services"], "Approve")
    await guest.told("own people")
    await guest.upload("q2.html", Q2.read_bytes(), channel, "@Thesis check")
    await guest.told("own people")
    await guest.upload("q2.html", Q2.read_bytes(), channel)
    await settled()
    assert "Approve" in cards["Services"].buttons and len(guest.private) == 2


async def test_named_reviewers_alone_decide_and_edit(slack, cards, ana, ben, channel):
    await ana.command("reviewers <@UBEN|ben>", channel)
    await slack.message(channel, "reviewers of *qlfx* are <@UBEN>")
    await ana.told("You left yourself out")
    await ana.click(cards["Services"], "Approve")
    await ana.told("Only its named reviewers")
    await ana.command("edit", channel)
    await ana.told("Only its named reviewers")
    await ben.click(cards["Services"], "Approve")
    await slack.message(channel, "Approved by <@UBEN>")


async def test_the_author_can_be_kept_from_deciding(slack, cards, ana, channel):
    await ana.command("reviewers", channel)
    await ana.click(await ana.told("members of <#CDESK>"), "Change")
    await ana.submit(await ana.form(), {"Independent review": ["author"]})
    await ana.click(cards["summary"], "Approve the rest")
    await ana.told("You wrote qlfx")


@pytest.mark.parametrize("unknown", [(), OPTIONAL])
async def test_a_private_channels_thesis_shows_nowhere_else(
    slack, bot, add_thesis, check, ana, ben, channel, settled, unknown
):
    slack.unknown.update(unknown)
    secret = slack.channel("CSECRET", ana, private=True)
    await add_thesis()
    cards = await check(where=secret)
    run = cards["summary"].text.split("`")[1]
    for person, where in ((ben, channel), (ben, ben.dm), (ana, channel)):
        for command in (
            "list",
            "runs",
            "show qlfy",
            "history qlfx",
            "export qlfx",
            f"cancel {run}",
        ):
            await person.command(command, where)
        await person.say("@Thesis what about the Quillfeather distributor?", where)
    await ben.home()
    await settled()
    said = [m.text for m in (*ana.private, *ben.private, *slack.posted(channel))]
    for text in (*said, slack.homes[ben.id].text):
        assert "QLFX" not in text and "tender" not in text and "mean qlfx" not in text
    assert "QLFX" in (await ana.home()).text
    await ana.click(cards["Services"], "Approve")
    await slack.message(secret, "Approved by <@UANA>")


async def test_a_channel_made_private_takes_its_theses_with_it(
    slack, bot, qlfx, channel, monkeypatch
):
    monkeypatch.setattr(directory, "FRESH_SECONDS", 0)
    cat = slack.person("UCAT")
    assert "QLFX" in (await cat.home()).text
    slack.channels[channel].private = True
    assert "QLFX" not in (await cat.home()).text


async def test_whoever_leaves_a_private_channel_loses_its_theses(
    slack, bot, add_thesis, ana, settled
):
    secret = slack.channel("CSECRET", ana, private=True)
    await add_thesis(secret, private=True)
    assert "QLFX" in (await ana.home()).text
    slack.channels[secret].members.remove(ana.id)
    await ana.event({"type": "member_left_channel", "user": ana.id, "channel": secret})
    await settled()
    assert "QLFX" not in (await ana.home()).text


async def test_a_thesis_written_in_a_dm_is_its_authors_alone(bot, ana, ben):
    await ana.command("new qlfx", ana.dm)
    await ana.submit(await ana.form(), {"Claims": "Pricing holds"})
    await ana.told("saved version 1")
    assert "QLFX" in (await ana.home()).text
    assert "QLFX" not in (await ben.home()).text
