"""A run as text: its brief, then a card for each claim, worst first."""

import textwrap

from bot.cards import (
    Card,
    Working,
    card_of,
    counted_lines,
    distinct,
    in_words,
    name_of,
    novelty,
    ruling_of,
    state_of,
    threshold,
    worst_first,
    yours_to_watch,
)
from bot.terminal.output import COLOURS, say, table
from bot.terminal.views.brief import show_brief
from bot.terminal.views.notes import show_notes
from core.evidence.changes.rewording import changed_words
from core.figures.figure import Figure
from core.filings.citation import Citation
from core.runs.delta import Delta, Showing
from core.runs.review import skipped_evidence
from core.runs.run import Run, RunState
from core.text.wording import capital, count

_QUOTE_CHARACTERS = 1000
_CHANGE_CHARACTERS = 400
_LINES = 18
_MOST_SOURCES = 4


def show_run(run: Run) -> None:
    show_findings(run)
    show_outcome(run)


def show_findings(run: Run) -> None:
    show_brief(run)
    for delta in worst_first(d for d in run.deltas if d.showing not in (None, Showing.LINE)):
        show_card(delta)
    show_lines(run)


def show_card(delta: Delta) -> None:
    said = card_of(delta)
    say(f"\n● {said.claim.text}", fg=COLOURS.get(said.status), bold=True)
    say(f"{_finding(said)}  [{said.claim.id}]", 2, fg=COLOURS.get(said.status))
    if said.falsifier_met:
        say(f"Falsifier met: “{said.falsifier_met}”", 2)
    if said.explanation:
        say(said.explanation, 2)
    if target := said.target:
        _show_figure(target.now)
        say(f"Target: {target.goal}. {target.working or ''}".strip(), 4)
    for working in said.workings:
        _show_working(said, working)
    for falsifier in said.look_for:
        say(f"Wrong if: {falsifier}", 2)
    # A terminal has no thread, so what Slack puts there follows the card's own quote.
    behind = said.sources or delta.passages
    for passage in distinct([*said.quotes, *behind[:_MOST_SOURCES]]):
        show_passage(passage, _QUOTE_CHARACTERS)
    show_notes(delta.desk_notes)
    for caution in said.cautions:
        say(f"! {caution}", 2, fg="yellow")
    if delta.returned_in:
        say(f"Open again, in run {delta.returned_in}.", 2, bold=True)
    elif delta.superseded_by:
        say(f"Taken over by a newer filing, in run {delta.superseded_by}.", 2, bold=True)
    elif ruling := ruling_of(delta):
        note = f": {ruling.note}" if ruling.note else "."
        say(f"{ruling.action} by {ruling.by}{note}", 2, bold=True)


def _finding(said: Card) -> str:
    trigger = "Trigger " * said.claim.is_trigger
    if said.target:
        move = " · ".join(filter(None, [f"target, {said.why_unknown}", said.target.pace]))
    elif said.why_unknown:
        move = f"{trigger}{said.status.label} ({said.why_unknown})"
    elif said.status is said.before:
        move = f"{trigger}still {said.status.label}"
    elif trigger:
        move = f"Trigger {said.status.label} (was {said.before.label})"
    else:
        move = f"{said.before.label} → {said.status.label}"
    return f"{move} · {said.judge}" if said.judge else move


def _show_figure(figure: Figure) -> None:
    say(f"{name_of(figure)}, {figure.period_label}: {figure.shown}", 2)


def _show_working(said: Card, working: Working) -> None:
    figure, against = working.figure, working.against
    if not (said.target and said.target.now.is_same(figure)):
        _show_figure(figure)
        if against:
            say(against, 4)
    for check in working.checks:
        say(": ".join(threshold(said, check)), 4)
    if working.is_worked_out and against != capital(figure.working):
        say(f"{figure.period_label}: {figure.working}", 4, dim=True)
    say(f"Read as: {working.checks[0].read_as}", 4, dim=True)


