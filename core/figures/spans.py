"""Periods, counted in fiscal quarters back from the latest one that a filing reports."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from core.filings.document import Dating, Document, Origin, Period, SectionKind
from core.formulas.periods import NamedPeriod
from core.text.numbers import ORDINALS, QUARTER_ORDINAL
from core.text.periods import fiscal_label

QUARTER_DAYS = 91.31
# Some retailers' quarters are 12 or 16 weeks long, but a year is 52 or 53 weeks everywhere.
_QUARTER_SLACK, _YEAR_SLACK = 25, 12
# A period with less than this share of the busiest one's figures is an aside or a forecast.
_REPORTED_SHARE = 0.2


class Span(NamedTuple):
    back: int
    """How many quarters before the latest one it ends."""
    quarters: int
    """Its length. A balance has 0."""

    def earlier(self, quarters: int) -> "Span":
        return Span(self.back + quarters, self.quarters)


@dataclass(frozen=True)
class Calendar:
    end: date
    quarter: int | None
    """The fiscal quarter that ends then."""
    year: int
    annual: bool
    """Whether the filing is about the year rather than its last quarter."""
    dating: Dating = Dating.STATED
    transition: int = 0
    """The days of the short period that it reports, if the company has moved its year end.

    That period counts as the first quarters of the year that would have been.
    """

    @property
    def latest(self) -> Span:
        return self.year_to_date() if self.transition else Span(0, 4 if self.annual else 1)

    def span(self, period: Period) -> Span | None:
        """Count a period in fiscal quarters. None if it is no run of them, as a month is not."""
        back = self.quarters_since(period.end)
        quarters = round(period.days / QUARTER_DAYS)
        slack = _QUARTER_SLACK if back % 4 else _YEAR_SLACK
        if back < 0 or abs((self.end - period.end).days - back * QUARTER_DAYS) > slack:
            return None
        if self.transition and back % 4 == 0 and abs(period.days - self.transition) <= _YEAR_SLACK:
            return self.latest.earlier(back)
        if period.start and not (
            1 <= quarters <= 4 and abs(period.days - quarters * QUARTER_DAYS) <= _QUARTER_SLACK + 5
        ):
            return None
        return Span(back, quarters)

    def quarters_since(self, day: date) -> int:
        return round((self.end - day).days / QUARTER_DAYS)

    def quarter_at(self, back: int) -> int | None:
        return self.quarter and (self.quarter - back - 1) % 4 + 1

    def year_to_date(self, back: int = 0) -> Span:
        return Span(back, self.quarter_at(back) or 1)

    def named(self, period: NamedPeriod) -> Span | None:
        """Place a named period, by default in this year. `back` is negative if it is to come."""
        if self.quarter is None or self.transition:
            return None
        years = self.year - (period.year or self.year)
        return Span(4 * years + self.quarter - period.last_quarter, period.quarters)

    def end_of(self, span: Span) -> date:
        return self.end - timedelta(days=round(span.back * QUARTER_DAYS))

    def label(self, span: Span, end: date | None = None) -> str:
        """The span for people: "Q3 FY25"."""
        return fiscal_label(self.name(span, end))

    def name(self, span: Span, end: date | None = None) -> str:
        """The span as a figure keeps it: "Q3 2025", or a date where it has no fiscal name."""
        if self.dating is Dating.NONE:
            return {0: "the period reported", 4: "a year earlier"}.get(span.back, "another period")
        if self.dating is Dating.BY_NAME and span.quarters == 0 and self.quarter:
            return f"the end of {self.name(Span(span.back, self.latest.quarters))}"
        end = end or self.end_of(span)
        day = f"{end:%b} {end.day}, {end.year}"
        quarter = self.quarter_at(span.back)
        if span.quarters == 0:
            return day
        if self.transition and span.quarters == self.quarter:
            return f"{round(3 * self.transition / QUARTER_DAYS)} months to {day}"
        if quarter is None or self.transition or span.quarters not in (1, quarter):
            return f"{3 * span.quarters} months to {day}"
        year = self.year + ((self.quarter or 0) - span.back - 1) // 4
        return str(NamedPeriod(quarter, span.quarters, year))


def calendar_of(document: Document) -> Calendar | None:
    """Place a document in its fiscal year. None if it has no figures."""
    printed = [fact.period for fact in document.facts if fact.origin is not Origin.PROSE]
    periods = printed or [fact.period for fact in document.facts]
    if not periods:
        return None
    form = document.form or ""
    annual = form.startswith(("10-K", "20-F", "40-F"))
    quarterly = form.startswith("10-Q")
    flows = [period for period in periods if period.days >= QUARTER_DAYS - _QUARTER_SLACK]
    end = _latest_end(flows or periods, document.period_end, annual or quarterly)
    if annual and (days := _transition(flows, end, form)):
        quarters = min(round(days / QUARTER_DAYS), 3)
        return Calendar(end, quarters, end.year, False, document.dating, days)
    lengths = Counter(
        round(period.days / QUARTER_DAYS)
        for period in flows
        if abs((period.end - end).days) <= _YEAR_SLACK
    )
    common = {length for length, count in lengths.items() if count * 10 >= max(lengths.values())}
    annual = annual or (not quarterly and common == {4})
    quarter = 4 if annual else _quarter(document, common, quarterly)
    return Calendar(end, quarter, _fiscal_year(document, end, quarter), annual, document.dating)


def period_reported(document: Document) -> str | None:
    """The fiscal quarter or year that a document reports, named as its figures' periods are."""
    calendar = calendar_of(document)
    if calendar is None or calendar.quarter is None or calendar.dating is Dating.NONE:
        return None
    return calendar.name(calendar.latest)


