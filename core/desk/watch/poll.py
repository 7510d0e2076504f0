"""One look at EDGAR, which starts one run for each new filing of each watched company.

A filing is stored as waiting before anything is fetched, and its run is keyed by its accession
number. So a crash, an outage or a second poller neither loses a run nor repeats one.
"""

import logging
import random
from collections.abc import Sequence
from datetime import date, timedelta

from core.clock import now
from core.desk.checks import Checks
from core.desk.filings import Filings
from core.desk.watch.baselines import gather_baselines
from core.desk.watch.health import give_up, record_health, some_of
from core.desk.watch.insiders import Insiders
from core.desk.watch.others import OtherCompanies
from core.desk.watch.registrants import ask, news, question
from core.errors import BadInput, OutsideFailure, StoreFailure, ThesisError
from core.filings.document import INSIDER_FORMS
from core.filings.filing import Filing
from core.runs.run import Run, RunKind, RunState
from core.services.edgar.http import Blocked, Unreachable
from core.services.edgar.listing import Listing
from core.store.store import Store
from core.store.watches import Sighting, Watch, WatchStore, request_for
from core.theses.access import Actor

log = logging.getLogger(__name__)

WATCHER = Actor(name="watcher", operator=True)
FAULT = "Thesis hit a fault of its own. Its log has the details."
OUTAGE = 3
"""Companies in a row that EDGAR does not answer for, after which a poll stops asking."""
PATIENCE = timedelta(days=1)
ATTEMPTS = 5
"""A listed filing that cannot be had is given up on after both this many tries and that long."""


