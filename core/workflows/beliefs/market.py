"""Market figures, for the beliefs that name one."""

import asyncio
import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from statistics import stdev
from typing import TYPE_CHECKING

from core.beliefs.pathway import Reading
from core.errors import OutsideFailure
from core.services.yahoo.records import CompanyInfo, PriceHistory

if TYPE_CHECKING:
    from core.services.yahoo.client import Yahoo

# An answer is worth more without a market figure than late with one.
PATIENCE_SECONDS = 8
_TRADING_DAYS = 252

_QUOTED = {
    "trailing P/E": r"\bp/e\b|price[ -]to[ -]earnings|earnings multiple",
    "price to book": r"\bp/b\b|price[ -]to[ -]book",
    "beta": r"\bbeta\b",
    "dividend yield": r"dividend yield",
}
_FROM_PRICES = {
    "one-year return": r"(one|1)[ -]year return|(twelve|12)[ -]month return|price momentum",
    "drawdown from the year's high": r"drawdown|52[ -]week high",
    "one-year volatility": r"(?<!earnings )(?<!margin )volatility",
}


def market_measures(text: str) -> list[str]:
    patterns = _QUOTED | _FROM_PRICES
    return [name for name, pattern in patterns.items() if re.search(pattern, text, re.IGNORECASE)]


async def market_readings(yahoo: "Yahoo", ticker: str, wanted: set[str]) -> dict[str, Reading]:
    """By measure, without those that Yahoo does not give. Raises NotFound or OutsideFailure."""
    found: list[Reading] = []
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            if wanted & _QUOTED.keys():
                found += _quoted(await yahoo.info(ticker))
            if wanted & _FROM_PRICES.keys():
                found += _from_prices(await yahoo.prices(ticker))
    except TimeoutError:
        raise OutsideFailure("Yahoo Finance did not answer in time. Try again.") from None
    return {one.label: one for one in found}


def _quoted(info: CompanyInfo) -> Iterator[Reading]:
    values = (info.trailing_pe, info.price_to_book, info.beta, info.dividend_yield)
    source = f"Yahoo Finance, {info.priced or info.fetched.date()}"
    for label, value in zip(_QUOTED, values, strict=True):
        if value is not None:
            yield _reading(info.ticker, label, value, label == "dividend yield", source)


def _from_prices(history: PriceHistory) -> Iterator[Reading]:
    """Nothing with under a year of prices."""
    days = [bar.day for bar in history.bars]
    start = bisect_right(days, days[-1] - timedelta(days=365)) - 1 if days else -1
    closes = [bar.adjusted for bar in history.bars[start:]]
    if start < 0 or len(closes) < _TRADING_DAYS / 2:
        return
    daily = [math.log(after / before) for before, after in pairwise(closes)]
    values = (
        closes[-1] / closes[0] - 1,
        closes[-1] / max(closes) - 1,
        stdev(daily) * math.sqrt(_TRADING_DAYS),
    )
    source = f"Yahoo Finance, adjusted closes from {days[start]} to {days[-1]}"
    for label, value in zip(_FROM_PRICES, values, strict=True):
        yield _reading(history.ticker, label, 100 * value, True, source)


def _reading(ticker: str, label: str, value: float, percent: bool, source: str) -> Reading:
    shown = (f"{value:.1f}%" if percent else f"{value:.2f}").replace("-", "−")
    unit = "percent" if percent else "ratio"
    return Reading(ticker=ticker, label=label, value=value, unit=unit, shown=shown, source=source)
