"""The cards that reviewers decide on. A reviewer should need ten seconds for one."""

from collections.abc import Sequence

from bot.cards import Card, card_of, counted_lines, name_of, ruling_of, state_of, threshold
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
from bot.slack.views.citations import excerpt, source
from bot.slack.views.states import MARK, move, named
from core.figures.figure import Check, Figure
from core.runs.delta import Decision, Delta, Showing
from core.runs.run import Run, RunState
from core.theses.thesis import Status, status_of

CORRECT = "Wrong metric or period"
WARNING = 160
"""How much of a warning is on a card. Its thread has the rest."""

_MOST_FALSIFIERS = 3
_RULING_MARK = {Decision.APPROVED: "✅", Decision.REJECTED: "🚫", Decision.SKIPPED: "⏭️"}
_ABANDONED = {
    RunState.CANCELLED: "the check was cancelled",
    RunState.FAILED: "the check failed",
    RunState.VERSION_CONFLICT: "the thesis changed during the review",
}


def card(run: Run, delta: Delta) -> Content:
    """What fits a phone's screen. Its rows, working and chart are in its thread."""
    said, filings = card_of(delta), run.sources
    head = heading(said, run.ticker)
    blocks = [section(*head)]
    if reasoning := [*_figures(said), *_explanation(said)]:
        blocks.append(section(*reasoning))
    for passage in said.quotes:
        quote, place = excerpt(passage, filings)
        blocks += [section(quote), context(place)]
    if said.cautions:
        blocks.append(section(*warnings(said)))
    cited = source(said.sources[0], filings) if said.sources and not said.quotes else None
    kept = "approving keeps this reading" if said.keeps_reading else None
    if how := dotted(said.judge, cited, kept):
        blocks.append(context(how))
    return Content(blocks=[*blocks, *foot(run, delta)], text="\n".join(head[:2]))


def heading(said: Card, ticker: str = "") -> list[str]:
    """The line, where it stands, and the falsifiers that a reviewer has to have in mind."""
    title = f"{MARK[said.status]} {bold(said.claim.text, 400)}"
    return [title, dotted(escape(ticker), _finding(said)), *_falsifiers(said)]


def warnings(said: Card) -> list[str]:
    return [f"⚠️ {escape(text, WARNING)}" for text in said.cautions]


def repeats_card(run: Run, deltas: Sequence[Delta]) -> Content:
    """One card for the claims and triggers that the filing leaves where they were."""
    title = (
        f"*No change: {counted_lines(delta.claim for delta in deltas)}*  ·  {escape(run.ticker)}"
    )
    blocks = [section(title)]
    for delta in deltas:
        said, is_open = card_of(delta), _is_open(run, delta)
        line = f"{MARK[said.status]} {bold(said.claim.text, 300)}"
        menu = overflow("decide:one", _options(run, delta)) if is_open else None
        reasoning = [*_figures(said), *_explanation(said), *warnings(said)]
        first = next(iter(delta.verdict.citations), None)
        cited = source(first, run.sources) if first else None
        blocks += [
            section(dotted(line, _finding(said)), *reasoning, accessory=menu),
            context(dotted(said.judge, cited), None if is_open else outcome(run, delta)),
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
    return [option(f"Set to {state.label}", value_of(run, state, [delta])) for state in others]


def _is_open(run: Run, delta: Delta) -> bool:
    return run.open and delta.pending


def foot(run: Run, delta: Delta) -> list[Block]:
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


def _falsifiers(said: Card) -> list[str]:
    if said.falsifier_met:
        return [f"Falsifier met: “{escape(said.falsifier_met, 300)}”"]
    return [f"Wrong if: {escape(text, 200)}" for text in said.look_for[:_MOST_FALSIFIERS]]


def _figures(said: Card) -> list[str]:
    """Each figure, what it was before, and the thresholds that it was held to."""
    lines = []
    if target := said.target:
        lines += [_now(target.now), f"Target: {escape(target.goal)}"]
        lines += [escape(target.working, 400)] if target.working else []
    for working in said.workings:
        if not (target and target.now.is_same(working.figure)):
            lines.append(_now(working.figure))
            lines += [escape(against, 300)] if (against := working.against) else []
        lines += [_threshold(said, check) for check in working.checks]
    return lines


def _now(figure: Figure) -> str:
    name = f"{escape(name_of(figure), 200)}, {escape(figure.period_label, 100)}"
    return f"{name}: {bold(figure.shown, 100)}"


def _explanation(said: Card) -> list[str]:
    return [escape(said.explanation, 500)] if said.explanation else []


def _threshold(said: Card, check: Check) -> str:
    bound, found = threshold(said, check)
    return f"{escape(bound, 300)}: {bold(found) if found in ('met', 'missed') else escape(found)}"


def value_of(run: Run, what: str, deltas: Sequence[Delta]) -> str:
    """What a button carries: ids and revisions only, as the run is read again on a click."""
    return " ".join([run.id, what, *(f"{d.claim.id}@{d.revision}" for d in deltas)])


def _verdicts(run: Run, deltas: Sequence[Delta]) -> list[Block]:
    return [
        button("Approve", "decide:approve", value_of(run, Decision.APPROVED, deltas), "primary"),
        button("Reject", "decide:reject", value_of(run, Decision.REJECTED, deltas), "danger"),
    ]


def _picker(run: Run, delta: Delta) -> Block:
    states = [option(s.label.capitalize(), value_of(run, s, [delta])) for s in delta.claim.settable]
    return select("Set state", "decide:state", states)


def _controls(run: Run, delta: Delta) -> Block:
    picker = _picker(run, delta)
    correct = (
        button(CORRECT, "correct", f"{run.id} {delta.claim.id}") if delta.has_reading else None
    )
    if delta.unknown:
        skip = button("Skip", "decide:skip", value_of(run, Decision.SKIPPED, [delta]))
        return actions(picker, skip, correct)
    return actions(*_verdicts(run, [delta]), picker, correct)


def _options(run: Run, delta: Delta) -> list[Block]:
    options = [option("Reject this one", value_of(run, Decision.REJECTED, [delta]))]
    options += state_options(run, delta)
    if delta.verdict.checks:
        options.append(option(CORRECT, value_of(run, "correct", [delta])))
    return options
