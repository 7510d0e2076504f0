"""Page one, which is all that some of a committee will read."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from core.claims.splitting import gives_a_cause
from core.figures.figure import Check
from core.filings.citation import Citation
from core.formulas import tree
from core.formulas.describe import read_as
from core.formulas.parser import parse
from core.memos.analysis.findings import Finding, KeyFigure
from core.memos.outline import Block, Sentence, Table, body, bullet, note, say
from core.memos.planning.plan import Data
from core.memos.prose import claim_prose, counterevidence
from core.memos.prose.material import Material
from core.memos.prose.quoting import is_quotable, quoted
from core.text import wording
from core.text.periods import fiscal_label
from core.theses.thesis import State, Status, TriggerState
from core.verdicts.model.advice import gives_advice
from core.verdicts.verdict import Judge, Reason

_MOST_CLAIMS, _MOST_CHANGES, _MOST_ROWS, _MOST_NAMED, _MOST_CAVEATS = 8, 4, 7, 4, 2
_LONGEST_LINE = 200


def thesis(material: Material) -> Iterator[Block]:
    """The team's own words, and the company's latest results."""
    said = []
    for number, finding in enumerate(material.findings[:_MOST_CLAIMS], 1):
        claim = finding.claim
        reason = claim.rationale if claim.rationale and not gives_advice(claim.rationale) else ""
        text = (
            f"{wording.sentence(_short(claim.text))} {reason and wording.sentence(_short(reason))}"
        )
        said.append(say(f"({number}) {text}" if material.findings[1:] else text))
    if more := len(material.findings[_MOST_CLAIMS:]):
        said.append(say(f"It has {wording.counted(more, 'more claim')}."))
    yield body(*said or [say("It makes no claim, and stands until one of its triggers is met.")])


def summary(material: Material) -> Iterator[Block]:
    """Of a hypothesis: how it was tested, and what points the other way."""
    findings, sources = material.findings, material.sources
    yield bullet(*_basis(material), lead="What was tested.")
    if ahead := next((finding for finding in findings if finding.projections), None):
        yield bullet(*claim_prose.projection(ahead, sources), lead="What is projected.")
    if assumed := dict.fromkeys(text for f in findings for text in claim_prose.assumptions(f)):
        most = _MOST_CAVEATS if findings[1:] else None
        caveats = [say(wording.sentence(text)) for text in list(assumed)[:most]]
        yield bullet(*caveats, lead="What was assumed.")
    for finding in (one for one in findings if one.verdict.status is Status.SUPPORTED):
        if doubt := next(counterevidence.against(finding, sources), None):
            number = material.number(finding)
            yield bullet(doubt, lead=f"Against claim {number}." if number else "Against it.")
            break


def changes(material: Material) -> Iterator[Block]:
    """The lines that moved, then guidance, then the main figures, each with management's reason."""
    moved = [one for one in material.lines if material.updates and _has_moved(one)]
    moved.sort(key=lambda one: one.verdict.status.rank)
    yield from (_change(one, material) for one in moved[:_MOST_CHANGES])
    if more := moved[_MOST_CHANGES:]:
        yield note(say(f"Also moved: {'; '.join(map(_named, more[:_MOST_CLAIMS]))}."))
    if material.updates and not moved:
        is_reviewed = any(one.reviewed for one in material.lines)
        said = "No line has changed state." if is_reviewed else "No line has been reviewed yet."
        yield bullet(say(said))
    yield from _news(material, moved[:_MOST_CHANGES])


