"""Following companies on EDGAR and at the daily close, so that nobody has to remember to look."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from core.clock import now
from core.desk.checks import Checks
from core.desk.filings import Filings
from core.desk.theses import Theses
from core.desk.watch.closes import DailyCloses
from core.desk.watch.digest import post_digests
from core.desk.watch.feed import Feed
from core.desk.watch.poll import Poll
from core.desk.watch.registrants import question
from core.desk.watch.reminders import post_reminders
from core.desk.watch.weekly import post_weekly_notes
from core.errors import BadInput, OutsideFailure
from core.history.market import is_abroad
from core.runs.run import Run
from core.store.store import Store
from core.store.watches import WatchStore
from core.theses.access import Actor
from core.theses.holding import Holding
from core.workflows.prices import levels_of
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

CHORE_SECONDS = 300
"""How often to see whether a digest, a reminder or a weekly note is due."""
CLOSE_SECONDS = 1800
"""How often to see whether there is a new close."""


class Watching:
    def __init__(self, bench: Workbench, theses: Theses, filings: Filings, checks: Checks) -> None:
        self._bench = bench
        self._store = bench.store
        self._watches = WatchStore(bench.store.db)
        self._theses = theses
        self._filings = filings
        self._checks = checks
        self._seconds = bench.settings.thesis_poll_seconds

    async def watch(self, actor: Actor, name: str | None) -> Holding:
        """What EDGAR lists now counts as seen. Asking again loses no filing that is still due.

        Where people have been asked whether the ticker's new holder is the same company, it is
        the answer yes.
        """
        holding = await self._watchable(actor, name)
        is_on_edgar = self._filings.has_edgar and not is_abroad(holding.ticker)
        if not is_on_edgar and await self.follows_prices(holding):
            return await self._watch_prices(actor, holding)
        self._must_have_edgar()
        await self._settle_company(actor, holding)
        company = await self._filings.registrants.company(holding.ticker, holding.id)
        listed = await self._filings.edgar.listed(company)
        async with self._store.transaction():
            holding = await self._theses.adopt(actor, await self._watchable(actor, holding.id))
            if not (holding.watched and await self._watches.get(holding.id)):
                holding = holding.but(watched=True)
                await self._store.theses.configure(holding)
                await self._watches.begin(holding.id, company, listed)
        return holding

    async def follows_prices(self, holding: Holding) -> bool:
        """Whether watching it tests anything on the daily close."""
        return self._bench.settings.thesis_yahoo and bool(
            levels_of(holding.thesis) or await self._filings.price_lines(holding)
        )

    async def follows_filings(self, holding: Holding) -> bool:
        return self._filings.has_edgar and await self._watches.get(holding.id) is not None

    async def what_is_checked(self, holding: Holding) -> str:
        """In words, for a thesis that is watched."""
        if not await self.follows_filings(holding):
            return "each daily close, and no filings"
        return f"each new filing{' and each daily close' * await self.follows_prices(holding)}"

    async def _watch_prices(self, actor: Actor, holding: Holding) -> Holding:
        async with self._store.transaction():
            holding = await self._theses.adopt(actor, await self._watchable(actor, holding.id))
            holding = holding.but(watched=True)
            await self._store.theses.configure(holding)
        return holding

    async def unwatch(self, actor: Actor, name: str | None) -> Holding:
        """Runs that have begun go on."""
        async with self._store.transaction():
            holding = await self._theses.find(actor, name)
            actor.must_review(holding)
            if watch := await self._watches.get(holding.id):  # So that `watch` asks again.
                await self._watches.replace_company(watch, watch.company.but(asked=None))
            holding = holding.but(watched=False)
            await self._store.theses.configure(holding)
        return holding

    async def poll(self, tell: Callable[[str], None] = log.warning) -> list[Run]:
        """Look once, and `tell` the news. Problems are raised if no run was started, else told."""
        daily = await self._test_closes(tell)
        if await self._watches.all() and not daily:
            self._must_have_edgar()
        poll = self._new_poll()
        await poll.look()
        for news in poll.news:
            tell(news)
        if poll.problems and not (poll.runs or daily):
            raise OutsideFailure("\n".join(poll.problems))
        for problem in poll.problems:
            tell(problem)
        return [*poll.runs, *daily]

    async def keep(self) -> None:
        """Follow EDGAR and the closes, and post the notes that are due, until cancelled."""
        async with asyncio.TaskGroup() as chores:
            chores.create_task(_every(self._seconds, self._poll_unattended))
            if seconds := self._bench.settings.thesis_feed_seconds:
                feed = Feed(self._watches, self._filings, self._new_poll)
                chores.create_task(_every(seconds, feed.read))
                chores.create_task(_every(0, feed.follow))
            chores.create_task(_every(CLOSE_SECONDS, lambda: self._test_closes(log.warning)))
            for post in (post_digests, post_reminders, post_weekly_notes):
                chores.create_task(_every(CHORE_SECONDS, partial(self._post, post)))

    def _new_poll(self) -> Poll:
        return Poll(self._store, self._filings, self._checks)

    async def _post(self, post: Callable[[Store, datetime], Awaitable[None]]) -> None:
        await post(self._store, now())

    async def _test_closes(self, tell: Callable[[str], None]) -> list[Run]:
        daily = DailyCloses(self._bench, self._filings, self._checks)
        await daily.look()
        for news in daily.news:
            tell(news)
        return daily.runs

    async def _poll_unattended(self) -> None:
        """Even with EDGAR switched off, since the channels that rely on it must hear of that."""
        poll = self._new_poll()
        await poll.look()
        for said in (*poll.news, *poll.problems):
            log.warning("%s", said)

    async def _settle_company(self, actor: Actor, holding: Holding) -> None:
        """Answer an open question with yes, but only one that people have had put to them."""
        before = await self._watches.get(holding.id)
        if before is None:
            return
        watch = replace(before, company=await self._filings.registrants.refresh(before))
        contender = watch.company.contender
        if contender is None:
            return
        if watch.company.asked != contender.cik:
            await self._watches.replace_company(watch, watch.company.but(asked=contender.cik))
            raise BadInput("\n".join(question(watch, actor.command)))
        await self._filings.registrants.confirm(watch)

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


async def _every(seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
    while True:
        try:
            await chore()
        except OutsideFailure as failure:
            log.warning("The watcher will try again: %s", failure)
        except Exception:
            log.exception("The watcher will try again")
        await asyncio.sleep(seconds)
