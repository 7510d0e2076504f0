"""The period of each figure in a table: its column's, unless its row says otherwise."""

import re
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby

from core.filings.body import PrintedTable
from core.filings.document import Period, SectionKind
from core.filings.fiscal import YEAR, Calendar, to_date
from core.filings.tables.anchors import Anchors
from core.filings.tables.changes import settle_changes
from core.filings.tables.columns import Column
from core.filings.tables.labels import read_label
from core.filings.tables.levels import FLOW_STATEMENTS, Levels
from core.filings.tables.lines import Line
from core.filings.words.measures import BALANCE_ITEM, FLOW_ITEM, Timing, timing
from core.filings.words.when import NEVER, When

_OF_CHANGES = re.compile(r"(?i)operating activities|changes? in|cash flow|impairment|charges|write")
_DAY = timedelta(days=1)


class TablePeriods:
    def __init__(
        self, table: PrintedTable, columns: list[Column], calendar: Calendar, anchors: Anchors
    ) -> None:
        self._table, self._columns = table, columns
        self._calendar, self._anchors = calendar, anchors
        self._levels = Levels(table, columns, calendar, anchors)
        for _, group in groupby(columns, key=lambda column: column.stack):
            stack = list(group)
            self._levels.settle([column for column in stack if not column.is_change])
            settle_changes(stack, self._levels)

    def of(self, line: Line, column: Column) -> Period | None:
        own = _own_period(line)
        between = self._between.get(id(line))
        if not column.when.is_dated and self._is_schedule:
            # Payments to come are what is owed at the date given above.
            return column.period if column.period and not column.period.start else None
        if own is not NEVER and not (column.when.has_year and own.is_only_a_year):
            period = self._of_dated_row(line, own, column)
        else:
            period = between if between and not column.when.has_year else column.period
        if period is None:
            return self._by_name(line, column) if own is NEVER else None
        kinds = (column.edge, timing(line.label), *map(timing, line.groups[-1:]))
        kind = next((one for one in kinds if one in (Timing.OPENING, Timing.CLOSING)), None)
        if kinds[1] is Timing.FLOW and not column.edge:
            kind = None
        if period.start is None:
            if kind is Timing.OPENING and not (own.days or column.when.days):
                return None
            return period if own.days else self._unless_flow(line, column, period)
        if kind is Timing.OPENING:
            return Period(None, period.start - _DAY)
        if any("average" in name.lower() for name in (line.label, *line.groups, column.words)):
            return period
        if kind is Timing.CLOSING and not (between and column.edge):
            return Period(None, period.end)
        return Period(None, period.end) if not between and self._is_stock(line, period) else period

    def _by_name(self, line: Line, column: Column) -> Period | None:
        """Under a bare year that nothing explains, the best-known lines explain themselves."""
        is_bare_year = column.when.is_only_a_year and not (column.is_change or column.words)
        if not (is_bare_year and self._calendar.annual):
            return None
        end = None if self._levels.lead.has_length else self._calendar.end_of(column.when)
        if end and FLOW_ITEM.match(line.label):
            return self._calendar.period(end, YEAR)
        return Period(None, end) if end and timing(line.label) is Timing.CLOSING else None

    def _unless_flow(self, line: Line, column: Column, balance: Period) -> Period | None:
        """Selected data has revenue and total assets under the same bare years."""
        if self._table.kind is SectionKind.BALANCE_SHEET or column.edge or self._is_schedule:
            return balance
        known = self._known(line, balance.end)
        if known and known.start:
            return known
        if not FLOW_ITEM.match(line.label):
            return balance
        is_year = (
            self._calendar.annual and balance.end.month == (self._calendar.end or date.min).month
        )
        return self._calendar.period(balance.end, YEAR) if is_year else None

    def _is_stock(self, line: Line, period: Period) -> bool:
        """A summary may set balances among the flows, under one heading."""
        if self._levels.rolls_down and "as of and for" not in self._names:
            return bool(
                BALANCE_ITEM.match(line.label) and re.search(r"(?i)equity|cash", line.label)
            )
        if any("balance sheet" in group.lower() for group in line.groups):
            return True
        if timing(line.label) is Timing.FLOW or self._table.kind in FLOW_STATEMENTS:
            return False
        if BALANCE_ITEM.match(line.label) and not self._is_of_changes:
            return True
        return self._known(line, period.end) == Period(None, period.end)

    def _known(self, line: Line, end: date) -> Period | None:
        """The period that this same line has in a table already read."""
        figures = [(line.label, amount.number) for amount in line.amounts]
        known = self._anchors.period(figures, [end.year], same_label=True)
        return known if known and known.end == end else None

    @cached_property
    def _names(self) -> str:
        """All the words in and above the table, but for those of columns of changes."""
        names = {name for row in self._table.rows for name in (row.corner, row.label, *row.groups)}
        words = {column.words for column in self._columns if not column.is_change}
        return "\n".join([*self._table.lead[:2], *names, *words]).lower()

    @cached_property
    def _is_of_changes(self) -> bool:
        return _OF_CHANGES.search(self._names) is not None

    @cached_property
    def _is_schedule(self) -> bool:
        """Whether its rows are years to come."""
        horizon = (self._calendar.end or date.max).year + 1
        return any(
            line.label.lower() == "thereafter"
            or ((when := read_label(line.label)[1]).is_only_a_year and when.years[0] > horizon)
            for line in self._table.rows
        )

    def _of_dated_row(self, line: Line, own: When, column: Column) -> Period | None:
        if _is_balance(line) or (own.instant and own.days):
            day = self._day(own, column.period)
            return Period(None, day) if day else None
        if own.has_year and column.when.has_year:
            return None
        outer = column.when
        if outer.has_year and (own.quarters or own.days):
            # The row gives the quarter, and the column only the year.
            years = outer.years or tuple(day.year for day in outer.days)
            outer = When(years=years, instant=outer.instant)
        when = own.within(outer)
        if column.edge and self._calendar.annual and when.is_only_a_year:
            when = when._replace(lengths=(YEAR,))
        if column.is_change and not re.search(r"(?i)growth|year|y/?o?y", column.words):
            return None
        figures = [(line.label, amount.number) for amount in line.amounts]
        return self._levels.resolve(when, figures, column.edge if not when.has_length else None)

    def _day(self, own: When, within: Period | None) -> date | None:
        """The date of a balance; "January 1" is in the year of its column."""
        if len(own.days) != 1:
            return None
        if own.has_year:
            day = to_date(own.days[0], own.years[0] if own.years else 0)
        elif within:
            day = to_date(own.days[0], within.end.year)
            day = to_date(own.days[0], within.end.year - 1) if day and day > within.end else day
        else:
            return None
        return day and self._calendar.closing(day)

    @cached_property
    def _between(self) -> dict[int, Period]:
        """The rows between two dated balances are what happened between those dates."""
        periods: dict[int, Period] = {}
        opened: date | None = None
        waiting: list[Line] = []
        for line in self._table.rows:
            day = self._day(read_label(line.label)[1], None) if _is_balance(line) else None
            if not day:
                waiting.append(line)
                continue
            if opened and 25 < (day - opened).days < 380:
                periods |= dict.fromkeys(map(id, waiting), Period(opened + _DAY, day))
            opened, waiting = day, []
        return periods


def _own_period(line: Line) -> When:
    when = read_label(line.label)[1]
    for group in reversed(line.groups) if not _is_balance(line) else ():
        outer = read_label(group)[1]
        if outer is not NEVER:
            when = outer if when is NEVER else when.within(outer)
    return when


def _is_balance(line: Line) -> bool:
    when = read_label(line.label)[1]
    return bool(when.days) and not when.has_length
