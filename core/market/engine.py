"""The Monte Carlo engine: filtered historical simulation.

Each past step is divided by the volatility expected for it. The shocks that are left keep the
history's own fat tails and skew. Paths draw from them at random, and each draw moves that path's
volatility for the next step (a GJR-GARCH rule), so that rough days come in clusters.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Clustering:
    """The shares of the next step's variance. What they leave goes to the usual level."""

    reaction: float = 0
    """Of the last step, squared."""
    after_fall: float = 0
    """More of the same, if that step was down."""
    memory: float = 0
    """Of the last variance."""

    @property
    def reversion(self) -> float:
        return 1 - self.reaction - self.after_fall / 2 - self.memory


# All these were chosen on the tuning half of `evals.accuracy.forecast`. They are not fitted to
# each stock: a fit on a short history is mostly noise.
DAILY = Clustering(reaction=0.02, after_fall=0.06, memory=0.91)
# The usual level is itself a slow average (a half-life of seven months), anchored to the whole.
_LEVEL_MEMORY, _ANCHOR = 0.995, 0.2
# A day's move is partly undone in the days after, so daily volatility overstates a quarter's.
_KEPT = 0.96
# A run of extreme draws would otherwise feed on itself: volatility stops at five times its level.
_CEILING = 25


@dataclass(frozen=True, slots=True)
class Process:
    shocks: Floats
    """With mean 0 and, unless the tails are meant to widen it, variance 1."""
    variance: float
    """Of the first step."""
    usual: float
    """The variance that later steps return to."""
    clustering: Clustering = Clustering()
    persistence: float = 1.0
    """The share of its distance that a path keeps at each step. A price keeps all of it."""


@dataclass(frozen=True, slots=True)
class Paths:
    """What is kept of the paths. Every value is a distance from the start."""

    bands: Floats
    """A row for each step asked for, a column for each quantile."""
    passages: NDArray[np.int16]
    """A row for each barrier: the step at which each path reached it, or one past the last."""
    ends: NDArray[np.float32]


def filtered(returns: Floats) -> Process:
    """The process behind daily log returns. Their own trend is taken out."""
    moves = returns - returns.mean()
    overall = float(moves.var())
    level = variance = usual = overall
    expected, reversion = [], DAILY.reversion
    for move in moves.tolist():
        expected.append(variance)
        square = move * move
        level += (1 - _LEVEL_MEMORY) * (square - level)
        usual = level + _ANCHOR * (overall - level)
        reaction = DAILY.reaction + DAILY.after_fall * (move < 0)
        variance = reversion * usual + reaction * square + DAILY.memory * variance
    shocks = moves / np.sqrt(expected)
    shocks = (shocks - shocks.mean()) / shocks.std()
    return Process(shocks, variance * _KEPT**2, usual * _KEPT**2, DAILY)


def walk(
    process: Process, trend: Sequence[float], *, paths: int, seed: int
) -> Iterator[NDArray[np.float32]]:
    """Every path's distance from the start, after each step. `trend` is added, an entry a step."""
    rule = process.clustering
    shocks = process.shocks.astype(np.float32)
    reactions = (rule.reaction + rule.after_fall * (shocks < 0)) * shocks**2
    growth = (rule.memory + reactions).astype(np.float32)
    floor = rule.reversion * process.usual
    ceiling = _CEILING * max(process.usual, process.variance)

    random = np.random.default_rng(seed)
    variance = np.full(paths, process.variance, np.float32)
    position: NDArray[np.float32] = np.zeros(paths, np.float32)
    for push in trend:
        drawn = random.integers(len(shocks), size=paths)
        move = np.sqrt(variance) * shocks.take(drawn) + np.float32(push)
        position = np.float32(process.persistence) * position + move
        variance *= growth.take(drawn)
        variance += floor
        np.minimum(variance, ceiling, out=variance)
        yield position


def summarise(
    steps: Iterable[NDArray[np.float32]],
    barriers: Sequence[float],
    quantiles: Sequence[float],
    at: Collection[int],
) -> Paths:
    """Reduce a walk to bands and first touches, step by step, so that memory does not grow."""
    bands = []
    for step, position in enumerate(steps, 1):
        if step == 1:
            highest, lowest = np.zeros((2, len(position)), np.float32)
            passages = np.outer(np.not_equal(barriers, 0), np.ones(len(position))).astype(np.int16)
        np.maximum(highest, position, out=highest)
        np.minimum(lowest, position, out=lowest)
        for passage, barrier in zip(passages, barriers, strict=True):
            passage += highest < barrier if barrier > 0 else lowest > barrier
        if step in at:
            bands.append(np.sort(position)[[int(share * len(position)) for share in quantiles]])
    return Paths(np.array(bands, np.float64), passages, position)
