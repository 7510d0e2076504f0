"""A thesis over time: its figures by period, when it would have tripped, and who decided what."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from core.desk.backfill import PAST_REPORTS
from core.desk.filings import Filings
from core.desk.replay import Backtest, Replay, replay
from core.desk.theses import Saved, Theses
from core.figures.figure import Check
from core.filings.filing import Filing
from core.history.series import History
from core.runs.decision_log import decision_log
from core.runs.run import Run
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.thesis import Claim
from core.workflows.driver import Driver
from core.workflows.visible import visible_to
from core.workflows.workbench import Workbench

BACKTEST_SECONDS = 10.0
"""How long the answer to a save waits for its backtest."""
CHART_PATIENCE = 5.0
"""How long each card's chart gives way to the runs that are under way."""

log = logging.getLogger(__name__)


class Timeline:
    def __init__(self, bench: Workbench, theses: Theses, filings: Filings, driver: Driver) -> None:
        self._bench = bench
        self._driver = driver
        self._drawing = asyncio.Lock()
        self._theses = theses
        self._filings = filings

    async def charts(self, actor: Actor, name: str | None) -> list[tuple[Claim, bytes]]:
        """A PNG for each claim and trigger that the company's history can measure."""
        holding = await self._theses.find(actor, name)
        history = await self._bench.histories.of(holding, actor.readers)
        charts = []
        for claim in holding.thesis.lines:
            if png := await self._bench.workers.run(partial(_chart, claim, history)):
                charts.append((claim, png))
        return charts

    async def chart(self, run: Run, claim: str) -> bytes | None:
        """The PNG for a card's thread, with nothing later than the run's filing."""
        delta = run.delta(claim)
        if not (run.filing and delta.verdict.checks):
            return None
        # On a busy day hundreds are due, and no brief should queue behind them.
        async with self._drawing:
            with suppress(TimeoutError):
                async with asyncio.timeout(CHART_PATIENCE):
                    await self._driver.at_rest()
            history = await self._bench.histories.behind(run.filing, run.earlier)
            work = partial(_chart, delta.tested, history, delta.verdict.checks)
            return await self._bench.workers.run(work, background=True)

    async def load_past(self, actor: Actor, name: str | None) -> list[Filing]:
        """Fetch the last two years' reports from EDGAR."""
        holding = await self._theses.find(actor, name)
        return await self._filings.load_reports(holding.ticker, PAST_REPORTS, holding.id)

    async def replay(self, actor: Actor, name: str | None) -> Backtest:
        """When each measurable line would have tripped. No model is asked."""
        holding = await self._theses.find(actor, name)
        head = await self._theses.version(actor, holding.id, None)
        return await self._backtest(actor, holding.but(head=head))

    async def on_saving(self, actor: Actor, saved: Saved) -> Backtest:
        """The same for what was just saved. It never raises, as the thesis is saved already."""
        try:
            async with asyncio.timeout(BACKTEST_SECONDS):
                return await self._backtest(actor, saved.holding)
        except TimeoutError:
            why = "took too long to read"
        except Exception:
            log.exception("The lines of %s could not be replayed", saved.holding.id)
            why = "could not be read"
        again = "Add it again" if actor.operator else f"Use `/thesis replay {saved.holding.id}`"
        return Backtest(note=f"Past reports {why}. {again} to see when it would have tripped.")

    async def decision_log(self, actor: Actor, name: str | None) -> str:
        """As CSV."""
        holding = await self._theses.find(actor, name)
        runs = await self._bench.store.runs.of_thesis(holding.id)
        visible = await visible_to(self._bench.store, actor.readers)
        seen = (visible.run(run) for run in runs if actor.sees(run.channel, run.private))
        return decision_log(run for run in seen if run.memo is None)

    async def _backtest(self, actor: Actor, holding: Holding) -> Backtest:
        watched = [(one, holding.head.watches.of(one)) for one in holding.thesis.lines]
        if not any(watch.is_counted for _, watches in watched for watch in watches):
            return Backtest()
        history = await self._bench.histories.of(holding, actor.readers)
        lines: list[Replay] = []
        for claim, watches in watched:
            lines += await self._bench.workers.run(partial(replay, claim, watches, history))
        return Backtest(lines, history.missing)


def _chart(claim: Claim, history: History, checks: Sequence[Check] = ()) -> bytes | None:
    from core.charts.trend import trend_chart  # Only a chart should load matplotlib.

    return trend_chart(claim, history, checks)
