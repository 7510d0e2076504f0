"""Backtest the price forecast on twenty stocks, beside lognormal baselines.

    python -m evals.accuracy.forecast [DATA]

From day 1,260, every 63rd day starts a quarter that is forecast from the days before it alone.
The engine's constants were chosen on every other stock, from the first; the rest are held out.
"""

import csv
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import norm

from core.market.assumptions import TRADING_YEAR, Assumptions, Level
from core.market.forecast import QUANTILES, forecast
from core.market.price_file import read_prices
from core.market.prices import WINDOW, Prices
from evals.cases import data_folder

FIRST_DAY, QUARTER, PATHS = 1260, 63, 10_000
SHARES = np.array(QUANTILES) / 100
MOVES = np.array([-0.3, -0.2, -0.1, -0.05, 0.05, 0.1, 0.2, 0.3])
# Broadie, Glasserman and Kou's shift of a barrier that is only looked at once a day.
DAILY_BARRIER = 0.5826
GROUPS = {"all 20": slice(None), "tuning half": slice(0, None, 2), "held out": slice(1, None, 2)}

Floats = NDArray[np.float64]
Model = Callable[[Prices, int], tuple[Floats, Floats]]
"""From the prices so far and a horizon: quantiles of the log return, and each move's touch odds."""


@dataclass(frozen=True)
class Trial:
    """Each array is by stock, then by period."""

    inside: Floats
    pinball: Floats
    odds: Floats
    touched: Floats


def engine(past: Prices, days: int) -> tuple[Floats, Floats]:
    last = past.closes[-1]
    levels = tuple(Level(price=last * (1 + move)) for move in MOVES)
    seed = past.dates[-1].toordinal()
    made = forecast(past, Assumptions(days=days, levels=levels, seed=seed), PATHS)
    quantiles = np.log(np.array(list(made.quantiles.values())) / last)
    return quantiles, np.array([level.probability for level in made.levels])


def lognormal(drift: float | None) -> Model:
    """With the trailing year's volatility, and its drift unless one is given."""

    def model(past: Prices, days: int) -> tuple[Floats, Floats]:
        returns = np.diff(np.log(past.closes[-TRADING_YEAR - 1 :]))
        mean = days * (returns.mean() if drift is None else drift / TRADING_YEAR)
        spread = returns.std() * math.sqrt(days)
        away = np.abs(np.log1p(MOVES)) + DAILY_BARRIER * returns.std()
        toward = np.sign(MOVES) * mean
        reflected = np.exp(2 * toward * away / spread**2) * norm.cdf((-away - toward) / spread)
        return mean + spread * norm.ppf(SHARES), norm.cdf((toward - away) / spread) + reflected

    return model


def trial(model: Model, stocks: list[Prices], days: int) -> Trial:
    def period(stock: Prices, day: int) -> tuple[object, ...]:
        known = slice(max(0, day - WINDOW), day + 1)
        quantiles, odds = model(
            stock.but(dates=stock.dates[known], closes=stock.closes[known]), days
        )
        path = np.array(stock.closes[day + 1 : day + days + 1]) / stock.closes[day]
        miss = math.log(path[-1]) - quantiles
        pinball = np.maximum(SHARES * miss, (SHARES - 1) * miss).mean()
        touched = np.where(MOVES > 0, path.max() >= 1 + MOVES, path.min() <= 1 + MOVES)
        return miss[0] >= 0 >= miss[-1], pinball, odds, touched

    rows = [
        [period(stock, day) for day in range(FIRST_DAY, len(stock.dates) - days, days)]
        for stock in stocks
    ]
    return Trial(*(np.array([[p[n] for p in row] for row in rows], float) for n in range(4)))


def report(trials: dict[str, Trial]) -> None:
    print(f"{'':28}{'stocks':13}{'periods':>8}{'in 90%':>8}{'pinball':>9}{'touch Brier':>13}")
    for name, one in trials.items():
        for group, part in GROUPS.items():
            brier = ((one.odds - one.touched)[part] ** 2).mean()
            print(
                f"{name:28}{group:13}{one.inside[part].size:8,}{one.inside[part].mean():8.1%}"
                f"{one.pinball[part].mean():9.5f}{brier:13.4f}"
            )
    ours, baseline, *_ = trials.values()
    for group, part in GROUPS.items():
        # Stocks move together, so a period, and not a stock's period, is one observation.
        gain = (baseline.pinball - ours.pinball)[part].mean(axis=0)
        error = gain.std(ddof=1) / math.sqrt(len(gain))
        print(f"Pinball gain, {group}: {gain.mean():.5f}, standard error {error:.5f}")


def calibration(one: Trial) -> None:
    odds, touched = one.odds[GROUPS["held out"]], one.touched[GROUPS["held out"]]
    print(f"\nTouch odds, held out\n{'':12}{'levels':>8}{'said':>8}{'happened':>10}")
    tenths = np.minimum(odds * 10, 9).astype(int)
    groups = {f"{10 * n}-{10 * n + 10}%": tenths == n for n in np.unique(tenths)}
    groups |= {f"{move:+.0%} level": np.broadcast_to(move == MOVES, odds.shape) for move in MOVES}
    for name, chosen in groups.items():
        print(f"{name:12}{chosen.sum():8,}{odds[chosen].mean():8.1%}{touched[chosen].mean():10.1%}")


def main(data: Path) -> None:
    text = (data / "prices" / "stocks_20_adjusted_close.csv").read_bytes()
    _, *tickers = next(csv.reader(text.decode().splitlines()))
    stocks = [read_prices(text, ticker) for ticker in tickers]
    models = {
        "Thesis": engine,
        "Lognormal, 6% drift": lognormal(0.06),
        "Lognormal, trailing drift": lognormal(None),
    }
    for days in (QUARTER, TRADING_YEAR):
        print(f"\n{days} trading days")
        trials = {name: trial(model, stocks, days) for name, model in models.items()}
        report(trials)
        if days == QUARTER:
            calibration(trials["Thesis"])
    print("\nAll twenty are survivors, so they rose more, and fell less, than stocks at large.")


if __name__ == "__main__":
    main(data_folder())
