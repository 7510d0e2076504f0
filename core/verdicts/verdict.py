"""What one filing says about one claim."""

from decimal import Decimal
from enum import StrEnum

from core.figures.caution import Caution
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.guidance.guide import Guide
from core.record import Record
from core.theses.thesis import Status, Tests


class Reason(StrEnum):
    """Why a verdict is `unknown`."""

    NOT_DISCLOSED = "not_disclosed"
    NOT_DUE = "not_due"
    HYPOTHETICAL = "hypothetical"
    CONFLICTING = "conflicting"
    AMBIGUOUS = "ambiguous"
    NEEDS_READING = "needs_reading"
    FAILED_CHECK = "failed_check"
    MODEL_FAILED = "model_failed"

    @property
    def readable(self) -> bool:
        """Whether a person could still tell from the passages."""
        return self not in (Reason.NOT_DISCLOSED, Reason.HYPOTHETICAL)


class Judge(StrEnum):
    ARITHMETIC = "arithmetic"
    RULE = "rule"
    """Code, from an event that the filing reports."""
    MODEL = "model"
    REVIEWER = "reviewer"


class Pace(StrEnum):
    AHEAD = "ahead"
    ON_TRACK = "on_track"
    BEHIND = "behind"

    @property
    def label(self) -> str:
        return {"ahead": "ahead of pace", "on_track": "on track", "behind": "behind pace"}[self]


class Progress(Record):
    """How far a target has come."""

    figure: Figure
    """Its measure in the latest period."""
    target: Decimal
    due: str | None
    """The fiscal period: "FY 2027"."""
    needed: Decimal | None = None
    """In the target's unit: what the rest of a period that has begun needs, or else the gap."""
    pace: Pace | None = None
    working: str | None = None
    guide: Guide | None = None
    """What management expects of the same measure and period."""


class Verdict(Record):
    status: Status
    reason: Reason | None = None
    """Set exactly when the status is `unknown`."""
    falsifier: str | None = None
    """The text of the falsifier that was met."""
    by: Judge | None = None
    explanation: str = ""
    warnings: tuple[Caution, ...] = ()
    figure: Figure | None = None
    """The figure that decided it."""
    checks: tuple[Check, ...] = ()
    """Every condition that arithmetic could test: the claim's first, then its falsifiers'."""
    untested: tuple[str, ...] = ()
    """The text of each falsifier that nothing has tested."""
    citations: tuple[Citation, ...] = ()
    pack: tuple[Citation, ...] = ()
    """The claim's evidence, best first, within 2,000 tokens."""
    progress: Progress | None = None
    tests: Tests | None = None
    """Formulas chosen by a reviewer or written by a model, which approving keeps."""
    gate: str | None = None
    """The gate that turned a model's verdict into `unknown`."""

    @property
    def met_in_quarter(self) -> tuple[Check, ...]:
        """The falsifiers, or the trigger, that only the last quarter of their period meets."""
        return tuple(check for check in self.checks if check.met_in_quarter)

    @property
    def is_settled(self) -> bool:
        """Whether reading could change it only by finding a falsifier met."""
        return self.status is not Status.UNKNOWN or self.reason is Reason.NOT_DUE
