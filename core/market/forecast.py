"""The odds of a price: where it may be, and whether it touches the user's levels on the way."""

import math
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from core.clock import now
from core.market.assumptions import TRADING_YEAR, Assumptions, Level
from core.market.engine import filtered, summarise, walk
from core.market.prices import Prices, returns_of
from core.record import Record

PATHS = 100_000
QUANTILES = (5, 25, 50, 75, 95)
_FAN_POINTS = 40
_FEWEST_SHOWN = 21
STALE = timedelta(days=7)


class Touch(Level):
    probability: float
    """That a close reaches the level within the horizon, from the side that the price is on."""
    median_days: int | None
    """Among the paths that touch it. None if none does."""


class Race(Record):
    """Which of a level above the last price and one below it is touched first."""

    upper: Level
    lower: Level
    upper_first: float
    lower_first: float
    neither: float


class Odds(Record):
    ticker: str
    source: str
    currency: str | None
    as_of: date
    """The day of the last price used."""
    last_price: float
    assumptions: Assumptions
    quantiles: dict[int, float]
    """Of the price at the horizon, by percentile."""
    levels: tuple[Touch, ...]
    races: tuple[Race, ...]
    below_last: float
    """The probability of ending below the last price."""
    at_odds: float
    """The price that it ends at or above, at the assumptions' odds."""
    entry_price: float | None
    """The highest price paid today that meets the required return at those odds."""
    volatility: float
    usual_volatility: float
    """Both in percent a year. The paths start at the first and return to the second."""
    history_from: date
    paths: int
    notes: tuple[str, ...]


class Forecast(Odds):
    fan: dict[int, tuple[float, ...]]
    """The five quantiles, by trading day."""
    past: tuple[tuple[date, float], ...]
    """The latest closes, for the chart."""


def forecast(prices: Prices, assumptions: Assumptions, paths: int = PATHS) -> Forecast:
    """Simulate the price's paths. The same inputs give the same forecast. It blocks."""
    assumptions.check()
    returns = returns_of(prices)
    process = filtered(np.array(returns.daily))
    days, last, levels = assumptions.days, prices.closes[-1], assumptions.levels
    trend = [math.log1p(assumptions.drift / 100) / TRADING_YEAR] * days
    trend[0] += math.log1p(assumptions.shock / 100)
    # Close together at first, where the fan opens fastest.
    shares = (point / _FAN_POINTS for point in range(1, _FAN_POINTS + 1))
    steps = sorted({1, *(math.ceil(days * share**2) for share in shares)})
    walked = summarise(
        walk(process, trend, paths=paths, seed=assumptions.seed),
        barriers=[math.log(level.price) - math.log(last) for level in levels],
        quantiles=[percentile / 100 for percentile in QUANTILES],
        at=steps,
    )
    fan = {
        step: tuple(_rounded(last * math.exp(move)) for move in band)
        for step, band in zip(steps, walked.bands, strict=True)
    }
    at_odds = last * math.exp(np.quantile(walked.ends, 1 - assumptions.odds / 100))
    passages = list(zip(levels, walked.passages, strict=True))
    shown = max(returns.comparable_from, len(prices.dates) - 1 - max(days, _FEWEST_SHOWN))
    return Forecast(
        ticker=prices.ticker,
        source=prices.source,
        currency=prices.currency,
        as_of=prices.dates[-1],
        last_price=last,
        assumptions=assumptions,
        quantiles=dict(zip(QUANTILES, fan[days], strict=True)),
        levels=tuple(_touch(level, passage, days) for level, passage in passages),
        races=tuple(
            _race(upper, up, lower, down)
            for upper, up in passages
            for lower, down in passages
            if lower.price < last < upper.price
        ),
        below_last=_share(walked.ends < 0),
        at_odds=_rounded(at_odds),
        entry_price=_entry_price(at_odds, assumptions),
        volatility=_yearly(process.variance),
        usual_volatility=_yearly(process.usual),
        history_from=returns.since,
        paths=paths,
        notes=(*_stale(prices), *prices.notes, *returns.notes, *_passed(levels, last)),
        fan=fan,
        past=tuple(zip(prices.dates[shown:], prices.closes[shown:], strict=True)),
    )


def _touch(level: Level, passage: NDArray[np.int16], days: int) -> Touch:
    touched = np.sort(passage[passage <= days])
    probability = _share(passage <= days)
    return Touch(
        price=level.price,
        name=level.name,
        probability=probability,
        median_days=int(touched[(len(touched) - 1) // 2]) if probability else None,
    )


def _race(upper: Level, up: NDArray[np.int16], lower: Level, down: NDArray[np.int16]) -> Race:
    return Race(
        upper=upper,
        lower=lower,
        upper_first=_share(up < down),
        lower_first=_share(down < up),
        neither=_share(up == down),
    )


def _entry_price(at_odds: float, assumptions: Assumptions) -> float | None:
    if assumptions.required_return is None:
        return None
    growth = (1 + assumptions.required_return / 100) ** (assumptions.days / TRADING_YEAR)
    return _rounded(at_odds / growth)


def _stale(prices: Prices) -> list[str]:
    if now().date() - prices.dates[-1] <= STALE:
        return []
    return [f"The prices end on {prices.dates[-1]}: the forecast starts there, not today."]


def _passed(levels: tuple[Level, ...], last: float) -> list[str]:
    """A stop lies below the exit for a long position and above it for a short one."""
    named = {level.name: level.price for level in levels}
    stop, target = named.get("stop"), named.get("exit")
    start = named.get("entry")
    lower, higher = start or stop or 0, target or math.inf
    side = -1 if lower > higher or (stop and start and stop > start) else 1
    return [
        f"The last price is already past the {name}. Its odds are those of coming back to it."
        for name, price, beyond in (("stop", stop, -side), ("exit", target, side))
        if price and (last - price) * beyond > 0
    ]


def _share(paths: NDArray[np.bool_]) -> float:
    return round(float(paths.mean()), 5)


def _yearly(variance: float) -> float:
    return round(100 * math.sqrt(variance * TRADING_YEAR), 1)


def _rounded(price: float) -> float:
    return float(f"{price:.6g}")
