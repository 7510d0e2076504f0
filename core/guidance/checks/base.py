"""What every check of a guide does: find the guides meant, and reach one verdict from them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from core.figures import caution
from core.figures.caution import Caution
from core.figures.outcomes import COMPARE, comparisons
from core.figures.undecided import Ambiguous, Missing, TooClose, ToRead, Undecided
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import SYMBOLS, describe
from core.formulas.guidance import FIRST, HIGH, LOW, MIDPOINT
from core.formulas.tree import Call, Node, Number
from core.guidance import record
from core.guidance.guide import Change, Guide, Range
from core.guidance.matching import HEADLINES, Wanted, is_blanket, prominence
from core.guidance.record import Given
from core.guidance.wording import name_of, show_amount
from core.text.display import show, show_threshold
from core.text.units import kind_of
from core.text.wording import listed

NOT_COMPARABLE = "A guide can be compared only with a number, or with `prior_guide`."
_SPEAKS_OF_GUIDANCE = re.compile(r"(?i)\b(?:guidance|outlook|expect|anticipat|forecast|project)")


class NoGuideRead(ToRead):
    """Code read no such guide, though the filing speaks of what is to come."""


@dataclass(frozen=True)
class Finding:
    """What one guide says of a condition."""

    holds: bool
    guide: Guide
    value: Decimal
    unit: str | None
    shown: str
    working: str
    bound: str = ""
    threshold: Decimal | None = None
    citations: tuple[Citation, ...] = ()
    notes: tuple[Caution, ...] = ()
    others: tuple["Finding", ...] = ()
    """Those of other guides that its notes tell of, and so must be cited too."""

    @property
    def every_citation(self) -> tuple[Citation, ...]:
        cited = (
            c for each in (self, *self.others) for c in (*each.citations, *each.guide.citations)
        )
        return tuple(dict.fromkeys(cited))


@dataclass(frozen=True)
class GuideCheck:
    test: Node
    call: Call
    document: Document
    earlier: Sequence[Document]
    proposed: Sequence[Guide]

    @cached_property
    def wanted(self) -> Wanted:
        return Wanted.of(self.call.arguments[0])

    @cached_property
    def past(self) -> list[Document]:
        return record.recent(self.document, self.earlier)

    def _ours(self) -> list[Guide]:
        """The filing's guides that the line is about, each against the one before."""
        guides = record.revised(self.document, self.earlier, self.proposed)
        # That guidance was raised does not say that this guide was, nor that there is one.
        covering = [Change.WITHDRAWN, *[Change.KEPT] * (self.wanted.item.measure in HEADLINES[:2])]
        whole = [each for each in guides if is_blanket(each) and each.change in covering]
        if found := self.wanted.among(guides) or list(filter(self.wanted.is_in_period, whole)):
            return found
        raise self._not_given()

    def _not_given(self) -> Undecided:
        name = describe(Call("guide", self.call.arguments)).removeprefix("the ")
        if _SPEAKS_OF_GUIDANCE.search(self.document.text):
            return NoGuideRead(f"No {name} was read in the filing, whose text may still give it.")
        return Missing(f"The filing gives no {name}.")

    def _compared(self, guide: Guide, value: Decimal, unit: str | None, working: str) -> Finding:
        tests = list(comparisons(self.test))
        if not tests or any(t.left != self.call or not isinstance(t.right, Number) for t in tests):
            raise Ambiguous(NOT_COMPARABLE)
        bounds = [(each.operator, _in_unit(each.right, unit, value)) for each in tests]
        return Finding(
            holds=all(COMPARE[operator](value, bound) for operator, bound in bounds),
            guide=guide,
            value=value,
            unit=unit,
            shown=show_amount(value, unit),
            working=working,
            bound=" and ".join(f"{SYMBOLS.get(o, o)} {show_threshold(n, unit)}" for o, n in bounds),
            threshold=bounds[0][1] if len(bounds) == 1 else None,
        )

    def _moved(self, guide: Guide, now: Decimal, before: Decimal, working: str) -> Finding:
        """A move is measured in the unit of the number that it is compared with."""
        unit = next((n.unit for n in tree.walk(self.test) if isinstance(n, Number)), None)
        is_rate = kind_of(guide.unit or "count") == "percent"
        if unit == "percent" and (is_rate or before <= 0):
            raise Ambiguous(
                f"A percentage of {name_of(guide)} is unclear. Give it in its own unit."
            )
        move = (now / before - 1) * 100 if unit == "percent" else now - before
        unit = unit if unit == "percent" else "points" if is_rate else guide.unit
        is_rated = unit in ("percent", "points")
        shown = (
            show(move, unit, signed=True)
            if is_rated
            else "+" * (move > 0) + show_amount(move, unit)
        )
        end = {LOW: "low end", HIGH: "top"}.get(self.call.option or "", "midpoint")
        found = self._compared(guide, move, unit, f"{working}: {shown} at the {end}")
        return replace(found, shown=shown, notes=self._gap(guide))

    def _prior(self, guide: Guide) -> Range:
        if guide.prior is None and guide.change is Change.KEPT:
            return guide.range
        if guide.prior is None:
            raise ToRead(f"The guide before, for {name_of(guide)}, is not known.")
        return guide.prior

    def _gap(self, guide: Guide) -> tuple[Caution, ...]:
        """A warning, if the earlier guide that it cites may not have been the last."""
        cited = {each.filing for each in guide.citations} - {self.document.digest}
        ages = (record.quarters_between(self.document, d) for d in self.past if d.digest in cited)
        age = next(ages, None) if cited and self.call.option != FIRST else None
        text = f"The earlier guide is from {age} quarters before. Any revision since is not held."
        return (caution.assumed(text),) if age and age > 1 else ()

    def _first(self, guide: Guide) -> Guide:
        """The guide that was given before its period began."""
        now = Given(guide, self.document)
        first = [now, *record.given_before(now, self.past)][-1]
        span = record.span_of(guide, first.document)
        is_first = span and span.back <= -span.quarters and first.guide.change in (None, Change.NEW)
        was = record.in_shares_of(self.document, first, guide.range.midpoint)
        if not (is_first and was):
            raise ToRead(f"The first guide for {name_of(guide)} is not held. Add that release.")
        return first.guide.but(range=was)

    def _agreed(self, guides: list[Guide], judge: Callable[[Guide], Finding]) -> Finding:
        """A line that fits several guides has a verdict only if they all give the same."""
        first, *others = judge_each(sorted(guides, key=prominence), judge)
        if rival := next((each for each in others if each.holds != first.holds), None):
            so, not_so = (
                name_of(f.guide) for f in sorted((first, rival), key=lambda f: not f.holds)
            )
            raise Ambiguous(f"It is so of {so}, and not of {not_so}. Say which is meant.")
        is_other_basis = first.guide.basis != "gaap" and not self.wanted.basis
        if len(guides) == 1 and not is_other_basis:
            return first
        names = listed([name_of(each.guide) for each in others])
        also = f" The verdict is the same for {names}." if others else ""
        note = caution.assumed(f"Read as {name_of(first.guide)}.{also}")
        return replace(first, notes=(*first.notes, note), others=tuple(others))

    def _together(self, found: list[Finding]) -> Finding:
        """Of guidance as a whole. One cut or miss counts, and good news must be unmixed."""
        found = sorted(found, key=lambda each: prominence(each.guide))
        is_of_all = self.call.function in ("kept", "maintained", "in_range")
        first = next((each for each in found if each.holds != is_of_all), found[0])
        if first.holds and (against := self._against(found)):
            both = f"{name_of(first.guide)}, and not of {name_of(against.guide)}"
            raise Ambiguous(f"It is so of {both}. Name the figure.")
        moves = (Change.RAISED, Change.CUT)
        others = [f for f in found if f.holds != first.holds and f.guide.change in moves]
        rest = "; ".join(f"{name_of(each.guide)}, {each.working}" for each in others)
        notes = [caution.remark(f"Beside it: {rest}.")] if rest else []
        name = describe(record.figure_of_guide(first.guide))
        working = first.working if is_blanket(first.guide) else f"{name}, {first.working}"
        return replace(first, working=working, notes=(*first.notes, *notes), others=tuple(others))

    def _against(self, found: list[Finding]) -> Finding | None:
        """One that spoils the good news of a beat or a raise."""
        function = self.call.function
        is_a_rise = any(each.operator[0] == ">" for each in comparisons(self.test))
        others = [each for each in found if not each.holds]
        if function == "raised" or (function == "revision" and is_a_rise):
            return next((each for each in others if each.guide.change is Change.CUT), None)
        return next(iter(others), None) if function == "beats" or is_a_rise else None


