"""What is to come: management's guides with their record, and the next report."""

from collections.abc import Sequence
from datetime import date, timedelta

from core.figures.figure import Check
from core.figures.outcomes import COMPARE
from core.figures.spans import Span
from core.filings.citation import Citation
from core.filings.document import Document
from core.filings.fiscal import add_months
from core.formulas.parser import parse
from core.formulas.tree import Call, Comparison, Item, Number
from core.guidance import record, wording
from core.guidance.guide import Change, Guide
from core.guidance.matching import is_blanket, prominence
from core.history.calendar import next_results
from core.history.series import History
from core.record import Record
from core.vocabulary.measures import MEASURES

_OPEN, _PAST = 6, 6


class Guided(Record):
    name: str
    """Such as "FY25 revenue"."""
    path: str
    """Each revision, oldest first."""
    range: str
    result: str | None = None
    outcome: record.Outcome | None = None
    citations: tuple[Citation, ...]
    guide: Guide | None = None

    def breaks(self, check: Check) -> bool:
        """Whether both its ends would break a check of that very margin, rate or growth."""
        guide, test = self.guide, parse(check.test)
        if not (guide and guide.unit == "percent" and guide.basis == "gaap" and not guide.part):
            return False
        if not (isinstance(test, Comparison) and check.threshold is not None):
            return False
        item = Item(guide.measure)
        is_a_rate = guide.measure in MEASURES and MEASURES[guide.measure].kind != "money"
        figure = item if is_a_rate and not guide.movement else Call("growth", (item,))
        return (
            test.left == figure
            and isinstance(test.right, Number)
            and all(
                end is not None
                and COMPARE[test.operator](end, check.threshold) == (check.falsifier is not None)
                for end in (guide.range.low, guide.range.high)
            )
        )


class Guidance(Record):
    standing: tuple[Guided, ...]
    """For periods that are not reported yet."""
    past: tuple[Guided, ...]
    changes: tuple[str, ...]
    """The raises, cuts and withdrawals of the latest period."""
    changed_in: tuple[Citation, ...]
    record: str


class NextReport(Record):
    period: str
    ends: date
    expected: date | None
    """An estimate, from the days on which it has reported before."""


def guidance_in(history: History) -> Guidance | None:
    documents = [one.document for one in history.reports if not (one.ledger and one.ledger.is_data)]
    newest = next((one.document for one in history.reports if one.ledger), None)
    tracks = [
        one for one in record.tracks(documents) if not is_blanket(one.last) and one.last.period
    ]
    if not (tracks and newest):
        return None
    ahead = [one for one in tracks if (span := record.span_of(one.last, newest)) and span.back < 0]
    ahead.sort(key=lambda one: prominence(one.last))
    moved = _just_moved(ahead, newest)
    past = [one for one in tracks if one.result]
    if not (ahead or past):
        return None
    return Guidance(
        standing=tuple(map(_guided, ahead[:_OPEN])),
        past=tuple(map(_guided, past[:_PAST])),
        changes=tuple(wording.news_of(moved)),
        changed_in=tuple(one.citations[0] for one in moved),
        record=wording.track_record(tracks),
    )


def next_report(history: History) -> NextReport | None:
    ledger = next((one.ledger for one in history.reports if one.ledger), None)
    if ledger is None or ledger.calendar.quarter is None:
        return None
    reported = [one.public for one in history.reports if one.public and one.document.is_periodic]
    is_yearly = (ledger.document.form or "").startswith(("20-F", "40-F"))
    span, calendar = Span(-4, 4) if is_yearly else Span(-1, 1), ledger.calendar
    is_monthly = (calendar.end + timedelta(days=1)).day == 1
    ends = add_months(calendar.end, 3 * span.quarters) if is_monthly else calendar.end_of(span)
    expected = next_results(reported, ends + timedelta(days=1))
    is_its = expected and expected - ends < timedelta(days=125)
    return NextReport(period=calendar.label(span), ends=ends, expected=expected if is_its else None)


def _just_moved(tracks: Sequence[record.Track], newest: Document) -> list[Guide]:
    latest = (t for t in tracks if record.quarters_between(newest, t.revisions[-1].document) == 0)
    moves = (Change.RAISED, Change.CUT, Change.WITHDRAWN)
    return [one.last for one in latest if one.last.change in moves]


def _guided(track: record.Track) -> Guided:
    last, result = track.last, track.result
    return Guided(
        name=wording.name_of(last),
        path=wording.show_path([one.guide for one in track.revisions]),
        range=wording.show_range(last.range, last.unit) or str(last.change),
        result=result.value.shown if result else None,
        outcome=result.outcome if result else None,
        citations=(last.citations[0], *(result.citations[:1] if result else ())),
        guide=last,
    )
