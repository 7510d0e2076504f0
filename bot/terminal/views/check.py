"""A run as text: a summary, then a card for each claim, worst first."""

import textwrap
from collections.abc import Iterable

from bot.terminal.output import COLOURS, count, say, table
from core.evidence.changes.rewording import changed_words
from core.filings.citation import Citation
from core.runs.delta import Delta, Showing
from core.runs.run import Run, RunState

_QUOTE_CHARACTERS = 1000
_CHANGE_CHARACTERS = 400
_ROWS = 4
_LINES = 12


def show_run(run: Run) -> None:
    show_findings(run)
    show_outcome(run)


def show_findings(run: Run) -> None:
    show_summary(run)
    for delta in worst_first(d for d in run.deltas if d.showing not in (None, Showing.LINE)):
        show_card(delta)
    show_lines(run)


def worst_first(deltas: Iterable[Delta]) -> list[Delta]:
    """Verdicts by concern, then what is left to read."""
    return sorted(deltas, key=lambda delta: (delta.unknown, delta.verdict.status.rank))


def show_summary(run: Run) -> None:
    filing = run.filing
    against = f" against {filing.company or run.ticker}'s {filing.title}" if filing else ""
    say(f"Run {run.id} · {run.thesis} version {run.base_version}{against}", bold=True)
    for warning in run.warnings:
        say(f"! {warning}", fg="yellow")
    for risk in run.risk_changes:
        say(f"Risk factor {risk.kind}, bearing on {risk.claim}: {risk.title}")
    for claim, sentence in run.no_longer_reported.items():
        say(f"{sentence}  [{claim}]")


def show_card(delta: Delta) -> None:
    verdict = delta.verdict
    say(f"\n● {delta.claim.text}", fg=COLOURS.get(verdict.status), bold=True)
    if verdict.reason:
        move = f"unknown ({verdict.reason.replace('_', ' ')})"
    elif verdict.status is delta.before:
        move = f"still {verdict.status.label}"
    else:
        move = f"{delta.before.label} → {verdict.status.label}"
    by = f" · by {verdict.by}" if verdict.by else ""
    say(f"{move}{by}  [{delta.claim.id}]", 2, fg=COLOURS.get(verdict.status))
    if verdict.falsifier:
        say(f"Falsifier met: “{verdict.falsifier}”", 2)
    if verdict.by != "arithmetic" or not verdict.checks:
        say(verdict.explanation, 2)
    worked = set()
    for check in verdict.checks:
        if check.falsifier is None:
            say(f"Read as: {check.read_as} ({'holds' if check.holds else 'does not hold'})", 2)
        else:
            room = f"not met, {check.room} of room" if check.room else "not met"
            say(f"Wrong if: {check.read_as} ({'met' if check.holds else room})", 2)
        if check.figure.working not in worked:
            worked.add(check.figure.working)
            say(f"{check.figure.period_label}: {check.figure.working}", 4)
    if delta.unknown:
        for falsifier in delta.claim.falsifiers:
            say(f"Wrong if: {falsifier.text}", 2)
    for passage in delta.passages[:_ROWS]:
        show_passage(passage, _QUOTE_CHARACTERS)
    for warning in (one.text for one in verdict.warnings):
        say(f"! {warning}", 2, fg="yellow")
    if delta.superseded_by:
        say(f"Taken over by a newer filing, in run {delta.superseded_by}.", 2, bold=True)
    elif delta.decided_by and delta.decision:
        note = f": {delta.note}" if delta.note else "."
        say(f"{delta.decision.capitalize()} by {delta.decided_by}{note}", 2, bold=True)


def show_passage(passage: Citation, characters: int) -> None:
    for line in passage.quote.splitlines()[:_LINES]:
        say(f"> {textwrap.shorten(line, characters, placeholder=' …')}", 2)
    if passage.was:
        say(f"Changed: {_changes(passage.was, passage.quote)}", 4, dim=True)
    page = passage.page and f"page {passage.page}"
    news = {None: None, False: "carried over", True: "reworded" if passage.was else "new"}
    place = [passage.context, passage.form, passage.section, page, news[passage.new]]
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
    if lines:
        say("\nNot settled by this filing:", bold=True)
    for delta in lines:
        decided = f" Set to {delta.verdict.status.label}." if delta.decided_by else ""
        say(f"○ {delta.claim.text}  [{delta.claim.id}]", 2)
        say(f"{delta.verdict.explanation}{decided}", 4, dim=True)


def show_outcome(run: Run) -> None:
    say()
    if run.state is RunState.AWAITING_REVIEW:
        say(f"Nothing is saved yet: {count(len(run.pending), 'card')} open.", bold=True)
        say(
            f"thesis review {run.id} --approve CLAIM --reject CLAIM --set CLAIM=STATE --skip CLAIM",
            2,
        )
        say(f"thesis review {run.id} --approve-all", 2)
        return
    outcomes = {
        RunState.RUNNING: f"Still running, at the step “{run.step}”.",
        RunState.COMMITTED: f"Saved as version {run.version} of {run.thesis}, "
        f"with {count(len(run.approved), 'approved claim')}.",
        RunState.UNCHANGED: f"Nothing was approved, so {run.thesis} is unchanged.",
        RunState.VERSION_CONFLICT: "Nothing was saved: the thesis changed during the review.",
        RunState.CANCELLED: f"Cancelled by {run.ended_by}. Nothing was saved.",
        RunState.FAILED: f"Failed: {run.error}",
    }
    say(outcomes[run.state], bold=True)


def show_decisions(run: Run) -> None:
    """A line for each card, for one who has read them."""
    say(f"Run {run.id} · {run.thesis}", bold=True)
    cards = worst_first(delta for delta in run.deltas if delta.decision)
    table(
        ["CLAIM", "VERDICT", "DECISION"],
        [[d.claim.id, d.verdict.status.label, "open" if d.pending else d.decision] for d in cards],
    )
    show_outcome(run)
