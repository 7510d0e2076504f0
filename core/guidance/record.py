"""A company's guides over time: each beside the one before it, and beside the result."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from core.figures.evaluate import Evaluator
from core.figures.ledger import Ledger, ledger_of
from core.figures.past import counts_shares
from core.figures.shown import citations_of
from core.figures.spans import Span, calendar_of
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.figures.values import Value
from core.filings.citation import Citation
from core.filings.cover import TRANSCRIPT
from core.filings.document import Document
from core.formulas.periods import read_period
from core.formulas.tree import Call, Item, Node
from core.guidance.guide import Change, Guide, Movement, Range, change_between
from core.guidance.read import guides_of
from core.text.units import kind_of
from core.vocabulary.names import words

# A year's first guide comes with the results of the year before.
_LIFE_IN_QUARTERS = 5
_SPLIT = re.compile(r"(?i)\b(?:stock|share|reverse)[ -]split")
_AS_IF_SPLIT = Decimal("1.2")
# A result this many times its guide, or this small a part of it, is some other figure.
_IMPLAUSIBLE = 3


class Outcome(StrEnum):
    ABOVE = "above"
    WITHIN = "within"
    BELOW = "below"


@dataclass(frozen=True)
class Given:
    """A guide, and the document that gave it."""

    guide: Guide
    document: Document


@dataclass(frozen=True)
class Result:
    guide: Guide
    """The last one for its period, in the result's shares."""
    value: Value
    citations: tuple[Citation, ...]

    @property
    def amount(self) -> Decimal:
        """As the company would state it: a rate that was worked out has one decimal place."""
        is_worked_out = self.value.kind == "percent" and len(self.value.steps) > 1
        return round(self.value.amount, 1) if is_worked_out else self.value.amount

    @property
    def outcome(self) -> Outcome:
        low, high = self.guide.range.low, self.guide.range.high
        if high is not None and self.amount > high:
            return Outcome.ABOVE
        return Outcome.BELOW if low is not None and self.amount < low else Outcome.WITHIN


@dataclass(frozen=True)
class Track:
    """All that was guided for one figure and period, oldest first, and what came of it."""

    revisions: tuple[Given, ...]
    result: Result | None

    @property
    def last(self) -> Guide:
        return self.revisions[-1].guide


def key_of(guide: Guide) -> tuple[object, ...]:
    """Equal for guides of the same measure, part, basis and period."""
    name = guide.measure or words(guide.label)
    return name, words(guide.part), guide.basis, guide.movement, guide.period


def revised(
    document: Document, earlier: Sequence[Document], proposed: Sequence[Guide] = ()
) -> tuple[Guide, ...]:
    """The document's guides, each with its prior and its change. `earlier` is newest first."""
    if not (guides := (*guides_of(document), *proposed)):
        return ()
    past = recent(document, earlier)
    return tuple(_with_prior(Given(guide, document), past) for guide in guides)


def recent(document: Document, earlier: Sequence[Document]) -> list[Document]:
    """Those of the earlier documents whose guides may still stand."""
    found = []
    for each in earlier:
        if (age := quarters_between(document, each) or 0) <= _LIFE_IN_QUARTERS:
            found += [each] * (each.digest != document.digest and age >= 0)
        elif each.is_periodic:  # A notice may speak only of an old period.
            break
    return found


def quarters_between(later: Document, earlier: Document) -> int | None:
    """Between the periods that they report. None if that cannot be told."""
    now, then = calendar_of(later), calendar_of(earlier)
    if now is None or then is None:
        return None
    if now.dating is then.dating:
        return now.quarters_since(then.end)
    if now.quarter is None or then.quarter is None:
        return None
    return 4 * (now.year - then.year) + now.quarter - then.quarter


def given_before(now: Given, past: Sequence[Document]) -> Iterator[Given]:
    """The earlier guides with numbers, or withdrawals, for the same figure: newest first."""
    for document in past if now.guide.period else ():
        for guide in guides_of(document):
            is_stated = guide.range.midpoint is not None or guide.change is Change.WITHDRAWN
            then = Given(guide, document)
            if key_of(guide) == key_of(now.guide) and is_stated and not _is_repeated(now, then):
                yield then


def in_shares_of(document: Document, then: Given, near: Decimal | None) -> Range | None:
    """An earlier range, after any split since. None if there may have been one of unknown size.

    `near` is what it will be compared with. A guide may be in new shares before any count is.
    """
    was = then.guide.range
    if not counts_shares(then.guide.unit):
        return was
    ledger = ledger_of(document)
    past = Evaluator(ledger, [then.document]).past if ledger else None
    shares = past.shares_per_share(1) if past and past.has_reports else None
    if shares and shares != 1:
        times = shares if then.guide.unit == "shares" else 1 / shares
        low, high = (end and round(end * times, 2) for end in (was.low, was.high))
        return Range(low=low, high=high)
    small, large = sorted(abs(each or Decimal(0)) for each in (near, was.midpoint))
    has_jumped = small and large / small > _AS_IF_SPLIT
    is_spoken_of = has_jumped and any(_SPLIT.search(one.text) for one in (document, then.document))
    return None if is_spoken_of else was


