"""The reports behind a filing, and whether each states a line on the filing's own basis.

A report's place counts back from the filing, which is 0. The gap `n` lies between `n` and `n + 1`.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import count, takewhile
from typing import NamedTuple

from core.figures.ledger import Ledger, ledger_of
from core.figures.spans import Span
from core.figures.splits import count_of, split_between
from core.figures.values import Value
from core.filings.document import Dating, Document, Fact
from core.formulas.tree import Item

ONE = Decimal(1)
# A report's comparative columns reach back at most two years.
_COMPARATIVE_QUARTERS = 8
# Less than this is rounding, or a reclassification too small to matter.
_RESTATED = Decimal("0.005")
# Two reports that restate last year by shares this close are showing the same restatement.
_SAME_RESTATEMENT = Decimal("0.01")
# Selling a business moves its sales and costs out of past periods, but not its profit.
_NEVER_RECAST = ("net_income", "eps", "diluted_shares")


class Reading(NamedTuple):
    value: Value
    facts: list[tuple[Document, Fact]]


Alone = Callable[[Ledger, Item, Span], Reading | None]
"""What one report gives by itself."""


class Earlier(Sequence[Document]):
    """Documents, newest first, that know whether there should be more of them."""

    missing: str | None = None
    """Why the SEC's data on the company is absent or old, and what to do about it."""


class Past:
    """Opens a document only when a period or a proof is wanted from that far back."""

    def __init__(self, ledger: Ledger, earlier: Sequence[Document], alone: Alone) -> None:
        self._ledgers = [ledger]
        self._ages = [0]
        self._unopened = _placed(ledger, earlier)
        self.alone = alone
        self.missing = earlier.missing if isinstance(earlier, Earlier) else None
        self.shares_per_share = cache(self._shares_per_share)
        self.basis = cache(self._basis)
        self.drift = cache(self._drift)
        self._trusts_other_source = cache(self._agrees_with_other_source)
        self._restatements = cache(self._restatements_by)

    def __getitem__(self, place: int) -> Ledger:
        return self._ledgers[place]

    @property
    def has_reports(self) -> bool:
        return next(self._places(1), None) is not None

    def age(self, place: int) -> int:
        """How many quarters older than the filing a report is."""
        return self._ages[place]

    def reporting(self, item: Item, span: Span) -> Iterator[int]:
        """The earlier reports that may print the line for a period, newest first."""
        for place in self._places(1, span.back):
            is_near = span.back - self._ages[place] <= _COMPARATIVE_QUARTERS
            if is_near and self._is_usable(item, place):
                yield place

    def is_proven(self, item: Item, place: int) -> bool:
        """Whether periods printed twice show that a report has the line as the filing has it."""
        return all(self._is_bridged(item, gap) for gap in range(place))

    def may_join(self, item: Item, newer: int, older: int) -> bool:
        """Whether one report's year to date can be taken from another's, as for a fourth quarter.

        Segments are redrawn, and a sold business is taken out of past periods, between filings.
        """
        is_doubtful = item.name or (item.measure not in _NEVER_RECAST and _has_sold(self[newer]))
        return not is_doubtful or all(self._is_bridged(item, gap) for gap in range(newer, older))

    def multiple(self, item: Item, place: int, unit: str | None) -> Decimal | None:
        """What puts a report's figure in the filing's shares. None if that is in doubt."""
        if not counts_shares(unit):
            return ONE
        if (shares := self.shares_per_share(place)) is None:
            repeats = (n for n in self._places(place, 4) if self.age(n) <= 4)
            is_same = any(restatement(self[0], self[n], item, self.alone) == 1 for n in repeats)
            return ONE if is_same else None
        return shares if unit == "shares" else 1 / shares

    def shares(self, place: int, span: Span | None) -> Decimal | None:
        """The count of shares that a report gives for a period, in the filing's shares."""
        own = (span or self[0].calendar.latest).earlier(-self.age(place))
        found, each = count_of(self[place], own, self._amount), self.shares_per_share(place)
        return found * each if found and each else None

    def recent_split(self) -> Decimal | None:
        """How many shares one has become in the last year, if they were split."""
        found = (self.shares_per_share(place) for place in self._places(1, 4))
        return next((each for each in found if each and each != 1), None)

    def _shares_per_share(self, place: int) -> Decimal | None:
        """How many of the filing's shares one share of a report has become."""
        if place == 0:
            return ONE
        known = (n for n in range(place - 1, -1, -1) if self.shares_per_share(n) is not None)
        newer = next(known)
        a_year = self.age(newer) + 4
        last_year = next((n for n in self._places(place, a_year) if self.age(n) == a_year), None)
        split = split_between(
            self[newer], self[place], self[last_year] if last_year else None, self._amount
        )
        return split and split * (self.shares_per_share(newer) or ONE)

    def _amount(self, ledger: Ledger, measure: str, span: Span) -> Decimal | None:
        found = self.alone(ledger, Item(measure), span)
        return found.value.amount if found and not found.value.is_derived else None

    def _basis(self, item: Item, place: int) -> int:
        """The place of the newest report that is known to state the line as this one does."""
        if place == 0 or self._may_be_recast(item, place - 1):
            return place
        return self.basis(item, place - 1)

    def _drift(self, item: Item, place: int) -> Decimal:
        """By what share, at most, the line has been restated since a report."""
        if (newest := self.basis(item, place)) == 0:
            return Decimal(0)
        sizes = (abs(ratio - 1) for _, ratio in self._across(item, newest - 1))
        return max(sizes, default=ONE) + self.drift(item, newest - 1)

    def _may_be_recast(self, item: Item, gap: int) -> bool:
        """A restatement shows only where a report repeats a period, up to a year after it."""
        restated = [pair for pair, ratio in self._across(item, gap) if ratio != 1]
        if not self._is_bridged(item, gap):
            newer, older = self[gap], self[gap + 1]
            has_sold = _has_sold(newer) and not (_has_sold(older) or older.is_data)
            return bool(restated) or (has_sold and item.measure not in _NEVER_RECAST)
        # If no other gap can explain it, a single period was corrected, at a time unknown.
        return any(
            self[newer].document.is_periodic
            and self[older].document.is_periodic
            and all(self._is_bridged(item, each) for each in range(newer, older))
            for newer, older in restated
        )

    def _is_bridged(self, item: Item, gap: int) -> bool:
        """Whether reports on either side agree on a period, or restate last year alike."""
        if any(ratio == 1 for _, ratio in self._across(item, gap)):
            return True
        if item == Item("eps") and self._is_bridged(Item("net_income"), gap):
            return True  # Profit adds up, so more of its periods can be set side by side.
        newer, older = (
            next((r for n, r in self._restatements(item, p) if self.age(n) == self.age(p) + 4), ONE)
            for p in (gap, gap + 1)
        )
        return ONE not in (newer, older) and abs(newer - older) <= _SAME_RESTATEMENT

    def _across(self, item: Item, gap: int) -> Iterator[tuple[tuple[int, int], Decimal]]:
        """Each two reports on either side of a gap that print one period, and how they compare."""
        oldest = self.age(gap + 1) - 4
        for newer in takewhile(lambda n: self.age(n) >= oldest, range(gap, -1, -1)):
            for older, ratio in self._restatements(item, newer):
                if older > gap:
                    yield (newer, older), ratio

    def _restatements_by(self, item: Item, newer: int) -> list[tuple[int, Decimal]]:
        found = []
        for older in self._places(newer + 1, self.age(newer) + 4):
            if self._is_usable(item, newer) and self._is_usable(item, older):
                ratio = self._restatement(item, newer, older)
                found += [(older, ratio)] if ratio is not None else []
        return found

    def _restatement(self, item: Item, newer: int, older: int) -> Decimal | None:
        def split() -> Decimal:
            now, then = self.shares_per_share(newer), self.shares_per_share(older)
            return then / now if now and then else ONE

        return restatement(self[newer], self[older], item, self.alone, split)

    def _is_usable(self, item: Item, place: int) -> bool:
        return self[place].is_data == self[0].is_data or self._trusts_other_source(item)

    def _agrees_with_other_source(self, item: Item) -> bool:
        """The SEC's data may have a total where the statements print a part, or gross for net."""
        return any(
            self._restatement(item, newer, older) == 1
            for newer in self._places(0)
            for older in self._places(newer + 1, self.age(newer) + 4)
            if self[newer].is_data != self[older].is_data
        )

    def _places(self, first: int, oldest: int | None = None) -> Iterator[int]:
        """From one place on, as far as reports are at most `oldest` quarters old."""
        for place in count(first):
            while place >= len(self._ledgers):
                if (ledger := next(self._unopened, None)) is None:
                    return
                self._ledgers.append(ledger)
                self._ages.append(self[0].calendar.quarters_since(ledger.calendar.end))
            if oldest is None or self._ages[place] <= oldest:
                yield place
            elif self[place].document.is_periodic:  # A notice may speak only of an old period.
                return


