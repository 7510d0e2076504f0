"""What a memo says of one claim, all of it built from the finding."""

import textwrap
from collections.abc import Iterator

from core.evidence.modality import is_hypothetical
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.memos import wording
from core.memos.findings import Finding, Measured, Point, Projection
from core.memos.measuring import RATES
from core.memos.paper import (
    Block,
    ClaimHeading,
    Picture,
    Quote,
    Sentence,
    Table,
    body,
    note,
    say,
)
from core.memos.plan import Tense
from core.memos.sources import Sources
from core.theses.thesis import Status
from core.verdicts.advice import gives_advice
from core.verdicts.arithmetic import UNTESTED
from core.verdicts.verdict import Judge, Reason

_LONGEST_QUOTE = 430
_OTHER_WAY = "Year to date points the other way"


def result(finding: Finding, sources: Sources) -> Sentence:
    """What decided the claim, or why nothing did."""
    verdict = finding.verdict
    cited = sources.of(verdict.citations)
    if verdict.by is not Judge.ARITHMETIC or not verdict.checks:
        return say(verdict.explanation or _unread(finding), *cited)
    check = next((c for c in verdict.checks if c.figure == verdict.figure), verdict.checks[0])
    own = next((side for side in finding.sides if side.figure == check.figure), None)
    if own is None:
        return say(verdict.explanation, *cited)
    text = f"{wording.capital(own.name)} was {own.figure.shown} {during(own.figure)}"
    if other := rival(finding):
        when = f" {during(other.figure)}" if finding.planned.rivalry else ""
        text += f", against {other.figure.shown} for {_named(other)}{when}."
    elif check.falsifier is None:
        text += f"; the claim needs {check.bound}."
    else:
        text += f", which meets a falsifier ({check.bound})."
    return say(f"{text} {verdict.explanation}" if verdict.reason else text, *cited)


def claim_blocks(number: int, finding: Finding, sources: Sources, spare: int) -> Iterator[Block]:
    """`spare` is that of the claim's essentials. Its chart and quotations go before them."""
    verdict, planned = finding.verdict, finding.planned
    yield ClaimHeading(text=f"{number}. {finding.claim.text}", status=verdict.status, spare=spare)
    lead = "Read by a model." if verdict.by is Judge.MODEL else "Tested." if verdict.checks else ""
    yield body(result(finding, sources), *_record(finding, sources), lead=lead, spare=spare)
    if finding.sides:
        rows = tuple(_working(side, sources) for side in finding.sides)
        head = ("Figure", "Period", "Working, as printed", "Result")
        yield Table(
            head=head, rows=rows, widths=(0.38, 0.14, 0.34, 0.14), figures_from=2, spare=spare
        )
    if finding.claim.falsifiers:
        yield body(*_wrong_if(finding), lead="Wrong if:", spare=spare)
    if projected := projection(finding, sources):
        yield body(*projected, lead="Projected, not reported.", spare=spare)
    caveats = [say(wording.sentence(text)) for text in assumptions(finding)]
    if planned.implied_by:
        caveats.append(
            say("A model drew this claim from the hypothesis; it can only count against.")
        )
    if caveats:
        yield note(*caveats, spare=spare)
    if len(finding.history) > 1 or (planned.rivalry and finding.sides):
        yield Picture(name=chart_name(finding), spare=spare + (1 if number == 1 else 3))
    for place, passage in enumerate(_passages(finding)):
        quote = say(f"“{_clipped(passage.quote)}”", *sources.of([passage]))
        is_evidence = verdict.by is not Judge.ARITHMETIC and place == 0
        yield Quote(sentence=quote, spare=spare + (0 if is_evidence else 4))


def chart_name(finding: Finding) -> str:
    return f"render/claim-{finding.claim.id}.png"


def assumptions(finding: Finding) -> list[str]:
    return [w for w in finding.verdict.warnings if not w.startswith((UNTESTED, _OTHER_WAY))]


def projection(finding: Finding, sources: Sources) -> list[Sentence]:
    if not finding.projections:
        return []
    cited = sources.of(c for one in finding.projections for c in one.pace.citations)
    lines = [
        f"{_named(one.line)} would go from {one.line.figure.shown} to {one.shown} "
        f"({_pace(one)} a year)"
        for one in finding.projections
    ]
    text = (
        f"If the latest pace persists to {finding.projections[0].period}, {wording.listed(lines)}."
    )
    if finding.holds_ahead is None:
        return [say(text, *cited), say("That shows the scale, and is no evidence that it will.")]
    return [
        say(text, *cited),
        say(f"That would {'' if finding.holds_ahead else 'not '}meet the claim."),
    ]


