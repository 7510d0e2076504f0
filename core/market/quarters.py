"""A reported figure's next periods, simulated from its own history.

The figure reverts part of the way to its mean each period, by as much as it has in the past. A
figure with seasons or a trend is modelled by its change on the year instead, if that is steadier.
A history this short has too few shocks to resample, so they come from Student's t, whose tails
widen as the history shortens.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.market.engine import Floats, Process, walk

FEWEST_PERIODS = 6
PATHS = 20_000
_YEAR = 4

History = Mapping[int, float]
"""By how many periods it is after the latest: 0, −1, −2… Some may be missing."""


@dataclass(frozen=True, slots=True)
class _Fit:
    mean: float
    persistence: float
    spread: float
    freedom: int


def project(history: History, periods: int, seed: int) -> dict[int, Floats]:
    """Each coming period's value on every path. `periods` is 4 for quarters and 1 for years."""
    ahead = range(1, periods + 1)
    modelled, bases, fit = history, dict.fromkeys(ahead, 0.0), _fit(history)
    changes = {
        n: value - history[n - _YEAR] for n, value in history.items() if n - _YEAR in history
    }
    # A fourth quarter often has no figure of its own, in the past or to come.
    year_ago = {n: history[n - _YEAR] for n in ahead if n - _YEAR in history}
    enough = 0 in changes and len(changes) >= FEWEST_PERIODS and len(year_ago) >= _YEAR - 1
    if enough and (on_the_year := _fit(changes)).spread < fit.spread:
        modelled, bases, fit = changes, year_ago, on_the_year
    shocks = np.random.default_rng([seed, 1]).standard_t(fit.freedom, PATHS)
    variance = fit.spread**2
    process = Process(shocks, variance, variance, persistence=fit.persistence)
    pull = (1 - fit.persistence) * (fit.mean - modelled[0])
    steps = walk(process, [pull] * periods, paths=PATHS, seed=seed)
    return {
        n: bases[n] + modelled[0] + moved.astype(np.float64)
        for n, moved in enumerate(steps, 1)
        if n in bases
    }


def _fit(history: History) -> _Fit:
    count, mean = len(history), sum(history.values()) / len(history)
    away = {n: history[n] - mean for n in sorted(history)}
    neighbours = [away[n] * away[n - 1] for n in away if n - 1 in away]
    variance = sum(value**2 for value in away.values()) / count
    persistence = 1.0
    if neighbours and variance:
        seen = sum(neighbours) / len(neighbours) / variance
        # A short sample understates persistence by about this much (Kendall, 1954).
        persistence = min(1.0, max(0.0, seen + (1 + 3 * seen) / count))
    squares = [
        (away[later] - persistence ** (later - earlier) * away[earlier]) ** 2
        / sum(persistence ** (2 * n) for n in range(later - earlier))
        for earlier, later in pairwise(away)
    ]
    freedom = len(squares) - 1
    return _Fit(mean, persistence, math.sqrt(sum(squares) / freedom * (1 + 1 / count)), freedom)
