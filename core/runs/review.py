"""The rules of review: what each choice does, and what the approved deltas become."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from core.clock import now
from core.errors import BadInput
from core.record import Record
from core.runs.delta import Decision, Delta, Showing
from core.runs.run import Run, RunState
from core.theses.thesis import State, Status, status_of
from core.theses.version import Standing, Version
from core.verdicts.verdict import Judge, Verdict


class AlreadyDecided(BadInput):
    """A decision stands once it is made."""


class Choice(Record):
    claim: str
    decision: Decision
    status: State | None = None
    """With `approved`: the state that the reviewer sets in place of the one proposed."""
    revision: int | None = None
    """The `Delta.revision` that the reviewer was looking at."""


def choices_of(
    approve: Iterable[str],
    reject: Iterable[str],
    skip: Iterable[str],
    states: Iterable[tuple[str, State]],
) -> list[Choice]:
    """Choices made from lists of claims, as scripts give them."""
    plain = {Decision.APPROVED: approve, Decision.REJECTED: reject, Decision.SKIPPED: skip}
    return [
        *(Choice(claim=c, decision=d) for d, claims in plain.items() for c in claims),
        *(Choice(claim=c, decision=Decision.APPROVED, status=s) for c, s in states),
    ]


class Rest(StrEnum):
    """What to do with every verdict still open. Both skip the lines left to a reader."""

    APPROVE = "approve"
    REJECT = "reject"


class Review(Record):
    run: Run
    made: tuple[Delta, ...]
    already: tuple[Delta, ...]
    """Those that had been decided before, and stay as they were."""

    def of(self, run: Run) -> "Review":
        """The same review, told from another copy of its run."""
        made, already = ([run.delta(d.claim.id) for d in ds] for ds in (self.made, self.already))
        return Review(run=run, made=tuple(made), already=tuple(already))


def decide(
    run: Run, choices: Sequence[Choice], rest: Rest | None, by: str, *, keep_news: bool = False
) -> Review:
    """Apply all of the choices or, if one makes no sense, none.

    With `keep_news`, `rest` leaves open the lines with new evidence on a falsifier or a trigger.
    """
    made: dict[str, Delta] = {}
    already = []
    for choice in choices:
        delta = run.delta(choice.claim)
        if delta.claim.id in made:
            if _asks_for(choice, made[delta.claim.id]):
                continue
            raise BadInput(f"{delta.claim.id} is given two decisions. Choose one.")
        if delta.decided:
            already.append(delta)
        else:
            must_be_open(run)
            made[delta.claim.id] = _decided(delta, choice, by)
    if rest:
        for choice in _choices_for(run, rest, keep_news):
            made.setdefault(choice.claim, _decided(run.delta(choice.claim), choice, by))
    return Review(
        run=run.with_deltas(made.values()), made=tuple(made.values()), already=tuple(already)
    )


def _choices_for(run: Run, rest: Rest, keep_news: bool) -> list[Choice]:
    wanted = Decision.APPROVED if rest is Rest.APPROVE else Decision.REJECTED
    return [
        Choice(claim=delta.claim.id, decision=Decision.SKIPPED if delta.unknown else wanted)
        for delta in run.pending
        if not (keep_news and delta.has_new_evidence)
    ]


def skipped_evidence(run: Run) -> list[Delta]:
    """The lines that were skipped with new evidence on a falsifier or a trigger."""
    skipped = (d for d in run.deltas if d.decision is Decision.SKIPPED and d.decided_by)
    return [delta for delta in skipped if delta.has_new_evidence]


def must_not_contradict(review: Review, choices: Sequence[Choice], rest: Rest | None) -> None:
    """Refuse a choice that differs from an earlier decision. Repeating one is harmless."""
    asked = {choice.claim.lower(): choice for choice in choices}
    for delta in review.already:
        if delta.superseded_by:
            raise AlreadyDecided(
                f"A newer filing has taken {delta.claim.id} over. "
                f"Decide it on run {delta.returned_in or delta.superseded_by}."
            )
        if not _asks_for(asked[delta.claim.id.lower()], delta):
            raise AlreadyDecided(
                f"{delta.claim.id} was already {delta.decision} by {delta.decided_by}. "
                "To change that, check the filing again once this run has ended."
            )
    if rest and review.run.state in (RunState.CANCELLED, RunState.FAILED):
        must_be_open(review.run)


def corrected(delta: Delta, verdict: Verdict) -> Delta:
    """With the verdict of a reviewer's formulas, on a card of its own and open to decide."""
    return delta.but(
        verdict=verdict.but(pack=delta.verdict.pack),
        showing=Showing.CHANGE,
        decision=Decision.PENDING,
        revision=delta.revision + 1,
    )


