"""Gathering a memo's data, from every source at once. One that fails is named, and skipped."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from core.errors import BadInput, OutsideFailure, StoreFailure
from core.filings.filing import Filing
from core.history.reports import day_of, filings_as_of, statements_as_of
from core.market.price_file import read_prices
from core.market.prices import from_yahoo
from core.memos.analysis.collected import Dossier, Harvest, dossier_of
from core.memos.memo import Company, Step
from core.runs.memo_review import memo_of
from core.runs.run import Run
from core.services.edgar.client import Edgar, Listing
from core.services.edgar.http import Missing
from core.services.edgar.succession import Registrant
from core.services.yahoo.records import TOOLS
from core.text import wording
from core.theses.ids import ticker_key
from core.workflows.described import as_listed, filing_of
from core.workflows.graph import together
from core.workflows.holders import known_holder
from core.workflows.memo.records import Records
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

_TRIED = 3


async def collect(
    bench: Workbench, run: Run, records: Records, leans_on: Sequence[str]
) -> list[Dossier]:
    """Its own companies', then those of `leans_on`. Once recorded, they are only read."""
    companies = memo_of(run).request.companies
    others = [one for one in leans_on if all(one != company.ticker for company in companies)]
    return await together(
        *(_Collector(bench, run, one).dossier(records) for one in companies),
        *(_Collector(bench, run, Company(ticker=one)).figures(records) for one in others),
    )


