"""Which company on EDGAR a thesis is about, as tickers and CIKs change hands."""

from contextlib import suppress
from functools import partial

from core.clock import now
from core.errors import BadInput
from core.runs.notice import Line, Notice, NoticeKind
from core.services.edgar.client import Company, Edgar, Listing
from core.services.edgar.http import Missing
from core.services.edgar.succession import Registrant, trace
from core.store.store import Store
from core.store.watches import Watch, WatchStore
from core.theses.ids import ticker_key
from core.workflows.holders import holder_of


class Registrants:
    def __init__(self, store: Store, edgar: Edgar) -> None:
        self._store = store
        self._watches = WatchStore(store.db)
        self._edgar = edgar

    async def company(self, ticker: str, thesis: str | None = None) -> Company:
        """The one that the thesis has been watching, or else the ticker's holder."""
        if thesis and (watch := await self._watches.get(thesis)):
            return await self.refresh(watch)
        return await holder_of(self._store, self._edgar, ticker)

    async def refresh(self, watch: Watch) -> Registrant:
        """Bring a watch's company up to date with the SEC's list, and tell its channel."""
        today = partial(trace, self._edgar, watch.company, watch.ticker, watch.last_report)
        if await today() == watch.company:
            return watch.company
        # Another process may have gone by a newer list than ours, and must not be undone.
        self._edgar.forget_tickers()
        company = await today()
        await self._change(watch, company)
        return company

    async def confirm(self, watch: Watch) -> None:
        """Take the ticker's new holder for the same company."""
        known = watch.company
        assert known.contender
        await self._change(watch, known.succeeded_by(known.contender, watch.last_report))

    async def _change(self, watch: Watch, company: Registrant) -> None:
        last: list[Listing] = []
        if company.cik != watch.company.cik and watch.watched:
            with suppress(Missing):  # No poll will look at the old CIK again.
                last = await self._edgar.listed(watch.company, watch.latest)
        async with self._store.transaction():
            if await self._watches.replace_company(watch, company):
                await self._watches.sight(watch.thesis, last)
                well = company.listed and ticker_key(company.ticker) == ticker_key(watch.ticker)
                kind = NoticeKind.RECOVERED if well else NoticeKind.TROUBLE
                await _tell(self._store, watch, kind, news(watch, company, "/thesis"))


async def ask(store: Store, watch: Watch) -> None:
    """Put the open question to the channel, at most once a day."""
    company = watch.company
    assert company.contender
    async with store.transaction():
        asked = company.but(asked=company.contender.cik)
        if await WatchStore(store.db).replace_company(watch, asked):
            await _tell(store, watch, NoticeKind.TROUBLE, question(watch, "/thesis"))


async def must_be_uncontested(store: Store, thesis: str, command: str) -> None:
    """Refuse work on a thesis that would go by its ticker, while that may be another company's."""
    watch = await WatchStore(store.db).get(thesis)
    if watch and watch.company.contender:
        raise BadInput("\n".join(question(watch, command)))


async def _tell(store: Store, watch: Watch, kind: NoticeKind, said: list[str]) -> None:
    if said and watch.channel and watch.watched:
        notice = Notice(
            key=f"registrant {watch.thesis} {now().date()} {said[0]}",
            kind=kind,
            channel=watch.channel,
            title=said[0],
            lines=tuple(Line(text=line) for line in said[1:]),
        )
        await store.notices.add(notice)


def news(watch: Watch, company: Registrant, command: str) -> list[str]:
    """A headline and its details, or nothing if the change is slight or raises a question."""
    old, thesis = watch.company, watch.thesis
    if company.cik != old.cik:
        return [
            f"{company.ticker} now files as {_named(company)}.",
            f"{thesis} follows it. The filings of {_named(old)} remain its baselines.",
            f"If this is another company: {command} unwatch {thesis}",
        ]
    if company.contender or _standing(company) == _standing(old):
        return []
    goes_on = f"{thesis} goes on checking what {_named(company)} files."
    if not company.listed:
        return [
            f"{old.ticker} has left the SEC’s list of tickers, as after a takeover or delisting.",
            goes_on,
            f"To stop: {command} unwatch {thesis}",
        ]
    if ticker_key(company.ticker) == ticker_key(watch.ticker):
        return [f"The SEC lists {company.name} as {company.ticker} again.", goes_on]
    return [
        f"The SEC lists {company.name} as {company.ticker}, and no longer as {old.ticker}.",
        goes_on,
        f"Its prices and memos still go by {watch.ticker}. {_add_again(company)}",
    ]


def question(watch: Watch, command: str) -> list[str]:
    """What people are asked while another registrant has the company's ticker."""
    company, other, thesis = watch.company, watch.company.contender, watch.thesis
    assert other
    moved = [f"{company.name} is listed as {company.ticker}. {_add_again(company)}"]
    return [
        f"{other.ticker} now belongs to {_named(other)}. Is that still {thesis}’s company?",
        f"Until someone answers, only the filings of {_named(company)} are checked.",
        *(moved if company.listed else []),
        f"If it is the same company: {command} watch {thesis}",
        f"If it is another: {command} unwatch {thesis}",
    ]


def _standing(company: Registrant) -> tuple[str, bool, Company | None]:
    return company.ticker, company.listed, company.contender


def _named(company: Company) -> str:
    return f"{company.name} (CIK {company.cik})"


def _add_again(company: Company) -> str:
    return f"To take up the new ticker, export the thesis and add it as {company.ticker}."
