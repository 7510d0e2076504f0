"""The top of a memo, which is all that some of a committee will read."""

import textwrap
from collections.abc import Iterator

from core.claims.splitting import gives_a_cause
from core.memos.analysis.findings import Finding
from core.memos.memo import Part
from core.memos.outline import Block, Sentence, Table, bullet, note, say
from core.memos.prose import claim_prose, context_prose, counterevidence, triggers
from core.memos.prose.material import Material
from core.text import wording
from core.theses.thesis import Status
from core.verdicts.verdict import Judge, Reason

# As many as fit on two pages.
_MOST_ROWS, _LONGEST_ROW = 40, 150
_MOST_CAVEATS = 2


def headline(material: Material) -> Sentence:
    status, stated = material.analysis.status, material.analysis.stated
    deciding = next((f for f in stated if f.verdict.status is status), material.by_concern[0])
    result = claim_prose.result(deciding, material.sources)
    supported = sum(finding.verdict.status is Status.SUPPORTED for finding in stated)
    claims, said = wording.counted(len(stated), "claim"), []
    if stated[1:] and supported == len(stated):
        said.append(
            "Both claims are supported." if supported == 2 else f"All {claims} are supported."
        )
    elif stated[1:]:
        share = wording.spelt(supported).capitalize() if supported else "None"
        said.append(f"{share} of the {claims} {'are' if supported > 1 else 'is'} supported.")
    if status is not Status.SUPPORTED and (number := material.number(deciding)):
        said.append(f"Claim {number} is {deciding.verdict.status.label}.")
    return result.but(text=" ".join([*said, result.text]))


def summary(material: Material) -> Iterator[Block]:
    findings, sources, analysis = material.findings, material.sources, material.analysis
    if findings[1:]:
        yield from _overview(material)
    if material.updates:
        yield bullet(_moves(material), lead="Since the last review.")
    if findings:
        yield bullet(*_basis(material), lead="What was tested.")
    if ahead := next((finding for finding in findings if finding.projections), None):
        yield bullet(*claim_prose.projection(ahead, sources), lead="What is projected.")
    if assumed := dict.fromkeys(text for f in findings for text in claim_prose.assumptions(f)):
        most = _MOST_CAVEATS if findings[1:] else None
        caveats = [say(wording.sentence(text)) for text in list(assumed)[:most]]
        yield bullet(*caveats, lead="What was assumed.")
    supported = (finding for finding in findings if finding.verdict.status is Status.SUPPORTED)
    for finding in supported:
        if doubt := next(counterevidence.against(finding, sources), None):
            number = material.number(finding)
            yield bullet(doubt, lead=f"Against claim {number}." if number else "Against it.")
            break
    if analysis.forecast and Part.FORECAST not in material.request.omitted:
        yield bullet(context_prose.downside(analysis.forecast, material), lead="Price risk.")
    if gaps := analysis.gaps:
        more = [say("“Data and method” has the rest.")] if gaps[_MOST_CAVEATS:] else []
        yield bullet(*map(say, gaps[:_MOST_CAVEATS]), *more, lead="Limits of the data.")


def _overview(material: Material) -> Iterator[Block]:
    shown = {finding.claim.id for finding in material.by_concern[:_MOST_ROWS]}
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
    yield Table(head=("", "Claim", "Latest", "Verdict"), rows=rows, widths=(0.05, 0.44, 0.28, 0.23))
    if more := len(material.findings) - len(rows):
        yield note(
            say(f"The archive has {wording.counted(more, 'more claim')}, none of them worse.")
        )


def _in_brief(finding: Finding, material: Material) -> Sentence:
    verdict = finding.verdict
    cited = material.sources.of(verdict.citations[:1])
    if verdict.figure is None:
        return say((verdict.reason or "read by a model").replace("_", " ").capitalize(), *cited)
    other = claim_prose.rival(finding)
    versus = f" vs {other.figure.shown}" if other else ""
    when = "each latest" if finding.planned.rival else verdict.figure.period_label
    waits = "; not due yet" * (verdict.reason is Reason.NOT_DUE)
    return say(f"{verdict.figure.shown}{versus}, {when}{waits}", *cited)


def _moves(material: Material) -> Sentence:
    reviewed = [(f, f.before) for f in material.findings if f.before not in (None, Status.UNKNOWN)]
    moved = [
        f"claim {material.number(f) or 1} from {before.label} to {f.verdict.status.label}"
        for f, before in reviewed
        if before and f.verdict.status not in (before, Status.UNKNOWN)
    ]
    moved += triggers.moves(material)
    what = "claim or trigger" if material.analysis.triggers else "claim"
    if not reviewed and all(f.before is Status.UNKNOWN for f in material.analysis.triggers):
        return say(f"No {what} has been reviewed before.")
    return say(f"Moved: {wording.listed(moved)}." if moved else f"No {what} has changed state.")


def _basis(material: Material) -> Iterator[Sentence]:
    stated = material.analysis.stated
    counted = [f for f in stated if f.verdict.by is Judge.ARITHMETIC]
    read = [f for f in stated if f.verdict.by is Judge.MODEL and not f.verdict.reason]
    ways = {"by arithmetic on reported figures": counted, "by a model, on the passages cited": read}
    if not (counted or read):
        yield say("Nothing: the data at hand does not settle the hypothesis either way.")
    elif stated[1:]:
        parts = [
            f"{wording.counted(len(some), 'claim')} {way}" for way, some in ways.items() if some
        ]
        yield say(f"{wording.capital(wording.listed(parts))}. The weakest sets the verdict.")
    else:
        way = next(way for way, some in ways.items() if some)
        checks = stated[0].verdict.checks
        yield say(f"{checks[0].read_as if counted else 'The hypothesis'}, {way}.")
        yield from claim_prose.record(stated[0], material.sources)
    if any(finding.planned.horizon for finding in (*counted, *read)):
        yield say("It is about the future, so the verdict is on the latest period reported.")
    if not material.updates and gives_a_cause(material.request.hypothesis):
        yield say("It names a cause, and figures cannot show that one thing causes another.")
