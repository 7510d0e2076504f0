import asyncio
import copy

import pytest

from core.runs.review import Choice
from core.runs.run import RunState
from core.theses.access import Actor
from core.theses.thesis import Status
from tests.fakes.model import FakeModel, reading
from tests.support.company import Q1, Q3, report

TERMINAL = Actor(name="terminal:ada", operator=True)


async def head(desk):
    return (await desk.store.theses.get("qlfx")).head


async def the_run(desk):
    return (await desk.store.runs.of_thesis("qlfx"))[-1]


async def test_a_check_posts_a_summary_then_cited_cards_worst_first(slack, cards):
    assert list(cards) == ["summary", "Free cash", "Products", "Services", "The largest"]
    assert "4 claims still open. *Nothing is saved yet*" in cards["summary"].text
    assert "“The board starts paying a dividend” (not disclosed)" in cards["summary"].text
    services = cards["Services"]
    for part in ("unknown → *supported*", "$342M, from $300M", "*+14.0%*", "≥ 10%", "< 8%", "10-Q"):
        assert part in services.text
    assert services.buttons == ["Approve", "Reject", "Set state", "Wrong metric or period"]
    assert "Falsifier met: “Free cash flow is down more than 10% y/y”" in cards["Free cash"].text
    assert cards["The largest"].buttons == ["Set state", "Skip"]
    assert "out to tender" in cards["The largest"].text
    assert "342 / 300 − 1 = *+14.0%*" in slack.thread(services)[0].text


async def test_the_version_holds_what_was_approved_and_cards_say_who(
    desk, cards, ana, ben, settled
):
    await ana.click(cards["Services"], "Approve")
    await ben.click(cards["Products"], "Reject")
    await ben.click(cards["The largest"], "Set state", "Weakened")
    await settled()
    assert (await head(desk)).number == 1
    await ana.click(cards["summary"], "Approve the rest")
    await settled()
    version = await head(desk)
    assert {claim: one.status for claim, one in version.standings.items()} == {
        "services": Status.SUPPORTED,
        "distributor": Status.WEAKENED,
        "cash": Status.POSSIBLY_INVALIDATED,
    }
    assert "Approved by <@UANA>" in cards["Services"].text
    assert "Rejected by <@UBEN>" in cards["Products"].text
    assert "Set to weakened by <@UBEN>" in cards["The largest"].text
    assert not any(card.buttons for card in cards.values())
    await ana.told("Saved as version 2", "3 approved, 1 rejected")


async def test_of_racing_clicks_one_counts_and_the_other_is_told_who(
    desk, cards, ana, ben, settled
):
    seen = copy.copy(cards["Services"])
    await asyncio.gather(ana.click(seen, "Approve"), ben.click(seen, "Reject"))
    await settled()
    winner = (await the_run(desk)).delta("services").decided_by
    await (ben if winner == ana.id else ana).told("already decided", f"<@{winner}>")
    assert f"by <@{winner}>" in cards["Services"].text


async def test_a_reason_can_be_added_to_a_rejection_then_or_later(
    cards, ana, channel, settled, finish
):
    await ana.click(cards["Products"], "Reject")
    await ana.click(await ana.told("You rejected"), "Add a reason")
    await ana.submit(await ana.form(), {"Reason": "One-off freight <!channel>"})
    await settled()
    assert "“One-off freight <!channel>”" in cards["Products"].text
    await finish(cards["summary"])
    await ana.say("@Thesis reason mix, not price", channel, thread=cards["Products"])
    await settled()
    assert "“mix, not price”" in cards["Products"].text


async def test_a_stale_approval_conflicts_and_recheck_keeps_what_applies(
    slack, desk, cards, ana, channel, settled, finish
):
    await ana.click(cards["Services"], "Approve")
    await ana.click(cards["Products"], "Approve")
    await settled()
    thesis = (await head(desk)).thesis
    claims = [
        c.but(text="Products gross margin stays above 30%.") if c.id == "products-margin" else c
        for c in thesis.claims
    ]
    await desk.theses.edit(TERMINAL, "qlfx", thesis.but(claims=tuple(claims)), 1)
    await finish(cards["summary"])
    await slack.message(channel, "Version conflict", button="Re-check")
    await ana.click(await ana.told("Version conflict"), "Re-check")
    await settled()
    (reopened,) = [m for m in slack.posted(channel) if "Approve" in m.buttons]
    assert "above 30%" in reopened.text
    assert cards["summary"].buttons == []
    await ana.click(reopened, "Approve")
    await slack.message(channel, "Saved as version 3")


async def test_cancelling_closes_every_card_and_a_late_click_is_told(cards, ana, channel, settled):
    seen = copy.copy(cards["Services"])
    await ana.command("cancel", channel)
    await ana.told("is cancelled")
    await ana.click(seen, "Approve")
    await ana.told("has ended (cancelled)")
    await settled()
    assert "*Cancelled* by <@UANA>" in cards["summary"].text
    assert not any(card.buttons for card in cards.values())


async def test_claims_that_stay_as_they_were_share_one_card(
    desk, cards, check, ana, settled, finish
):
    await finish(cards["summary"])
    later = await check(report(quarter=3, operating_cash=(400, 300)))
    same = later["No change"]
    assert "Services keeps growing" in same.text and "Products gross margin" in same.text
    assert "possibly invalidated → *supported*" in later["Free cash"].text
    await ana.click(same, "⋯", "Reject this one", nth=1)
    await settled()
    await ana.click(same, "Approve")
    await settled()
    run = await the_run(desk)
    assert [run.delta(c).decision for c in ("services", "products-margin")] == [
        "approved",
        "rejected",
    ]
    assert same.buttons == []


