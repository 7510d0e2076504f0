"""Any order of edits, checks, clicks, cancellations and restarts keeps the book true."""

import asyncio
import tempfile
from contextlib import AsyncExitStack, suppress
from itertools import pairwise

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from core.desk.desk import open_desk
from core.errors import BadInput
from core.runs.review import Rest
from core.settings import Settings
from core.theses.thesis import Status
from core.theses.watch import Watches
from tests.support.company import NOTE, Q1, Q2, Q3
from tests.support.people import ANA, BEN, SAMPLE, approve, reject, reworded, upload

claims = st.sampled_from([claim.id for claim in SAMPLE.claims])
recent = st.integers(-3, -1)


class Book(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.loop = asyncio.Runner()
        self.open()
        self.loop.run(self.desk.theses.create(ANA, SAMPLE))
        self.runs, self.acknowledged, self.versions = [], {}, []
        self.failed = set()
        self.check(Q2.read_bytes(), wait=True)

    def open(self):
        self.stack = AsyncExitStack()
        desk = open_desk(Settings(thesis_home=self.folder.name))
        self.desk = self.loop.run(self.stack.enter_async_context(desk))

    def pick(self, back):
        return self.runs[max(back, -len(self.runs))]

    def began(self, run, wait):
        if run.id not in self.runs:
            self.runs.append(run.id)
        if wait:
            self.loop.run(self.desk.driver.settle(run.id))

    @rule(growth=st.integers(5, 25))
    def edit(self, growth):
        head = self.loop.run(self.desk.theses.find(ANA, "qlfx")).head
        thesis = reworded(head.thesis, "services", f"Services grows at least {growth}% y/y.")
        self.loop.run(self.desk.theses.edit(BEN, "qlfx", thesis, head.number))

    @rule(filing=st.sampled_from([Q1.read_bytes(), Q2.read_bytes(), Q3, NOTE]), wait=st.booleans())
    def check(self, filing, wait):
        started = self.desk.checks.start(ANA, "qlfx", upload(filing))
        self.began(self.loop.run(started).run, wait)

    @rule(back=recent, claim=claims, how=st.sampled_from(["approve", "reject", "set"]))
    def click(self, back, claim, how):
        status = Status.WEAKENED if how == "set" else None
        self.decide(back, [reject(claim) if how == "reject" else approve(claim, status)], None)

    @rule(back=recent, rest=st.sampled_from(Rest))
    def click_the_rest(self, back, rest):
        self.decide(back, [], rest)
        self.loop.run(self.desk.driver.settle(self.pick(back)))

    def decide(self, back, choices, rest):
        run = self.pick(back)
        with suppress(BadInput):
            for delta in self.loop.run(self.desk.reviews.decide(ANA, run, choices, rest)).made:
                assert (run, delta.claim.id) not in self.acknowledged, "decided twice"
                self.acknowledged[run, delta.claim.id] = delta.decision, delta.verdict.status

    @rule(back=recent)
    def cancel(self, back):
        with suppress(BadInput):
            self.loop.run(self.desk.reviews.cancel(ANA, self.pick(back)))

    @rule(back=recent)
    def fail(self, back):
        self.loop.run(self.desk.driver._fail(self.pick(back), "It failed."))
        self.failed.add(self.pick(back))

    @precondition(lambda self: self.acknowledged)
    @rule(back=recent)
    def recheck(self, back):
        with suppress(BadInput):
            self.began(self.loop.run(self.desk.checks.recheck(ANA, self.pick(back))).run, True)

    @rule()
    def restart(self):
        self.loop.run(self.stack.aclose())
        self.open()

    async def snapshot(self):
        async with self.desk.store.transaction():
            runs = {run.id: run for run in await self.desk.store.runs.of_thesis("qlfx")}
            return runs, await self.desk.store.theses.versions("qlfx")

    @invariant()
    def the_book_is_true(self):
        runs, versions = self.loop.run(self.snapshot())
        versions = [one.but(watches=Watches()) for one in versions]  # Those follow the filings.
        assert versions[: len(self.versions)] == self.versions, "a version changed"
        self.versions, self.runs = versions, list(runs)
        for (run, claim), decision in self.acknowledged.items():
            delta = runs[run].delta(claim)
            assert (delta.decision, delta.verdict.status) == decision, "a click was lost"
        committed = {run.id: run.version for run in runs.values() if run.state == "committed"}
        assert committed == {v.run: v.number for v in versions if v.run}
        for before, after in pairwise(versions):
            if after.run:
                approved = runs[after.run].approved
                assert all(before.thesis.claim(d.claim.id) == d.claim for d in approved)
                saved = {
                    c: s.status for c, s in after.standings.items() if s != before.standings.get(c)
                }
                assert saved == {d.claim.id: d.verdict.status for d in approved} != {}
                assert Status.UNKNOWN not in saved.values()
        filings = [run.filing.digest for run in runs.values() if run.open]
        assert len(filings) == len(set(filings)), "two open runs on one filing"

    @invariant()
    def no_card_goes_quiet(self):
        """A retired card's claim is before people, or saved, on a filing that is no older."""
        runs, versions = self.loop.run(self.snapshot())
        for run in (run for run in runs.values() if not run.abandoned):
            for delta in (d for d in run.deltas if d.superseded_by and not d.decided_by):
                claim, heir = delta.claim.id, runs[delta.returned_in or delta.superseded_by]
                if delta.returned_in:
                    assert heir.filing == run.filing and heir.delta(claim)
                elif heir.replaced_by and runs[heir.replaced_by].state == "running":
                    pass  # Its re-check is under way.
                elif run.open or versions[-1].thesis.claim(claim) == delta.claim:
                    assert run.filing.period_end < heir.filing.period_end
                    assert any(
                        not other.abandoned
                        and run.filing.precedes(other.filing)
                        and d.claim.id == claim
                        and d.decision in ("pending", "approved")
                        and not d.unknown
                        for other in runs.values()
                        for d in other.deltas
                    ), "a card stayed retired with nothing in its place"

    def teardown(self):
        try:
            for run in self.runs:
                self.loop.run(self.desk.driver.settle(run))
            for run in self.loop.run(self.snapshot())[0].values():
                assert run.state != "failed" or run.id in self.failed
                assert run.open == bool(run.pending), "a run is stuck"
        finally:
            self.loop.run(self.stack.aclose())
            self.loop.close()
            self.folder.cleanup()


TestBook = Book.TestCase
TestBook.settings = settings(max_examples=8, stateful_step_count=25)
