"""The rules of a memo's review. It is decided whole, and only on the draft that was read."""

from collections.abc import Sequence

from core.clock import now
from core.errors import BadInput
from core.memos.memo import Change, Memo, Outcome, Request
from core.runs.delta import Decision
from core.runs.review import AlreadyDecided, Choice, Rest, Review
from core.runs.run import Run, RunState


def memo_of(run: Run) -> Memo:
    if run.memo is None:
        raise BadInput(f"Run {run.id} is a check, not a memo. The `runs` command lists both.")
    return run.memo


def decide_memo(run: Run, choices: Sequence[Choice], rest: Rest | None, by: str) -> Review:
    """Approve or reject a memo, by `rest` or by choices that decide every claim alike."""
    memo, outcome = memo_of(run), _outcome(run, choices, rest)
    if outcome is None or outcome is memo.outcome:
        return Review(run=run, made=(), already=())
    must_await_review(run, next((c.revision for c in choices), None))
    decided = {"decided_by": by, "decided_at": now()}
    made = tuple(delta.but(decision=Decision(outcome), **decided) for delta in run.deltas)
    run = run.but(deltas=made, memo=memo.but(outcome=outcome, **decided))
    return Review(run=run, made=made, already=())


def sent_back(run: Run, request: Request, change: Change) -> Run:
    return run.but(
        state=RunState.RUNNING,
        step=change.step.value,
        deltas=tuple(delta.but(decision=None) for delta in run.deltas),
        memo=memo_of(run).changed(request, change),
    )


def can_be_tracked(run: Run) -> bool:
    """Whether it is a draft or an approved memo, on claims of its own that no thesis has yet."""
    memo = memo_of(run)
    live = bool(run.pending) or memo.outcome is Outcome.APPROVED
    return live and bool(memo.own_claims) and not (run.thesis or memo.tracked)


def must_await_review(run: Run, draft: int | None) -> None:
    """Refuse unless the memo awaits review at `draft`, the one that the reviewer saw."""
    memo = memo_of(run)
    if memo.outcome:
        raise AlreadyDecided(f"This memo was already {memo.outcome}. Start a new one to change it.")
    if not run.open:
        raise BadInput(f"Run {run.id} has ended ({run.state.label}). Start a new memo.")
    if run.state is RunState.RUNNING:
        raise BadInput(f"Draft {memo.draft} is still being made. Decide once you have read it.")
    if draft not in (None, memo.draft):
        raise BadInput(f"Draft {memo.draft} has replaced that one. Read it, then decide.")


def _outcome(run: Run, choices: Sequence[Choice], rest: Rest | None) -> Outcome | None:
    decisions = {choice.decision for choice in choices}
    if rest:
        decisions.add(Decision.APPROVED if rest is Rest.APPROVE else Decision.REJECTED)
    if not decisions:
        return None
    named = {run.delta(choice.claim).claim.id for choice in choices}
    is_whole = rest or len(named) == len(run.deltas)
    if (
        not is_whole
        or any(c.status for c in choices)
        or decisions not in ({"approved"}, {"rejected"})
    ):
        raise BadInput("A memo is decided whole. Approve all of it, reject it, or request changes.")
    return Outcome(decisions.pop())