class Poll:
    def __init__(self, store: Store, filings: Filings, checks: Checks) -> None:
        self.runs: list[Run] = []
        """Those that it started, oldest filing first for each thesis."""
        self.troubles: dict[str, str] = {}
        """By thesis id, why it is not up to date. The next poll tries again."""
        self.skipped: list[str] = []
        """A sentence for each filing that was given up on."""
        self.news: list[str] = []
        """What has become of each company whose ticker or CIK has changed."""
        self.questions: list[str] = []
        """One for each thesis whose ticker may be another company's. People have to answer."""
        self._store = store
        self._watches = WatchStore(store.db)
        self._filings = filings
        self._checks = checks
        self._insiders = Insiders(store, filings, checks, WATCHER)
        self._others = OtherCompanies(store, filings, checks, WATCHER)

    @property
    def problems(self) -> list[str]:
        theses: dict[str, list[str]] = {}
        for thesis, cause in self.troubles.items():
            theses.setdefault(cause, []).append(thesis)
        failed = (f"Polling failed for {some_of(ids)}. {cause}" for cause, ids in theses.items())
        return [*failed, *self.skipped, *self.questions]

    async def look(self) -> None:
        await self._trace()
        everyone = await self._watches.all()
        for watch in everyone:
            if watch.company.contender:
                await self._ask(watch)
        companies = _by_company(everyone)
        unanswered, halt = 0, None
        # In a fixed order, a few that keep failing would pass for an outage and hide the rest.
        for watches in random.sample(list(companies.values()), len(companies)):
            trouble = halt or await self._follow(watches)
            unanswered = unanswered + 1 if isinstance(trouble, Unreachable) else 0
            if isinstance(trouble, Blocked) or unanswered == OUTAGE:
                halt = trouble
            if trouble:
                self.troubles |= {watch.thesis: str(trouble) for watch in watches}
        self.runs.sort(key=lambda run: run.thesis or "")
        await record_health(self._store, self.troubles, now())

    async def hear(self, entries: Sequence[Listing]) -> list[Listing]:
        """Look only at the companies that these entries of the feed are of.

        Returns the entries to ask about again. Trouble that lasts is for `look` to report.
        """
        wanted = [one for one in entries if one.is_report or one.form in INSIDER_FORMS]
        everyone = await self._watches.all() if wanted else []
        companies, again = _by_company(everyone), []
        for cik in dict.fromkeys(one.cik for one in wanted if one.cik in companies):
            own = [one for one in wanted if one.cik == cik]
            trouble = await self._follow(companies[cik], own)
            if trouble or any(watch.thesis in self.troubles for watch in companies[cik]):
                again += own
        results = {one.cik: one for one in wanted if one.gives_results}
        for watch in everyone if results else ():
            try:
                self.runs += await self._others.hear(watch, results)
            except OutsideFailure:
                again += results.values()
        return again

    async def _trace(self) -> None:
        """Follow each company through the SEC's list of tickers. Failing that, its CIK stands."""
        watches = await self._watches.all()
        for place, watch in enumerate(watches):
            try:
                company = await self._filings.registrants.refresh(watch)
            except StoreFailure:
                raise
            except ThesisError as trouble:
                self.troubles |= {one.thesis: str(trouble) for one in watches[place:]}
                return
            if said := news(watch, company, "thesis"):
                self.news.append("\n".join(said))

    async def _ask(self, watch: Watch) -> None:
        self.questions.append("\n".join(question(watch, "thesis")))
        await ask(self._store, watch)

    async def _follow(
        self, watches: list[Watch], announced: Sequence[Listing] = ()
    ) -> ThesisError | None:
        """Bring one company's theses up to date. Returns what cut that short, if anything."""
        try:
            await self._sight(watches, announced)
            for watch in watches:
                tried: set[str] = set()
                while sighting := await self._next(watch, tried):
                    tried.add(sighting.listing.accession)
                    await self._take_up(watch, sighting)
            # Last, so that their trouble keeps no thesis from the company's own filings.
            for watch in watches:
                self.runs += await self._insiders.follow(watch)
                self.runs += [] if announced else await self._others.follow(watch)
        except StoreFailure:
            raise
        except ThesisError as trouble:
            return trouble
        except Exception:  # Or it would end the poll, and no channel would hear of that.
            log.exception("%s could not be followed", watches[0].company.ticker)
            return ThesisError(FAULT)
        return None

    async def _sight(self, watches: list[Watch], announced: Sequence[Listing]) -> None:
        edgar, company = self._filings.edgar, watches[0].company
        recent = await edgar.recent(company)
        known = {one.accession for one in recent}
        # The company's list can lag the feed.
        early = [one for one in announced if one.is_report and one.accession not in known]
        early = [await edgar.announced(one) for one in reversed(early)]
        for watch in watches:
            # After a long downtime the first page no longer reaches back to what was seen.
            reaches = recent and recent[-1].filed < watch.latest
            listed = recent if reaches else await edgar.listed(company, watch.latest)
            since = watch.company.since or date.min
            # A watch from before late notices were listed has not seen the old ones.
            listed = [one for one in listed if one.filed >= watch.latest or not one.is_late_notice]
            listed = [one for one in (*early, *listed) if one.filed >= since]
            await self._watches.sight(watch.thesis, listed)

    async def _next(self, watch: Watch, tried: set[str]) -> Sighting | None:
        """Read anew each time, so that unwatching stops a long catch-up."""
        waiting = await self._watches.waiting(watch.thesis)
        return next((one for one in waiting if one.listing.accession not in tried), None)

    async def _take_up(self, watch: Watch, sighting: Sighting) -> None:
        """One filing's fault holds up no other."""
        listing = sighting.listing
        try:
            self.runs += await self._start(watch, listing)
            return
        except (Blocked, StoreFailure):
            raise
        except Unreachable as outage:  # However long that lasts, it is not the filing's fault.
            self.troubles[watch.thesis] = str(outage)
            return
        except ThesisError as error:
            cause, lasting = str(error), isinstance(error, BadInput)
        except Exception:
            log.exception("Filing %s could not be taken up", listing.accession)
            cause, lasting = FAULT, False
        overdue = sighting.attempts + 1 >= ATTEMPTS and now() - sighting.seen_at >= PATIENCE
        if lasting or overdue:
            self.skipped.append(await give_up(self._store, watch, listing, cause))
        else:
            await self._watches.attempted(watch.thesis, listing)
            self.troubles[watch.thesis] = cause

    async def _start(self, watch: Watch, listing: Listing) -> list[Run]:
        """The run that this starts, or none if somebody has checked the filing already."""
        holding = await self._store.theses.get(watch.thesis)
        assert holding
        arrival = await self._filings.fetch(listing, background=True)
        if run_id := await self._checked(watch.thesis, arrival.filing):
            await self._watches.settle(watch.thesis, listing, run_id)
            return []
        earlier = await self._watches.before(watch.thesis, listing)
        started = await self._checks.start(
            WATCHER,
            watch.thesis,
            arrival,
            baselines=await gather_baselines(self._filings, holding, listing, earlier),
            request=request_for(watch.thesis, listing.accession),
            background=True,
        )
        await self._watches.settle(watch.thesis, listing, started.run.id)
        return [] if started.already_open else [started.run]

    async def _checked(self, thesis: str, filing: Filing) -> str | None:
        for brief in await self._store.runs.briefs(thesis_id=thesis):
            counts = brief.kind is RunKind.CHECK and brief.state is not RunState.FAILED
            if counts and brief.filing and brief.filing.digest == filing.digest:
                return brief.id
        return None


def _by_company(watches: Sequence[Watch]) -> dict[int, list[Watch]]:
    companies: dict[int, list[Watch]] = {}
    for watch in watches:
        companies.setdefault(watch.company.cik, []).append(watch)
    return companies
