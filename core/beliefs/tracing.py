"""Reading a pathway off a network that has come to rest."""

import heapq
from collections.abc import Iterator

import numpy as np

from core.beliefs.graph import Link, LinkType
from core.beliefs.network import THRESHOLD, Network, Spread
from core.beliefs.pathway import Cancelled, Cause, Pathway, Step
from core.beliefs.settling import Levels
from core.services.tokens import count_tokens

# However short the pathway, this many of the cancelled are worth naming.
_FEW = 5
# A rival that never lit is listed by the strength of what it opposes, after those that did.
_RIVAL_INTEREST = 0.25
_CLOSE_CALL = 0.85

OVER_BUDGET = "Some beliefs were left out to keep the pathway within {:,} tokens."
UNSETTLED = (
    "The network did not settle: some beliefs keep overturning each other, so this is a snapshot. "
    "Look for a group that all contradict one another."
)


def trace(
    network: Network, spread: Spread, matched: Levels, question: str, top: int, budget: int
) -> Pathway:
    tracer = _Tracer(network, spread)
    steps, tokens = tracer.steps(matched, top, budget)
    cancelled = tracer.cancelled(steps, top)
    places = list(steps)
    possible = spread.unopposed[places].sum() + sum(one.unopposed for one in cancelled)
    return Pathway(
        question=question,
        version=network.graph.version,
        steps=tuple(steps.values()),
        cancelled=tuple(cancelled),
        tensions=tuple(dict.fromkeys(k for p in steps for k in tracer.clashes(p, steps))),
        coherence=round(min(spread.activation[places].sum() / possible, 1), 2) if possible else 0.0,
        settled=spread.settled,
        cycles=spread.cycles,
        hard=spread.hard,
        tokens=tokens,
        notes=[UNSETTLED] * (not spread.settled) + [OVER_BUDGET.format(budget)] * tracer.cut_short,
    )


class _Tracer:
    def __init__(self, network: Network, spread: Spread) -> None:
        self._network = network
        self._nodes = network.graph.nodes
        self._spread = spread
        self._level = spread.activation
        self._firing = spread.activation > THRESHOLD
        self.cut_short = False

    def steps(self, matched: Levels, top: int, budget: int) -> tuple[dict[int, Step], int]:
        """Best first from the seeds, so that no step is shown without the one that lit it."""
        seeds = np.flatnonzero((self._spread.drive > 0) & self._firing)
        waiting = [(-self._level[place], int(place)) for place in seeds]
        heapq.heapify(waiting)
        met = {place for _, place in waiting}
        steps: dict[int, Step] = {}
        tokens = 0
        while waiting and len(steps) < top:
            place = heapq.heappop(waiting)[1]
            cost = count_tokens(self._nodes[place].line)
            self.cut_short |= tokens + cost > budget
            # In hard mode two rivals both fire only in a network that has not settled.
            if tokens + cost > budget or (self._spread.hard and self.clashes(place, steps)):
                continue
            tokens += cost
            steps[place] = Step(
                node=self._nodes[place],
                activation=round(self._level[place], 3),
                via=self._lit_by(place, steps),
                matched=bool(matched[place]),
            )
            for other, conductance, _ in self._neighbours(place):
                if conductance > 0 and self._firing[other] and other not in met:
                    met.add(other)
                    heapq.heappush(waiting, (-self._level[other], other))
        return steps, tokens

    def cancelled(self, steps: dict[int, Step], top: int) -> list[Cancelled]:
        """Those that would have been on the pathway, and those that it stands against."""
        unopposed = self._spread.unopposed
        bar = min(self._level[list(steps)]) if len(steps) == top else THRESHOLD
        asked_about = self._network.refuted & (self._spread.drive > 0)
        lit = np.flatnonzero((unopposed >= bar) & ~self._firing | asked_about).tolist()
        interest = {place: unopposed[place] for place in lit}
        on_topic: set[str | None] = set()
        for place, step in steps.items():
            if step.matched or step.parent in on_topic:
                on_topic.add(step.node.id)
            for other, conductance, _ in self._neighbours(place):
                barred = not self._firing[other] and (
                    conductance < 0 or self._network.refuted[other]
                )
                # What an anchor's followers stand against is the same for every question.
                if barred and (step.node.id in on_topic or step.node.anchor or unopposed[other]):
                    worth = unopposed[other] + _RIVAL_INTEREST * self._level[place]
                    interest[other] = max(interest.get(other, 0), worth)
        found: list[Cancelled] = []
        for place in sorted(interest, key=lambda at: (not asked_about[at], -interest[at], at)):
            if len(found) == max(top, _FEW):
                break
            if one := self._why_not(place, steps):
                found.append(one.but(unopposed=round(float(unopposed[place]), 3)))
        return found

    def clashes(self, place: int, steps: dict[int, Step]) -> list[Link]:
        return [link for other, c, link in self._neighbours(place) if c < 0 and other in steps]

    def _lit_by(self, place: int, steps: dict[int, Step]) -> Link | None:
        current, link = max(
            (
                (conductance * self._level[other], link)
                for other, conductance, link in self._neighbours(place)
                if conductance > 0 and other in steps
            ),
            default=(0, None),
        )
        # A seed counts as lit by a link only if that gives it more than the question does.
        return link if current * self._spread.gain[place] > self._spread.drive[place] else None

    def _why_not(self, place: int, steps: dict[int, Step]) -> Cancelled | None:
        node = self._nodes[place]
        if node.refuted:
            return Cancelled(node=node, cause=Cause.FALSIFIER)
        rivals = []
        for other, conductance, link in self._neighbours(place):
            needed = link.type is LinkType.DEPENDS_ON and link.source == node.id
            if needed and self._network.refuted[other]:
                return Cancelled(node=node, cause=Cause.DEPENDENCY, by=self._nodes[other])
            if conductance < 0 and self._firing[other]:
                rivals.append((-conductance * self._level[other], other in steps, other))
        if not rivals:
            return None
        rival, unopposed = max(rivals)[2], self._spread.unopposed
        close = bool(unopposed[place] >= _CLOSE_CALL * unopposed[rival])
        return Cancelled(
            node=node, cause=Cause.CONTRADICTION, by=self._nodes[rival], narrowly=close
        )

    def _neighbours(self, place: int) -> Iterator[tuple[int, float, Link]]:
        """Each with the conductance from it to `place`."""
        network, links = self._network, self._network.graph.links
        for wire in network.wires_into(place).tolist():
            yield int(network.start[wire]), network.conductance[wire], links[wire % len(links)]
