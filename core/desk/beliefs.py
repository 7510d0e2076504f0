"""Writing the team's beliefs, and asking them why."""

import asyncio
import re
from collections.abc import Sequence
from itertools import chain

from core.beliefs.editing import Change, Names, merge
from core.beliefs.file import starter_set
from core.beliefs.graph import Beliefs, Graph, Link, Principle, Revision
from core.beliefs.pathway import TOP, Pathway
from core.errors import BadInput, NotAllowed, NotFound
from core.record import Record
from core.text.wording import listed
from core.theses.access import Actor
from core.theses.ids import ticker_key
from core.theses.plain import one_line
from core.theses.validation import MAX_TEXT
from core.verdicts.model.advice import asks_for_advice
from core.workflows.beliefs.asking import reason
from core.workflows.beliefs.view import View, view_of
from core.workflows.visible import Visible, visible_to
from core.workflows.workbench import Workbench

NO_ADVICE = "Thesis gives no investment advice. These are your team's own beliefs."
AMONG_COLLEAGUES = (
    "The team's principles are not shown or written where a guest or another organisation can read."
)


class Added(Record):
    version: int
    changed: bool
    summary: str
    principles: tuple[Principle, ...]
    """Those that were given, with their ids."""
    saved: tuple[str, ...]
    """The ids of those that are new or reworded."""
    links: int


class TeamBeliefs:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store

    async def why(
        self,
        actor: Actor,
        question: str,
        *,
        ticker: str | None = None,
        hard: bool = False,
        top: int = TOP,
    ) -> Pathway:
        """With figures for `ticker`, or else for the company that the question seems to mean."""
        actor.must_be_ours()
        question = one_line(question)[:MAX_TEXT].strip("\"“”' ")
        if not question:
            raise BadInput(f'Ask a question, such as `{actor.command} why "What if rates rise?"`.')
        if top < 1:
            raise BadInput(f"A pathway of {top} beliefs shows nothing. Ask for 1 or more.")
        bench = self._bench
        prepared = await bench.beliefs.prepare(actor.readers)
        holdings, visible = prepared.holdings, await visible_to(self._store, actor.readers)
        ticker = (
            ticker or prepared.reasoner.ticker_in(question) or await _company_in(visible, question)
        )
        if ticker:
            holdings = [one for one in holdings if ticker_key(one.ticker) == ticker_key(ticker)]
        here = [one for one in holdings if one.channel == actor.here] or holdings
        near = {one.id for one in here}
        found = await reason(
            bench,
            prepared,
            question,
            ticker=ticker,
            theses=near,
            hard=hard,
            top=top,
            model=bench.model,
        )
        from core.workflows.beliefs.exposure import exposure_to
        from core.workflows.beliefs.overlay import overlay

        exposure = await exposure_to(bench, visible, question, found.moves, holdings, near)
        if (found := found.but(exposure=exposure)).is_empty:
            return found.but(notes=[_nothing(actor, found, prepared.reasoner.graph), *found.notes])
        if asks_for_advice(question):
            found = found.but(notes=[NO_ADVICE, *found.notes])
        only = here[0].ticker if len({ticker_key(one.ticker) for one in here}) == 1 else None
        claimed = (step.node.ticker for step in found.steps if step.node.ticker)
        first = next(chain((one.ticker for one in exposure.lines), claimed), None)
        return await overlay(bench, visible, found, ticker or only or first)

    async def view(self, actor: Actor, version: int | None = None) -> View:
        actor.must_be_ours()
        head = await self._store.beliefs.version()
        if version is not None and not 1 <= version <= head:
            raise NotFound(
                f"The beliefs have no version {version}. "
                f"`{actor.command} beliefs history` lists them."
            )
        return await view_of(self._store, actor.readers, version)

    async def principles(self, actor: Actor) -> View:
        """The view to list or export. Among guests it is refused, since it would look empty."""
        _must_be_among_colleagues(actor)
        return await self.view(actor)

    async def revisions(self, actor: Actor) -> list[Revision]:
        _must_be_among_colleagues(actor)
        return await self._store.beliefs.revisions()

    async def add(self, actor: Actor, given: Beliefs) -> Added:
        """All or nothing. A principle with a known id is reworded, and nothing is removed."""
        if given.principles:
            _must_be_among_colleagues(actor)
        private = actor.audience.private
        async with self._store.transaction():
            view = await self.view(actor)
            change = await self._merged(actor, view, given, actor.here if private else None)
            return await self._save(actor, view, change)

    async def load_starter(self, actor: Actor) -> Added:
        """For the whole workspace. It leaves alone whatever the team holds under the same ids."""
        _must_be_among_colleagues(actor)
        starter = await asyncio.to_thread(starter_set)
        async with self._store.transaction():
            view = await self.view(actor)
            names = _names(actor, view)
            fresh = {one.id: one for one in starter.principles if not names.get(one.id)}
            links = tuple(k for k in starter.links if k.source in fresh or k.target in fresh)
            given = Beliefs(principles=tuple(fresh.values()), links=links)
            return await self._save(actor, view, await self._merged(actor, view, given, None))

    async def remove(self, actor: Actor, name: str, other: str | None = None) -> Added:
        """A principle with its links or, given two names, the links between them."""
        async with self._store.transaction():
            view = await self.view(actor)
            names = _names(actor, view)
            node = view.graph.node(names.find(name))
            links = view.graph.around(node.id)
            if other is not None:
                far = names.find(other)
                links = [link for link in links if link.other(node.id) == far]
                if not links:
                    raise NotFound(
                        f"{node.id} and {far} are not linked. "
                        f"`{actor.command} beliefs export` shows the links."
                    )
            elif node.thesis:
                raise BadInput(f"{node.id} is a claim. Remove it by editing {node.thesis}.")
            change = Change(removed=[] if other else [node.id], unlinked=links)
            if other:
                must_link(actor, view, links)
            return await self._save(actor, view, change)

    async def _merged(
        self, actor: Actor, view: View, given: Beliefs, audience: str | None
    ) -> Change:
        taken = {one.lower() for one in await self._store.beliefs.ids()}
        change = merge(given, view.visible, _names(actor, view), taken, audience)
        must_link(actor, view, change.links)
        return change

    async def _save(self, actor: Actor, view: View, change: Change) -> Added:
        return Added(
            version=await self._store.beliefs.save(change, actor.name) if change else view.version,
            changed=bool(change),
            summary=change.summary,
            principles=tuple(change.named),
            saved=tuple(one.id for one in change.principles),
            links=len(change.links),
        )


