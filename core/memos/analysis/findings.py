"""What the analysis found, with the source of every figure."""

from datetime import date

from pydantic import Field

from core.beliefs.pathway import Pathway
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.market.falsifiers import FalsifierOdds
from core.market.forecast import Forecast
from core.memos.analysis.ahead import Guidance, NextReport
from core.memos.analysis.calculation import Attempt
from core.memos.analysis.measure import Measured
from core.memos.analysis.trends import Trends
from core.memos.analysis.valuation import Valuation
from core.memos.outline import Source
from core.memos.planning.plan import Planned
from core.record import Record
from core.text.periods import fiscal_label
from core.theses.thesis import Claim, Status
from core.verdicts.verdict import Verdict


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


class Reviewed(Record):
    """What people decided of a thesis's line."""

    status: Status
    on: date
    filing: str
    """Its title."""
    was: Status | None = None
    """Its state before, if the latest period's reviews changed that."""
    reason: str | None = None
    """The reviewer's own words."""
    since: Status | None = None
    """What later figures show, which nobody has reviewed."""


class Finding(Record):
    planned: Planned
    claim: Claim
    """With the formulas that tested it."""
    verdict: Verdict
    before: Status | None = None
    """For a thesis's claim, its state as last reviewed."""
    reviewed: Reviewed | None = None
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
    commentary: tuple[Citation, ...] = ()


class Analysis(Record):
    findings: tuple[Finding, ...]
    """One for each claim. A thesis may have none, and only triggers."""
    triggers: tuple[Finding, ...] = ()
    origins: dict[str, Source]
    """By a document's digest, how it is named among the sources."""
    latest: dict[str, date] = Field(default_factory=dict)
    """By ticker, the end of the latest period for which there are figures."""
    key_figures: dict[str, tuple[KeyFigure, ...]] = Field(default_factory=dict)
    trends: tuple[Trends, ...] = ()
    """The subject's first. The companies that it leans on come last."""
    guidance: Guidance | None = None
    next_report: NextReport | None = None
    valuation: Valuation | None = None
    new_risks: tuple[Citation, ...] = ()
    """The titles of the risk factors that the latest report adds or updates."""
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
        if any(f.verdict.status.is_failing for f in self.findings if f.planned.implied_by):
            states.append(Status.WEAKENED)
        return min(states, key=lambda status: status.rank)
