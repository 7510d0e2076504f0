"""What the analysis found, with the source of every figure."""

from datetime import date

from pydantic import Field

from core.beliefs.pathway import Pathway
from core.figures.caution import Caution
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.market.falsifiers import FalsifierOdds
from core.market.forecast import Forecast
from core.memos.analysis.calculation import Attempt
from core.memos.outline import Source
from core.memos.planning.plan import Planned
from core.record import Record
from core.text.periods import fiscal_label
from core.theses.thesis import Claim, Status
from core.verdicts.verdict import Verdict


class Measured(Record):
    name: str
    figure: Figure
    citations: tuple[Citation, ...]
    quarters: int
    """The length of its period. A balance has 0."""
    notes: tuple[Caution, ...] = ()
    reached: "Measured | None" = None
    """For a change on the year, the line that changed."""


class PastTest(Record):
    """A claim's figures in one period: its own, then the one that it is compared with."""

    figures: tuple[Figure, ...]
    holds: bool | None
    citations: tuple[Citation, ...]
    quarters: int
    derived: bool = False

    @property
    def period(self) -> str:
        return self.figures[0].period_label


class Projection(Record):
    """A line carried forward at its latest change on the year."""

    line: Measured
    pace: Measured
    period: str
    value: float
    shown: str

    @property
    def period_label(self) -> str:
        return fiscal_label(self.period)


class Finding(Record):
    planned: Planned
    claim: Claim
    """With the formulas that tested it."""
    verdict: Verdict
    before: Status | None = None
    """For a thesis's claim, its state as last reviewed."""
    sides: tuple[Measured, ...] = ()
    history: tuple[PastTest, ...] = ()
    """Oldest first."""
    projections: tuple[Projection, ...] = ()
    holds_ahead: bool | None = None
    """Whether the projected figures meet the claim, where that does not follow by assumption."""
    odds: tuple[FalsifierOdds, ...] = ()
    """For its unmet falsifiers whose figures have history enough."""
    commentary: tuple[Citation, ...] = ()
    """What management says moved its lines."""

    @property
    def is_history_current(self) -> bool:
        """Whether its history has the period judged. One of whole years lacks a later quarter."""
        return any(point.period == self.sides[0].figure.period_label for point in self.history)


class KeyFigure(Record):
    now: Measured
    before: Measured | None
    change: Measured | None


class Analysis(Record):
    findings: tuple[Finding, ...]
    """One for each claim. A thesis may have none, and only triggers."""
    triggers: tuple[Finding, ...] = ()
    origins: dict[str, Source]
    """By a document's digest, how it is named among the sources."""
    latest: dict[str, date] = Field(default_factory=dict)
    """By ticker, the end of the latest period for which there are figures."""
    key_figures: dict[str, tuple[KeyFigure, ...]] = Field(default_factory=dict)
    risks: tuple[Citation, ...] = ()
    forecast: Forecast | None = None
    pathway: Pathway | None = None
    calculation: Attempt | None = None
    calculated_from: tuple[Citation, ...] = ()
    gaps: tuple[str, ...] = ()

    @property
    def stated(self) -> list[Finding]:
        """The claims that the hypothesis itself makes."""
        return [finding for finding in self.findings if finding.planned.implied_by is None]

    @property
    def status(self) -> Status:
        """A hypothesis says all of its claims at once, so it is as good as its worst.

        Beside claims, a trigger counts only when it is met.
        """
        states = [finding.verdict.status for finding in self.stated]
        states += [f.verdict.status for f in self.triggers if f.verdict.status.met or not states]
        implied = (f.verdict.status for f in self.findings if f.planned.implied_by)
        if any(status.rank <= Status.WEAKENED.rank for status in implied):
            states.append(Status.WEAKENED)
        return min(states, key=lambda status: status.rank)