def _transition(flows: list[Period], end: date, form: str) -> int:
    """The days from the old year end to the new, in an annual report of less than a year."""
    years = {period.end for period in flows if period.days >= 4 * QUARTER_DAYS - _YEAR_SLACK}
    short = Counter(p for p in flows if p.end == end and p.days < 4 * QUARTER_DAYS - _YEAR_SLACK)
    following = [p for p in short if p.start and p.start - timedelta(days=1) in years]
    if form.startswith("10-KT") and (following or end not in years):
        return max(following or short, key=short.__getitem__).days if short else 0
    return following[0].days if following and end not in years else 0


def _latest_end(periods: list[Period], stated: date | None, periodic: bool) -> date:
    ends = Counter(period.end for period in periods)
    if stated and periodic and any(abs((end - stated).days) <= _YEAR_SLACK for end in ends):
        return stated
    busiest = max(ends.values())
    return max(end for end, count in ends.items() if count >= _REPORTED_SHARE * busiest)


def _quarter(document: Document, lengths: set[int], quarterly: bool) -> int | None:
    for length in (3, 2):
        if length in lengths:
            return length
    stated = {"Q1": 1, "Q2": 2, "Q3": 3, "Q4": 4, "FY": 4}.get(document.fiscal_period or "")
    if 4 in lengths and not quarterly and stated is None:
        return 4
    # A whole 10-Q with no year to date is a first quarter's. An excerpt may have left that out.
    is_whole = any(fact.origin is Origin.XBRL for fact in document.facts) or any(
        section.kind is SectionKind.CASH_FLOW for section in document.sections
    )
    if stated and (stated > 1 or is_whole or not quarterly):
        return stated
    if quarterly and is_whole:
        return 1
    said = re.search(rf"(?i)({QUARTER_ORDINAL})[- ](?:fiscal )?quarter", document.text[:5000])
    return ORDINALS.get(said[1].lower()) if said else None


def _fiscal_year(document: Document, end: date, quarter: int | None) -> int:
    year_end = end + timedelta(days=round((4 - (quarter or 4)) * QUARTER_DAYS) - _YEAR_SLACK)
    is_its = document.fiscal_period in (None, "FY", f"Q{quarter}")
    if document.fiscal_year and is_its and abs(document.fiscal_year - year_end.year) <= 1:
        return document.fiscal_year
    if year_end.month > 2:
        return year_end.year
    # A year that ends in January is named after its start by retailers, and its end by others.
    named = re.search(rf"(?i)fiscal (?:year )?{year_end.year}\b", document.text)
    return year_end.year if named else year_end.year - 1
