"""The memo: a hypothesis in, an approved PDF out.

A step works only while the run names it as the one under way, so any may be repeated, and a
request for changes has only to name an earlier one.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command

from core.clock import now
from core.memos import prompts
from core.memos.analysis.collected import Dossier
from core.memos.analysis.findings import Analysis
from core.memos.memo import Outcome, Step
from core.memos.outline import Paper
from core.memos.pdf.charts import pictures
from core.memos.pdf.layout import render
from core.memos.planning.plan import Data, Plan, Planned, plan_of, plan_of_thesis
from core.memos.prose.material import Material
from core.memos.prose.writing import with_caveat, with_summary, write
from core.runs.delta import Decision, Delta, Showing
from core.runs.memo_review import memo_of
from core.runs.run import Run, RunState
from core.services.model import Model, ModelFailed, Usage
from core.text.wording import day
from core.theses.thesis import Status
from core.theses.version import Version
from core.workflows.graph import Change, Graph, State, await_decisions, together
from core.workflows.memo.analysis import Analyst
from core.workflows.memo.collecting import collect
from core.workflows.memo.delivery import deliver
from core.workflows.memo.records import Records
from core.workflows.outside import named_in
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

PLAN = f"{Step.PLAN}/plan.json"
ANALYSIS = f"{Step.ANALYSE}/analysis.json"
PAPER = f"{Step.WRITE}/memo.json"

Work = Callable[[Run, Records], Awaitable[Change | None]]


def memo_graph(bench: Workbench) -> Graph:
    memo = _Memo(bench)
    works = (memo.plan, memo.collect, memo.analyse, memo.write, memo.render)
    graph: Graph = StateGraph(State)
    graph.add_sequence(
        [
            (step.value, partial(memo.step, step, work))
            for step, work in zip(Step, works, strict=True)
        ]
    )
    graph.add_node(memo.review, destinations=("review", "conclude", *(s.value for s in Step)))
    graph.add_node(memo.conclude)
    graph.add_edge(START, Step.PLAN.value)
    graph.add_edge(Step.RENDER.value, "review")
    graph.add_edge("conclude", END)
    return graph


class _Memo:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store

    async def step(self, step: Step, work: Work, state: State) -> None:
        run = await self._store.runs.still_open(state["run"])
        if run.step != step:
            return
        started = time.monotonic()
        change = await work(run, Records(self._store, run)) or (lambda run: run)
        seconds = time.monotonic() - started
        then = [*step.onward, "review"][1]
        event = RunState.AWAITING_REVIEW if step is Step.RENDER else step
        await self._store.runs.update(
            run.id, event, lambda run: change(run).took(step.value, seconds).but(step=str(then))
        )
        log.info("%s took %.2f s", step, seconds)

    async def plan(self, run: Run, records: Records) -> None:
        async def make(_: Usage) -> Plan:
            if version := await self._version(run):
                visible = await visible_in(self._store, run.channel)
                named = await named_in(self._bench, version.thesis, visible, ask=True)
                work = partial(plan_of_thesis, version.thesis, named.companies, named.tickers)
                return await self._bench.workers.run(work)
            request, model = memo_of(run).request, self._bench.model
            plan = await self._bench.workers.run(lambda: plan_of(request, now().date()))
            if model is None:
                return plan
            parts = (_elaborated(model, planned, records) for planned in plan.claims)
            return prompts.merged(await together(*parts))

        await records.once(PLAN, Plan, make)

    async def collect(self, run: Run, records: Records) -> Change:
        dossiers = await self._dossiers(run, records)
        filings = [filing for dossier in dossiers for filing in dossier.filings]
        first = next(iter(dossiers[0].filings), None)
        return lambda run: run.but(filing=first, earlier=tuple(f for f in filings if f != first))

    async def analyse(self, run: Run, records: Records) -> Change:
        plan, dossiers = await records.get(PLAN, Plan), await self._dossiers(run, records)
        analyst = Analyst(self._bench, run, records, plan, dossiers, await self._version(run))
        analysis = await records.once(ANALYSIS, Analysis, lambda _: analyst.analysis())
        deltas = tuple(
            Delta(
                claim=finding.claim,
                before=finding.before or Status.UNKNOWN,
                verdict=finding.verdict,
                retrieved=True,
                judged=True,
                showing=Showing.LINE,
            )
            for finding in (*analysis.findings, *analysis.triggers)
        )
        own = tuple(one.claim.id for one in plan.claims if one.is_trackable(run.ticker))
        found = {"status": analysis.status, "own_claims": own}
        return lambda run: run.but(
            deltas=deltas, warnings=analysis.gaps, memo=memo_of(run).but(**found)
        )

    async def write(self, run: Run, records: Records) -> Change:
        memo, model = memo_of(run), self._bench.model
        material = Material(
            request=memo.request,
            changes=memo.changes,
            dossiers=(await self._dossiers(run, records))[: len(memo.request.companies)],
            analysis=await records.get(ANALYSIS, Analysis),
            today=now().date(),
            updates=run.thesis and f"{run.thesis}, version {run.base_version}",
        )

        async def make(usage: Usage) -> Paper:
            paper = await self._bench.workers.run(lambda: write(material))
            if model is None or not paper.sources:
                return paper
            comments = [change.comment for change in memo.changes if change.step is Step.WRITE]
            try:
                return with_summary(paper, await prompts.summarise(model, paper, comments, usage))
            except ModelFailed as failure:
                return with_caveat(paper, f"The summary was written without the model. {failure}")

        paper = await records.once(PAPER, Paper, make)
        return lambda run: run.but(memo=memo_of(run).but(headline=paper.headline.text))

    async def render(self, run: Run, records: Records) -> Change:
        paper, analysis = await records.get(PAPER, Paper), await records.get(ANALYSIS, Analysis)
        charts = await self._bench.workers.run(lambda: pictures(paper, analysis))
        await records.keep(charts)
        number = memo_of(run).draft
        stamp = f"DRAFT{f' {number}' if number > 1 else ''}  ·  NOT APPROVED"
        pdf = await self._bench.workers.run(lambda: render(paper, charts, stamp, draft=True))
        delivered = await deliver(self._store, run, pdf)

        def change(run: Run) -> Run:
            memo = memo_of(run := delivered(run))
            return run.but(
                state=RunState.AWAITING_REVIEW,
                deltas=tuple(d.but(decision=Decision.PENDING, revision=number) for d in run.deltas),
                memo=memo.but(drafts=(*memo.drafts, memo.pdf)),
            )

        return change

    async def review(self, state: State) -> Command[str]:
        await await_decisions(self._store, state["run"])
        run = await self._store.runs.still_open(state["run"])
        return Command(goto="conclude" if memo_of(run).outcome else run.step)

    async def conclude(self, state: State) -> None:
        run = await self._store.runs.still_open(state["run"])
        memo, approved = memo_of(run), memo_of(run).outcome is Outcome.APPROVED
        change = await self._final(run) if approved else (lambda run: run)
        end = RunState.COMMITTED if approved else RunState.UNCHANGED
        await self._store.runs.update(
            run.id, end, lambda run: change(run).ended(end, memo.decided_by)
        )

    async def _final(self, run: Run) -> Change:
        """The very pages that were approved, without the draft mark."""
        memo, read = memo_of(run), self._store.blobs.get
        assert memo.decided_at
        paper = await Records(self._store, run).get(PAPER, Paper)
        charts = await asyncio.to_thread(
            lambda: {name: read(memo.records[name]) for name in paper.pictures}
        )
        stamp = f"Approved {day(memo.decided_at.date())}  ·  Run {run.id}"
        pdf = await self._bench.workers.run(lambda: render(paper, charts, stamp, draft=False))
        return await deliver(self._store, run, pdf)

    async def _dossiers(self, run: Run, records: Records) -> list[Dossier]:
        return await collect(self._bench, run, records, (await records.get(PLAN, Plan)).leans_on)

    async def _version(self, run: Run) -> Version | None:
        if run.thesis is None or run.base_version is None:
            return None
        return await self._store.theses.version(run.thesis, run.base_version)


async def _elaborated(model: Model, planned: Planned, records: Records) -> Plan:
    """What arithmetic can test as it stands is never put to a model."""

    async def make(usage: Usage) -> Plan:
        try:
            return await prompts.elaborate(model, planned, now().date(), usage)
        except ModelFailed as failure:
            return Plan(
                claims=(planned,), notes=(f"The plan was made without the model. {failure}",)
            )

    if planned.data is not Data.PASSAGES:
        return Plan(claims=(planned,))
    return await records.once(f"{Step.PLAN}/claims/{planned.claim.id}.json", Plan, make)
