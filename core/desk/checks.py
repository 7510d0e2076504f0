"""Starting a check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.desk.backfill import Backfill
from core.desk.filings import Arrival, Filings, Source, Upload
from core.desk.runs import Runs
from core.desk.sharing import cleared, share_for_run
from core.desk.theses import Theses
from core.errors import BadInput, NotAllowed, OutsideFailure
from core.filings.filing import Filing
from core.history.closes import Closes
from core.runs.baselines import baselines_of, predecessors
from core.runs.delta import Delta
from core.runs.run import Run, RunKind, RunState
from core.runs.succession import inherited
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.ids import ticker_key
from core.workflows.driver import Driver
from core.workflows.indexer import Indexer
from core.workflows.visible import visible_in

_REVIEWED = (RunState.COMMITTED, RunState.UNCHANGED)


class NothingNew(BadInput):
    """No filing was named, and none is later than the last one reviewed."""


@dataclass(frozen=True, slots=True)
class Started:
    run: Run
    already_open: bool
    """True if an earlier request had started it."""


class Checks:
    def __init__(
        self,
        store: Store,
        theses: Theses,
        filings: Filings,
        driver: Driver,
        indexer: Indexer,
        backfill: Backfill,
    ) -> None:
        self._store = store
        self._runs = Runs(store)
        self._theses = theses
        self._filings = filings
        self._driver = driver
        self._indexer = indexer
        self._backfill = backfill

    async def start(
        self,
        actor: Actor,
        thesis: str | None,
        source: Source | None = None,
        *,
        baselines: Sequence[Source] = (),
        prices: Upload | Closes | None = None,
        force: bool = False,
        share: bool = False,
        request: str | None = None,
        background: bool = False,
        only: Collection[str] | None = None,
    ) -> Started:
        """Store a run and set it going. A `request` key that was seen before starts nothing.

        `share` is the owner's word that an upload may be quoted to the thesis's wider audience.
        With `only`, the lines with other ids are left out. With `prices` and no filing that is
        new, or with `prices` and `only`, the price lines alone are checked.
        """
        if request and (run := await self._store.runs.requested(request)):
            return await self._shown(actor, Started(run, already_open=False))
        holding = await self._theses.find(actor, thesis)
        _must_check(actor, holding)
        closes = await self._filings.read_closes(prices, holding.ticker) if prices else None
        if source is None:
            source, only = await self._unnamed(actor, holding, closes, only)
        read = partial(self._filings.read, background=background, thesis=holding.id)
        hold = partial(self._filings.hold, force=force, thesis=holding.id)
        arrivals = [await read(one, holding.ticker) for one in (source, *baselines)]
        whose = holding.ticker
        if not force and (about := await self._lines_about(holding, arrivals[0])):
            whose, only = str(arrivals[0].filing.ticker), about
            hold = partial(self._filings.hold)
        target = holding.audience if holding.channel else actor.audience
        copies = [await cleared(self._store, actor, one, target, share=share) for one in arrivals]
        beside = None
        if closes and closes is not source:
            its_copy = await cleared(self._store, actor, closes, target, share=share)
            beside = its_copy, await self._filings.hold(closes, holding.ticker, its_copy)
        filing, *chosen = [
            await hold(arrival, whose, copy) for arrival, copy in zip(arrivals, copies, strict=True)
        ]
        if not filing.is_closes:
            await self._backfill.for_check(holding, filing, background=background)
        async with self._store.transaction():
            if request and (run := await self._store.runs.requested(request)):
                return await self._shown(actor, Started(run, already_open=False))
            holding = await self._theses.adopt(actor, await self._theses.find(actor, holding.id))
            run = await self._plan(actor, holding, filing, chosen, only)
            run = run.took("read", arrivals[0].seconds).but(
                background=background,
                quiet=background and (filing.is_current or filing.is_insiders),
            )
            if beside:
                run = await self._with_closes(actor, holding, run, beside[1])
                copies.append(beside[0])
            started = await self._record(run, holding, request)
            await share_for_run(self._store, copies, started.run.id)
        self._driver.requeue(started.run.id)
        if not filing.is_closes:
            self._indexer.add(filing)
        return await self._shown(actor, started)

    async def recheck(self, actor: Actor, run_id: str) -> Started:
        """Check the same filing on today's version, keeping the decisions that still apply."""
        async with self._store.transaction():
            stale = await self._runs.whole(actor, run_id)
            if stale.replaced_by:
                return Started(await self._runs.get(actor, stale.replaced_by), already_open=True)
            if stale.kind is not RunKind.CHECK or stale.state in (*_REVIEWED, RunState.CANCELLED):
                raise BadInput(
                    f"Run {stale.id} has nothing to take up again. "
                    f"Start a new one with `{actor.command} check`."
                )
            assert stale.filing
            holding = await self._theses.find(actor, stale.thesis)
            holding.must_be_live(actor.command)
            actor.must_review(holding)
            run = await self._plan(actor, holding, stale.filing, stale.baselines, stale.only)
            run = run.but(others=tuple(one for one in stale.others if one.is_closes))
            started = await self._record(run, holding, None, stale)
            if (await visible_in(self._store, run.channel)).hides(stale.filing):
                raise BadInput(
                    f"The source of run {stale.id} is withdrawn, or not shared here. "
                    f"Start a new one with `{actor.command} check`."
                )
        self._driver.nudge(started.run.id)
        return await self._shown(actor, started)

    async def _lines_about(self, holding: Holding, arrival: Arrival) -> list[str]:
        """Those that name the company whose filing it is, if that is not the thesis's own."""
        ticker = arrival.filing.ticker
        if ticker is None or ticker_key(ticker) == ticker_key(holding.ticker):
            return []
        return (await self._filings.named_in(holding)).lines_about(ticker)

    async def _shown(self, actor: Actor, started: Started) -> Started:
        return replace(started, run=await self._runs.shown(actor, started.run))

    async def _unnamed(
        self, actor: Actor, holding: Holding, closes: Arrival | None, only: Collection[str] | None
    ) -> tuple[Source, Collection[str] | None]:
        """What to check when no filing is named, and which lines."""
        if closes and only:
            return closes, only
        try:
            return await self._newest(actor, holding), only
        except (BadInput, OutsideFailure):
            if closes is None:
                raise
        if not ((priced := await self._filings.price_lines(holding)) or holding.thesis.levels):
            raise NothingNew(
                f"{holding.id} has no price line or level, and there is no new filing to check. "
                "Add a line such as “Closes below $120”."
            )
        return closes, list(priced)

    async def _with_closes(self, actor: Actor, holding: Holding, run: Run, closes: Filing) -> Run:
        """If the filing is under review on other prices, these get a run of their own."""
        for other in await self._store.runs.open_on(holding.id):
            is_same = other.same_filing(run) and other.base_version == run.base_version
            if is_same and other.closes != closes:
                priced = await self._filings.price_lines(holding)
                if priced or holding.thesis.levels:
                    return await self._plan(actor, holding, closes, (), list(priced))
        return run.but(others=(closes,))

    async def _newest(self, actor: Actor, holding: Holding) -> Source:
        reviewed = await self._reviewed(holding)

        def unreviewed(filing: Filing) -> bool:
            return all(one.precedes(filing) for one in reviewed if one.dated) and not any(
                one.digest == filing.digest for one in reviewed
            )

        held = [one for one in await self._filings.held_for(holding) if unreviewed(one)][:1]
        if held and held[0].accession is None:
            return held[0]
        if self._filings.has_edgar:
            arrival = await self._filings.newest_results(holding)
            if unreviewed(arrival.filing):
                return arrival
        elif held:
            return held[0]
        what = f"is later than the {reviewed[0].title}" if reviewed else "is held"
        step = "Upload one" if not actor.operator else "Name a file or an accession number"
        raise NothingNew(f"No filing of {holding.ticker} {what}. {step}.")

    async def _reviewed(self, holding: Holding) -> list[Filing]:
        """The company's filings that people have finished reviewing, latest run first."""
        withheld = (await visible_in(self._store, holding.channel)).withholding.filing
        return [
            withheld(brief.filing)
            for brief in await self._store.runs.briefs(thesis_id=holding.id)
            if brief.state in _REVIEWED
            and brief.kind is RunKind.CHECK
            and not brief.quiet
            and brief.filing
            and not (brief.filing.withheld or brief.filing.is_insiders or brief.filing.is_closes)
            and brief.filing.ticker == holding.ticker
        ]

    async def _plan(
        self,
        actor: Actor,
        holding: Holding,
        filing: Filing,
        chosen: Sequence[Filing],
        only: Collection[str] | None,
    ) -> Run:
        if not await self._store.filings.copies(filing.ticker, filing.digest):
            raise BadInput("That source has been withdrawn. Check another filing.")
        held = await self._filings.held_for(holding, ticker=filing.ticker) if filing.ticker else []
        earlier = [] if filing.is_insiders or filing.is_closes else predecessors(filing, held)
        warnings = [] if only is not None else await self._doubts(holding, filing, held)
        head = holding.head
        lines = [line for line in head.thesis.lines if only is None or line.id in only]
        return Run(
            thesis=holding.id,
            ticker=holding.ticker,
            title=holding.thesis.title,
            base_version=head.number,
            filing=filing,
            baselines=tuple(chosen or baselines_of(earlier)),
            earlier=tuple({one.digest: one for one in (*chosen, *earlier)}.values()),
            deltas=tuple(Delta(claim=c, before=head.status(c.id)) for c in lines),
            only=None if only is None else tuple(only),
            warnings=tuple(warnings),
            requested_by=actor.name,
            channel=holding.channel or actor.dm,
            private=holding.private if holding.channel else actor.dm is not None,
        )

    async def _doubts(self, holding: Holding, filing: Filing, held: Sequence[Filing]) -> list[str]:
        """What reviewers should know of whose filing it is, or how old."""
        if filing.ticker != holding.ticker:
            whose = filing.company or filing.ticker or "another company"
            return [f"This is a filing of {whose}, not of {holding.ticker}. It was forced."]
        if later := [one for one in await self._reviewed(holding) if filing.precedes(one)]:
            return [
                f"This filing is older than the last one reviewed, the {_dated(later[0])}. "
                "Approving puts its evidence in place of newer evidence."
            ]
        if not filing.dated and (known := [one for one in held if one.dated]):
            return [
                f"This document gives no date or period, so it may be older than the "
                f"{_dated(known[0])}. Approving puts its evidence in place of any from that."
            ]
        return []

    async def _record(
        self, run: Run, holding: Holding, request: str | None, stale: Run | None = None
    ) -> Started:
        assert run.filing
        follows = []
        for other in await self._store.runs.open_on(holding.id):
            if other.kind is not RunKind.CHECK or other.filing is None:
                continue
            if other.filing.digest != run.filing.digest or (
                other.only != run.only and other.filing.is_closes
            ):
                if other.filing.ticker == run.filing.ticker and not run.filing.precedes(
                    other.filing
                ):
                    follows.append(other.id)
            elif other.base_version == run.base_version:
                if other.background and not run.background:
                    other = other.but(background=False, quiet=False)
                    await self._store.runs.save(other, "asked_for", actor=run.requested_by)
                return Started(other, already_open=True)
            else:
                stale = other
        if stale:
            run = await self._replacing(stale, run, holding)
        run = run.but(follows=tuple(follows))
        await self._store.runs.create(run, request)
        if stale:
            await self._store.filings.pass_shares(stale.id, run.id)
        return Started(run, already_open=False)

    async def _replacing(self, stale: Run, run: Run, holding: Holding) -> Run:
        base = await self._store.theses.version(holding.id, stale.base_version or 0)
        assert base
        stale = stale.but(replaced_by=run.id)
        if stale.open:
            await self._store.runs.end(stale, RunState.VERSION_CONFLICT, run.requested_by)
        else:
            await self._store.runs.save(stale, "replaced", actor=run.requested_by, detail=run.id)
        return run.with_deltas(inherited(stale, base, holding.head).values()).but(rechecks=stale.id)


def _dated(filing: Filing) -> str:
    """Its title without a file's name, which a run that does not use the file must not keep."""
    return filing.but(form=filing.form or "document", withheld=None).title


def _must_check(actor: Actor, holding: Holding) -> None:
    holding.must_be_live(actor.command)
    if not (actor.belongs_to(holding.channel) or actor.reviews(holding)):
        raise NotAllowed(
            f"The cards of {holding.id} go to a channel that you are not in. Join it first."
        )
