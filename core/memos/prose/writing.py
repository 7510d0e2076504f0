"""An analysis as a memo. Every number here is a cited figure's, or was computed from such."""

from collections.abc import Iterator, Sequence

from core.memos.analysis.findings import Finding
from core.memos.memo import Part
from core.memos.outline import (
    Block,
    Code,
    Paper,
    Picture,
    Quote,
    Section,
    Sentence,
    body,
    bullet,
    note,
    say,
)
from core.memos.planning.hypothesis import is_advice
from core.memos.planning.plan import Data
from core.memos.prose import claim_prose, context_prose, counterevidence, triggers
from core.memos.prose.material import Material
from core.memos.prose.summary import headline, summary
from core.text import wording
from core.theses.thesis import Status
from core.verdicts.model.advice import gives_advice
from core.verdicts.verdict import Reason

_ALWAYS_IN_DETAIL, _MOST_IN_DETAIL = 2, 8
_MOST_POINTS = 5
# A short memo has only what is less spare than this.
_SHORT = 2
_IT = "<the claims>"
_METHOD = (
    "Figures are computed by code from the sources cited, for the latest period against a year "
    "earlier unless stated."
)
_CLAIMS = (
    "A claim is met, goes against the evidence, meets one of its own falsifiers or cannot be "
    "settled: those are the four verdicts."
)
_TRIGGERS = "A trigger that is met goes against the whole thesis."


def write(material: Material) -> Paper:
    request, analysis, subject = material.request, material.analysis, material.dossiers[0].ticker
    parts = {
        "Summary": summary,
        "Triggers": triggers.section,
        "The claims" if material.findings[1:] else "The claim": _claims,
        "Evidence against": _against,
        "Further analysis (model-computed)": context_prose.calculation,
        "The business in figures": context_prose.business,
        "Belief pathway": context_prose.beliefs,
        "Price forecast": context_prose.outlook,
        "Risks": _risks,
        "Next steps": _next_steps,
        "Data and method": _method,
    }
    sections = [
        Section(title=title, blocks=tuple(b for b in part(material) if _is_wanted(b, material)))
        for title, part in parts.items()
    ]
    attempt, title = analysis.calculation, request.hypothesis
    code = (Code(text=attempt.code),) if attempt and attempt.code and attempt.result else ()
    if material.updates:
        title = f"Update: {subject if is_advice(title) else title}"
    particulars = {
        "Written": wording.day(material.today),
        "Thesis": material.updates,
        "Figures to": wording.day(analysis.latest[subject]) if subject in analysis.latest else None,
        "Horizon": wording.horizon(request.months),
        "Risk appetite": request.appetite.capitalize(),
    }
    named = [f"{one.name} ({one.ticker})" if one.name else one.ticker for one in material.dossiers]
    return Paper(
        subject=wording.listed(named),
        tickers=", ".join(dossier.ticker for dossier in material.dossiers),
        title=wording.capital(title),
        written=material.today,
        particulars=tuple((label, value) for label, value in particulars.items() if value),
        status=analysis.status,
        headline=triggers.headline(material) or headline(material),
        sections=tuple(section for section in sections if section.blocks),
        sources=material.sources.listed,
        appendix=(Section(title="Appendix: the model's code", blocks=code),) if code else (),
    )


def with_summary(paper: Paper, sentences: Sequence[Sentence]) -> Paper:
    """With a model's sentences at the head of the summary."""
    if not sentences:
        return with_caveat(paper, "No sentence of the model's summary passed the checks.")
    first, *others = paper.sections
    paper = paper.but(sections=(first.but(blocks=(body(*sentences), *first.blocks)), *others))
    return with_caveat(
        paper, "A model wrote the summary's first paragraph; code checked its numbers."
    )


def with_caveat(paper: Paper, text: str) -> Paper:
    """With one more line under "Data and method"."""
    *others, method = paper.sections
    return paper.but(sections=(*others, method.but(blocks=(bullet(say(text)), *method.blocks))))


def _is_wanted(block: Block, material: Material) -> bool:
    part = {Picture: Part.CHARTS, Quote: Part.QUOTES}.get(type(block))
    is_cut = material.request.short and block.spare >= _SHORT
    return part not in material.request.omitted and not is_cut


