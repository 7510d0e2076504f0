"""Choosing which links to propose for a new principle or claim."""

from collections.abc import Sequence

import numpy as np

from core.beliefs.graph import Graph, Node
from core.beliefs.matching import Likeness
from core.beliefs.proposal import Suggestion

NEIGHBOURS = 3
ON_A_CARD = 5
_NEAR_BEST = 0.65
# By meaning, and by words alone. A card that nobody asked for has to clear a higher bar.
_NEAR = {True: 0.25, False: 0.08}
_NEAR_UNASKED = {True: 0.42, False: 0.25}


def neighbours(graph: Graph, node: Node, likeness: Likeness, *, asked: bool) -> list[Suggestion]:
    """The nearest nodes that are not yet linked to `node`, nor in its own thesis."""
    floor = (_NEAR if asked else _NEAR_UNASKED)[likeness.by_meaning]
    linked = {node.id} | {link.other(node.id) for link in graph.around(node.id)}
    found: list[Suggestion] = []
    for place in np.argsort(-likeness.nodes, kind="stable"):
        other, score = graph.nodes[place], float(likeness.nodes[place])
        if (
            score < max(floor, _NEAR_BEST * found[0].likeness if found else 0)
            or len(found) == NEIGHBOURS
        ):
            break
        if other.id not in linked and not (node.thesis and other.thesis == node.thesis):
            # A principle is read as bearing on a claim, not the claim on it.
            source, target = (other, node) if node.thesis and not other.thesis else (node, other)
            found.append(Suggestion(source=source, target=target, likeness=round(score, 2)))
    return found


def best(suggestions: Sequence[Suggestion], dismissed: set[frozenset[str]]) -> list[Suggestion]:
    """A card's worth, one for each pair, leaving out the pairs that people have dismissed."""
    by_pair: dict[frozenset[str], Suggestion] = {}
    for one in sorted(suggestions, key=lambda one: -one.likeness):
        by_pair.setdefault(frozenset((one.source.id, one.target.id)), one)
    return [one for pair, one in by_pair.items() if pair not in dismissed][:ON_A_CARD]
