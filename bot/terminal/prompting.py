"""Reviewing card by card, at a real terminal."""

import typer

from bot.cards import worst_first
from bot.terminal.views.brief import show_brief
from bot.terminal.views.check import show_card, show_lines
from core.runs.delta import Decision, Delta, Showing
from core.runs.review import Choice
from core.runs.run import Run
from core.theses.thesis import State, Status, TriggerState

_Answers = dict[str, tuple[Decision, State | None]]

_VERDICT: _Answers = {"a": (Decision.APPROVED, None), "r": (Decision.REJECTED, None)}
_READING: _Answers = {
    "s": (Decision.APPROVED, Status.SUPPORTED),
    "w": (Decision.APPROVED, Status.WEAKENED),
    "i": (Decision.APPROVED, Status.POSSIBLY_INVALIDATED),
    "k": (Decision.SKIPPED, None),
}
_TRIGGER: _Answers = {
    "m": (Decision.APPROVED, TriggerState.MET),
    "n": (Decision.APPROVED, TriggerState.NOT_MET),
    "k": (Decision.SKIPPED, None),
}


def ask_for_choices(run: Run) -> list[Choice]:
    """Show each open card and ask what to do. Ctrl-C stops, and keeps the answers so far."""
    show_brief(run)
    show_lines(run)
    for delta in run.deltas:
        if delta.showing is Showing.PROGRESS:
            show_card(delta)
    choices = []
    for delta in worst_first(run.pending):
        show_card(delta)
        try:
            choices.append(_ask(delta))
        except typer.Abort:
            break
    return choices


def _ask(delta: Delta) -> Choice:
    question, answers = "[a]pprove or [r]eject", _VERDICT
    if delta.unknown and delta.claim.is_trigger:
        question, answers = "[m]et, [n]ot met, or s[k]ip", _TRIGGER
    elif delta.unknown:
        question, answers = "[s]upported, [w]eakened, possibly [i]nvalidated, or s[k]ip", _READING
    while True:
        answer = typer.prompt(f"  {question}").strip().lower()
        key = {"skip": "k", "p": "i"}.get(answer, answer[:1])
        if chosen := answers.get(key):
            decision, status = chosen
            return Choice(
                claim=delta.claim.id, decision=decision, status=status, revision=delta.revision
            )
