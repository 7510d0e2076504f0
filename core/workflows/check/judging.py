"""What a model is asked about one claim, and in what order."""

from core.filings.document import Document
from core.runs.delta import Delta
from core.runs.run import Run
from core.services.model import Model, Usage
from core.theses.watch import LineKind
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.compiling import by_formulas, by_known_formulas
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.guidance import lacks_a_guide
from core.verdicts.lines.outside import Outside
from core.verdicts.model.audit import judge_audited
from core.verdicts.model.formula_writing import ask_for_formulas, open_places
from core.verdicts.model.guides import propose_guides
from core.verdicts.model.reading import needs_model
from core.verdicts.verdict import Verdict
from core.workflows.beliefs.asking import context_for
from core.workflows.compiling import head_of, remember_formulas
from core.workflows.visible import readers_of
from core.workflows.workbench import Workbench


async def read_by_model(
    bench: Workbench, model: Model, run: Run, delta: Delta, document: Document, usage: Usage
) -> Verdict:
    """Ask the model for a formula, which code then computes, or else to read the passages."""
    claim, verdict = delta.claim, delta.verdict
    head = await head_of(bench, run)
    known = head.watches_of(claim) if head else ()
    is_of_the_price = {one.kind for one in known} == {LineKind.PRICE}
    if claim.manual or is_of_the_price or delta.yours in (LineKind.MANUAL, LineKind.PRICE):
        return verdict
    if guided := await _by_guides(bench, model, run, delta, document, usage):
        verdict = guided
    elif delta.unknown and not delta.yours:
        verdict = await _by_formula(bench, model, run, delta, document, usage)
    if not (needs_model(verdict) or any(one.objection for one in known)):
        return verdict
    readers = await readers_of(bench.store, run.channel)
    beliefs = await context_for(bench, readers, claim.text, run.ticker, f"{run.thesis}/{claim.id}")
    return await judge_audited(model, claim, known, verdict, document, usage, beliefs=beliefs)


async def _by_guides(
    bench: Workbench, model: Model, run: Run, delta: Delta, document: Document, usage: Usage
) -> Verdict | None:
    """Arithmetic's verdict with the guides that the model finds, if they settle more."""
    claim, verdict = delta.claim, delta.verdict
    if not await bench.workers.run(lambda: lacks_a_guide(conditions(claim, document))):
        return None
    if not (guides := await propose_guides(model, claim, verdict.pack, document, usage)):
        return None
    earlier = await bench.histories.before(run, patience=0)
    found = await bench.workers.run(
        lambda: judge_by_arithmetic(claim, document, earlier, Outside(guides=guides)),
        background=run.background,
    )
    before, now = ({check.falsifier for check in each.checks} for each in (verdict, found))
    return found.but(pack=verdict.pack) if before < now else None


async def _by_formula(
    bench: Workbench, model: Model, run: Run, delta: Delta, document: Document, usage: Usage
) -> Verdict:
    """A thesis's line is asked about once, and the answer is kept for later filings."""
    claim, verdict, earlier = (
        delta.claim,
        delta.verdict,
        await bench.histories.before(run, patience=0),
    )
    head = await head_of(bench, run)
    known = head.watches_of(claim) if head else ()
    closed = {n for n, one in enumerate(known) if one.asked_on or one.kind is LineKind.PRICE}
    places = [n for n in open_places(claim, verdict) if n not in closed]
    if tests := await ask_for_formulas(model, claim, places, document, earlier, usage):
        await remember_formulas(bench, run, claim, places, tests, document)
    written = await bench.workers.run(
        lambda: (
            by_formulas(claim, tests or (), verdict, document, earlier)
            or by_known_formulas(claim, known, verdict, document, earlier)
        ),
        background=run.background,
    )
    return written.but(pack=verdict.pack)
