"""A company's history, and any figure's series of cited points in it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TypeVar, overload

from core.figures.checks import citations_of, compared, comparisons, figure_of, meaning, on_latest
from core.figures.evaluate import Evaluator
from core.figures.figure import Figure
from core.figures.items import Trail, title_of
from core.figures.ledger import Ledger
from core.figures.spans import Calendar, Span
from core.figures.undecided import Missing, Undecided, Unnamed
from core.figures.values import Value
from core.filings.citation import Citation
from core.filings.document import Dating, Document, Period
from core.filings.fiscal import add_months
from core.formulas import tree
from core.formulas.tree import Call, Comparison, Node
from core.history.basis import differ, is_recast, same_shares
from core.history.reports import Report

CHARTED = 12
"""How many of a series' latest points a chart or a memo shows."""
RATES = ("percent", "points")
"""The units in which a quarter can be compared with a year."""

# How many quarters behind a report its comparative columns reach.
_COMPARATIVES = 12
_YEAR = 4
_DAY = timedelta(days=1)
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Point:
    figure: Figure
    """The line (as a formula), its value and its unit, and how they are shown."""
    period: Period
    quarters: int
    """The period's length. A balance has 0."""
    citations: tuple[Citation, ...]
    public: date | None
    """The day by which all that it cites had been filed, if that is known."""
    derived: bool = False
    """Whether it rests on a quarter that nobody printed, as a fourth quarter does."""


class History(Sequence[Document]):
    """A company's documents, newest first. A slice is the history as it stood earlier.

    Reading it opens files, so use it from a worker thread.
    """

    def __init__(self, reports: Sequence[Report], missing: str | None = None) -> None:
        self.reports = reports
        self.missing = missing
        """Why the SEC's data on the company is absent or old, and what to do about it."""

    @classmethod
    def from_documents(cls, documents: Sequence[Document]) -> "History":
        def report(document: Document) -> Report:
            return Report(lambda: document, document.period_end)

        return cls([report(document) for document in documents])

    def __len__(self) -> int:
        return len(self.reports)

    @overload
    def __getitem__(self, place: int) -> Document: ...
    @overload
    def __getitem__(self, place: slice) -> "History": ...
    def __getitem__(self, place: int | slice) -> "Document | History":
        if isinstance(place, slice):
            return History(self.reports[place], self.missing)
        return self.reports[place].document

    def newest(self, read: "Callable[[History], _T]", *, recent: bool = False) -> _T:
        """What `read` gives on the history from the newest document that has what it needs.

        `read` passes over a document by raising Missing or Unnamed. If it passes over all, the
        first of those is raised. With `recent`, only the last year's documents are tried.
        """
        latest = max((one.period_end for one in self.reports if one.period_end), default=date.min)
        failures: list[Undecided] = []
        for place, report in enumerate(self.reports):
            if recent and report.period_end and (latest - report.period_end).days >= 360:
                continue
            try:
                return read(self[place:])
            except (Missing, Unnamed) as failure:
                failures.append(failure)
        raise failures[0] if failures else Missing("No figures could be read.")

    def trusted_on(self, formula: Node) -> "History":
        """Without the SEC's data, if that disagrees on these lines with the filing it is from.

        The data may have a total where the statements print the current part, or a gross figure
        where they print a net one. Together they would show a jump that never happened.
        """
        both = ((one.ledger, one.data.ledger) for one in self.reports if one.data)
        printed, data = next(both, (None, None))
        if printed and data and differ(printed, data, tree.items(formula)):
            return History([one for one in self.reports if one.ledger and not one.ledger.is_data])
        return self

    def of(
        self, formula: Node, length: int | None = None, *, last: int | None = None
    ) -> list[Point]:
        """A figure's points for periods of `length` quarters, oldest first; or the `last` few.

        Of a test, it is the figure that is tested, in the threshold's unit. The length is by
        default the one that a check would judge. A rate that has a single such point, and more
        than one year, is given by the year.
        """
        subject = next(comparisons(formula)) if tree.is_condition(formula) else formula
        try:
            series = self.trusted_on(subject).newest(lambda history: _Series(history, subject))
        except (Undecided, ArithmeticError):
            return []
        points = series.points(length, last)
        if length is None and len(points) == 1 and _is_yearly_too(subject, points[0]):
            return max(points, series.points(_YEAR, last), key=len)
        return points


@dataclass(frozen=True)
class _Reading:
    value: Value
    trail: Trail
    ledger: Ledger
    """That of the report from whose latest period the value's span is counted."""


