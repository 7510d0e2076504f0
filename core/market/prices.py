"""Daily prices, and the returns in them that can be trusted."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from statistics import median, mode

import numpy as np

from core.errors import BadInput
from core.record import Record
from core.services.yahoo.records import PriceHistory

YAHOO, FILE = "Yahoo Finance", "the price file"
# Ten years: older days say little of the company that it is now.
WINDOW = 2520
FEWEST_RETURNS = 60
_SHORT = 250
# Markets close for holidays, but hardly ever for more than a week.
_LONGEST_BREAK = 7
# A fall by half is sometimes real, so it must be close to count. Larger ones hardly ever are.
_SPLITS = {2: 0.035, 3: 0.08} | dict.fromkeys((4, 5), 0.12)
_ALWAYS_A_SPLIT = 5.5
_SUSPECT = 1.4
# As a power of a hundred: a day's real move of up to a quarter may come on top of a change of unit.
_ROOM = 0.05


class Prices(Record):
    ticker: str
    source: str
    currency: str | None = None
    """As quoted: `GBp` is pence. A file does not say."""
    dates: tuple[date, ...]
    """Oldest first, and never empty."""
    closes: tuple[float, ...]
    adjusted: tuple[float, ...] | None = None
    """The closes adjusted for splits and dividends, where the source gives them."""
    lists_splits: bool = False
    """True if the source listed its splits, so that the closes are adjusted for them."""
    splits: tuple[tuple[date, float], ...] = ()
    """Those that it listed: new shares for each old one."""
    only_adjusted: bool = False
    """True if a file has no closes but the adjusted ones."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Returns:
    daily: list[float]
    """Log returns, oldest first."""
    since: date
    comparable_from: int
    """The place of the first close that is on the same scale as the last."""
    notes: list[str]


def from_yahoo(history: PriceHistory) -> Prices:
    prices = Prices(
        ticker=history.ticker,
        source=YAHOO,
        currency=history.currency,
        dates=tuple(bar.day for bar in history.bars),
        closes=tuple(bar.close for bar in history.bars),
        adjusted=tuple(bar.adjusted for bar in history.bars),
        lists_splits=True,
        splits=history.splits,
    )
    return with_one_unit(prices)


def with_one_unit(prices: Prices) -> Prices:
    """Vendors now and then give a day in pounds among days in pence, or the reverse."""
    closes = _in_one_unit(prices.closes)
    adjusted = prices.adjusted and _in_one_unit(prices.adjusted)
    days = [day for day, a, b in zip(prices.dates, closes, prices.closes, strict=True) if a != b]
    note = (
        f"The closes of {listed(days)} are 100 times off the others, as pounds are from pence. "
        f"They were put in the others' unit, in which the last close is {closes[-1]:,.2f}."
    )
    notes = (*prices.notes, note) if days else prices.notes
    return prices.but(closes=closes, adjusted=adjusted, notes=notes)


def _in_one_unit(closes: Sequence[float]) -> tuple[float, ...]:
    """In the unit that most of them are in, where some are in pounds and others in pence."""
    powers = [0]
    for before, after in pairwise(closes):
        jump = math.log(after / before, 100)
        powers.append(powers[-1] + (round(jump) if abs(abs(jump) - 1) < _ROOM else 0))
    jumps = [place for place in range(1, len(closes)) if powers[place] != powers[place - 1]]
    # A penny stock that rises a hundredfold, once, has had a reverse split.
    if len(jumps) == 1 and powers[-1] == 1 and closes[jumps[0] - 1] < 1:
        return tuple(closes)
    usual = mode(powers)
    return tuple(
        close * 100.0 ** (usual - power) for close, power in zip(closes, powers, strict=False)
    )


