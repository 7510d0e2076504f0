"""The belief graph as one audience sees it, and what a commit means for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.beliefs.graph import Beliefs, Graph, graph_of
from core.beliefs.ripples import ripples
from core.runs.notice import Line, Notice, NoticeKind
from core.store.store import Store
from core.theses.audience import Readers
from core.theses.holding import Holding
from core.theses.version import Version
from core.workflows.visible import readers_of

_LINES = 12


@dataclass(frozen=True)
class View:
    """Everything that is read or written goes through one, so that nothing private can show."""

    version: int
    beliefs: Beliefs
    """Its links may still name what is hidden. Those of `graph` do not."""
    holdings: Sequence[Holding]
    """For their claims and states. Their evidence is shown only through `Visible`."""

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.beliefs, self.holdings, self.version)

    @property
    def visible(self) -> Beliefs:
        return self.beliefs.but(links=tuple(self.graph.links))


async def view_of(
    store: Store, readers: Readers, version: int | None = None, *, linked_only: bool = False
) -> View:
    version = await store.beliefs.version() if version is None else version
    return await narrowed(store, await store.beliefs.at(version), version, readers, linked_only)


async def narrowed(
    store: Store, beliefs: Beliefs, version: int, readers: Readers, linked_only: bool
) -> View:
    """With `linked_only`, a thesis that no link touches is not even read."""
    if linked_only:
        linked = [await store.theses.get(one) for one in await store.beliefs.linked_theses()]
        holdings = [one for one in linked if one]
    else:
        holdings = await store.theses.all()
    principles = tuple(p for p in beliefs.principles if readers.may_see_principle(p.audience))
    seen = [one for one in holdings if readers.may_see(one.audience) and not one.archived]
    return View(version, beliefs.but(principles=principles), seen)


async def tell_ripples(store: Store, holding: Holding, version: Version) -> None:
    """Call it in the transaction that commits `version`, so that it is told exactly once."""
    moved = [
        f"{holding.id}/{claim.id}"
        for claim in version.thesis.claims
        if version.status(claim.id) is not holding.head.status(claim.id)
    ]
    if not (moved and holding.channel and holding.id in await store.beliefs.linked_theses()):
        return
    readers = await readers_of(store, holding.channel)
    graph = (await view_of(store, readers, linked_only=True)).graph
    lines = [str(one) for one in ripples(graph, [one for one in moved if one in graph.places])]
    if len(lines) > _LINES:
        lines[_LINES:] = [f"And {len(lines) - _LINES} more. Try `/thesis why {holding.id}`."]
    if lines:
        notice = Notice(
            key=f"beliefs:{holding.id}:{version.number}",
            kind=NoticeKind.BELIEFS,
            channel=holding.channel,
            title=f"What version {version.number} of {holding.id} means for your other beliefs",
            lines=tuple(Line(text=line) for line in lines),
        )
        await store.notices.add(notice)