def _news(material: Material, moved: Sequence[Finding]) -> Iterator[Block]:
    sources, analysis = material.sources, material.analysis
    told = [cited for one in moved for cited in claim_prose.passages(one)[:1]]
    if (guidance := analysis.guidance) and guidance.changes:
        said = "; ".join(one.removeprefix("Guidance ") for one in guidance.changes[:3])
        yield bullet(
            say(wording.sentence(said), *sources.of(guidance.changed_in)), lead="Guidance."
        )
    figures = _explained(analysis.key_figures.get(material.dossiers[0].ticker, ()), told)
    yield from (bullet(*_moved_figure(one, material)) for one in figures[: 2 - len(moved) // 2])
    for risk in [one for one in analysis.new_risks if not gives_advice(one.quote)][:1]:
        lead = "A new risk factor:" if risk.new else "An updated risk factor:"
        yield bullet(quoted(risk, sources), lead=lead, spare=3)


def wrong_if(material: Material) -> Iterator[Block]:
    """What has a figure, met first and then nearest. The rest is only named."""
    rows, unwatched = [], []
    for finding in material.lines:
        for text, check, state in _conditions(finding):
            if check or state is not TriggerState.UNTESTED:
                nearness = _nearness(check) if state is TriggerState.NOT_MET else -1
                rows.append((nearness, _row(finding, text, check, state, material)))
            else:
                unwatched.append(_in_quotes(text))
    rows.sort(key=lambda one: one[0])
    shown = tuple(row for _, row in rows[:_MOST_ROWS])
    if shown:
        yield Table(
            head=("Wrong if", "Latest", "Room", "State"),
            rows=shown,
            widths=(0.47, 0.25, 0.14, 0.14),
        )
    rest = [
        f"{wording.capital(wording.counted(len(rows) - len(shown), 'more line'))}, further off for "
        f"their size, in the archive."
    ] * (len(rows) > len(shown))
    if unwatched:
        more = [f"{len(unwatched) - _MOST_NAMED} more"] * (len(unwatched) > _MOST_NAMED)
        rest.append(f"No figure at hand tests {wording.listed([*unwatched[:_MOST_NAMED], *more])}.")
    if rest:
        yield note(*map(say, rest))


def what_comes_next(material: Material) -> Iterator[Block]:
    analysis, sources = material.analysis, material.sources
    if report := analysis.next_report:
        ends, day = wording.day(report.ends), report.expected
        said = f"The period {'ends' if report.ends >= material.today else 'ended'} about {ends}."
        if day:
            is_late = day < material.today
            verb = "were" if is_late else "are"
            said += f" Going by past years, they {verb} due around {wording.day(day)}"
            said += ", and are not among this memo's sources." if is_late else "."
        yield bullet(say(said), lead=f"{report.period} results.")
    if (guidance := analysis.guidance) and (guides := guidance.standing[:3]):
        said = "; ".join(f"{one.name}, {one.range}" for one in guides)
        yield bullet(
            say(f"{said}.", *sources.of(one.citations[0] for one in guides)), lead="Guided."
        )
    yield from islice(_guided_against(material), _MOST_CAVEATS)
    targets = [
        (one, one.verdict.progress)
        for one in material.findings
        if one.verdict.reason is Reason.NOT_DUE
    ]
    for finding, progress in targets[:2]:
        if progress and progress.due:
            pace = f": {progress.pace.label}" if progress.pace else ""
            yield bullet(
                say(f"{_in_quotes(finding.claim.text)}{pace}."),
                lead=f"Due with {fiscal_label(progress.due)}.",
            )
    yield from (bullet(say(step)) for step in _to_do(material))
    if gaps := analysis.gaps:
        more = [say("“Data and method” has the rest.")] if gaps[_MOST_CAVEATS:] else []
        yield note(*map(say, gaps[:_MOST_CAVEATS]), *more, lead="Limits of the data.")


def _guided_against(material: Material) -> Iterator[Block]:
    """The lines that hold today, and would not anywhere in a guided range."""
    guidance = material.analysis.guidance
    for finding, guide in product(material.lines, guidance.standing if guidance else ()):
        if any(not one.is_broken and guide.breaks(one) for one in finding.verdict.checks):
            line = _in_quotes(finding.claim.text)
            said = f"{guide.name} is guided at {guide.range}, on the wrong side of {line}."
            yield bullet(say(said, *material.sources.of(guide.citations[:1])), lead="At risk.")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE].rpartition(' ')[0]} …"


def _in_quotes(text: str) -> str:
    return f"“{_short(text).rstrip('.')}”"


def _named(finding: Finding) -> str:
    return f"{_in_quotes(finding.claim.text)} ({_state(finding).label})"


def _state(finding: Finding) -> State:
    return finding.claim.state(finding.verdict.status)


def _has_moved(finding: Finding) -> bool:
    """A line that is merely found to hold for the first time is no news."""
    reviewed, status = finding.reviewed, finding.verdict.status
    if reviewed is None:
        return status.is_failing
    is_news = reviewed.was is not None and (status.is_failing or reviewed.was.is_failing)
    return is_news or reviewed.since is not None


def _change(finding: Finding, material: Material) -> Block:
    sources, claim = material.sources, finding.claim
    said = claim_prose.account(finding, sources)
    is_judged = not finding.verdict.checks
    for passage in claim_prose.passages(finding)[:1]:
        words = quoted(passage, sources, " ".join(claim.texts) * is_judged)
        said.append(words.but(text=f"{'The filing' if is_judged else 'Management'}: {words.text}"))
    what = (
        f"Trigger {_state(finding).label}"
        if claim.is_trigger
        else wording.capital(_state(finding).label)
    )
    return bullet(*said, lead=f"{what}: {_short(claim.text).rstrip('.')}.")


