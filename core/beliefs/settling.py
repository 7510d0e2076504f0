"""The settling rule of Thagard's ECHO (Explanatory coherence, 1989), on a sparse matrix."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Levels = NDArray[np.float64]
"""One number for each node."""
Places = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Rule:
    decay: float
    """The share of its activation that a node loses in each cycle."""
    asymptote: float
    """The network has settled when no node moves by more than this."""
    max_cycles: int
    initial: float = 0
    threshold: float | None = None
    """A node below it passes nothing on. With None, as in ECHO, even a rejected node does."""
    cap: float = math.inf
    """The most input that a node takes, of either sign."""

    def output(self, activation: Levels) -> Levels:
        if self.threshold is None:
            return activation
        # A ramp, since with a step a node at the threshold would flicker for ever.
        return np.maximum(np.minimum(2 * (activation - self.threshold), activation), 0)


@dataclass(frozen=True, slots=True)
class Settled:
    activation: Levels
    """From -1 to 1."""
    cycles: int
    settled: bool


def settle(
    weights: csr_array, drive: Levels, rule: Rule, vetoes: tuple[Places, Places] | None = None
) -> Settled:
    """Update every node at once until none moves. `weights[j, i]` carries current from i to j.

    Of each pair in `vetoes`, the first silences the second while it fires and has more input.
    """
    activation = np.full(len(drive), float(rule.initial))
    # In a large graph few nodes ever fire, so only their columns are multiplied.
    columns, fired = weights.tocsc(), np.zeros(len(drive), bool)
    sending = columns[:, fired]
    for cycle in range(1, rule.max_cycles + 1):
        output = rule.output(activation)
        if output[~fired].any():
            fired |= output != 0
            sending = columns[:, fired]
        net = sending @ output[fired] + drive
        if vetoes is not None:
            net[_beaten(net, output, *vetoes)] = -1
        net = np.clip(net, -rule.cap, rule.cap)
        room = np.where(net > 0, 1 - activation, activation + 1)
        before, activation = activation, np.clip(activation * (1 - rule.decay) + net * room, -1, 1)
        if np.abs(activation - before).max(initial=0) <= rule.asymptote:
            return Settled(activation, cycle, settled=True)
    return Settled(activation, rule.max_cycles, settled=False)


def _beaten(net: Levels, output: Levels, rival: Places, node: Places) -> Places:
    firing = np.flatnonzero(output[rival] > 0)
    rival, node = rival[firing], node[firing]
    lead = net[rival] - net[node]
    # A dead heat goes to the one that the team has held longer.
    beaten: Places = node[(lead > 1e-9) | ((lead >= -1e-9) & (rival < node))]
    return beaten
