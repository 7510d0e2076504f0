"""The whole book at a glance."""

import math
from collections import defaultdict
from dataclasses import dataclass

from core.desk.theses import Theses
from core.figures.figure import Check
from core.filings.filing import Filing
from core.runs.run import RunBrief
from core.store.store import Store
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.thesis import Claim, Status
from core.workflows.visible import visible_to


@dataclass(frozen=True, slots=True)
class Position:
    holding: Holding
    waiting: tuple[RunBrief, ...]
    """Its runs with open cards that this person may decide."""
    last_filing: Filing | None

    @property
    def troubled(self) -> list[Claim]:
        """Its met triggers, then its possibly invalidated and its weakened claims."""
        head = self.holding.head
        troubles = (Status.POSSIBLY_INVALIDATED, Status.WEAKENED)
        lines = (*head.thesis.triggers, *head.thesis.claims)
        return [c for state in troubles for c in lines if head.status(c.id) is state]

    @property
    def nearest(self) -> list[tuple[Claim, Check]]:
        """Its unmet falsifiers and triggers as last reviewed, nearest first."""
        head = self.holding.head
        unmet = [
            (claim, check)
            for claim in head.thesis.lines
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
        """Worst first."""
        waiting, visible = defaultdict(list), await visible_to(self._store, actor.readers)
        for brief in await self._store.runs.briefs(only_open=True):
            if brief.pending and actor.sees(brief.channel, brief.private):
                waiting[brief.thesis].append(visible.brief(brief))
        last = {
            thesis: visible.withholding.filing(filing)
            for thesis, filing in (await self._store.runs.last_filings()).items()
        }
        positions = [
            Position(h, tuple(waiting[h.id]) if actor.approves(h) else (), last.get(h.id))
            for h in await self._theses.visible(actor)
        ]
        return sorted(positions, key=_concern)


def _concern(position: Position) -> tuple[int, bool, float]:
    head = position.holding.head
    nearness = head.nearness
    return head.worst.rank, not position.waiting, math.inf if nearness is None else nearness
