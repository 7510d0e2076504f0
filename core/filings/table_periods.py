"""The period of each figure in a table, from its column, its row, or the words above."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from core.filings.anchors import Anchors
from core.filings.body import PrintedTable
from core.filings.document import Period, SectionKind
from core.filings.fiscal import Calendar, is_year_before, to_date
from core.filings.scales import without_scale
from core.filings.tables import Entry, Line
from core.filings.units import Timing, is_balance_item, timing
from core.filings.when import NEVER, Length, When, read_when

_CHANGE = re.compile(
    r"\b(?:changes?|chg|increases?|decreases?|incr|decr|inc(?=\.? ?/)|(?<=[/(])dec|variance|var|growth|(?:un)?fav(?:ou?rable)?|"
    r"better|difference)\b(?!\)?\.? (?:in|to|of) (?!\d))|\bb ?/ ?\(?w\b|\by ?[/o] ?y\b|\bq ?[/o] ?q\b|"
    r"year[ -](?:over|on)[ -]year|\bvs?\b\.?|\bversus\b|\bcompared\b|[Δ∆]",
    re.I,
)
_ON_THE_YEAR = re.compile(
    r"(?i)\by ?[/o] ?y\b|year[ -](?:over|on|ago|to[ -]y)|yr\.?[ -]to[ -]yr|(?:prior|last)[ -]year|\bpy\b"
)
_SEQUENTIAL = re.compile(r"(?i)\bq ?[/o] ?q\b|sequential|(?:prior|last|linked|over|previous)[ -]q")
_NOT_A_PERIOD = re.compile(
    r"(?i)\bdue\b|matur|expir|\bnotes?\b|\bbonds?\b|debentures|\bplans?\b|program|\bterm loan|"
    r"facility|\bact\b|series|%|through|thereafter|\bprior\b|acquisition|issued"
)
_BALANCE_ROW = re.compile(
    r"(?i)balance|outstanding|vested|exercisable|\b(?:at|as of|on)$|beginning|ending|reserve|accru"
)
_OPEN_ENDED = re.compile(r"(?i)(?:.* )?(?:prior|thereafter|beyond|earlier)")
_OF_CHANGES = re.compile(
    r"(?i)operating activities|changes? in|cash flow|impairment|charges|write-?"
)
_FLOWS = (SectionKind.INCOME_STATEMENT, SectionKind.CASH_FLOW)


@dataclass(slots=True)
class Column:
    when: When
    """With what the corner of the table adds."""
    words: str
    is_change: bool
    edge: Timing | None
    """Set if it holds opening or closing balances, whatever its rows are called."""
    left: float
    stack: int
    entries: list[Entry] = field(default_factory=list)
    period: Period | None = None
    """Of the rows that say nothing of their own."""


@lru_cache(maxsize=8192)
def read_label(label: str) -> tuple[str, When]:
    """A row's or a group's name without its period, and that period."""
    when = read_when(label)
    if not when.says_anything or len(label) > 160:
        return label, NEVER
    if len(when.rest) < 3:
        return label, when
    if _NOT_A_PERIOD.search(when.rest) and not when.rest.lower().startswith("balance"):
        return label, NEVER
    if when.days and (when.instant or when.lengths or _BALANCE_ROW.search(when.rest)):
        return label, when
    if when.days and not when.days[0].year and label[-1].isdigit():
        return label, when
    if when.is_dated and re.search(r"(?:19|20)\d\d$", label) and when.rest.count(" ") < 5:
        return (label if when.days else when.rest), when
    return label, when if when.is_dated and when.has_length else NEVER


def row_names(line: Line) -> tuple[str, str]:
    """The label and the group that a row's facts go by, without its period or its scale."""
    groups = []
    for group in line.groups:
        when = read_label(group)[1]
        groups.append(without_scale(group if when is NEVER else when.rest))
    corner = read_when(without_scale(line.corner)).rest
    groups = [name for name in (corner[:200], *groups) if len(name) > 1]
    label = without_scale(read_label(line.label)[0]) or "Total"
    return label, " › ".join(dict.fromkeys(groups))


