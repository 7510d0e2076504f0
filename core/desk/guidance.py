"""A company's record of guidance, with no thesis."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.desk.backfill import Backfill
from core.desk.filings import Filings
from core.errors import NotFound
from core.filings.filing import Filing
from core.guidance.record import Given, Outcome, Track, tracks
from core.guidance.wording import outcomes, track_record
from core.history.reports import filings_as_of
from core.text.wording import count
from core.theses.access import Actor
from core.theses.ids import clean_ticker
from core.workflows.workbench import Workbench


@dataclass(frozen=True, slots=True)
class GuidanceRecord:
    ticker: str
    tracks: Sequence[Track]
    """Latest period first, and never empty."""
    filings: Sequence[Filing]
    """The stored filings that the asker may see, to name and link the sources."""

    @property
    def outcomes(self) -> dict[Outcome, int]:
        return outcomes(self.tracks)

    @property
    def summary(self) -> str:
        return track_record(self.tracks)

    def source(self, given: Given) -> Filing:
        return next(one for one in self.filings if one.digest == given.document.digest)


class Guidance:
    def __init__(self, bench: Workbench, filings: Filings, backfill: Backfill) -> None:
        self._bench = bench
        self._filings = filings
        self._backfill = backfill

    async def record(self, actor: Actor, ticker: str) -> GuidanceRecord:
        """From the stored filings that the actor may see, and EDGAR's earnings releases."""
        actor.must_be_ours()
        ticker = clean_ticker(ticker)
        await self._backfill.for_guidance(ticker)
        held = filings_as_of(await self._filings.held_today(actor, ticker))
        history = await self._bench.histories.of_held(ticker, held, None, 0)
        digests = {one.digest for one in held}
        found = await self._bench.workers.run(
            lambda: tracks([each for each in history if each.digest in digests])
        )
        if not found:
            edgar = "" if self._filings.has_edgar else ", or set SEC_USER_AGENT to fetch them"
            raise NotFound(
                f"No guidance was read in {count(len(held), 'stored filing')} of {ticker}. "
                f"Add its earnings releases or calls{edgar}."
            )
        return GuidanceRecord(ticker, found, held)