async def test_a_newer_filing_retires_the_open_cards_that_it_decides(bot, qlfx, check):
    older = await check(Q1.read_bytes())
    newer = await check()
    assert "Retired: a newer filing" in older["Services"].text
    assert older["Services"].buttons == []
    assert "Approve" in newer["Services"].buttons


async def test_a_wrong_metric_is_corrected_and_kept_for_later_filings(
    desk, cards, ana, settled, finish
):
    before = copy.copy(cards["Services"])
    await ana.click(cards["Services"], "Wrong metric or period")
    form = await ana.form()
    await ana.submit(form, {"It means": "Revenue growth"})
    await settled()
    assert "6.7%*" in cards["Services"].text and "keeps this reading" in cards["Services"].text
    await ana.click(before, "Approve")
    await ana.told("was corrected a moment ago")
    await finish(cards["summary"])
    assert "Services" not in (await head(desk)).thesis.claim("services").test


async def test_a_formula_with_a_mistake_keeps_the_form_open(cards, ana):
    await ana.click(cards["Services"], "Wrong metric or period")
    form = await ana.form()
    label = next(label for label in form.inputs if "for the claim" in label)
    await ana.submit(form, {label: "growth(("})
    assert form.open and list(form.errors) == ["test 0"]


async def test_a_decision_made_elsewhere_shows_on_its_card(slack, desk, cards, channel):
    choice = Choice(claim="services", decision="approved")
    await desk.reviews.decide(TERMINAL, (await the_run(desk)).id, [choice])
    card = await slack.message(channel, "Approved by terminal:ada")
    assert card is cards["Services"] and card.buttons == []


async def test_a_deleted_card_that_is_still_open_comes_back(slack, cards, ana, channel, settled):
    gone = cards["Services"]
    for message in (*slack.thread(gone), gone):
        slack.delete(message)
    deletion = {"type": "message", "subtype": "message_deleted", "deleted_ts": gone.ts}
    await ana.event(deletion | {"channel": channel})
    again = await slack.message(channel, "Services keeps growing", button="Approve")
    await slack.reply(again, "Evidence for")


async def test_a_failed_run_says_why(slack, desk, cards, channel):
    run = (await the_run(desk)).ended(RunState.FAILED).but(error="The disk was full.")
    await desk.store.runs.save(run, "failed")
    await slack.message(channel, "The check failed", "The disk was full.")


async def test_a_measured_card_gets_its_chart(slack, charts, cards):
    evidence, chart = slack.thread(cards["Services"])
    assert "Evidence for" in evidence.text and chart.files[0].data.startswith(b"\x89PNG")


async def test_what_is_new_since_the_baseline_is_marked(bot, qlfx, check, finish):
    guidance = "Our largest distributor has a contract that ends in {} and is worth $90 million."
    annual = report(2024, 4, discussion=[guidance.format("December")]).replace(b"10-Q", b"10-K")
    first = await check(annual)
    await finish(first["summary"])
    risk = ("Our largest distributor may end its contract.", "It has put it out to tender.")
    second = await check(report(discussion=[guidance.format("October")], risks=[risk]))
    assert "~December~ *October*" in second["The largest"].text
    assert "*Risk factor added:* Our largest distributor may" in second["summary"].text


async def test_guidance_that_was_quietly_changed_is_on_a_measured_card(bot, qlfx, check):
    guidance = "We expect capital expenditures, which reduce free cash flow, of ${} million."
    await check(report(quarter=1, discussion=[guidance.format(130)]))
    second = await check(report(discussion=[guidance.format(190)]))
    assert "~$130~ *$190*" in second["Free cash"].text


class TestWithAModel:
    @pytest.fixture
    def model(self):
        said = "The largest distributor will put its contract out to tender."
        written = {"passages": [1], "answered": True, "text": said}
        with FakeModel(Reading=reading("weakened", [1], said), Reply=written) as model:
            yield model

    @pytest.fixture
    def environment(self, model):
        return model.env

    async def test_its_verdicts_and_answers_say_who_wrote_them(self, slack, cards, ana, channel):
        card = cards["The largest"]
        for part in ("unknown → *weakened*", "distributor will put", "read by a model"):
            assert part in card.text
        assert card.buttons == ["Approve", "Reject", "Set state"]
        await ana.say("@Thesis what will the distributor do?", channel, thread=card)
        await slack.reply(card, "distributor will put", "Written by a model")


@pytest.mark.parametrize("finished", [False, True])
async def test_a_retired_card_gets_its_buttons_back(
    desk, slack, cards, check, ana, channel, settled, finished, finish
):
    later = await check(Q3)
    assert "Retired" in cards["Free cash"].text and not cards["Free cash"].buttons
    if finished:
        await finish(cards["summary"])
    await ana.click(later["summary"], "Cancel check")
    await settled()
    card = await slack.message(channel, "Falsifier met", button="Approve")
    assert ("Open again, in run" in cards["Free cash"].text) == finished
    await ana.click(card, "Approve")
    await finish(await slack.message(channel, button="Approve the rest"))
    assert (await head(desk)).status("cash") is Status.POSSIBLY_INVALIDATED