def figure_of_guide(guide: Guide) -> Node:
    """The formula for the reported figure that it is a guide for."""
    basis = "" if guide.basis == "gaap" else guide.basis
    name = [basis, guide.part] if guide.measure else [guide.part, guide.label]
    item = Item(guide.measure, " ".join(filter(None, name)))
    if guide.movement is None or guide.measure == "comparable_sales":
        return item
    function = "change" if guide.unit == "points" else "growth"
    return Call(function, (item,), "qoq" if guide.movement is Movement.QOQ else None)


def span_of(guide: Guide, document: Document) -> Span | None:
    """Its period, counted from the one that a document reports."""
    period, calendar = read_period(guide.period or ""), calendar_of(document)
    return calendar.named(period) if period and calendar else None


def standing(documents: Sequence[Document]) -> list[Given]:
    """The last word on each figure and period. `documents` are newest first."""
    last: dict[tuple[object, ...], Given] = {}
    for place, document in enumerate(documents):
        for guide in revised(document, documents[place + 1 :]):
            last.setdefault(key_of(guide), Given(guide, document))
    return list(last.values())


def result_of(given: Given, ledger: Ledger, earlier: Sequence[Document]) -> Result:
    """What was reported for a guide's period, on its basis. Raises Undecided."""
    guide, span = given.guide, span_of(given.guide, ledger.document)
    middle = guide.range.midpoint
    if span is None or span.back < 0 or middle is None or guide.unit is None:
        raise Missing("No result can be set beside that guide.")
    evaluator = Evaluator(ledger, earlier)
    kinds = {"percent"} if guide.unit == "points" else {kind_of(guide.unit)}
    value = evaluator.value(figure_of_guide(guide), span, frozenset(kinds))
    if evaluator.trail.rivals or not _is_comparable(value, guide.unit, middle):
        raise Ambiguous(f"It is not clear which reported figure is the guided “{guide.label}”.")
    if (was := in_shares_of(ledger.document, given, value.amount)) is None:
        raise Ambiguous("The shares may have been split since the guide was given.")
    return Result(guide.but(range=was), value, citations_of(evaluator.trail))


def tracks(documents: Sequence[Document]) -> list[Track]:
    """The whole record, latest period first. `documents` are newest first."""
    found: dict[tuple[object, ...], list[Given]] = {}
    for place, document in reversed(list(enumerate(documents))):
        for guide in revised(document, documents[place + 1 :]):
            given, so_far = Given(guide, document), found.setdefault(key_of(guide), [])
            if not (so_far and _is_repeated(given, so_far[-1])):
                so_far.append(given)
    every = [Track(tuple(each), _first_result(each[-1], documents)) for each in found.values()]
    return sorted(every, key=lambda track: _when(track.last), reverse=True)


def _when(guide: Guide) -> tuple[int, int, int]:
    period = read_period(guide.period or "")
    return (period.year or 0, period.last_quarter, period.quarters) if period else (0, 0, 0)


def _first_result(given: Given, documents: Sequence[Document]) -> Result | None:
    """As it was first reported, since a later restatement was not what management guided."""
    for place in reversed(range(documents.index(given.document))):
        span = span_of(given.guide, documents[place])
        if span and span.back == 0 and (ledger := ledger_of(documents[place])):
            with suppress(Undecided, ArithmeticError):
                return result_of(given, ledger, documents[place + 1 :])
    return None


def _is_comparable(value: Value, unit: str, middle: Decimal) -> bool:
    if value.kind == "percent" and kind_of(unit) == "percent":
        return True
    is_near = middle / _IMPLAUSIBLE < value.amount < middle * _IMPLAUSIBLE
    return value.unit == unit and (is_near or value.kind == "per_share" or middle <= 0)


def _is_repeated(now: Given, then: Given) -> bool:
    """Whether one only repeats the other, as a call or a report does its release."""
    if quarters_between(now.document, then.document) != 0:
        return False
    pair = now.document, then.document
    is_its_echo = now.document.form != then.document.form and any(
        one.form == TRANSCRIPT or one.is_periodic for one in pair
    )
    is_pulled = now.guide.change is Change.WITHDRAWN and then.guide.change is not Change.WITHDRAWN
    return not is_pulled and (is_its_echo or now.guide.range == then.guide.range)


def _with_prior(now: Given, past: Sequence[Document]) -> Guide:
    guide = now.guide
    if guide.prior is not None:
        return guide
    then = next(given_before(now, past), None)
    if then is None:
        return guide.but(change=guide.change or (Change.NEW if _is_first(now, past) else None))
    if then.guide.change is Change.WITHDRAWN:
        return guide.but(change=guide.change or Change.NEW)
    was = in_shares_of(now.document, then, guide.range.midpoint)
    if was is None or guide.unit not in (None, then.guide.unit):
        return guide
    both = guide.but(prior=was, citations=(*guide.citations, then.guide.citations[0]))
    if guide.range.midpoint is None:
        same = was if guide.change is Change.KEPT else guide.range
        return both.but(range=same, unit=then.guide.unit)
    change = change_between(was, guide.range)
    is_the_last = quarters_between(now.document, then.document) in (0, 1)
    # Where the company's word differs, it may have revised in a document that is not held.
    if guide.change in (None, change) or (is_the_last and guide.change is Change.NARROWED):
        return both.but(change=change)
    return guide


def _is_first(now: Given, past: Sequence[Document]) -> bool:
    """Whether the quarter before is held, and gave no such guide."""
    return now.guide.period is not None and any(
        quarters_between(now.document, each) == 1 and guides_of(each) for each in past
    )
