"""What a memo says of one claim, all of it built from the finding."""

from collections.abc import Iterator

from core.errors import BadInput
from core.figures.caution import CautionKind
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.formulas.tree import Comparison
from core.market.wording import falsifier as worded_odds
from core.memos.analysis.findings import Finding
from core.memos.analysis.measure import Measured
from core.memos.outline import Block, ClaimHeading, Picture, Quote, Sentence, Table, body, note, say
from core.memos.planning.plan import NOT_BY_THEN
from core.memos.prose.quoting import is_quotable, quoted
from core.memos.prose.sources import Sources
from core.text import wording
from core.text.periods import during
from core.theses.thesis import Status
from core.verdicts.model.advice import gives_advice
from core.verdicts.verdict import Judge, Reason

_MOST_QUOTED = 2
_FEWEST_CHARTED = 3
_SIGNS_IN_WORDS = str.maketrans(
    {">": "more than", "≥": "at least", "<": "less than", "≤": "at most", "=": "exactly"}
)
_LEADS = {Judge.ARITHMETIC: "Reported.", Judge.RULE: "Reported.", Judge.MODEL: "Read by a model."}


def result(finding: Finding, sources: Sources) -> Sentence:
    """What decided the line, or why nothing did."""
    verdict, figure = finding.verdict, finding.verdict.figure
    cited = sources.of(verdict.citations)
    if figure is None or not verdict.checks or verdict.by is Judge.MODEL:
        return say(_as_judged(finding), *cited)
    own = next((side for side in finding.sides if side.figure.is_same(figure)), None)
    text = wording.capital(stated(own)) if own else _in_passing(figure)
    text += _against_its_test(finding, own)
    return say(f"{text} {verdict.explanation}" if verdict.reason else text, *cited)


def review(finding: Finding) -> Iterator[Sentence]:
    """What people made of a thesis's line, and why."""
    if (reviewed := finding.reviewed) is None:
        yield from [say("No review has settled this yet.")] * (finding.before is not None)
        return
    label = finding.claim.state(reviewed.status).label
    was = reviewed.was not in (None, Status.UNKNOWN) and finding.claim.state(reviewed.was).label
    verdict = finding.verdict
    is_named = verdict.falsifier and not (finding.claim.is_trigger or verdict.checks)
    label += f" (“{verdict.falsifier}” is met)" if is_named else ""
    said = f"Reviewed as {label} on {wording.day(reviewed.on)}, on the {reviewed.filing}"
    yield say(f"{said}; it was {was}." if was else f"{said}.")
    if reviewed.reason and not gives_advice(reviewed.reason):
        yield say(f"The reviewer: “{reviewed.reason}”")
    if reviewed.since:
        since = finding.claim.state(reviewed.since).label
        yield say(f"On the later figures it is {since}, which nobody has reviewed yet.")


def how_judged(finding: Finding) -> str:
    """For a table's cell, where a line has no figure."""
    return f"Reviewed {wording.day(finding.reviewed.on)}" if finding.reviewed else "By reading"


def account(finding: Finding, sources: Sources) -> list[Sentence]:
    """Its result and its review. Where people alone settled it, the review is the result."""
    said, reviewed = result(finding, sources), list(review(finding))
    if reviewed and said.text == reviewed[0].text:
        return [said, *reviewed[1:]]
    return [said, *reviewed]


def _as_judged(finding: Finding) -> str:
    verdict = finding.verdict
    is_peoples = verdict.explanation.startswith("A reviewer") or not verdict.explanation
    if finding.reviewed and verdict.by is Judge.REVIEWER and is_peoples:
        return next(review(finding)).text
    return verdict.explanation or _unread(finding)


def _in_passing(figure: Figure) -> str:
    """Of a guide, a price or another company's figure, whose working may say what moved."""
    try:
        name = wording.capital(describe(parse(figure.formula)))
    except BadInput:
        name = figure.formula
    return f"{name} was {figure.shown} ({figure.period_label})"


def _against_its_test(finding: Finding, own: Measured | None) -> str:
    verdict, first = finding.verdict, finding.verdict.checks[0]
    is_the_opposite = finding.planned.said is not None and first.falsifier is None
    if other := rival(finding):
        return f", while {stated(other, dated=finding.planned.rival is not None)}."
    if first.bound.startswith("("):  # A guide that was cut or raised has no threshold.
        return f": {first.figure.working}."
    if finding.claim.is_trigger:
        return f"; the threshold is {in_words(first.bound)}."
    if verdict.falsifier and not is_the_opposite:
        return f", which meets the falsifier “{verdict.falsifier.rstrip('.')}”."
    # That a line grew or fell already says how it stands against zero.
    is_plain = first.threshold == 0 and (first.holds or (own and own.reached))
    return (
        "."
        if is_plain or first.falsifier is not None
        else f"; the claim needs {in_words(first.bound)}."
    )


def in_words(bound: str) -> str:
    return bound.translate(_SIGNS_IN_WORDS)


def stated(measured: Measured, *, dated: bool = True) -> str:
    """A clause: "revenue grew 9.6% year on year in Q3 FY25, to $94,036M"."""
    figure, line = measured.figure, measured.reached
    when = f" {during(figure.period, is_balance=not measured.quarters)}" if dated else ""
    if line is None or not figure.value:
        return f"{named(measured)} was {figure.shown}{when}"
    verb = "fell" if figure.value < 0 else "grew" if figure.unit == "percent" else "rose"
    basis = " year on year" if dated else ""
    return f"{named(line)} {verb} {figure.shown.lstrip('+−')}{basis}{when}, to {line.figure.shown}"


