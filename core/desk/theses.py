"""Finding, writing and looking after theses."""

import asyncio
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from core.clock import now
from core.errors import BadInput, NotAllowed, NotFound, VersionConflict
from core.record import Record
from core.runs.run import RunState
from core.store.store import Store
from core.theses.access import Actor
from core.theses.changes import Revision, revision, undone_by
from core.theses.dating import dated
from core.theses.holding import Holding
from core.theses.ids import identify, ticker_key, unused
from core.theses.thesis import Thesis
from core.theses.validation import warnings
from core.theses.version import Version, first_version
from core.workflows.check.returning import bring_back
from core.workflows.visible import Visible, visible_to

if TYPE_CHECKING:
    from core.desk.lines import Lines


class Saved(Record):
    holding: Holding
    changed: bool
    """False if the head already said the same, so that no version was made."""

    @property
    def warnings(self) -> list[str]:
        return warnings(self.holding.thesis)


class Theses:
    def __init__(self, store: Store, lines: "Callable[[], Lines]") -> None:
        """`lines` is called only when something has to be compiled, as it loads the grammar."""
        self._store = store
        self._lines = lines
        self._theses = store.theses

    async def visible(self, actor: Actor, *, archived: bool = False) -> list[Holding]:
        """The theses that the actor may see, and with `archived` those too."""
        actor.must_be_ours()
        visible, seen = await self._sight(actor), _seen(actor, await self._theses.all())
        return [visible.holding(one) for one in seen if archived or not one.archived]

    async def shown(self, actor: Actor, holding: Holding) -> Holding:
        """Without the evidence that the actor may not see."""
        return (await self._sight(actor)).holding(holding)

    async def find(self, actor: Actor, name: str | None) -> Holding:
        """The thesis with this id or ticker, nearest first. With no name, the only one here."""
        return await self.shown(actor, await self._find(actor, name))

    async def _find(self, actor: Actor, name: str | None) -> Holding:
        actor.must_be_ours()
        if not name:
            return await self._only(actor)
        named = _seen(actor, await self._theses.named(name.strip()))
        wanted = name.strip().lower()
        for group in _nearest_first(actor, named):
            exact = [h for h in group if h.id == wanted] or [h for h in group if h.name == wanted]
            if found := exact or [h for h in group if not h.archived] or group:
                return _single(found, f"More than one thesis goes by “{name}”.")
        known = [holding.id for holding in await self.visible(actor)]
        near = get_close_matches(wanted, known, 1)
        step = f"Did you mean {near[0]}?" if near else f"`{actor.command} list` shows them all."
        raise NotFound(f"There is no thesis “{name[:60]}”. {step}")

    async def version(self, actor: Actor, name: str | None, number: int | None) -> Version:
        """The head, or the version with this number, with its watches."""
        holding = await self._find(actor, name)
        version = holding.head if number is None else await self._theses.version(holding.id, number)
        if version is None:
            raise NotFound(
                f"{holding.id} has no version {number}. Choose from 1 to {holding.head.number}."
            )
        version = (await self._sight(actor)).version(version)
        watches = version.watches
        if watches.is_current and (
            watches.filing
            or all(one.filing.is_closes for one in await self._store.filings.copies(holding.ticker))
        ):
            return version
        return await self._lines().on_demand(actor, holding, version)

    async def revisions(self, actor: Actor, name: str | None) -> list[Revision]:
        """Oldest first."""
        holding, visible = await self.find(actor, name), await self._sight(actor)
        versions = list(map(visible.version, await self._theses.versions(holding.id)))
        return [
            one.but(withdrawals=tuple(w for w in holding.withdrawals if w.version == number))
            for number, one in enumerate(map(revision, [None, *versions], versions), 1)
        ]

    async def create(self, actor: Actor, thesis: Thesis) -> Saved:
        """Save version 1. Creating the same thesis again changes nothing."""
        return await self.compiled(actor, await self.store_new(actor, thesis))

    async def edit(self, actor: Actor, name: str, thesis: Thesis, base_version: int) -> Saved:
        async with self._store.transaction():
            holding = await self.find(actor, name)
            actor.must_review(holding)
            if holding.head.number != base_version and _as_next(thesis, holding) != holding.thesis:
                raise VersionConflict(
                    f"{holding.id} moved on to version {holding.head.number} while you were "
                    "editing. Open it again and repeat your change."
                )
            saved = await self._edit(actor, holding, thesis)
        return await self.compiled(actor, saved)

    async def add(self, actor: Actor, thesis: Thesis, *, keep_edits: bool = False) -> Saved:
        """Version 1, or the next one. With `keep_edits`, a file that is out of date is refused."""
        return await self.compiled(
            actor, await self.store_next(actor, thesis, keep_edits=keep_edits)
        )

    async def compiled(self, actor: Actor, saved: Saved, *, dry_run: bool = False) -> Saved:
        """The last step of every save. It may wait for EDGAR or a model: hold no transaction."""
        head = await self._lines().on_saving(saved, dry_run=dry_run)
        return saved.but(holding=await self.shown(actor, saved.holding.but(head=head)))

    async def store_new(self, actor: Actor, thesis: Thesis) -> Saved:
        """`create`, for a caller in a transaction, who calls `compiled` once that has ended."""
        thesis = await self._with_known_ids(actor, thesis)
        async with self._store.transaction():
            existing = await self.namesake(actor, thesis.id)
            if existing is None:
                return await self._create(actor, thesis)
            if _as_next(thesis, existing) != existing.thesis:
                raise BadInput(
                    f"There is already a thesis {existing.id} here. "
                    f"Change it with `{actor.command} edit {existing.id}`."
                )
            return Saved(holding=existing, changed=False)

    async def store_next(self, actor: Actor, thesis: Thesis, *, keep_edits: bool = False) -> Saved:
        """`add`, likewise."""
        thesis = await self._with_known_ids(actor, thesis)
        async with self._store.transaction():
            holding = await self.namesake(actor, thesis.id)
            if holding is None:
                return await self._create(actor, thesis)
            actor.must_review(holding)
            if keep_edits:
                versions = await self._theses.versions(holding.id)
                undone = undone_by(_as_next(thesis, holding), versions, actor.name)
                if undone and undone.run is None:
                    raise BadInput(
                        f"The file would undo the edit that made version {undone.number} of "
                        f"{holding.id}. Name the thesis by its id, bring the file up to date with "
                        f"`thesis export {holding.id}`, or overwrite with `thesis add`."
                    )
                if undone:  # It lacks only formulas that reviewers have chosen since.
                    return Saved(holding=holding, changed=False)
            return await self._edit(actor, holding, thesis)

    async def set_reviewers(
        self, actor: Actor, name: str | None, reviewers: Sequence[str], *, independent: bool
    ) -> Holding:
        async with self._store.transaction():
            holding = await self.find(actor, name)
            actor.must_review(holding)
            if holding.independent and not independent and actor.name == holding.author:
                raise NotAllowed("Its author cannot lift that rule. Ask another reviewer.")
            if independent and set(reviewers) == {holding.author}:
                raise BadInput("That would leave nobody who may decide. Name a second reviewer.")
            holding = holding.but(
                reviewers=tuple(dict.fromkeys(reviewers)), independent=independent
            )
            await self._theses.configure(holding)
        return holding

    async def archive(self, actor: Actor, name: str | None, *, archived: bool = True) -> Holding:
        """Take a thesis off the book, or put it back. Its history stays."""
        async with self._store.transaction():
            holding = await self.find(actor, name)
            actor.must_review(holding)
            holding = holding.but(archived=archived, watched=holding.watched and not archived)
            await self._theses.configure(holding)
            for run in await self._store.runs.open_on(holding.id) if archived else ():
                await self._store.runs.end(run, RunState.CANCELLED, actor.name)
            await bring_back(self._store, holding.id)
        return holding

    async def adopt(self, actor: Actor, holding: Holding) -> Holding:
        """Give a thesis that was made outside Slack to the first channel that takes it up."""
        if holding.channel or not actor.channel:
            return holding
        async with self._store.transaction():
            holding = await self.find(actor, holding.id)
            if holding.channel is None:
                holding = holding.but(channel=actor.channel, private=actor.private)
                await self._theses.configure(holding)
                for run in await self._store.runs.of_thesis(holding.id):
                    moved = run.but(channel=actor.channel, private=actor.private)
                    if run.channel is None and run.open:
                        await self._store.runs.save(moved, "adopted")
                    elif run.channel is None:
                        await self._store.runs.write(moved)
        return holding

    async def _sight(self, actor: Actor) -> Visible:
        return await visible_to(self._store, actor.readers)

    async def _only(self, actor: Actor) -> Holding:
        here = await self._theses.in_channel(actor.here) if actor.here else []
        found = [holding for holding in here if not holding.archived]
        if not found:
            # In a channel, one that no channel has yet. Elsewhere, any of this person's.
            found = [
                holding
                for holding in await self.visible(actor)
                if holding.channel is None or (not actor.channel and actor.reviews(holding))
            ]
        if not found:
            raise NotFound(
                f"There is no thesis here yet. Name one, or write one with `{actor.command} new`."
            )
        return _single(found, "There is more than one thesis here.")

    async def namesake(self, actor: Actor, thesis_id: str) -> Holding | None:
        """The thesis of which one with this id would be the next version."""
        actor.must_be_ours()
        if actor.operator:
            return await self._theses.get(thesis_id)
        here = await self._theses.in_channel(actor.here) if actor.here else []
        found = next((h for h in here if thesis_id in (h.id, h.name) and not h.archived), None)
        return found and await self.shown(actor, found)

    async def _with_known_ids(self, actor: Actor, thesis: Thesis) -> Thesis:
        """Matching long claims takes seconds, so is kept off the loop and out of transactions."""
        if holding := await self.namesake(actor, thesis.id):
            lines = await asyncio.to_thread(identify, thesis.lines, holding.thesis.lines)
            return thesis.with_lines(lines)
        return thesis

    async def _create(self, actor: Actor, thesis: Thesis) -> Saved:
        own = thesis.with_lines(identify(thesis.lines)).but(
            id=unused(thesis.id, await self._theses.ids())
        )
        holding = Holding(
            head=first_version(dated(own, None, now().date()), actor.name),
            name=thesis.id,
            author=actor.name,
            channel=actor.here,
            private=actor.audience.private,
        )
        await self._theses.create(holding)
        return Saved(holding=holding, changed=True)

    async def _edit(self, actor: Actor, holding: Holding, thesis: Thesis) -> Saved:
        holding.must_be_live(actor.command)
        if ticker_key(thesis.ticker) != ticker_key(holding.ticker):
            raise BadInput(
                f"{holding.id} is about {holding.ticker}, not {thesis.ticker}. "
                "Make a new thesis, with an id of its own."
            )
        thesis = _as_next(thesis, holding)
        if thesis == holding.thesis:
            return Saved(holding=holding, changed=False)
        whole = await self._theses.version(holding.id, holding.head.number)
        assert whole
        version = whole.edited(thesis, actor.name)
        await self._theses.advance(version)
        return Saved(holding=await self.shown(actor, holding.but(head=version)), changed=True)


def _seen(actor: Actor, holdings: Sequence[Holding]) -> list[Holding]:
    return [holding for holding in holdings if actor.sees(holding.channel, holding.private)]


def _nearest_first(actor: Actor, named: list[Holding]) -> tuple[list[Holding], ...]:
    """Those of this channel, then of this person's channels, then the rest."""
    live = [holding for holding in named if not holding.archived]
    here = [holding for holding in live if actor.here and holding.channel == actor.here]
    mine = [one for one in live if not actor.operator and actor.belongs_to(one.channel)]
    return here, mine, named if actor.operator else live, named


def _single(found: Sequence[Holding], trouble: str) -> Holding:
    if len(found) > 1:
        ids = ", ".join(holding.id for holding in found[:10]) + ("…" if len(found) > 10 else ".")
        raise BadInput(f"{trouble} Name one by its id: {ids}")
    return found[0]


def _as_next(thesis: Thesis, holding: Holding) -> Thesis:
    named = thesis.with_lines(identify(thesis.lines, holding.thesis.lines)).but(id=holding.id)
    return dated(named, holding.thesis, now().date())
