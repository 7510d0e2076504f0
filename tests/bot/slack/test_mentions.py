"""The ways in which a channel first meets the bot, and in which a mention can arrive."""

import pytest

from bot.slack.client.diagnosis import OPTIONAL_SCOPES, diagnose
from tests.fakes.slack.workspace import BOT_USER
from tests.support.company import Q2, THESIS
from tests.support.people import OPERATOR


async def test_the_mention_that_invites_the_bot_is_answered_with_its_file(slack, bot, ana):
    new = slack.channel("CNEW", ana, bot=False)
    await ana.upload("qlfx.yaml", THESIS.read_bytes(), new, "@Thesis add")
    await slack.message(new, "saved version 1")
    await ana.say("@Thesis list", slack.channel("CNEWER", ana, bot=False))
    await ana.told("QLFX")


async def test_a_mention_that_comes_as_two_events_is_answered_once(bot, ana, channel, settled):
    await ana.upload("qlfx.yaml", THESIS.read_bytes(), channel, "@Thesis add")
    await settled()
    await ana.say("@Thesis list", channel)
    await settled()
    assert ["QLFX" in message.text for message in ana.private] == [True]


async def test_a_channel_is_greeted_once(slack, bot, ana, ben, channel, settled):
    new = slack.channel("CNEW", ana, bot=False)
    await ben.event({"type": "member_joined_channel", "user": ben.id, "channel": channel})
    for _ in range(2):
        slack.channels[new].members.discard(BOT_USER)
        await ana.invite(new)
        await settled()
    (greeting,) = slack.posted(new)
    assert slack.posted(channel) == []
    await ana.click(greeting, "New thesis")
    assert "Claims" in (await ana.form()).inputs


async def test_a_mention_added_by_an_edit_is_answered_once(slack, bot, qlfx, ana, channel, settled):
    upload = await ana.upload("q2.html", Q2.read_bytes(), channel, "check")
    await ana.told("Check a thesis against")
    await ana.edit(upload, "@Thesis check")
    await slack.message(channel, "Services keeps growing", button="Approve")
    await ana.edit(upload, "@Thesis check qlfx")
    await settled()
    assert len(ana.private) == 1


async def test_a_nameless_channel_is_read_as_the_domain_that_was_typed(
    slack, desk, bot, ana, ben, channel, settled
):
    slack.channel("CMACRO", ben, bot=False)
    slack.channel("CSECRET", ben, private=True)
    await ana.command("believe Rates bite <#CSECRET>", channel)
    await ana.told("will not tell Thesis its name")
    await ana.command("believe Rates bite <#CMACRO> <#CDESK|>", channel)
    await settled()
    (principle,) = (await desk.beliefs.view(OPERATOR)).visible.principles
    assert (principle.text, principle.domains) == ("Rates bite", ("macro", "desk"))


@pytest.mark.parametrize("private", [False, True])
async def test_unarchiving_a_channel_brings_what_waited(slack, bot, add_thesis, ana, private):
    room = slack.channel("COLD", ana, private=private)
    await add_thesis(room, private=private)
    slack.channels[room].archived = True
    await ana.command("archive qlfx", ana.dm)
    await ana.told("Unarchive it")
    await ana.unarchive(room)
    await slack.message(room, "is archived, with its history", timeout=10)


async def test_an_older_installation_works_and_hears_what_a_reinstall_adds(
    slack, settings, serving, qlfx, check, ana, channel
):
    slack.api.scopes -= set(OPTIONAL_SCOPES)
    slack.events -= {"app_mention", "group_unarchive"}
    findings = await diagnose(settings)
    assert all(fine for _, fine, _ in findings)
    assert all(word in str(findings) for word in ("reinstall would add", *OPTIONAL_SCOPES))
    async with serving() as bot:
        await ana.click((await check())["Services"], "Approve")
        await slack.message(channel, "Approved by <@UANA>")
        assert bot.errors == {}
