"""A memo as its run keeps it: what was asked for, and the hash of each step's record."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field

from core.claims import companies
from core.filings.filing import Filing
from core.record import Record
from core.theses.thesis import Status

DEFAULT_MONTHS = 12


class Step(StrEnum):
    PLAN = "plan"
    COLLECT = "collect"
    ANALYSE = "analyse"
    WRITE = "write"
    RENDER = "render"

    @property
    def onward(self) -> "list[Step]":
        """This step and those after it."""
        return list(Step)[list(Step).index(self) :]


class Appetite(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def percentile(self) -> int:
        """Where the downside is shown: the less appetite, the rarer the case to plan for."""
        return {Appetite.LOW: 1, Appetite.MEDIUM: 5, Appetite.HIGH: 25}[self]


class Part(StrEnum):
    """What a reviewer may ask to have left out."""

    CHARTS = "charts"
    FORECAST = "forecast"
    BELIEFS = "beliefs"
    MARKET = "market"
    QUOTES = "quotes"
    VALUATION = "valuation"


class Company(companies.Company):
    peer: bool = False
    """Added for its figures alone, so that the hypothesis is not claimed of it."""


class Attachment(Record):
    name: str
    digest: str


class Basis(StrEnum):
    """The profit that a case's margin and multiple are of."""

    NET = "net"
    OPERATING = "operating"
    """Taxed at the reported rate, and then valued as earnings are."""
    EBITDA = "ebitda"
    CASH = "cash"


class Case(Record):
    """The user's own assumptions, in percent. What is left out stays as it is today."""

    name: str
    growth: float | None = None
    """Of revenue, a year."""
    margin: float | None = None
    multiple: float | None = None
    basis: Basis = Basis.NET


class Request(Record):
    hypothesis: str
    """For the update memo of a thesis, its title."""
    companies: tuple[Company, ...]
    """The first is the memo's subject."""
    months: int = DEFAULT_MONTHS
    appetite: Appetite = Appetite.MEDIUM
    filings: tuple[Filing, ...] = ()
    """Those that were named. Nothing later than a company's newest one is used."""
    prices: Attachment | None = None
    out: str | None = None
    """Where the terminal asked for the PDF."""
    cases: tuple[Case, ...] = ()
    omitted: tuple[Part, ...] = ()
    short: bool = False
    advice_dropped: bool = False
    """Whether the hypothesis also had a view on trading the stock, which was left out."""


class Change(Record):
    """A reviewer's request, and what was made of it."""

    comment: str
    step: Step
    effect: str | None
    """None for a comment that only a reader can act on."""
    by: str
    at: datetime


class Outcome(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"


class Memo(Record):
    request: Request
    records: dict[str, str] = Field(default_factory=dict)
    """The hash of each file made so far, under a name that begins with its step."""
    changes: tuple[Change, ...] = ()
    drafts: tuple[str, ...] = ()
    """The hash of each draft's PDF, oldest first."""
    status: Status = Status.UNKNOWN
    headline: str = ""
    own_claims: tuple[str, ...] = ()
    """The ids of those that the subject's filings can test, and so a thesis can track."""
    pdf: str | None = None
    """The hash of the PDF as it stands: the latest draft, or the approved memo."""
    path: str | None = None
    outcome: Outcome | None = None
    decided_by: str | None = None
    decided_at: datetime | None = None
    tracked: str | None = None
    """The thesis that was made of it."""

    @property
    def draft(self) -> int:
        """The number of the draft that is being made or reviewed."""
        return len(self.changes) + 1

    def with_records(self, records: dict[str, str]) -> "Memo":
        return self.but(records=self.records | records)

    def changed(self, request: Request, change: Change) -> "Memo":
        """Without the records that the change outdates. What was fetched stays, unless asked."""
        stale = set(change.step.onward) - ({Step.COLLECT} if change.step is Step.PLAN else set())
        records = {
            name: digest
            for name, digest in self.records.items()
            if name.partition("/")[0] not in stale
        }
        return self.but(request=request, records=records, changes=(*self.changes, change))
