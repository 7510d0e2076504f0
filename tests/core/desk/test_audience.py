"""Evidence keeps its audience."""

import pytest

from core.beliefs.file import new_principle
from core.beliefs.graph import Beliefs
from core.desk.filings import Upload
from core.desk.memos import Order
from core.desk.sharing import NeedsConsent
from core.errors import BadInput, NotAllowed, NotFound
from core.runs.review import Rest
from core.runs.run import Run
from core.theses.access import Actor
from core.theses.thesis import Status
from tests.support.company import marked
from tests.support.people import (
    ANA,
    OPERATOR,
    OTHER_DESK,
    SAMPLE,
    SECRET_DESK,
    approve,
    checked,
    decided,
    reworded,
    states,
    upload,
)

WORD = "Zanzibarco"
SECRET = marked(WORD)
IN_HER_DM = Actor(name="UANA", dm="DANA", member_of=frozenset(["CTECH"]))
IN_A_PRIVATE_CHANNEL = SECRET_DESK.but(member_of=frozenset(["CTECH"]))


async def everything(desk, actor=OTHER_DESK):
    runs = [await desk.runs.get(actor, one.id) for one in await desk.runs.briefs(actor)]
    cards = [await desk.feed.run(run.id) for run in runs]
    book, history = await desk.book.positions(actor), await desk.theses.revisions(actor, "qlfx")
    return repr([runs, cards, book, history, await desk.history.decision_log(actor, "qlfx")])


async def approved(desk, run, actor=ANA):
    choice = approve("distributor", Status.WEAKENED)
    return await decided(desk, run, choice, rest=Rest.APPROVE, actor=actor)


@pytest.fixture(autouse=True)
async def qlfx(desk):
    await desk.theses.create(ANA, SAMPLE)


@pytest.mark.parametrize("actor", [IN_HER_DM, IN_A_PRIVATE_CHANNEL])
async def test_a_private_upload_crosses_only_on_its_owners_word_and_until_cancelled(desk, actor):
    with pytest.raises(NeedsConsent):
        await checked(desk, SECRET, actor)
    assert not await desk.runs.briefs(OPERATOR) and not await desk.filings.held(OPERATOR)

    run = await checked(desk, SECRET, actor, share=True)
    assert WORD in await everything(desk)

    await desk.reviews.cancel(actor, run.id)
    assert WORD not in await everything(desk) and not await desk.filings.held(ANA)
    assert WORD in repr(await desk.runs.get(actor, run.id))


async def test_nobody_shares_another_persons_upload(desk):
    theirs = Upload(SECRET, "note.html", owner="UEVE")
    with pytest.raises(NotAllowed, match="Only the person who uploaded it"):
        await desk.checks.start(IN_A_PRIVATE_CHANNEL, "qlfx", theirs, share=True)


async def test_a_share_outlasts_a_recheck_but_not_the_cancelling_of_that(desk):
    await checked(desk, SECRET, IN_HER_DM, share=True)
    await desk.theses.edit(ANA, "qlfx", reworded(SAMPLE, "services", "Services grows."), 1)
    (stale,) = await desk.runs.briefs(ANA)
    again = await desk.settle((await desk.checks.recheck(ANA, stale.id)).run.id)
    assert WORD in repr(await desk.feed.run(again.id))
    await desk.reviews.cancel(ANA, again.id)
    assert WORD not in await everything(desk)


async def test_a_cancelled_share_leaves_the_redlines_of_later_checks(desk):
    shared = await checked(desk, SECRET, IN_HER_DM, share=True)
    later = await checked(desk, marked("Northwind", quarter=3))
    assert WORD in later.delta("distributor").passages[0].was
    await desk.reviews.cancel(ANA, shared.id)
    await approved(desk, later)
    said = await everything(desk)
    assert WORD not in said and "Northwind" in said


async def test_a_targets_pace_goes_with_the_earlier_filing_that_it_may_rest_on(desk):
    target = reworded(SAMPLE, "services", "Gross margin reaches 60% by FY27.")
    await desk.theses.edit(ANA, "qlfx", target, 1)
    shared = await checked(desk, marked(WORD, 1), IN_HER_DM, share=True)
    run = await checked(desk)
    working = run.delta("services").verdict.progress.working
    await desk.reviews.cancel(ANA, shared.id)
    assert working not in repr(await desk.runs.get(ANA, run.id))


