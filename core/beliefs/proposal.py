"""Links that the bot has proposed. None counts until a person accepts it."""

from core.beliefs.graph import Link, LinkType, Node
from core.record import Record

WEIGHT = 0.7
"""Of an accepted link. A beliefs file can set another."""


class Suggestion(Record):
    id: str = ""
    source: Node
    target: Node
    likeness: float
    shared: str | None = None
    """What both rest on. None for one suggested by an earlier release, on likeness alone."""
    type: LinkType | None = None
    """The model's reading, then the person's. Likeness cannot tell agreeing from opposing."""
    accepted: bool | None = None
    decided_by: str | None = None

    def link(self, kind: LinkType) -> Link:
        return Link(self.source.id, self.target.id, kind, WEIGHT)


class Proposal(Record):
    """The suggestions that one addition gave rise to."""

    key: str
    """Names the addition, so that repeating it proposes nothing twice."""
    channel: str | None
    title: str
    asked: bool
    """False where it follows the saving of a thesis."""
    suggestions: tuple[Suggestion, ...]
