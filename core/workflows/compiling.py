"""Compiles a version's lines against the company's best filing, and keeps what came of it."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from core.filings.document import Document
from core.runs.baselines import best_of, predecessors
from core.runs.run import Run
from core.theses.audience import Readers
from core.theses.holding import Holding
from core.theses.thesis import Claim, Tests, Thesis
from core.theses.version import Version
from core.theses.watch import Watch, Watches
from core.verdicts.compiling import compiled
from core.workflows.outside import gather
from core.workflows.visible import visible_in
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from core.services.model import Model, Usage

MODEL_SECONDS = 20.0
"""How long saving waits for a model. The first check asks about whatever is left."""

log = logging.getLogger(__name__)


async def compile_version(
    bench: Workbench,
    holding: Holding,
    version: Version,
    *asking: Readers,
    model: "Model | None" = None,
    background: bool = False,
    patience: float = 0,
) -> Watches:
    """From the filings that the thesis's channel, and any `asking`, may see. Nothing is kept.

    `patience` is how long to wait for the SEC's data, if it is not at hand.
    """
    visible = await visible_in(bench.store, holding.channel, *asking)
    held = await visible.filings_of(holding.ticker, holding.id)
    thesis, old, filing = version.thesis, visible.version(version).watches, best_of(held)
    earlier = predecessors(filing, held) if filing else []
    outside, theirs = await gather(bench, thesis, visible, None, patience)
    sources = tuple(one.digest for one in (*earlier, *theirs))
    against = Watches(filing=filing, earlier=sources, is_current=True)
    document = await bench.open(filing, background=background) if filing else None
    shelf = (await bench.histories.behind(filing, earlier, patience)).earlier if filing else ()

    async def anew(known: Watches) -> Watches:
        def work() -> dict[str, tuple[Watch, ...]]:
            return {
                line.id: compiled(line, known.of(line), document, shelf, outside)
                for line in thesis.lines
            }

        return against.but(lines=await bench.workers.run(work, background=background))

    watches = old if old.but(lines={}) == against else await anew(old)
    if model and document:
        watches = await _with_model(model, thesis, watches, document, shelf)
    return watches if watches.is_current else await anew(watches)


async def keep_watches(bench: Workbench, version: Version, watches: Watches) -> None:
    """Store them with the version, unless a source of theirs was withdrawn in the meantime."""
    if watches == version.watches:
        return
    store = bench.store
    async with store.transaction():
        holding = await store.theses.get(version.thesis.id)
        assert holding
        visible = await visible_in(store, holding.channel)
        if watches.sources <= {one.digest for one in await visible.filings()}:
            await store.theses.replace_watches(version.but(watches=watches))


async def refresh_watches(bench: Workbench, run: Run) -> None:
    """Bring the thesis's watches up to the filings now held. Trouble here never fails a check."""
    try:
        if holding := await bench.store.theses.get(run.thesis or ""):
            head = holding.head
            watches = await compile_version(bench, holding, head, background=run.background)
            await keep_watches(bench, head, watches)
    except Exception:
        log.exception("The lines of %s could not be compiled", run.thesis)


async def head_of(bench: Workbench, run: Run) -> Version | None:
    """The head of the run's thesis, with the watches that the run's channel may see."""
    holding = await bench.store.theses.get(run.thesis or "")
    return (await visible_in(bench.store, run.channel)).version(holding.head) if holding else None


async def remember_formulas(
    bench: Workbench, run: Run, claim: Claim, asked: Sequence[int], tests: Tests, document: Document
) -> None:
    """Note that a model was asked about these of the claim's texts, and what it wrote."""
    async with bench.store.transaction():
        holding = await bench.store.theses.get(run.thesis or "")
        if holding and holding.head.watches_of(claim):
            watches = holding.head.watches.with_formulas(claim, asked, tests, document.digest)
            await keep_watches(bench, holding.head, watches)


async def audit_watches(
    bench: Workbench, model: "Model", run: Run, document: Document, usage: "Usage"
) -> None:
    """Have the model audit the readings that it did not see on saving, and keep what it says."""
    from core.verdicts.model.audit import audit

    if not (head := await head_of(bench, run)):
        return
    with suppress(TimeoutError):
        async with asyncio.timeout(MODEL_SECONDS):
            objections = await audit(model, head.thesis.lines, head.watches, document, usage)
        async with bench.store.transaction():
            now = await head_of(bench, run)
            if now and (now.number, now.watches) == (head.number, head.watches):
                await keep_watches(bench, now, now.watches.with_audit(objections))


async def _with_model(
    model: "Model",
    thesis: Thesis,
    watches: Watches,
    document: Document,
    earlier: Sequence[Document],
) -> Watches:
    from core.services.model import Usage
    from core.verdicts.model.audit import audit
    from core.verdicts.model.formula_writing import ask_for_formulas, unread_places

    async def ask(line: Claim, places: list[int]) -> None:
        nonlocal watches
        if tests := await ask_for_formulas(model, line, places, document, earlier, Usage()):
            watches = watches.with_formulas(line, places, tests, document.digest)

    async def check() -> None:
        nonlocal watches
        objections = await audit(model, thesis.lines, watches, document, Usage())
        watches = watches.with_audit(objections)

    with suppress(TimeoutError):
        async with asyncio.timeout(MODEL_SECONDS), asyncio.TaskGroup() as asking:
            asking.create_task(check())
            for line in thesis.lines:
                if places := unread_places(line, watches.of(line)):
                    asking.create_task(ask(line, places))
    return watches
