"""Enterprise Grid: a sister workspace's people are colleagues, and other organisations' are not."""

import pytest

from tests.fakes.slack.workspace import ENTERPRISE, SISTER


@pytest.fixture(params=["with users:read", "without"])
def slack(slack, request):
    slack.enterprise = ENTERPRISE
    if request.param == "without":
        slack.api.scopes.remove("users:read")
    return slack


@pytest.fixture
def sam(slack, channel):
    slack.channels[channel].members.add("USAM")
    return slack.person("USAM", team=SISTER)


async def test_a_sister_workspaces_colleague_clicks_writes_and_asks(slack, cards, sam, channel):
    await sam.click(cards["Services"], "Approve")
    await slack.message(channel, "Approved by <@USAM>")
    await sam.command("new acme", channel)
    await sam.submit(await sam.form(), {"Claims": "Pricing holds"})
    await slack.message(channel, "saved version 1")
    for where in (channel, sam.dm):
        await sam.say("@Thesis list", where)
        await sam.told("QLFX")


async def test_in_a_shared_channel_the_colleague_decides_and_the_outsider_cannot(
    slack, bot, sam, channel, qlfx, check
):
    broker = slack.person("UBROKER", team="TBROKER")
    slack.channels[channel].members.add(broker.id)
    slack.channels[channel].shared = True
    cards = await check()
    await broker.click(cards["Services"], "Approve")
    await broker.told("own people")
    for where in (channel, broker.dm):
        await broker.say("@Thesis list", where)
        await broker.told("own people")
    await sam.click(cards["Services"], "Approve")
    await slack.message(channel, "Approved by <@USAM>")
