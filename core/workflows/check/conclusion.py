"""The two steps of a check that touch other runs and the thesis, each in one transaction."""

import logging

from core.figures import caution
from core.runs.delta import Delta, Showing
from core.runs.review import next_version
from core.runs.run import Run, RunKind, RunState
from core.runs.succession import proposed_after, rebased, retired
from core.store.store import Store
from core.theses.version import Version
from core.workflows.beliefs.view import tell_ripples
from core.workflows.check.returning import bring_back

log = logging.getLogger(__name__)

# A release, its call and a few current reports may all come between two periodic reports.
_RECENT_FILINGS = 6


async def propose(store: Store, run_id: str, *, last: bool) -> None:
    """Put the settled verdicts to the reviewers, or with `last` all that remain."""
    async with store.transaction():
        run = await store.runs.still_open(run_id)
        ready = [d for d in run.deltas if d.showing is None and (last or d.judged)]
        if run.state is not RunState.RUNNING or not (ready or last):
            return
        older = [await store.runs.get(one) for one in run.follows]
        older = [one for one in older if not one.abandoned]
        finished = await _finished_before(store, run)
        head = await store.theses.version(run.thesis or "", run.base_version or 0)
        run = run.with_deltas(_proposed(delta, run, older, finished, head) for delta in ready)
        for newer in await store.runs.after(run):
            if run.id in newer.follows:
                run = retired(run, newer)
        if run.alarms or any(delta.showing not in (None, Showing.LINE) for delta in run.deltas):
            run = run.but(quiet=False)
        if last:
            run = run.but(step="review", state=RunState.AWAITING_REVIEW)
        await store.runs.save(run, run.state if last else "proposed")
        for one in older:
            if one.open and (changed := retired(one, run)) != one:
                await store.runs.save(changed, "superseded", detail=run.id)
                await store.runs.want(one.id)
        if last and run.rechecks:
            await bring_back(store, run.thesis)


async def _finished_before(store: Store, run: Run) -> list[Run]:
    """The reviewed checks of the filings that it is compared with, oldest first.

    Its own filing is not among them: whoever checks one again means to be asked again.
    """
    digests = {one.digest for one in (*run.baselines, *run.earlier[:_RECENT_FILINGS])}
    briefs = reversed(await store.runs.briefs(thesis_id=run.thesis))
    runs = [
        await store.runs.get(one.id)
        for one in briefs
        if one.kind is RunKind.CHECK and one.filing and one.filing.digest in digests
    ]
    return [one for one in runs if one.reviewed and one.id not in run.follows]


def _proposed(
    delta: Delta, run: Run, older: list[Run], finished: list[Run], head: Version | None
) -> Delta:
    """On a filing that was forced, each verdict has a card of its own that says whose it is."""
    if run.only or not (run.filing and run.is_of_another_company):
        return proposed_after(delta, older, finished, head)
    whose = run.filing.company or run.filing.ticker or "another company"
    warning = caution.remark(f"This is from a filing of {whose}, and is not {run.ticker}'s own.")
    delta = delta.but(verdict=delta.verdict.but(warnings=(warning, *delta.verdict.warnings)))
    delta = delta.proposed()
    return delta.but(showing=Showing.CHANGE) if delta.showing is Showing.REPEAT else delta


async def commit(store: Store, run_id: str) -> Run:
    """End the run, unless a card has just been opened again."""
    async with store.transaction():
        run = await store.runs.still_open(run_id)
        if any(delta.retired for delta in run.deltas):  # Format 4 never brought a card back.
            await bring_back(store, run.thesis)
            run = await store.runs.get(run_id)
        if run.pending:
            return run
        assert run.thesis
        holding = await store.theses.get(run.thesis)
        assert holding
        if not run.approved:
            run = run.ended(RunState.UNCHANGED)
        elif holding.head.number != run.base_version:
            run = run.ended(RunState.VERSION_CONFLICT)
        else:
            version = next_version(holding.head, run)
            await store.theses.advance(version)
            await tell_ripples(store, holding, version)
            for other in await store.runs.open_on(holding.id):
                related = (
                    other.id in run.follows or run.id in other.follows or run.only or other.only
                )
                if related and other.base_version == run.base_version:
                    await store.runs.save(rebased(other, run, version), "rebased", detail=run.id)
                    await store.runs.want(other.id)
            run = run.but(version=version.number).ended(RunState.COMMITTED)
        await store.runs.save(run, run.state)
        if run.abandoned:
            await bring_back(store, run.thesis)
    log.info("ended: %s", run.state)
    return run
