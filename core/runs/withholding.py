"""Runs and versions without all that came from certain sources. What people decided stays.

It is done to a copy for readers who may not see a source, and for good when one is withdrawn.
"""

from collections.abc import Set
from dataclasses import dataclass

from core.filings.citation import Citation
from core.filings.filing import Filing, Withheld
from core.guidance.guide import Guide, Range
from core.memos.memo import Memo
from core.runs.delta import Delta
from core.runs.highlights import Highlights
from core.runs.run import Run
from core.theses.version import Standing, Version
from core.theses.watch import Watches
from core.verdicts.verdict import Judge, Verdict

_EXPLANATION = {
    Withheld.PRIVATE: "Its evidence is from a source that is not shared here.",
    Withheld.WITHDRAWN: "Its evidence was from a source that has been withdrawn.",
}


@dataclass(frozen=True, slots=True)
class Withholding:
    digests: Set[str]
    why: Withheld

    def filing(self, filing: Filing) -> Filing:
        return filing.as_withheld(self.why) if self._holds(filing) else filing

    def run(self, run: Run) -> Run:
        if not any(map(self._holds, run.sources)):
            return run
        if run.memo:
            earlier = tuple(map(self.filing, run.earlier))
            return self._bare(run).but(earlier=earlier, memo=self._memo(run.memo))
        if run.filing and self._holds(run.filing):
            return self._bare(run).but(baselines=(), earlier=(), others=())
        return self._without_comparisons(run)

    def version(self, version: Version) -> Version:
        standings = {claim: self._standing(one) for claim, one in version.standings.items()}
        shown = version.but(standings=standings)
        if not self.digests.isdisjoint(version.watches.sources):
            shown = shown.but(watches=Watches())  # They are compiled again from what is left.
        return version if shown == version else shown

    def _holds(self, filing: Filing) -> bool:
        return filing.digest in self.digests and not filing.withheld

    def _bare(self, run: Run) -> Run:
        """With the states and the decisions, and no evidence at all."""
        return run.but(
            filing=run.filing and self.filing(run.filing),
            deltas=tuple(self._delta(delta, bare=True) for delta in run.deltas),
            warnings=(_EXPLANATION[self.why],),
            events=(),
            guidance=(),
            risk_changes=(),
            no_longer_reported={},
            highlights=Highlights(),
            levels={},
            error=run.error and _EXPLANATION[self.why],
        )

    def _without_comparisons(self, run: Run) -> Run:
        """For a check of another filing, which only leant on these."""
        names = {one.name for one in run.sources if self._holds(one)}
        compared = any(map(self._holds, run.baselines))
        return run.but(
            baselines=tuple(one for one in run.baselines if not self._holds(one)),
            earlier=tuple(one for one in run.earlier if not self._holds(one)),
            others=tuple(one for one in run.others if not self._holds(one)),
            deltas=tuple(self._delta(delta, compared=compared) for delta in run.deltas),
            warnings=tuple(w for w in run.warnings if not any(name in w for name in names)),
            guidance=tuple(map(self._guide, run.guidance)),
            risk_changes=() if compared else run.risk_changes,
            no_longer_reported={} if compared else run.no_longer_reported,
            highlights=self._highlights(run.highlights, compared),
            levels={} if run.closes and self._holds(run.closes) else run.levels,
        )

    def _highlights(self, found: Highlights, compared: bool) -> Highlights:
        """Without what cites one of these, or is news only against one."""

        def is_clear(citations: tuple[Citation, ...]) -> bool:
            return self.digests.isdisjoint(one.filing for one in citations)

        return Highlights(
            figures=tuple(one for one in found.figures if is_clear(one.citations)),
            moves=tuple(one for one in found.moves if is_clear(one.citations)),
            news=() if compared else found.news,
        )

    def _guide(self, guide: Guide) -> Guide:
        """Without its comparison, if that was with one of these."""
        if self.digests.isdisjoint(one.filing for one in guide.citations):
            return guide
        # One that was only said to be kept has its numbers from the earlier source.
        own = Range() if guide.range == guide.prior else guide.range
        return guide.but(range=own, prior=None, change=None, citations=guide.citations[:1])

    def _memo(self, memo: Memo) -> Memo:
        request = memo.request.but(filings=tuple(map(self.filing, memo.request.filings)))
        return memo.but(request=request, records={}, drafts=(), headline="", pdf=None, path=None)

    def _delta(self, delta: Delta, *, bare: bool = False, compared: bool = False) -> Delta:
        def without(verdict: Verdict) -> Verdict:
            citations = self._citations(verdict.citations, compared)
            pack = self._citations(verdict.pack, compared)
            # A model was shown the baseline's words, and its explanation may repeat them.
            echoes = compared and verdict.by is Judge.MODEL and any(c.was for c in verdict.pack)
            if not (bare or echoes) and len(citations) == len(verdict.citations):
                return _without_pace(verdict).but(citations=citations, pack=pack)
            return Verdict(
                status=verdict.status,
                reason=verdict.reason,
                falsifier=verdict.falsifier,
                by=verdict.by,
                tests=verdict.tests,
                explanation=_EXPLANATION[self.why],
                citations=() if bare else citations,
                pack=() if bare else pack,
            )

        overruled = delta.overruled and without(delta.overruled)
        return delta.but(verdict=without(delta.verdict), overruled=overruled)

    def _standing(self, standing: Standing) -> Standing:
        compared = not self.digests.isdisjoint(standing.baselines)
        citations, own = self._citations(standing.citations, compared), self._holds(standing.filing)
        if own or len(citations) < len(standing.citations):
            return standing.but(
                filing=self.filing(standing.filing),
                explanation=_EXPLANATION[self.why],
                checks=(),
                citations=() if own else citations,
            )
        if compared and not standing.checks and any(one.was for one in standing.citations):
            standing = standing.but(explanation=_EXPLANATION[self.why])
        return standing.but(citations=citations)

    def _citations(self, citations: tuple[Citation, ...], compared: bool) -> tuple[Citation, ...]:
        """A redline does not say which baseline it is against, so with one they all go."""
        return tuple(
            one.but(was=None, new=None, revised=False) if compared else one
            for one in citations
            if one.filing not in self.digests
        )


def _without_pace(verdict: Verdict) -> Verdict:
    """A target's pace is worked out from earlier filings, and cites none of them."""
    progress = verdict.progress
    if progress is None:
        return verdict
    return verdict.but(
        explanation=verdict.explanation.removesuffix(f" {progress.working}"),
        progress=progress.but(needed=None, pace=None, working=None, guide=None),
    )
