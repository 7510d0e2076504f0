"""Fetches, keeps and opens closes, and gathers what a thesis's price lines are tested on."""

import asyncio
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from core.clock import now
from core.errors import ThesisError
from core.filings.filing import Filing
from core.formulas.prices import LEVELS
from core.history.closes import Closes
from core.history.market import NOT_YET, Market
from core.history.reports import day_of
from core.theses.audience import PUBLIC
from core.theses.thesis import Thesis
from core.theses.version import Version
from core.workflows.workbench import Workbench

STALE = "The prices are stale."
YAHOO_OFF = "There are no prices: THESIS_YAHOO is off. Give a price file with the check."


def levels_of(thesis: Thesis) -> dict[str, Decimal]:
    """By their names in formulas."""
    given = dict(thesis.levels or ())
    return {name: Decimal(str(given[one])) for name, one in LEVELS.items() if given.get(one)}


def without_closes(bench: Workbench, thesis: Thesis, why: str | None = None) -> Market:
    why = why or (NOT_YET if bench.settings.thesis_yahoo else YAHOO_OFF)
    return Market(thesis.ticker, missing=why, levels=levels_of(thesis))


async def fetch_closes(bench: Workbench, ticker: str) -> Closes | str:
    """Yahoo's, up to the last completed session. If they are missing or stale, why."""
    if (yahoo := bench.yahoo) is None:
        return YAHOO_OFF
    from core.market.closes import closes_from_yahoo  # It loads NumPy.

    try:
        closes = closes_from_yahoo(await yahoo.prices(ticker))
    except ThesisError as failure:
        return f"There are no prices. {failure}"
    stale = closes.why_stale(now().date())
    return f"{STALE} {stale}" if stale else closes


async def keep_closes(bench: Workbench, closes: Closes) -> Filing:
    """Store Yahoo's closes, so that a citation of them can always be opened."""
    await asyncio.to_thread(bench.library.keep, closes.text.encode())
    return await bench.store.filings.add(closes.filing, PUBLIC)


async def open_closes(bench: Workbench, filing: Filing) -> Closes:
    return Closes.from_text((await bench.open(filing)).text)


async def market_of(
    bench: Workbench,
    head: Version,
    closes: Closes,
    held: Sequence[Filing],
    patience: float,
    in_hand: Filing | None = None,
) -> Market:
    """`held` are the company's filings. With no `patience`, EDGAR is not asked for more."""
    thesis, day = head.thesis, closes.day
    if in_hand and not in_hand.filed and (in_hand.period_end or day) < day:
        day = max(day, day_of(in_hand) or day)  # It is in hand, so it came before its deadline.
    versions = await bench.store.theses.versions(thesis.id) if closes.splits else []
    stale = closes.why_stale(now().date())
    return Market(
        ticker=thesis.ticker,
        closes=closes,
        warnings=(stale,) if stale else (),
        levels=levels_of(thesis),
        written=_written(thesis, sorted(versions, key=lambda one: -one.number)),
        history=await bench.histories.of_held(thesis.ticker, held, day, patience),
    )


def _written(thesis: Thesis, versions: Sequence[Version]) -> dict[str, date]:
    """The day since which each line and each level has stood. `versions` is newest first."""

    def wording(one: Thesis) -> dict[str, object]:
        return {**{line.id: (line.texts, line.tests) for line in one.lines}, **levels_of(one)}

    standing, written = wording(thesis).items(), dict[str, date]()
    for version in versions:
        then = wording(version.thesis)
        standing = {name: said for name, said in standing if then.get(name) == said}.items()
        written |= {name: version.created_at.date() for name, _ in standing}
    return written
