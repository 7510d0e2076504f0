"""A memo's analysis: each claim judged as a check would judge it, and what surrounds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial

from core.clock import now
from core.errors import BadInput
from core.evidence.changes.risks import latest_changes
from core.figures.ledger import Ledger
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.history.closes import Closes
from core.history.market import Market
from core.history.series import History
from core.market.assumptions import TRADING_YEAR, Assumptions, Level, named_levels
from core.market.closes import closes_of
from core.market.forecast import Forecast, forecast
from core.memos.analysis import measuring
from core.memos.analysis.ahead import guidance_in, next_report
from core.memos.analysis.calculation import TRIES, Attempt, Row
from core.memos.analysis.collected import Dossier
from core.memos.analysis.findings import Analysis, Finding
from core.memos.analysis.gaps import gaps_in
from core.memos.analysis.judgement import judge, with_figures, with_odds
from core.memos.analysis.reviewed import with_review
from core.memos.analysis.trends import trends
from core.memos.analysis.valuation import CLOSES, valuation
from core.memos.memo import Step
from core.memos.outline import Source
from core.memos.planning.plan import Data, Plan, Planned
from core.memos.prompts import calculate, unless_both_ways
from core.runs.delta import Delta
from core.runs.memo_review import memo_of
from core.runs.run import Run
from core.services.model import Model, ModelFailed, Usage
from core.theses.version import Version
from core.verdicts.lines.outside import Outside
from core.verdicts.verdict import Reason, Verdict
from core.workflows.beliefs.asking import pathway_for
from core.workflows.check.judging import read_by_model
from core.workflows.graph import together
from core.workflows.memo.records import Records
from core.workflows.prices import levels_of
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

_BELIEFS = 12
_SAME_PERIOD = 7
_NO_PRICES = "There are no prices. Give a price file with the memo."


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
        bench, work = self.bench, self.bench.workers.run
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
        found = await work(lambda: self._surroundings(findings, shelves, figured))
        rows, cited = (
            await work(lambda: measuring.rows(findings, figured)) if bench.model else ([], [])
        )
        calculation = await self._calculation(bench.model, rows) if bench.model and rows else None
        odds, trouble = await work(self._forecast)
        off = ["EDGAR"] * (bench.edgar is None) + ["Yahoo Finance"] * (bench.yahoo is None)
        own = {
            one.ticker: found.latest[one.ticker] for one in self._own if one.ticker in found.latest
        }
        unworked = found.valuation.unworked if found.valuation else ()
        gaps = [*unworked, *gaps_in(self._own, own, now().date(), off), *self.plan.notes, *trouble]
        gaps += filter(None, [_why_not(calculation), await work(lambda: bench.finder.degraded)])
        # Of a thesis, only the beliefs that are linked to its claims are its own.
        question = self.run.thesis or memo_of(self.run).request.hypothesis
        return found.but(
            forecast=odds,
            pathway=await pathway_for(
                bench, question, self.run.channel, ticker=self.run.ticker, top=_BELIEFS
            ),
            calculation=calculation,
            calculated_from=tuple(cited),
            gaps=tuple(gaps),
        )

    @property
    def _own(self) -> Sequence[Dossier]:
        """Without the companies that a thesis only leans on."""
        return self.dossiers[: len(memo_of(self.run).request.companies)]

    @cached_property
    def _closes(self) -> Closes | None:
        prices = self.dossiers[0].prices
        return closes_of(prices, CLOSES) if prices else None

    @cached_property
    def _origins(self) -> dict[str, Source]:
        origins = {d: source for one in self.dossiers for d, source in one.origins().items()}
        if closes := self._closes:
            origins[closes.filing.digest] = Source(
                text=f"{closes.source}: closes of {closes.ticker}"
            )
        return origins

    def _surroundings(
        self, findings: Sequence[Finding], shelves: dict[str, History], figured: dict[str, History]
    ) -> Analysis:
        """All that needs neither a model nor the store. It blocks."""
        request, subject = memo_of(self.run).request, self.dossiers[0].ticker
        groups, own = (
            self.version.thesis.groups if self.version else {},
            [d.ticker for d in self._own],
        )
        tables = (
            trends(
                ticker,
                history,
                measuring.tested_figures(findings, ticker, groups),
                main=ticker in own,
            )
            for ticker, history in figured.items()
        )
        return Analysis(
            findings=tuple(one for one in findings if not one.claim.is_trigger),
            triggers=tuple(one for one in findings if one.claim.is_trigger),
            origins=self._origins,
            latest=_latest(figured),
            key_figures={
                t: measuring.key_figures(figured[t], measuring.items_of(findings, t)) for t in own
            },
            trends=tuple(filter(None, tables)),
            guidance=guidance_in(shelves[subject]),
            next_report=next_report(figured[subject]),
            valuation=valuation(figured[subject], self._closes, request.cases, request.months),
            new_risks=_new_risks(shelves[subject]),
        )

    async def _finding(
        self, planned: Planned, shelves: dict[str, History], usage: Usage
    ) -> Finding:
        bench, months = self.bench, memo_of(self.run).request.months
        outside = self._outside(shelves)
        finding = await bench.workers.run(
            lambda: with_odds(judge(planned, shelves, months, outside), shelves[planned.ticker])
        )
        if self.version:
            finding = await self._reviewed(
                finding.but(before=self.version.status(planned.claim.id))
            )
        if finding.reviewed or planned.data is Data.PRICES:
            return finding
        return await self._read(finding, shelves[planned.ticker], usage)

    def _outside(self, shelves: dict[str, History]) -> Outside | None:
        if self.version is None:
            return None
        thesis = self.version.thesis
        market = Market(
            thesis.ticker,
            self._closes,
            _NO_PRICES,
            levels=levels_of(thesis),
            history=shelves[thesis.ticker],
        )
        return Outside(self.plan.companies, shelves, thesis.groups, market=market)

    async def _reviewed(self, finding: Finding) -> Finding:
        assert self.version
        store, number = self.bench.store, self.version.number
        visible = await visible_in(store, self.run.channel)
        stored = sorted(
            await store.theses.versions(self.version.thesis.id), key=lambda v: -v.number
        )
        versions = [visible.version(one) for one in stored if one.number <= number]
        if (standing := versions[0].standings.get(finding.claim.id)) is None:
            return finding
        named = memo_of(self.run).request.filings
        if named and all(one.precedes(standing.filing) for one in named):
            return finding  # The memo is of an earlier time.
        reason = None
        if standing.filing.digest in self._origins:
            decided = visible.run(await store.runs.get(standing.run)).deltas
            reason = next((one.note for one in decided if one.claim.id == finding.claim.id), None)
        return with_review(finding, versions, reason, self._origins)

    async def _read(self, finding: Finding, history: History, usage: Usage) -> Finding:
        """With the passages that bear on it, and a model's reading of them."""
        bench, planned, claim, verdict = self.bench, finding.planned, finding.claim, finding.verdict
        filings = _to_read(next(d.filings for d in self.dossiers if d.ticker == planned.ticker))
        if not filings:
            return finding
        document = await bench.open(filings[0])
        falsifiers = [one.text for one in claim.falsifiers if planned.said is None or not one.test]
        pinned: list[Citation] = [c for c in verdict.citations if c.filing == document.digest]
        evidence = await bench.workers.run(
            lambda: bench.finder.gather(document, claim.text, falsifiers, (), pinned)
        )
        verdict = verdict.but(pack=evidence.pack if evidence.bears else ())
        if verdict.reason is Reason.NEEDS_READING and not evidence.bears:
            silent = "No figure or passage of the latest filing bears on it."
            verdict = verdict.but(reason=Reason.NOT_DISCLOSED, explanation=silent)
        if bench.model is None or _is_settled(planned, verdict):
            return finding.but(verdict=verdict)
        delta = Delta(claim=claim, before=verdict.status, verdict=verdict)
        run = self.run.but(earlier=filings[1:])
        verdict = await read_by_model(bench, bench.model, run, delta, document, usage)
        verdict = await unless_both_ways(bench.model, claim, verdict, document, usage)
        finding = finding.but(verdict=verdict)
        if not verdict.tests:
            return finding
        finding, months = (
            finding.but(claim=claim.with_tests(verdict.tests)),
            memo_of(run).request.months,
        )
        since = history[history.index(document) :]
        return await bench.workers.run(lambda: with_figures(finding, since, months))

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


