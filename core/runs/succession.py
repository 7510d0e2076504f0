"""What passes from one run to another: to a re-check, and to the run of a newer filing."""

from core.clock import now
from core.runs.delta import Decision, Delta
from core.runs.run import Run
from core.theses.version import Version
from core.verdicts.verdict import Reason


def inherited(stale: Run, base: Version, head: Version) -> dict[str, Delta]:
    """By claim id, the deltas of a run on `base` that a re-check on `head` need not redo.

    A verdict holds while its claim says the same. Its decision holds too, unless somebody has
    reviewed that claim in the meantime.
    """
    kept = {}
    for delta in stale.deltas:
        claim = head.thesis.claim(delta.claim.id)
        if not (claim and claim.says_the_same(delta.claim) and delta.showing and delta.retrieved):
            continue
        if delta.decided and base.standings.get(claim.id) == head.standings.get(claim.id):
            kept[claim.id] = delta.but(claim=claim).decided_as(delta, stale.id)
        else:
            kept[claim.id] = Delta(
                claim=claim,
                before=head.status(claim.id),
                verdict=delta.overruled or delta.verdict,
                retrieved=True,
                bears=delta.bears,
                judged=delta.verdict.reason is not Reason.MODEL_FAILED,
            )
    return kept


def proposed_after(delta: Delta, older: list[Run]) -> Delta:
    """Propose a delta in the light of what was decided on earlier filings' runs, oldest first."""
    decided = [
        (run, earlier)
        for run in older
        for earlier in run.deltas
        if earlier.claim.id == delta.claim.id and earlier.decided and not earlier.superseded_by
    ]
    for _, earlier in decided:
        if earlier.decision is Decision.APPROVED:
            delta = delta.but(before=earlier.verdict.status)
    delta = delta.proposed()
    for run, earlier in reversed(decided):
        if _same_finding(earlier, delta):
            return delta.decided_as(earlier, run.id)
    return delta


def retired(older: Run, newer: Run) -> Run:
    """`older` without the open cards whose claims the newer filing decides."""
    decides = {d.claim.id for d in newer.deltas if d.showing and not d.unknown}
    return older.with_deltas(_superseded(d, newer) for d in older.pending if d.claim.id in decides)


def rebased(run: Run, committed: Run, version: Version) -> Run:
    """Move an open run onto the version that a run before or after it has just made."""
    run = run.but(base_version=version.number)
    if run.id not in committed.follows:
        unknown = (delta for delta in run.deltas if delta.unknown and not delta.decided)
        return run.with_deltas(d.but(before=version.status(d.claim.id)) for d in unknown)
    # What was approved on the newer filing must not be overwritten from the older one.
    saved = {claim for claim, one in version.standings.items() if one.run == committed.id}
    return run.with_deltas(
        _superseded(delta, committed) for delta in run.deltas if delta.claim.id in saved
    )


def _superseded(delta: Delta, newer: Run) -> Delta:
    if delta.pending:
        delta = delta.but(decision=Decision.SKIPPED, decided_at=now())
    return delta.but(superseded_by=newer.id)


def _same_finding(first: Delta, second: Delta) -> bool:
    """Whether a release and its report give one verdict on the very same figure."""
    a, b = first.verdict, second.verdict
    return (
        a.figure is not None
        and b.figure is not None
        and not second.unknown
        and (a.status, a.falsifier, a.tests) == (b.status, b.falsifier, b.tests)
        and (a.figure.shown, a.figure.period_end) == (b.figure.shown, b.figure.period_end)
    )
