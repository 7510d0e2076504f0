"""Opening a finished run's lines again: retired cards that come back, and states set later."""

from collections.abc import Sequence

from core.errors import BadInput
from core.runs.delta import Delta
from core.runs.run import Run, RunKind
from core.runs.succession import follow_up, reconsidered, with_returned
from core.store.store import Store
from core.theses.holding import Holding


async def bring_back(store: Store, thesis_id: str | None) -> None:
    """Call it in any transaction after which a run may have stopped deciding a claim."""
    holding = await store.theses.get(thesis_id) if thesis_id else None
    if holding is None or holding.archived:
        return
    runs = await _checks(store, holding)
    # Newest first, since a card that comes back keeps the older ones on its claim retired.
    for place in reversed(range(len(runs))):
        older, returned = reconsidered(runs[place], runs)
        if older.lacks_its_source:
            continue
        if older.reviewed:
            older = await _reopen(store, holding, older, returned, runs)
        else:
            older = older.with_deltas(delta.unretired() for delta in returned)
        if older == runs[place]:
            continue
        await store.runs.save(older, "returned" if returned else "superseded")
        await store.runs.want(older.id)
        runs = await _checks(store, holding)


async def reopened(store: Store, ended: Run, claims: Sequence[str], by: str) -> Run:
    """A new run on an ended one's filing, in which a person sets these lines' states."""
    holding = await store.theses.get(ended.thesis or "")
    assert holding and ended.filing
    deltas = {claim.lower(): ended.delta(claim) for claim in claims}.values()
    for delta in deltas:
        standing = holding.head.standings.get(delta.claim.id)
        is_outdated = standing and ended.filing.precedes(standing.filing)
        if holding.archived or is_outdated or not _still_claimed(holding, delta):
            raise BadInput(
                f"{holding.id} has changed since run {ended.id}. "
                f"Set {delta.claim.id} on its latest check, or start a new one."
            )
    again = tuple(delta.but(before=holding.head.status(delta.claim.id)) for delta in deltas)
    run = follow_up(ended, holding).but(deltas=again, requested_by=by, background=False)
    return await _start(store, run, await _checks(store, holding))


async def _checks(store: Store, holding: Holding) -> list[Run]:
    return [run for run in await store.runs.of_thesis(holding.id) if run.kind is RunKind.CHECK]


async def _reopen(
    store: Store, holding: Holding, older: Run, returned: Sequence[Delta], runs: Sequence[Run]
) -> Run:
    """A run makes one version at most, so a finished one's cards move to a run on its filing."""
    # Rewording a claim resets its state, so a verdict on the old words has nothing to set.
    returned = [d for d in returned if _still_claimed(holding, d)]
    if not returned:
        return older
    again = next((run for run in runs if run.open and run.same_filing(older)), None)
    if again is None:
        why = (
            f"These cards of run {older.id} are back: the later check that retired them was "
            "cancelled, failed, was rejected or was not saved."
        )
        again = await _start(store, follow_up(older, holding).but(warnings=(why,)), runs)
    await store.runs.save(with_returned(again, returned, holding.head), "returned", detail=older.id)
    await store.runs.want(again.id)
    return older.with_deltas(delta.but(returned_in=again.id) for delta in returned)


def _still_claimed(holding: Holding, delta: Delta) -> bool:
    claim = holding.thesis.claim(delta.claim.id)
    return claim is not None and claim.says_the_same(delta.claim)


async def _start(store: Store, run: Run, runs: Sequence[Run]) -> Run:
    """Store a run in its place among the open ones, so that they commit in any order."""
    others = [one for one in runs if one.open]
    run = run.but(follows=tuple(one.id for one in others if run.is_later_than(one)))
    await store.runs.create(run)
    for other in others:
        if other.id not in run.follows:
            await store.runs.write(other.but(follows=(*other.follows, run.id)))
    return run