def show_passage(passage: Citation, characters: int) -> None:
    lines, caption = in_words(passage)
    for line in lines[:_LINES]:
        say(f"> {textwrap.shorten(line, characters, placeholder=' …')}", 2)
    if passage.was:
        say(f"Changed: {_changes(passage.was, passage.quote)}", 4, dim=True)
    page = passage.page and f"page {passage.page}"
    place = [caption, passage.form, passage.place, page, novelty([passage])]
    say(" · ".join(str(part) for part in place if part), 4, dim=True)


def _changes(was: str, now: str) -> str:
    """In git's notation for words, with long unchanged stretches left out."""
    parts = []
    for change, words in changed_words(was, now):
        if change != "same":
            parts.append(f"[-{words}-]" if change == "removed" else f"{{+{words}+}}")
        else:
            kept = words.split()
            parts += kept if len(kept) <= 8 else [*kept[:3], "…", *kept[-3:]]
    return textwrap.shorten(" ".join(parts), _CHANGE_CHARACTERS, placeholder=" …")


def show_lines(run: Run) -> None:
    lines = [delta for delta in run.deltas if delta.showing is Showing.LINE]
    yours = [delta for delta in lines if delta.yours]
    _list("Not settled by this filing", [delta for delta in lines if not delta.yours])
    _list(yours_to_watch(len(yours)), yours)
    if yours and not run.abandoned:
        say(f"thesis review {run.id} --set ID=STATE", 2)


def _list(heading: str, deltas: list[Delta]) -> None:
    if deltas:
        say(f"\n{heading}:", bold=True)
    for delta in deltas:
        claim = delta.claim
        decided = f" {ruling.action}." if (ruling := ruling_of(delta)) else ""
        say(f"○ {'Trigger: ' * claim.is_trigger}{claim.text}  [{claim.id}]", 2)
        say(f"{delta.verdict.explanation}{decided}", 4, dim=True)


def show_outcome(run: Run) -> None:
    say()
    _show_new_evidence("Skipped", skipped_evidence(run))
    _show_new_evidence("Open", [delta for delta in run.pending if delta.has_new_evidence])
    if run.state is RunState.AWAITING_REVIEW:
        say(f"Nothing is saved yet: {count(len(run.pending), 'card')} open.", bold=True)
        say(
            f"thesis review {run.id} --approve CLAIM --reject CLAIM --set CLAIM=STATE --skip CLAIM",
            2,
        )
        say(f"thesis review {run.id} --approve-rest | --approve-all", 2)
        return
    outcomes = {
        RunState.RUNNING: f"Still running, at the step “{run.step}”.",
        RunState.COMMITTED: f"Saved as version {run.version} of {run.thesis}, "
        f"with {counted_lines((delta.claim for delta in run.approved), 'approved')}.",
        RunState.UNCHANGED: f"Nothing was approved, so {run.thesis} is unchanged.",
        RunState.VERSION_CONFLICT: "Nothing was saved: the thesis changed during the review.",
        RunState.CANCELLED: f"Cancelled by {run.ended_by}. Nothing was saved.",
        RunState.FAILED: f"Failed: {run.error}",
    }
    say(outcomes[run.state], bold=True)


def _show_new_evidence(what: str, deltas: list[Delta]) -> None:
    if deltas:
        say(f"! {what}, with new evidence on a falsifier or a trigger:", fg="yellow")
    for delta in deltas:
        say(f"{delta.claim.text}  [{delta.claim.id}]", 2, fg="yellow")


def show_decisions(run: Run) -> None:
    """A line for each card, for one who has read them."""
    say(f"Run {run.id} · {run.thesis}", bold=True)
    cards = worst_first(delta for delta in run.deltas if delta.decision)
    table(
        ["ID", "VERDICT", "DECISION"],
        [[d.claim.id, state_of(d).label, "open" if d.pending else d.decision] for d in cards],
    )
    show_outcome(run)
