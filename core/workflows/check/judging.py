"""What a model is asked about one claim, and in what order."""

from core.filings.document import Document
from core.runs.delta import Delta
from core.runs.run import Run
from core.services.model import Model, Usage
from core.verdicts.formula_writing import write_formula
from core.verdicts.reading import judge_by_model, needs_model
from core.verdicts.rerank import rerank
from core.verdicts.verdict import Verdict
from core.workflows.beliefs.asking import context_for
from core.workflows.visible import readers_of
from core.workflows.workbench import Workbench


async def read_by_model(
    bench: Workbench, model: Model, run: Run, delta: Delta, document: Document, usage: Usage
) -> Verdict:
    """Ask the model for a formula, which code then computes, or else to read the passages."""
    claim, verdict = delta.claim, delta.verdict
    if delta.unknown:
        earlier = bench.library.documents(run.earlier)
        written = await write_formula(model, claim, verdict, document, earlier, usage)
        if written:
            verdict = written.but(pack=verdict.pack)
    if not needs_model(verdict):
        return verdict
    if delta.disputed:
        verdict = verdict.but(pack=await rerank(model, claim, verdict.pack, usage))
    readers = await readers_of(bench.store, run.channel)
    beliefs = await context_for(bench, readers, claim.text, run.ticker, f"{run.thesis}/{claim.id}")
    return await judge_by_model(model, claim, verdict, document, usage, beliefs=beliefs)