def restatement(
    later: Ledger,
    earlier: Ledger,
    item: Item,
    alone: Alone,
    split: Callable[[], Decimal] = lambda: ONE,
) -> Decimal | None:
    """The later report's figure over the earlier one's, for a period that both give.

    Exactly 1 if they agree, and None if they have no period in common.
    """

    def value(ledger: Ledger, span: Span) -> Value | None:
        found = alone(ledger, item, span)
        return found.value if found else None

    calendar, ratios = earlier.calendar, []
    back, to_date = later.calendar.quarters_since(calendar.end), calendar.year_to_date()
    for span in dict.fromkeys([to_date, calendar.latest]):
        then = value(earlier, span)
        now = then and value(later, span.earlier(back))
        if then and not now and then.span and then.span.quarters == 0:
            year_end = span.earlier(to_date.quarters)  # Every quarter's balance sheet repeats it.
            then, now = value(earlier, year_end), value(later, year_end.earlier(back))
        if now and then and now.unit == then.unit and not now.doubt + then.doubt:
            ratios.append(_ratio(now, then, split() if counts_shares(now.unit) else ONE))
    return max(ratios, key=lambda ratio: abs(ratio - 1), default=None)


def counts_shares(unit: str | None) -> bool:
    return unit == "shares" or (unit or "").endswith("_per_share")


def _ratio(now: Value, then: Value, split: Decimal) -> Decimal:
    before = then.amount * split if then.unit == "shares" else then.amount / split
    rounding = now.rounding + then.rounding
    if now.kind == "per_share":
        rounding += Decimal("0.01") / min(split, ONE)
    elif now.is_derived or then.is_derived:
        rounding += Decimal(10) ** max(now.scale, then.scale)
    if abs(now.amount - before) <= max(_RESTATED * abs(before), rounding):
        return ONE
    return now.amount / before if before else Decimal(0)


def _has_sold(ledger: Ledger) -> bool:
    lines = ledger.by_word.get("discontinued", ())
    return any(line.primary and not line.is_balance for line in lines)


def _placed(ledger: Ledger, earlier: Sequence[Document]) -> Iterator[Ledger]:
    """Those whose periods can be counted from the filing's."""
    if (dating := ledger.document.dating) is Dating.NONE:
        return
    for document in earlier:
        other = ledger_of(document) if document.dating is dating else None
        if other and ledger.calendar.quarters_since(other.calendar.end) >= 0:
            yield other
