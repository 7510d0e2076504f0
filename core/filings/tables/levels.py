"""The period of a column of levels, from its headings, the words above, and what it repeats."""

import re
from datetime import date
from functools import cached_property

from core.filings.body import PrintedTable
from core.filings.document import Period, SectionKind
from core.filings.fiscal import YEAR, Calendar
from core.filings.tables.anchors import Anchors, Printed
from core.filings.tables.columns import Column
from core.filings.tables.labels import read_label
from core.filings.words.measures import Timing, timing
from core.filings.words.when import NEVER, Length, When, read_when

FLOW_STATEMENTS = (SectionKind.INCOME_STATEMENT, SectionKind.CASH_FLOW)
_OPEN_ENDED = re.compile(r"(?i)(?:.* )?(?:prior|thereafter|beyond|earlier)")


class Levels:
    def __init__(
        self, table: PrintedTable, columns: list[Column], calendar: Calendar, anchors: Anchors
    ) -> None:
        self.calendar = calendar
        self._table, self._columns, self._anchors = table, columns, anchors
        self._rows = table.rows

    @cached_property
    def lead(self) -> When:
        """What the lines above the table say of time."""
        lead = NEVER
        for when in map(read_when, self._table.lead):
            if when.says_anything:
                lead = when if lead is NEVER else lead.within(when)
                if lead.is_dated:
                    break
        if self._table.length and not lead.says_anything and self._by_words is Timing.FLOW:
            return When(lengths=(self._table.length,))
        return lead

    @cached_property
    def rolls_down(self) -> bool:
        """Whether it goes from an opening balance to a closing one, row by row."""
        return any(
            timing(line.label) is Timing.OPENING or _opens_year(read_label(line.label)[1])
            for line in self._rows
        )

    @cached_property
    def _rolls_across(self) -> bool:
        """December 31 | Additions | December 31."""
        dated = [bool(column.when.days) for column in self._columns]
        return len(dated) > 2 and dated[0] and dated[-1] and not dated[1]

    @cached_property
    def _by_words(self) -> Timing | None:
        """Whether the table as a whole is of balances or of flows."""
        if self._table.kind is SectionKind.BALANCE_SHEET:
            return Timing.BALANCE
        if self._table.kind in FLOW_STATEMENTS or self.rolls_down:
            return Timing.FLOW
        groups = {group for line in self._rows for group in line.groups}
        # The introduction and the columns speak of the whole table, so they count for more.
        words = [*self._table.lead[:1] * 3, *[*{column.words for column in self._columns}] * 2]
        kinds = [*map(timing, [*(line.label for line in self._rows), *groups, *words])]
        balances = kinds.count(Timing.BALANCE) + kinds.count(Timing.CLOSING)
        flows = kinds.count(Timing.FLOW)
        if max(balances, flows) <= 2 * min(balances, flows):
            return None
        return Timing.BALANCE if balances > flows else Timing.FLOW

    @cached_property
    def _is_all_flows(self) -> bool:
        flows = sum(timing(line.label) is Timing.FLOW for line in self._rows)
        return self._table.kind in FLOW_STATEMENTS or (
            self._by_words is Timing.FLOW and flows > max(2, len(self._rows) / 2)
        )

    def settle(self, columns: list[Column]) -> None:
        """Give their periods to the columns under one set of headings."""
        if any(_OPEN_ENDED.fullmatch(column.words) for column in columns):
            return  # Its years are those of origination or of maturity.
        dated = [column for column in columns if column.when.years or column.when.days]
        shared = _shared(dated)
        for column in columns:
            if column.when.is_dated or not dated:
                column.when = column.when.within(shared) if dated else column.when
                column.period = self.resolve(column.when, column.figures, column.edge)
        # A year that nothing explains is of the same kind as the years beside it.
        months = {column.period.months for column in dated if column.period}
        if months == {0, 12} and len({column.words for column in dated}) == 1:
            for column in dated:
                if column.when.is_only_a_year:
                    column.period = None  # They cannot be of two kinds, so the signs mislead.
        elif months in ({0}, {12}) and all(column.when.is_only_a_year for column in dated):
            for column in dated:
                if not column.period and (end := self.calendar.end_of(column.when)):
                    column.period = self.calendar.period(end, YEAR if months == {12} else None)

    def resolve(self, own: When, figures: list[Printed], edge: Timing | None) -> Period | None:
        calendar, lead = self.calendar, self.lead
        is_balance_sheet = self._table.kind is SectionKind.BALANCE_SHEET
        if own.years and not own.days and calendar.names_years_by_their_start:
            lead = lead._replace(days=())
        if is_balance_sheet:
            lead = lead._replace(lengths=(), quarters=(), to_date=False)
        when = own.within(lead)
        end, length = calendar.end_of(when), calendar.length_of(when)
        if not end:
            if len(own.years) != 1 or own.days or own.quarters:
                return None
            known = self._anchors.period(figures, [own.years[0], own.years[0] + 1])
            return known if known and (not length or known.months == length.months) else None
        if own.has_length:
            return length and calendar.period(end, length)
        if self.rolls_down and calendar.annual and not length and not edge:
            return calendar.period(end, YEAR)
        if own.instant or is_balance_sheet:
            return Period(None, end)
        if own.days and (edge or calendar.closing(end) != end or self._rolls_across):
            return Period(None, calendar.closing(end))
        known = self._anchors.period(figures, [end.year])
        if known and (known.end == end or (own.is_only_a_year and known.start and length)):
            # Under a bare year, the figures themselves outweigh a sentence above the table.
            if known.start and (not length or own.is_only_a_year):
                return known
            if not known.start and self._by_words is not Timing.FLOW:
                return known
        return self._by_wording(own, when, end, length)

    def _by_wording(self, own: When, when: When, end: date, length: Length | None) -> Period | None:
        calendar, is_flow = self.calendar, self._by_words is Timing.FLOW
        if when.instant and not (length and is_flow):
            return Period(None, end)
        # A date with no length of time beside it is nearly always that of a balance.
        if own.days and not (length and is_flow) and not self._is_all_flows:
            return Period(None, end)
        if when.has_length:
            # An annual report's bare years are whole ones, whatever a sentence above mentions.
            if calendar.annual and own.is_only_a_year and (not length or length.months < 12):
                return None
            return length and calendar.period(end, length)
        if self._by_words is Timing.BALANCE:
            return Period(None, end)
        return calendar.period(end, YEAR) if is_flow and (calendar.annual or when.fiscal) else None


def _shared(columns: list[Column]) -> When:
    """A heading meant for all the columns, though it is set over only some."""
    lengths = {column.when.lengths for column in columns} - {()}
    days = {column.when.days for column in columns} - {()}
    if len(days) != 1 or any(column.when.instant for column in columns):
        return NEVER
    if any(day.year for day in min(days)):
        return NEVER
    return When(lengths=lengths.pop() if len(lengths) == 1 else (), days=days.pop())


def _opens_year(when: When) -> bool:
    return len(when.days) == 1 and when.days[0].day == 1 and not when.has_year
