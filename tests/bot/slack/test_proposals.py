"""Requests in plain words, which wait for a click."""

from core.theses.access import Actor

OPERATOR = Actor(name="terminal:test", operator=True)


async def test_a_line_is_added_only_on_the_click_and_only_by_a_reviewer(
    bot, qlfx, desk, ana, ben, channel, settled
):
    await ana.say("@Thesis Add a claim: Revenue grows over 5%, wrong if revenue falls", channel)
    claim = await ana.told("Add the claim", "as version 2")
    await ben.say("alert me below 120", ben.dm)
    alert = await ben.told("“Closes below $120”", "qlfx is not watched")
    assert (await desk.theses.find(OPERATOR, "qlfx")).head.number == 1

    for person, message in ((ana, claim), (ana, claim), (ben, alert)):
        await person.click(message, "Add it")
        await settled()

    head = (await desk.theses.find(OPERATOR, "qlfx")).head
    assert (head.number, head.thesis.triggers[-1].text) == (3, "Closes below $120")
    assert head.thesis.claims[-1].texts == ("Revenue grows over 5%", "revenue falls")
    await desk.theses.set_reviewers(OPERATOR, "qlfx", [ana.id], independent=False)
    await ben.click(alert, "Add it")
    await ben.told("Only its named reviewers")


async def test_a_state_is_set_under_a_card_or_by_naming_the_line(
    cards, desk, ana, ben, channel, settled
):
    await ana.say("@Thesis mark it weakened", channel, thread=cards["Services"])
    under = await ana.told("Set “Services keeps", "to weakened")
    await ben.say("mark the qlfx distributor claim as supported", ben.dm)
    named = await ben.told("Set “The largest", "to supported")
    await ben.say("mark it weakened", ben.dm)
    await ben.told("Which line of qlfx?")
    assert "Set to weakened by" not in cards["Services"].text

    await ana.click(under, "Set to weakened")
    await ben.click(named, "Set to supported")
    await settled()

    (brief,) = await desk.runs.briefs(OPERATOR)
    run = await desk.runs.get(OPERATOR, brief.id)
    assert {d.decided_by: d.verdict.status for d in run.approved} == {
        ana.id: "weakened",
        ben.id: "supported",
    }
    await ana.say("@Thesis mark it supported", channel, thread=cards["Services"])
    await ana.told("has no open card")
