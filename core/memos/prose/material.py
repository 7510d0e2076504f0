"""Everything that a memo is written from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from core.market.prices import YAHOO
from core.memos.analysis.collected import Dossier
from core.memos.analysis.findings import Analysis, Finding
from core.memos.memo import Change, Request
from core.memos.prose.sources import Sources
from core.text.wording import day


@dataclass(frozen=True)
class Material:
    request: Request
    changes: Sequence[Change]
    dossiers: Sequence[Dossier]
    analysis: Analysis
    today: date
    updates: str | None = None
    """For an update memo: "aapl, version 3"."""

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.analysis.origins)

    @property
    def findings(self) -> Sequence[Finding]:
        return self.analysis.findings

    @property
    def closes_source(self) -> int:
        prices, file = self.dossiers[0].prices, self.request.prices
        assert prices
        whose = file.name if file and prices.source != YAHOO else YAHOO
        days = f"{day(prices.dates[0])} to {day(prices.dates[-1])}"
        return self.sources.named(f"{whose}: daily closes of {prices.ticker}, {days}.")

    @property
    def lines(self) -> list[Finding]:
        """Its claims, then its triggers."""
        return [*self.analysis.findings, *self.analysis.triggers]

    @property
    def by_concern(self) -> list[Finding]:
        """Verdicts worst first, then what is unknown."""
        return sorted(self.findings, key=lambda f: (bool(f.verdict.reason), f.verdict.status.rank))

    def number(self, finding: Finding) -> int | None:
        """The claim's number in the memo. None if it is the only claim."""
        ids = [one.claim.id for one in self.findings]
        return ids.index(finding.claim.id) + 1 if ids[1:] else None