def judge_each(guides: list[Guide], judge: Callable[[Guide], Finding]) -> list[Finding]:
    """Passes over a guide that cannot be judged at all, but not one that is too close to call."""
    found, failures = [], []
    for guide in guides:
        try:
            found.append(judge(guide))
        except TooClose:
            raise
        except Undecided as failure:
            failures.append(failure)
    if not found:
        raise failures[0] if type(failures[0]) in (Ambiguous, ToRead) else ToRead(str(failures[0]))
    return found


def end_of(guided: Range, end: str | None) -> Decimal:
    value = {LOW: guided.low, HIGH: guided.high}.get(end or MIDPOINT, guided.midpoint)
    if value is None:
        raise ToRead("The guide gives no number for that.")
    return value


def _in_unit(number: Node, unit: str | None, near: Decimal) -> Decimal:
    assert isinstance(number, Number)
    rates = ("percent", "points")
    is_alike = number.unit in (unit, (unit or "").removesuffix("_per_share")) or (
        number.unit in rates and unit in rates
    )
    is_bare = number.unit is None and (unit not in rates or abs(number.value) >= 1)
    has_scale = abs(number.value) * 1000 > abs(near)
    if not number.value or ((is_alike or is_bare) and (has_scale or unit in rates)):
        return number.value
    raise Ambiguous(f"{describe(number)} and {show_amount(near, unit)} are not in the same unit.")
