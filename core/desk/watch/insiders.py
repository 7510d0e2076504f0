"""Following a company's Form 4s, for a thesis with a line about insiders' trades."""

import logging
import re
from datetime import date, timedelta

from core.desk.checks import Checks
from core.desk.filings import Filings
from core.errors import BadInput
from core.filings.filing import Filing
from core.formulas.events import scope_of, trading
from core.runs.run import Run
from core.services.edgar.http import Missing
from core.services.edgar.listing import Listing
from core.store.store import Store
from core.store.watches import Watch, request_for
from core.theses.access import Actor
from core.theses.holding import Holding
from core.verdicts.verdict import Judge

_TRADES = re.compile(r"(?i)sell|sold|sales|buy|bought|purchas")

log = logging.getLogger(__name__)


class Insiders:
    """A run is keyed by its Form 4, so nothing else need be stored to start it only once."""

    def __init__(self, store: Store, filings: Filings, checks: Checks, actor: Actor) -> None:
        self._store = store
        self._filings = filings
        self._checks = checks
        self._actor = actor

    async def follow(self, watch: Watch) -> list[Run]:
        """Hold the new Form 4s, and check their sum on the newest. Raises ThesisError."""
        holding = await self._store.theses.get(watch.thesis)
        assert holding
        if not (windows := _windows(holding)):
            return []
        window = max(windows.values())
        listed = await self._filings.edgar.insider_forms(watch.company, watch.began - window)
        new = [one for one in listed if one.filed >= watch.began]
        if not new or await self._store.runs.requested(request_for(holding.id, new[0].accession)):
            return []
        since = await self._last_checked(holding, new) or new[-1].filed
        held = [await self._hold(holding, one) for one in listed if one.filed >= since - window]
        newest = next(filter(None, held[: len(new)]), None)
        lines = await self._not_yet_met(holding, windows, new[0].filed)
        if newest is None or not lines:
            return []
        if await self._store.runs.requested(request := request_for(holding.id, newest.accession)):
            return []
        started = await self._checks.start(
            self._actor, holding.id, newest, request=request, background=True, only=lines
        )
        return [] if started.already_open else [started.run]

    async def _last_checked(self, holding: Holding, new: list[Listing]) -> date | None:
        for listing in new:
            if await self._store.runs.requested(request_for(holding.id, listing.accession)):
                return listing.filed
        return None

    async def _hold(self, holding: Holding, listing: Listing) -> Filing | None:
        """None if it cannot be had, or is of the company's own trade in another's shares."""
        if held := await self._store.filings.by_accession(listing.accession):
            return held if held.ticker == holding.ticker else None
        try:
            arrival = await self._filings.fetch(listing, background=True)
            if arrival.document.cik != listing.cik:
                return None
            return await self._filings.hold(arrival, holding.ticker, thesis=holding.id)
        except (BadInput, Missing) as error:
            log.info("Form 4 %s could not be had: %s", listing.accession, error)
            return None

    async def _not_yet_met(
        self, holding: Holding, windows: dict[str, timedelta], today: date
    ) -> list[str]:
        """Without the lines that a Form 4 within their window has already settled."""
        lines = dict(windows)
        for brief in await self._store.runs.briefs(thesis_id=holding.id):
            filing = brief.filing
            if filing and filing.is_insiders and filing.filed and not brief.quiet:
                for delta in (await self._store.runs.get(brief.id)).deltas:
                    is_recent = today - filing.filed < windows.get(delta.claim.id, timedelta())
                    is_the_same = delta.claim in holding.thesis.lines
                    if is_recent and is_the_same and delta.verdict.by is Judge.RULE:
                        lines.pop(delta.claim.id, None)
        return list(lines)


def _windows(holding: Holding) -> dict[str, timedelta]:
    """By the id of each line about insiders' trades, the longest time that it adds up."""
    from core.verdicts.lines.conditions import conditions

    windows = {}
    for line in holding.thesis.lines:
        if any(_TRADES.search(text or "") for text in (*line.texts, *line.tests)):
            sums = [
                call for one in conditions(line, None) if one.test for call in trading(one.test)
            ]
            if days := [scope[1] for call in sums if (scope := scope_of(call.option))]:
                windows[line.id] = timedelta(days=max(days))
    return windows
