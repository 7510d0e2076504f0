"""A guide's level against a number."""

from contextlib import suppress
from dataclasses import replace
from math import log

from core.figures import caution
from core.figures.evaluate import Evaluator
from core.figures.ledger import ledger_of
from core.figures.shown import citations_of
from core.figures.undecided import Ambiguous, Undecided
from core.formulas import tree
from core.formulas.guidance import FIRST
from core.formulas.tree import Number
from core.guidance import record
from core.guidance.checks.base import Finding, GuideCheck, end_of
from core.guidance.guide import Guide, Movement, Range
from core.guidance.wording import name_of, show_range
from core.text.units import kind_of

# A threshold this many times a guide, or this small a part of it, is for another length of period.
_OTHER_LENGTH = 2.5


class LevelCheck(GuideCheck):
    def decide(self) -> Finding:
        stated = [each for each in self._ours() if each.range.midpoint is not None]
        fitting = [each for each in stated if self.wanted.has_movement_of(each)]
        fitting = fitting or [made for each in stated if (made := self._implied(each))]
        if not fitting:
            raise self._not_given()
        return self._agreed(self._of_one_length(fitting), self._level)

    def _implied(self, guide: Guide) -> Guide | None:
        """The growth that a guided amount makes on the period a year before."""
        ledger, span = ledger_of(self.document), record.span_of(guide, self.document)
        is_amount = kind_of(guide.unit or "count") in ("money", "per_share")
        if not (ledger and span and is_amount and self.wanted.movement) or guide.movement:
            return None
        evaluator, back = (
            Evaluator(ledger, self.earlier),
            4 if self.wanted.movement is Movement.YOY else span.quarters,
        )
        with suppress(Undecided):
            base = evaluator.value(record.figure_of_guide(guide), span.earlier(back))
            if base.amount > 0 and base.unit == guide.unit and not evaluator.trail.rivals:
                ends = guide.range.low, guide.range.high
                low, high = (
                    None if n is None else round((n / base.amount - 1) * 100, 2) for n in ends
                )
                return guide.but(
                    range=Range(low=low, high=high),
                    prior=None,
                    unit="percent",
                    movement=self.wanted.movement,
                    citations=(*guide.citations, *citations_of(evaluator.trail)),
                )
        return None

    def _of_one_length(self, guides: list[Guide]) -> list[Guide]:
        """Where the line names no period, an amount's size tells a quarter's from a year's."""
        bound = next((n for n in tree.walk(self.test) if isinstance(n, Number)), None)
        sizes = [float(each.range.midpoint or 0) for each in guides]
        is_flow = all(kind_of(each.unit or "count") in ("money", "per_share") for each in guides)
        if self.wanted.quarters or not (bound and is_flow) or min(float(bound.value), *sizes) <= 0:
            return guides
        gaps = (abs(log(size / float(bound.value))) for size in sizes)
        if near := [
            each for each, gap in zip(guides, gaps, strict=True) if gap < log(_OTHER_LENGTH)
        ]:
            return near
        raise Ambiguous(
            f"The threshold may be for another period than that of {name_of(guides[0])}. "
            "Name the quarter or the year."
        )

    def _level(self, guide: Guide) -> Finding:
        guided, end = guide.range, self.call.option
        if end == FIRST:
            guide = self._first(guide)
            guided = guide.range
        if self.call.function == "prior_guide":
            guided = self._prior(guide)
        value, shown = end_of(guided, end), show_range(guided, guide.unit)
        found = self._compared(guide, value, guide.unit, f"guided to {shown}")
        ends = [each for each in (guided.low, guided.high) if each is not None]
        is_split = any(self._compared(guide, n, guide.unit, "").holds != found.holds for n in ends)
        if is_split and end in (None, FIRST):
            note = f"The ends of the range differ on this, so its midpoint was used: {found.shown}."
            return replace(found, notes=(caution.assumed(note),))
        return found
