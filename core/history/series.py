"""A company's history, and any figure's series of cited points in it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from itertools import islice
from typing import TypeVar, overload

from core.figures.evaluate import Evaluator, alone
from core.figures.figure import Figure
from core.figures.latest import on_latest
from core.figures.outcomes import compared, comparisons
from core.figures.past import Earlier, restatement
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.spans import Calendar, Span
from core.figures.trail import Trail
from core.figures.undecided import Missing, Recast, Undecided, Unnamed
from core.figures.values import Value
from core.filings.citation import Citation
from core.filings.document import Document, Period
from core.filings.fiscal import add_months
from core.formulas import tree
from core.formulas.tree import Call, Comparison, Node
from core.formulas.windows import windows_in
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
    recast: bool = False
    """Whether the line has been restated since, so that it is not comparable with later points."""
    notes: tuple[str, ...] = ()
    """What was assumed or adjusted, such as a split."""


class History(Earlier):
    """A company's documents, newest first. A slice is the history as it stood earlier.

    Reading it opens files, so use it from a worker thread.
    """

    def __init__(self, reports: Sequence[Report], missing: str | None = None) -> None:
        self.reports = reports
        self.missing = missing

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

    @property
    def earlier(self) -> "History":
        """What stands behind the first document: the older ones, and the SEC's data on each."""
        return History(self._with_data[1:], self.missing)

    @property
    def _with_data(self) -> list[Report]:
        return [each for one in self.reports for each in (one, one.data) if each]

    def public(self, document: Document) -> date | None:
        """The day on which one of its documents was filed, if that is known."""
        same = (one for one in self._with_data if one.document.digest == document.digest)
        return next((one.public for one in same), None)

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
        lines = tree.items(formula)
        if printed and data and {restatement(printed, data, i, alone) for i in lines} - {None, 1}:
            return History(
                [one for one in self.reports if one.ledger and not one.ledger.is_data], self.missing
            )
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


class _Series:
    """One figure in a history whose first document gives it. Raises Undecided if it does not."""

    def __init__(self, history: History, subject: Node) -> None:
        if (ledger := history.reports[0].ledger) is None:
            raise Missing("No figures could be read.")
        value, evaluator, span = on_latest(
            subject, ledger, history.earlier, partial(_latest_value, subject)
        )
        self._history = history
        self._ledger = ledger
        self._subject = _in_any_period(subject)
        self._unit = value.unit
        self._length = value.span.quarters if value.span else span.quarters
        self._asked = span.quarters if self._subject == subject else self._length or 1
        is_trailing = any(isinstance(n, Call) and n.function == "ttm" for n in tree.walk(subject))
        self._has_own_length = self._length != self._asked or (is_trailing and self._length == 4)
        self._evaluator = Evaluator(ledger, history.earlier, prefers_printed=True)
        self._evaluator.adopt(evaluator)

    def points(self, length: int | None, last: int | None) -> list[Point]:
        found = (self._point(span, length) for span in self._spans(length))
        return list(islice(filter(None, found), last))[::-1]

    def _spans(self, length: int | None) -> Iterator[Span]:
        """Newest first. A year ends with a fiscal year, and a half with a second quarter."""
        calendar, asked = self._ledger.calendar, length or self._asked
        ends = [one.period_end for one in self._history.reports if one.period_end]
        oldest = max(0, calendar.quarters_since(min(ends, default=calendar.end)))
        for back in range(oldest + _COMPARATIVES + 1):
            is_any_quarter = asked == 1 or (length is None and self._has_own_length)
            if is_any_quarter or calendar.quarter_at(back) in (asked, None):
                yield Span(back, asked)

    def _point(self, span: Span, length: int | None) -> Point | None:
        trail, calendar = self._evaluator.trail, self._ledger.calendar
        trail.back_to((0, 0))
        try:
            value = _value(self._subject, self._evaluator, span)
        except (Undecided, ArithmeticError):
            return None
        wanted = self._length if self._has_own_length else length or self._length
        if value.unit != self._unit or value.span is None or value.span.quarters != wanted:
            return None
        period = _period(value.span, value.end, trail, calendar)
        line = meaning(tree.judged(self._subject), trail)
        days = [self._history.public(document) for document, _ in trail.facts]
        is_rough = value.doubt and not value.is_derived
        rough = (f"It rests on roughly rounded figures: {value.working}.",) if is_rough else ()
        return Point(
            figure=figure_of(line, replace(value, end=period.end), self._ledger),
            period=period,
            quarters=value.span.quarters,
            citations=citations_of(trail),
            public=max(filter(None, days)) if all(days) else None,
            derived=value.is_derived,
            recast=any(basis.place for basis in value.bases),
            notes=tuple(dict.fromkeys(note.text for note in trail.notes)) + rough,
        )


def _latest_value(subject: Node, evaluator: Evaluator, span: Span) -> Value:
    """In the year after a recast, the latest periods may be ones that cannot be worked out."""
    for back in range(_YEAR):
        with suppress(Recast):
            return _value(subject, evaluator, span.earlier(back))
    return _value(subject, evaluator, span.earlier(_YEAR))


def _value(subject: Node, evaluator: Evaluator, span: Span) -> Value:
    if isinstance(subject, Comparison) and windows_in(subject.right):
        return evaluator.value(subject.left, span)  # It has points where its window has none.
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


def _period(span: Span, end: date | None, trail: Trail, calendar: Calendar) -> Period:
    """With the company's own dates, wherever the figures that were read show them."""
    periods = [fact.period for _, fact in trail.facts]
    edges = [one.end for one in periods] + [one.start - _DAY for one in periods if one.start]
    by_age = {calendar.quarters_since(day): day for day in edges}
    end = end or by_age.get(span.back) or calendar.end_of(span)
    before = by_age.get(span.back + span.quarters) or add_months(end, -3 * span.quarters)
    return Period(before + _DAY if span.quarters else None, end)
