"""An analysis as a memo. Every number here is a cited figure's, or was computed from such."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from core.memos import claim_prose, context_prose, wording
from core.memos.clauses import gives_a_cause, is_advice
from core.memos.collected import Dossier
from core.memos.findings import Analysis, Finding
from core.memos.memo import Memo, Part
from core.memos.paper import (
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
from core.memos.plan import Data, Tense
from core.memos.sources import Sources
from core.theses.thesis import Status
from core.verdicts.advice import gives_advice
from core.verdicts.verdict import Judge, Reason

_MOST_IN_DETAIL = 8
_MOST_POINTS = 6
# A supported claim this close to its falsifier, as a share of the figure, is a risk in itself.
_NEAR = 0.1
# In a short memo, only what is less spare than this.
_SHORT = 2


@dataclass(frozen=True)
class Material:
    memo: Memo
    dossiers: Sequence[Dossier]
    analysis: Analysis
    today: date
    updates: str | None = None
    """For an update memo: "aapl, version 3"."""


def write(material: Material) -> Paper:
    return _Writer(material).paper()


def with_summary(paper: Paper, sentences: Sequence[Sentence]) -> Paper:
    """With a model's sentences at the head of the summary."""
    if not sentences:
        return paper
    summary, *others = paper.sections
    credit = note(
        say("A model wrote the paragraph above from the findings; its numbers were checked.")
    )
    blocks = (body(*sentences), credit, *summary.blocks)
    return paper.but(sections=(summary.but(blocks=blocks), *others))


def with_caveat(paper: Paper, text: str) -> Paper:
    """With one more line under "Data and method"."""
    *others, method = paper.sections
    return paper.but(sections=(*others, method.but(blocks=(bullet(say(text)), *method.blocks))))


