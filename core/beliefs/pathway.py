"""The answer to a question: the beliefs that survived it, and those that did not."""

from collections.abc import Iterator
from enum import StrEnum

from pydantic import Field

from core.beliefs.exposure import Exposure
from core.beliefs.graph import Link, Node
from core.beliefs.moves import Move
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.record import Record

_IN_BRIEF = 5
TOP = 8
TOKENS = 600
"""The most that a pathway costs a model as context."""
_FAINT = 0.15


class Domain(Record):
    name: str
    weight: float
    """1 for the first."""


class Reading(Record):
    """A figure behind a belief."""

    ticker: str
    label: str
    value: float
    unit: str
    shown: str
    source: str
    """For people: the filing, or whose prices and to which day."""
    filing: Filing | None = None
    citations: tuple[Citation, ...] = ()

    def __str__(self) -> str:
        return f"{self.ticker} {self.label}: {self.shown}"


class Step(Record):
    node: Node
    activation: float
    via: Link | None = None
    """The link that lit it, from an earlier step. None for a seed."""
    matched: bool = False
    """Whether the question itself matched it."""
    readings: tuple[Reading, ...] = ()

    @property
    def parent(self) -> str | None:
        return self.via.other(self.node.id) if self.via else None

    @property
    def origin(self) -> str:
        if self.via:
            return f"{self.via.seen_from(self.node.id)} {self.parent}"
        return "matches the question" if self.matched else "an anchor"


class Cause(StrEnum):
    CONTRADICTION = "contradiction"
    FALSIFIER = "falsifier"
    DEPENDENCY = "dependency"
    """It depends on a claim whose falsifier was met."""


class Cancelled(Record):
    node: Node
    cause: Cause
    by: Node | None = None
    """None for a met falsifier."""
    unopposed: float = 0
    """The activation that it would have had."""
    narrowly: bool = False
    """It had nearly the support of its rival, so other wording might have turned it."""
    readings: tuple[Reading, ...] = ()

    @property
    def reason(self) -> str:
        if self.by is None:
            return f"falsifier met: “{self.node.falsifier}”" if self.node.falsifier else _INVALID
        if self.cause is Cause.DEPENDENCY:
            return f"depends on {self.by.id}, which is possibly invalidated"
        return f"contradicted by {self.by.id}" + ", in a close call" * self.narrowly


_INVALID = "reviewed as possibly invalidated"


class Pathway(Record):
    question: str
    moves: tuple[Move, ...] = ()
    """What the question was taken to be about."""
    set_aside: tuple[Node, ...] = ()
    """Beliefs that match it, but are about the opposite move."""
    exposure: Exposure = Exposure()
    version: int = 0
    """Of the belief graph."""
    ticker: str | None = None
    """The company whose figures its principles show."""
    domains: tuple[Domain, ...] = ()
    steps: tuple[Step, ...] = ()
    """Strongest first, except that each comes after the one that lit it."""
    cancelled: tuple[Cancelled, ...] = ()
    tensions: tuple[Link, ...] = ()
    """Contradictions of which both sides survived."""
    coherence: float = 0.0
    """The share of the activation that opposition left standing. An index, not a probability."""
    settled: bool = True
    cycles: int = 0
    hard: bool = False
    tokens: int = 0
    notes: list[str] = Field(default_factory=list)

    @property
    def has_conflict(self) -> bool:
        lit = (one for one in self.cancelled if one.unopposed)
        return bool(self.tensions) or any(one.cause is Cause.CONTRADICTION for one in lit)

    @property
    def is_empty(self) -> bool:
        return not (self.steps or self.cancelled or self.exposure.lines or self.exposure.notes)

    @property
    def understood(self) -> str:
        """The question's drivers, for its asker to check. Empty if it has none."""
        directed = [str(move) for move in self.moves if move.direction]
        return f"Read as: {'; '.join(directed)}." if directed else ""

    @property
    def in_brief(self) -> list[str]:
        """Its beliefs, what they cancelled and the lines most exposed, each in one plain line."""
        exposed = self.exposure.lines[:_IN_BRIEF]
        return [
            *(f"{step.node.text} ({step.origin})" for step in self.steps),
            *(f"Cancelled: {one.node.text} ({one.reason})" for one in self.cancelled),
            *(f"{one.verdict}: “{one.text}”. {one.standing}" for one in exposed),
        ]

    @property
    def gist(self) -> str:
        parts = (
            ", ".join(domain.name for domain in self.domains).capitalize(),
            f"Coherence index {self.coherence:.2f}" * self.has_conflict,
            "" if self.settled else "Did not settle",
        )
        return "  ·  ".join(filter(None, parts))

    def context(self, without: str | None = None) -> list[str]:
        """For a model's `beliefs`: views, with no figure and no verdict to pass for evidence."""
        return [step.node.line for step in self.steps if step.node.id != without]

    def in_short(self) -> "Pathway":
        """For showing: without what is only faintly lit, or is cancelled by that."""
        faint = {step.node.id for step in self.steps if step.activation < _FAINT and step.via}
        return self.but(
            steps=tuple(step for step in self.steps if step.node.id not in faint),
            cancelled=tuple(c for c in self.cancelled if not (c.by and c.by.id in faint)),
        )

    def without_repeats(self) -> "Pathway":
        """For showing: each figure only where a reader first comes to it."""
        first: dict[str, str] = {}
        for _, step in self.outline():
            first = {str(one): step.node.id for one in step.readings} | first
        return self.but(
            steps=tuple(
                step.but(readings=tuple(r for r in step.readings if first[str(r)] == step.node.id))
                for step in self.steps
            )
        )

    def outline(self, parent: str | None = None, depth: int = 0) -> Iterator[tuple[int, Step]]:
        """Each step under the one that lit it, with its depth."""
        for step in self.steps:
            if step.parent == parent:
                yield depth, step
                yield from self.outline(step.node.id, depth + 1)
