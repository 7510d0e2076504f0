"""Proposing links for new principles and claims, and deciding them."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from core.beliefs.asking import type_links
from core.beliefs.editing import Change, Names
from core.beliefs.graph import LinkType, claims_of
from core.beliefs.proposal import Proposal, Suggestion
from core.beliefs.suggestions import best, neighbours
from core.desk.beliefs import Added, must_link
from core.errors import BadInput, NotFound
from core.services.model import ModelFailed
from core.theses.access import Actor
from core.theses.audience import Readers
from core.theses.holding import Holding
from core.workflows.beliefs.view import view_of
from core.workflows.visible import readers_of
from core.workflows.workbench import Workbench

log = logging.getLogger(__name__)

# A card holds five suggestions, so looking around more nodes than this buys little.
_MOST_NODES = 25


class LinkChoice(NamedTuple):
    suggestion: str
    accept: bool
    kind: LinkType | None = None


class Links:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store

    async def suggest(self, actor: Actor, names: Sequence[str], key: str) -> Proposal | None:
        """Suggest links for the named principles, claims or theses. None if nothing is near."""
        actor.must_be_ours()
        view = await view_of(self._store, actor.readers)
        known = Names(view.beliefs.principles, view.holdings, actor.here)
        ids: list[str] = []
        for name in names:
            theses = [h for h in view.holdings if name.lower() in (h.id, h.ticker.lower())]
            claims = [] if known.get(name) else [n.id for h in theses for n in claims_of(h)]
            ids += claims or [known.find(name)]
        title = names[0] if len(names) == 1 else f"{len(names):,} principles"
        return await self._propose(actor.readers, actor.here, ids, key, title, asked=True)

    async def suggest_for_principles(self, actor: Actor, added: Added, key: str) -> Proposal | None:
        """Suggest links for the principles just saved that have none."""
        graph = (await view_of(self._store, actor.readers)).graph
        alone = [one for one in added.saved if one in graph.places and not graph.around(one)]
        return await self.suggest(actor, alone, key) if alone else None

    async def suggest_for_claims(self, holding: Holding) -> Proposal | None:
        """Suggest links for the claims that a thesis's latest version added or reworded."""
        number = holding.head.number
        before = await self._store.theses.version(holding.id, number - 1)
        old = {(claim.id, claim.text) for claim in before.thesis.claims} if before else set()
        ids = [f"{holding.id}/{c.id}" for c in holding.thesis.claims if (c.id, c.text) not in old]
        alone = len(await self._store.theses.ids()) == 1
        if not ids or (alone and not await self._store.beliefs.has_principles()):
            return None
        readers, key = await readers_of(self._store, holding.channel), f"{holding.id}:{number}"
        return await self._propose(readers, holding.channel, ids, key, holding.id, asked=False)

    async def undecided(self, actor: Actor) -> list[Suggestion]:
        actor.must_be_ours()
        places = (await view_of(self._store, actor.readers)).graph.places
        waiting = await self._store.beliefs.undecided()
        by_pair = {frozenset((one.source.id, one.target.id)): one for one in waiting}
        return [one for pair, one in by_pair.items() if pair <= places.keys()]

    async def decide(
        self, actor: Actor, suggestion_id: str, *, accept: bool, kind: LinkType | None = None
    ) -> tuple[Proposal, bool]:
        """Accept or dismiss a link. Returns its proposal, and whether it was still undecided."""
        actor.must_be_ours()
        async with self._store.transaction():
            view = await view_of(self._store, actor.readers)
            proposal = await self._store.beliefs.proposal_of(suggestion_id)
            found = [s for s in proposal.suggestions if s.id == suggestion_id] if proposal else []
            if not proposal or not found or not _may_read(actor, proposal):
                raise NotFound(
                    f"There is no suggested link “{suggestion_id[:20]}”. "
                    f"`{actor.command} beliefs links` lists them."
                )
            one = found[0]
            if one.accepted is not None:
                return proposal, False
            kind = kind or one.type
            link = one.link(kind or LinkType.SUPPORTS)
            if all(end in view.graph.places for end in link[:2]):
                must_link(actor, view, [link])
            elif accept:
                raise NotFound("One of those two beliefs has since gone. Dismiss the suggestion.")
            if accept and kind is None:
                raise BadInput(f"Say how the two are related: {', '.join(LinkType)}.")
            if accept and link not in view.graph.links:
                old = [k for k in view.graph.around(link.source) if link.target in k[:2]]
                await self._store.beliefs.save(Change(links=[link], unlinked=old), actor.name)
            one = one.but(type=kind, accepted=accept, decided_by=actor.name)
            await self._store.beliefs.decide(one)
        after = tuple(one if other.id == one.id else other for other in proposal.suggestions)
        return proposal.but(suggestions=after), True

    async def decide_all(self, actor: Actor, choices: Sequence[LinkChoice]) -> None:
        """Decide all of the suggestions or none. One that was decided before is an error."""
        async with self._store.transaction():
            for number, accept, kind in choices:
                _, first = await self.decide(actor, number, accept=accept, kind=kind)
                if not first:
                    raise BadInput(f"Suggestion {number} is already decided. Leave it out.")

    async def _propose(
        self,
        readers: Readers,
        channel: str | None,
        ids: Sequence[str],
        key: str,
        title: str,
        *,
        asked: bool,
    ) -> Proposal | None:
        if made := await self._store.beliefs.proposal(key):
            return made
        cache = self._bench.beliefs
        prepared = await cache.prepare(readers)
        graph = prepared.reasoner.graph
        near: list[Suggestion] = []
        for node in [graph.node(one) for one in ids[:_MOST_NODES] if one in graph.places]:
            if len(graph.nodes) > 1:
                likeness = await cache.likeness(prepared, node.text)
                near += neighbours(graph, node, likeness)
        chosen = best(near, await self._store.beliefs.dismissed())
        if chosen and self._bench.model:
            try:
                chosen = await type_links(self._bench.model, chosen)
            except ModelFailed as failure:
                log.warning("The suggested links stay untyped: %s", failure)
        if not chosen:
            return None
        proposal = Proposal(
            key=key, channel=channel, title=title, asked=asked, suggestions=tuple(chosen)
        )
        return await self._store.beliefs.propose(proposal)


def _may_read(actor: Actor, proposal: Proposal) -> bool:
    """Whether the actor is where the proposal was made, as it quotes what was visible there."""
    places = (actor.channel,) if actor.channel else (actor.dm, actor.name)
    return actor.operator or (proposal.channel is not None and proposal.channel in places)
