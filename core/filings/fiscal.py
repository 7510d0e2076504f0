"""A company's calendar: from what a heading says to the days that it means."""

import re
from bisect import bisect_left
from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta

from core.filings.document import MONTH_DAYS, Period
from core.filings.words.when import TRANSITION, Day, Length, When
from core.text.months import MONTH
from core.text.numbers import QUARTER_ORDINAL

# Words of time that were not understood: "February" under "Quarter Ended".
_PART_OF_A_YEAR = re.compile(rf"(?i){MONTH}|{QUARTER_ORDINAL}")
_SHORTER = re.compile(r"(?i)quarter|months|weeks|\bhalf\b|\bQ[1-4]")
_LONGER = re.compile(
    r"(?i)(?:six|nine|twelve|\b6|\b9|\b12)[ -]months?|(?:twenty|thirty|fifty)\S*[ -]weeks?|"
    r"\b[2-5]\d[ -]weeks?|\bhalf\b|\bH[12]\b|year[ -]to[ -]date|\bYTD|full[ -]year|years? ended|"
    r"for the (?:fiscal )?year|\bannual\b|quarter and (?:fiscal|year|FY)"
)
_LONGEST_NOTE = 20_000
YEAR = Length(12)
_DAY = timedelta(days=1)
# A year of 52 or 53 weeks ends within a week of the same date; a 14th week adds a little.
_DRIFT = 9


def to_date(day: Day, year: int = 0) -> date | None:
    year = day.year or year
    if not (1900 <= year <= 2200 and 1 <= day.month <= 12):
        return None
    last = monthrange(year, day.month)[1]
    # "February 28 and 29" over two years prints one day for both.
    if day.day > last + (day.month == 2 and not day.year):
        return None
    return date(year, day.month, min(day.day or last, last))


def is_month_end(day: date) -> bool:
    return (day + _DAY).day == 1


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = monthrange(year, month + 1)[1]
    return date(year, month + 1, last if is_month_end(day) else min(day.day, last))


def is_year_before(earlier: date, later: date) -> bool:
    return abs((later - earlier).days - 365) <= _DRIFT


class Calendar:
    """Anchored on the period that a filing reports."""

    def __init__(
        self,
        end: date | None,
        fiscal_year: int | None,
        quarter: int | None,
        known_ends: Iterable[date] = (),
        annual: bool = False,
        transition: Length | None = None,
    ) -> None:
        self._transition = transition
        self.end, self.fiscal_year, self.quarter, self.annual = end, fiscal_year, quarter, annual
        self._known = sorted({*known_ends, *filter(None, [end])})
        self._in_weeks = end is not None and (
            not is_month_end(end)
            or any(
                day.weekday() == end.weekday()
                and is_year_before(day, end)
                and not is_month_end(day)
                for day in self._known
            )
        )
        self._periods: dict[tuple[date, Length], Period] = {}

    @property
    def names_years_by_their_start(self) -> bool:
        """True for a retailer whose "2024" ends early in 2025."""
        year_end = self.quarter_end(self.fiscal_year or 0, 4)
        return year_end is not None and year_end.year != self.fiscal_year

    def quarter_end(self, fiscal_year: int, quarter: int) -> date | None:
        if not (self.end and self.fiscal_year and self.quarter and 1 <= quarter <= 4):
            return None
        quarters = 4 * (fiscal_year - self.fiscal_year) + quarter - self.quarter
        return self.moved(self.end, 3 * quarters) if abs(quarters) < 200 else None

    def moved(self, end: date, months: int) -> date:
        """The end of the period that ends so many months after, or before, another."""
        if not self._in_weeks and is_month_end(end):
            return add_months(end, months)
        near = end + timedelta(weeks=round(months * MONTH_DAYS / 7))
        return self._snap(near, end.weekday()) or near

    def _snap(self, near: date, weekday: int | None = None) -> date | None:
        first = bisect_left(self._known, near - timedelta(days=_DRIFT))
        close = [
            day
            for day in self._known[first : first + 20]
            if (day - near).days <= _DRIFT
            and (weekday in (None, day.weekday()) or is_month_end(day))
        ]
        return min(close, key=lambda d: (d.weekday() != weekday, abs(d - near)), default=None)

    def end_of(self, when: When) -> date | None:
        """The last day of the period, if the words name exactly one."""
        if len(when.days) > 1 or len(when.years) > 1 or len(when.quarters) > 1:
            return None
        year = when.years[0] if when.years else 0
        if when.days:
            day = when.days[0]
            # A year under a date is that date's fiscal year, or else a vintage or a maturity.
            if day.year and year and year != day.year and not (when.fiscal or when.quarters):
                return None
            end = to_date(day, year)
            if end and not day.day and self._in_weeks:
                return self._snap(end) or end
            return end
        if not year or _PART_OF_A_YEAR.fullmatch(when.rest):
            return None
        if when.quarters:
            return self.quarter_end(year, when.quarters[0])
        months = when.lengths[0].months if when.lengths else 0
        if months == 3 and self.end and not self.quarter and not when.to_date:
            return self.moved(self.end, 12 * (year - self.end.year))
        if when.to_date or 0 < months < 12:
            if months in (0, 3) or months == 3 * (self.quarter or 0):
                return self.quarter_end(year, self.quarter or 0)
            return None
        if months == 12 or when.fiscal or self.quarter == 4:
            return self.quarter_end(year, 4)
        return None

    def length_of(self, when: When) -> Length | None:
        if len(when.lengths) > 1 or len(when.quarters) > 1:
            return None
        if when.lengths == (TRANSITION,):
            return self._transition
        if when.to_date and not (when.lengths and when.lengths[0].months > 3):
            quarter = when.quarters[0] if when.quarters else self.quarter
            return Length(3 * quarter) if quarter else None
        if when.lengths:
            return when.lengths[0] if 0 < when.lengths[0].months <= 12 else None
        return Length(3) if when.quarters else None

    @property
    def length(self) -> Length:
        """The length of the period reported."""
        return self._transition or (YEAR if self.annual else Length(3))

    def has_passed(self, day: date) -> bool:
        """What ends after the period reported is a plan or a forecast."""
        return self.end is None or (day - self.end).days <= _DRIFT

    def period(self, end: date, length: Length | None) -> Period:
        if length is None:
            return Period(None, end)
        period = self._periods.get((end, length))
        if period is None:
            weeks = timedelta(weeks=length.weeks)
            before = end - weeks if weeks else self.moved(end, -length.months)
            period = self._periods[end, length] = Period(before + _DAY, end)
        return period

    def closing(self, day: date) -> date:
        """An opening balance at January 1 is the closing one of December 31."""
        if self._in_weeks and self.end:
            weekday = self.end.weekday()
            opens = (day - _DAY).weekday() == weekday or (day.day == 1 and day.weekday() != weekday)
        else:
            opens = day.day == 1
        return day - _DAY if opens else day


def only_period_until(text: str, calendar: Calendar) -> int:
    """How far into a release or a note there is only one period that a figure could be of."""
    if calendar.end is None or (len(text) > _LONGEST_NOTE and (calendar.annual or "Item " in text)):
        return 0
    other = (_SHORTER if calendar.annual else _LONGER).search(text, 0, _LONGEST_NOTE)
    return other.start() if other else min(len(text), _LONGEST_NOTE)
