"""A thesis over time: its figures by period, when it would have tripped, and who decided what."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from core.desk.filings import Filings
from core.desk.theses import Theses
from core.figures.figure import Check
from core.filings.filing import Filing
from core.runs.baselines import predecessors
from core.runs.decision_log import decision_log
from core.runs.run import Run
from core.theses.access import Actor
from core.theses.thesis import Claim, Status
from core.verdicts.verdict import Verdict
from core.workflows.visible import visible_to
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from core.history.series import History

PAST_REPORTS = 8


@dataclass(frozen=True, slots=True)
class Replay:
    """What arithmetic would have said of today's lines, from what was public at the time."""

    filing: Filing
    verdicts: tuple[tuple[Claim, Verdict], ...]


def first_reports(replays: Sequence[Replay], claim_id: str) -> list[tuple[Filing, Verdict]]:
    """A claim's verdict for each period, oldest first, from the filing that first settled it.

    A release and its report give one period twice, and the release was public first.
    """
    by_period: dict[str, tuple[Filing, Verdict]] = {}
    for replay in replays:
        for claim, verdict in replay.verdicts:
            if claim.id == claim_id and verdict.figure and verdict.status is not Status.UNKNOWN:
                by_period.setdefault(verdict.figure.period, (replay.filing, verdict))
    return list(by_period.values())


class Timeline:
    def __init__(self, bench: Workbench, theses: Theses, filings: Filings) -> None:
        self._bench = bench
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
        history = await self._bench.histories.behind(run.filing, run.earlier)
        work = partial(_chart, delta.tested, history, delta.verdict.checks)
        return await self._bench.workers.run(work, background=True)

    async def load_past(self, actor: Actor, name: str | None) -> list[Filing]:
        """Fetch the last two years' reports from EDGAR."""
        holding = await self._theses.find(actor, name)
        return await self._filings.load_reports(holding.ticker, PAST_REPORTS, holding.id)

    async def replay(self, actor: Actor, name: str | None) -> list[Replay]:
        """Oldest first. Nothing is saved, and no model is asked."""
        holding = await self._theses.find(actor, name)
        held = [one for one in await self._filings.held_for(holding, actor) if one.dated]
        replays = [
            await self._bench.workers.run(partial(self._replay, holding.thesis.lines, one, held))
            for one in reversed(held)
        ]
        return [one for one in replays if any(not v.reason for _, v in one.verdicts)]

    async def decision_log(self, actor: Actor, name: str | None) -> str:
        """As CSV."""
        holding = await self._theses.find(actor, name)
        runs = await self._bench.store.runs.of_thesis(holding.id)
        visible = await visible_to(self._bench.store, actor.readers)
        seen = (visible.run(run) for run in runs if actor.sees(run.channel, run.private))
        return decision_log(run for run in seen if run.memo is None)

    def _replay(self, claims: Sequence[Claim], filing: Filing, held: Sequence[Filing]) -> Replay:
        from core.verdicts.arithmetic import judge_by_arithmetic

        library = self._bench.library
        document, earlier = library.open(filing), library.documents(predecessors(filing, held))
        return Replay(filing, tuple((c, judge_by_arithmetic(c, document, earlier)) for c in claims))


def _chart(claim: Claim, history: "History", checks: Sequence[Check] = ()) -> bytes | None:
    from core.charts.trend import trend_chart  # Only a chart should load matplotlib.

    return trend_chart(claim, history, checks)
