"""The cards that reviewers decide on. A reviewer should need ten seconds for one."""

from collections.abc import Sequence

from bot.cards import Card, card_of, counted_lines, name_of, ruling_of, state_of
from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    context,
    dotted,
    escape,
    option,
    overflow,
    person,
    section,
    select,
)
from bot.slack.delivery.messages import Content
from bot.slack.views.citations import passages, source
from bot.slack.views.states import MARK, move, named
from core.figures.figure import Check, Figure
from core.filings.filing import Filing
from core.runs.delta import Decision, Delta, Showing
from core.runs.run import Run, RunState
from core.theses.thesis import Status, status_of

CORRECT = "Wrong metric or period"
QUOTE = 900

_MOST_FALSIFIERS = 5
_RULING_MARK = {Decision.APPROVED: "✅", Decision.REJECTED: "🚫", Decision.SKIPPED: "⏭️"}
_ABANDONED = {
    RunState.CANCELLED: "the check was cancelled",
    RunState.FAILED: "the check failed",
    RunState.VERSION_CONFLICT: "the thesis changed during the review",
}


def card(run: Run, delta: Delta) -> Content:
    said = card_of(delta)
    title = f"{MARK[said.status]} {bold(said.claim.text, 600)}"
    standing = dotted(escape(run.ticker), _finding(said))
    blocks = [section(title, standing, *_falsifiers(said))]
    if reasoning := [*_progress(said), *_arithmetic(said), *_explanation(said)]:
        blocks.append(section(*reasoning))
    blocks += passages(said.quotes, filings_of(run), QUOTE)
    if said.cautions:
        blocks.append(section(*_cautions(said)))
    if how := dotted(_read_as(said), said.judge):
        blocks.append(context(how))
    return Content(blocks=[*blocks, *_foot(run, delta)], text=f"{title}\n{standing}")


def repeats_card(run: Run, deltas: Sequence[Delta]) -> Content:
    """One card for the claims and triggers that the filing leaves where they were."""
    title = (
        f"*No change: {counted_lines(delta.claim for delta in deltas)}*  ·  {escape(run.ticker)}"
    )
    blocks = [section(title)]
    for delta in deltas:
        said, is_open = card_of(delta), _is_open(run, delta)
        heading = f"{MARK[said.status]} {bold(said.claim.text, 300)}"
        menu = overflow("decide:one", _options(run, delta)) if is_open else None
        reasoning = [*_arithmetic(said)[:2], *_explanation(said), *_cautions(said)]
        cited = source(said.quotes[0], filings_of(run)) if said.quotes else None
        blocks += [
            section(dotted(heading, _finding(said)), *reasoning, accessory=menu),
            context(dotted(_read_as(said), cited), None if is_open else outcome(run, delta)),
        ]
    if pending := [delta for delta in deltas if _is_open(run, delta)]:
        blocks += [context("Approving renews the evidence."), actions(*_verdicts(run, pending))]
    return Content(blocks=blocks, text=title)


def worked(figure: Figure) -> str:
    """Its period and arithmetic, with the result in bold."""
    before, shown, after = figure.working.rpartition(figure.shown or " ")
    if not shown:
        before, after = f"{figure.working} = ", ""
    result = f"{escape(before, 400)}{bold(figure.shown, 100)}{escape(after, 200)}"
    return f"{escape(figure.period_label, 100)}: {result}"


def level(figure: Figure | None) -> str | None:
    return escape(f"{figure.shown} in {figure.period_label}", 200) if figure else None


def named_and_worked(figure: Figure) -> str:
    return f"{escape(name_of(figure), 200)}, {worked(figure)}"


def outcome(run: Run, delta: Delta) -> str:
    """What became of a card that has no buttons."""
    if delta.returned_in:
        return f"↩️ Open again, in run `{delta.returned_in}`."
    if delta.superseded_by:
        newer = f"run `{delta.superseded_by}`"
        return f"⏭️ Retired: a newer filing decides this {delta.claim.noun} ({newer})."
    abandoned, ruling = _ABANDONED.get(run.state), ruling_of(delta)
    if ruling is None:
        moved = run.replaced_by and f"see run `{run.replaced_by}`"
        return f"Closed with no decision: {moved or abandoned or 'the review has ended'}."
    said = f"{_RULING_MARK[ruling.decision]} {ruling.action} by {person(ruling.by)}"
    lost = abandoned and ruling.decision is Decision.APPROVED
    return dotted(
        said + (f": “{escape(ruling.note, 600)}”" if ruling.note else ""),
        delta.carried_from and f"carried over from run `{delta.carried_from}`",
        f"not saved, as {abandoned}" if lost else None,
    )


