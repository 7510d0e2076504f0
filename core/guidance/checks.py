"""A condition on a guide, tested on a filing: its level, its change, or the result against it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from math import log

from core.figures import caution
from core.figures.caution import Caution
from core.figures.checks import COMPARE, Tested, citations_of, comparisons
from core.figures.evaluate import Evaluator
from core.figures.figure import Check, Figure
from core.figures.ledger import ledger_of
from core.figures.spans import calendar_of
from core.figures.undecided import Ambiguous, Missing, NotDue, TooClose, ToRead, Undecided
from core.filings.citation import Citation
from core.filings.document import NOMINAL_END, Document
from core.formulas import tree
from core.formulas.describe import SYMBOLS, describe, read_as
from core.formulas.guidance import FIRST, GUIDANCE, HIGH, LOW, MIDPOINT
from core.formulas.tree import Call, Comparison, Node, Not, Number
from core.guidance import record
from core.guidance.guide import Change, Guide, Movement, Range, change_between
from core.guidance.matching import HEADLINES, Wanted, is_blanket, prominence
from core.guidance.read import guides_of
from core.guidance.record import Given, Outcome, Result
from core.guidance.wording import name_of, show_amount, show_range, show_revision
from core.text.display import show, show_threshold
from core.text.units import kind_of
from core.text.wording import capital, listed

_SPEAKS_OF_GUIDANCE = re.compile(r"(?i)\b(?:guidance|outlook|expect|anticipat|forecast|project)")
_SO_WHEN = {
    "raised": {Change.RAISED},
    "cut": {Change.CUT},
    "kept": {Change.KEPT, Change.NARROWED},
    "maintained": {Change.KEPT, Change.NARROWED, Change.RAISED},
    "withdrawn": {Change.WITHDRAWN},
}
_OF_RESULTS = ("beats", "misses", "in_range", "surprise")
# A threshold this many times a guide, or this small a part of it, is for another length of period.
_OTHER_LENGTH = 2.5


class NoGuideRead(ToRead):
    """Code read no such guide, though the filing speaks of what is to come."""


@dataclass(frozen=True)
class _Finding:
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


def guide_call(test: Node) -> Call | None:
    """The first function of a guide in a formula."""
    calls = (each for each in tree.walk(test) if isinstance(each, Call))
    return next((call for call in calls if call.function in GUIDANCE), None)


def check_guidance(
    test: Node,
    document: Document,
    earlier: Sequence[Document] = (),
    falsifier: int | None = None,
    proposed: Sequence[Guide] = (),
) -> Tested:
    """Raises Undecided. `proposed` are guides of the document that only a model found."""
    inner, is_denied = test, False
    while isinstance(inner, Not):
        inner, is_denied = inner.operand, not is_denied
    call = guide_call(inner)
    assert call
    found = _Checker(inner, call, document, earlier, proposed).decide()
    guide, holds, calendar = found.guide, found.holds != is_denied, calendar_of(document)
    span = record.span_of(guide, document)
    is_open = falsifier is not None and not holds and found.threshold is not None
    distance = abs(found.value - (found.threshold or 0))
    size = max(abs(found.value), abs(found.threshold or Decimal(0)))
    check = Check(
        falsifier=falsifier,
        test=tree.write(test),
        read_as=read_as(test),
        figure=Figure(
            value=found.value,
            unit=found.unit or "count",
            period=guide.period or "the period guided",
            period_end=calendar.end_of(span) if calendar and span else NOMINAL_END,
            formula=tree.write(_figure_shown(call)),
            shown=found.shown,
            working=found.working,
        ),
        holds=holds,
        bound="not " * is_denied + found.bound,
        threshold=found.threshold,
        room=_show_gap(distance, found.unit) if is_open else None,
        nearness=float(distance / size) if is_open and size else None,
    )
    notes = (*found.notes, *[_BY_MODEL] * guide.by_model)
    return Tested(check, tuple(dict.fromkeys((*found.citations, *guide.citations))), notes)


_BY_MODEL = caution.remark("A model found this guide, and code verified it against its quote.")


def _figure_shown(call: Call) -> Node:
    if call.function in ("beats", "misses", "in_range"):
        return Call("surprise", call.arguments)
    return Call("guide", call.arguments) if GUIDANCE[call.function].is_condition else call


def _show_gap(gap: Decimal, unit: str | None) -> str:
    return show(gap, "points") if unit in ("percent", "points") else show_amount(gap, unit)


@dataclass(frozen=True)
class _Checker:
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

    def decide(self) -> _Finding:
        function = self.call.function
        if function in _OF_RESULTS:
            return self._of_results()
        is_level = function in ("guide", "prior_guide") and len(tree.items(self.test)) == 1
        if is_level and self.call.option != FIRST and function == "guide":
            guides = [*guides_of(self.document), *self.proposed]
            if all(each.range.midpoint is not None for each in guides):
                return self._of_level(self._ours(guides))
        guides = self._ours(record.revised(self.document, self.earlier, self.proposed))
        return self._of_level(guides) if is_level else self._of_change(guides)

    def _ours(self, guides: Sequence[Guide]) -> list[Guide]:
        blankets = [each for each in guides if is_blanket(each) and self.wanted.is_in_period(each)]
        # That all guidance was raised does not say that this guide was.
        whole = [each for each in blankets if each.change in (Change.WITHDRAWN, Change.KEPT)]
        if found := self.wanted.among(guides) or whole:
            return found
        raise self._not_given()

    def _not_given(self) -> Undecided:
        name = describe(Call("guide", self.call.arguments)).removeprefix("the ")
        if _SPEAKS_OF_GUIDANCE.search(self.document.text):
            return NoGuideRead(f"No {name} was read in the filing, whose text may still give it.")
        return Missing(f"The filing gives no {name}.")

    def _of_level(self, guides: list[Guide]) -> _Finding:
        stated = [each for each in guides if each.range.midpoint is not None]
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

    def _level(self, guide: Guide) -> _Finding:
        guided, end = guide.range, self.call.option
        if end == FIRST:
            guide = self._first(guide)
            guided = guide.range
        if self.call.function == "prior_guide":
            guided = self._prior(guide)
        value, shown = _end_of(guided, end), show_range(guided, guide.unit)
        found = self._compared(guide, value, guide.unit, f"guided to {shown}")
        ends = [each for each in (guided.low, guided.high) if each is not None]
        is_split = any(self._compared(guide, n, guide.unit, "").holds != found.holds for n in ends)
        if is_split and end in (None, FIRST):
            note = f"The ends of the range differ on this, so its midpoint was used: {found.shown}."
            return replace(found, notes=(caution.assumed(note),))
        return found

    def _compared(self, guide: Guide, value: Decimal, unit: str | None, working: str) -> _Finding:
        tests = list(comparisons(self.test))
        if not tests or any(t.left != self.call or not isinstance(t.right, Number) for t in tests):
            raise Ambiguous("A guide can be compared only with a number, or with `prior_guide`.")
        bounds = [(each.operator, _in_unit(each.right, unit, value)) for each in tests]
        return _Finding(
            holds=all(COMPARE[operator](value, bound) for operator, bound in bounds),
            guide=guide,
            value=value,
            unit=unit,
            shown=show_amount(value, unit),
            working=working,
            bound=" and ".join(f"{SYMBOLS.get(o, o)} {show_threshold(n, unit)}" for o, n in bounds),
            threshold=bounds[0][1] if len(bounds) == 1 else None,
        )

    def _of_change(self, guides: list[Guide]) -> _Finding:
        """Guides that are new have nothing to be compared with, and are passed over."""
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
        if not self.wanted.is_any:
            known = [each for each in known if self.wanted.has_movement_of(each)] or known
            return self._agreed(known, self._change)
        return self._together(_each(known, self._change))

    def _change(self, guide: Guide) -> _Finding:
        function, change = self.call.function, guide.change
        if change is Change.WITHDRAWN and function in ("cut", "revision", "guide"):
            raise ToRead("The guide was withdrawn, so there is no new one to compare.")
        if function == "revision":
            before, now = (_end_of(r, self.call.option) for r in (self._prior(guide), guide.range))
            return self._moved(guide, now, before, show_revision(guide))
        if not GUIDANCE[function].is_condition:
            return self._against_prior(guide)
        if self.call.option in (LOW, HIGH) and change not in (Change.KEPT, Change.WITHDRAWN):
            ends = (_end_of(each, self.call.option) for each in (self._prior(guide), guide.range))
            change = change_between(*(Range(low=end, high=end) for end in ends))
        holds = self._is_narrower(guide) if function == "narrowed" else change in _SO_WHEN[function]
        working = ", ".join(filter(None, [guide.change, show_revision(guide)]))
        return _Finding(
            holds=holds,
            guide=guide,
            value=guide.range.midpoint or Decimal(0),
            unit=guide.unit,
            shown=show_range(guide.range, guide.unit) or str(guide.change),
            working=working,
            bound=function,
            notes=self._gap(guide),
        )

    def _against_prior(self, guide: Guide) -> _Finding:
        """For `guide(eps) > prior_guide(eps)`."""
        test = self.test
        sides = tree.children(test) if isinstance(test, Comparison) else ()
        calls = [s for s in sides if isinstance(s, Call) and s.arguments == self.call.arguments]
        if not isinstance(test, Comparison) or {c.function for c in calls} != {
            "guide",
            "prior_guide",
        }:
            raise Ambiguous("A guide can be compared only with a number, or with `prior_guide`.")
        left, right = (
            _end_of(guide.range if call.function == "guide" else self._prior(guide), call.option)
            for call in calls
        )
        return _Finding(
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
        now, then = (_end_of(r, HIGH) - _end_of(r, LOW) for r in (guide.range, self._prior(guide)))
        return now < then

    def _moved(self, guide: Guide, now: Decimal, before: Decimal, working: str) -> _Finding:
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

    def _of_results(self) -> _Finding:
        ledger = ledger_of(self.document)
        if ledger is None:
            raise ToRead("No results could be read from this filing.")
        before = [d for d in self.past if record.quarters_between(self.document, d) != 0]
        given = {each.guide: each for each in record.standing(before)}
        spans = {
            guide: record.span_of(guide, self.document) for guide in self.wanted.among(list(given))
        }
        due = [guide for guide, span in spans.items() if span and span.back == 0]
        if not due:
            raise self._no_guide_due([g for g, span in spans.items() if span and span.back < 0])
        due = [each for each in due if self.wanted.has_movement_of(each)] or due
        if self.wanted.is_any:
            due = [each for each in due if each.measure in HEADLINES[:2]] or due

        def judged(guide: Guide) -> _Finding:
            found = self._result(record.result_of(given[guide], ledger, self.earlier))
            return replace(found, notes=self._gap(guide.but(citations=guide.citations[:1])))

        return (
            self._together(_each(due, judged)) if self.wanted.is_any else self._agreed(due, judged)
        )

    def _no_guide_due(self, to_come: list[Guide]) -> Undecided:
        if to_come and self.wanted.quarters:
            guide = to_come[0]
            said = show_range(guide.range, guide.unit) or guide.change
            return NotDue(f"{capital(name_of(guide))} is not reported yet. Its guide is {said}.")
        return ToRead("No guide for the period reported is held. Add the release that gave it.")

    def _result(self, result: Result) -> _Finding:
        guide, function, end = result.guide, self.call.function, self.call.option
        guided = show_range(guide.range, guide.unit)
        working = f"{result.value.shown} against a guide of {guided}"
        if function == "surprise":
            found = self._moved(guide, result.amount, _end_of(guide.range, end), working)
            return replace(found, citations=result.citations)
        gap = result.amount - _end_of(guide.range, end)
        if result.value.doubt + result.value.rounding > abs(gap) > 0:
            raise TooClose(f"The result is too roughly rounded to tell: {working}.")
        holds = gap > 0 if function == "beats" else gap < 0
        if function == "in_range":
            holds = result.outcome is Outcome.WITHIN
        elif holds and end is None and result.outcome is Outcome.WITHIN:
            raise TooClose(
                f"It is {working}: inside the range, and past its midpoint. "
                "Say which end counts, or the midpoint."
            )
        return _Finding(
            holds=holds,
            guide=guide,
            value=result.value.amount,
            unit=result.value.unit,
            shown=result.value.shown,
            working=working,
            bound=f"{ {'beats': 'above', 'misses': 'below'}.get(function, 'within') } {guided}",
            citations=result.citations,
        )

    def _agreed(self, guides: list[Guide], judge: Callable[[Guide], _Finding]) -> _Finding:
        """A line that fits several guides has a verdict only if they all give the same."""
        first, *others = _each(guides, judge)
        if rival := next((each for each in others if each.holds != first.holds), None):
            either = " or ".join(f"{name_of(f.guide)} ({f.working})" for f in (first, rival))
            raise Ambiguous(f"The verdict depends on which guide is meant: {either}.")
        is_other_basis = first.guide.basis != "gaap" and not self.wanted.basis
        if not (others or is_other_basis):
            return first
        names = listed([name_of(each.guide) for each in others]) if others else ""
        also = f" The verdict is the same for {names}." if others else ""
        note = caution.assumed(f"Read as {name_of(first.guide)}.{also}")
        return replace(first, notes=(*first.notes, note))

    def _together(self, found: list[_Finding]) -> _Finding:
        """Of guidance as a whole. One cut or miss counts, and good news must be unmixed."""
        function, down = (
            self.call.function,
            any(t.operator[0] == "<" for t in comparisons(self.test)),
        )
        is_bad_news = down or function in ("cut", "withdrawn", "misses")
        found = sorted(found, key=lambda f: prominence(f.guide))
        so, not_so = ([each for each in found if each.holds is holds] for holds in (True, False))
        is_mixed = (
            not_so if function == "beats" else [f for f in not_so if f.guide.change is Change.CUT]
        )
        if (
            so
            and is_mixed
            and not is_bad_news
            and function not in ("kept", "maintained", "in_range")
        ):
            either = "; ".join(f"{name_of(f.guide)}, {f.working}" for f in (so[0], is_mixed[0]))
            raise Ambiguous(f"It is mixed: {either}. Name the figure.")
        first = (
            (not_so or so)[0]
            if function in ("kept", "maintained", "in_range")
            else (so or not_so)[0]
        )
        rest = "; ".join(f"{name_of(f.guide)}, {f.working}" for f in found if f is not first)
        notes = [caution.remark(f"Also read: {rest}.")] if rest else []
        named = (
            first.working
            if is_blanket(first.guide)
            else f"{describe(record.figure_of_guide(first.guide))}, {first.working}"
        )
        return replace(first, working=named, notes=(*first.notes, *notes))


def _each(guides: list[Guide], judge: Callable[[Guide], _Finding]) -> list[_Finding]:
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


def _end_of(guided: Range, end: str | None) -> Decimal:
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