class TablePeriods:
    def __init__(self, table: PrintedTable, calendar: Calendar, anchors: Anchors) -> None:
        self._table, self._calendar, self._anchors = table, calendar, anchors
        self._rows = [line for line in table.lines if line.entries]
        self._lead = self._read_lead()
        self.columns: dict[tuple[int, float], Column] = {}
        for line in self._rows:
            for entry in line.entries:
                if entry.amount:
                    if entry.column not in self.columns:
                        self.columns[entry.column] = _read_column(entry, line.corner)
                    self.columns[entry.column].entries.append(entry)
        self._rolls = any(
            timing(line.label) is Timing.OPENING or _opens_year(read_label(line.label)[1])
            for line in self._rows
        )
        self._by_words = self._vote()
        names = {*table.lead[:2], *(n for ln in self._rows for n in (ln.corner, *ln.groups))}
        self._as_of_and_for = any("as of and for" in name.lower() for name in names)
        names |= {line.label for line in self._rows} | {
            c.words for c in self.columns.values() if not c.is_change
        }
        self._of_changes = any(map(_OF_CHANGES.search, names))
        # From one date to the next across the page: December 31 | Additions | December 31.
        order = [bool(c.when.days) for c in sorted(self.columns.values(), key=lambda c: c.left)]
        self._rolls_across = len(order) > 2 and order[0] and order[-1] and not order[1]
        self._is_schedule = any(
            self._is_future(read_label(line.label)[1]) or line.label.lower() == "thereafter"
            for line in self._rows
        )
        self._resolve_columns()
        self._own = {id(line): self._own_when(line) for line in self._rows}
        self._between = self._roll_forward()

    def of(self, line: Line, entry: Entry) -> Period | None:
        column = self.columns[entry.column]
        own = self._own[id(line)]
        between = self._between.get(id(line))
        if self._is_schedule and not column.when.is_dated:
            # Payments to come are what is owed at the date given above.
            return column.period if column.period and not column.period.start else None
        if own is not NEVER and not (column.when.has_year and _is_only_a_year(own)):
            period = self._of_dated_row(line, own, column)
        else:
            period = between if between and not column.when.has_year else column.period
        kind = timing(line.label) or (timing(line.groups[-1]) if line.groups else None)
        edge = column.edge or kind
        if period is None or period.start is None:
            return None if edge is Timing.OPENING and not (own.days or column.when.days) else period
        if edge is Timing.OPENING:
            return Period(None, period.start - timedelta(days=1))
        if "verage" in line.label or any("verage" in group for group in line.groups):
            return period
        if edge is Timing.CLOSING and not (between and column.edge):
            return Period(None, period.end)
        return Period(None, period.end) if not between and self._is_stock(line, period) else period

    def _is_stock(self, line: Line, period: Period) -> bool:
        """A summary may set balances among the flows, under one heading."""
        if self._rolls and not self._as_of_and_for:
            return line.label.lower() == "cash and cash equivalents"
        if any("balance sheet" in group.lower() for group in line.groups):
            return True
        kind = timing(line.label)
        if kind is Timing.FLOW or self._table.kind in _FLOWS or self._of_changes:
            return False
        if is_balance_item(line.label):
            return True
        balance = {Period(None, period.end)}
        return any(
            entry.amount.number > (99 if kind and len(line.entries) < 4 else 999)
            and self._anchors.periods(entry.amount.number) == balance
            for entry in line.entries[:20]
            if entry.amount
        )

    def _is_future(self, when: When) -> bool:
        end = self._calendar.end
        return bool(end and _is_only_a_year(when) and when.years[0] > end.year + 1)

    def _read_lead(self) -> When:
        lead = NEVER
        for text in self._table.lead:
            when = read_when(text)
            if when.says_anything:
                lead = lead.within(when) if lead is not NEVER else when
                if lead.is_dated:
                    break
        return lead

    def _vote(self) -> Timing | None:
        """Whether the table as a whole is of balances or of flows, going by its words."""
        if self._table.kind is SectionKind.BALANCE_SHEET:
            return Timing.BALANCE
        if self._table.kind in _FLOWS:
            return Timing.FLOW
        if self._rolls:
            return Timing.FLOW
        kinds = [timing(line.label) for line in self._rows]
        kinds += [timing(group) for group in {g for line in self._rows for g in line.groups}]
        kinds += [timing(text) for text in self._table.lead[:1]] * 3
        kinds += [timing(words) for words in {column.words for column in self.columns.values()}] * 2
        balances, flows = kinds.count(Timing.BALANCE), kinds.count(Timing.FLOW)
        if max(balances, flows) <= 2 * min(balances, flows):
            return None
        return Timing.BALANCE if balances > flows else Timing.FLOW

    def _resolve_columns(self) -> None:
        stacks: dict[int, list[Column]] = {}
        for column in sorted(self.columns.values(), key=lambda column: column.left):
            stacks.setdefault(column.stack, []).append(column)
        for columns in stacks.values():
            levels = [column for column in columns if not column.is_change]
            dated = [column for column in levels if column.when.years or column.when.days]
            shared = _shared(dated)
            if any(_OPEN_ENDED.fullmatch(column.words) for column in levels):
                continue  # Years of origination or of maturity.
            for column in levels:
                if column.when.is_dated or not dated:
                    column.when = column.when.within(shared) if dated else column.when
                    column.period = self._resolve(column.when, column)
            self._follow_siblings(dated)
            for index, column in enumerate(columns):
                if column.is_change:
                    column.period = self._resolve_change(column, columns[:index][-40:], levels[:40])

    def _follow_siblings(self, columns: list[Column]) -> None:
        """A year that nothing explains is of the same kind as the years beside it."""
        months = {column.period.months for column in columns if column.period}
        if months in ({0}, {12}) and all(_is_only_a_year(column.when) for column in columns):
            for column in columns:
                if not column.period and (end := self._calendar.end_of(column.when)):
                    is_year = months == {12}
                    column.period = (
                        self._calendar.period(end, Length(12)) if is_year else Period(None, end)
                    )

    def _resolve(self, own: When, column: Column) -> Period | None:
        calendar, lead = self._calendar, self._lead
        if own.years and not own.days and calendar.names_years_by_their_start:
            lead = lead._replace(days=())
        if self._table.kind is SectionKind.BALANCE_SHEET:
            lead = lead._replace(lengths=(), quarters=(), to_date=False)
        when = own.within(lead)
        end, length = calendar.end_of(when), calendar.length_of(when)
        if end and own.has_length:
            return calendar.period(end, length) if length else None
        if end and self._rolls and calendar.annual and not length and not column.edge:
            return calendar.period(end, Length(12))
        if end and (own.instant or self._table.kind is SectionKind.BALANCE_SHEET):
            return Period(None, end)
        if end and own.days and (column.edge or calendar.closing(end) != end or self._rolls_across):
            return Period(None, calendar.closing(end))
        if not own.is_dated and not end:
            return None
        numbers = [entry.amount.number for entry in column.entries if entry.amount]
        years = [end.year] if end else [year + step for year in when.years[:1] for step in (0, 1)]
        known = self._anchors.period(numbers, years)
        if not end:
            return known if known and len(when.years) == 1 and not own.days else None
        known = known if known and known.end == end else None
        is_flow = self._by_words is Timing.FLOW
        if known and not (length and known.start) and (known.start or not is_flow):
            return known
        if when.instant and not (length and is_flow):
            return Period(None, end)
        if own.days and not (length and self._by_words is not Timing.BALANCE):
            # A date with no length of time beside it is nearly always that of a balance.
            flows = sum(timing(line.label) is Timing.FLOW for line in self._rows)
            if self._table.kind not in _FLOWS and not (is_flow and flows > len(self._rows) / 2):
                return Period(None, end)
        if length:
            return calendar.period(end, length)
        if when.has_length:
            return None
        if self._by_words is Timing.BALANCE:
            return Period(None, end)
        if is_flow and (calendar.annual or when.fiscal):
            doubtful = own.days and self._table.kind not in _FLOWS and len(self._rows) < 3
            return None if doubtful else calendar.period(end, Length(12))
        return None

    def _resolve_change(
        self, column: Column, before: list[Column], levels: list[Column]
    ) -> Period | None:
        """The later of the two periods compared, if they are a year apart."""
        # "Better (worse)" turns the sign over for costs, and not every cost is known for one.
        if _SEQUENTIAL.search(column.words) or re.search(
            r"(?i)better|fav|b ?/ ?\(?w", column.words
        ):
            return None
        when = column.when
        dated = [other.period for other in levels if other.period]
        if len(when.years) > 1 or len(when.days) > 1:
            ends = sorted(filter(None, map(self._calendar.end_of, _each(when.within(self._lead)))))
            if len(ends) != 2 or not is_year_before(*ends):
                return None
            later = max(_each(when), key=lambda one: (one.years, one.days), default=None)
            return later and self._like(later, column, dated)
        run: list[Column] = []
        for other in reversed(before):
            if other.is_change and run:
                break
            if not other.is_change and other.period:
                run.append(other)
        if run and run[0].words and run[0].words not in column.words and len(run) == 1:
            column.words = f"{run[0].words} {column.words}"
        if when.has_year:
            if re.search(r"(?i)\b(?:vs?|versus|from|over|to)\.?$", column.words):
                return None  # The period named is the earlier one.
            periods = [period] if (period := self._like(when, column, dated)) else []
        else:
            length = self._calendar.length_of(when)
            periods = [other.period for other in run if other.period]
            if length:
                periods = [period for period in periods or dated if period.months == length.months]
                periods = periods or [period for period in dated if period.months == length.months]
            if not levels:
                periods = [period] if (period := self._resolve(when, column)) else []
        if len({period.months for period in periods}) != 1:
            return None
        latest = max(periods, key=lambda period: period.end)
        if _ON_THE_YEAR.search(column.words) or (latest.months == 12 and len(set(periods)) <= 2):
            return latest
        earlier = {p.end for p in dated if p.months == latest.months and p.end < latest.end}
        return latest if len(earlier) == 1 and is_year_before(*earlier, latest.end) else None

    def _like(self, when: When, column: Column, dated: list[Period]) -> Period | None:
        """The period of the column of levels that these words name."""
        end = self._calendar.end_of(when.within(self._lead))
        length = self._calendar.length_of(when)
        same = {
            period
            for period in dated
            if (period.end == end if end else period.end.year in when.years)
            and (not length or period.months == length.months)
        }
        return same.pop() if len(same) == 1 else None if dated else self._resolve(when, column)

    def _own_when(self, line: Line) -> When:
        when = read_label(line.label)[1]
        for group in reversed(line.groups):
            outer = read_label(group)[1]
            if outer is not NEVER:
                when = (
                    outer
                    if when is NEVER
                    else when
                    if _is_balance(line, when)
                    else when.within(outer)
                )
        return when

    def _of_dated_row(self, line: Line, own: When, column: Column) -> Period | None:
        calendar = self._calendar
        if _is_balance(line, own) or (own.instant and own.days):
            day = self._day(own, column)
            return day and Period(None, day)
        if column.is_change:
            return None
        if own.is_dated and column.when.is_dated:
            # One may give the quarter and the other the year; two dates conflict.
            if own.has_year and column.when.has_year:
                return None
            if own.quarters or own.days:
                return self._resolve(own.within(column.when._replace(lengths=(), days=())), column)
        when = own.within(column.when)
        if column.edge and calendar.annual and _is_only_a_year(when):
            when = when._replace(lengths=(Length(12),))
        return self._resolve(when, Column(own, "", False, None, 0, 0, line.entries[:20]))

    def _day(self, own: When, column: Column | None) -> date | None:
        if len(own.days) != 1:
            return None
        day, period = own.days[0], column.period if column else None
        if day.year or own.years:
            found = to_date(day, own.years[0] if own.years else 0)
        elif period:
            found = to_date(day, period.end.year)
            if found and found > period.end:
                found = to_date(day, period.end.year - 1)
        else:
            return None
        return found and self._calendar.closing(found)

    def _roll_forward(self) -> dict[int, Period]:
        """The rows between two dated balances are what happened between those dates."""
        periods: dict[int, Period] = {}
        opened: date | None = None
        waiting: list[Line] = []
        for line in self._rows:
            own = read_label(line.label)[1]
            day = self._day(own, None) if _is_balance(line, own) else None
            if not day:
                waiting.append(line)
                continue
            if opened and 25 < (day - opened).days < 380:
                period = Period(opened + timedelta(days=1), day)
                periods |= {id(row): period for row in waiting}
            opened, waiting = day, []
        return periods