def _claims(material: Material) -> Iterator[Block]:
    detailed = enumerate(material.by_concern[:_MOST_IN_DETAIL])
    spares = {f.claim.id: 0 if place < _ALWAYS_IN_DETAIL else place for place, f in detailed}
    for finding in material.findings:
        if (spare := spares.get(finding.claim.id)) is not None:
            number = material.number(finding)
            yield from claim_prose.claim_blocks(number, finding, material.sources, spare)


def _against(material: Material) -> Iterator[Block]:
    points = [
        bullet(*found, lead=f"Claim {number}." if (number := material.number(finding)) else "")
        for finding in material.by_concern
        if (found := list(counterevidence.against(finding, material.sources)))
    ]
    yield from points[:_MOST_POINTS]
    if not points and any(finding.sides for finding in material.findings):
        yield body(say("No period on record goes against it. Only reported figures were searched."))
    elif not points and material.findings:
        yield body(say("None was found in the figures, which do not test it. That is no support."))


def _risks(material: Material) -> Iterator[Block]:
    sources, analysis = material.sources, material.analysis
    tested = (*material.findings, *analysis.triggers)
    near = list(counterevidence.near_falsifiers(tested, sources))[:3]
    figures = analysis.key_figures.get(material.dossiers[0].ticker, ())
    falls = list(counterevidence.falls(figures, sources))
    risks = [risk for risk in analysis.risks if not gives_advice(risk.quote)]
    if near:
        yield bullet(*near, lead="Close to a falsifier.")
    if falls:
        yield bullet(*falls[:3], lead="Falling.")
    for place, risk in enumerate(risks):
        quote = say(f"“{risk.quote}”", *sources.of([risk]))
        yield bullet(quote, lead="The company warns:", spare=3 if place else 0)
    if not (near or falls or risks):
        yield note(say("The data at hand shows none, which does not mean that there is none."))


def _next_steps(material: Material) -> Iterator[Block]:
    numbers: dict[str, list[str]] = {}
    for finding in material.by_concern:
        numbers.setdefault(_step_for(finding, material), []).append(str(material.number(finding)))
    wanted = [
        step.replace(
            _IT,
            f"{wording.plural('claim', len(some))} {wording.listed(some)}"
            if material.findings[1:]
            else "the hypothesis",
        )
        for step, some in list(numbers.items())[:_MOST_POINTS]
    ]
    if material.analysis.gaps:
        wanted.append("Fill the gaps under “Data and method” before relying on it.")
    if material.updates:
        wanted.append("Check the thesis against the latest filing: a memo changes no state.")
    elif any(one.planned.is_trackable(material.dossiers[0].ticker) for one in material.findings):
        wanted.append("Track it as a thesis, so that each new filing tests it again.")
    yield from (bullet(say(step)) for step in wanted)


def _step_for(finding: Finding, material: Material) -> str:
    verdict, planned = finding.verdict, finding.planned
    if planned.data is Data.PRICES:
        return f"Restate {_IT} as what the business must do to earn that price."
    for ticker in filter(None, (planned.ticker, planned.rival)):
        if ticker not in material.analysis.latest:
            return f"Add a recent annual or quarterly report of {ticker}."
    if verdict.reason is Reason.NOT_DISCLOSED:
        return f"Look beyond these filings for {_IT}, or use figures that the company reports."
    if verdict.reason is Reason.NOT_DUE:
        return f"Track {_IT} until the period is reported."
    if verdict.reason and not verdict.checks:
        return f"Judge {_IT} by reading, or name a figure and a threshold to test."
    if verdict.status is not Status.SUPPORTED:
        return f"Ask management what would have to change for {_IT} to be met."
    if not finding.sides:
        return f"Read the passages behind {_IT}: no figure backs the model's reading."
    if material.findings[2:]:
        return f"Test {_IT} again on the next report."
    names = [claim_prose.named(side.reached or side) for side in finding.sides]
    return f"In the next report, look first at {wording.listed(names[:2])}."


def _method(material: Material) -> Iterator[Block]:
    yield from (bullet(say(gap)) for gap in material.analysis.gaps)
    if material.request.advice_dropped:
        yield bullet(say("A view on trading the stock was left out of the hypothesis."))
    for change in material.changes[-_MOST_POINTS:]:
        effect = wording.sentence(change.effect or "not acted on: it is left for the reader")
        yield bullet(say(f"“{change.comment}” ({effect})"), lead="A reviewer asked:", spare=1)
    ways = (
        _METHOD,
        _CLAIMS * bool(material.findings),
        _TRIGGERS * bool(material.analysis.triggers),
    )
    yield note(say(" ".join(filter(None, ways))))
