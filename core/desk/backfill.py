"""Fetches past reports and releases for segments, KPIs and guides: the SEC's data has none."""

import asyncio
import logging
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, timedelta

from core.desk.filings import Filings
from core.errors import OutsideFailure, ThesisError
from core.filings.filing import REPORTING_LAG, Filing
from core.formulas import tree
from core.formulas.guidance import GUIDANCE
from core.formulas.tree import Basis, Call, Node
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.watch import LineKind
from core.vocabulary.measures import MEASURES

PAST_REPORTS = 8
"""With their comparative columns, two years of reports give three years of figures."""
PAST_RELEASES = 8
WAIT_SECONDS = 40.0
"""How long a check or a person waits for the reports that a line needs."""
SWEEP_SECONDS = 300
# What a report gives by itself, with its columns for a year ago.
_OF_ONE_REPORT = ("growth", "change", "share", "between", "excluding", "ytd", "reading")

log = logging.getLogger(__name__)


class Backfill:
    def __init__(self, store: Store, filings: Filings) -> None:
        self._store = store
        self._filings = filings
        self._done: dict[str, tuple[int, bool]] = {}
        self._wanted = asyncio.Event()

    def nudge(self) -> None:
        self._wanted.set()

    async def keep(self) -> None:
        """Until cancelled, fetch for each thesis that is saved or watched, by any process."""
        while self._filings.has_edgar:
            self._wanted.clear()
            try:
                await self.sweep()
            except Exception:
                log.exception("Past reports will be fetched later")
            with suppress(TimeoutError):
                # Not `wait_for`, which on Python 3.11 can swallow a cancellation.
                async with asyncio.timeout(SWEEP_SECONDS):
                    await self._wanted.wait()

    async def sweep(self) -> None:
        for holding in await self._store.theses.all():
            state = holding.head.number, holding.watched
            if holding.archived or self._done.get(holding.id) == state:
                continue
            self._done[holding.id] = state
            if await asyncio.to_thread(any, _outside_the_data(holding)):
                await self._fill(holding, None, background=True)
            if await asyncio.to_thread(_has_guidance_line, holding):
                await self._load_releases(holding.ticker, holding.id, None, background=True)

    async def for_check(self, holding: Holding, filing: Filing, *, background: bool) -> None:
        """With no server running, or for an old filing, the reports may not be here yet."""
        if not (self._filings.has_edgar and filing.ticker == holding.ticker and filing.period_end):
            return
        if await asyncio.to_thread(_has_guidance_line, holding):
            day = filing.filed or filing.period_end
            await _for_a_while(
                self._load_releases(holding.ticker, holding.id, day, background=background)
            )
        if await asyncio.to_thread(any, map(_looks_back, _outside_the_data(holding))):
            # A release is dated weeks after the period that it reports.
            before = filing.period_end - (timedelta(10) if filing.is_periodic else REPORTING_LAG)
            await _for_a_while(self._fill(holding, before, background=background))

    async def for_figure(self, actor: Actor, ticker: str, figure: Node, day: date | None) -> None:
        if self._filings.has_edgar and _is_outside_the_data(figure):
            held = await self._filings.held_today(actor, ticker)
            await _for_a_while(self._load(ticker, None, held, day, background=False))

    async def for_guidance(self, ticker: str) -> None:
        if self._filings.has_edgar:
            await _for_a_while(self._load_releases(ticker, None, None, background=False))

    async def _load_releases(
        self, ticker: str, thesis: str | None, before: date | None, *, background: bool
    ) -> None:
        with self._if_they_can_be_had(f"Past releases of {ticker}", thesis):
            await self._filings.load_releases(
                ticker, PAST_RELEASES, thesis, before=before, background=background
            )

    async def _fill(self, holding: Holding, before: date | None, *, background: bool) -> None:
        held = await self._filings.held_for(holding)
        await self._load(holding.ticker, holding.id, held, before, background=background)

    async def _load(
        self,
        ticker: str,
        thesis: str | None,
        held: Sequence[Filing],
        before: date | None,
        *,
        background: bool,
    ) -> None:
        ends = {one.period_end for one in held if one.is_periodic and one.period_end}
        last = before or max(ends, default=date.max) + timedelta(bool(ends))
        if sum(0 < (last - end).days < 92 * PAST_REPORTS + 31 for end in ends) >= PAST_REPORTS:
            return
        with self._if_they_can_be_had(f"Past reports of {ticker}", thesis):
            await self._filings.load_reports(
                ticker, PAST_REPORTS, thesis, before=before, background=background
            )

    @contextmanager
    def _if_they_can_be_had(self, what: str, thesis: str | None) -> Iterator[None]:
        """After an outage, the next sweep tries the thesis again."""
        try:
            yield
        except ThesisError as error:
            log.info("%s could not be had: %s", what, error)
            if thesis and isinstance(error, OutsideFailure):
                self._done.pop(thesis, None)


async def _for_a_while(loading: Awaitable[None]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(WAIT_SECONDS):
            await loading


def _outside_the_data(holding: Holding) -> Iterator[Node]:
    """The thesis's tests that are of a segment or of a line that companyfacts does not have."""
    from core.verdicts.lines.conditions import conditions

    for line in holding.thesis.lines:
        for condition in conditions(line, None):
            if condition.test and _is_outside_the_data(condition.test):
                yield condition.test


def _has_guidance_line(holding: Holding) -> bool:
    from core.verdicts.lines.watching import watches

    kinds = (watch.kind for line in holding.thesis.lines for watch in watches(line))
    return LineKind.GUIDANCE in kinds


def _is_outside_the_data(node: Node) -> bool:
    if any(isinstance(each, Call) and each.function in GUIDANCE for each in tree.walk(node)):
        return False
    own = (item for item in tree.items(node) if not item.company)
    return any(item.name or not _is_tagged(item.measure) for item in own)


def _is_tagged(key: str | None) -> bool:
    measure = MEASURES.get(key or "")
    return bool(measure and (measure.concepts or measure.define))


def _looks_back(test: Node) -> bool:
    return any(
        node.function not in _OF_ONE_REPORT
        or (node.function in tree.MOVES and node.option not in (None, Basis.YOY))
        for node in tree.walk(test)
        if isinstance(node, Call)
    )
