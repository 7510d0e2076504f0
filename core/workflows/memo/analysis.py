"""A memo's analysis: each claim judged as a check would judge it, and what surrounds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from core.clock import now
from core.errors import BadInput
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.history.series import History
from core.market.assumptions import TRADING_YEAR, Assumptions, Level, named_levels
from core.market.forecast import Forecast, forecast
from core.memos.analysis import measuring
from core.memos.analysis.calculation import TRIES, Attempt, Row
from core.memos.analysis.collected import Dossier
from core.memos.analysis.findings import Analysis, Finding
from core.memos.analysis.gaps import gaps_in
from core.memos.analysis.judgement import judge, with_figures, with_odds
from core.memos.analysis.risks import nearest_risks
from core.memos.memo import Step
from core.memos.planning.plan import Data, Plan, Planned
from core.memos.prompts import calculate, unless_both_ways
from core.runs.delta import Delta
from core.runs.memo_review import memo_of
from core.runs.run import Run
from core.services.model import Model, ModelFailed, Usage
from core.theses.version import Version
from core.verdicts.verdict import Reason
from core.workflows.beliefs.asking import pathway_for
from core.workflows.check.judging import read_by_model
from core.workflows.memo.records import Records, together
from core.workflows.workbench import Workbench

_BELIEFS = 6


@dataclass
class Analyst:
    bench: Workbench
    run: Run
    records: Records
    plan: Plan
    dossiers: Sequence[Dossier]
    version: Version | None
    """Of the thesis that an update memo is about."""

    async def analysis(self) -> Analysis:
        bench, request, work = self.bench, memo_of(self.run).request, self.bench.workers.run
        shelves = {one.ticker: one.history(bench.library.open) for one in self.dossiers}
        for history in shelves.values():  # A slow file must keep a reader waiting, not a worker.
            await bench.readers.run(partial(list, history))
        findings = await together(
            *(
                self.records.once(
                    f"{Step.ANALYSE}/claims/{planned.claim.id}.json",
                    Finding,
                    partial(self._finding, planned, shelves),
                )
                for planned in self.plan.claims
            )
        )
        figured = await work(lambda: {t: measuring.reporting(s) for t, s in shelves.items()})
        latest = await work(lambda: _latest(figured))
        rows, cited = (
            await work(lambda: measuring.rows(findings, figured)) if bench.model else ([], [])
        )
        calculation = await self._calculation(bench.model, rows) if bench.model and rows else None
        odds, trouble = await work(self._forecast)
        subject, words = self.dossiers[0].ticker, " ".join(f.claim.text for f in findings)
        off = ["EDGAR"] * (bench.edgar is None) + ["Yahoo Finance"] * (bench.yahoo is None)
        gaps = [*gaps_in(self.dossiers, latest, now().date(), off), *self.plan.notes, *trouble]
        if calculation and calculation.error:
            why = (
                calculation.error if calculation.code is None else f"Its code failed {TRIES} times."
            )
            gaps.append(f"There is no further analysis by the model. {why}")
        if degraded := await work(lambda: bench.finder.degraded):
            gaps.append(degraded)
        return Analysis(
            findings=tuple(one for one in findings if not one.claim.is_trigger),
            triggers=tuple(one for one in findings if one.claim.is_trigger),
            origins={d: source for one in self.dossiers for d, source in one.origins().items()},
            latest=latest,
            key_figures=await work(
                lambda: {
                    t: measuring.key_figures(s, measuring.items_of(findings, t))
                    for t, s in figured.items()
                }
            ),
            risks=await work(lambda: nearest_risks(words, shelves[subject])),
            forecast=odds,
            pathway=await pathway_for(
                bench,
                request.hypothesis,
                self.run.channel,
                ticker=subject,
                top=_BELIEFS,
            ),
            calculation=calculation,
            calculated_from=tuple(cited),
            gaps=tuple(gaps),
        )

    async def _finding(
        self, planned: Planned, shelves: dict[str, History], usage: Usage
    ) -> Finding:
        bench, months = self.bench, memo_of(self.run).request.months
        finding = await bench.workers.run(
            lambda: with_odds(judge(planned, shelves, months), shelves[planned.ticker])
        )
        finding = finding.but(before=self.version and self.version.status(planned.claim.id))
        filings = _to_read(next(d.filings for d in self.dossiers if d.ticker == planned.ticker))
        if not filings or planned.data is Data.PRICES:
            return finding
        document, claim, verdict = await bench.open(filings[0]), finding.claim, finding.verdict
        falsifiers = [one.text for one in claim.falsifiers if planned.said is None or not one.test]
        pinned: list[Citation] = [c for c in verdict.citations if c.filing == document.digest]
        evidence = await bench.workers.run(
            lambda: bench.finder.gather(document, claim.text, falsifiers, (), pinned)
        )
        verdict = verdict.but(pack=evidence.pack if evidence.bears else ())
        if verdict.reason is Reason.NEEDS_READING and not evidence.bears:
            silent = "No figure or passage of the latest filing bears on it."
            verdict = verdict.but(reason=Reason.NOT_DISCLOSED, explanation=silent)
        # One company's filing cannot settle a claim about two, and a model never overrules figures.
        is_settled = planned.said is not None and (
            verdict.checks
            or planned.rival
            or planned.implied_by
            or verdict.reason in (Reason.HYPOTHETICAL, Reason.NOT_DUE)
        )
        if bench.model is None or is_settled:
            return finding.but(verdict=verdict)
        delta = Delta(claim=claim, before=verdict.status, verdict=verdict)
        run = self.run.but(earlier=filings[1:])
        verdict = await read_by_model(bench, bench.model, run, delta, document, usage)
        verdict = await unless_both_ways(bench.model, claim, verdict, document, usage)
        finding = finding.but(verdict=verdict)
        if not verdict.tests:
            return finding
        finding = finding.but(claim=claim.with_tests(verdict.tests))
        documents = shelves[planned.ticker][shelves[planned.ticker].index(document) :]
        return await bench.workers.run(lambda: with_figures(finding, documents, months))

    async def _calculation(self, model: Model, rows: Sequence[Row]) -> Attempt | None:
        memo = memo_of(self.run)
        comments = [change.comment for change in memo.changes if change.step is Step.ANALYSE]

        async def once_more(last: Attempt | None, usage: Usage) -> Attempt:
            try:
                return await calculate(model, memo.request.hypothesis, rows, comments, last, usage)
            except ModelFailed as failure:
                return Attempt(code=None, error=str(failure))

        attempt = None
        for number in range(1, TRIES + 1):
            name = f"{Step.ANALYSE}/code/try-{number}.json"
            attempt = await self.records.once(name, Attempt, partial(once_more, attempt))
            if attempt.result or attempt.code is None:
                break
        return attempt

    def _forecast(self) -> tuple[Forecast | None, list[str]]:
        request, subject = memo_of(self.run).request, self.dossiers[0]
        if subject.prices is None:
            return None, []
        named = (p.level for p in self.plan.claims if p.ticker == subject.ticker)
        levels = named_levels(self.version.thesis.levels if self.version else None)
        assumptions = Assumptions(
            days=request.months * TRADING_YEAR // 12,
            levels=(*levels, *(Level(price=price) for price in named if price)),
            odds=100 - request.appetite.percentile,
        )
        try:
            return forecast(subject.prices, assumptions), []
        except BadInput as error:
            return None, [f"There is no forecast. {error}"]


def _to_read(filings: Sequence[Filing]) -> tuple[Filing, ...]:
    """Without amended reports, which often hold only a part, unless there is nothing else."""
    whole = [one for one in filings if not (one.is_periodic and one.is_amendment)]
    return tuple(whole or filings)


def _latest(shelves: dict[str, History]) -> dict[str, date]:
    ledgers = {ticker: shelf.reports[0].ledger for ticker, shelf in shelves.items() if shelf}
    return {ticker: ledger.calendar.end for ticker, ledger in ledgers.items() if ledger}
