"""A red or weakened verdict that no review has saved yet."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.figures.figure import Figure
from core.runs.delta import Decision, Delta
from core.runs.run import Run
from core.theses.thesis import Claim, State, Status
from core.theses.version import Version


@dataclass(frozen=True, slots=True)
class Breach:
    run: str
    line: Claim
    status: Status
    figure: Figure | None
    falsifier: str | None
    """The text of the falsifier that was met."""

    @property
    def state(self) -> State:
        return self.line.state(self.status)

    @property
    def level(self) -> str | None:
        """Its figure for people: "4.1% in Q2 FY25"."""
        return f"{self.figure.shown} in {self.figure.period_label}" if self.figure else None


def pending_breaches(head: Version, runs: Iterable[Run]) -> tuple[Breach, ...]:
    """The worst of each line in these open runs, red first. Of equals, the later run's."""
    found = [
        Breach(run.id, delta.claim, delta.verdict.status, _figure(delta), delta.verdict.falsifier)
        for run in reversed(list(runs))
        for delta in run.deltas
        if _is_breach(head, delta)
    ]
    worst: dict[str, Breach] = {}
    for breach in sorted(found, key=lambda one: one.status.rank):
        worst.setdefault(breach.line.id, breach)
    return tuple(worst.values())


def _is_breach(head: Version, delta: Delta) -> bool:
    status, line = delta.verdict.status, head.thesis.claim(delta.claim.id)
    # An approved card counts too, as nothing is saved until the run's last one is decided.
    is_live = delta.decision in (Decision.PENDING, Decision.APPROVED) and not delta.superseded_by
    if not (is_live and line and line.texts == delta.claim.texts):
        return False
    is_weaker = status is Status.WEAKENED and status.rank < head.status(line.id).rank
    return is_weaker or status is Status.POSSIBLY_INVALIDATED


def _figure(delta: Delta) -> Figure | None:
    """That of the falsifier which was met, if it has one."""
    met = (c.figure for c in delta.verdict.checks if c.falsifier is not None and c.holds)
    return next((one for one in met if not one.is_event), delta.verdict.figure)
