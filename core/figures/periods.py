"""A line's figure for any period: as the latest report printed it, or derived from two others."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from itertools import chain

from core.figures import caution
from core.figures.past import Past
from core.figures.spans import Span
from core.figures.splits import split_name
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Recast
from core.figures.values import PRODUCT, Basis, Value, combine
from core.formulas.describe import describe
from core.formulas.tree import Item

Stated = Callable[[int, Span], Value | None]
"""What the report at a place prints for a period, which is counted from that report."""
_Found = tuple[Value, int]

# Earnings per share add up over quarters only while the count of shares stays about the same.
_STEADY_SHARES = Decimal("0.03")
_AVERAGE = re.compile(r"(?i)\b(?:per|average|avg|price|arpu|arpa|arm|asp|revpar|adr)\b")
_CENT = Decimal("0.01")


class Periods:
    def __init__(self, past: Past, *, prefers_printed: bool = False) -> None:
        """By default the filing's own difference is used before any earlier report is opened."""
        self.past = past
        self.trail = Trail()
        self._prefers_printed = prefers_printed
        self._newest = 0

    @contextmanager
    def before(self, recast: Recast) -> Iterator[None]:
        """Read only the reports from before a recast, which state all their periods alike."""
        if recast.place <= self._newest:
            raise recast
        newest, self._newest = self._newest, recast.place
        try:
            yield
        finally:
            self._newest = newest

    def value(self, item: Item, span: Span, kind: str | None, stated: Stated) -> Value | None:
        """`kind` is that of a level. A printed change has none, and is never derived."""

        def own(wanted: Span) -> _Found | None:
            return self._first(item, wanted, stated, iter([0]))

        def latest(wanted: Span) -> _Found | None:
            earlier = self.past.reporting(item, wanted) if wanted.back > 0 else ()
            return self._first(item, wanted, stated, chain([0], earlier))

        if kind == "money" and _AVERAGE.search(describe(item)):
            kind = None  # A half-year's revenue per car less a quarter's is no figure.
        found = own(span)
        if found is None and kind == "money" and not self._prefers_printed:
            found = self._by_difference(item, span, own)
        if found is None:
            adds_up = kind == "money" or (kind == "per_share" and span.quarters == 1)
            found = self._most_recent(item, span, latest, adds_up)
        return found[0] if found else None

    def _most_recent(
        self, item: Item, span: Span, read: Callable[[Span], _Found | None], adds_up: bool
    ) -> _Found | None:
        """As printed, unless it has been restated since and can be derived from the new figures."""
        start = self.trail.mark()
        printed = read(span)
        is_current = printed and self.past.basis(item, printed[1]) <= self._newest
        if not adds_up or is_current or (printed and printed[0].kind == "per_share"):
            return printed
        self.trail.back_to(start)
        try:
            derived = self._by_difference(item, span, read)
        except Recast:
            if printed is None:
                raise
            derived = None
        if derived and (printed is None or derived[1] < self.past.basis(item, printed[1])):
            return derived
        self.trail.back_to(start)
        return read(span) if printed else None

    def _first(
        self, item: Item, span: Span, stated: Stated, places: Iterator[int]
    ) -> _Found | None:
        for place in places:
            there = span.earlier(-self.past.age(place))
            value = stated(place, there) if place >= self._newest else None
            if value:
                basis = Basis(item, self.past.basis(item, place), self.past.drift(item, place))
                value = replace(value, span=span, bases=frozenset([basis]))
                return self._in_todays_shares(item, place, value), place
        return None

    def _in_todays_shares(self, item: Item, place: int, value: Value) -> Value:
        multiple = self.past.multiple(item, place, value.unit)
        if multiple is None:
            when = self.past[0].calendar.label(Span(self.past.age(place), 1))
            raise Ambiguous(
                f"The shares may have been split since {when}, so {describe(item)} then cannot "
                "be compared with today's. Add the reports in between."
            )
        if multiple == 1:
            return value
        shares = multiple if value.unit == "shares" else 1 / multiple
        name = split_name(shares)
        self.trail.notes.append(
            caution.remark(f"Figures from before a {name} split are put in today's shares.")
        )
        is_more = multiple > 1
        times = round(multiple if is_more else 1 / multiple, 4).normalize()
        steps = (*value.within(PRODUCT), f" {'×' if is_more else '/'} {times:f}")
        amount = value.amount * times if is_more else value.amount / times
        return replace(value, amount=amount, steps=steps, binding=PRODUCT)

    def _by_difference(
        self, item: Item, span: Span, read: Callable[[Span], _Found | None]
    ) -> _Found | None:
        """What the year to date leaves over: Q1 is H1 less Q2, and Q4 is FY less 9M."""
        quarter = self.past[0].calendar.quarter_at(span.back)
        if quarter is None or not span.quarters:
            return None
        pairs = []
        if span.quarters == quarter and span.back > 0 and quarter < 4:
            pairs.append((Span(span.back - 1, quarter + 1), Span(span.back - 1, 1)))
        if span.quarters < quarter:
            rest = Span(span.back + span.quarters, quarter - span.quarters)
            pairs.append((Span(span.back, quarter), rest))
        for whole, part in pairs:
            mark = self.trail.mark()
            if (more := read(whole)) and (less := read(part)):
                value = combine("-", more[0], less[0])
                doubt = self._doubt(more, less)
                if doubt is not None and self.past.may_join(item, *sorted((more[1], less[1]))):
                    end = more[0].end if whole.back == span.back else None
                    value = replace(value, span=span, end=end, doubt=doubt, is_derived=True)
                    return value, more[1]
            self.trail.back_to(mark)
        return None

    def _doubt(self, more: _Found, less: _Found) -> Decimal | None:
        """How far off a difference may be. None if it is of no use."""
        if more[0].kind != "per_share":
            return Decimal(0)
        now, then = (self.past.shares(place, value.span) for value, place in (more, less))
        if not (now and then) or (drift := abs(now / then - 1)) > _STEADY_SHARES:
            return None
        self.trail.notes.append(
            caution.assumed(
                "A quarter's figure per share is derived, and may be off by a few cents."
            )
        )
        return 2 * (_CENT + drift * abs(more[0].amount))
