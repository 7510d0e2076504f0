"""Which of a company's filings and statements count as of a date, and in what order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, partial

from core.figures.ledger import Ledger, ledger_of
from core.filings.document import Document
from core.filings.filing import REPORTING_LAG, Filing
from core.history.structured import Statement, as_document

# Six years of reports, which is the least that gives odds on a yearly figure.
_MOST_REPORTS = 24
# Releases, events and transcripts. They are counted apart, so as never to crowd out a report.
_MOST_OTHERS = 12
# The SEC's longest deadlines in days, for a filing that does not say when it came out.
_DEADLINES = {"10-K": 90, "20-F": 120, "40-F": 120}
_QUARTERLY_DEADLINE = 45
# A report and the SEC's data on it can differ by days on when a 52-week year ends.
_SAME_PERIOD = timedelta(days=10)

AsOf = date | Filing | None
"""A day, the moment at which a filing came out, or today."""


@dataclass(frozen=True)
class Report:
    """A filing or a statement, which is opened when it is first needed."""

    open: Callable[[], Document]
    period_end: date | None
    public: date | None = None
    """The day on which it was filed, if that is known."""
    data: "Report | None" = None
    """The SEC's data on this filing, which shows whether both mean the same by a line."""

    @cached_property
    def document(self) -> Document:
        return self.open()

    @cached_property
    def ledger(self) -> Ledger | None:
        return ledger_of(self.document)


def filings_as_of(held: Sequence[Filing], day: date | None = None) -> list[Filing]:
    """The newest of those known to have been out on that day. `held` is newest first."""
    out = [one for one in held if day is None or _out_by(one) <= day]
    reports = [one for one in out if one.is_periodic][:_MOST_REPORTS]
    others = [one for one in out if not one.is_periodic][:_MOST_OTHERS]
    return [one for one in out if one in reports or one in others]


def statements_as_of(statements: Sequence[Statement], as_of: AsOf) -> list[Statement]:
    """Those filed by then. None can be placed before a filing with no date."""

    def is_out(statement: Statement) -> bool:
        if not isinstance(as_of, Filing):
            return (statement.filed or date.max) <= (as_of or date.max)
        filing = _as_filing(statement)
        is_earlier = filing.precedes(as_of) and _out_by(filing) <= _out_by(as_of)
        return is_earlier or _is_data_on(statement, as_of)

    return [one for one in statements if is_out(one)]


def in_order(
    filings: Sequence[Filing],
    statements: Sequence[Statement],
    open_filing: Callable[[Filing], Document],
    *,
    ticker: str,
    company: str | None = None,
    first: Filing | None = None,
) -> list[Report]:
    """The reports, newest first after `first`. A filing takes the place of the SEC's data on it."""
    if first is None and filings and not filings[0].dated:
        first = filings[0]

    def as_report(one: Statement) -> Report:
        return Report(partial(as_document, one, company, ticker), one.period_end, one.filed)

    reports = {
        _as_filing(one): as_report(one)
        for one in statements
        if not any(_is_data_on(one, filing) for filing in filings)
    }
    for filing in filings:
        data = next((as_report(one) for one in statements if _is_data_on(one, filing)), None)
        public = filing.filed or (data.public if data else None)
        reports[filing] = Report(partial(open_filing, filing), filing.period_end, public, data)
    order = sorted(
        reports, key=lambda one: (one == first, *_recency(one), one.fiscal_order), reverse=True
    )
    return [reports[one] for one in order]


def _recency(filing: Filing) -> tuple[date, bool]:
    """A report is newer than the release of its results, and an amendment newer than both."""
    day = filing.period_end or filing.filed or date.min
    return day + REPORTING_LAG if filing.is_periodic else day, filing.is_amendment


def day_of(filing: Filing) -> date | None:
    """The day on which it came out, or at the latest was due. None if it has no date."""
    if filing.is_current and not filing.filed:
        return filing.period_end
    return _out_by(filing) if filing.dated else None


def _out_by(filing: Filing) -> date:
    deadline = _DEADLINES.get((filing.form or "")[:4], _QUARTERLY_DEADLINE)
    ended = filing.period_end
    return filing.filed or (ended + timedelta(days=deadline) if ended else date.max)


def _is_data_on(statement: Statement, filing: Filing) -> bool:
    if not filing.is_periodic or filing.is_amendment or filing.period_end is None:
        return False
    return abs(statement.period_end - filing.period_end) <= _SAME_PERIOD


def _as_filing(one: Statement) -> Filing:
    return Filing(
        digest="", name=one.publisher, form=one.form, period_end=one.period_end, filed=one.filed
    )
