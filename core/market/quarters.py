"""A reported figure's next periods, simulated from its own history.

The figure reverts part of the way to its mean each period, or to its trend if it is an amount. On
half of the paths it is the change on the year that reverts instead, which keeps the seasons. A
history this short has too few shocks to resample, so they come from Student's t.

The constants were chosen on the tuning half of `evals.accuracy.forecast_falsifiers`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.market.engine import Floats, Process, walk

PATHS = 20_000
_YEAR = 4
_FEWEST_CHANGES = 4
# Reported figures jump: most shocks are smaller than the fitted spread, and a few far larger.
_FREEDOM, _SCALE = 3, 0.8
# A figure comes back less than a short history suggests: this much of the pull is dropped.
_STICKINESS = 0.3
# The paths know nothing of a change of regime, so their log odds are scaled down by this.
_CONFIDENCE = 0.55

History = Mapping[int, float]
"""By how many periods it is after the latest: 0, −1, −2… Some may be missing."""


class Kind(StrEnum):
    GROWTH = "growth rate"
    RATIO = "margin or ratio"
    AMOUNT = "amount"
    BALANCE = "balance"


FEWEST_QUARTERS = {Kind.GROWTH: 6, Kind.RATIO: 6, Kind.AMOUNT: 8, Kind.BALANCE: 12}
"""With less history, the odds' Brier score was not a tenth better than the base rate's."""
FEWEST_YEARS = {Kind.GROWTH: 6, Kind.AMOUNT: 6}
"""Likewise for a figure that comes once a year. On the other kinds it never was."""


@dataclass(frozen=True, slots=True)
class _Fit:
    mean: float
    persistence: float
    spread: float


def project(
    history: History, kind: Kind, periods: int, seed: int, paths: int = PATHS
) -> dict[int, Floats]:
    """Each coming period's value on every path. `periods` is 4 for quarters and 1 for years."""
    ahead = range(1, periods + 1)
    has_trend = kind in (Kind.AMOUNT, Kind.BALANCE)
    slope = float(np.polyfit(list(history), list(history.values()), 1)[0]) if has_trend else 0.0
    models = [({n: v - slope * n for n, v in history.items()}, [slope * n for n in ahead])]
    changes = {n: v - history[n - _YEAR] for n, v in history.items() if n - _YEAR in history}
    has_seasons = kind is not Kind.GROWTH and all(n in history for n in range(-_YEAR, 1))
    if has_seasons and periods == _YEAR and len(changes) >= _FEWEST_CHANGES:
        models.append((changes, [history[n - _YEAR] for n in ahead]))
    each = [_simulate(modelled, bases, seed, paths // len(models)) for modelled, bases in models]
    return dict(zip(ahead, np.concatenate(each, axis=1), strict=True))


def probability(met: NDArray[np.bool_]) -> float:
    """The chance of what happens on these paths, drawn towards even odds."""
    share = float(met.mean())
    yes, no = math.pow(share, _CONFIDENCE), math.pow(1 - share, _CONFIDENCE)
    return yes / (yes + no)


def _simulate(modelled: History, bases: list[float], seed: int, paths: int) -> Floats:
    """A row for each coming period: its base, plus what is modelled."""
    fit = _fit(modelled)
    shocks = np.random.default_rng([seed, 1]).standard_t(_FREEDOM, paths)
    variance = (_SCALE * fit.spread) ** 2
    persistence = fit.persistence + _STICKINESS * (1 - fit.persistence)
    process = Process(shocks, variance, variance, persistence=persistence)
    pull = (1 - persistence) * (fit.mean - modelled[0])
    steps = np.array(list(walk(process, [pull] * len(bases), paths=paths, seed=seed)), np.float64)
    return np.asarray(steps + modelled[0] + np.array(bases)[:, None])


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
    return _Fit(mean, persistence, math.sqrt(sum(squares) / freedom * (1 + 1 / count)))
