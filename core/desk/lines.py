"""How a thesis's lines are watched: compiling them, and the picker for those left unread."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from core.desk.backfill import Backfill
from core.desk.filings import Filings
from core.desk.theses import Saved, Theses
from core.errors import BadInput, NotFound, OutsideFailure, ThesisError
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse_test
from core.runs.baselines import best_of, predecessors
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.pick import BadPick, Pick
from core.theses.thesis import Claim
from core.theses.validation import clean_groups
from core.theses.version import Version
from core.verdicts.lines.watching import watches
from core.verdicts.offering import Offer, offers
from core.workflows.compiling import compile_version, keep_watches
from core.workflows.histories import PATIENCE
from core.workflows.workbench import Workbench

FETCH_SECONDS = 8.0
"""How long saving waits for EDGAR, when no filing of the company is held."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Picking:
    """A line for which a test is to be picked."""

    holding: Holding
    claim: Claim
    place: int
    """Among the claim's `texts`: 0 for the claim or trigger itself."""
    offers: list[Offer]

    @property
    def may_be_manual(self) -> bool:
        return _may_be_manual(self.holding.head, self.claim, self.place)


class Lines:
    def __init__(
        self, bench: Workbench, theses: Theses, filings: Filings, backfill: Backfill
    ) -> None:
        self._bench = bench
        self._theses = theses
        self._filings = filings
        self._backfill = backfill

    async def on_saving(self, saved: Saved, *, dry_run: bool) -> Version:
        """The head with its watches. Whatever goes wrong here, the thesis is saved already."""
        holding, bench = saved.holding, self._bench
        try:
            if dry_run:
                return holding.head.but(watches=await compile_version(bench, holding, holding.head))
            if saved.changed:
                await self._fetch(holding)
                self._backfill.nudge()
            head = await bench.store.theses.version(holding.id, holding.head.number)
            assert head
            found = await compile_version(
                bench, holding, head, model=bench.model, patience=PATIENCE
            )
            await keep_watches(bench, head, found)
        except Exception:
            log.exception("The lines of %s could not be compiled", holding.id)
            return holding.head
        return head.but(watches=found)

    async def on_demand(self, actor: Actor, holding: Holding, version: Version) -> Version:
        """With watches from the filings held. Nothing is fetched, and no model is asked."""
        with suppress(ThesisError):  # A thesis is shown even if its filing cannot be opened.
            found = await compile_version(self._bench, holding, version, actor.readers)
            if not version.partial:
                await keep_watches(self._bench, version, found)
            return version.but(watches=found)
        return version

    async def picking(self, actor: Actor, thesis: str, line: str, place: int) -> Picking:
        """`place` is 0 for the claim or trigger, and counts its falsifiers from 1."""
        holding, claim = await self._line(actor, thesis, line, place)
        document = next(iter(await self._documents(actor, holding)), None)
        text = " ".join(dict.fromkeys([claim.texts[place], claim.text]))
        found = await self._bench.workers.run(lambda: offers(text, document))
        return Picking(holding, claim, place, found)

    async def pick(
        self,
        actor: Actor,
        thesis: str,
        line: str,
        place: int,
        pick: Pick | None,
        base_version: int | None = None,
    ) -> Saved:
        """Edit the thesis to give the line this test. With none, a person will judge it."""
        holding, claim = await self._line(actor, thesis, line, place)
        if pick:
            await self._must_run(actor, holding, pick)
            tests = tuple(pick.formula if n == place else None for n in range(len(claim.texts)))
            new = claim.with_tests(tests).but(manual=claim.manual and place > 0)
        elif _may_be_manual(holding.head, claim, place):
            new = claim.but(manual=True)
        else:
            raise BadInput(
                "A falsifier is judged with its claim, which arithmetic tests. Pick a test for it, "
                "or make it a trigger of its own."
            )
        edited = holding.thesis.with_lines(new if c is claim else c for c in holding.thesis.lines)
        return await self._theses.edit(
            actor, holding.id, edited, base_version or holding.head.number
        )

    async def name_group(self, actor: Actor, thesis: str | None, name: str, tickers: str) -> Saved:
        """Edit the thesis to say who a group is. `tickers` are as typed."""
        holding = await self._theses.find(actor, thesis)
        old, name = holding.thesis, " ".join(name.lower().split())
        members = re.findall(r"[^,;\s]+", re.sub(r"(?i)\s+(?:and|&)\s+", " ", tickers))
        groups = clean_groups({**old.groups, name: members})
        if self._filings.has_edgar:
            with suppress(OutsideFailure):
                for ticker in groups[name]:
                    await self._filings.edgar.company(ticker)  # It raises NotFound.
        return await self._theses.edit(
            actor, holding.id, old.but(groups=groups), holding.head.number
        )

    async def _fetch(self, holding: Holding) -> None:
        if self._filings.has_edgar and not await self._filings.held_for(holding):
            with suppress(ThesisError, TimeoutError):
                async with asyncio.timeout(FETCH_SECONDS):
                    await self._filings.load_reports(holding.ticker, 1, holding.id)

    async def _line(
        self, actor: Actor, thesis: str, line: str, place: int
    ) -> tuple[Holding, Claim]:
        holding = await self._theses.find(actor, thesis)
        actor.must_review(holding)
        holding.must_be_live(actor.command)
        holding = holding.but(head=await self._theses.version(actor, holding.id, None))
        claim = next((c for c in holding.thesis.lines if c.id.lower() == line.lower()), None)
        if claim is None:
            step = f"`{actor.command} show {holding.id}` lists them."
            raise NotFound(f"{holding.id} has no claim or trigger “{line[:60]}”. {step}")
        if not 0 <= place < len(claim.texts):
            raise NotFound(f"{claim.id} has no falsifier {place}: it has {len(claim.falsifiers)}.")
        return holding, claim

    async def _documents(self, actor: Actor, holding: Holding) -> Sequence[Document]:
        """The best filing that may be quoted, then those before it."""
        held = await self._filings.held_for(holding, actor)
        if (filing := best_of(held)) is None:
            return ()
        await self._bench.open(filing)
        return await self._bench.histories.behind(filing, predecessors(filing, held), patience=0)

    async def _must_run(self, actor: Actor, holding: Holding, pick: Pick) -> None:
        """Tried on one period, since the earlier ones of a run of them may be still to come."""
        test, documents = pick.but(in_a_row=1).formula, await self._documents(actor, holding)
        if not documents:
            if any(item.name or not item.measure for item in tree.items(parse_test(test))):
                raise BadPick(
                    "measure", f"No filing of {holding.ticker} is held to find that in. Add one."
                )
            return
        trial = Claim(id="trial", text=test, test=test)
        (watch,) = await self._bench.workers.run(
            lambda: watches(trial, documents[0], documents[1:])
        )
        if watch.today is None:
            raise BadPick("measure", f"That cannot run on the latest filing. {watch.why}")


def _may_be_manual(version: Version, claim: Claim, place: int) -> bool:
    """Only a whole claim is manual, so a falsifier cannot be unless its claim is unread too."""
    return not (place and any(own.is_counted for own in version.watches.of(claim)[:1]))