async def test_what_is_hidden_from_a_reviewer_is_not_lost_by_their_changes(desk):
    giver = OTHER_DESK.but(member_of=frozenset(["CTECH"]))
    run = await checked(desk, SECRET, giver)
    await desk.channels.set_private(giver.channel, True)
    assert WORD not in await everything(desk, ANA)
    with pytest.raises(BadInput, match="private source"):
        await desk.reviews.alternatives(ANA, run.id, "cash")

    await approved(desk, run)
    await desk.theses.edit(ANA, "qlfx", reworded(SAMPLE, "services", "Services grows."), 2)

    assert WORD not in await everything(desk, ANA)
    assert (await states(desk))["cash"] == "possibly_invalidated"
    assert WORD in repr(await desk.theses.find(giver.but(private=True), "qlfx"))


async def test_a_dms_check_of_a_thesis_with_no_channel_shows_the_state_alone(desk):
    await desk.theses.create(OPERATOR, SAMPLE.but(id="loose"))
    started = await desk.checks.start(IN_HER_DM, "loose", upload(SECRET))
    await approved(desk, await desk.settle(started.run.id), IN_HER_DM)
    standing = (await desk.theses.find(OTHER_DESK, "loose")).head.standings["distributor"]
    assert (standing.status, standing.citations) == ("weakened", ())
    assert WORD in repr(await desk.theses.find(IN_HER_DM, "loose"))


async def test_the_operator_is_never_asked(desk):
    await desk.channels.set_guests("CTECH", True)
    private = await desk.filings.add(SECRET_DESK, upload(SECRET))
    for source in (private, upload(marked("Northwind", 3))):
        run = await desk.settle((await desk.checks.start(OPERATOR, "qlfx", source)).run.id)
        assert (await desk.feed.run(run.id)) == run


async def test_a_shared_channel_gets_only_its_own_and_what_is_public(desk):
    await desk.theses.create(OTHER_DESK, SAMPLE.but(id="macro"))
    await desk.filings.add(OTHER_DESK, upload(marked(WORD, 1)))
    public = (await desk.filings.read(upload(marked("Edgarco", 3, 2024)))).filing
    await desk.store.filings.add(public.but(accession="0009900001-24-000001"))
    principle = Beliefs(principles=(new_principle("Services are sticky.", [], anchor=True),))
    await desk.beliefs.add(ANA, principle)
    await desk.channels.set_guests("CTECH", True)
    here = ANA.but(guests=True)

    run = await checked(desk, actor=here)

    assert [one.digest for one in run.baselines] == [public.digest]
    assert [one.id for one in await desk.theses.visible(here)] == ["qlfx"]
    assert {node.thesis for node in (await desk.beliefs.view(here)).graph.nodes} == {"qlfx"}
    with pytest.raises(NotFound):
        await desk.theses.find(here, "macro")
    with pytest.raises(NotAllowed, match="principles are not shown or written"):
        await desk.beliefs.add(here, principle)
    with pytest.raises(NotAllowed, match="principles are not shown or written"):
        await desk.beliefs.principles(here)


async def test_an_update_memo_asks_too_and_uses_nothing_else_that_is_private(desk):
    await desk.filings.add(SECRET_DESK, upload(marked("Northwind", 1)))
    with pytest.raises(NeedsConsent):
        await desk.memos.start(IN_HER_DM, Order("qlfx", filings=[upload(SECRET)]))
    order = Order("qlfx", filings=[upload(SECRET)], share=True)
    run = await desk.settle((await desk.memos.start(IN_HER_DM, order)).id)
    assert not run.earlier and await desk.memos.pdf(ANA, run.id)

    await desk.reviews.cancel(ANA, run.id)

    assert WORD not in await everything(desk)
    for fetch in (desk.memos.pdf, desk.memos.archive):
        with pytest.raises(BadInput, match="not shared here"):
            await fetch(ANA, run.id)


def test_each_field_of_a_run_is_known_to_hold_evidence_or_not():
    """A new one that holds a filing's words has to be emptied in `core/runs/withholding.py`."""
    withheld = (
        "filing baselines earlier others deltas warnings risk_changes no_longer_reported memo error"
        " events guidance highlights levels"
    )
    plain = (
        "id kind state thesis ticker title base_version version step timings model_use "
        "requested_by channel private background quiet rechecks replaced_by follows created_at "
        "ended_at ended_by partial only"
    )
    assert set(Run.model_fields) == {*withheld.split(), *plain.split()}
