"""Taking filings in, from people and from EDGAR, and looking inside them."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from core.clock import now
from core.desk.sharing import origin_of
from core.errors import BadInput, NotFound, OutsideFailure, ThesisError
from core.filings.citation import Citation
from core.filings.document import Document
from core.filings.filing import Filing
from core.filings.identity import is_another_company
from core.history.closes import Closes
from core.store.filings import Copy
from core.store.watches import WatchStore
from core.theses.access import Actor
from core.theses.audience import WORKSPACE, Readers
from core.theses.documents.about import ticker_in_file_name
from core.theses.file import is_a_thesis
from core.theses.holding import Holding
from core.theses.ids import clean_ticker, ticker_key
from core.theses.plain import one_line
from core.workflows.described import as_listed, filing_of
from core.workflows.visible import visible_in, visible_to
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from core.desk.watch.registrants import Registrants
    from core.services.edgar.client import Edgar, Listing
    from core.workflows.outside import Named


class AnotherCompany(BadInput):
    """The filing plainly is not this company's. It can be forced."""


@dataclass(frozen=True, slots=True)
class Upload:
    data: bytes
    name: str
    url: str | None = None
    """Where people can open it."""
    owner: str | None = None
    """Who uploaded it, if that may be somebody other than the actor."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """A filing that has been read, and may not be held yet."""

    filing: Filing
    document: Document
    data: bytes | None
    """None if the original is already kept."""
    seconds: float = 0
    owner: str | None = None


Source = Upload | Filing | Arrival | str
"""A file, a filing that is held or has been read, or an accession number or EDGAR address."""


class Filings:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store

    @property
    def has_edgar(self) -> bool:
        return self._bench.edgar is not None

    @property
    def edgar(self) -> "Edgar":
        if self._bench.edgar is None:
            raise BadInput(
                "EDGAR is off. Set SEC_USER_AGENT to a name and an email, or give the file itself."
            )
        return self._bench.edgar

    @property
    def registrants(self) -> "Registrants":
        from core.desk.watch.registrants import Registrants

        return Registrants(self._store, self.edgar)

    async def held(
        self, actor: Actor, ticker: str | None = None, thesis: str | None = None
    ) -> list[Filing]:
        """Newest first. With `thesis`, without those of another holder of its ticker."""
        actor.must_be_ours()
        visible = await visible_to(self._store, actor.readers)
        return await (visible.filings_of(ticker, thesis) if ticker else visible.filings())

    async def held_for(
        self, holding: Holding, actor: Actor | None = None, ticker: str | None = None
    ) -> list[Filing]:
        """Those that may be quoted in the thesis's channel, and to any `actor`, newest first."""
        asking = [actor.readers] if actor else []
        visible = await visible_in(self._store, holding.channel, *asking)
        return await visible.filings_of(ticker or holding.ticker, holding.id)

    async def held_today(self, actor: Actor, ticker: str) -> list[Filing]:
        """Those of the company that has the ticker now, as far as EDGAR can say which that is."""
        from core.workflows.holders import known_holder  # It loads EDGAR's client.

        actor.must_be_ours()
        visible = await visible_to(self._store, actor.readers)
        return await visible.filings(
            ticker, await known_holder(self._store, self._bench.edgar, ticker)
        )

    async def named_in(self, holding: Holding) -> "Named":
        """The other companies that a thesis's lines name, told by a report of its own."""
        from core.workflows.outside import named_in

        async def named() -> "Named":
            visible = await visible_in(self._store, holding.channel)
            return await named_in(self._bench, holding.thesis, visible, ask=True)

        found = await named()
        if found.is_in_doubt and self.has_edgar:
            with suppress(ThesisError):  # The next poll tries again.
                await self.load_reports(holding.ticker, 1, holding.id, background=True)
                return await named()
        return found

    async def named(self, actor: Actor, name: str) -> Source:
        """The held filing with this id, or else the name itself as a reference to EDGAR."""
        from core.services.edgar.client import is_reference

        if is_reference(name):
            return name
        filing = next((one for one in await self.held(actor) if one.digest == name), None)
        if filing is None:
            raise NotFound(f"No filing has the id “{name[:70]}”. Add the file first.")
        return filing

    async def price_lines(self, holding: Holding) -> dict[str, bool]:
        """By id, the lines with a test of the price, and whether that takes any report."""
        from core.workflows.outside import priced_in

        visible = await visible_in(self._store, holding.channel)
        return await priced_in(self._bench, holding.thesis, visible)

    async def read_closes(self, prices: Upload | Closes, ticker: str) -> Arrival:
        """A price file, or Yahoo's closes. Nothing is stored."""

        def read(file: Upload) -> Closes:
            from core.market.closes import closes_from_file

            closes = closes_from_file(file.data, ticker)
            return replace(closes, notes=(*misnamed(file.name, ticker), *closes.notes))

        if isinstance(prices, Closes):
            return Arrival(prices.filing, prices.document, prices.text.encode())
        closes = await self._bench.workers.run(lambda: read(prices))
        return Arrival(closes.filing, closes.document, closes.text.encode(), owner=prices.owner)

    async def read(
        self,
        source: Source,
        ticker: str | None = None,
        *,
        background: bool = False,
        thesis: str | None = None,
    ) -> Arrival:
        """Read without storing. `ticker` and `thesis` help to find an accession number on EDGAR."""
        started = time.monotonic()
        if isinstance(source, Arrival):
            return source
        if isinstance(source, str):
            listing = await self._resolve(source, ticker, thesis)
            return await self.fetch(listing, background=background)
        if isinstance(source, Filing):
            document = await self._bench.open(source, background=background)
            return Arrival(source, document, None, time.monotonic() - started)
        name = one_line(source.name)[:200] or "The file"
        if await asyncio.to_thread(is_a_thesis, source.data):
            raise BadInput(f"{name} is a thesis file, not a filing. Give the company's report.")
        document = await self._bench.readers.run(
            lambda: self._bench.library.read(source.data, name), background=background
        )
        filing = filing_of(document, name, source.url)
        return Arrival(filing, document, source.data, time.monotonic() - started, source.owner)

    async def fetch(self, listing: "Listing", *, background: bool = False) -> Arrival:
        if held := await self._store.filings.by_accession(listing.accession):
            return await self.read(held, background=background)
        upload = Upload(await self.edgar.fetch(listing), listing.name, listing.url)
        arrival = await self.read(upload, background=background)
        return replace(arrival, filing=as_listed(arrival.filing, listing))

    async def newest_results(self, holding: Holding) -> Arrival:
        """The company's latest report, earnings release or 6-K with results on EDGAR."""
        from core.services.edgar.foreign import likely_results, reports_results

        listed = await self.edgar.listed(await self.registrants.company(holding.ticker, holding.id))
        if not listed:
            raise BadInput(f"EDGAR lists no report of {holding.ticker}. Upload one.")
        results = (o for o in listed if o.gives_results)
        newest = next(results, None)
        for listing in likely_results(listed[: listed.index(newest)] if newest else listed):
            with suppress(BadInput):  # Many a 6-K is only a picture or a PDF.
                arrival = await self.fetch(listing)
                if reports_results(arrival.document, newest.period_end if newest else None):
                    return arrival
        return await self.fetch(newest or listed[0])

    async def load_reports(
        self,
        ticker: str,
        count: int,
        thesis: str | None = None,
        *,
        before: date | None = None,
        background: bool = False,
    ) -> list[Filing]:
        """Hold the latest annual and quarterly reports, or those for periods `before` a day.

        Raises only if none can be had.
        """
        listed = [
            one
            for one in await self._reaching(ticker, thesis, count, before)
            if one.is_periodic
            and not one.is_amendment
            and (one.period_end or one.filed) < (before or date.max)
        ]
        return await self._load_each(listed[:count], ticker, thesis, background)

    async def load_releases(
        self,
        ticker: str,
        count: int,
        thesis: str | None = None,
        *,
        before: date | None = None,
        background: bool = False,
    ) -> list[Filing]:
        """Hold the latest earnings releases, or those filed `before` a day. Gives the new ones."""
        listed = [
            one
            for one in await self._reaching(ticker, thesis, count, before)
            if one.is_release and one.filed < (before or date.max)
        ]
        held = self._store.filings.by_accession
        wanted = [one for one in listed[:count] if not await held(one.accession)]
        return await self._load_each(wanted, ticker, thesis, background)

    async def _reaching(
        self, ticker: str, thesis: str | None, count: int, before: date | None
    ) -> "list[Listing]":
        """What the company has filed, back to so many reports `before` a day."""
        company = await self.registrants.company(ticker, thesis)
        since = (now().date() - before).days // 90 if before else 0
        return await self.edgar.listed(company, reports=count + since)

    async def _load_each(
        self, listed: "list[Listing]", ticker: str, thesis: str | None, background: bool
    ) -> list[Filing]:
        loaded, failures = [], []
        for listing in listed:
            try:
                arrival = await self.fetch(listing, background=background)
                loaded.append(await self.hold(arrival, ticker, thesis=thesis))
            except (BadInput, OutsideFailure) as failure:
                failures.append(failure)
        if failures and not loaded:
            raise failures[0]
        return loaded

    async def add(
        self, actor: Actor, source: Source, ticker: str | None = None, *, force: bool = False
    ) -> Filing:
        actor.must_be_ours()
        arrival = await self.read(source, ticker)
        ticker = ticker or arrival.filing.ticker
        if ticker is None:
            raise BadInput(
                f"{arrival.filing.name} does not say whose it is. Name the ticker with it."
            )
        given = await origin_of(self._store, actor, arrival, actor.audience)
        return await self.hold(arrival, clean_ticker(ticker), given, force=force)

    async def hold(
        self,
        arrival: Arrival,
        ticker: str,
        given: Copy | None = None,
        *,
        force: bool = False,
        thesis: str | None = None,
    ) -> Filing:
        """Keep a filing as `ticker`'s. `given` says where and by whom, unless it is EDGAR's."""
        filing = arrival.filing.but(ticker=ticker)
        if await self.is_anothers(arrival, ticker, thesis):
            whose = arrival.filing.company or arrival.filing.ticker or "another company"
            if not force:
                raise AnotherCompany(
                    f"{filing.name} is a filing of {whose}, not of {ticker}. "
                    "Give the right file, or add --force to use this one."
                )
            filing = arrival.filing  # Under its own ticker, so that it never becomes a baseline.
        if (data := arrival.data) is not None:
            await self._bench.readers.run(lambda: self._bench.library.keep(data))
        given = given or Copy(filing, WORKSPACE)
        return await self._store.filings.add(filing, given.audience, given.owner)

    async def is_anothers(self, arrival: Arrival, ticker: str, thesis: str | None = None) -> bool:
        """Whether the filing plainly is not the company's. A thesis's watch knows which that is."""
        filing = arrival.filing
        if filing.is_closes:
            return False
        if filing.accession and self._bench.edgar:
            # EDGAR may not know the ticker, but the filing may still name its own.
            with suppress(BadInput, OutsideFailure):
                return filing.cik not in (await self.registrants.company(ticker, thesis)).ciks
        if thesis and (watch := await WatchStore(self._store.db).get(thesis)):
            if filing.cik in watch.company.ciks:
                return False
            if watch.company.is_contenders(filing.cik, filing.company):
                return True
        everything = await visible_to(self._store, Readers(operator=True))
        known = next((f for f in await everything.filings(ticker) if f.cik), None)
        cik, company = (known.cik, known.company) if known else (None, None)
        return is_another_company(arrival.document, ticker, cik=cik, company=company)

    async def search(
        self, source: Source, queries: Sequence[str], top: int
    ) -> tuple[list[tuple[str, list[Citation]]], str | None]:
        """Each query's passages, and why they were found by keyword alone if they were."""
        if not all(query.strip() for query in queries):
            raise BadInput("A query is empty. Write a few words, such as “gross margin”.")
        document = (await self.read(source)).document
        found = await self._bench.workers.run(
            lambda: [(query, self._bench.finder.search(document, query, top)) for query in queries]
        )
        return found, self._bench.finder.degraded

    async def _resolve(self, reference: str, ticker: str | None, thesis: str | None) -> "Listing":
        from core.services.edgar.reference import read_reference

        read_reference(reference, self._bench.settings.sec_www_url)  # Even with EDGAR off.
        if not ticker or "/" in reference:
            return await self.edgar.resolve(reference, None)
        return await self.edgar.resolve(reference, await self.registrants.company(ticker, thesis))


def misnamed(name: str, ticker: str) -> list[str]:
    """A warning, if a price file is named for another company."""
    from core.market.prices import named_for  # It loads NumPy.

    other = ticker_in_file_name(name)
    return [named_for(other, ticker)] if other and ticker_key(other) != ticker_key(ticker) else []