def _read_column(entry: Entry, corner: str) -> Column:
    heads = without_scale(" ".join(entry.heads))
    own = read_when(heads)
    is_change = bool(_CHANGE.search(heads))
    if (
        own.is_dated
        and _NOT_A_PERIOD.search(own.rest.replace("%", ""))
        and not own.days
        and (re.search(r"(?i)\bdue\b|matur|expir", own.rest))
    ):
        own = When(rest=heads)
    outer = read_when(corner)
    when = own.within(outer) if outer.says_anything else own
    words = heads if is_change and not own.rest else own.rest
    if is_change and (marked := _ON_THE_YEAR.search(heads) or _SEQUENTIAL.search(heads)):
        words = words if marked[0] in words else f"{words} {marked[0]}"
    edge = timing(own.rest) if timing(own.rest) in (Timing.OPENING, Timing.CLOSING) else None
    return Column(when, words, is_change, edge, entry.cell.left, entry.column[0])


def _shared(columns: list[Column]) -> When:
    """A heading meant for all the columns, though it is set over only some."""
    lengths = {column.when.lengths for column in columns} - {()}
    days = {column.when.days for column in columns} - {()}
    year_less = len(days) == 1 and not any(day.year for day in next(iter(days)))
    if any(column.when.instant for column in columns) or not year_less:
        return NEVER
    return When(lengths=lengths.pop() if len(lengths) == 1 else (), days=days.pop())


def _each(when: When) -> list[When]:
    if len(when.days) > 1 and all(day.year for day in when.days):
        return [when._replace(days=(day,), years=()) for day in when.days]
    days = tuple(day._replace(year=0) for day in when.days[:1])
    years = {*when.years, *(day.year for day in when.days)} - {0}
    return [when._replace(years=(year,), days=days) for year in sorted(years)]


def _opens_year(when: When) -> bool:
    return len(when.days) == 1 and when.days[0].day == 1 and not when.days[0].year


def _is_only_a_year(when: When) -> bool:
    return bool(when.years) and not (when.days or when.has_length)


def _is_balance(line: Line, when: When) -> bool:
    return bool(when.days) and not when.has_length and when is read_label(line.label)[1]