class _Collector:
    def __init__(self, bench: Workbench, run: Run, company: Company) -> None:
        self._bench = bench
        self._run = run
        self._request = memo_of(run).request
        self._company = company
        self._ticker = company.ticker
        key = ticker_key(company.ticker)
        self._named = [f for f in self._request.filings if ticker_key(f.ticker or "") == key]

    async def dossier(self, records: Records) -> Dossier:
        folder = f"{Step.COLLECT}/{self._ticker}"
        harvests = await together(
            records.once(f"{folder}/filings.json", Harvest, lambda _: self._filings()),
            records.once(f"{folder}/companyfacts.json", Harvest, lambda _: self._company_facts()),
            records.once(f"{folder}/price-file.json", Harvest, lambda _: self._price_file()),
            records.once(f"{folder}/yahoo.json", Harvest, lambda _: self._yahoo()),
        )
        return dossier_of(self._ticker, self._company.name, harvests)

    async def figures(self, records: Records) -> Dossier:
        """Only what is held and the SEC's data, as of the subject's filings if any were named."""
        folder = f"{Step.COLLECT}/{self._ticker}"
        day = max(
            filter(None, [await self._day_of(one) for one in self._request.filings]), default=None
        )

        async def held(_: object) -> Harvest:
            return Harvest(filings=tuple(filings_as_of(await self._held(), day)))

        filings, facts = await together(
            records.once(f"{folder}/filings.json", Harvest, held),
            records.once(f"{folder}/companyfacts.json", Harvest, lambda _: self._company_facts()),
        )
        facts = facts.but(statements=tuple(statements_as_of(facts.statements, day)))
        return dossier_of(self._ticker, None, [filings, facts])

    async def _day_of(self, filing: Filing) -> date | None:
        """An upload does not say when it came out, but the SEC's data on it does."""
        return (await self._bench.histories.behind(filing, ())).reports[0].public or day_of(filing)

    async def _filings(self) -> Harvest:
        edgar = self._bench.edgar
        gaps = await self._fetch_reports(edgar) if edgar and not self._named else []
        held = await self._held()
        if self._named:
            earlier = [one for one in held if any(one.precedes(named) for named in self._named)]
            held = list({one.digest: one for one in (*earlier, *self._named)}.values())
            # An undated filing that somebody has just named is taken for the latest.
            held.sort(key=lambda one: one.period_end or one.filed or date.max, reverse=True)
        return Harvest(filings=tuple(filings_as_of(held)), gaps=tuple(gaps))

    async def _held(self) -> list[Filing]:
        """What the memo's channel may see of this company, and of no other with its ticker."""
        visible = await visible_in(self._bench.store, self._run.channel)
        if self._run.thesis and self._is_subject:
            return await visible.filings_of(self._ticker, self._run.thesis)
        named = next((one for one in self._named if one.cik and one.company), None)
        today = await known_holder(self._bench.store, self._bench.edgar, self._ticker)
        # A filing that was named says whom the memo is about, whoever has the ticker today.
        if named and today and today.disowns(named.cik, named.company):
            today = Registrant(cik=named.cik, name=named.company, ticker=self._ticker)
        return await visible.filings(self._ticker, today)

    async def _fetch_reports(self, edgar: Edgar) -> list[str]:
        """The latest report, and the latest annual one, which lists the risk factors."""
        try:
            listed = await edgar.listed(await edgar.company(self._ticker))
        except (BadInput, OutsideFailure) as failure:
            return [self._failed("EDGAR's list of filings", failure)]
        reports = [one for one in listed if one.is_periodic and not one.is_amendment]
        annual = [one for one in reports if one.is_annual]
        quarterly = [one for one in reports if not annual or one.filed > annual[0].filed]
        lists = [[one for one in reports if not one.is_annual], annual] if quarterly else [annual]
        missed = await together(*(self._fetch_first(edgar, one) for one in lists))
        failures = {listing: cause for some in missed for listing, cause in some.items()}
        if not failures:
            return []
        titles = wording.listed([one.title for one in reports if one in failures])
        causes = " ".join(dict.fromkeys(failures.values()))
        return [f"EDGAR's {titles} could not be had for {self._ticker}. {causes}"]

    async def _fetch_first(self, edgar: Edgar, listings: Sequence[Listing]) -> dict[Listing, str]:
        """The newest that can be had. For each that could not, why."""
        failures = {}
        for listing in listings[:_TRIED]:
            if (cause := await self._fetch(edgar, listing)) is None:
                break
            failures[listing] = cause
        return failures

    async def _fetch(self, edgar: Edgar, listing: Listing) -> str | None:
        bench = self._bench
        if await bench.store.filings.by_accession(listing.accession):
            return None
        try:
            data = await edgar.fetch(listing)
            document = await bench.readers.run(lambda: bench.library.read(data, listing.name))
        except StoreFailure:
            raise
        except Missing:
            return "EDGAR does not serve all that it lists. Try again later, or give the files."
        except (BadInput, OutsideFailure) as failure:
            return str(failure)
        await bench.readers.run(lambda: bench.library.keep(data))
        filing = as_listed(filing_of(document, listing.name, listing.url), listing)
        await bench.store.filings.add(filing.but(ticker=self._ticker))
        return None

    async def _company_facts(self) -> Harvest:
        edgar = self._bench.edgar
        if edgar is None:
            return Harvest()
        dated = [filing for filing in self._named if filing.period_end]
        if self._named and not dated:
            return Harvest()  # There is no telling which of the SEC's figures came later.
        newest = max(dated, key=lambda filing: filing.period_end or date.min, default=None)
        refresh = bool(memo_of(self._run).changes)
        try:
            facts = await self._bench.histories.company_facts(edgar, self._ticker, refresh=refresh)
        except (BadInput, OutsideFailure) as failure:
            return Harvest(gaps=(self._failed("The SEC's companyfacts", failure),))
        if not facts.is_of(self._named):
            why = f"EDGAR gives the ticker {self._ticker} to {facts.name}, so its data is not used."
            return Harvest(gaps=(why,))
        statements = statements_as_of(facts.statements, newest)
        return Harvest(statements=tuple(statements), name=facts.name)

    async def _price_file(self) -> Harvest:
        file, read = self._request.prices, self._bench.store.blobs.get
        if file is None or not self._is_subject:
            return Harvest()
        try:
            prices = await self._bench.workers.run(
                lambda: read_prices(read(file.digest), self._ticker)
            )
        except BadInput as failure:
            return Harvest(gaps=(f"{file.name} gave no prices of {self._ticker}. {failure}",))
        return Harvest(prices=prices)

    async def _yahoo(self) -> Harvest:
        if self._bench.yahoo is None:
            return Harvest()
        survey = await self._bench.yahoo.survey(self._ticker)
        return Harvest(
            survey=survey.but(prices=None),
            prices=survey.prices
            and from_yahoo(survey.prices).but(
                splits=tuple(survey.prices.splits), lists_splits=True
            ),
            name=survey.info and survey.info.name,
            gaps=tuple(_yahoo_gaps(survey.failures, self._ticker)),
        )

    @property
    def _is_subject(self) -> bool:
        return self._company == self._request.companies[0]

    def _failed(self, source: str, failure: Exception) -> str:
        if isinstance(failure, StoreFailure):
            raise failure
        return f"{source} could not be had for {self._ticker}. {failure}"


def _yahoo_gaps(failures: Mapping[str, str], ticker: str) -> list[str]:
    """One sentence, however many tools failed."""
    if len(failures) < 2:
        return list(failures.values())
    tools = wording.listed([tool.replace("_", " ") for tool in failures])
    what = "nothing" if len(failures) == len(TOOLS) else f"no {tools}"
    cause, _ = Counter(failures.values()).most_common(1)[0]
    return [f"Yahoo Finance gave {what} for {ticker}. {cause}"]
