"""What a reviewed change to some claims means for the rest of the graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.beliefs.graph import Graph, LinkType, Node
from core.theses.thesis import Status

_NAMED = 6


@dataclass(frozen=True, slots=True)
class Shared:
    """Other theses' claims that rest on the same driver as one that moved."""

    claim: Node
    driver: Node | None
    """None where they are linked to the claim itself."""
    others: tuple[Node, ...]

    def __str__(self) -> str:
        others = ", ".join(f"{one.id} ({_state(one)})" for one in self.others[:_NAMED])
        if len(self.others) > _NAMED:
            others += f" and {len(self.others) - _NAMED} more"
        if self.driver is None:
            return f"{_moved(self.claim)} Linked to it in other theses: {others}."
        return f"{_moved(self.claim)} Resting on the same driver, {_quoted(self.driver)}: {others}."


@dataclass(frozen=True, slots=True)
class Conflict:
    """A belief that is still held, and is now at odds with a reviewed verdict."""

    claim: Node
    belief: Node
    relation: str

    def __str__(self) -> str:
        return (
            f"Conflict: you hold {_quoted(self.belief)}, which {self.relation} "
            f"{self.claim.id}, now {_state(self.claim)}."
        )


def ripples(graph: Graph, moved: Sequence[str]) -> list[Shared | Conflict]:
    """For the claims with these ids, worst first."""
    claims = sorted(map(graph.node, moved), key=lambda n: (n.status or Status.UNKNOWN).rank)
    found: list[Shared | Conflict] = []
    for claim in claims:
        found += [*_shared(graph, claim), *_conflicts(graph, claim)]
    return found


def _shared(graph: Graph, claim: Node) -> Iterator[Shared]:
    def others(of: Node) -> tuple[Node, ...]:
        return tuple(n for n in _allies(graph, of) if n.thesis not in (None, claim.thesis))

    if direct := others(claim):
        yield Shared(claim, None, direct)
    for driver in _allies(graph, claim):
        if resting := tuple(one for one in others(driver) if one not in direct):
            yield Shared(claim, driver, resting)


def _conflicts(graph: Graph, claim: Node) -> Iterator[Conflict]:
    """A supported claim is at odds with its rivals, and a failing one with its allies."""
    if claim.status in (None, Status.UNKNOWN):
        return
    for link in graph.around(claim.id):
        belief = graph.node(link.other(claim.id))
        failing = belief.status and belief.status.is_failing
        # A claim can fail for reasons of its own while what it depended on still holds.
        leaning = link.type is LinkType.DEPENDS_ON and link.source == claim.id
        if not (failing or leaning) and link.opposes == (claim.status is Status.SUPPORTED):
            relation = link.seen_from(belief.id)
            yield Conflict(
                claim, belief, relation if belief.id == link.source else f"is {relation}"
            )


def _allies(graph: Graph, node: Node) -> list[Node]:
    ids = dict.fromkeys(link.other(node.id) for link in graph.around(node.id) if not link.opposes)
    return [graph.node(one) for one in ids]


def _moved(claim: Node) -> str:
    return f"{_quoted(claim)} is now {_state(claim)}."


def _state(claim: Node) -> str:
    return (claim.status or Status.UNKNOWN).label


def _quoted(node: Node) -> str:
    return f"“{node.text.rstrip('.')}” ({node.id})"
