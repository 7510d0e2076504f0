"""Where a run's review stands, and the buttons that act on the whole of it."""

from bot.cards import counted_lines
from bot.slack.blocks import (
    Block,
    actions,
    button,
    confirmed,
    context,
    escape,
    is_user,
    person,
    prose,
)
from core.runs.delta import Decision
from core.runs.run import Run, RunState

_STEPS = {
    "read": "Reading the filing",
    "measure": "Working out the figures",
    "retrieve": "Finding the passages",
    "judge": "Reading the passages",
}


def standing(run: Run) -> str:
    """Where the run stands, in a line."""
    thesis, left = escape(run.thesis or run.ticker), len(run.pending)
    waiting = f"{counted_lines(d.claim for d in run.pending)} still open. *Nothing is saved yet*"
    if run.replaced_by:
        return f"Checked again in run `{run.replaced_by}`, which keeps the decisions that apply."
    match run.state:
        case RunState.RUNNING:
            progress = f"⏳ {_STEPS.get(run.step, 'Working')}…"
            return f"{progress} {waiting}." if left else progress
        case RunState.AWAITING_REVIEW:
            return f"{waiting}: that happens with the last decision." if left else "⏳ Saving…"
        case RunState.COMMITTED:
            return f"✅ *Saved as version {run.version}* of {thesis}: {_decisions(run)}."
        case RunState.UNCHANGED:
            decided = _decisions(run) or "there was nothing to decide"
            return f"*Unchanged:* {decided}, so {thesis} stays at version {run.base_version}."
        case RunState.VERSION_CONFLICT:
            return (
                f"⚠️ *Version conflict:* {thesis} changed during this review, so nothing was "
                "saved. Re-check keeps the decisions that still apply."
            )
        case RunState.CANCELLED:
            by = f" by {person(run.ended_by)}" if run.ended_by else ""
            return f"*Cancelled*{by}. Nothing was saved."
        case RunState.FAILED:
            return f"❌ *The check failed*, and nothing was saved. {prose(run.error or '')}"


def controls(run: Run) -> list[Block]:
    if run.state is RunState.VERSION_CONFLICT and not run.replaced_by:
        return [actions(button("Re-check", "recheck", run.id, "primary"))]
    if not run.pending:
        return []
    cancel = button("Cancel check", "cancel", run.id)
    loss = "The decisions made so far will not be saved."
    cancel = confirmed(cancel, "Cancel this check?", loss, "Cancel it", "Keep it")
    row = actions(button("Approve the rest", "approve_rest", run.id), cancel)
    return [row, context(note)] if (note := _what_the_rest_leaves(run)) else [row]


def _what_the_rest_leaves(run: Run) -> str | None:
    unknown = [delta for delta in run.pending if delta.unknown]
    skipped = counted_lines(delta.claim for delta in unknown if not delta.has_new_evidence)
    kept = counted_lines(delta.claim for delta in unknown if delta.has_new_evidence)
    does = [
        skipped and f"skips the {skipped} with no verdict",
        kept and f"leaves open the {kept} that new evidence could break",
    ]
    return f"Approve the rest {', and '.join(filter(None, does))}." if unknown else None


def last_reviewer(run: Run) -> str | None:
    """The Slack user whose decision ended the run."""
    made = [(d.decided_at, d.decided_by) for d in run.deltas if d.decided_at and d.decided_by]
    return max(made)[1] if made and is_user(max(made)[1]) else None


def _decisions(run: Run) -> str:
    kinds = (Decision.APPROVED, Decision.REJECTED, Decision.SKIPPED)
    made = [d.decision for d in run.deltas if not d.superseded_by]
    counts = [f"{made.count(kind)} {kind}" for kind in kinds if kind in made]
    if passed_on := len(run.deltas) - len(made):
        counts.append(f"{passed_on} taken over by a newer filing's run")
    return ", ".join(counts)