def must_link(actor: Actor, view: View, links: Sequence[Link]) -> None:
    """Refuse a link to a claim unless the actor reviews the thesis at one of its ends."""
    holdings = {one.id: one for one in view.holdings}
    for link in links:
        ends = [holdings[end.partition("/")[0]] for end in link[:2] if "/" in end]
        if ends and not any(map(actor.reviews, ends)):
            actor.must_review(ends[0])


def _must_be_among_colleagues(actor: Actor) -> None:
    actor.must_be_ours()
    if actor.guests:
        raise NotAllowed(f"{AMONG_COLLEAGUES} A full member can do that in a DM.")


async def _company_in(visible: Visible, question: str) -> str | None:
    """The company that the question names, by the capitalised first word of its name."""
    for filing in await visible.filings():
        name = re.match(r"(?i:the )?(\w{3,})", filing.company or "")
        if name and re.search(rf"\b(?=[A-Z])(?i:{name[1]})\b", question):
            return filing.ticker
    return None


def _names(actor: Actor, view: View) -> Names:
    return Names(view.beliefs.principles, view.holdings, actor.here)


def _nothing(actor: Actor, found: Pathway, graph: Graph) -> str:
    if actor.guests:
        return f"No claim here bears on that. {AMONG_COLLEAGUES}"
    write = "thesis beliefs believe" if actor.operator else "/thesis believe"
    starter = f"`{actor.command} beliefs starter`"
    if found.set_aside:
        ids = listed([node.id for node in found.set_aside])
        return f"Your beliefs on that ({ids}) are about the opposite move. Add one with `{write}`."
    if graph.nodes:
        return f"None of your beliefs bears on that. Try other words, or add one with `{write}`."
    return f"There are no beliefs yet. Write one with `{write}`, or load a set with {starter}."
