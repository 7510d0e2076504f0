"""What a memo says of one claim, all of it built from the finding."""

import textwrap
from collections.abc import Iterator

from core.figures.caution import CautionKind
from core.filings.citation import Citation
from core.formulas.parser import parse
from core.formulas.tree import Comparison
from core.market.wording import falsifier as worded_odds
from core.memos.analysis.findings import Finding, Measured
from core.memos.outline import Block, ClaimHeading, Picture, Quote, Sentence, Table, body, note, say
from core.memos.planning.plan import NOT_BY_THEN, Data
from core.memos.prose.sources import Sources
from core.text import wording
from core.text.periods import during
from core.theses.thesis import Status
from core.verdicts.model.advice import gives_advice
from core.verdicts.verdict import Judge, Reason

_LONGEST_QUOTE = 430
_FEWEST_WORDS = 8
_SIGNS_IN_WORDS = str.maketrans(
    {">": "more than", "≥": "at least", "<": "less than", "≤": "at most", "=": "exactly"}
)
_LEADS = {Judge.ARITHMETIC: "Reported", Judge.RULE: "Reported", Judge.MODEL: "Read by a model"}


def result(finding: Finding, sources: Sources) -> Sentence:
    """What decided the claim, or why nothing did."""
    verdict, figure = finding.verdict, finding.verdict.figure
    cited = sources.of(verdict.citations)
    own = next((side for side in finding.sides if figure and side.figure.is_same(figure)), None)
    if verdict.by is not Judge.ARITHMETIC or own is None:
        return say(verdict.explanation or _unread(finding), *cited)
    text, first = wording.capital(stated(own)), verdict.checks[0]
    is_the_opposite = finding.planned.said is not None and first.falsifier is None
    if other := rival(finding):
        text += f", while {stated(other, dated=finding.planned.rival is not None)}."
    elif verdict.falsifier and not is_the_opposite:
        text += f", which meets the falsifier “{verdict.falsifier.rstrip('.')}”."
    else:
        # That a line grew or fell already says how it stands against zero.
        is_plain = first.threshold == 0 and (first.holds or own.reached)
        text += "." if is_plain else f"; the claim needs {in_words(first.bound)}."
    return say(f"{text} {verdict.explanation}" if verdict.reason else text, *cited)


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

    A memo's only claim has no `number`, and leaves to the summary what that has just said.
    """
    verdict, planned = finding.verdict, finding.planned
    heading = f"{number}. {finding.claim.text}" if number else finding.claim.text
    yield ClaimHeading(text=heading, status=verdict.status, spare=spare)
    if number:
        lead = f"{_LEADS[verdict.by]}." if verdict.by else ""
        yield body(result(finding, sources), *record(finding, sources), lead=lead, spare=spare)
    if finding.sides:
        yield Table(
            head=("Figure", "Period", "Working, as printed", "Result"),
            rows=tuple(_working(side, sources) for side in finding.sides),
            widths=(0.35, 0.13, 0.39, 0.13),
            figures_from=2,
            spare=spare,
        )
    if finding.claim.falsifiers:
        yield body(*_wrong_if(finding), lead="Wrong if:", spare=spare)
    elif planned.said is not None and planned.data is not Data.PRICES:
        yield body(say("the company reports the opposite."), lead="Wrong if:", spare=spare)
    if number and (projected := projection(finding, sources)):
        yield body(*projected, lead="Projected, not reported.", spare=spare)
    caveats = [wording.sentence(text) for text in assumptions(finding)]
    if planned.implied_by:
        caveats.append("A model drew this claim from the hypothesis, so it can only count against.")
    if number and caveats:
        yield note(*map(say, caveats), spare=spare)
    if len(finding.history) > 1 or (planned.rival and finding.sides):
        yield Picture(name=chart_name(finding), spare=spare + (3 if (number or 1) > 1 else 1))
    for place, passage in enumerate(_passages(finding)):
        text = textwrap.shorten(passage.quote, _LONGEST_QUOTE, placeholder=" …")
        is_evidence = verdict.by is not Judge.ARITHMETIC and place == 0
        quote = say(f"“{text}”", *sources.of([passage]))
        yield Quote(sentence=quote, spare=spare + (0 if is_evidence else 4))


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
    if finding.before and finding.before is not Status.UNKNOWN:
        yield say(f"It was last reviewed as {finding.before.label}.")


def rival(finding: Finding) -> Measured | None:
    """The figure that its own is compared with, where the claim is one such comparison."""
    sides, verdict = finding.sides, finding.verdict
    is_a_pair = len(sides) == 2 and verdict.figure and sides[0].figure.is_same(verdict.figure)
    test = parse(verdict.checks[0].test) if verdict.checks else None
    return sides[1] if is_a_pair and isinstance(test, Comparison) else None


def named(measured: Measured) -> str:
    return wording.lowered(measured.name, measured.figure.formula)


def _unread(finding: Finding) -> str:
    if finding.verdict.reason is Reason.NEEDS_READING and _passages(finding):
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


def _passages(finding: Finding) -> list[Citation]:
    """Prose only: a table's row means little without its headings."""
    verdict = finding.verdict
    is_counted = verdict.by is Judge.ARITHMETIC
    passages = finding.commentary if is_counted else verdict.citations or verdict.pack
    return [one for one in passages if _is_prose(one.quote) and not gives_advice(one.quote)][:3]


def _is_prose(quote: str) -> bool:
    said = quote.split()
    figures = sum(any(character.isdigit() for character in word) for word in said)
    return len(said) >= _FEWEST_WORDS and 3 * figures < len(said) and not quote.endswith(":")
