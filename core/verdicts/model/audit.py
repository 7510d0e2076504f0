"""A model checks how arithmetic read each sentence. It sees no figures, and overrules none."""

from collections.abc import Mapping, Sequence

from core.figures import caution
from core.filings.document import Document
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.theses.thesis import Claim, Status
from core.theses.watch import Misreading, Watch, Watches
from core.verdicts.compiling import unaudited
from core.verdicts.model import prompts
from core.verdicts.model.reading import judge_by_model
from core.verdicts.verdict import Judge, Reason, Verdict

Objections = Mapping[tuple[str, int], Misreading | None]
"""By a line's id and a place in its `texts`. None where the model saw nothing amiss."""


class Objection(Record):
    pair: int
    differs_in: Misreading


class Audit(Record):
    objections: list[Objection]


async def audit(
    model: Model, lines: Sequence[Claim], watches: Watches, document: Document, usage: Usage
) -> Objections:
    """One question about every reading not yet audited. Empty if the model fails."""
    asked = [(line, place) for line in lines for place in unaudited(line, watches.of(line))]
    if not asked:
        return {}
    pairs = [(line, place, watches.of(line)[place].read_as or "") for line, place in asked]
    try:
        reply = await model.ask(Audit, prompts.AUDIT, prompts.audit_prompt(pairs, document), usage)
    except ModelFailed:
        return {}
    found = {one.pair: one.differs_in for one in reply.objections}
    return {(line.id, place): found.get(n) for n, (line, place) in enumerate(asked, 1)}


async def judge_audited(
    model: Model,
    claim: Claim,
    known: Sequence[Watch],
    measured: Verdict,
    document: Document,
    usage: Usage,
    *,
    beliefs: Sequence[str] = (),
) -> Verdict:
    """As `judge_by_model`, but a sentence whose reading was objected to is read afresh."""
    doubted = {
        place: (text, watch.objection)
        for place, text, test, watch in zip(
            claim.places, claim.texts, claim.tests, known, strict=False
        )
        if watch.objection and not test
    }
    trusted = tuple(check for check in measured.checks if check.falsifier not in doubted)
    if not doubted or any(check.holds and check.falsifier is not None for check in trusted):
        return await judge_by_model(model, claim, measured, document, usage, beliefs=beliefs)
    doubts = tuple(
        caution.remark(f"A model thinks that arithmetic misread the {what} in “{text}”.")
        for text, what in doubted.values()
    )
    measured = measured.but(warnings=(*doubts, *measured.warnings))
    afresh = Verdict(
        status=Status.UNKNOWN,
        reason=Reason.NEEDS_READING,
        checks=trusted,
        citations=measured.citations if trusted else (),
        pack=measured.pack,
    )
    read = await judge_by_model(model, claim, afresh, document, usage, beliefs=beliefs)
    if read.gate or read.by is not Judge.MODEL:
        return measured
    is_news = read.falsifier in set(measured.untested) - {text for text, _ in doubted.values()}
    return _compared(measured, read, is_news)


def _compared(measured: Verdict, read: Verdict, is_news: bool) -> Verdict:
    """`is_news` if the reading met a falsifier on which arithmetic had nothing to say."""
    if read.status is measured.status:
        return measured
    if is_news or not (measured.is_settled or measured.checks):
        return read.but(warnings=measured.warnings)
    both = (
        f"Arithmetic and a model's reading disagree. By arithmetic: {measured.explanation} "
        f"By reading: {read.explanation}"
    )
    cited = (*read.citations[:1], *measured.citations, *read.citations)
    return measured.but(
        status=Status.UNKNOWN,
        reason=Reason.CONFLICTING,
        falsifier=None,
        by=None,
        explanation=both,
        citations=tuple({(c.filing, c.start): c for c in cited}.values()),
        tests=None,
    )