def returns_of(prices: Prices) -> Returns:
    """The daily returns of the last ten years, without gaps and unadjusted splits."""
    first = max(0, len(prices.dates) - WINDOW - 1)
    dates, values = prices.dates[first:], (prices.adjusted or prices.closes)[first:]
    breaks = [(later - earlier).days for earlier, later in pairwise(dates)]
    calendar = np.array(dates, "datetime64[D]")
    weekdays = np.busday_count(calendar[:-1], calendar[1:]).tolist()
    _must_be_daily(prices, breaks, weekdays)
    was_adjusted = prices.adjusted not in (None, prices.closes)
    daily, gaps, splits, suspects = [], [], [], []
    steps = zip(dates[1:], breaks, weekdays, pairwise(values), strict=True)
    for day, days, spanned, (before, after) in steps:
        size = max(after / before, before / after)
        if days > _LONGEST_BREAK:
            gaps.append(f"{days} days to {day}")
        elif not was_adjusted and is_split(prices, size):
            splits.append(_move(day, before, after))
        else:
            # Two weekdays are usually one and a holiday. More are several days' moves in one.
            daily.append(math.log(after / before) / math.sqrt(spanned if spanned > 2 else 1))
            if size > _SUSPECT:
                suspects.append(_move(day, before, after))
    _must_be_enough(prices, daily)
    notes = [
        note.format(listed(cases))
        for cases, note in (
            (gaps, "The prices have gaps: {}. Moves across a gap are left out."),
            (
                splits,
                "Left out as a split that was not adjusted for: the move on {}. "
                "If it was real, these odds understate the risk.",
            ),
            (
                suspects,
                "Kept as real: the move on {}. If it was a split or an error, use adjusted prices.",
            ),
        )
        if cases
    ]
    if len(daily) < _SHORT:
        notes.append(
            f"Only {len(daily)} days of history: rare large moves are probably missing from it."
        )
    return Returns(daily, dates[0], _comparable_from(prices), notes)


def named_for(other: str, ticker: str) -> str:
    return f"The price file is named for {other}. Check that its prices are {ticker}'s."


def listed(cases: Iterable[object], most: int = 3) -> str:
    texts = [str(case) for case in cases]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def _move(day: date, before: float, after: float) -> str:
    return f"{day} ({after / before - 1:+.0%})".replace("(-", "(−")


def is_split(prices: Prices, size: float) -> bool:
    """Whether a move of this many times looks like a split that the source did not allow for."""
    if prices.source == YAHOO:
        return False
    near = any(abs(math.log(size / ratio)) < room for ratio, room in _SPLITS.items())
    return (near and not prices.lists_splits) or size > _ALWAYS_A_SPLIT


def _comparable_from(prices: Prices) -> int:
    closes = prices.closes
    for place in range(len(closes) - 1, 0, -1):
        ratio = closes[place] / closes[place - 1]
        if is_split(prices, max(ratio, 1 / ratio)):
            return place
    return 0


def _must_be_daily(prices: Prices, breaks: Sequence[int], weekdays: Sequence[int]) -> None:
    # The latest stretch counts apart, since some exports thin out with age and some do the reverse.
    for start in (0, -FEWEST_RETURNS):
        if len(breaks) > 2 and median(weekdays[start:]) > 1:
            usual = median(breaks[start:])
            kind = "weekly" if 5 <= usual <= 9 else "monthly" if 26 <= usual <= 35 else "not daily"
            raise BadInput(
                f"The prices of {prices.ticker} are {kind}: about {usual:.0f} days apart. "
                "The odds need daily closes. Export them again, by day."
            )


def _must_be_enough(prices: Prices, daily: Sequence[float]) -> None:
    if len(daily) < FEWEST_RETURNS:
        raise BadInput(
            f"Too little history: {prices.source} has {len(daily)} daily moves of {prices.ticker} "
            f"up to {prices.dates[-1]}, and the odds need at least {FEWEST_RETURNS}. "
            "Give a longer history, or a later date."
        )
    if max(daily) - min(daily) < 1e-9:
        raise BadInput(
            f"The price of {prices.ticker} never varies in {prices.source}, so there is no "
            "volatility to project. Check that it has the closing prices."
        )