def _explained(figures: Sequence[KeyFigure], told: list[Citation]) -> list[KeyFigure]:
    """Those for which management gives a reason that is not told already. Else just the first."""
    found = []
    for one in (one for one in figures if one.change and one.commentary):
        if not any(one.commentary[0].within(c) or c.within(one.commentary[0]) for c in told):
            found.append(one)
            told = [*told, one.commentary[0]]
    return found or [one.but(commentary=()) for one in figures if one.change][:1]


def _moved_figure(figure: KeyFigure, material: Material) -> Iterator[Sentence]:
    assert figure.change
    sources = material.sources
    yield say(
        wording.sentence(claim_prose.stated(figure.change)), *sources.of(figure.change.citations)
    )
    for passage in filter(is_quotable, figure.commentary):
        words = quoted(passage, sources)
        yield words.but(text=f"Management: {words.text}")


def _conditions(finding: Finding) -> Iterator[tuple[str, Check | None, State]]:
    """Its falsifiers, or a trigger itself. A claim with none is wrong if its own test fails."""
    claim, verdict = finding.claim, finding.verdict
    checks = {check.falsifier: check for check in verdict.checks}
    texts = claim.texts if claim.is_trigger else claim.texts[1:]
    state: State
    for place, text in enumerate(texts):
        check = checks.get(place)
        if verdict.status.met and (claim.is_trigger or text == verdict.falsifier):
            state = TriggerState.MET
        elif check:
            state = (
                TriggerState.MET
                if check.holds and verdict.by is not Judge.REVIEWER
                else TriggerState.NOT_MET
            )
        else:
            is_read = verdict.status is Status.SUPPORTED and (
                claim.is_trigger or text not in verdict.untested
            )
            state = TriggerState.NOT_MET if is_read else TriggerState.UNTESTED
        yield text, check, state
    if not texts and (own := checks.get(None)) and verdict.status is not Status.UNKNOWN:
        state = TriggerState.NOT_MET if own.holds else verdict.status
        yield read_as(tree.negate(parse(own.test))), own, state


def _nearness(check: Check | None) -> float:
    near = check.distance[1] if check else None
    return 9 if near is None else near


def _row(
    finding: Finding, text: str, check: Check | None, state: State, material: Material
) -> tuple[Sentence | State, ...]:
    cited = material.sources.of(finding.verdict.citations[:1])
    latest = claim_prose.how_judged(finding)
    if check:
        latest = f"{check.figure.shown}, {check.figure.period_label}"
    room = check.distance[0] if check and state is TriggerState.NOT_MET else None
    return say(wording.capital(_short(text))), say(latest, *cited), say(room or "–"), state


def _to_do(material: Material) -> Iterator[str]:
    latest = material.analysis.latest
    named = (one for f in material.findings for one in (f.planned.ticker, f.planned.rival) if one)
    for ticker in dict.fromkeys(one for one in named if one not in latest):
        yield f"Add a recent annual or quarterly report of {ticker}."
    if any(one.planned.data is Data.PRICES for one in material.findings):
        yield "Restate the price as what the business must do to earn it, or give your own cases."


def _basis(material: Material) -> Iterator[Sentence]:
    stated = material.analysis.stated
    counted = [f for f in stated if f.verdict.by is Judge.ARITHMETIC]
    read = [f for f in stated if f.verdict.by is Judge.MODEL and not f.verdict.reason]
    ways = {"by arithmetic on reported figures": counted, "by a model, on the passages cited": read}
    if not (counted or read):
        is_computed = any(one.sides or one.verdict.figure for one in stated)
        nothing = "Nothing: the data at hand does not settle the hypothesis either way."
        yield say("Its latest figures, which do not settle it yet." if is_computed else nothing)
    elif stated[1:]:
        parts = [
            f"{wording.counted(len(some), 'claim')} {way}" for way, some in ways.items() if some
        ]
        yield say(f"{wording.capital(wording.listed(parts))}. The weakest sets the verdict.")
    else:
        way = next(way for way, some in ways.items() if some)
        checks = stated[0].verdict.checks
        yield say(f"{checks[0].read_as if counted else 'The hypothesis'}, {way}.")
        yield from claim_prose.record(stated[0], material.sources)
    if any(finding.planned.horizon for finding in (*counted, *read)):
        yield say("It is about the future, so the verdict is on the latest period reported.")
    if gives_a_cause(material.request.hypothesis):
        yield say("It names a cause, and figures cannot show that one thing causes another.")
