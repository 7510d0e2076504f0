"""Putting a question to the belief graph. Nothing heavy loads until there is something to ask."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from core.beliefs.pathway import TOP, Pathway
from core.services.model import Model, ModelFailed
from core.theses.audience import Readers
from core.workflows.visible import readers_of
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from core.workflows.beliefs.cache import Prepared

_CONTEXT_STEPS = 5


async def pathway_for(
    bench: Workbench,
    question: str,
    channel: str | None,
    *,
    ticker: str | None = None,
    top: int = TOP,
) -> Pathway:
    """From what everyone in that channel may see. It asks no model and has no figures.

    It is for print, so a loose match is left out.
    """
    prepared = await bench.beliefs.prepare(await readers_of(bench.store, channel))
    return await reason(bench, prepared, question, ticker=ticker, strict=True, top=top)


async def context_for(
    bench: Workbench, readers: Readers, question: str, ticker: str, claim: str | None = None
) -> list[str]:
    """The `beliefs` of a model that judges or writes. `claim` is the THESIS/CLAIM in question."""
    if bench.model is None or not await bench.store.beliefs.has_principles():
        return []
    prepared = await bench.beliefs.prepare(readers, linked_only=True)
    found = await reason(
        bench, prepared, question, ticker=ticker, subject=claim, top=_CONTEXT_STEPS
    )
    return found.context(without=claim)


async def reason(
    bench: Workbench,
    prepared: "Prepared",
    question: str,
    *,
    ticker: str | None = None,
    theses: Collection[str] = (),
    subject: str | None = None,
    hard: bool = False,
    strict: bool = False,
    top: int = TOP,
    model: Model | None = None,
) -> Pathway:
    """With `model`, that ranks the domains."""
    reasoner, graph, cache = prepared.reasoner, prepared.reasoner.graph, bench.beliefs
    if not graph.nodes:
        return Pathway(question=question, version=graph.version, hard=hard)
    likeness = await cache.likeness(prepared, question)
    notes = [] if likeness.by_meaning else [f"Matched by shared words alone. {cache.failure}"]
    domains = reasoner.resolve(likeness)
    if model and len(graph.domains) > 1:
        from core.beliefs.asking import rank_domains

        try:
            domains = await rank_domains(model, question, graph.domains) or domains
        except ModelFailed as failure:
            notes.append(f"The domains were ranked without the model. {failure}")
    found = await bench.workers.run(
        lambda: reasoner.pathway(
            question,
            likeness,
            domains,
            ticker=ticker,
            theses=theses,
            subject=subject,
            hard=hard,
            strict=strict,
            top=top,
        )
    )
    return found.but(notes=[*found.notes, *notes])