class _Series:
    """One figure in a history whose first document gives it. Raises Undecided if it does not."""

    def __init__(self, history: History, subject: Node) -> None:
        if (ledger := history.reports[0].ledger) is None:
            raise Missing("No figures could be read.")
        value, evaluator, span = on_latest(
            subject, ledger, history[1:], lambda each, span: _value(subject, each, span)
        )
        self._history = history
        self._ledger = ledger
        self._subject = _in_any_period(subject)
        self._unit = value.unit
        self._lines = _chosen_lines(evaluator.trail)
        # They differ for a balance, and for a formula such as `ttm` that has a length of its own.
        self._length = value.span.quarters if value.span else span.quarters
        self._asked = span.quarters if self._subject == subject else self._length or 1

    def points(self, length: int | None, last: int | None) -> list[Point]:
        """The latest report to print a period gives it. Only a gap is filled from several."""
        asked, length = length or self._asked, self._length and (length or self._length)
        found: dict[int, _Reading] = {}
        used: list[tuple[int, Ledger, int]] = []
        for place, ledger, age in self._ledgers():
            if last and sum(each < age for each in found) >= last:
                break
            used.append((place, ledger, age))
            self._fill(found, ledger, (), age, asked, length)
        for place, ledger, age in used:
            self._fill(found, ledger, self._history[place + 1 :], age, asked, length)
        return [self._point(found[age]) for age in sorted(found)[:last]][::-1]

    def _ledgers(self) -> Iterator[tuple[int, Ledger, int]]:
        """Those whose periods can be placed, each with its place and its age in quarters."""
        dating = self._ledger.document.dating
        reports = self._history.reports[:1] if dating is Dating.NONE else self._history.reports
        for place, report in enumerate(reports):
            if (ledger := report.ledger) and ledger.document.dating is dating:
                yield place, ledger, self._ledger.calendar.quarters_since(ledger.calendar.end)

    def _fill(
        self,
        found: dict[int, _Reading],
        ledger: Ledger,
        earlier: Sequence[Document],
        age: int,
        asked: int,
        length: int,
    ) -> None:
        """Add what a report gives for the periods that `found` lacks, by their age."""
        for back in range(_YEAR if earlier else _COMPARATIVES + 1):
            if age + back < 0 or age + back in found:
                continue
            evaluator = Evaluator(ledger, earlier)
            with suppress(Undecided, ArithmeticError):
                value = _value(self._subject, evaluator, Span(back, asked))
                reading = _Reading(value, evaluator.trail, ledger)
                if value.span and value.span.quarters == length and self._is_comparable(reading):
                    found[age + back] = reading

    def _is_comparable(self, reading: _Reading) -> bool:
        """Whether it is of the same line as the latest point, and on one basis."""
        if reading.value.unit != self._unit or not _chosen_lines(reading.trail) <= self._lines:
            return False
        cited = self._cited(reading.trail)
        newest, oldest = cited[0], cited[-1]
        if any(_counts_shares(fact.unit) for _, fact in reading.trail.facts):
            # A split leaves a growth rate or a ratio as it was.
            since = newest if reading.value.kind in ("percent", "ratio") else 0
            if not self._is_unsplit(since, oldest):
                return False
        return newest == oldest or not self._is_recast(newest, oldest)

    def _cited(self, trail: Trail) -> list[int]:
        """The places in the history of the documents that were read, newest first."""

        def place(document: Document) -> int:
            return next(n for n, one in enumerate(self._history) if one.digest == document.digest)

        return sorted(map(place, {document for document, _ in trail.facts}))

    def _is_unsplit(self, newest: int, oldest: int) -> bool:
        ledgers = (one.ledger for one in self._history.reports[newest : oldest + 1])
        return same_shares(list(filter(None, ledgers)))

    def _is_recast(self, newest: int, oldest: int) -> bool:
        first = self._history.reports[oldest].ledger
        assert first, "A figure was read from it."
        near = []
        for place, ledger, _ in self._ledgers():
            apart = first.calendar.quarters_since(ledger.calendar.end)
            if apart > _YEAR:
                break
            if place >= newest or apart >= -_YEAR:
                near.append(ledger)
        return is_recast(near, first, tree.items(self._subject))

    def _point(self, reading: _Reading) -> Point:
        value, trail, calendar = reading.value, reading.trail, reading.ledger.calendar
        assert value.span, "A constant is no point."
        period = _period(value.span, value.end, trail, calendar)
        # Every period is named by the newest report's calendar, so that all are named alike.
        span = value.span.earlier(self._ledger.calendar.quarters_since(calendar.end))
        line = meaning(tree.judged(self._subject), trail)
        days = [self._history.reports[place].public for place in self._cited(trail)]
        return Point(
            figure=figure_of(line, replace(value, span=span, end=period.end), self._ledger),
            period=period,
            quarters=span.quarters,
            citations=citations_of(trail),
            public=max(filter(None, days)) if all(days) else None,
            derived=value.is_derived,
        )


def _value(subject: Node, evaluator: Evaluator, span: Span) -> Value:
    if isinstance(subject, Comparison):
        return compared(subject, evaluator, span)[0]
    return evaluator.value(subject, span)


def _in_any_period(subject: Node) -> Node:
    """Without the `during` that would tie every point to one named period."""
    if isinstance(subject, Comparison):
        left, right = _in_any_period(subject.left), _in_any_period(subject.right)
        return subject if left == subject.left else replace(subject, left=left, right=right)
    is_tied = isinstance(subject, Call) and subject.function == "during"
    return tree.children(subject)[0] if is_tied else subject


def _is_yearly_too(subject: Node, point: Point) -> bool:
    """Whether the same test means the same of a year as of this point's period."""
    is_stepwise = any(isinstance(n, Call) and n.option == "qoq" for n in tree.walk(subject))
    return point.figure.unit in RATES and point.quarters > 0 and not is_stepwise


def _chosen_lines(trail: Trail) -> set[str]:
    """The lines that were taken for names that fit more than one."""
    return {title_of(ways[0]) for ways in trail.rivals.values()}


def _counts_shares(unit: str) -> bool:
    return unit == "shares" or unit.endswith("_per_share")


def _period(span: Span, end: date | None, trail: Trail, calendar: Calendar) -> Period:
    """With the company's own dates, wherever the figures that were read show them."""
    periods = [fact.period for _, fact in trail.facts]
    edges = [one.end for one in periods] + [one.start - _DAY for one in periods if one.start]
    by_age = {calendar.quarters_since(day): day for day in edges}
    end = end or by_age.get(span.back) or calendar.end_of(span)
    before = by_age.get(span.back + span.quarters) or add_months(end, -3 * span.quarters)
    return Period(before + _DAY if span.quarters else None, end)
