"""The whole book at a glance."""

import math
from collections import defaultdict
from dataclasses import dataclass

from core.desk.theses import Theses
from core.figures.figure import Check
from core.filings.filing import Filing
from core.runs.breach import Breach, pending_breaches
from core.runs.run import Run, RunBrief
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.thesis import Claim, Status
from core.theses.version import Version
from core.workflows.visible import visible_to


@dataclass(frozen=True, slots=True)
class Position:
    holding: Holding
    waiting: tuple[RunBrief, ...]
    """Its runs with open cards that this person may decide."""
    last_filing: Filing | None
    pending: tuple[Breach, ...] = ()
    """What its open reviews have found broken or weakened, worst first."""

    @property
    def urgency(self) -> int:
        """To sort by: an open red card, then an open weakened one, then neither."""
        return (self.pending[0].status if self.pending else Status.SUPPORTED).rank

    @property
    def settled(self) -> list[Claim]:
        """Its claims and triggers that have no breach pending."""
        breached = {one.line.id for one in self.pending}
        return [line for line in self.holding.thesis.lines if line.id not in breached]

    @property
    def troubled(self) -> list[Claim]:
        """Its met triggers, then its possibly invalidated and its weakened claims."""
        head = self.holding.head
        troubles = (Status.POSSIBLY_INVALIDATED, Status.WEAKENED)
        lines = sorted(self.settled, key=lambda line: not line.is_trigger)
        return [c for state in troubles for c in lines if head.status(c.id) is state]

    @property
    def nearest(self) -> list[tuple[Claim, Check]]:
        """Its unmet falsifiers and triggers as last reviewed, nearest first."""
        head = self.holding.head
        unmet = [
            (claim, check)
            for claim in self.settled
            if (standing := head.standings.get(claim.id))
            for check in standing.checks
            if check.nearness is not None
        ]
        return sorted(unmet, key=lambda pair: pair[1].nearness or 0)


class Book:
    def __init__(self, store: Store, theses: Theses) -> None:
        self._store = store
        self._theses = theses

    async def positions(self, actor: Actor) -> list[Position]:
        """Pending breaches first, and then worst first."""
        return sorted(await self.listing(actor), key=_concern)

    async def listing(self, actor: Actor, *, archived: bool = False) -> list[Position]:
        """Pending breaches first, and then in the store's order."""
        waiting, visible = defaultdict(list), await visible_to(self._store, actor.readers)
        for brief in await self._store.runs.briefs(only_open=True):
            if brief.pending and actor.sees(brief.channel, brief.private):
                waiting[brief.thesis].append(visible.brief(brief))
        last = {
            thesis: visible.withholding.filing(filing)
            for thesis, filing in (await self._store.runs.last_filings()).items()
        }
        alarming = await self._alarming(actor)
        positions = [
            Position(
                holding,
                tuple(waiting[holding.id]) if actor.approves(holding) else (),
                last.get(holding.id),
                pending_breaches(holding.head, alarming[holding.id]),
            )
            for holding in await self._theses.visible(actor, archived=archived)
        ]
        return sorted(positions, key=lambda one: one.urgency)

    async def pending(self, actor: Actor, version: Version) -> tuple[Breach, ...]:
        """What open reviews have found since this version, if it is the latest."""
        head = (await self._theses.find(actor, version.thesis.id)).head
        if head.number != version.number:
            return ()
        return pending_breaches(head, (await self._alarming(actor))[head.thesis.id])

    async def _alarming(self, actor: Actor) -> defaultdict[str | None, list[Run]]:
        """By thesis, the open runs with bad news that this person may see."""
        alarming, visible = defaultdict(list), await visible_to(self._store, actor.readers)
        for run in await self._store.runs.open_with_bad_news():
            if actor.sees(run.channel, run.private):
                alarming[run.thesis].append(visible.run(run))
        return alarming


def _concern(position: Position) -> tuple[int, int, bool, float]:
    head = position.holding.head
    nearness = math.inf if head.nearness is None else head.nearness
    return position.urgency, head.worst.rank, not position.waiting, nearness
