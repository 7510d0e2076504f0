"""The cards that reviewers decide on. A reviewer should need ten seconds for one."""

from collections.abc import Sequence

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    context,
    count,
    dotted,
    escape,
    option,
    overflow,
    person,
    section,
    select,
)
from bot.slack.delivery.messages import Content
from bot.slack.views.citations import changes_a_figure, passages, source
from bot.slack.views.states import MARK, move
from core.errors import BadInput
from core.figures import caution
from core.figures.figure import Check, Figure
from core.filings.citation import Citation
from core.filings.filing import Filing
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.runs.delta import Decision, Delta
from core.runs.run import Run, RunState
from core.theses.thesis import Status
from core.verdicts.verdict import Judge, Reason, Verdict

CORRECT = "Wrong metric or period"
QUOTE = 900
MOST_QUOTES = 4

_SETTABLE = [status for status in Status if status is not Status.UNKNOWN]
_WHY_UNKNOWN = {
    Reason.NEEDS_READING: "needs reading",
    Reason.AMBIGUOUS: "ambiguous",
    Reason.CONFLICTING: "conflicting evidence",
    Reason.FAILED_CHECK: "the model's answer failed a check",
    Reason.MODEL_FAILED: "the model gave no answer",
    Reason.NOT_DISCLOSED: "not disclosed",
    Reason.HYPOTHETICAL: "only hypothetical",
}
_JUDGE = {
    Judge.ARITHMETIC: "by arithmetic",
    Judge.MODEL: "read by a model",
    Judge.REVIEWER: "read by a reviewer",
}
_ABANDONED = {
    RunState.CANCELLED: "the check was cancelled",
    RunState.FAILED: "the check failed",
    RunState.VERSION_CONFLICT: "the thesis changed during the review",
}


def card(run: Run, delta: Delta) -> Content:
    verdict = delta.verdict
    title = f"{MARK[verdict.status]} {bold(delta.claim.text, 600)}"
    standing = dotted(escape(run.ticker), _finding(delta))
    blocks = [section(title, standing, *_falsifiers(delta))]
    if reasoning := [*arithmetic(verdict), *_explanation(delta)]:
        blocks.append(section(*reasoning))
    blocks += passages(_quotes(delta), filings_of(run), QUOTE)
    if cautions := _cautions(delta):
        blocks.append(section(*cautions))
    if how := dotted(_read_as(verdict), verdict.by and _JUDGE[verdict.by]):
        blocks.append(context(how))
    blocks.append(_controls(run, delta) if _is_open(run, delta) else context(outcome(run, delta)))
    return Content(blocks=blocks, text=f"{title}\n{standing}")


def repeats_card(run: Run, deltas: Sequence[Delta]) -> Content:
    """One card for claims that the filing leaves where they were."""
    title = f"*No change: {count(len(deltas), 'claim')}*  ·  {escape(run.ticker)}"
    blocks = [section(title)]
    for delta in deltas:
        verdict, is_open = delta.verdict, _is_open(run, delta)
        heading = f"{MARK[verdict.status]} {bold(delta.claim.text, 300)}"
        menu = overflow("decide:one", _options(run, delta)) if is_open else None
        reasoning = [*arithmetic(verdict)[:2], *_explanation(delta), *_cautions(delta)]
        cited = source(delta.passages[0], filings_of(run)) if delta.passages else None
        blocks += [
            section(dotted(heading, _finding(delta)), *reasoning, accessory=menu),
            context(dotted(_read_as(verdict), cited), None if is_open else outcome(run, delta)),
        ]
    if pending := [delta for delta in deltas if _is_open(run, delta)]:
        blocks += [context("Approving renews the evidence."), actions(*_verdicts(run, pending))]
    return Content(blocks=blocks, text=title)


def arithmetic(verdict: Verdict) -> list[str]:
    """Each figure's working, and under it the thresholds that it was held to."""
    by_figure: dict[str, list[Check]] = {}
    for check in verdict.checks:
        by_figure.setdefault(f"{check.figure.period_label} {check.figure.working}", []).append(
            check
        )
    lines = []
    for place, checks in enumerate(by_figure.values()):
        figure = checks[0].figure
        # "Read as" names only the first figure.
        lines.append(f"{name_of(figure)}, {worked(figure)}" if place else worked(figure))
        lines.append(dotted(*map(_threshold, checks)))
    return lines


def worked(figure: Figure) -> str:
    """Its period and arithmetic, with the result in bold."""
    before, shown, after = figure.working.rpartition(figure.shown or " ")
    if not shown:
        before, after = f"{figure.working} = ", ""
    result = f"{escape(before, 400)}{bold(figure.shown, 100)}{escape(after, 200)}"
    return f"{escape(figure.period_label, 100)}: {result}"


def name_of(figure: Figure) -> str:
    try:
        name = describe(parse(figure.formula))
    except BadInput:  # A figure that the company printed has its label in place of a formula.
        name = figure.formula
    return escape(name[:1].upper() + name[1:], 200)