def claim_blocks(
    number: int | None, finding: Finding, sources: Sources, spare: int
) -> Iterator[Block]:
    """`spare` is that of the claim's essentials. Its chart and quotations go before them.

    A memo's only claim has no `number`, and leaves to page one what that has just said.
    """
    verdict = finding.verdict
    heading = f"{number}. {finding.claim.text}" if number else finding.claim.text
    yield ClaimHeading(text=heading, status=verdict.status, spare=spare)
    if number:
        said = (*account(finding, sources), *record(finding, sources))
        yield body(*said, lead=_LEADS.get(verdict.by, "") if verdict.by else "", spare=spare)
    if finding.sides and finding.before is None:
        yield Table(
            head=("Figure", "Period", "Working, as printed", "Result"),
            rows=tuple(_working(side, sources) for side in finding.sides),
            widths=(0.35, 0.13, 0.39, 0.13),
            figures_from=2,
            spare=spare,
        )
    yield from _small_print(number, finding, sources, spare)
    if is_charted(finding):
        yield Picture(name=chart_name(finding), spare=spare + (3 if (number or 1) > 1 else 1))
    for place, passage in enumerate(passages(finding)):
        is_evidence = not verdict.checks and place == 0
        quote = quoted(passage, sources, "" if verdict.checks else " ".join(finding.claim.texts))
        yield Quote(sentence=quote, spare=spare + (0 if is_evidence else 4))


def _small_print(
    number: int | None, finding: Finding, sources: Sources, spare: int
) -> Iterator[Block]:
    if finding.claim.falsifiers:
        yield body(*_wrong_if(finding), lead="Wrong if:", spare=spare)
    if number and (projected := projection(finding, sources)):
        yield body(*projected, lead="Projected, not reported.", spare=spare)
    caveats = [wording.sentence(text) for text in assumptions(finding)]
    if finding.planned.implied_by:
        caveats.append("A model drew this claim from the hypothesis, so it can only count against.")
    if number and caveats:
        yield note(*map(say, caveats), spare=spare)


def is_charted(finding: Finding) -> bool:
    return len(finding.history) >= _FEWEST_CHARTED or bool(finding.planned.rival and finding.sides)


def chart_name(finding: Finding) -> str:
    return f"render/claim-{finding.claim.id}.png"


def assumptions(finding: Finding) -> list[str]:
    said_elsewhere = (CautionKind.UNTESTED, CautionKind.OTHER_WAY)
    return [one.text for one in finding.verdict.warnings if one.kind not in said_elsewhere]


def projection(finding: Finding, sources: Sources) -> list[Sentence]:
    if not finding.projections:
        return []
    cited = sources.of(c for one in finding.projections for c in one.pace.citations)
    lines = [
        f"{named(one.line)} would be {one.shown} ({one.pace.figure.shown} a year)"
        for one in finding.projections
    ]
    period = finding.projections[0].period_label
    text = f"If the latest pace lasts to {period}, {wording.listed(lines)}."
    meaning = {
        None: "That shows the scale, and is no evidence that it will last.",
        True: "That would meet the claim.",
        False: "That would not meet the claim.",
    }
    return [say(text, *cited), say(meaning[finding.holds_ahead])]


def record(finding: Finding, sources: Sources) -> Iterator[Sentence]:
    tested = [point for point in finding.history if point.holds is not None]
    if len(tested) > 1:
        met = sum(bool(point.holds) for point in tested)
        share = wording.share(met, len(tested))
        periods = wording.counted(len(tested), "period")
        until = "" if finding.is_history_current else f" to {tested[-1].period}"
        since = f"from {tested[0].period}{until}"
        text = f"The claim was met in {share} of the {periods} on record, {since}."
        yield say(text, *sources.of(c for point in tested for c in point.citations))


def rival(finding: Finding) -> Measured | None:
    """The figure that its own is compared with, where the claim is one such comparison."""
    sides, verdict = finding.sides, finding.verdict
    is_a_pair = len(sides) == 2 and verdict.figure and sides[0].figure.is_same(verdict.figure)
    test = parse(verdict.checks[0].test) if verdict.checks else None
    return sides[1] if is_a_pair and isinstance(test, Comparison) else None


def named(measured: Measured) -> str:
    return wording.lowered(measured.name, measured.figure.formula)


def _unread(finding: Finding) -> str:
    if finding.verdict.reason is Reason.NEEDS_READING and passages(finding):
        return "No reported figure tests this claim. Its nearest passages are for you to judge."
    return "No reported figure tests this claim, and no passage settles it."


def _working(side: Measured, sources: Sources) -> tuple[Sentence, ...]:
    working, _, _ = side.figure.working.rpartition(" = ")
    return (
        say(wording.capital(side.name), *sources.of(side.citations)),
        say(side.figure.period_label),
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
            room = f", with {check.room} of room" if check.room else ""
            yield say(f"{text} (met)." if check.holds else f"{text} (not met{room}).")
            for odds in (one for one in finding.odds if one.falsifier == falsifier.text):
                chance = worded_odds(odds.but(latest=None))
                yield say(f"Projected within four quarters: {chance[0].lower()}{chance[1:]}")
        elif falsifier == NOT_BY_THEN:
            yield say(f"{text}.")
        else:
            untested = falsifier.text in verdict.untested or verdict.reason
            yield say(f"{text} ({'not tested' if untested else 'not met'}).")


def passages(finding: Finding) -> list[Citation]:
    """Management's reasons for a figure, or else the passages that the line was read from."""
    verdict = finding.verdict
    found = finding.commentary if verdict.checks else verdict.citations or verdict.pack
    return list(filter(is_quotable, found))[:_MOST_QUOTED]
