"""Commissioning a memo, sending it back, and what can be had of it afterwards."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.clock import now
from core.desk.filings import Arrival, Filings, Source, Upload
from core.desk.question_companies import on_the_desk
from core.desk.reviews import Reviews
from core.desk.runs import Runs
from core.desk.sharing import cleared, share_for_run
from core.desk.theses import Theses
from core.desk.watch.registrants import must_be_uncontested
from core.errors import BadInput, NotAllowed, NotFound, OutsideFailure
from core.filings.filing import Filing
from core.memos.memo import (
    DEFAULT_MONTHS,
    Attachment,
    Change,
    Company,
    Memo,
    Outcome,
    Request,
    Step,
)
from core.memos.planning.cases import merged, read_cases, split_cases
from core.memos.planning.changes import revise
from core.memos.planning.hypothesis import cleaned
from core.memos.planning.terms import horizon_in, read_appetite, read_horizon
from core.memos.planning.tickers import distinct, opens_with_a_rival, read_line, tickers_in
from core.runs.memo_review import memo_of, must_await_review, sent_back
from core.runs.run import Run, RunKind
from core.store.filings import Copy
from core.theses.access import Actor
from core.theses.audience import Audience
from core.theses.holding import Holding
from core.theses.ids import clean_ticker, ticker_key, unused
from core.theses.plain import one_line
from core.theses.thesis import Claim
from core.theses.validation import new_thesis
from core.workflows.driver import Driver
from core.workflows.workbench import Workbench

MOST_DRAFTS = 20


class WhichCompany(BadInput):
    """The hypothesis does not say whom it is about."""


@dataclass(frozen=True, slots=True)
class Order:
    text: str
    """A hypothesis, which may open with tickers, or a thesis's name alone for its update memo."""
    tickers: Sequence[str] = ()
    horizon: str | None = None
    risk: str | None = None
    filings: Sequence[Source] = ()
    prices: Upload | None = None
    cases: Sequence[str] = ()
    """Each like "base: growth 12%, margin 20%, 25x". They may stand in the text too."""
    out: Path | None = None
    share: bool = False
    """The owner's word that its filings may be quoted to a thesis's wider audience."""


