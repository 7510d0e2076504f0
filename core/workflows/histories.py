"""Assembles a company's history: the filings that an audience may see, then companyfacts."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, TypeVar

from cachetools import LRUCache

from core.errors import BadInput, OutsideFailure
from core.figures.past import Earlier
from core.filings.document import Document
from core.filings.filing import Filing
from core.history.reports import AsOf, filings_as_of, in_order, statements_as_of
from core.history.series import History
from core.history.structured import CompanyFacts, from_company_facts
from core.runs.run import Run
from core.store.blobs import Blobs
from core.theses.audience import Readers
from core.theses.holding import Holding
from core.theses.ids import ticker_key
from core.workflows.holders import known_holder
from core.workflows.visible import visible_in, visible_to, watched_company

if TYPE_CHECKING:
    from core.services.edgar.client import Edgar
    from core.services.edgar.succession import Registrant
    from core.workflows.workbench import Workbench

PATIENCE = 3.0
"""Seconds from the start of a fetch for which it is waited for. It goes on behind after that."""
LONG_PATIENCE = 15.0
"""The same, where the answer turns on it."""
# The reply runs to megabytes, and changes only when a report is filed.
_FRESH_SECONDS = 6 * 3600
_RETRY_SECONDS = 300

_COMPANIES_IN_MEMORY = 5
_FAILURES_KEPT = 500
_Line = TypeVar("_Line")
_T = TypeVar("_T")

log = logging.getLogger(__name__)


class _Probe(History):
    """An empty history that notes whether anything was wanted of it."""

    def __init__(self) -> None:
        super().__init__(())
        self.was_read = False

    def __iter__(self) -> Iterator[Document]:
        self.was_read = True
        return iter(())


class Histories:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._cache = Blobs(bench.store.cache / "companyfacts", durable=False)
        self._refreshes: dict[str, tuple[float, asyncio.Task[None]]] = {}
        self._opened: LRUCache[tuple[str, int], CompanyFacts] = LRUCache(_COMPANIES_IN_MEMORY)
        self._failures: LRUCache[str, str] = LRUCache(_FAILURES_KEPT)

    async def of(self, holding: Holding, asking: Readers, as_of: date | None = None) -> History:
        """From what both the thesis's channel and the askers may see, and was public on a day."""
        visible = await visible_in(self._bench.store, holding.channel, asking)
        company = await watched_company(visible.store, holding.ticker, holding.id)
        held = await visible.filings(holding.ticker, company)
        return await self._assemble(holding.ticker, filings_as_of(held, as_of), as_of, company)

    async def of_company(self, ticker: str, asking: Readers, as_of: date | None = None) -> History:
        """The same with no thesis: of the company that has the ticker today."""
        visible = await visible_to(self._bench.store, asking)
        company = await known_holder(self._bench.store, self._bench.edgar, ticker)
        held = filings_as_of(await visible.filings(ticker, company), as_of)
        return await self._assemble(ticker, held, as_of, company, patience=LONG_PATIENCE)

    async def of_held(
        self, ticker: str, held: Sequence[Filing], day: date | None, patience: float
    ) -> History:
        return await self._assemble(ticker, filings_as_of(held, day), day, patience=patience)

    async def behind(
        self, filing: Filing, earlier: Sequence[Filing], patience: float | None = None
    ) -> History:
        """A filing, and what was public before it. With no patience, EDGAR is not asked."""
        held = filings_as_of([filing, *earlier])
        return await self._assemble(filing.ticker, held, filing, patience=patience)

    async def before(self, run: Run, patience: float | None = None) -> History:
        """What was public before a run's filing."""
        assert run.filing
        return (await self.behind(run.filing, run.earlier, patience)).earlier

    async def each_with_past(
        self, run: Run, lines: Sequence[_Line], work: Callable[[_Line, Earlier], _T]
    ) -> list[_T]:
        """Work on each line of a run. EDGAR is waited for only if one of them looks back."""

        def tried(line: _Line) -> tuple[_T, bool]:
            probe = _Probe()
            return work(line, probe), probe.was_read

        first = await self._bench.workers.run(
            lambda: [tried(line) for line in lines], background=run.background
        )
        if not any(looks_back for _, looks_back in first):
            return [result for result, _ in first]
        earlier = await self.before(run, LONG_PATIENCE)
        return await self._bench.workers.run(
            lambda: [
                work(line, earlier) if looks_back else result
                for line, (result, looks_back) in zip(lines, first, strict=True)
            ],
            background=run.background,
        )

    async def company_facts(
        self, edgar: "Edgar", ticker: str, *, refresh: bool = False
    ) -> CompanyFacts:
        """From the cache while it is fresh. Waits for EDGAR, and raises if that fails."""
        if not refresh and self._is_fresh(ticker) and (kept := await self._cached(ticker)):
            return kept
        company = await edgar.company(ticker)
        reply = await edgar.company_facts(company)
        statements = await asyncio.to_thread(from_company_facts, reply)
        facts = CompanyFacts(cik=company.cik, name=company.name, statements=tuple(statements))
        with suppress(OutsideFailure):  # It is only a cache.
            await asyncio.to_thread(
                lambda: self._cache.put(facts.model_dump_json().encode(), ticker_key(ticker))
            )
        return facts

    async def close(self) -> None:
        tasks = [task for _, task in self._refreshes.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _assemble(
        self,
        ticker: str | None,
        filings: list[Filing],
        as_of: AsOf,
        company: "Registrant | None" = None,
        patience: float | None = None,
    ) -> History:
        patience = PATIENCE if patience is None else patience
        facts = await self._at_hand(ticker, patience) if ticker else None
        is_anothers = facts and company and company.disowns(facts.cik, facts.name)
        is_its = facts and facts.is_of(filings) and not is_anothers
        reports = in_order(
            filings,
            statements_as_of(facts.statements, as_of) if facts and is_its else (),
            self._bench.library.open,
            ticker=ticker or "",
            first=as_of if isinstance(as_of, Filing) else None,
        )
        return History(reports, self._why_missing(ticker, facts) if ticker else None)

    def _why_missing(self, ticker: str, facts: CompanyFacts | None) -> str | None:
        if self._bench.edgar is None:
            return (
                "EDGAR is off, so only stored filings were used. Set SEC_USER_AGENT to a name and "
                "an email for the company's whole history, or add its earlier filings."
            )
        if facts and self._is_fresh(ticker):
            return None
        why = self._failures.get(ticker_key(ticker), "EDGAR has not answered yet.")
        used = "an older copy of it and stored filings" if facts else "only stored filings"
        return f"The SEC's data on {ticker} could not be had, so {used} were used. {why}"

    async def _at_hand(self, ticker: str, patience: float) -> CompanyFacts | None:
        """Fresh if EDGAR answers promptly, and otherwise whatever is in the cache, however old."""
        if (edgar := self._bench.edgar) is None:
            return None
        if not patience:
            return await self._cached(ticker)
        if self._is_fresh(ticker) and (kept := await self._cached(ticker)):
            return kept
        key, now = ticker_key(ticker), time.monotonic()
        # Anybody can ask about any ticker, so a fetch is remembered only until it may be retried.
        self._refreshes = {
            name: (started, task)
            for name, (started, task) in self._refreshes.items()
            if not task.done() or now - started <= _RETRY_SECONDS
        }
        if key not in self._refreshes:
            self._refreshes[key] = now, asyncio.create_task(self._refresh(edgar, ticker))
        started, task = self._refreshes[key]
        await asyncio.wait([task], timeout=max(0, started + patience - now))
        return await self._cached(ticker)

    async def _refresh(self, edgar: "Edgar", ticker: str) -> None:
        try:
            await self.company_facts(edgar, ticker, refresh=True)
            self._failures.pop(ticker_key(ticker), None)
        except (BadInput, OutsideFailure) as failure:
            log.info("No companyfacts for %s: %s", ticker, failure)
            self._failures[ticker_key(ticker)] = str(failure)
        except Exception:  # Nothing awaits this task's result, so it would pass unseen.
            log.exception("The companyfacts of %s could not be read", ticker)

    def _is_fresh(self, ticker: str) -> bool:
        with suppress(OSError):
            kept = (self._cache.folder / ticker_key(ticker)).stat().st_mtime
            return time.time() - kept < _FRESH_SECONDS
        return False

    async def _cached(self, ticker: str) -> CompanyFacts | None:
        name = ticker_key(ticker)
        with suppress(OSError, OutsideFailure, ValueError):
            key = name, (self._cache.folder / name).stat().st_mtime_ns
            if (facts := self._opened.get(key)) is None:
                facts = self._opened[key] = await asyncio.to_thread(
                    lambda: CompanyFacts.model_validate_json(self._cache.get(name))
                )
            return facts
        return None
