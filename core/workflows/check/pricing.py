"""The closes that a check is tested on, and which of its lines wait for them."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.filings.filing import Filing
from core.history.closes import Closes
from core.history.market import Market
from core.runs.delta import Delta
from core.runs.run import Run
from core.theses.version import Version
from core.verdicts.lines.levels import level_on
from core.workflows.compiling import head_of
from core.workflows.histories import LONG_PATIENCE
from core.workflows.outside import priced_in
from core.workflows.prices import keep_closes, market_of, open_closes, without_closes
from core.workflows.visible import Visible, visible_in
from core.workflows.workbench import Workbench


@dataclass(frozen=True)
class Pricing:
    market: Market
    due: list[Delta]
    """The lines to measure now."""
    reports: Sequence[Filing] = ()
    """Those that a multiple may cite."""
    closes: Filing | None = None

    def noted(self, run: Run) -> Run:
        """With the closes among its sources, and where they stand against the thesis's levels."""
        if self.closes is None:
            return run
        # The daily test gives a level a notice of its own.
        names = () if run.background else self.market.levels
        found = [level_on(self.market, name) for name in names]
        levels = {f"{one.said}.": one.is_reached for one in found if one.is_reached is not None}
        untested = [one.said for one in found if one.is_reached is None]
        warnings = dict.fromkeys((*run.warnings, *self.market.warnings, *untested))
        others = run.others if run.closes else (*run.others, self.closes)
        return run.but(others=others, levels=levels, warnings=tuple(warnings))


async def awaiting_yahoo(bench: Workbench, run: Run) -> set[str]:
    """The ids of the lines that cannot be measured until Yahoo has answered."""
    if run.closes or not bench.settings.thesis_yahoo or not (head := await head_of(bench, run)):
        return set()
    priced = await priced_in(bench, head.thesis, await visible_in(bench.store, run.channel))
    return {d.claim.id for d in run.deltas if d.claim.id in priced and not (d.judged or d.showing)}


async def pricing_of(
    bench: Workbench, run: Run, head: Version, visible: Visible, fetched: Closes | str | None
) -> Pricing:
    """`fetched` is Yahoo's closes, or why there are none, once it has been asked."""
    waiting = await awaiting_yahoo(bench, run)
    if fetched:
        due = [delta for delta in run.deltas if delta.claim.id in waiting]
    else:
        due = [d for d in run.deltas if not (d.judged or d.retrieved or d.claim.id in waiting)]
    if isinstance(fetched, Closes):
        closes, filing = fetched, await keep_closes(bench, fetched)
    elif run.closes:
        closes, filing = await open_closes(bench, run.closes), run.closes
    else:
        return Pricing(without_closes(bench, head.thesis, fetched), due)
    held = await visible.filings_of(run.ticker, run.thesis)
    looks_back = any((await priced_in(bench, head.thesis, visible)).values())
    in_hand = None if run.is_of_another_company else run.filing
    market = await market_of(bench, head, closes, held, LONG_PATIENCE * looks_back, in_hand)
    return Pricing(market, due, held, filing)
