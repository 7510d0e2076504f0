"""A question's periods, placed in a company's fiscal calendar."""

from datetime import date, timedelta

from core.claims.question_periods import When
from core.figures.spans import Calendar, Span
from core.figures.undecided import Missing

MOST_PERIODS = 20
# A quarter of 13 weeks may end a few days into the month after the one that it is named for.
_SPILL = timedelta(days=10)


def spans_of(when: When, calendar: Calendar, usual: Span) -> list[Span]:
    """Oldest first. `usual` is the figure's latest period. Raises Missing if there are none."""
    return [span.earlier(when.back) for span in _before_stepping_back(when, calendar, usual)]


def _before_stepping_back(when: When, calendar: Calendar, usual: Span) -> list[Span]:
    if when.function:
        return [calendar.year_to_date() if when.function == "ytd" else Span(0, 4)]
    if when.month:
        return [_ending_in(when, calendar)]
    if when.first:
        return _run(when, calendar)
    if when.is_this_year:
        to_date = calendar.year_to_date()
        return [Span(n, 1) for n in reversed(range(to_date.quarters))] if when.step else [to_date]
    if when.quarters is None and when.count == 1:
        return [usual]
    length = when.quarters or (4 if calendar.annual else 1)
    if length == 4 and calendar.quarter is None:
        raise Missing("Its reports do not say when its fiscal year ends.")
    latest = (calendar.quarter or 0) % 4 if length == 4 else 0
    step = when.step or length
    return [Span(latest + back, step) for back in reversed(range(0, length * when.count, step))]


def _run(when: When, calendar: Calendar) -> list[Span]:
    assert when.first
    first, last = calendar.named(when.first), calendar.named(when.last or when.first)
    if first is None or last is None:
        raise Missing("Its reports do not say which fiscal period they cover.")
    # "Q4", asked in the second quarter, is the last one that was reported.
    if when.first.year is None and first.back < 0 and not when.back:
        first = first.earlier(4)
        last = last.earlier(4) if last.back < 0 else last
    if when.first == when.last and when.quarters in (None, 4):
        return [first]
    step = min(when.quarters or 4, first.quarters, last.quarters)
    oldest, newest = first.back + first.quarters - step, last.back if when.last else 0
    if oldest < newest:
        raise Missing("It is still to come, or ends before it begins.")
    return [Span(back, step) for back in range(oldest, newest - 1, -step)]


def _ending_in(when: When, calendar: Calendar) -> Span:
    assert when.month
    years = [when.year] if when.year else [calendar.end.year, calendar.end.year - 1]
    for year in years:
        back = calendar.quarters_since(date(year, when.month, 28))
        end = calendar.end_of(Span(back, 1))
        if when.month in (end.month, (end - _SPILL).month) and (back >= 0 or when.year):
            return Span(back, when.quarters or 1)
    raise Missing("None of its fiscal quarters ends in that month.")
