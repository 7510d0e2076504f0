"""Where an upload was given, and its owner's word before it is quoted to anybody else."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from core.errors import BadInput, NotAllowed, NotFound
from core.store.filings import Copy
from core.store.store import Store
from core.theses.access import Actor
from core.theses.audience import PUBLIC, Audience
from core.workflows.visible import readers_of

if TYPE_CHECKING:
    from core.desk.filings import Arrival


class NeedsConsent(BadInput):
    """An upload would reach more people than can see it where it was given. Its owner may agree."""

    def __init__(self, name: str, place: str | None) -> None:
        super().__init__(
            f"{name} would be quoted to people who cannot see it here. Share it first."
        )
        self.name, self.place = name, place


async def cleared(
    store: Store, actor: Actor, arrival: "Arrival", target: Audience, *, share: bool
) -> Copy:
    """The copy that a run in `target` is to quote, with `shared_with` set if it must be shared.

    Raises NeedsConsent if it must, and its owner has not said so. An operator's word is enough.
    """
    copy, name = await origin_of(store, actor, arrival, target), arrival.filing.name
    readers = await readers_of(store, target.place)
    if any(map(readers.may_see, copy.audiences)):
        return replace(copy, shared_with=())
    if not (actor.operator or copy.owner == actor.name):
        raise NotAllowed(
            f"{name} would be quoted to people who cannot see it here. "
            "Only the person who uploaded it can agree to that, so ask them to check it."
        )
    if not (actor.operator or share):
        raise NeedsConsent(name, target.place)
    return replace(copy, shared_with=(target,))


async def share_for_run(store: Store, copies: Sequence[Copy], run_id: str) -> None:
    """Let a run quote the copies that were `cleared` for it, for as long as it stands."""
    for copy in copies:
        if copy.shared_with:
            await store.filings.share(copy, run_id)


async def origin_of(store: Store, actor: Actor, arrival: "Arrival", target: Audience) -> Copy:
    """Where a filing was given. One from outside Slack is given to its `target`."""
    filing = arrival.filing
    if filing.accession:
        return Copy(filing, PUBLIC)
    if arrival.data is None:
        held = await store.filings.copies(digest=filing.digest)
        for readers in (await readers_of(store, target.place), actor.readers):
            if seen := [one for one in held if any(map(readers.may_see, one.audiences))]:
                return seen[0]
        raise NotFound(f"{filing.name} is not held any more. Give the file again.")
    # Slack names a person's DM by their own id as well.
    there = actor.here is None or (actor.channel is None and target.place == actor.name)
    return Copy(filing, target if there else actor.audience, arrival.owner or actor.name)
