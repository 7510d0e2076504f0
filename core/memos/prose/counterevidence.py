"""Whatever in the figures points away from a claim, or should give its author pause."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from core.figures.caution import CautionKind
from core.figures.spans import QUARTER_DAYS
from core.history.series import RATES
from core.memos.analysis.findings import Finding, KeyFigure, PastTest
from core.memos.outline import Sentence, say
from core.memos.prose import claim_prose
from core.memos.prose.sources import Sources
from core.text import wording
from core.text.display import show_rounded
from core.theses.thesis import Status
from core.vocabulary.measures import MEASURES

_MOST_PERIODS = 4
_RECENT = timedelta(days=3 * 365 - 30)
# Room that has lost less than a fifth has only wobbled.
_NARROWED = 0.8
# Smaller falls, in percent or in points, are noise to a committee.
_NOTABLE_FALL = {"percent": -5, "points": -1}


def against(finding: Finding, sources: Sources) -> Iterator[Sentence]:
    verdict = finding.verdict
    if verdict.status.is_failing:
        return  # Its verdict has said so.
    since = finding.history[-1].figures[0].period_end - _RECENT if finding.history else date.min
    recent = [point for point in finding.history if point.figures[0].period_end > since]
    if failed := [point for point in recent if point.holds is False][-_MOST_PERIODS:]:
        periods = wording.listed([f"{point.period} ({_shown(point)})" for point in failed])
        cited = sources.of(citation for point in failed for citation in point.citations)
        yield say(f"The claim was not met in {periods}.", *cited)
    else:
        other_way = (one.text for one in verdict.warnings if one.kind is CautionKind.OTHER_WAY)
        yield from (say(wording.sentence(one), *sources.of(verdict.citations)) for one in other_way)
    if verdict.status is Status.SUPPORTED:
        yield from _narrowing(finding, sources)
        if finding.holds_ahead is False:
            period = finding.projections[0].period_label
            yield say(f"At the latest pace, it would no longer be met in {period}.")


def falls(figures: Sequence[KeyFigure], sources: Sources) -> Iterator[Sentence]:
    """Among the company's main lines, whatever the hypothesis is about."""
    for one in figures:
        measure, change = MEASURES.get(one.now.figure.formula), one.change
        if not (measure and change) or measure.cost or measure.lower_is_better:
            continue
        if change.figure.value <= _NOTABLE_FALL.get(change.figure.unit, 0):
            yield say(wording.sentence(claim_prose.stated(change)), *sources.of(change.citations))


def _narrowing(finding: Finding, sources: Sources) -> Iterator[Sentence]:
    """Against the last period that does not overlap the latest."""
    if not finding.is_history_current:
        return
    *earlier, latest = finding.history
    days = (latest.quarters - 0.5) * QUARTER_DAYS
    end = latest.figures[0].period_end
    apart = [point for point in earlier if (end - point.figures[0].period_end).days > max(days, 0)]
    if not (apart and apart[-1].holds and latest.holds):
        return
    then, now = _room(apart[-1], finding), _room(latest, finding)
    if then and now is not None and now < _NARROWED * then:
        unit = "points" if latest.figures[0].unit in RATES else latest.figures[0].unit
        yield say(
            f"The claim's room to spare has narrowed, from {show_rounded(then, unit)} "
            f"in {apart[-1].period} to {show_rounded(now, unit)} in {latest.period}.",
            *sources.of((*apart[-1].citations, *latest.citations)),
        )


def _shown(point: PastTest) -> str:
    return " against ".join(figure.shown for figure in point.figures)


def _room(point: PastTest, finding: Finding) -> float | None:
    line = point.figures[1].value if point.figures[1:] else finding.verdict.checks[0].threshold
    return None if line is None else float(abs(point.figures[0].value - line))
