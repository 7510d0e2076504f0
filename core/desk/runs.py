"""Looking at runs."""

from core.runs.run import Run, RunBrief
from core.store.runs import no_such_run
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding


class Runs:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, actor: Actor, run_id: str) -> Run:
        actor.must_be_ours()
        run = await self._store.runs.get(run_id)
        if not actor.sees(run.channel, run.private):
            raise no_such_run(run_id)
        return run

    async def briefs(
        self, actor: Actor, *, thesis_id: str | None = None, only_open: bool = False
    ) -> list[RunBrief]:
        """Newest first."""
        actor.must_be_ours()
        briefs = await self._store.runs.briefs(thesis_id=thesis_id, only_open=only_open)
        return [brief for brief in briefs if actor.sees(brief.channel, brief.private)]

    async def holding(self, run: Run) -> Holding | None:
        """The run's thesis. None for a memo that is about no thesis."""
        return await self._store.theses.get(run.thesis) if run.thesis else None