def state_options(run: Run, delta: Delta) -> list[Block]:
    """For a menu: each state that it could be set to, and is not proposed."""
    others = [state for state in delta.claim.settable if state is not state_of(delta)]
    return [option(f"Set to {state.label}", _value(run, state, [delta])) for state in others]


def filings_of(run: Run) -> list[Filing]:
    return [*filter(None, [run.filing]), *run.earlier, *run.baselines, *run.others]


def _is_open(run: Run, delta: Delta) -> bool:
    return run.open and delta.pending


def _foot(run: Run, delta: Delta) -> list[Block]:
    if _is_open(run, delta):
        return [_controls(run, delta)]
    if delta.showing is not Showing.PROGRESS or delta.decided:
        return [context(outcome(run, delta))]
    # A falsifier that nothing tested may be met, whatever the target's date.
    may_be_met = delta.verdict.untested and not delta.claim.is_trigger and not run.abandoned
    note = context("Nothing to decide until it is due. Pace is never a verdict.")
    return [actions(_picker(run, delta))] if may_be_met else [note]


def _finding(said: Card) -> str:
    if not said.why_unknown:
        return move(said.before, said.status)
    is_reviewed = status_of(said.before) is not Status.UNKNOWN
    stays = f"last reviewed as {said.before.label}" if is_reviewed else None
    if said.target:
        pace = said.target.pace
        return dotted(f"target, {said.why_unknown}", pace and f"*{pace}*", stays)
    return dotted(f"{named(said.status)}: *{said.why_unknown}*", stays)


def _progress(said: Card) -> list[str]:
    if (target := said.target) is None:
        return []
    pace = [escape(target.working, 400)] if target.working else []
    return [named_and_worked(target.now), f"Target: {escape(target.goal)}", *pace]


def _falsifiers(said: Card) -> list[str]:
    if said.falsifier_met:
        return [f"Falsifier met: “{escape(said.falsifier_met, 500)}”"]
    return [f"Wrong if: {escape(text, 300)}" for text in said.look_for[:_MOST_FALSIFIERS]]


def _arithmetic(said: Card) -> list[str]:
    """Each figure's working, and under it the thresholds that it was held to."""
    lines = []
    for place, working in enumerate(said.workings):
        # "Read as" names only the first figure.
        if not (said.target and said.target.now.is_same(working.figure)):
            is_named = place or said.target
            lines.append((named_and_worked if is_named else worked)(working.figure))
        lines.append(dotted(*(_threshold(said, check) for check in working.checks)))
    return lines


def _explanation(said: Card) -> list[str]:
    return [escape(said.explanation, 1200)] if said.explanation else []


def _threshold(said: Card, check: Check) -> str:
    bound = escape(check.bound, 300)
    if check.falsifier is None:
        return f"Claim {bound}: {'holds' if check.holds else 'missed'}"
    found = "*met*" if check.holds else f"{escape(check.room)} away" if check.room else "not met"
    return f"{'Trigger' if said.claim.is_trigger else 'Falsifier'} {bound}: {found}"


def _cautions(said: Card) -> list[str]:
    return [f"⚠️ {escape(text, 400)}" for text in said.cautions]


def _read_as(said: Card) -> str | None:
    if said.target or not said.workings:
        return None
    kept = " (approving keeps this reading)" if said.keeps_reading else ""
    return f"Read as: {escape(said.workings[0].checks[0].read_as, 400)}{kept}"


def _value(run: Run, what: str, deltas: Sequence[Delta]) -> str:
    """What a button carries: ids and revisions only, as the run is read again on a click."""
    return " ".join([run.id, what, *(f"{d.claim.id}@{d.revision}" for d in deltas)])


def _verdicts(run: Run, deltas: Sequence[Delta]) -> list[Block]:
    return [
        button("Approve", "decide:approve", _value(run, Decision.APPROVED, deltas), "primary"),
        button("Reject", "decide:reject", _value(run, Decision.REJECTED, deltas), "danger"),
    ]


def _picker(run: Run, delta: Delta) -> Block:
    states = [option(s.label.capitalize(), _value(run, s, [delta])) for s in delta.claim.settable]
    return select("Set state", "decide:state", states)


def _controls(run: Run, delta: Delta) -> Block:
    picker = _picker(run, delta)
    correct = (
        button(CORRECT, "correct", f"{run.id} {delta.claim.id}") if delta.has_reading else None
    )
    if delta.unknown:
        skip = button("Skip", "decide:skip", _value(run, Decision.SKIPPED, [delta]))
        return actions(picker, skip, correct)
    return actions(*_verdicts(run, [delta]), picker, correct)


def _options(run: Run, delta: Delta) -> list[Block]:
    options = [option("Reject this one", _value(run, Decision.REJECTED, [delta]))]
    options += state_options(run, delta)
    if delta.verdict.checks:
        options.append(option(CORRECT, _value(run, "correct", [delta])))
    return options
