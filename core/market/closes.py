"""The closes that price lines are tested on, from Yahoo's reply or from a price file."""

from datetime import time, timedelta
from decimal import Decimal
from itertools import pairwise
from zoneinfo import ZoneInfo

from core.errors import OutsideFailure
from core.history.closes import Closes, Split
from core.market.price_file import read_prices
from core.market.prices import YAHOO, Prices, from_yahoo, is_split
from core.services.yahoo.records import PriceHistory

# Enough for the longest window that a formula may have, on each day of the longest run.
_KEPT = 600
# Local times by which the closing auction is over, and Yahoo's delayed quote has it.
_SETTLED = dict.fromkeys(("America/New_York", "America/Toronto"), time(16, 30))
_SETTLED_ANYWHERE = time(18, 45)
_ONLY_ADJUSTED = (
    "The price file has only adjusted closes, so earlier ones may be lower than they really were."
)


def closes_from_yahoo(history: PriceHistory) -> Closes:
    """Of completed sessions. During one, Yahoo gives the latest trade as the day's close."""
    local = history.fetched.astimezone(ZoneInfo(history.zone))
    is_over = local.time() >= _SETTLED.get(history.zone, _SETTLED_ANYWHERE)
    last = local.date() - timedelta(days=not is_over)
    if not (bars := tuple(bar for bar in history.bars if bar.day <= last)):
        raise OutsideFailure(f"{YAHOO} has no completed session of {history.ticker} yet.")
    return closes_of(from_yahoo(history.but(bars=bars)))


def closes_from_file(data: bytes, ticker: str) -> Closes:
    prices = read_prices(data, ticker)
    return closes_of(prices.but(notes=(*prices.notes, *[_ONLY_ADJUSTED] * prices.only_adjusted)))


def closes_of(prices: Prices, kept: int = _KEPT) -> Closes:
    """The last so many of prices that are in hand already."""
    jumps = [
        Split(day, _decimal(before / after), is_listed=False)
        for day, (before, after) in zip(prices.dates[1:], pairwise(prices.closes), strict=True)
        if is_split(prices, max(before / after, after / before))
    ]
    rows = zip(prices.dates[-kept:], map(_decimal, prices.closes[-kept:]), strict=True)
    return Closes(
        ticker=prices.ticker,
        source=prices.source,
        currency=prices.currency or "",
        rows=tuple(rows),
        splits=(*(Split(day, _decimal(ratio)) for day, ratio in prices.splits), *jumps),
        lists_splits=prices.lists_splits,
        notes=prices.notes,
    )


def _decimal(number: float) -> Decimal:
    return Decimal(f"{number:.10g}")