class Memos:
    def __init__(
        self,
        bench: Workbench,
        theses: Theses,
        filings: Filings,
        runs: Runs,
        reviews: Reviews,
        driver: Driver,
    ) -> None:
        self._bench = bench
        self._store = bench.store
        self._theses = theses
        self._filings = filings
        self._runs = runs
        self._reviews = reviews
        self._driver = driver

    async def start(self, actor: Actor, order: Order, *, request: str | None = None) -> Run:
        """Store a run and set it going. A `request` key that was seen before starts nothing."""
        actor.must_be_ours()
        if request and (run := await self._store.runs.requested(request)):
            return await self._runs.shown(actor, run)
        known = await self._known(actor)
        text, cases = split_cases(one_line(order.text))
        cases = merged(cases, read_cases(order.cases))
        order, holding = await self._understood(actor, replace(order, text=text), known)
        channel, private = actor.here, actor.private or actor.dm is not None
        if holding and holding.channel:  # As with its checks, its reviewers are there.
            if not (actor.belongs_to(holding.channel) or actor.reviews(holding)):
                raise NotAllowed(
                    f"{holding.id} belongs to a channel that you are not in. Join it first."
                )
            channel, private = holding.channel, holding.private
        if holding:
            await must_be_uncontested(self._store, holding.id, actor.command)
        first, target = next(iter(order.tickers), None), Audience(channel, private)
        arrivals = [await self._filings.read(source, first) for source in order.filings]
        copies = [await cleared(self._store, actor, a, target, share=order.share) for a in arrivals]
        asked = await self._request(order, holding, known, actor, arrivals, copies)
        asked = asked.but(cases=cases)
        run = Run(
            kind=RunKind.MEMO,
            thesis=holding.id if holding else None,
            ticker=asked.companies[0].ticker,
            title=asked.hypothesis,
            base_version=holding.head.number if holding else None,
            filing=None,
            step=Step.PLAN.value,
            memo=Memo(request=asked),
            requested_by=actor.name,
            channel=channel,
            private=private,
        )
        async with self._store.transaction():
            if request and (earlier := await self._store.runs.requested(request)):
                return await self._runs.shown(actor, earlier)
            await self._store.runs.create(run, request)
            await share_for_run(self._store, copies, run.id)
        self._driver.nudge(run.id)
        return run

    async def request_changes(
        self, actor: Actor, run_id: str, comment: str, *, draft: int | None = None
    ) -> Run:
        """Start a new draft from the step that the comment affects. `draft` is the one read."""
        known = await self._known(actor)
        async with self._store.transaction():
            run = await self._reviews.whole(actor, run_id)
            (await self._runs.shown(actor, run)).must_have_its_source()
            must_await_review(run, draft)
            if memo_of(run).draft >= MOST_DRAFTS:
                raise BadInput(f"This memo has had {MOST_DRAFTS} drafts. Start a new one.")
            has_model = self._bench.settings.thesis_model is not None
            revised = revise(
                memo_of(run).request, comment, known, own_claims=not run.thesis, has_model=has_model
            )
            change = Change(
                comment=revised.comment,
                step=revised.step,
                effect=revised.effect,
                by=actor.name,
                at=now(),
            )
            run = sent_back(run, revised.request, change).but(title=revised.request.hypothesis)
            await self._store.runs.save(
                run, "changes_requested", actor=actor.name, detail=change.step
            )
            await self._store.runs.want(run.id)
        self._driver.nudge(run.id)
        return run

    async def pdf(self, actor: Actor, run_id: str) -> bytes:
        """The approved memo, or else the latest draft."""
        run = await self._runs.get(actor, run_id)
        run.must_have_its_source()
        if (digest := memo_of(run).pdf) is None:
            raise NotFound(f"Run {run.id} has no PDF: it is {run.state.label}.")
        return await asyncio.to_thread(self._store.blobs.get, digest)

    async def archive(self, actor: Actor, run_id: str) -> bytes:
        """A zip of each step's record so far, the filings, and every draft."""
        from core.memos.archive import archive

        run = await self._runs.get(actor, run_id)
        run.must_have_its_source()
        memo, filings = memo_of(run), list(filter(None, (run.filing, *run.earlier)))
        return await self._bench.workers.run(
            lambda: archive(run.id, memo, filings, self._store.blobs.get)
        )

    async def track(self, actor: Actor, run_id: str) -> Holding:
        """Make a thesis of its claims, once. Their states come from its first check."""
        async with self._store.transaction():
            run = await self._reviews.whole(actor, run_id)
            memo = memo_of(run)
            if name := run.thesis or memo.tracked:
                return await self._theses.find(actor, name)
            if memo.outcome is Outcome.REJECTED or not (run.pending or memo.outcome):
                state = memo.outcome or run.state.label
                raise BadInput(f"This memo is {state}. Track a draft or an approved memo.")
            claims = _trackable(run)
            thesis_id = unused(run.ticker.lower(), await self._store.theses.ids())
            thesis = new_thesis(run.ticker, claims, run.title, thesis_id=thesis_id)
            owner = actor.but(channel=run.channel, private=run.private) if run.channel else actor
            saved = await self._theses.store_new(owner, thesis)
            holding = saved.holding
            run = run.but(memo=memo.but(tracked=holding.id))
            await self._store.runs.save(run, "tracked", actor=actor.name, detail=holding.id)
        return (await self._theses.compiled(owner, saved)).holding

    async def _known(self, actor: Actor) -> list[Company]:
        """The companies of the theses and filings that this person may see."""
        known = on_the_desk(await self._theses.visible(actor), await self._filings.held(actor))
        return [Company(ticker=one.ticker, name=one.name) for one in known]

    async def _understood(
        self, actor: Actor, order: Order, known: Sequence[Company]
    ) -> tuple[Order, Holding | None]:
        """The order with its text taken apart, and the thesis if it names only that."""
        tickers = [clean_ticker(one) for text in order.tickers for one in text.split(",")]
        line = read_line(one_line(order.text), [one.ticker for one in known], tickers)
        order = replace(
            order,
            text=line.hypothesis,
            tickers=[*tickers, *line.tickers],
            horizon=order.horizon or line.horizon,
            risk=order.risk or line.risk,
        )
        words = [*line.tickers, *line.hypothesis.split()]
        if len(words) != 1 or (
            tickers
            and ticker_key(words[0]) != ticker_key(tickers[0])
            and words[0].lower() not in await self._store.theses.ids()
        ):
            return order, None
        try:
            holding = await self._theses.find(actor, words[0])
        except NotFound as error:
            raise NotFound(f"{error} For a new memo, write a hypothesis as well.") from None
        return replace(order, text=holding.thesis.title, tickers=[holding.ticker]), holding

    async def _request(
        self,
        order: Order,
        holding: Holding | None,
        known: Sequence[Company],
        actor: Actor,
        arrivals: Sequence[Arrival],
        copies: Sequence[Copy],
    ) -> Request:
        hypothesis, advised = (order.text, False) if holding else cleaned(order.text)
        months = read_horizon(order.horizon) if order.horizon else None
        appetite = read_appetite(order.risk or "medium")
        theirs = [
            Company(ticker=f.ticker, name=f.company) for a in arrivals if (f := a.filing).ticker
        ]
        named = [] if holding else tickers_in(hypothesis, [*known, *theirs])
        tickers = distinct([*order.tickers, *named] or [one.ticker for one in theirs])
        if not (order.tickers or _is_clear(hypothesis, named, tickers, [*known, *theirs])):
            example = "`thesis memo … --ticker MSFT`" if actor.operator else "`/thesis memo MSFT …`"
            raise WhichCompany(
                f"Which company is it about? Give its ticker in capitals: {example}."
            )
        filings: list[Filing] = []
        for arrival, copy in zip(arrivals, copies, strict=True):
            fitting = [t for t in tickers if not await self._filings.is_anothers(arrival, t)]
            filings.append(await self._filings.hold(arrival, (fitting or tickers)[0], copy))
        names = {ticker_key(one.ticker): one.name for one in known}
        names |= {ticker_key(f.ticker or ""): f.company for f in filings if f.company}
        companies = [Company(ticker=t, name=names.get(ticker_key(t))) for t in tickers]
        if companies[1:]:  # The plan has to know which of them "Apple" is.
            companies = [await self._named(company) for company in companies]
        return Request(
            hypothesis=hypothesis,
            companies=tuple(companies),
            months=months or horizon_in(hypothesis, now().date()) or DEFAULT_MONTHS,
            appetite=appetite,
            filings=tuple(filings),
            prices=await self._attached(order.prices) if order.prices else None,
            out=order.out and str(order.out),
            advice_dropped=advised,
        )

    async def _named(self, company: Company) -> Company:
        if company.name is None and self._bench.edgar:
            with suppress(BadInput, OutsideFailure):  # Collecting will say what is wrong.
                return company.but(name=(await self._bench.edgar.company(company.ticker)).name)
        return company

    async def _attached(self, file: Upload) -> Attachment:
        digest = await asyncio.to_thread(self._store.blobs.put, file.data)
        return Attachment(name=one_line(file.name)[:200], digest=digest)


def _is_clear(
    hypothesis: str, named: Sequence[str], tickers: Sequence[str], known: Sequence[Company]
) -> bool:
    """Whether the text, or else the filings given, can mean only one subject."""
    if not named:
        return len(tickers) == 1
    names = {company.ticker: company.name for company in known}
    companies = [Company(ticker=ticker, name=names.get(ticker)) for ticker in tickers]
    return not opens_with_a_rival(hypothesis, companies)


def _trackable(run: Run) -> tuple[Claim, ...]:
    own = tuple(delta.claim for delta in run.deltas if delta.claim.id in memo_of(run).own_claims)
    if not own:
        raise BadInput(
            f"A thesis is tested on {run.ticker}'s filings alone, and none of this memo's claims "
            "can be. Write one about its own figures."
        )
    return own
