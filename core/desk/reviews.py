"""What reviewers do to a run. Each action is claimed in one transaction, then wakes the graph."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from core.desk.runs import Runs
from core.errors import BadInput, NotAllowed
from core.runs.delta import Decision, Delta
from core.runs.memo_review import decide_memo
from core.runs.review import (
    Choice,
    Rest,
    Review,
    corrected,
    decide,
    is_saved,
    must_be_open,
    must_not_contradict,
)
from core.runs.run import Run, RunState
from core.theses.access import Actor
from core.theses.plain import one_line
from core.theses.thesis import Tests
from core.theses.validation import MAX_TEXT
from core.workflows.check.returning import bring_back, reopened
from core.workflows.driver import Driver
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from core.verdicts.alternatives import Alternative


class Reviews:
    def __init__(self, bench: Workbench, runs: Runs, driver: Driver) -> None:
        self._bench = bench
        self._store = bench.store
        self._runs = runs
        self._driver = driver

    async def decide(
        self,
        actor: Actor,
        run_id: str,
        choices: Sequence[Choice] = (),
        rest: Rest | None = None,
        *,
        keep_news: bool = False,
    ) -> Review:
        """Record decisions. A claim decided before stays so, and comes back under `already`.

        With `keep_news`, `rest` leaves open new evidence on a falsifier or a trigger.
        """
        async with self._store.db.transaction(urgent=True):
            run, choices = await self._to_decide(actor, run_id, choices)
            review = await self._record(actor, run, choices, rest, keep_news=keep_news)
        if review.made:
            self._driver.nudge(review.run.id)
        return review.of(await self._runs.shown(actor, review.run))

    async def review(
        self,
        actor: Actor,
        run_id: str,
        choices: Sequence[Choice],
        rest: Rest | None,
        reasons: Mapping[str, str],
        *,
        keep_news: bool = False,
    ) -> Run:
        """For scripts: decide all or nothing, and wait for what comes of it."""
        async with self._store.transaction():
            run, choices = await self._to_decide(actor, run_id, choices)
            if run.state is RunState.VERSION_CONFLICT:
                return await self._runs.shown(actor, run)
            review = await self._record(actor, run, choices, rest, keep_news=keep_news)
            must_not_contradict(review, choices, rest)
            for claim, reason in reasons.items():
                await self.explain(actor, run.id, claim, reason)
        return await self._runs.shown(actor, await self._driver.settle(run.id))

    async def explain(self, actor: Actor, run_id: str, claim: str, reason: str) -> Run:
        """Add a reason to a decision, even after the run has ended."""
        reason = one_line(reason)
        if not 0 < len(reason) <= MAX_TEXT:
            raise BadInput(f"Write a reason of up to {MAX_TEXT:,} characters.")
        async with self._store.transaction():
            run = await self.whole(actor, run_id)
            delta = run.delta(claim)
            if not delta.decided:
                raise BadInput(f"{delta.claim.id} is not decided yet. Decide it first.")
            run = run.with_deltas([delta.but(note=reason)])
            await self._store.runs.save(run, "explained", actor=actor.name, detail=delta.claim.id)
        return await self._runs.shown(actor, run)

    async def alternatives(self, actor: Actor, run_id: str, claim: str) -> "list[Alternative]":
        """The other metrics and periods that the claim could mean."""
        from core.verdicts.alternatives import alternatives

        run = await self.reviewable(actor, run_id)
        assert run.filing
        document = await self._bench.open(run.filing)
        earlier = await self._bench.histories.before(run, patience=0)
        delta = run.delta(claim)
        return await self._bench.workers.run(lambda: alternatives(delta.tested, document, earlier))

    async def correct(self, actor: Actor, run_id: str, claim: str, tests: Tests) -> Run:
        """Judge a claim again by these formulas. Approving its card then keeps them."""
        from core.evidence.changes.novelty import mark
        from core.formulas.parser import parse_test
        from core.verdicts.arithmetic import judge_by_arithmetic

        run = await self.reviewable(actor, run_id)
        delta, shelf = _correctable(run, claim), self._bench.library.documents
        if not any(tests) or len(tests) != 1 + len(delta.claim.falsifiers):
            raise BadInput(
                "Give a formula, or a blank, for the line and for each of its falsifiers."
            )
        for test in filter(None, tests):
            parse_test(test)
        kept = delta.verdict.tests or (None,) * len(tests)
        tests = tuple(new or old for new, old in zip(tests, kept, strict=True))
        assert run.filing
        document = await self._bench.open(run.filing)
        earlier = await self._bench.histories.before(run)
        verdict = await self._bench.workers.run(
            lambda: judge_by_arithmetic(delta.claim.with_tests(tests), document, earlier)
        )
        if verdict.reason:
            raise BadInput(f"That settles nothing on this filing. {verdict.explanation}")
        cited = await self._bench.workers.run(lambda: mark(verdict.citations, shelf(run.baselines)))
        async with self._store.transaction():
            if (await self.reviewable(actor, run_id)).sources != run.sources:
                raise BadInput("A source of this run was withdrawn a moment ago. Try again.")
            run = await self.whole(actor, run_id)
            delta = _correctable(run, claim)
            if delta.verdict.tests != tests:
                delta = corrected(delta, verdict.but(tests=tests, citations=cited))
                run = run.with_deltas([delta])
                await self._store.runs.save(run, "corrected", actor=actor.name, detail=claim)
        return await self._runs.shown(actor, run)

    async def cancel(self, actor: Actor, run_id: str, *, wait: bool = False) -> Run:
        """End the run unsaved. A process about to exit should `wait` until it is cleared away."""
        async with self._store.transaction():
            run = await self._runs.whole(actor, run_id)
            if actor.name != run.requested_by:
                if holding := await self._runs.holding(run):
                    actor.must_review(holding)
                else:
                    _must_belong(actor, run)
            if run.state is RunState.CANCELLED:
                return await self._runs.shown(actor, run)
            if not run.open:
                raise BadInput(f"Run {run.id} has already ended ({run.state.label}).")
            run = await self._store.runs.end(run, RunState.CANCELLED, actor.name)
            await bring_back(self._store, run.thesis)
        self._driver.nudge(run.id)
        if wait:
            await self._driver.settle(run.id)
        return await self._runs.shown(actor, run)

    async def reviewable(self, actor: Actor, run_id: str) -> Run:
        """The run, if this person may decide its cards."""
        return await self._runs.shown(actor, await self.whole(actor, run_id))

    async def whole(self, actor: Actor, run_id: str) -> Run:
        """The same, for the desk to change and save."""
        run = await self._runs.whole(actor, run_id)
        if holding := await self._runs.holding(run):
            actor.must_approve(holding)
        else:
            _must_belong(actor, run)
        return run

    async def _to_decide(
        self, actor: Actor, run_id: str, choices: Sequence[Choice]
    ) -> tuple[Run, Sequence[Choice]]:
        """The run or, to set lines that it ended without asking about, a new one."""
        run = await self.whole(actor, run_id)
        is_late = all(one.status and run.delta(one.claim).can_be_set_later for one in choices)
        if not (run.reviewed and is_late and (holding := await self._runs.holding(run))):
            return run, choices
        new = [one for one in choices if not is_saved(one, run, holding.head)]
        if new:
            run.must_have_its_source()
            run = await reopened(self._store, run, [one.claim for one in new], actor.name)
        return run, new

    async def _record(
        self,
        actor: Actor,
        run: Run,
        choices: Sequence[Choice],
        rest: Rest | None,
        *,
        keep_news: bool,
    ) -> Review:
        if run.memo:
            review = decide_memo(run, choices, rest, actor.name)
        else:
            review = decide(run, choices, rest, actor.name, keep_news=keep_news)
        if run.memo and review.run.approved:
            (await visible_in(self._store, run.channel)).run(run).must_have_its_source()
        if review.made:
            detail = ", ".join(f"{d.claim.id}: {d.decision}" for d in review.made)
            await self._store.runs.save(review.run, "decided", actor=actor.name, detail=detail)
            await self._store.runs.want(run.id)
        if any(not (d.unknown or d.decision is Decision.APPROVED) for d in review.made):
            await bring_back(self._store, run.thesis)
        return review


def _must_belong(actor: Actor, run: Run) -> None:
    if not (actor.operator or actor.belongs_to(run.channel)):
        raise NotAllowed(f"Run {run.id} is for the members of its channel. Join it first.")


def _correctable(run: Run, claim: str) -> Delta:
    must_be_open(run)
    if run.memo:
        raise BadInput("A memo's claims are not corrected one by one. Request changes to it.")
    delta = run.delta(claim)
    if delta.decided:
        raise BadInput(f"{delta.claim.id} is already decided. Edit the thesis to give it a test.")
    if delta.showing is None:
        raise BadInput(f"{delta.claim.id} has no verdict yet. Try again when its card is up.")
    return delta
