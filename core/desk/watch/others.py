"""Following the other companies that a watched thesis names."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from core.clock import now
from core.desk.checks import Checks
from core.desk.filings import Filings
from core.errors import BadInput, NotFound
from core.runs.run import Run
from core.services.edgar.listing import Listing
from core.store.store import Store
from core.store.watches import Watch, request_for
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.watch import LineKind

LOOK_BACK = timedelta(days=100)
"""After a long downtime, older reports than this have been overtaken."""

log = logging.getLogger(__name__)


class OtherCompanies:
    """For one poll, so that a company which many theses name is asked about once.

    A run is keyed by its filing, so nothing else need be stored to start it only once.
    """

    def __init__(self, store: Store, filings: Filings, checks: Checks, actor: Actor) -> None:
        self._store = store
        self._filings = filings
        self._checks = checks
        self._actor = actor
        self._latest: dict[str, Listing | None] = {}

    async def follow(self, watch: Watch) -> list[Run]:
        """Check the lines about each company that has given new results. Raises ThesisError."""
        holding = await self._store.theses.get(watch.thesis)
        assert holding
        runs = []
        for ticker in await self._tickers(holding):
            listing = await self._results(ticker)
            if listing and listing.filed >= max(watch.began, now().date() - LOOK_BACK):
                runs += await self._start(holding, ticker, listing)
        return runs

    async def hear(self, watch: Watch, results: Mapping[int, Listing]) -> list[Run]:
        """As `follow`, for those companies alone whose `results`, by CIK, were just announced."""
        holding = await self._store.theses.get(watch.thesis)
        assert holding
        runs, edgar = [], self._filings.edgar
        for ticker in await self._tickers(holding):
            company = (await edgar.tickers()).holder(ticker)
            entry = company and results.get(company.cik)
            if entry and not await self._store.runs.requested(
                request_for(holding.id, entry.accession)
            ):
                runs += await self._start(holding, ticker, await edgar.announced(entry))
        return runs

    async def _tickers(self, holding: Holding) -> list[str]:
        watches = holding.head.watches
        kinds = (one.kind for line in watches.lines.values() for one in line)
        # Compiled with no filing, another company's ticker was read as a segment's name.
        if watches.is_current and watches.filing and LineKind.OTHER_COMPANY not in kinds:
            return []
        return (await self._filings.named_in(holding)).tickers

    async def _results(self, ticker: str) -> Listing | None:
        if ticker not in self._latest:
            edgar, listed = self._filings.edgar, []
            with suppress(NotFound):  # Each check says that there are no figures of it.
                listed = await edgar.recent(await edgar.company(ticker))
            results = (o for o in listed if o.gives_results)
            self._latest[ticker] = next(results, None)
        return self._latest[ticker]

    async def _start(self, holding: Holding, ticker: str, listing: Listing) -> list[Run]:
        request = request_for(holding.id, listing.accession)
        if await self._store.runs.requested(request):
            return []
        try:
            arrival = await self._filings.fetch(listing, background=True)
        except BadInput as error:  # Its report, or the SEC's data on it, will follow.
            log.info("%s of %s could not be read: %s", listing.title, ticker, error)
            return []
        arrival = replace(arrival, filing=arrival.filing.but(ticker=ticker))
        started = await self._checks.start(
            self._actor, holding.id, arrival, request=request, background=True
        )
        return [] if started.already_open else [started.run]
