"""A memo's run as text."""

from bot.terminal.output import COLOURS, say
from bot.terminal.views.check import show_card
from core.memos.memo import Memo
from core.runs.memo_review import can_be_tracked
from core.runs.run import Run, RunState


def show_memo(run: Run, memo: Memo, *, cards: bool) -> None:
    tickers = ", ".join(company.ticker for company in memo.request.companies)
    say(f"Run {run.id} · memo on {tickers}: {run.title}", bold=True)
    if memo.headline and run.state is not RunState.RUNNING:
        say(f"Verdict: {memo.status.label}. {memo.headline}", fg=COLOURS.get(memo.status))
    if memo.changes and run.open:
        change = memo.changes[-1]
        effect = change.effect or "no rule could act on it, so it is noted in the memo"
        say(f"Draft {memo.draft}, from the step “{change.step}”: {effect}.")
    for warning in run.warnings:
        say(f"! {warning}", fg="yellow")
    for delta in run.deltas if cards else ():
        show_card(delta.but(decided_by=None))
    say()
    outcomes = {
        RunState.RUNNING: f"Still running, at the step “{run.step}”.",
        RunState.AWAITING_REVIEW: f"The draft is in {memo.path}",
        RunState.COMMITTED: f"Approved by {memo.decided_by}. The memo is in {memo.path}",
        RunState.UNCHANGED: f"Rejected by {memo.decided_by}. The PDF stays a draft.",
        RunState.CANCELLED: f"Cancelled by {run.ended_by}.",
    }
    say(outcomes.get(run.state, f"Failed: {run.error}"), bold=True)
    if run.pending:
        say(f"thesis review {run.id} --approve-all | --reject-all | --request-changes TEXT", 2)
    if run.pending or run.state is RunState.COMMITTED:
        if can_be_tracked(run):
            say(f"thesis track {run.id}      makes a thesis of it", 2)
        say(f"thesis records {run.id}    saves everything that it was made from", 2)
