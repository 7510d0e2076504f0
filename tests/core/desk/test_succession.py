"""A newer filing arrives while a run is open."""

import pytest

from core.runs.review import Rest
from core.theses.thesis import Status
from tests.support.company import NOTE, Q1, Q3, report
from tests.support.people import ANA, approve, checked, decided, reject, reworded, states

RELEASE = report(discussion=("Our largest distributor is reviewing its contract with us.",))


async def reread(desk, run):
    return await desk.driver.settle(run.id)


async def test_only_the_cards_that_the_newer_filing_decides_are_retired(desk):
    older = await checked(desk, Q1.read_bytes())

    newer = await checked(desk)

    older = await reread(desk, older)
    assert [delta.claim.id for delta in older.pending] == ["distributor"]
    assert older.delta("cash").superseded_by == newer.id


async def test_a_decision_on_the_very_same_figure_is_carried_over(desk):
    release = await decided(desk, await checked(desk, RELEASE), approve("cash"), reject("services"))

    report_run = await checked(desk)

    assert {d.claim.id: d.decision for d in report_run.deltas if d.carried_from == release.id} == {
        "cash": "approved",
        "services": "rejected",
    }


@pytest.mark.parametrize("older_first", [True, False])
async def test_both_runs_commit_in_either_order_and_the_newer_evidence_stands(desk, older_first):
    older = await decided(desk, await checked(desk, Q1.read_bytes()), approve("cash"))
    newer = await checked(desk)
    assert newer.delta("cash").before == "supported"

    async def finish_older():
        return await decided(desk, older, approve("distributor", Status.SUPPORTED))

    async def finish_newer():
        return await decided(desk, newer, rest=Rest.APPROVE)

    order = [finish_older, finish_newer][:: 1 if older_first else -1]
    assert [(await finish()).state for finish in order] == ["committed", "committed"]
    assert await states(desk) == {
        "services": "supported",
        "products-margin": "weakened",
        "cash": "possibly_invalidated",
        "distributor": "supported",
    }


async def test_an_older_run_with_no_card_left_ends_by_itself(desk):
    older = await checked(desk, Q1.read_bytes())
    await decided(desk, older, approve("distributor", Status.SUPPORTED))

    newer = await checked(desk)

    assert (await desk.runs.get(ANA, older.id)).version == 2
    assert (await decided(desk, newer, rest=Rest.APPROVE)).version == 3


async def red_cards(desk):
    """The runs with an open card that says that the cash claim is broken."""
    runs = await desk.store.runs.open_on("qlfx")
    return [r for r in runs for d in r.pending if d.claim.id == "cash" and d.verdict.falsifier]


async def cancel(desk, run):
    await desk.reviews.cancel(ANA, run.id, wait=True)


async def fail(desk, run):
    await desk.driver._fail(run.id, "The disk went away.")


async def reject_the_claim(desk, run):
    await decided(desk, run, reject("cash"))


async def reject_all(desk, run):
    await decided(desk, run, rest=Rest.REJECT)


async def edit(desk):
    head = (await desk.theses.find(ANA, "qlfx")).head
    thesis = reworded(head.thesis, "services", "Services grows at least 11% y/y.")
    await desk.theses.edit(ANA, "qlfx", thesis, head.number)


async def conflict(desk, run):
    await edit(desk)
    assert (await decided(desk, run, rest=Rest.APPROVE)).state == "version_conflict"


@pytest.mark.parametrize("ending", [cancel, reject_all, None])
async def test_an_undated_note_retires_no_card(desk, ending):
    older = await checked(desk)
    note = await checked(desk, NOTE)
    assert note.delta("cash").verdict.status == "supported" and await red_cards(desk)

    await (ending(desk, note) if ending else decided(desk, note, rest=Rest.APPROVE))

    assert (await decided(desk, older, rest=Rest.APPROVE)).state == "committed"
    assert (await states(desk))["cash"] == "possibly_invalidated"


@pytest.mark.parametrize("finished", [False, True])
@pytest.mark.parametrize("ending", [cancel, fail, reject_the_claim, reject_all, conflict])
async def test_a_retired_card_comes_back_when_the_later_run_lets_go(desk, ending, finished):
    older, newer = await checked(desk), await checked(desk, Q3)
    assert not await red_cards(desk)
    if finished:
        done = await decided(desk, older, approve("distributor", Status.WEAKENED))
        assert done.state == "committed"

    await ending(desk, newer)

    (back,) = await red_cards(desk)
    assert back.filing == older.filing and (back.id != older.id) == finished
    back = await decided(desk, back, rest=Rest.APPROVE)
    if back.state == "version_conflict":
        assert ending is conflict and not finished
        again = await desk.settle((await desk.checks.recheck(ANA, back.id)).run.id)
        await decided(desk, again, rest=Rest.APPROVE)
    assert (await states(desk))["cash"] == "possibly_invalidated"


async def test_a_card_that_came_back_and_the_later_run_both_commit(desk):
    older, newer = await checked(desk), await checked(desk, Q3)
    await decided(desk, older, rest=Rest.APPROVE)
    await decided(desk, newer, reject("cash"))
    await decided(desk, newer, reject("services"))
    (back,) = await red_cards(desk)
    assert [delta.claim.id for delta in back.pending] == ["cash", "services"]

    for run in (newer, back):
        assert (await decided(desk, run, rest=Rest.APPROVE)).state == "committed"
    assert (await states(desk))["cash"] == "possibly_invalidated"


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
async def test_of_three_runs_the_latest_that_is_left_has_the_card(desk, order):
    runs = [await checked(desk, data) for data in (Q1.read_bytes(), None, Q3)]
    left = {0, 1, 2}
    for place in order:
        await cancel(desk, runs[place])
        left.remove(place)
        still = await desk.store.runs.open_on("qlfx")
        assert [run.id for run in still if run.delta("cash").pending] == [runs[max(left)].id]


async def test_a_recheck_of_the_later_run_keeps_the_card_retired(desk):
    older, _ = await checked(desk), await checked(desk, Q3)
    await decided(desk, older, rest=Rest.APPROVE)
    await edit(desk)

    again = await checked(desk, Q3)

    assert [run.id for run in await desk.store.runs.open_on("qlfx")] == [again.id]
    await cancel(desk, again)
    assert await red_cards(desk)


async def test_restoring_a_thesis_brings_back_what_archiving_left_retired(desk):
    older, _ = await checked(desk), await checked(desk, Q3)
    await decided(desk, older, rest=Rest.APPROVE)
    await desk.theses.archive(ANA, "qlfx")
    assert not await red_cards(desk)
    await desk.theses.archive(ANA, "qlfx", archived=False)
    assert await red_cards(desk)


@pytest.mark.parametrize("decision", [approve, reject])
async def test_a_finished_releases_figures_are_asked_again_only_if_not_approved(desk, decision):
    release = await checked(desk, report().replace(b"10-Q", b"8-K"))
    release = await decided(desk, release, decision("cash"), rest=Rest.APPROVE)

    run = await checked(desk)

    assert release.reviewed and run.delta("services").carried_from == release.id
    assert run.delta("cash").pending is (decision is reject)


async def test_a_met_falsifier_that_was_rejected_on_an_open_release_is_asked_again(desk):
    await decided(desk, await checked(desk, RELEASE), reject("cash"))

    assert (await checked(desk)).delta("cash").pending