def _is_settled(planned: Planned, verdict: Verdict) -> bool:
    """One company's filing cannot settle a claim about two, and a model never overrules figures."""
    waits = verdict.reason in (Reason.HYPOTHETICAL, Reason.NOT_DUE)
    return planned.said is not None and any(
        (verdict.checks, planned.rival, planned.implied_by, waits)
    )


def _why_not(calculation: Attempt | None) -> str | None:
    if not (calculation and calculation.error):
        return None
    why = calculation.error if calculation.code is None else f"Its code failed {TRIES} times."
    return f"There is no further analysis by the model. {why}"


def _new_risks(history: History) -> tuple[Citation, ...]:
    changes = latest_changes(history)
    return (*changes.added, *changes.updated) if changes else ()


def _to_read(filings: Sequence[Filing]) -> tuple[Filing, ...]:
    """Without amended reports, which often hold only a part, unless there is nothing else."""
    whole = [one for one in filings if not (one.is_periodic and one.is_amendment)]
    return tuple(whole or filings)


def _end_of(ledger: Ledger) -> date:
    """A release's calendar may go by last year's date, and be a day out."""
    said, end = ledger.document.period_end, ledger.calendar.end
    return said if said and abs((said - end).days) <= _SAME_PERIOD else end


def _latest(shelves: dict[str, History]) -> dict[str, date]:
    ledgers = {ticker: shelf.reports[0].ledger for ticker, shelf in shelves.items() if shelf}
    return {ticker: _end_of(ledger) for ticker, ledger in ledgers.items() if ledger}
