"""Choosing which links to propose for a new principle or claim."""

import re
from collections.abc import Sequence

import numpy as np

from core.beliefs.graph import Graph, Node
from core.beliefs.matching import Likeness
from core.beliefs.moves import moves_in
from core.beliefs.proposal import Suggestion
from core.claims.question_names import is_distinctive
from core.vocabulary.drivers import drivers

NEIGHBOURS = 3
ON_A_CARD = 5
_LOOKED_AT = 200
# Two principles on one driver may still say nothing of each other. By meaning, and by words alone.
_NEAR = {True: 0.25, False: 0.08}
# A name, unless it only opens the sentence or is a desk's shorthand.
_NAME = re.compile(r"(?<![\w&-])[A-Z][A-Za-z]+(?: [A-Z][a-z]+)*(?![\w&-])")
_NOT_SHARED = frozenset({"US", "USA", "AI", "United States", "America", "American", "Street"})


def neighbours(graph: Graph, node: Node, likeness: Likeness) -> list[Suggestion]:
    """The nearest that share a driver with `node`, and are not linked to it or in its thesis."""
    linked = {node.id} | {link.other(node.id) for link in graph.around(node.id)}
    found: list[Suggestion] = []
    for place in np.argsort(-likeness.nodes, kind="stable")[:_LOOKED_AT]:
        other, score = graph.nodes[place], float(likeness.nodes[place])
        is_far = not (node.thesis or other.thesis) and score < _NEAR[likeness.by_meaning]
        if is_far or other.id in linked or (node.thesis and other.thesis == node.thesis):
            continue
        if driver := shared_driver(node, other):
            # A principle is read as bearing on a claim, not the claim on it.
            source, target = (other, node) if node.thesis and not other.thesis else (node, other)
            likely = round(score, 2)
            found.append(Suggestion(source=source, target=target, likeness=likely, shared=driver))
    return found[:NEIGHBOURS]


def shared_driver(one: Node, other: Node) -> str | None:
    """A customer, a supplier, an input, a region or a market that both name.

    Two companies' margins are two things, so such a driver counts only between principles.
    """
    ours, theirs = (_rests_on(node, own=one.ticker == other.ticker) for node in (one, other))
    if ours and ours == theirs:
        return ours
    both = [name for name in _names(one.text) if name in _names(other.text)]
    inside = _names(one.text[1:]) + _names(other.text[1:])
    return next((name for name in both if name in inside or not name.istitle()), None)


def _rests_on(node: Node, *, own: bool) -> str | None:
    """Its first driver. One that comes up in passing, or as a consequence, is no ground."""
    known = (drivers()[move.driver] for move in moves_in(node.text) if move.is_known)
    first = next((one for one in known if own or not one.own or not node.thesis), None)
    return first.name if first and (own or not first.own) else None


def _names(text: str) -> list[str]:
    found = (name for name in _NAME.findall(text) if name not in _NOT_SHARED)
    return [name for name in found if is_distinctive(name.split()[-1])]


def best(suggestions: Sequence[Suggestion], dismissed: set[frozenset[str]]) -> list[Suggestion]:
    """A card's worth, one for each pair, leaving out the pairs that people have dismissed."""
    by_pair: dict[frozenset[str], Suggestion] = {}
    for one in sorted(suggestions, key=lambda one: -one.likeness):
        by_pair.setdefault(frozenset((one.source.id, one.target.id)), one)
    by_driver: dict[object, Suggestion] = {}
    for one in (one for pair, one in by_pair.items() if pair not in dismissed):
        # Two theses, or a thesis and the principles, need only one link for each driver.
        owners = frozenset((one.source.thesis, one.target.thesis))
        by_driver.setdefault(
            (one.source.id, one.target.id) if owners == {None} else (owners, one.shared), one
        )
    return list(by_driver.values())[:ON_A_CARD]