def outcome(run: Run, delta: Delta) -> str:
    """What became of a card that has no buttons."""
    if delta.superseded_by:
        return f"⏭️ Retired: a newer filing decides this claim (run `{delta.superseded_by}`)."
    abandoned = _ABANDONED.get(run.state)
    if not (delta.decided and delta.decided_by):
        moved = run.replaced_by and f"see run `{run.replaced_by}`"
        return f"Closed with no decision: {moved or abandoned or 'the review has ended'}."
    who = person(delta.decided_by)
    if delta.overruled:
        said = f"✅ Set to {delta.verdict.status.label} by {who}"
    elif delta.decision is Decision.APPROVED:
        said = f"✅ Approved by {who}"
    else:
        said = f"{'🚫 Rejected' if delta.decision is Decision.REJECTED else '⏭️ Skipped'} by {who}"
    return dotted(
        said + (f": “{escape(delta.note, 600)}”" if delta.note else ""),
        delta.carried_from and f"carried over from run `{delta.carried_from}`",
        f"not saved, as {abandoned}" if abandoned and delta.decision is Decision.APPROVED else None,
    )


def why_unknown(verdict: Verdict) -> str:
    return _WHY_UNKNOWN[verdict.reason or Reason.NEEDS_READING]


def filings_of(run: Run) -> list[Filing]:
    return [*filter(None, [run.filing]), *run.earlier, *run.baselines]


def _is_open(run: Run, delta: Delta) -> bool:
    return run.open and delta.pending


def _quotes(delta: Delta) -> list[Citation]:
    """What it cites. A number that the company has quietly changed, such as guidance, is added."""
    quotes = list(delta.passages[:MOST_QUOTES])
    news = next(filter(changes_a_figure, (*quotes, *delta.verdict.pack)), None)
    return [*quotes, news] if news else quotes


def _finding(delta: Delta) -> str:
    if not delta.unknown:
        return move(delta.before, delta.verdict.status)
    stays = None if delta.before is Status.UNKNOWN else f"last reviewed as {delta.before.label}"
    return dotted(f"unknown: *{why_unknown(delta.verdict)}*", stays)


def _falsifiers(delta: Delta) -> list[str]:
    if delta.verdict.falsifier:
        return [f"Falsifier met: “{escape(delta.verdict.falsifier, 500)}”"]
    # Whoever has to read the passages needs to know what to look for.
    wanted = delta.claim.falsifiers[:5] if delta.unknown else ()
    return [f"Wrong if: {escape(falsifier.text, 300)}" for falsifier in wanted]


def _explanation(delta: Delta) -> list[str]:
    """Left out where it would only say the arithmetic, or "needs reading", over again."""
    verdict = delta.verdict
    computed = verdict.by is Judge.ARITHMETIC and verdict.checks and not delta.unknown
    if computed or verdict.by is Judge.REVIEWER or verdict.reason is Reason.NEEDS_READING:
        return []
    return [escape(verdict.explanation, 1200)] if verdict.explanation else []


def _threshold(check: Check) -> str:
    bound = escape(check.bound, 300)
    if check.falsifier is None:
        return f"Claim {bound}: {'holds' if check.holds else 'missed'}"
    found = "*met*" if check.holds else f"{escape(check.room)} away" if check.room else "not met"
    return f"Falsifier {bound}: {found}"


def _cautions(delta: Delta) -> list[str]:
    verdict = delta.verdict
    untested = () if delta.unknown or verdict.by is Judge.REVIEWER else verdict.untested
    unsaid = [text for text in untested if not any(text == one.item for one in verdict.warnings)]
    cautions = [*verdict.warnings, *map(caution.untested, unsaid)]
    return [f"⚠️ {escape(one.text, 400)}" for one in cautions]


def _read_as(verdict: Verdict) -> str | None:
    if not verdict.checks:
        return None
    kept = " (approving keeps this reading)" if verdict.tests else ""
    return f"Read as: {escape(verdict.checks[0].read_as, 400)}{kept}"


def _value(run: Run, what: str, deltas: Sequence[Delta]) -> str:
    """Ids and revisions only: the run is read again when the click is handled."""
    return " ".join([run.id, what, *(f"{d.claim.id}@{d.revision}" for d in deltas)])


def _verdicts(run: Run, deltas: Sequence[Delta]) -> list[Block]:
    return [
        button("Approve", "decide:approve", _value(run, Decision.APPROVED, deltas), "primary"),
        button("Reject", "decide:reject", _value(run, Decision.REJECTED, deltas), "danger"),
    ]


def _controls(run: Run, delta: Delta) -> Block:
    states = [option(s.label.capitalize(), _value(run, s, [delta])) for s in _SETTABLE]
    picker = select("Set state", "decide:state", states)
    measured = delta.verdict.checks or delta.verdict.reason is Reason.AMBIGUOUS
    correct = button(CORRECT, "correct", f"{run.id} {delta.claim.id}") if measured else None
    if delta.unknown:
        skip = button("Skip", "decide:skip", _value(run, Decision.SKIPPED, [delta]))
        return actions(picker, skip, correct)
    return actions(*_verdicts(run, [delta]), picker, correct)


def _options(run: Run, delta: Delta) -> list[Block]:
    others = [status for status in _SETTABLE if status is not delta.verdict.status]
    options = [option("Reject this one", _value(run, Decision.REJECTED, [delta]))]
    options += [option(f"Set to {s.label}", _value(run, s, [delta])) for s in others]
    if delta.verdict.checks:
        options.append(option(CORRECT, _value(run, "correct", [delta])))
    return options
