"""When a company is likely to report next, going only by when it has reported before."""

from collections.abc import Iterable
from datetime import date, timedelta

_YEAR = timedelta(weeks=52)  # Companies keep to a weekday.
_SAME_RESULTS = timedelta(days=55)
"""A 10-Q or a 10-K this soon after a release repeats it."""


def next_results(reported: Iterable[date], today: date) -> date | None:
    """An estimate: 52 weeks after last year's or, with less than a year known, the last gap on."""
    days: list[date] = []
    for day in sorted(reported):
        if not days or day - days[-1] > _SAME_RESULTS:
            days.append(day)
    if len(days) < 2:
        return None
    guesses = [day + _YEAR for day in days if day + _YEAR - days[-1] > _SAME_RESULTS]
    if days[-1] - days[0] < _YEAR / 2 + _SAME_RESULTS:
        guesses.append(days[-1] + (days[-1] - days[-2]))
    return min((day for day in guesses if day >= today), default=None)
