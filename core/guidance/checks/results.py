"""A result against the last guide for its period."""

from dataclasses import replace

from core.figures.ledger import ledger_of
from core.figures.undecided import NotDue, TooClose, ToRead, Undecided
from core.guidance import record
from core.guidance.checks.base import Finding, GuideCheck, end_of, judge_each
from core.guidance.guide import Guide
from core.guidance.matching import HEADLINES
from core.guidance.record import Outcome, Result
from core.guidance.wording import name_of, show_range
from core.text.wording import capital


class ResultCheck(GuideCheck):
    def decide(self) -> Finding:
        ledger = ledger_of(self.document)
        if ledger is None:
            raise ToRead("No results could be read from this filing.")
        before = [d for d in self.past if record.quarters_between(self.document, d) != 0]
        given = {each.guide: each for each in record.standing(before)}
        due = self._due(self.wanted.among(list(given)))

        def judged(guide: Guide) -> Finding:
            found = self._result(record.result_of(given[guide], ledger, self.earlier))
            return replace(found, notes=self._gap(guide.but(citations=guide.citations[:1])))

        if not self.wanted.is_any:
            return self._agreed(due, judged)
        return self._together(
            judge_each([g for g in due if g.measure in HEADLINES[:2]] or due, judged)
        )

    def _due(self, guides: list[Guide]) -> list[Guide]:
        """Those for a period that ends with the one reported."""
        backs = {g: span.back for g in guides if (span := record.span_of(g, self.document))}
        due = [guide for guide, back in backs.items() if back == 0]
        if not due:
            raise self._no_guide_due([guide for guide, back in backs.items() if back < 0])
        return [each for each in due if self.wanted.has_movement_of(each)] or due

    def _no_guide_due(self, to_come: list[Guide]) -> Undecided:
        if to_come and self.wanted.quarters:
            return NotDue(f"{capital(name_of(to_come[0]))} is not reported yet.")
        return ToRead("No guide for the period reported is held. Add the release that gave it.")

    def _result(self, result: Result) -> Finding:
        guide, function, end = result.guide, self.call.function, self.call.option
        guided = show_range(guide.range, guide.unit)
        working = f"{result.value.shown} against a guide of {guided}"
        if function == "surprise":
            slack, base = result.value.doubt + result.value.rounding, end_of(guide.range, end)
            found, *ends = (
                self._moved(guide, result.amount + n * slack, base, working) for n in (0, -1, 1)
            )
            if any(each.holds != found.holds for each in ends):
                raise TooClose(f"The result is too roughly rounded to tell: {result.value.shown}.")
            return replace(found, citations=result.citations)
        gap = result.amount - end_of(guide.range, end)
        if result.value.doubt + result.value.rounding > abs(gap) > 0:
            raise TooClose(f"The result is too roughly rounded to tell: {result.value.shown}.")
        holds = gap > 0 if function == "beats" else gap < 0
        if function == "in_range":
            holds = result.outcome is Outcome.WITHIN
        elif holds and end is None and result.outcome is Outcome.WITHIN:
            raise TooClose(
                f"{result.value.shown} is inside the guided range, and past its midpoint. "
                "Say which end counts, or the midpoint."
            )
        return Finding(
            holds=holds,
            guide=guide,
            value=result.value.amount,
            unit=result.value.unit,
            shown=result.value.shown,
            working=working,
            bound=f"{ {'beats': 'above', 'misses': 'below'}.get(function, 'within') } {guided}",
            citations=result.citations,
        )
