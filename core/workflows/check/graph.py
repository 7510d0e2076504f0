"""The check: a thesis and a filing in, a reviewed version out.

Each step reads the run, does what is still undone, and saves it, so any step may be repeated.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command

from core.errors import OutsideFailure
from core.events.read import against, bearing_on
from core.evidence.changes.novelty import mark
from core.evidence.changes.risks import risk_changes
from core.evidence.evidence import Evidence
from core.filings.document import Document
from core.guidance.record import revised
from core.history.closes import Closes
from core.history.reports import day_of
from core.history.series import History
from core.runs.delta import Delta
from core.runs.highlights import Highlights
from core.runs.run import Run, RunState
from core.services.model import Model, Usage
from core.verdicts.arithmetic import no_longer_reported
from core.verdicts.compiling import is_in_doubt, measure
from core.workflows.check.conclusion import commit, propose
from core.workflows.check.judging import read_by_model
from core.workflows.check.key_figures import key_figures, moves
from core.workflows.check.news import news, one_offs_named_in
from core.workflows.check.pricing import awaiting_yahoo, pricing_of
from core.workflows.compiling import audit_watches, head_of, refresh_watches
from core.workflows.graph import Change, Graph, State, await_decisions, together
from core.workflows.histories import LONG_PATIENCE
from core.workflows.outside import gather
from core.workflows.prices import fetch_closes
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

Step = Callable[[Run], Awaitable[Change]]


def check_graph(bench: Workbench) -> Graph:
    check = _Check(bench)
    graph: Graph = StateGraph(State)
    graph.add_sequence(
        [
            check.read,
            check.measure,
            check.propose_measured,
            check.retrieve,
            check.judge,
            check.propose_rest,
        ]
    )
    graph.add_node(check.review, destinations=("review", "commit"))
    graph.add_node(check.commit, destinations=("review", END))
    graph.add_edge(START, "read")
    graph.add_edge("propose_rest", "review")
    return graph


def _latest(history: History) -> Document:
    return history[0] if history else Document("", "", (), (), (), ())


def _highlights(
    run: Run,
    document: Document,
    baselines: Sequence[Document],
    earlier: History,
    found: dict[str, Evidence],
) -> Highlights:
    if run.only or run.is_of_another_company:
        return Highlights()
    figures = key_figures(document, earlier, run.deltas)
    return Highlights(
        figures=figures,
        moves=moves(document, earlier, run.deltas),
        news=news(document, baselines, run.deltas, found, figures),
    )


class _Check:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store

    async def read(self, state: State) -> None:
        """Open the filing, which costs nothing unless the server has restarted since it came."""
        await self._document(await self._store.runs.still_open(state["run"]))

    async def measure(self, state: State) -> None:
        await self._timed(state, "measure", self._measure, then="retrieve")

    async def propose_measured(self, state: State) -> None:
        await propose(self._store, state["run"], last=False)

    async def retrieve(self, state: State) -> None:
        """Yahoo is asked meanwhile, so that no other line's card waits for it."""
        run = await self._store.runs.still_open(state["run"])
        if not await awaiting_yahoo(self._bench, run):
            await self._timed(state, "retrieve", self._retrieve, then="judge")
            return
        fetch = asyncio.create_task(fetch_closes(self._bench, run.ticker))
        try:
            await self._timed(state, "retrieve", self._retrieve, then="judge")
            measure = partial(self._measure, fetched=await fetch)
        finally:
            fetch.cancel()
        await self._timed(state, "prices", measure, then="judge")
        await propose(self._store, state["run"], last=False)

    async def judge(self, state: State) -> None:
        if self._bench.model:
            await self._timed(state, "judge", self._judge, then="judge")

    async def propose_rest(self, state: State) -> None:
        await propose(self._store, state["run"], last=True)
        await refresh_watches(self._bench, await self._store.runs.get(state["run"]))

    async def review(self, state: State) -> Command[str]:
        decided = await await_decisions(self._store, state["run"])
        return Command(goto="commit" if decided else "review")

    async def commit(self, state: State) -> Command[str]:
        run = await commit(self._store, state["run"])
        return Command(goto="review" if run.open else END)

    async def _timed(self, state: State, name: str, step: Step, then: str) -> None:
        run = await self._store.runs.still_open(state["run"])
        if run.state is not RunState.RUNNING:
            return
        started = time.monotonic()
        try:
            change = await step(run)
        except OutsideFailure:
            if (await self._store.runs.still_open(run.id)).sources == run.sources:
                raise
            # A source was withdrawn before the step came to open it.
            await self._timed(state, name, step, then)
            return
        seconds = time.monotonic() - started
        if await self._save(run, name, lambda run: change(run).took(name, seconds).but(step=then)):
            log.info("%s took %.2f s", name, seconds)
        else:
            await self._timed(state, name, step, then)

    async def _save(self, run: Run, event: str, change: Change, detail: str | None = None) -> bool:
        """False, and nothing is saved, if a source was withdrawn since `run` was read."""
        async with self._store.transaction():
            stored, copies = await self._store.runs.still_open(run.id), self._store.filings.copies
            others = [await copies(digest=one.digest) for one in change(stored).others]
            if same := stored.sources == run.sources and all(others):
                await self._store.runs.update(run.id, event, change, detail=detail)
        return same

    async def _measure(self, run: Run, fetched: Closes | str | None = None) -> Change:
        """With what was `fetched` from Yahoo, the lines that waited for it; or else the others."""
        document = await self._document(run)
        has_model = self._bench.settings.thesis_model is not None

        head = await head_of(self._bench, run)
        assert head
        assert run.filing
        visible, day = await visible_in(self._store, run.channel), day_of(run.filing)
        in_hand = None if run.is_of_another_company or run.filing.is_closes else run.filing
        outside, theirs = await gather(
            self._bench, head.thesis, visible, day, LONG_PATIENCE, in_hand
        )
        forms = await visible.insider_forms(run.filing)
        opened = [await self._bench.open(one, background=run.background) for one in forms]
        outside, theirs = replace(outside, insider_forms=opened), theirs + forms
        pricing = await pricing_of(self._bench, run, head, visible, fetched)
        outside, theirs = replace(outside, market=pricing.market), [*theirs, *pricing.reports]

        def measured(delta: Delta, earlier: Sequence[Document]) -> Delta:
            known = head.watches_of(delta.claim)
            verdict, yours = measure(delta.claim, known, document, earlier, outside)
            verdict = verdict.but(pack=delta.verdict.pack)
            delta = delta.but(yours=yours).measured(verdict, has_model)
            waits = has_model and is_in_doubt(delta.claim, known)
            return delta.but(judged=False) if waits else delta

        undone = pricing.due
        if run.filing.is_closes or (run.only and run.is_of_another_company):
            # Any clause about the company itself is still judged on its own latest report.
            held = await visible.filings_of(run.ticker, run.thesis)
            own = await self._bench.histories.of_held(run.ticker, held, day, 0)
            document, theirs = await self._bench.workers.run(lambda: _latest(own)), theirs + held
            deltas = await self._bench.workers.run(
                lambda: [measured(delta, own[1:]) for delta in undone], background=run.background
            )
        else:
            deltas = await self._bench.histories.each_with_past(run, undone, measured)
        cited = {one.filing for delta in deltas for one in delta.verdict.citations}
        others = [one for one in theirs if one.digest in cited - {run.filing.digest}]
        return lambda run: pricing.noted(run.with_deltas(deltas).but(others=(*run.others, *others)))

    async def _retrieve(self, run: Run) -> Change:
        if run.filing and run.filing.is_closes:  # There is nothing in them to read.
            return lambda run: run.with_deltas(
                d.but(retrieved=True, bears=False, judged=True) for d in run.deltas
            )
        bench, document = self._bench, await self._document(run)
        baselines = [await bench.open(one, background=run.background) for one in run.baselines]
        found: dict[str, Evidence] = {}

        def gather(delta: Delta) -> Evidence:
            claim, falsifiers = delta.claim.text, [one.text for one in delta.claim.falsifiers]
            pinned = [c for c in delta.verdict.citations if c.filing == document.digest]
            pinned += bearing_on(delta.claim.texts, document)
            pinned += one_offs_named_in(delta.claim.texts, document)
            is_read = not delta.verdict.is_settled or bool(delta.verdict.untested)
            return bench.finder.gather(
                document, claim, falsifiers, baselines, pinned, by_meaning=is_read
            )

        for delta in run.deltas:
            if not delta.retrieved:
                # A claim at a time, so that another run's first cards never wait for a whole step.
                work = partial(gather, delta)
                found[delta.claim.id] = await bench.workers.run(work, background=run.background)

        earlier = await bench.histories.before(run, patience=0)

        def compare() -> Change:
            guidance = () if run.only else revised(document, earlier)
            claims = [delta.claim for delta in run.deltas]
            wording = {claim.id: "\n".join(claim.texts) for claim in claims}
            events = () if run.only else against(document, baselines)
            risks = risk_changes(document, baselines, wording)
            gone = {c.id: no_longer_reported(c, document, baselines) for c in claims if baselines}
            cited = [
                c for d in run.deltas for c in d.verdict.citations if c.filing == document.digest
            ]
            marked = dict(zip(cited, mark(cited, baselines), strict=True))
            warnings = [*document.warnings, *filter(None, [bench.finder.degraded])]
            highlights = _highlights(run, document, baselines, earlier, found)
            return lambda run: run.with_deltas(
                delta.with_evidence(found[delta.claim.id], marked)
                for delta in run.deltas
                if delta.claim.id in found
            ).but(
                events=events,
                highlights=highlights,
                guidance=guidance,
                risk_changes=tuple(risks),
                no_longer_reported={claim: metric for claim, metric in gone.items() if metric},
                warnings=tuple(dict.fromkeys([*run.warnings, *warnings])),
            )

        return await bench.workers.run(compare, background=run.background)

    async def _judge(self, run: Run) -> Change:
        model, document = self._bench.model, await self._document(run)
        assert model
        await refresh_watches(self._bench, run)  # So that each line has one to keep a formula in.
        usage = Usage()
        await audit_watches(self._bench, model, run, document, usage)
        undone = [delta for delta in run.deltas if not delta.judged]
        await together(*(self._judge_one(model, run, delta, document) for delta in undone))
        return lambda run: run.spent(usage)

    async def _judge_one(self, model: Model, run: Run, delta: Delta, document: Document) -> None:
        """Judge one claim and save its verdict at once, so a restart never pays for it again."""
        usage = Usage()
        verdict = await read_by_model(self._bench, model, run, delta, document, usage)
        judged = delta.but(verdict=verdict, judged=True)
        async with self._store.transaction():
            await self._save(
                run, "judged", lambda run: run.with_deltas([judged]).spent(usage), delta.claim.id
            )
            await propose(self._store, run.id, last=False)

    async def _document(self, run: Run) -> Document:
        assert run.filing
        return await self._bench.open(run.filing, background=run.background)