def against(finding: Finding, sources: Sources) -> Iterator[Sentence]:
    """Whatever in its own figures points away from the claim."""
    verdict, history = finding.verdict, finding.history
    if verdict.status in (Status.WEAKENED, Status.POSSIBLY_INVALIDATED):
        yield result(finding, sources)
    elif failed := [point for point in history if point.holds is False][-4:]:
        periods = wording.listed([f"{point.period} ({_shown(point)})" for point in failed])
        yield say(
            f"It was not met in {periods}.", *sources.of(c for p in failed for c in p.citations)
        )
    elif verdict.status is Status.SUPPORTED:
        other_way = (warning for warning in verdict.warnings if warning.startswith(_OTHER_WAY))
        yield from (say(wording.sentence(w), *sources.of(verdict.citations)) for w in other_way)
    if verdict.status is not Status.SUPPORTED:
        return
    rooms = [(room, point) for point in history if point.holds and (room := _room(point, finding))]
    if len(rooms) > 1 and rooms[-1][1] is history[-1] and rooms[-1][0] < 0.8 * rooms[-2][0]:
        (before, then), (now, latest) = rooms[-2:]
        unit = "points" if latest.figures[0].unit in RATES else latest.figures[0].unit
        yield say(
            f"The room to spare has narrowed, from {wording.amount(before, unit)} in {then.period} "
            f"to {wording.amount(now, unit)} in {latest.period}.",
            *sources.of((*then.citations, *latest.citations)),
        )
    if finding.holds_ahead is False:
        yield say(
            f"At the latest pace it would no longer be met in {finding.projections[0].period}."
        )


def during(figure: Figure) -> str:
    """A balance's period is a day: "Jun 28, 2025"."""
    is_a_day = "," in figure.period and " to " not in figure.period
    return f"{'at' if is_a_day else 'in the' if ' to ' in figure.period else 'in'} {figure.period}"


def rival(finding: Finding) -> Measured | None:
    """The figure that its own is compared with, where the claim is one such comparison."""
    test = finding.verdict.checks[0].test
    single = (
        len(finding.sides) == 2 and " and " not in _unquoted(test) and " or " not in _unquoted(test)
    )
    return (
        finding.sides[1] if single and finding.sides[0].figure == finding.verdict.figure else None
    )


def _unquoted(formula: str) -> str:
    return "".join(formula.split('"')[::2])


def _named(measured: Measured) -> str:
    return wording.lowered(measured.name, measured.figure.formula)


def _pace(projected: Projection) -> str:
    return projected.pace.figure.shown


def _unread(finding: Finding) -> str:
    if finding.verdict.reason is Reason.NEEDS_READING and _passages(finding):
        return (
            "No reported figure tests this claim. The nearest passages are quoted for you to judge."
        )
    return "No reported figure tests this claim, and no passage settles it."


def _record(finding: Finding, sources: Sources) -> list[Sentence]:
    tested = [point for point in finding.history if point.holds is not None]
    record = []
    if len(tested) > 1:
        met = sum(bool(point.holds) for point in tested)
        share = {0: "none", len(tested): "each"}.get(met) or wording.spelt(met)
        periods = wording.counted(len(tested), "period")
        text = f"It was met in {share} of the {periods} on record, from {tested[0].period}."
        record.append(say(text, *sources.of(c for point in tested for c in point.citations)))
    if finding.before and finding.before is not Status.UNKNOWN:
        record.append(say(f"It was last reviewed as {finding.before.label}."))
    if finding.planned.tense is not Tense.NOW and finding.verdict.status is not Status.UNKNOWN:
        record.append(
            say("The claim is about the future; the verdict is on what has been reported.")
        )
    return record


def _working(side: Measured, sources: Sources) -> tuple[Sentence, ...]:
    working, _, _ = side.figure.working.rpartition(" = ")
    return (
        say(wording.capital(side.name), *sources.of(side.citations)),
        say(side.figure.period),
        say(working or "as reported"),
        say(side.figure.shown),
    )


def _wrong_if(finding: Finding) -> Iterator[Sentence]:
    verdict = finding.verdict
    checks = {check.falsifier: check for check in verdict.checks}
    for place, falsifier in enumerate(finding.claim.falsifiers):
        text = falsifier.text.rstrip(".")
        if falsifier.text == verdict.falsifier:
            yield say(f"{text} (met).")
        elif check := checks.get(place):
            yield say(f"{text} ({_how_near(check)}).")
        elif finding.planned.tense is Tense.COMES and verdict.checks:
            yield say(f"{text}.")
        else:
            untested = falsifier.text in verdict.untested or verdict.reason
            yield say(f"{text} ({'not tested' if untested else 'not met'}).")


def _how_near(check: Check) -> str:
    if check.holds:
        return "met"
    return f"not met, with {check.room} of room" if check.room else "not met"


def _shown(point: Point) -> str:
    return " against ".join(figure.shown for figure in point.figures)


def _room(point: Point, finding: Finding) -> float | None:
    threshold = finding.verdict.checks[0].threshold
    line = point.figures[1].value if point.figures[1:] else threshold
    return None if line is None else float(abs(point.figures[0].value - line))


def _passages(finding: Finding) -> list[Citation]:
    """Prose only: a table's row means little without its headings, and its figures are shown."""
    verdict = finding.verdict
    pool = verdict.citations if verdict.by is Judge.MODEL and verdict.citations else verdict.pack
    prose = [
        passage
        for passage in pool
        if " | " not in passage.quote
        and len(passage.quote.split()) > 7
        and not gives_advice(passage.quote)
    ]
    if verdict.by is not Judge.ARITHMETIC:
        return prose[:3]
    told = (p for p in prose if "Discussion" in p.section and not is_hypothetical(p.quote))
    return [passage for passage in told if not passage.quote.rstrip().endswith(":")][:1]


def _clipped(quote: str) -> str:
    return textwrap.shorten(quote, _LONGEST_QUOTE, placeholder=" …")
