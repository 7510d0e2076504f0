"""An analysis as a memo. Every number here is a cited figure's, or was computed from such."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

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
    Table,
    body,
    bullet,
    note,
    say,
)
from core.memos.planning.hypothesis import is_advice
from core.memos.prose import (
    claim_prose,
    context_prose,
    counterevidence,
    front_page,
    tables,
    valuation_prose,
)
from core.memos.prose.headline import headline
from core.memos.prose.material import Material
from core.text import wording
from core.verdicts.verdict import Reason

_ALWAYS_IN_DETAIL, _MOST_IN_DETAIL = 2, 8
_MOST_POINTS = 5
# A short memo has only what is less spare than this.
_SHORT = 2
_FRONT = 4
_THESIS, _DATA = "The thesis", "Data and method"
# As many as fit on a page.
_MOST_ROWS, _LONGEST_ROW = 40, 150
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
    sections = [
        Section(title=title, blocks=tuple(part(material)), is_front=place < _FRONT).keeping(
            lambda block: _is_wanted(block, material)
        )
        for place, (title, part) in enumerate(_parts(material).items())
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
        "Risk appetite": analysis.forecast and request.appetite.capitalize(),
    }
    named = [f"{one.name} ({one.ticker})" if one.name else one.ticker for one in material.dossiers]
    return Paper(
        subject=wording.listed(named),
        tickers=", ".join(dossier.ticker for dossier in material.dossiers),
        title=wording.capital(title),
        written=material.today,
        particulars=tuple((label, value) for label, value in particulars.items() if value),
        status=analysis.status,
        headline=headline(material),
        sections=tuple(section for section in sections if section.blocks),
        sources=material.sources.listed,
        appendix=(Section(title="Appendix: the model's code", blocks=code),) if code else (),
    )


def with_summary(paper: Paper, sentences: Sequence[Sentence]) -> Paper:
    """With a model's sentences in its first section."""
    if not sentences:
        return with_caveat(paper, "No sentence of the model's summary passed the checks.")
    first, *others = paper.sections
    told = body(*sentences)
    blocks = (*first.blocks, told) if first.title == _THESIS else (told, *first.blocks)
    paper = paper.but(sections=(first.but(blocks=blocks), *others))
    return with_caveat(
        paper, "A model wrote the paragraph on the figures; code checked its numbers."
    )


def with_caveat(paper: Paper, text: str) -> Paper:
    """With one more line under "Data and method"."""
    sections = (
        one.but(blocks=(bullet(say(text)), *one.blocks)) if one.title == _DATA else one
        for one in paper.sections
    )
    return paper.but(sections=tuple(sections))


def _parts(material: Material) -> dict[str, Callable[[Material], Iterator[Block]]]:
    return {
        _THESIS if material.updates else "Summary": _opening,
        "What changed, and why": front_page.changes,
        "What would prove it wrong": front_page.wrong_if,
        "What comes next": front_page.what_comes_next,
        "The claims" if material.findings[1:] else "The claim": _claims,
        "Evidence against": _against,
        "The figures that matter": tables.by_period,
        "Targets and their pace": tables.targets,
        "Guidance and its record": tables.guidance,
        "The companies that it leans on": tables.leaned_on,
        "Valuation": valuation_prose.valuation,
        "Further analysis (model-computed)": context_prose.calculation,
        "The team's beliefs": context_prose.beliefs,
        _DATA: _method,
        "Appendix: the odds of the price": context_prose.outlook,
        "Appendix: the market": context_prose.market,
    }


def _opening(material: Material) -> Iterator[Block]:
    yield from (front_page.thesis if material.updates else front_page.summary)(material)
    if said := valuation_prose.in_brief(material):
        yield (body if material.updates else bullet)(said, lead="Valuation.")


def _is_wanted(block: Block, material: Material) -> bool:
    part = {Picture: Part.CHARTS, Quote: Part.QUOTES}.get(type(block))
    is_cut = material.request.short and block.spare >= _SHORT
    return part not in material.request.omitted and not is_cut


def _claims(material: Material) -> Iterator[Block]:
    if material.findings[1:]:
        yield from _overview(material)
    worth = [one for one in material.by_concern if _has_detail(one, material)][:_MOST_IN_DETAIL]
    spares = {
        f.claim.id: 0 if place < _ALWAYS_IN_DETAIL else place for place, f in enumerate(worth)
    }
    for finding in material.findings:
        if (spare := spares.get(finding.claim.id)) is not None:
            number = material.number(finding)
            yield from claim_prose.claim_blocks(number, finding, material.sources, spare)


def _has_detail(finding: Finding, material: Material) -> bool:
    """In an update, only one with a chart or a passage adds to page one and the table."""
    if not material.updates:
        return True
    return not finding.verdict.reason and bool(
        claim_prose.is_charted(finding) or claim_prose.passages(finding)
    )


def _overview(material: Material) -> Iterator[Block]:
    """A row for each claim that has something to show. The others are named in a line."""
    told = [one for one in material.by_concern if one.verdict.figure or not one.verdict.reason]
    shown = {finding.claim.id for finding in told[:_MOST_ROWS]}
    rows = tuple(
        (
            say(str(number)),
            say(textwrap.shorten(finding.claim.text, _LONGEST_ROW, placeholder=" …")),
            _in_brief(finding, material),
            finding.verdict.status,
        )
        for number, finding in enumerate(material.findings, 1)
        if finding.claim.id in shown
    )
    if rows:
        yield Table(
            head=("", "Claim", "Latest", "State"), rows=rows, widths=(0.05, 0.44, 0.28, 0.23)
        )
    if more := len(told) - len(rows):
        yield note(
            say(f"The archive has {wording.counted(more, 'more claim')}, none of them worse.")
        )
    if unread := [str(material.number(one)) for one in material.findings if one not in told]:
        named = f"{wording.plural('claim', len(unread))} {wording.listed(unread)}"
        unreviewed = ", and no review has settled" * bool(material.updates)
        yield note(say(f"No reported figure tests{unreviewed}{',' * bool(unreviewed)} {named}."))


def _in_brief(finding: Finding, material: Material) -> Sentence:
    verdict = finding.verdict
    cited = material.sources.of(verdict.citations[:1])
    if verdict.figure is None:
        return say(claim_prose.how_judged(finding), *cited)
    other = claim_prose.rival(finding)
    versus = f" vs {other.figure.shown}" if other else ""
    when = "each latest" if finding.planned.rival else verdict.figure.period_label
    waits = "; not due yet" * (verdict.reason is Reason.NOT_DUE)
    return say(f"{verdict.figure.shown}{versus}, {when}{waits}", *cited)


def _against(material: Material) -> Iterator[Block]:
    points = [
        bullet(
            *found, lead=f"Claim {number}." if (number := material.number(finding)) else "", spare=1
        )
        for finding in material.by_concern
        if (found := list(counterevidence.against(finding, material.sources)))
    ]
    yield from points[:_MOST_POINTS]
    figures = material.analysis.key_figures.get(material.dossiers[0].ticker, ())
    if falls := list(counterevidence.falls(figures, material.sources)):
        yield bullet(*falls[:3], lead="Falling.", spare=1)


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
