"""A guide against the one before it, or against the first."""

from dataclasses import replace
from decimal import Decimal

from core.figures import caution
from core.figures.outcomes import COMPARE
from core.figures.undecided import Ambiguous, ToRead
from core.formulas import tree
from core.formulas.describe import SYMBOLS
from core.formulas.guidance import FIRST, GUIDANCE, HIGH, LOW
from core.formulas.tree import Call, Comparison
from core.guidance.checks.base import NOT_COMPARABLE, Finding, GuideCheck, end_of, judge_each
from core.guidance.guide import Change, Guide, Range, change_between
from core.guidance.wording import name_of, show_amount, show_range, show_revision
from core.text.wording import capital, listed

_SO_WHEN = {
    "raised": {Change.RAISED},
    "cut": {Change.CUT},
    "kept": {Change.KEPT, Change.NARROWED},
    "maintained": {Change.KEPT, Change.NARROWED, Change.RAISED},
    "withdrawn": {Change.WITHDRAWN},
}


class ChangeCheck(GuideCheck):
    def decide(self) -> Finding:
        """Guides that are new have nothing to be compared with, and are passed over."""
        guides = self._ours()
        if self.call.function == "withdrawn":
            return self._together([self._change(each) for each in guides])
        if self.call.option == FIRST:
            guides = [self._against_first(each) for each in guides]
        known = [each for each in guides if each.change not in (None, Change.NEW)]
        if not known:
            raise ToRead(
                f"{capital(name_of(guides[0]))} is guided to "
                f"{show_range(guides[0].range, guides[0].unit)}, and no earlier guide for it is "
                "known. If there was one, add the release that gave it."
            )
        if self.wanted.is_any:
            found = self._together(judge_each(known, self._change))
        else:
            known = [each for each in known if self.wanted.has_movement_of(each)] or known
            found = self._agreed(known, self._change)
        unknown = listed([name_of(each) for each in guides if each.change is None])
        note = caution.remark(f"No earlier guide is known for {unknown}.")
        return replace(found, notes=(*found.notes, note)) if unknown else found

    def _change(self, guide: Guide) -> Finding:
        function, change = self.call.function, guide.change
        if change is Change.WITHDRAWN and function in ("cut", "revision", "guide"):
            raise ToRead("The guide was withdrawn, so there is no new one to compare.")
        if function == "revision":
            before, now = (end_of(r, self.call.option) for r in (self._prior(guide), guide.range))
            return self._moved(guide, now, before, show_revision(guide))
        if not GUIDANCE[function].is_condition:
            return self._against_prior(guide)
        if self.call.option in (LOW, HIGH) and change not in (Change.KEPT, Change.WITHDRAWN):
            ends = (end_of(each, self.call.option) for each in (self._prior(guide), guide.range))
            change = change_between(*(Range(low=end, high=end) for end in ends))
        holds = self._is_narrower(guide) if function == "narrowed" else change in _SO_WHEN[function]
        working = ", ".join(filter(None, [change, show_revision(guide)]))
        return Finding(
            holds=holds,
            guide=guide,
            value=guide.range.midpoint or Decimal(0),
            unit=guide.unit,
            shown=show_range(guide.range, guide.unit) or str(guide.change),
            working=working,
            bound=f"(guide {function})",
            notes=self._gap(guide),
        )

    def _against_prior(self, guide: Guide) -> Finding:
        """For `guide(eps) > prior_guide(eps)`."""
        test = self.test
        sides = tree.children(test) if isinstance(test, Comparison) else ()
        calls = [s for s in sides if isinstance(s, Call) and s.arguments == self.call.arguments]
        if not isinstance(test, Comparison) or {c.function for c in calls} != {
            "guide",
            "prior_guide",
        }:
            raise Ambiguous(NOT_COMPARABLE)
        left, right = (
            end_of(guide.range if call.function == "guide" else self._prior(guide), call.option)
            for call in calls
        )
        return Finding(
            holds=COMPARE[test.operator](left, right),
            guide=guide,
            value=left,
            unit=guide.unit,
            shown=show_amount(left, guide.unit),
            working=show_revision(guide),
            bound=f"{SYMBOLS.get(test.operator, test.operator)} {show_amount(right, guide.unit)}",
        )

    def _is_narrower(self, guide: Guide) -> bool:
        if guide.change in (Change.NARROWED, Change.KEPT, Change.WITHDRAWN):
            return guide.change is Change.NARROWED
        now, then = (end_of(r, HIGH) - end_of(r, LOW) for r in (guide.range, self._prior(guide)))
        return now < then

    def _against_first(self, guide: Guide) -> Guide:
        if guide.range.midpoint is None or guide.change is Change.NEW:
            return guide
        first = self._first(guide)
        if first.citations == guide.citations:
            return guide
        return guide.but(
            prior=first.range,
            change=change_between(first.range, guide.range),
            citations=(guide.citations[0], first.citations[0]),
        )
