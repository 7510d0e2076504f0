"""A graph as a circuit, and activation spreading through it.

Input is counted in units of the decay, so that a steady input x holds a node at x / (1 + x).
The constants were chosen on the tuning half of `evals.accuracy.beliefs`.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from core.beliefs.graph import Graph, LinkType
from core.beliefs.settling import Levels, Places, Rule, settle
from core.theses.thesis import Status

# Along the arrow, and against it. A cause says more of its effect than the effect does of it,
# and what is depended on says more of its dependant.
CONDUCTANCE = {
    LinkType.SUPPORTS: (0.9, 0.7),
    LinkType.CAUSES: (1.0, 0.65),
    LinkType.DEPENDS_ON: (0.75, 0.9),
    LinkType.REFINES: (0.8, 0.8),
    LinkType.CONTRADICTS: (-5.0, -5.0),
}
HOP_DECAY = 0.7
"""Each hop after the first passes this share of what the one before it did."""
MAX_HOPS = 4
THRESHOLD = 0.03
EVIDENCE = {Status.SUPPORTED: 1.25, Status.WEAKENED: 0.5}
"""A reviewed verdict scales a claim's input, so it never lights a claim that nothing reached."""

# The cap keeps decay plus input under 1, beyond which the update overshoots.
RULE = Rule(decay=0.1, asymptote=2e-4, max_cycles=400, threshold=THRESHOLD, cap=0.6)


@dataclass(frozen=True, slots=True)
class Spread:
    activation: Levels
    unopposed: Levels
    """Where each node would stand on its present support, if nothing were against it."""
    drive: Levels
    """What each node takes from the question or from being an anchor."""
    gain: Levels
    """How freely each node takes current from its links."""
    cycles: int
    settled: bool
    hard: bool


class Network:
    """Built once for a graph, and used for every question."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        size, places, links = len(graph.nodes), graph.places, graph.links
        kinds = {kind: number for number, kind in enumerate(CONDUCTANCE)}
        source = np.fromiter([places[link[0]] for link in links], np.intp)
        target = np.fromiter([places[link[1]] for link in links], np.intp)
        kind = np.fromiter([kinds[link[2]] for link in links], np.intp)
        weight = np.fromiter([link[3] for link in links], np.float64)

        # Each link is two wires, one each way: wire w belongs to link w % len(links).
        self.start, self.end = np.concatenate([source, target]), np.concatenate([target, source])
        self.conductance = (np.array(list(CONDUCTANCE.values()))[kind].T * weight).ravel()
        against = self.conductance < 0
        self._support = self._matrix(~against)
        self._opposition = self._matrix(against)
        self._rivals = (self.start[against], self.end[against])
        self._wires = csr_array(
            (np.ones(len(self.end), bool), (self.end, np.arange(len(self.end)))),
            shape=(size, len(self.end)),
        )

        self.refuted = np.array([node.refuted for node in graph.nodes], bool)
        self.anchors = np.array([node.anchor for node in graph.nodes], bool)
        self._evidence = np.array(
            [EVIDENCE.get(n.status, 1) if n.status else 1 for n in graph.nodes]
        )
        # Otherwise the best-connected node would answer every question.
        self._fan = np.sqrt(np.maximum(np.diff(self._support.indptr) / 2, 1))
        undermined = (kind == kinds[LinkType.DEPENDS_ON]) & self.refuted[target]
        self._undermining = CONDUCTANCE[LinkType.CONTRADICTS][0] * np.bincount(
            source[undermined], weight[undermined], size
        )

    def spread(self, seeds: Levels, openness: Levels, *, hard: bool = False) -> Spread:
        """`openness`, from 0 to 1, is how freely the question's domains let each node conduct."""
        # A met falsifier is a rule outside the network, where no support can outvote it.
        live = ~self.refuted
        drive = seeds * self._evidence
        gain = self._hop_decay((seeds > 0) & live) * openness * self._evidence / self._fan
        weights = diags_array(gain * live) @ self._support
        state = settle(
            RULE.decay * (weights if hard else weights + self._opposition),
            RULE.decay * (drive * live + self._undermining),
            RULE,
            self._rivals if hard else None,
        )
        support = drive + gain * (self._support @ RULE.output(state.activation))
        support = np.minimum(support, RULE.cap / RULE.decay)
        unopposed = support / (1 + support)
        return Spread(state.activation, unopposed, drive, gain, state.cycles, state.settled, hard)

    def wires_into(self, place: int) -> Places:
        wires: Places = self._wires.indices[
            self._wires.indptr[place] : self._wires.indptr[place + 1]
        ]
        return wires

    def _hop_decay(self, seeded: np.ndarray) -> Levels:
        decay, reached = seeded.astype(np.float64), seeded
        for hop in range(MAX_HOPS):
            fresh = (self._support @ (reached & ~self.refuted) > 0) & ~reached
            decay[fresh] = HOP_DECAY**hop
            reached = reached | fresh
        return decay

    def _matrix(self, chosen: np.ndarray) -> csr_array:
        size = len(self.graph.nodes)
        cells = (self.end[chosen], self.start[chosen])
        return csr_array((self.conductance[chosen], cells), shape=(size, size))
