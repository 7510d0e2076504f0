"""Withdrawing a source: its text and its quotes go, and what people decided stays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.clock import now
from core.errors import BadInput, NotAllowed, NotFound
from core.filings.filing import Filing, Withheld
from core.runs.run import Run, RunState
from core.runs.withholding import Withholding
from core.store.filings import Copy
from core.store.store import MEMOS, Store
from core.theses.access import Actor
from core.theses.holding import Holding, Withdrawal
from core.theses.version import Version
from core.workflows.check.returning import bring_back
from core.workflows.driver import Driver
from core.workflows.erasing import Eraser
from core.workflows.visible import readers_of, visible_to

SHORTEST_ID = 8


@dataclass(frozen=True, slots=True)
class Withdrawn:
    filing: Filing
    withdrawal: Withdrawal
    ended: tuple[str, ...]
    """The runs that were open on it."""
    theses: tuple[str, ...]
    """Those whose history says so."""
    erased: bool
    """False if somebody else has given the same file, and their copy stays."""


class Withdrawals:
    def __init__(self, store: Store, driver: Driver, eraser: Eraser) -> None:
        self._store = store
        self._driver = driver
        self._eraser = eraser

    async def removable(self, actor: Actor) -> set[str]:
        """The ids of the filings that this person may withdraw."""
        copies = await self._store.filings.copies()
        return {copy.filing.digest for copy in copies if _may_remove(actor, copy)}

    async def withdraw(self, actor: Actor, filing_id: str) -> Withdrawn:
        """The operator withdraws every copy, and anybody else the ones that they gave."""
        store = self._store
        async with store.transaction():
            copies = await self._own_copies(actor, filing_id)
            for copy in copies:
                await store.filings.remove(copy)
                if copy.filing.url:
                    await store.erasures.unsend_links_to(copy.filing.url)
            filing = copies[0].filing
            withdrawal = Withdrawal(filing=filing.digest, by=actor.name, at=now())
            left = await store.filings.copies(digest=filing.digest)
            mentioning = await store.runs.mentioning(filing.digest)
            runs = [run for run in mentioning if await self._is_lost_to(run.channel, left)]
            ended = [run.id for run in runs if await self._strip_run(run, withdrawal)]
            theses = [
                holding.id
                for holding in await self._holdings(mentioning, copies)
                if await self._is_lost_to(holding.channel, left)
                and await self._strip_thesis(holding, mentioning, withdrawal)
            ]
            for thesis in {run.thesis for run in runs if run.id in ended}:
                await bring_back(store, thesis)
            companies = () if left else _companies(copies)
            await store.erasures.add(filing.digest, _files(store, filing, runs), companies)
        for run_id in ended:
            await self._driver.settle(run_id)
        await self._eraser.catch_up()
        return Withdrawn(filing, withdrawal, tuple(ended), tuple(theses), erased=not left)

    async def _own_copies(self, actor: Actor, filing_id: str) -> list[Copy]:
        actor.must_be_ours()
        wanted, listing = filing_id.strip().lower(), f"`{actor.command} filings` lists them."
        if len(wanted) < SHORTEST_ID:
            raise BadInput(f"Give at least {SHORTEST_ID} characters of a filing's id. {listing}")
        visible = await visible_to(self._store, actor.readers)
        copies = await self._store.filings.copies(digest=wanted)
        seen = {copy.filing.digest for copy in copies if visible.shows(copy)}
        if not seen:
            raise NotFound(f"No filing has the id “{wanted[:70]}”. {listing}")
        if len(seen) > 1:
            raise BadInput(f"More than one filing's id begins {wanted}. Give more of it.")
        own = [copy for copy in copies if copy.filing.digest in seen and _may_remove(actor, copy)]
        if not own:
            raise NotAllowed(
                "Only the person who uploaded a file can withdraw it. "
                "Ask them, or whoever runs Thesis to use `thesis filings --remove`."
            )
        return sorted(own, key=lambda copy: not visible.shows(copy))

    async def _is_lost_to(self, place: str | None, left: Sequence[Copy]) -> bool:
        """Whether no copy is left that a channel may see."""
        readers = await readers_of(self._store, place)
        return not any(readers.may_see(one) for copy in left for one in copy.audiences)

    async def _holdings(self, runs: Iterable[Run], copies: Sequence[Copy]) -> list[Holding]:
        """Those that were checked on it, and those whose lines may have been compiled on it."""
        ids = dict.fromkeys(run.thesis for run in runs if run.thesis)
        for ticker in filter(None, {copy.filing.ticker for copy in copies}):
            ids |= dict.fromkeys(one.id for one in await self._store.theses.named(ticker))
        return [holding for one in ids if (holding := await self._store.theses.get(one))]

    async def _strip_run(self, run: Run, withdrawal: Withdrawal) -> bool:
        """Returns whether that ended it. A check that only compared with the source goes on."""
        store, by = self._store, withdrawal.by
        run = _withholding(withdrawal).run(run)
        await store.erasures.clear_traces(run.id)
        await store.runs.save(run, "withdrawn", actor=by)
        if ends := run.open and run.lacks_its_source:
            await store.runs.end(run, RunState.CANCELLED, by)
        return ends

    async def _strip_thesis(
        self, holding: Holding, runs: Sequence[Run], withdrawal: Withdrawal
    ) -> bool:
        """Returns whether its history has anything to tell."""
        theses, touched = self._store.theses, False
        for version in await theses.versions(holding.id):
            whole = _with_baselines(version, runs)
            stripped = _withholding(withdrawal).version(whole)
            if stripped.watches != whole.watches:
                await theses.replace_watches(stripped)
            if stripped.standings != whole.standings:
                await theses.replace_evidence(stripped)
                touched = True
        if touched or any((r.thesis, r.channel) == (holding.id, holding.channel) for r in runs):
            noted = withdrawal.but(version=holding.head.number)
            await theses.configure(holding.but(withdrawals=(*holding.withdrawals, noted)))
            return True
        return False


def _may_remove(actor: Actor, copy: Copy) -> bool:
    return actor.operator or copy.owner == actor.name


def _withholding(withdrawal: Withdrawal) -> Withholding:
    return Withholding({withdrawal.filing}, Withheld.WITHDRAWN)


def _with_baselines(version: Version, runs: Sequence[Run]) -> Version:
    """Format 4's standings do not name their baselines, but their runs do."""
    known = {run.id: tuple(one.digest for one in run.baselines) for run in runs}
    standings = {
        claim: one.but(baselines=one.baselines or known.get(one.run, ()))
        for claim, one in version.standings.items()
    }
    return version.but(standings=standings)


def _files(store: Store, filing: Filing, runs: Sequence[Run]) -> set[str]:
    """The original, and all that was made for the memos that used it."""
    digests, delivered = {filing.digest}, set()
    for run in runs:
        if memo := run.memo:
            digests |= {*memo.records.values(), *memo.drafts, *filter(None, [memo.pdf])}
            delivered.add(f"{MEMOS}/{run.id}.pdf")
    return delivered | {f"{store.blobs.folder.name}/{digest}" for digest in digests}


def _companies(copies: Sequence[Copy]) -> set[str]:
    """Each name that its vectors may be kept under: the first of these that its text gave."""
    names = (name for c in copies for name in (c.filing.cik, c.filing.ticker, c.filing.company))
    return {str(name or "") for name in names}
