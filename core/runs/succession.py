"""What passes from one run to another: to a re-check, and to the run of a newer filing."""

from collections.abc import Sequence

from core.clock import now
from core.runs.delta import Decision, Delta, Showing
from core.runs.run import Run, RunState
from core.theses.holding import Holding
from core.theses.thesis import Status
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
        is_same = claim and claim.says_the_same(delta.claim) and claim.manual == delta.claim.manual
        if not (claim and is_same and delta.showing and delta.retrieved):
            continue
        if (
            not delta.decided
            and delta.verdict.reason is Reason.NOT_DISCLOSED
            and not delta.verdict.by
        ):
            continue  # Prices or earlier reports may have come since, and arithmetic costs nothing.
        if delta.decided and base.standings.get(claim.id) == head.standings.get(claim.id):
            kept[claim.id] = delta.but(claim=claim).decided_as(delta, stale.id)
        else:
            kept[claim.id] = Delta(
                claim=claim,
                before=head.status(claim.id),
                verdict=delta.overruled or delta.verdict,
                retrieved=True,
                bears=delta.bears,
                yours=delta.yours,
                judged=delta.verdict.reason is not Reason.MODEL_FAILED,
            )
    return kept


def proposed_after(
    delta: Delta, older: Sequence[Run], finished: Sequence[Run] = (), head: Version | None = None
) -> Delta:
    """Propose a delta in the light of what was decided on earlier filings' runs, oldest first.

    The `older` were open when its own run began. The `finished` had ended, and left `head`.
    """
    decided, settled = _decisions_on(delta, older), _decisions_on(delta, finished)
    for _, earlier in decided:
        if earlier.decision is Decision.APPROVED:
            delta = delta.but(before=earlier.verdict.status)
    read = [one for _, one in (*settled, *decided) if _was_read_as(one, delta)]
    seen = {passage.quote for one in read for passage in one.to_read}
    delta = delta.proposed(seen, is_first=not (older or finished))
    standing = head.standings.get(delta.claim.id) if head else None
    released = [
        (run, earlier)
        for run, earlier in settled
        if standing and standing.run == run.id and _is_release(run)
    ]
    for run, earlier in reversed(decided or released):
        if _same_finding(earlier, delta):
            is_met = delta.verdict.status is Status.POSSIBLY_INVALIDATED
            is_asked_again = is_met and earlier.decision is not Decision.APPROVED
            return delta if is_asked_again else delta.decided_as(earlier, run.id)
    return delta


def _decisions_on(delta: Delta, runs: Sequence[Run]) -> list[tuple[Run, Delta]]:
    return [
        (run, earlier)
        for run in runs
        for earlier in run.deltas
        if earlier.claim.id == delta.claim.id and earlier.decided and not earlier.superseded_by
    ]


def _was_read_as(earlier: Delta, delta: Delta) -> bool:
    """Whether a person was given its passages to read, for the line as it is worded today."""
    return earlier.showing is Showing.READING and earlier.claim.says_the_same(delta.claim)


def _is_release(run: Run) -> bool:
    return bool(run.filing and not (run.filing.is_periodic or run.only))


def retired(older: Run, newer: Run) -> Run:
    """`older` without the open cards whose claims a later, dated filing decides."""
    return older.with_deltas(
        _superseded(delta, newer) for delta in older.pending if _retires(newer, older, delta)
    )


def reconsidered(older: Run, runs: Sequence[Run]) -> tuple[Run, list[Delta]]:
    """`older` with each retired card under a run that still decides it, and those with none."""
    by_id = {run.id: run for run in runs}
    moved, returned = [], []
    for delta in older.deltas:
        if not delta.retired or delta.returned_in or _stays_retired(delta, older, by_id):
            continue
        if newer := next((run for run in runs if _retires(run, older, delta)), None):
            moved.append(delta.but(superseded_by=newer.id))
        else:
            returned.append(delta)
    return older.with_deltas(moved), returned


def follow_up(older: Run, holding: Holding) -> Run:
    """An empty run on a finished one's filing, to hold what is decided on it later."""
    kept = (
        "thesis",
        "ticker",
        "filing",
        "baselines",
        "earlier",
        "others",
        "requested_by",
        "background",
    )
    return Run(
        **{name: getattr(older, name) for name in kept},
        state=RunState.AWAITING_REVIEW,
        step="review",
        title=holding.thesis.title,
        base_version=holding.head.number,
        channel=older.channel,
        private=older.private,
    )


def with_returned(run: Run, returned: Sequence[Delta], head: Version) -> Run:
    """`run` with an open card for each of these claims that it lacks."""
    known = {delta.claim.id for delta in run.deltas}
    cards = [
        delta.unretired().but(claim=claim, before=head.status(claim.id)).proposed()
        for delta in returned
        if delta.claim.id not in known and (claim := head.thesis.claim(delta.claim.id))
    ]
    return run.but(deltas=(*run.deltas, *cards))


def rebased(run: Run, committed: Run, version: Version) -> Run:
    """Move an open run onto the version that a run before or after it has just made."""
    run = run.but(base_version=version.number)
    saved = {claim for claim, one in version.standings.items() if one.run == committed.id}
    if committed.is_later_than(run):
        # What was approved on the newer filing must not be overwritten from the older one.
        return run.with_deltas(_superseded(d, committed) for d in run.deltas if d.claim.id in saved)
    return run.with_deltas(
        delta.but(before=version.status(delta.claim.id))
        for delta in run.deltas
        if delta.claim.id in saved and not delta.decided and delta.showing is not Showing.REPEAT
    )


def _retires(newer: Run, older: Run, delta: Delta) -> bool:
    return newer.is_later_than(older) and newer.decides(delta.claim.id)


def _stays_retired(delta: Delta, older: Run, runs: dict[str, Run]) -> bool:
    newer = runs[delta.superseded_by or ""]
    if newer.replaced_by and runs[newer.replaced_by].state is RunState.RUNNING:
        return True  # Its re-check will say in a moment.
    # Format 4 let an undated filing retire a card. What people then saved from it stands.
    saved = newer.reviewed and newer.decides(delta.claim.id)
    return saved or _retires(newer, older, delta)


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
        and len(a.met_in_quarter) >= len(b.met_in_quarter)
        and (a.status, a.falsifier, a.tests) == (b.status, b.falsifier, b.tests)
        and (a.figure.shown, a.figure.period_end) == (b.figure.shown, b.figure.period_end)
    )
