import asyncio

import pytest

from core.errors import BadInput, NotAllowed
from core.runs.review import AlreadyDecided, Rest
from core.theses.thesis import Status
from tests.support.company import report
from tests.support.people import (
    ANA,
    BEN,
    OTHER_DESK,
    SAMPLE,
    approve,
    checked,
    decided,
    reject,
    reworded,
    states,
)

PRODUCTS_GROWTH = 'growth(revenue("Products")) >= 10%'


async def test_nothing_is_saved_until_the_last_card_and_then_only_what_was_approved(desk):
    run = await decided(desk, await checked(desk), approve("cash"), reject("services"))
    assert (run.state, await states(desk)) == ("awaiting_review", {})

    run = await decided(desk, run, approve("distributor", Status.WEAKENED), rest=Rest.REJECT)

    assert (run.state, run.version) == ("committed", 2)
    assert await states(desk) == {"cash": "possibly_invalidated", "distributor": "weakened"}
    verdict = run.delta("distributor").verdict
    assert verdict.by == "reviewer" and verdict.citations


async def test_approving_nothing_makes_no_version(desk):
    run = await decided(desk, await checked(desk), rest=Rest.REJECT)

    assert (run.state, run.version) == ("unchanged", None)
    assert run.delta("distributor").decision == "skipped"


async def test_of_two_racing_clicks_one_decides_and_the_other_learns_who(desk):
    run = await checked(desk)

    first, second = await asyncio.gather(
        desk.reviews.decide(ANA, run.id, [approve("cash")]),
        desk.reviews.decide(BEN, run.id, [reject("cash")]),
    )

    assert len(first.made) == 1 and second.made == ()
    assert (second.already[0].decided_by, second.already[0].decision) == ("UANA", "approved")


async def test_a_script_may_repeat_a_decision_but_not_contradict_it(desk):
    run = await decided(desk, await checked(desk), approve("cash"))

    await desk.reviews.review(ANA, run.id, [approve("cash")], None, {})
    with pytest.raises(AlreadyDecided, match="already approved by UANA"):
        await desk.reviews.review(BEN, run.id, [approve("services"), reject("cash")], None, {})
    assert (await desk.runs.get(ANA, run.id)).delta("services").pending


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (approve("distributor"), "Set its state, or skip it"),
        (approve("dividend"), "needs no decision"),
        (approve("cash", Status.UNKNOWN), "never replaces a state"),
        (approve("nonesuch"), "It has services, "),
    ],
)
async def test_a_choice_that_makes_no_sense_is_refused(desk, choice, message):
    run = await checked(desk)

    with pytest.raises(BadInput, match=message):
        await desk.reviews.decide(ANA, run.id, [choice])


async def test_a_repeated_state_shares_a_card_but_a_met_falsifier_never_does(desk):
    await decided(
        desk, await checked(desk), approve("distributor", Status.SUPPORTED), rest=Rest.APPROVE
    )

    run = await checked(desk, report(quarter=3))

    assert [run.delta(c).showing for c in ("services", "cash")] == ["repeat", "change"]
    await decided(desk, run, rest=Rest.APPROVE)
    head = (await desk.theses.find(ANA, "qlfx")).head
    assert head.standings["services"].run == run.id
    assert head.status("distributor") == "supported", "unknown never overwrites a state"


async def test_a_stale_review_conflicts_and_a_recheck_keeps_what_still_applies(desk):
    run = await checked(desk)
    await desk.theses.edit(
        BEN, "qlfx", reworded(SAMPLE, "services", "Services grows 20% or more y/y."), 1
    )

    run = await decided(desk, run, reject("products-margin"), rest=Rest.APPROVE)
    assert (run.state, await states(desk)) == ("version_conflict", {})

    again = await desk.driver.settle((await desk.checks.recheck(ANA, run.id)).run.id)
    assert [delta.claim.id for delta in again.pending] == ["services"]
    assert (await desk.checks.recheck(BEN, run.id)).run.id == again.id
    assert (await decided(desk, again, approve("services"))).version == 3
    assert await states(desk) == {"services": "weakened", "cash": "possibly_invalidated"}


async def test_checking_again_after_an_edit_replaces_the_open_run(desk):
    stale = await decided(desk, await checked(desk), approve("cash"))
    await desk.theses.edit(BEN, "qlfx", SAMPLE.but(title="Retitled"), 1)

    run = await checked(desk)

    assert (run.base_version, run.delta("cash").decision) == (2, "approved")
    stale = await desk.runs.get(ANA, stale.id)
    assert (stale.state, stale.replaced_by) == ("version_conflict", run.id)


async def test_a_corrected_metric_is_committed_with_the_review_and_holds_later(desk):
    run = await checked(desk)
    seen = approve("services").but(revision=0)

    run = await desk.reviews.correct(BEN, run.id, "services", (PRODUCTS_GROWTH, None))

    assert run.delta("services").verdict.status == "weakened"
    with pytest.raises(BadInput, match="corrected a moment ago"):
        await desk.reviews.decide(ANA, run.id, [seen])
    assert (await decided(desk, run, rest=Rest.APPROVE)).state == "committed"
    later = await checked(desk, report(quarter=3, products=(720, 600)))
    assert later.delta("services").verdict.checks[0].figure.value == 20


async def test_a_rejected_correction_is_not_kept(desk):
    run = await checked(desk)
    choices = await desk.reviews.alternatives(ANA, run.id, "services")
    await desk.reviews.correct(ANA, run.id, "services", choices[0].tests)

    await decided(desk, run, reject("services"), rest=Rest.APPROVE)

    assert (await desk.theses.find(ANA, "qlfx")).thesis.claim("services").test is None


async def test_a_reason_can_be_added_after_the_run_has_ended(desk):
    run = await decided(desk, await checked(desk), rest=Rest.REJECT)

    await desk.reviews.explain(ANA, run.id, "cash", "=HYPERLINK(1)\none-off inventory build")

    assert "'=HYPERLINK(1) one-off inventory build" in await desk.history.decision_log(ANA, "qlfx")


async def test_a_cancelled_run_saves_nothing_and_takes_no_more_decisions(desk):
    run = await decided(desk, await checked(desk), approve("cash"))

    assert (await desk.reviews.cancel(BEN, run.id)).state == "cancelled"

    with pytest.raises(BadInput, match="has ended"):
        await desk.reviews.decide(ANA, run.id, [approve("services")])
    assert await states(desk) == {}


async def test_only_reviewers_decide(desk):
    run = await checked(desk)
    for stranger in (OTHER_DESK, BEN.but(outsider=True)):
        with pytest.raises(NotAllowed):
            await desk.reviews.decide(stranger, run.id, [approve("cash")])

    await desk.theses.set_reviewers(ANA, "qlfx", ["UANA", "UCAL"], independent=True)

    for refused, why in ((BEN, "named reviewers"), (ANA, "You wrote qlfx")):
        with pytest.raises(NotAllowed, match=why):
            await desk.reviews.decide(refused, run.id, rest=Rest.APPROVE)
    with pytest.raises(NotAllowed, match="cannot lift"):
        await desk.theses.set_reviewers(ANA, "qlfx", [], independent=False)
    assert (await decided(desk, run, rest=Rest.APPROVE, actor=OTHER_DESK)).version == 2
