"""The period of a column of changes: the later of two, if they are a year apart."""

import re

from core.filings.document import Period
from core.filings.fiscal import is_year_before
from core.filings.tables.columns import ON_THE_YEAR, SEQUENTIAL, Column
from core.filings.tables.levels import Levels
from core.filings.words.when import When

# "Better (worse)" turns the sign over for costs, and not every cost is known for one.
_BY_BENEFIT = re.compile(r"(?i)better|fav|b ?/ ?\(?w")
_COMPARES = re.compile(r"(?i) ?\b(?:vs?\b\.?|versus|(?:as )?compared (?:to|with))")
_NAMES_THE_BASE = re.compile(r"(?i)\b(?:vs?|versus|from|over|to|with)\.?$")


def settle_changes(columns: list[Column], levels: Levels) -> None:
    """Give their periods to the changes among the columns under one set of headings."""
    dated = [column.period for column in columns if not column.is_change and column.period]
    run: list[Column] = []
    for index, column in enumerate(columns):
        if not column.is_change:
            run = [] if index and columns[index - 1].is_change else run
            run += [column] if column.period else []
        elif not (SEQUENTIAL.search(column.words) or _BY_BENEFIT.search(column.words)):
            column.period = _period(column, run, dated, levels)
            if not column.period and _is_older(column, dated):
                # An older year's heading has run into a change's. What follows is of that year.
                run = []
            # "Net sales | % Change | Earnings | % Change": each is of the column before it.
            if len(run) == 1 and run[0].words not in column.words and not run[0].only_percent:
                column.words = f"{run[0].words} {column.words}"


def _is_older(column: Column, dated: list[Period]) -> bool:
    years = column.when.years
    return bool(years) and all(max(years) < period.end.year for period in dated)


def _period(
    column: Column, run: list[Column], dated: list[Period], levels: Levels
) -> Period | None:
    """`run` is the columns of levels just before it."""
    if column.has_signs and not dated:
        return None  # Sums with no levels beside them are likely levels, under a title with "vs."
    when = column.when if column.when.has_year or dated else column.when.within(levels.lead)
    compared = _each(when)
    if len(compared) > 1:
        ends = [levels.calendar.end_of(one.within(levels.lead)) for one in compared]
        years = [one.years[0] if one.years else one.days[0].year for one in compared]
        is_yearly = (
            is_year_before(ends[0], ends[1]) if ends[0] and ends[1] else years[1] == years[0] + 1
        )
        if len(compared) > 2 or len(when.quarters) > 1 or not is_yearly:
            return None
        column.words = _COMPARES.sub("", column.words).strip() or "Change"
        return _named(compared[1], column, dated, levels)
    if column.when.has_year and _NAMES_THE_BASE.search(column.words):
        return _after_base(column, dated, levels)
    if when.has_year or not dated:
        periods = [period] if (period := _named(when, column, dated, levels)) else []
    else:
        periods = [other.period for other in run if other.period]
        if length := levels.calendar.length_of(when):
            periods = [period for period in periods if period.months == length.months] or [
                period for period in dated if period.months == length.months
            ]
    if len({period.months for period in periods}) != 1:
        return None
    latest = max(periods, key=lambda period: period.end)
    if ON_THE_YEAR.search(column.words) or (latest.months == 12 and len(set(periods)) <= 2):
        return latest
    earlier = {p.end for p in dated if p.months == latest.months and p.end < latest.end}
    if not earlier and latest.start and re.search(r"(?i)\bgrowth\b", column.words):
        return latest
    return latest if len(earlier) == 1 and is_year_before(min(earlier), latest.end) else None


def _after_base(column: Column, dated: list[Period], levels: Levels) -> Period | None:
    """ "Change from 2Q24" names the earlier period."""
    base = _named(column.when, column, dated, levels) if dated else None
    later = {
        p for p in dated if base and p.months == base.months and is_year_before(base.end, p.end)
    }
    return later.pop() if len(later) == 1 else None


def _named(when: When, column: Column, dated: list[Period], levels: Levels) -> Period | None:
    """The period of the column of levels that these words name."""
    if not dated:
        period = levels.resolve(when, column.figures, None)
        return period if period and period.start else None
    end = levels.calendar.end_of(when.within(levels.lead))
    length = levels.calendar.length_of(when)
    same = {
        period
        for period in dated
        if (period.end == end if end else period.end.year in when.years)
        and (not length or period.months == length.months)
    }
    return same.pop() if len(same) == 1 else None


def _each(when: When) -> list[When]:
    """The periods of "2025 vs. 2024", earlier first."""
    if len(when.days) > 1 and all(day.year for day in when.days):
        return [when._replace(days=(day,), years=()) for day in sorted(when.days)]
    days = tuple(day._replace(year=0) for day in when.days)
    years = {*when.years, *(day.year for day in when.days)} - {0}
    return [when._replace(years=(year,), days=days) for year in sorted(years)]
