"""Looking at runs."""

from core.runs.run import Run, RunBrief
from core.store.runs import no_such_run
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding
from core.workflows.noted import with_notes
from core.workflows.visible import visible_to


class Runs:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, actor: Actor, run_id: str) -> Run:
        return await self.shown(actor, await self.whole(actor, run_id))

    async def whole(self, actor: Actor, run_id: str) -> Run:
        """For the desk to change and save. Whatever it then returns is `shown` first."""
        actor.must_be_ours()
        run = await self._store.runs.get(run_id)
        if not actor.sees(run.channel, run.private):
            raise no_such_run(run_id)
        return run

    async def shown(self, actor: Actor, run: Run) -> Run:
        shown = (await visible_to(self._store, actor.readers)).run(run)
        return await with_notes(self._store, shown, actor.readers)

    async def briefs(
        self, actor: Actor, *, thesis_id: str | None = None, only_open: bool = False
    ) -> list[RunBrief]:
        """Newest first."""
        actor.must_be_ours()
        briefs = await self._store.runs.briefs(thesis_id=thesis_id, only_open=only_open)
        visible = await visible_to(self._store, actor.readers)
        return [visible.brief(one) for one in briefs if actor.sees(one.channel, one.private)]

    async def holding(self, run: Run) -> Holding | None:
        """The run's thesis, whole, to tell who may decide. None for a memo on no thesis."""
        return await self._store.theses.get(run.thesis) if run.thesis else None
