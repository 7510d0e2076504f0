"""Principles, claims and the links between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from pydantic import Field

from core.errors import BadInput
from core.record import Record
from core.theses.holding import Holding
from core.theses.thesis import Status


class LinkType(StrEnum):
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    CAUSES = "causes"
    DEPENDS_ON = "depends_on"
    REFINES = "refines"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")

    @property
    def passive(self) -> str:
        """The same link, read from its far end."""
        return _PASSIVE[self]


_PASSIVE = {
    LinkType.SUPPORTS: "supported by",
    LinkType.CONTRADICTS: "contradicted by",
    LinkType.CAUSES: "caused by",
    LinkType.DEPENDS_ON: "needed by",
    LinkType.REFINES: "refined by",
}


# A tuple, since a graph may hold a hundred thousand.
class Link(NamedTuple):
    source: str
    target: str
    type: LinkType
    weight: float = 1.0

    @property
    def opposes(self) -> bool:
        return self.type is LinkType.CONTRADICTS

    def other(self, end: str) -> str:
        return self.target if end == self.source else self.source

    def seen_from(self, end: str) -> str:
        """What `end` is to the other: "supports", or "supported by"."""
        return self.type.label if end == self.source else self.type.passive


class Principle(Record):
    id: str
    text: str
    domains: tuple[str, ...] = ()
    anchor: bool = False
    """Weighed in every question."""
    measure: str | None = None
    """The figure to show beside it, where its text does not name one."""
    name: str | None = None
    """The id that was asked for, where a principle hidden from its author had taken it."""
    audience: str | None = None
    """The private channel or DM that it was written in, and stays in."""


class Beliefs(Record):
    """What a file holds, or a version of what is stored."""

    principles: tuple[Principle, ...] = ()
    links: tuple[Link, ...] = ()


class Revision(Record):
    number: int
    author: str
    at: datetime
    summary: str
    """Counts only, since it is shown to people who may not see what changed."""


class Node(Record):
    """A principle, or a claim named THESIS/CLAIM."""

    id: str
    text: str
    domains: tuple[str, ...] = ()
    anchor: bool = False
    measure: str | None = None
    thesis: str | None = None
    ticker: str | None = None
    status: Status | None = None
    """A claim's reviewed state."""
    falsifier: str | None = None
    """The one that was met."""
    detail: str = Field(default="", exclude=True)
    """A claim's rationale and falsifiers, which often say plainly what it is about."""

    @property
    def refuted(self) -> bool:
        return self.status is Status.POSSIBLY_INVALIDATED

    @property
    def line(self) -> str:
        """As a reader or a model is shown it."""
        return f"{self.ticker}: {self.text}" if self.ticker else self.text


@dataclass(frozen=True, eq=False)
class Graph:
    """As much of one version as one audience may see."""

    nodes: Sequence[Node]
    links: Sequence[Link]
    version: int = 0

    @cached_property
    def places(self) -> dict[str, int]:
        return {node.id: place for place, node in enumerate(self.nodes)}

    @cached_property
    def domains(self) -> list[str]:
        return sorted({domain for node in self.nodes for domain in node.domains})

    def node(self, node_id: str) -> Node:
        return self.nodes[self.places[node_id]]

    def around(self, node_id: str) -> Sequence[Link]:
        return self._by_end.get(node_id, ())

    @cached_property
    def _by_end(self) -> dict[str, list[Link]]:
        by_end: dict[str, list[Link]] = {}
        for link in self.links:
            by_end.setdefault(link.source, []).append(link)
            by_end.setdefault(link.target, []).append(link)
        return by_end


def graph_of(beliefs: Beliefs, holdings: Iterable[Holding] = (), version: int = 0) -> Graph:
    """A link lies dormant while one of its ends is missing: hidden, archived or removed."""
    nodes = [
        Node(id=one.id, text=one.text, domains=one.domains, anchor=one.anchor, measure=one.measure)
        for one in beliefs.principles
    ]
    nodes += [node for holding in holdings for node in claims_of(holding)]
    ids = {node.id for node in nodes}
    links = [link for link in beliefs.links if link.source in ids and link.target in ids]
    return Graph(nodes, links, version)


def claims_of(holding: Holding) -> list[Node]:
    standings = holding.head.standings
    return [
        Node(
            id=f"{holding.id}/{claim.id}",
            text=claim.text,
            detail=" ".join([claim.rationale or "", *(one.text for one in claim.falsifiers)]),
            thesis=holding.id,
            ticker=holding.ticker,
            status=holding.head.status(claim.id),
            falsifier=standings[claim.id].falsifier if claim.id in standings else None,
        )
        for claim in holding.thesis.claims
    ]


def link_type(text: str) -> LinkType:
    try:
        return LinkType("_".join(text.lower().replace("-", " ").split()))
    except ValueError:
        raise BadInput(f"“{text[:40]}” is not a type of link. Use {', '.join(LinkType)}.") from None
