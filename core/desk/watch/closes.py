"""The daily test of prices: one card or one notice for each crossing, and word of what is untested.

Cards and notices are made before the new sides are stored, and each is made only once. So a crash
or a second process neither loses one nor repeats it.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, timedelta

from core.clock import now
from core.desk.checks import Checks
from core.desk.filings import Filings
from core.desk.watch.crossings import Crossings, Reading, crossings
from core.desk.watch.poll import FAULT, WATCHER
from core.errors import StoreFailure, ThesisError
from core.history.closes import STALE_DAYS, Closes
from core.history.market import Market, what_happened
from core.runs.notice import Line, Notice, NoticeKind
from core.runs.run import Run, RunState
from core.store.crossings import CrossingStore
from core.theses.holding import Holding
from core.theses.thesis import Claim, Status
from core.workflows.histories import LONG_PATIENCE
from core.workflows.outside import gather
from core.workflows.prices import STALE, fetch_closes, levels_of, market_of
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

OUTAGE_TO_TELL = timedelta(days=2)
_BROKEN = (Status.WEAKENED, Status.POSSIBLY_INVALIDATED)


class DailyCloses:
    def __init__(self, bench: Workbench, filings: Filings, checks: Checks) -> None:
        self.runs: list[Run] = []
        self.news: list[str] = []
        """What each channel was told for the first time, and each lack of prices."""
        self._bench = bench
        self._store = bench.store
        self._sides = CrossingStore(bench.store.db)
        self._filings = filings
        self._checks = checks

    async def look(self) -> None:
        """One thesis's trouble holds up no other."""
        for holding in await self._store.theses.all():
            try:
                if holding.watched:
                    await self._test(holding)
            except StoreFailure:
                raise
            except ThesisError as error:
                await self._lacking(holding, str(error))
            except Exception:
                log.exception("The prices of %s could not be tested", holding.id)
                await self._lacking(holding, FAULT)

    async def _test(self, holding: Holding) -> None:
        bench, priced = self._bench, await self._filings.price_lines(holding)
        if not (priced or levels_of(holding.thesis)):
            return
        closes = await fetch_closes(bench, holding.ticker)
        if isinstance(closes, str):
            await self._lacking(holding, closes)
            return
        visible = await visible_in(self._store, holding.channel)
        held = await visible.filings_of(holding.ticker, holding.id)
        patience = LONG_PATIENCE if any(priced.values()) else 0
        market = await market_of(bench, holding.head, closes, held, patience)
        outside, _ = await gather(bench, holding.thesis, visible, None, patience)
        lines = [line for line in holding.thesis.lines if line.id in priced]
        known = await self._sides.sides(holding.id)
        found = await bench.workers.run(
            lambda: crossings(lines, replace(outside, market=market), known), background=True
        )
        await self._tell_splits(holding, market, {*priced, *market.levels})
        await self._tell_readings(holding, found)
        for day, ids in sorted((await self._cards_due(holding, found, known.keys())).items()):
            await self._start(holding, closes.until(day), sorted(ids))
        await self._sides.replace(holding.id, found.sides)

    async def _cards_due(
        self, holding: Holding, found: Crossings, known: Collection[str]
    ) -> dict[date, set[str]]:
        """By the day of the close, the lines whose crossing no run has shown."""
        due: dict[date, set[str]] = defaultdict(set)
        runs = await self._store.runs.of_thesis(holding.id) if found.new else []
        for key, (since, reading) in found.new.items():
            if key not in known:  # It may have crossed before watching began.
                since -= timedelta(days=STALE_DAYS)
            line = None if reading.is_level else holding.thesis.claim(reading.subject)
            if line and not any(_shows(run, line, since) for run in runs):
                due[reading.day].add(line.id)
        return due

    async def _start(self, holding: Holding, closes: Closes, ids: list[str]) -> None:
        started = await self._checks.start(
            WATCHER,
            holding.id,
            prices=closes,
            request=f"close:{holding.id}:{holding.head.number}:{closes.day}:{','.join(ids)}",
            background=True,
            only=ids,
        )
        self.runs += [] if started.already_open else [started.run]

    async def _tell_readings(self, holding: Holding, found: Crossings) -> None:
        for key, (since, reading) in found.new.items():
            if reading.is_level:
                back = ["It has crossed back since."] * (not found.sides[key].crossed)
                about, lines = f"level {key} {since}", [*back, *reading.notes]
                await self._tell(holding, about, NoticeKind.LEVEL, reading.said, lines)
        for reading in found.untested:
            await self._tell_untested(holding, reading, found)

    async def _tell_untested(self, holding: Holding, reading: Reading, found: Crossings) -> None:
        side = found.sides.get(reading.key)
        about = f"untested {reading.key} {side and side.day}"
        title = f"{holding.ticker}: a price test has no verdict on the close of {reading.day}"
        await self._tell(holding, about, NoticeKind.TROUBLE, title, [reading.said])

    async def _tell_splits(self, holding: Holding, market: Market, tested: set[str]) -> None:
        assert market.closes
        written = min((day for one, day in market.written.items() if one in tested), default=None)
        for split in market.closes.splits:
            if written and written < split.day:
                title = f"{holding.ticker}: {what_happened(split)}".rstrip(".")
                line = "That is no crossing. Prices that you wrote before it are put in new shares."
                await self._tell(holding, f"split {split.day}", NoticeKind.LEVEL, title, [line])

    async def _lacking(self, holding: Holding, why: str) -> None:
        title = f"The price lines and levels of {holding.id} are untested"
        self.news.append(f"{title}. {why}")
        today = now().date()
        since = await self._sides.outage(holding.id, today)
        if today - since >= OUTAGE_TO_TELL or why.startswith(STALE):
            lines = [why, "Thesis keeps trying, and will test the closes that it missed."]
            await self._tell(holding, f"outage {since}", NoticeKind.TROUBLE, title, lines)

    async def _tell(
        self, holding: Holding, about: str, kind: NoticeKind, title: str, lines: Iterable[str]
    ) -> None:
        notice = Notice(
            key=f"prices {holding.id} {about}",
            kind=kind,
            channel=holding.channel or "",
            title=title,
            lines=tuple(Line(text=line) for line in lines),
        )
        is_new = await self._store.notices.add(notice) if holding.channel else True
        if is_new and not about.startswith("outage"):
            self.news.append(" ".join((f"{title}.", *(line.text for line in notice.lines))))


def _shows(run: Run, line: Claim, since: date) -> bool:
    """Whether it has, or is about to have, a card on the line from a close since that day."""
    closes = run.closes
    if run.state is RunState.FAILED or not closes or (closes.period_end or since) < since:
        return False
    its = (delta for delta in run.deltas if delta.claim.says_the_same(line))
    return any(
        (one.overruled or one.verdict).status in _BROKEN if one.showing else run.background
        for one in its
    )