def next_version(head: Version, run: Run) -> Version:
    """`head` with the run's approved deltas and nothing else."""
    approved = run.approved
    standings = head.standings | {delta.claim.id: _standing(run, delta) for delta in approved}
    tests = {delta.claim.id: delta.verdict.tests for delta in approved if delta.verdict.tests}
    lines = (c.with_tests(tests[c.id]) if c.id in tests else c for c in head.thesis.lines)
    last = max((standings[delta.claim.id] for delta in approved), key=lambda one: one.decided_at)
    thesis = head.thesis.with_lines(lines)
    return Version(
        number=head.number + 1,
        thesis=thesis,
        watches=head.watches.carried(head.thesis, thesis),
        standings=standings,
        author=last.decided_by,
        created_at=now(),
        run=run.id,
    )


def is_saved(choice: Choice, run: Run, head: Version) -> bool:
    """Whether the thesis already has that state from the run's filing, as after a second click."""
    claim = run.delta(choice.claim).claim
    standing = head.standings.get(claim.id)
    is_its = standing and run.filing and standing.filing.digest == run.filing.digest
    return bool(is_its) and head.state(claim) is choice.status


def must_be_open(run: Run) -> None:
    if not run.open:
        step = f"Decide on run {run.replaced_by}" if run.replaced_by else "Check the filing again"
        raise BadInput(f"Run {run.id} has ended ({run.state.label}). {step}.")


def _asks_for(choice: Choice, delta: Delta) -> bool:
    state = delta.claim.state(delta.verdict.status)
    return choice.decision is delta.decision and choice.status in (None, state)


def _decided(delta: Delta, choice: Choice, by: str) -> Delta:
    name = delta.claim.id
    if delta.showing is None:
        raise BadInput(f"{name} has no verdict yet. Try again when its card is up.")
    if choice.revision not in (None, delta.revision):
        raise BadInput(f"{name} was corrected a moment ago. Read its card again, then decide.")
    if choice.status is None:
        if delta.decision is None and not (delta.unchanged and choice.decision is Decision.SKIPPED):
            raise BadInput(f"{name} needs no decision: the filing does not settle it.")
        if delta.unknown and choice.decision is Decision.APPROVED:
            raise BadInput(f"{name} has no verdict to approve. Set its state, or skip it.")
    else:
        _must_be_settable(delta, choice.status)
        delta = delta.but(verdict=_reviewers(delta, choice.status), overruled=delta.verdict)
    return delta.but(decision=choice.decision, decided_by=by, decided_at=now())


def _must_be_settable(delta: Delta, state: State) -> None:
    claim = delta.claim
    if status_of(state) is Status.UNKNOWN:
        raise BadInput(f"`{state}` never replaces a state. Skip {claim.id} to leave it as it is.")
    if state not in claim.settable:
        raise BadInput(f"{claim.id} is a {claim.noun}. Set it to {' or '.join(claim.settable)}.")
    if not (delta.passages or delta.yours):
        raise BadInput(f"No passage of this filing bears on {claim.id}, so there is none to cite.")


def _reviewers(delta: Delta, state: State) -> Verdict:
    """The verdict of a reviewer who set the state. One that no filing settles cites nothing."""
    verdict, claim, status = delta.verdict, delta.claim, status_of(state)
    met = None
    if status is Status.POSSIBLY_INVALIDATED:
        falsifiers = claim.texts if claim.is_trigger else claim.texts[1:]
        met = verdict.falsifier or (falsifiers[0] if len(falsifiers) == 1 else None)
    how = "judged it" if delta.yours else "read the passages"
    return verdict.but(
        status=status,
        reason=None,
        falsifier=met,
        by=Judge.REVIEWER,
        explanation=f"A reviewer {how} and set it to {state.label}.",
        citations=() if delta.yours else delta.passages,
    )


def _standing(run: Run, delta: Delta) -> Standing:
    assert run.filing and delta.decided_by and delta.decided_at
    return Standing(
        status=delta.verdict.status,
        run=run.id,
        filing=run.filing,
        falsifier=delta.verdict.falsifier,
        explanation=delta.verdict.explanation,
        checks=delta.verdict.checks,
        citations=delta.verdict.citations,
        decided_by=delta.decided_by,
        decided_at=delta.decided_at,
        baselines=tuple(one.digest for one in run.baselines),
    )
