"""What is known of a stored filing without opening it."""

from datetime import date, timedelta
from enum import StrEnum

from core.filings.document import (
    ANNUAL_FORMS,
    CLOSES_FORM,
    CURRENT_FORMS,
    INSIDER_FORMS,
    PERIODIC_FORMS,
)
from core.record import Record
from core.text.periods import fiscal_label

# A quarter's results are announced within this time, so an 8-K dated that soon after a period's
# end may well have come before the period's own report.
REPORTING_LAG = timedelta(days=75)


class Withheld(StrEnum):
    """Why a source is not shown."""

    PRIVATE = "private"
    WITHDRAWN = "withdrawn"


class Filing(Record):
    digest: str
    """SHA-256 of the original bytes."""
    name: str
    company: str | None = None
    ticker: str | None = None
    cik: int | None = None
    form: str | None = None
    period_end: date | None = None
    period: str | None = None
    """The fiscal period that it reports, as a figure's is spelt: "Q2 2026". Format 4 has none."""
    accession: str | None = None
    filed: date | None = None
    url: str | None = None
    """Where people can open it: on EDGAR, or in Slack."""
    withheld: Withheld | None = None
    """Set on what stands in for a filing that may not be opened."""

    @property
    def short_id(self) -> str:
        return self.digest[:12]

    @property
    def title(self) -> str:
        if self.withheld or not self.form:
            return self.name
        if self.period and not (self.filed or self.is_current or self.is_periodic):
            return f"{self.form} for {fiscal_label(self.period)}"
        if self.is_periodic and self.period_end:
            return (
                f"{self.form} for {fiscal_label(self.period) if self.period else self.period_end}"
            )
        day = self.filed or self.period_end
        form = f"Form {self.form}" if self.is_insiders else self.form
        return f"{form} of {day}" if day else form

    @property
    def is_annual(self) -> bool:
        return (self.form or "").startswith(ANNUAL_FORMS)

    @property
    def is_periodic(self) -> bool:
        return (self.form or "").startswith(PERIODIC_FORMS)

    @property
    def is_current(self) -> bool:
        """Whether it reports an event, as an 8-K does, and not a period."""
        return (self.form or "").startswith(CURRENT_FORMS)

    @property
    def is_insiders(self) -> bool:
        """Whether it is a Form 4, which is no report of the company's."""
        return self.form in INSIDER_FORMS

    @property
    def is_closes(self) -> bool:
        return self.form == CLOSES_FORM

    @property
    def is_amendment(self) -> bool:
        return (self.form or "").endswith("/A")

    @property
    def dated(self) -> bool:
        return bool(self.period_end or self.filed)

    @property
    def fiscal_order(self) -> tuple[str, str]:
        """Its year and quarter, which order calls and notes that name a period but give no date."""
        quarter, _, year = (self.period or "").partition(" ")
        return year, quarter.replace("FY", "Q4")

    def as_withheld(self, why: Withheld) -> "Filing":
        """With only what puts it in order among the others."""
        return self.but(name=f"{why} source", company=None, cik=None, url=None, withheld=why)

    def precedes(self, other: "Filing") -> bool:
        """Whether this is known to have come out before `other`."""
        if self.filed and other.filed and self.filed != other.filed:
            return self.filed < other.filed
        if not (self.period_end and other.period_end):
            return False
        if self.is_periodic == other.is_periodic:
            return self.period_end < other.period_end
        if self.is_periodic:
            return self.period_end + REPORTING_LAG < other.period_end
        return self.period_end <= other.period_end
