"""An immutable version of a thesis: its claims, and where each one stood."""

from datetime import datetime

from pydantic import Field

from core.clock import now
from core.figures.figure import Check
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.record import Record
from core.theses.thesis import Claim, State, Status, Thesis
from core.theses.watch import Watch, Watches


class Standing(Record):
    """A claim's reviewed state, with the evidence and the person behind it."""

    status: Status
    run: str
    filing: Filing
    falsifier: str | None
    explanation: str
    checks: tuple[Check, ...]
    citations: tuple[Citation, ...]
    decided_by: str
    decided_at: datetime
    baselines: tuple[str, ...] = ()
    """The digests of the filings that its citations' redlines are against."""


class Version(Record):
    number: int
    thesis: Thesis
    standings: dict[str, Standing]
    """By claim id. A claim that nobody has reviewed has none."""
    author: str
    created_at: datetime
    run: str | None = None
    """The run whose review made it. None for an edit."""
    watches: Watches = Field(default_factory=Watches)
    partial: bool = Field(default=False, exclude=True)
    """True of a copy that lacks what its readers may not see, which must never be saved."""

    def status(self, claim_id: str) -> Status:
        standing = self.standings.get(claim_id)
        return standing.status if standing else Status.UNKNOWN

    def watches_of(self, line: Claim) -> tuple[Watch, ...]:
        """Those of a line that may be from an earlier version. Empty if it has been reworded."""
        own = self.thesis.claim(line.id)
        return self.watches.of(line) if own and own.texts == line.texts else ()

    def state(self, line: Claim) -> State:
        return line.state(self.status(line.id))

    @property
    def states(self) -> list[State]:
        return [self.state(line) for line in self.thesis.lines]

    @property
    def worst(self) -> Status:
        """Beside claims, a trigger counts only when it is met, as a falsifier does."""
        statuses = [
            self.status(line.id)
            for line in self.thesis.lines
            if not (line.is_trigger and self.thesis.claims) or self.status(line.id).met
        ]
        return min(statuses, key=lambda status: status.rank)

    @property
    def nearness(self) -> float | None:
        """How close the nearest unmet falsifier was at its last review: 0 is on the line."""
        checks = (check for standing in self.standings.values() for check in standing.checks)
        return min((c.nearness for c in checks if c.nearness is not None), default=None)

    def edited(self, thesis: Thesis, author: str) -> "Version":
        """The next version. A claim keeps its state only if it still says the same."""
        kept = {
            claim.id: self.standings[claim.id]
            for claim in thesis.lines
            if claim.id in self.standings
            and (before := self.thesis.claim(claim.id))
            and before.says_the_same(claim)
        }
        return self.but(
            number=self.number + 1,
            thesis=thesis,
            standings=kept,
            watches=self.watches.carried(self.thesis, thesis),
            author=author,
            created_at=now(),
            run=None,
        )


def first_version(thesis: Thesis, author: str) -> Version:
    return Version(number=1, thesis=thesis, standings={}, author=author, created_at=now())
