"""A newer filing arrives while a run is open."""

import pytest

from core.runs.review import Rest
from core.theses.thesis import Status
from tests.support.company import Q1, report
from tests.support.people import ANA, approve, checked, decided, reject, states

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