class _Writer:
    def __init__(self, material: Material) -> None:
        self._material = material
        self._request = material.memo.request
        self._analysis = material.analysis
        self._findings = material.analysis.findings
        self._sources = Sources(material.analysis.origins)
        self._numbers = {f.claim.id: number for number, f in enumerate(self._findings, 1)}

    def paper(self) -> Paper:
        material, request, attempt = self._material, self._request, self._analysis.calculation
        headline = self._headline()
        sections = [
            self._section("Summary", self._summary()),
            self._section("The claims" if self._findings[1:] else "The claim", self._claims()),
            self._section("Evidence against", self._against()),
            self._section("Further analysis (model-computed)", self._calculation()),
            self._section("The business in figures", self._business()),
            self._section("Belief pathway", self._beliefs()),
            self._section("Price forecast", self._forecast()),
            self._section("Risks", self._risks()),
            self._section("Next steps", self._next_steps()),
            self._section("Data and method", self._method()),
        ]
        code = [Code(text=attempt.code)] if attempt and attempt.code and attempt.result else []
        named = [f"{d.name} ({d.ticker})" if d.name else d.ticker for d in material.dossiers]
        latest = self._analysis.latest.get(material.dossiers[0].ticker)
        title = request.hypothesis
        if material.updates:
            title = f"Update: {material.dossiers[0].ticker if is_advice(title) else title}"
        particulars = {
            "Written": wording.day(material.today),
            "Thesis": material.updates,
            "Figures to": wording.day(latest) if latest else "None",
            "Horizon": wording.horizon(request.months),
            "Risk appetite": request.appetite.capitalize(),
        }
        return Paper(
            subject=wording.listed(named),
            tickers=", ".join(dossier.ticker for dossier in material.dossiers),
            title=wording.capital(title),
            written=material.today,
            particulars=tuple((label, value) for label, value in particulars.items() if value),
            status=self._analysis.status,
            headline=headline,
            sections=tuple(section for section in sections if section.blocks),
            sources=self._sources.listed,
            appendix=(Section(title="Appendix: the model's code", blocks=tuple(code)),),
        )

    def _section(self, title: str, blocks: Iterator[Block]) -> Section:
        omitted, short = self._request.omitted, self._request.short
        kept = (
            block
            for block in blocks
            if not (isinstance(block, Picture) and Part.CHARTS in omitted)
            and not (isinstance(block, Quote) and Part.QUOTES in omitted)
            and not (short and block.spare >= _SHORT)
        )
        return Section(title=title, blocks=tuple(kept))

    def _headline(self) -> Sentence:
        status, stated = self._analysis.status, self._analysis.stated
        worst = next((f for f in stated if f.verdict.status is status), None) or min(
            (f for f in self._findings if f.verdict.status is not Status.UNKNOWN),
            key=lambda finding: finding.verdict.status.rank,
        )
        result = claim_prose.result(worst, self._sources)
        if len(self._findings) == 1:
            return result
        supported = sum(finding.verdict.status is Status.SUPPORTED for finding in stated)
        claims = wording.counted(len(stated), "claim")
        if len(stated) == 1:
            tally = ""
        elif supported == len(stated):
            tally = (
                "Both claims are supported." if supported == 2 else f"All {claims} are supported."
            )
        else:
            share = wording.spelt(supported).capitalize() if supported else "None"
            tally = f"{share} of the {claims} {'are' if supported > 1 else 'is'} supported."
        if status is not Status.SUPPORTED:
            tally += f" Claim {self._numbers[worst.claim.id]} is {worst.verdict.status.label}."
        return result.but(text=f"{tally} {result.text}".strip())

    def _summary(self) -> Iterator[Block]:
        findings, sources, forecast = self._findings, self._sources, self._analysis.forecast
        if findings[1:]:
            rows = tuple(
                (say(str(n)), say(f.claim.text), self._in_brief(f), f.verdict.status)
                for n, f in enumerate(findings, 1)
            )
            head = ("", "Claim", "Latest", "Verdict")
            yield Table(head=head, rows=rows, widths=(0.05, 0.47, 0.25, 0.23))
        if self._material.updates:
            yield bullet(self._moves(), lead="Since the last review.")
        yield bullet(*self._basis(), lead="What was tested.")
        if ahead := next((f for f in findings if f.projections), None):
            yield bullet(claim_prose.projection(ahead, sources)[0], lead="What is projected.")
        assumed = [text for f in findings for text in claim_prose.assumptions(f)]
        if assumed := list(dict.fromkeys(assumed))[:3]:
            yield bullet(*(say(wording.sentence(t)) for t in assumed), lead="What was assumed.")
        supported = (f for f in findings if f.verdict.status is Status.SUPPORTED)
        if doubt := next(
            ((f, s) for f in supported for s in claim_prose.against(f, sources)), None
        ):
            yield bullet(doubt[1], lead=f"Against{self._which(doubt[0], ' claim {}')}.")
        if forecast and Part.FORECAST not in self._request.omitted:
            yield bullet(
                context_prose.downside(forecast, self._request, sources), lead="Price risk."
            )
        if gaps := self._analysis.gaps:
            more = [say("“Data and method” has the rest.")] if gaps[3:] else []
            yield bullet(*map(say, gaps[:3]), *more, lead="Limits of the data.")

    def _in_brief(self, finding: Finding) -> Sentence:
        verdict = finding.verdict
        if verdict.figure:
            shown = verdict.figure.shown
            if rival := claim_prose.rival(finding):
                shown += f" vs {rival.figure.shown}"
            return say(
                f"{shown}, {verdict.figure.period}", *self._sources.of(verdict.citations[:1])
            )
        return say((verdict.reason or "read by a model").replace("_", " ").capitalize())

    def _moves(self) -> Sentence:
        reviewed = [f for f in self._findings if f.before and f.before is not Status.UNKNOWN]
        moved = [
            f"claim {self._numbers[f.claim.id]} from {f.before.label} to {f.verdict.status.label}"
            for f in reviewed
            if f.before and f.verdict.status not in (f.before, Status.UNKNOWN)
        ]
        if not reviewed:
            return say("None of these claims has been reviewed before.")
        return say(f"Moved: {wording.listed(moved)}." if moved else "No claim has changed state.")

    def _basis(self) -> Iterator[Sentence]:
        stated = [finding.verdict for finding in self._analysis.stated]
        ways = {
            "by arithmetic on the reported figures": [
                v for v in stated if v.by is Judge.ARITHMETIC
            ],
            "by a model, on the passages cited": [
                v for v in stated if v.by is Judge.MODEL and not v.reason
            ],
        }
        if not any(ways.values()):
            yield say("Nothing: the data at hand settles no part of the hypothesis either way.")
        elif len(stated) == 1:
            yield say(f"The hypothesis, {next(way for way, some in ways.items() if some)}.")
        else:
            parts = [f"{wording.counted(len(v), 'claim')} {way}" for way, v in ways.items() if v]
            rule = "The hypothesis is only as strong as its weakest claim."
            yield say(f"{wording.capital(wording.listed(parts))}. {rule}")
        if any(ways.values()) and any(f.planned.tense is not Tense.NOW for f in self._findings):
            yield say(
                "It looks ahead, so the verdict is on the latest period, not on what is to come."
            )
        if not self._material.updates and gives_a_cause(self._request.hypothesis):
            yield say("It names a cause, and figures cannot show that one thing causes another.")

    def _claims(self) -> Iterator[Block]:
        by_concern = sorted(
            self._findings, key=lambda f: (f.verdict.reason is not None, f.verdict.status.rank)
        )
        spares = {f.claim.id: 0 if n < 3 else n for n, f in enumerate(by_concern[:_MOST_IN_DETAIL])}
        for number, finding in enumerate(self._findings, 1):
            if (spare := spares.get(finding.claim.id)) is not None:
                yield from claim_prose.claim_blocks(number, finding, self._sources, spare)

    def _against(self) -> Iterator[Block]:
        points = [
            bullet(*found, lead=self._which(finding, "Claim {}."))
            for finding in sorted(self._findings, key=lambda f: f.verdict.status.rank)
            if (found := list(claim_prose.against(finding, self._sources)))
        ]
        yield from points[:_MOST_POINTS]
        if not points and any(finding.history for finding in self._findings):
            yield body(
                say("No period on record goes against it. Only reported figures were searched.")
            )
        elif not points:
            yield body(say("None was found, which is no support: there was little to search."))

    def _calculation(self) -> Iterator[Block]:
        attempt = self._analysis.calculation
        if attempt and attempt.result:
            cited = self._sources.of(self._analysis.calculated_from)
            yield from context_prose.calculation(attempt, cited)

    def _business(self) -> Iterator[Block]:
        for place, dossier in enumerate(self._material.dossiers):
            if figures := self._analysis.key_figures.get(dossier.ticker):
                spare = 4 if place else 1
                yield context_prose.key_figures(figures, dossier.ticker, self._sources, spare)
        survey = self._material.dossiers[0].survey
        if survey and Part.MARKET not in self._request.omitted:
            yield from context_prose.market(survey, self._sources)

    def _beliefs(self) -> Iterator[Block]:
        if Part.BELIEFS not in self._request.omitted:
            yield from context_prose.beliefs(self._analysis.pathway, self._sources)

    def _forecast(self) -> Iterator[Block]:
        if Part.FORECAST in self._request.omitted:
            return
        if forecast := self._analysis.forecast:
            yield from context_prose.outlook(forecast, self._request, self._sources)
        else:
            yield note(say("There are no usable prices, so there is no forecast."))

    def _risks(self) -> Iterator[Block]:
        near = [
            bullet(
                say(
                    f"{check.read_as} is only {check.room} away.",
                    *self._sources.of(f.verdict.citations),
                ),
                lead="A near falsifier.",
            )
            for f in self._findings
            for check in f.verdict.checks
            if f.verdict.status is Status.SUPPORTED
            and check.nearness is not None
            and check.nearness < _NEAR
        ]
        yield from near[:3]
        risks = [risk for risk in self._analysis.risks if not gives_advice(risk.quote)]
        if risks:
            yield body(
                say("Of the company's own risk factors, these are nearest to the hypothesis:")
            )
        elif not near:
            yield note(say("No risk factor in the filings at hand is near to the hypothesis."))
        for place, risk in enumerate(risks):
            yield bullet(say(f"“{risk.quote}”", *self._sources.of([risk])), spare=3 * bool(place))

    def _next_steps(self) -> Iterator[Block]:
        steps = [self._step_for(finding) for finding in self._analysis.stated]
        yield from (bullet(say(step)) for step in list(dict.fromkeys(filter(None, steps)))[:4])
        if self._analysis.gaps:
            yield bullet(say("Fill the gaps under “Data and method”, then request a refresh."))
        if self._material.updates:
            yield bullet(
                say("Check the thesis against the latest filing: a memo changes no state.")
            )
        else:
            yield bullet(say("Track it as a thesis, so that each new filing tests it again."))

    def _step_for(self, finding: Finding) -> str | None:
        verdict, it = finding.verdict, self._which(finding, "claim {}") or "the hypothesis"
        if finding.planned.data is Data.PRICES:
            return f"Restate {it} as what the business must do for that price."
        if finding.planned.ticker not in self._analysis.latest:
            return f"Add a recent annual or quarterly report of {finding.planned.ticker}."
        if verdict.reason is Reason.NOT_DISCLOSED:
            return (
                f"Look beyond these filings for {it}, or restate it in figures that are reported."
            )
        if verdict.reason and not verdict.checks:
            return f"Judge {it} from the filings, or restate it with a figure and a threshold."
        if verdict.status is not Status.SUPPORTED:
            return f"Ask management what would have to change for {it} to be met."
        if finding.sides and len(self._findings) < 4:
            names = [wording.lowered(side.name, side.figure.formula) for side in finding.sides]
            return f"In the next report, look first at {' against '.join(names[:2])}."
        return None

    def _method(self) -> Iterator[Block]:
        yield from (bullet(say(gap)) for gap in self._analysis.gaps)
        for change in self._material.memo.changes[-_MOST_POINTS:]:
            effect = wording.sentence(
                change.effect or "left for the reader: no rule could act on it"
            )
            yield bullet(say(f"“{change.comment}” ({effect})"), lead="A reviewer asked:")
        dropped = ["A view on trading the stock was left out of the hypothesis."]
        method = [
            "Figures are computed by code from the sources cited, for the latest period against a "
            "year earlier unless stated. Supported: the claim is met. Weakened: the evidence goes "
            "against it. Possibly invalidated: one of its falsifiers is met. Unknown: the data "
            "does not settle it.",
            *dropped * self._request.advice_dropped,
        ]
        yield note(*map(say, method))

    def _which(self, finding: Finding, template: str) -> str:
        """Names a claim by its number, unless it is the only one."""
        return template.format(self._numbers[finding.claim.id]) if self._findings[1:] else ""
