"""An update memo starts from what people decided. Later figures can only make it worse."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import pairwise

from core.memos.analysis.findings import Finding, Reviewed
from core.theses.thesis import Status
from core.theses.version import Standing, Version
from core.verdicts.verdict import Judge, Verdict

# A quarter's release, call and report all come within this.
_ONE_ROUND = timedelta(days=75)


def with_review(
    finding: Finding, versions: Sequence[Version], reason: str | None, sources: Collection[str]
) -> Finding:
    """`versions` are newest first. Evidence is kept only from `sources`, the memo's own."""
    line, computed = finding.claim.id, finding.verdict
    if (standing := versions[0].standings.get(line)) is None:
        return finding
    is_newer = computed.status is not Status.UNKNOWN and _is_later(computed, standing)
    reviewed = Reviewed(
        status=standing.status,
        on=standing.decided_at.date(),
        filing=standing.filing.title,
        was=_changed_from(line, versions),
        reason=reason,
        since=computed.status if is_newer and computed.status is not standing.status else None,
    )
    finding = finding.but(reviewed=reviewed)
    if computed.status is standing.status or (
        is_newer and computed.status.rank < standing.status.rank
    ):
        return finding
    is_held = standing.filing.digest in sources
    cited = tuple(one for one in standing.citations if one.filing in sources)
    # The figures stay those of the latest report, whatever a reviewer made of them.
    checks = computed.checks or (standing.checks if is_held else ())
    verdict = computed.but(
        status=standing.status,
        reason=None,
        by=Judge.REVIEWER,
        falsifier=standing.falsifier,
        explanation=standing.explanation if is_held else "",
        checks=checks,
        figure=computed.figure or next((check.figure for check in checks), None),
        citations=computed.citations if computed.checks else cited,
    )
    return finding.but(verdict=verdict)


def _is_later(computed: Verdict, standing: Standing) -> bool:
    ends = [check.figure.period_end for check in standing.checks]
    then = max(ends, default=standing.filing.period_end or standing.filing.filed or date.min)
    return any(check.figure.period_end > then for check in computed.checks)


def _changed_from(line: str, versions: Sequence[Version]) -> Status | None:
    """Its state before the present one, if that came with the latest round of filings."""
    head = versions[0]
    for later, earlier in pairwise(versions):
        if earlier.status(line) is not head.status(line):
            newest = max(_day(one) for one in head.standings.values())
            is_recent = newest - _day(later.standings[line]) <= _ONE_ROUND
            return earlier.status(line) if is_recent else None
    return None


def _day(standing: Standing) -> date:
    return standing.filing.period_end or standing.filing.filed or standing.decided_at.date()
