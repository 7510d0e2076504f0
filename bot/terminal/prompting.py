"""Reviewing card by card, at a real terminal."""

import typer

from bot.cards import worst_first
from bot.terminal.views.check import show_card, show_lines, show_summary
from core.runs.delta import Decision, Delta
from core.runs.review import Choice
from core.runs.run import Run
from core.theses.thesis import Status

_VERDICT = {"a": (Decision.APPROVED, None), "r": (Decision.REJECTED, None)}
_READING = {
    "s": (Decision.APPROVED, Status.SUPPORTED),
    "w": (Decision.APPROVED, Status.WEAKENED),
    "i": (Decision.APPROVED, Status.POSSIBLY_INVALIDATED),
    "k": (Decision.SKIPPED, None),
}


def ask_for_choices(run: Run) -> list[Choice]:
    """Show each open card and ask what to do. Ctrl-C stops, and keeps the answers so far."""
    show_summary(run)
    show_lines(run)
    choices = []
    for delta in worst_first(run.pending):
        show_card(delta)
        try:
            choices.append(_ask(delta))
        except typer.Abort:
            break
    return choices


def _ask(delta: Delta) -> Choice:
    question = "[a]pprove or [r]eject"
    if delta.unknown:
        question = "[s]upported, [w]eakened, possibly [i]nvalidated, or s[k]ip"
    while True:
        answer = typer.prompt(f"  {question}").strip().lower()
        key = {"skip": "k", "p": "i"}.get(answer, answer[:1])
        if chosen := (_READING if delta.unknown else _VERDICT).get(key):
            decision, status = chosen
            return Choice(
                claim=delta.claim.id, decision=decision, status=status, revision=delta.revision
            )
