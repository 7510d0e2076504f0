"""The operations that Slack, the terminal and the API share, wired together in one place.

Each group loads on first use, so that listing theses does not pay for checking them.
`store`, `db`, `bench` and `driver` are the core's own: a test keeps `bot/` away from them.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from core.desk.book import Book
from core.desk.channels import Channels
from core.desk.feed import Feed
from core.desk.notes import Notes
from core.desk.runs import Runs
from core.desk.theses import Theses
from core.errors import BadInput
from core.runs.run import Run
from core.settings import Settings
from core.store.database import failures
from core.store.store import Store, open_store
from core.workflows.noted import with_notes
from core.workflows.visible import readers_of

if TYPE_CHECKING:
    from core.desk.backfill import Backfill
    from core.desk.beliefs import TeamBeliefs
    from core.desk.beliefs_links import Links
    from core.desk.checks import Checks
    from core.desk.drafts import Drafts
    from core.desk.figures import Figures
    from core.desk.filings import Filings
    from core.desk.forecasts import Forecasts
    from core.desk.guidance import Guidance
    from core.desk.history import Timeline
    from core.desk.imports import Imports
    from core.desk.lines import Lines
    from core.desk.mailbox import Mailbox
    from core.desk.memos import Memos
    from core.desk.proposals import Proposals
    from core.desk.questions import Questions
    from core.desk.reviews import Reviews
    from core.desk.upkeep import Upkeep
    from core.desk.watch.watching import Watching
    from core.desk.withdrawals import Withdrawals
    from core.workflows.driver import Driver
    from core.workflows.erasing import Eraser
    from core.workflows.indexer import Indexer
    from core.workflows.workbench import Workbench


class Desk:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.db = store.db
        self.theses = Theses(store, lambda: self.lines)
        self.book = Book(store, self.theses)
        self.notes = Notes(store, self.theses)
        self.runs = Runs(store)
        self.channels = Channels(store)
        self.feed = Feed(store)

    @cached_property
    def filings(self) -> "Filings":
        from core.desk.filings import Filings

        return Filings(self.bench)

    @cached_property
    def backfill(self) -> "Backfill":
        from core.desk.backfill import Backfill

        return Backfill(self.store, self.filings)

    @cached_property
    def withdrawals(self) -> "Withdrawals":
        from core.desk.withdrawals import Withdrawals

        return Withdrawals(self.store, self.driver, self._eraser)

    @cached_property
    def checks(self) -> "Checks":
        from core.desk.checks import Checks

        return Checks(
            self.store, self.theses, self.filings, self.driver, self._indexer, self.backfill
        )

    @cached_property
    def reviews(self) -> "Reviews":
        from core.desk.reviews import Reviews

        return Reviews(self.bench, self.runs, self.driver)

    @cached_property
    def questions(self) -> "Questions":
        from core.desk.questions import Questions

        return Questions(self.bench, self.theses, self.runs, self.filings, self.backfill)

    @cached_property
    def proposals(self) -> "Proposals":
        from core.desk.proposals import Proposals

        return Proposals(self.theses, self.runs)

    @cached_property
    def lines(self) -> "Lines":
        from core.desk.lines import Lines

        return Lines(self.bench, self.theses, self.filings, self.backfill)

    @cached_property
    def drafts(self) -> "Drafts":
        from core.desk.drafts import Drafts

        return Drafts(self.bench, self.filings)

    @cached_property
    def imports(self) -> "Imports":
        from core.desk.imports import Imports

        return Imports(self.bench, self.theses)

    @cached_property
    def history(self) -> "Timeline":
        from core.desk.history import Timeline

        return Timeline(self.bench, self.theses, self.filings, self.driver)

    @cached_property
    def figures(self) -> "Figures":
        from core.desk.figures import Figures

        return Figures(self.bench, self.filings, self.backfill)

    @cached_property
    def guidance(self) -> "Guidance":
        from core.desk.guidance import Guidance

        return Guidance(self.bench, self.filings, self.backfill)

    @cached_property
    def forecasts(self) -> "Forecasts":
        from core.desk.forecasts import Forecasts

        return Forecasts(self)

    @cached_property
    def watching(self) -> "Watching":
        from core.desk.watch.watching import Watching

        return Watching(self.bench, self.theses, self.filings, self.checks)

    @cached_property
    def beliefs(self) -> "TeamBeliefs":
        from core.desk.beliefs import TeamBeliefs

        return TeamBeliefs(self.bench)

    @cached_property
    def links(self) -> "Links":
        from core.desk.beliefs_links import Links

        return Links(self.bench)

    @cached_property
    def memos(self) -> "Memos":
        from core.desk.memos import Memos

        return Memos(self.bench, self.theses, self.filings, self.runs, self.reviews, self.driver)

    @cached_property
    def mailbox(self) -> "Mailbox":
        from core.desk.mailbox import Mailbox

        return Mailbox(self.store)

    @cached_property
    def upkeep(self) -> "Upkeep":
        from core.desk.upkeep import Upkeep

        return Upkeep(self.bench)

    @cached_property
    def bench(self) -> "Workbench":
        from core.workflows.workbench import Workbench

        return Workbench(self.settings, self.store)

    @cached_property
    def driver(self) -> "Driver":
        from core.workflows.driver import Driver

        return Driver(self.bench)

    @cached_property
    def _indexer(self) -> "Indexer":
        from core.workflows.indexer import Indexer

        return Indexer(self.bench, self.driver)

    @cached_property
    def _eraser(self) -> "Eraser":
        from core.workflows.erasing import Eraser

        return Eraser(self.bench)

    async def settle(self, run_id: str) -> Run:
        """Wait until the run has gone as far as it can without a person, and return it."""
        run = await self.driver.settle(run_id)
        return await with_notes(self.store, run, await readers_of(self.store, run.channel))

    @contextmanager
    def sole_server(self) -> Iterator[None]:
        """Hold the data folder against a second server."""
        from filelock import FileLock, Timeout

        with failures():
            try:
                held = FileLock(self.store.locks / "server.lock").acquire(blocking=False)
            except Timeout:
                raise BadInput(
                    f"Another server is already running on {self.store.home}. "
                    "Stop it, or set THESIS_HOME to another folder."
                ) from None
        with held:
            yield

    async def warm(self) -> None:
        """Load now what the first check would otherwise wait for."""
        from core.verdicts import arithmetic

        self.bench.parsers.warm()
        arithmetic.warm()
        await self.driver.warm()
        await self.bench.workers.run(lambda: self.bench.finder.warm(), background=True)

    async def keep(self) -> None:
        """Resume stalled runs, fetch, index and erase filings, and watch EDGAR, until cancelled."""
        from core.workflows.pruning import keep_pruned

        async with asyncio.TaskGroup() as chores:
            chores.create_task(self.driver.sweep())
            chores.create_task(self._indexer.run())
            chores.create_task(self._eraser.run())
            chores.create_task(keep_pruned(self.store))
            chores.create_task(self.backfill.keep())
            chores.create_task(self.watching.keep())

    async def close(self) -> None:
        for name in ("driver", "bench"):
            if part := vars(self).get(name):
                await part.close()


@asynccontextmanager
async def open_desk(settings: Settings) -> AsyncIterator[Desk]:
    async with open_store(settings.thesis_home) as store:
        desk = Desk(settings, store)
        try:
            yield desk
        finally:
            await desk.close()
