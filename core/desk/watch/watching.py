"""Following companies on EDGAR, so that nobody has to notice that one has filed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from core.clock import now
from core.desk.checks import Checks
from core.desk.filings import Filings
from core.desk.theses import Theses
from core.desk.watch.digest import post_digests
from core.desk.watch.poll import Poll
from core.desk.watch.reminders import post_reminders
from core.errors import BadInput, OutsideFailure
from core.runs.run import Run
from core.settings import Settings
from core.store.store import Store
from core.store.watches import WatchStore
from core.theses.access import Actor
from core.theses.holding import Holding

log = logging.getLogger(__name__)

CHORE_SECONDS = 300
"""How often to see whether a digest or a reminder is due."""


class Watching:
    def __init__(
        self, store: Store, theses: Theses, filings: Filings, checks: Checks, settings: Settings
    ) -> None:
        self._store = store
        self._watches = WatchStore(store.db)
        self._theses = theses
        self._filings = filings
        self._checks = checks
        self._seconds = settings.thesis_poll_seconds

    async def watch(self, actor: Actor, name: str | None) -> Holding:
        """What EDGAR lists now counts as seen. Asking again loses no filing that is still due."""
        holding = await self._watchable(actor, name)
        self._must_have_edgar()
        company = await self._filings.edgar.company(holding.ticker)
        listed = await self._filings.edgar.listed(company)
        async with self._store.transaction():
            holding = await self._theses.adopt(actor, await self._watchable(actor, holding.id))
            if not holding.watched:
                holding = holding.but(watched=True)
                await self._store.theses.configure(holding)
                await self._watches.begin(holding.id, company, listed)
        return holding

    async def unwatch(self, actor: Actor, name: str | None) -> Holding:
        """Runs that have begun go on."""
        async with self._store.transaction():
            holding = await self._theses.find(actor, name)
            actor.must_review(holding)
            holding = holding.but(watched=False)
            await self._store.theses.configure(holding)
        return holding

    async def poll(self) -> list[Run]:
        """Look once. Problems are raised if no run was started, and otherwise logged."""
        if await self._watches.all():
            self._must_have_edgar()
        poll = Poll(self._store, self._filings, self._checks)
        await poll.look()
        if poll.problems and not poll.runs:
            raise OutsideFailure("\n".join(poll.problems))
        for problem in poll.problems:
            log.warning("%s", problem)
        return poll.runs

    async def keep(self) -> None:
        """Poll, and post the digests and reminders that are due, until cancelled."""
        async with asyncio.TaskGroup() as chores:
            chores.create_task(_every(self._seconds, self._poll_unattended))
            chores.create_task(_every(CHORE_SECONDS, lambda: post_digests(self._store, now())))
            chores.create_task(_every(CHORE_SECONDS, lambda: post_reminders(self._store, now())))

    async def _poll_unattended(self) -> None:
        """Even with EDGAR switched off, since the channels that rely on it must hear of that."""
        poll = Poll(self._store, self._filings, self._checks)
        await poll.look()
        for problem in poll.problems:
            log.warning("%s", problem)

    async def _watchable(self, actor: Actor, name: str | None) -> Holding:
        holding = await self._theses.find(actor, name)
        actor.must_review(holding)
        holding.must_be_live(actor.command)
        return holding

    def _must_have_edgar(self) -> None:
        if not self._filings.has_edgar:
            raise BadInput(
                "Watching needs EDGAR, which is off. Set SEC_USER_AGENT to a name and an email."
            )


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except OutsideFailure as failure:
            log.warning("The watcher will try again: %s", failure)
        except Exception:
            log.exception("The watcher will try again")
        await asyncio.sleep(seconds)
