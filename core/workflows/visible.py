"""The store as certain readers may see it. Whatever is shown to people is read through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from core.filings.filing import Filing, Withheld
from core.formulas.events import LONGEST_WINDOW
from core.runs.run import Run, RunBrief
from core.runs.withholding import Withholding
from core.store.filings import Copy
from core.store.store import Store
from core.theses.audience import Readers
from core.theses.holding import Holding
from core.theses.version import Version

if TYPE_CHECKING:
    from core.services.edgar.succession import Registrant


@dataclass(frozen=True, slots=True)
class Visible:
    """What it gives may lack evidence, so it is never saved: the store refuses that."""

    store: Store
    readers: Sequence[Readers]
    """A thing is shown only if each of these may see it."""
    withholding: Withholding

    def shows(self, copy: Copy) -> bool:
        return all(any(map(one.may_see, copy.audiences)) for one in self.readers)

    def hides(self, filing: Filing) -> bool:
        return bool(filing.withheld) or filing.digest in self.withholding.digests

    async def filings(
        self, ticker: str | None = None, company: "Registrant | None" = None
    ) -> list[Filing]:
        """Newest first. With `company`, without those of another holder of its ticker.

        A ticker's Form 4s are left out, since they would crowd out its reports.
        """
        filings = {
            copy.filing.digest: copy.filing
            for copy in await self.store.filings.copies(ticker)
            if self.shows(copy)
            and not (ticker and copy.filing.is_insiders)
            and not copy.filing.is_closes
            and not (company and company.disowns(copy.filing.cik, copy.filing.company))
        }
        return sorted(
            filings.values(),
            key=lambda filing: (
                filing.period_end or filing.filed or date.min,
                filing.is_periodic,
                filing.fiscal_order,
            ),
            reverse=True,
        )

    async def insider_forms(self, newest: Filing) -> list[Filing]:
        """The company's other Form 4s of the year up to this one."""
        copies = await self.store.filings.copies(newest.ticker) if newest.is_insiders else []
        forms = {one.filing.digest: one.filing for one in copies if self.shows(one)}
        last = newest.filed or newest.period_end or date.min
        return [
            one
            for one in forms.values()
            if one.is_insiders
            and one.digest != newest.digest
            and 0 <= (last - (one.filed or one.period_end or date.max)).days <= LONGEST_WINDOW
        ]

    async def filings_of(self, ticker: str, thesis: str | None) -> list[Filing]:
        """Those of the company that a thesis is about."""
        return await self.filings(ticker, await watched_company(self.store, ticker, thesis))

    def run(self, run: Run) -> Run:
        shown = self.withholding.run(run)
        return run if shown is run else shown.but(partial=True)

    def brief(self, brief: RunBrief) -> RunBrief:
        return replace(brief, filing=brief.filing and self.withholding.filing(brief.filing))

    def version(self, version: Version) -> Version:
        shown = self.withholding.version(version)
        return version if shown is version else shown.but(partial=True)

    def holding(self, holding: Holding) -> Holding:
        return holding.but(head=self.version(holding.head))


async def watched_company(store: Store, ticker: str, thesis: str | None) -> "Registrant | None":
    """Which holder of the ticker a thesis is about. Only its watch knows."""
    from core.store.watches import WatchStore  # It loads EDGAR's client.

    watch = await WatchStore(store.db).get(thesis) if thesis else None
    return watch.company if watch and watch.ticker == ticker else None


async def visible_to(store: Store, *readers: Readers) -> Visible:
    audiences = {} if all(one.operator for one in readers) else await store.filings.audiences()
    hidden = {
        digest
        for digest, its in audiences.items()
        if not all(any(map(one.may_see, its)) for one in readers)
    }
    return Visible(store, readers, Withholding(hidden, Withheld.PRIVATE))


async def readers_of(store: Store, place: str | None) -> Readers:
    """Everyone who can read a channel or a DM. With none, the workspace's own people."""
    return Readers(frozenset(filter(None, [place])), await store.channels.has_guests(place))


async def visible_in(store: Store, place: str | None, *others: Readers) -> Visible:
    """What may be shown in a channel or a DM, and to any `others` as well."""
    return await visible_to(store, await readers_of(store, place), *others)
