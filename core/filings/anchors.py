"""Figures already understood, which explain a table that prints them again and says less."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import TypeVar

from core.filings.document import Fact, Period

# A figure with fewer digits than this turns up twice by chance.
_TELLING = 100
_MOST_KEPT = 8
_T = TypeVar("_T")


class Anchors:
    def __init__(self) -> None:
        self._printed: dict[Decimal, set[tuple[Period, int]]] = defaultdict(set)

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if len(fact.unit) == 3 and not fact.change:
                number = abs(fact.value).scaleb(-fact.scale)
                if _is_telling(number) and len(seen := self._printed[number]) < _MOST_KEPT:
                    seen.add((fact.period, fact.scale))

    def periods(self, number: Decimal | int) -> set[Period]:
        return {period for period, _ in self._printed.get(Decimal(abs(number)), ())}

    def scale(self, numbers: Iterable[Decimal]) -> int | None:
        """The scale that these figures have elsewhere, if they agree on one."""
        votes: Counter[int] = Counter()
        for number in {abs(number) for number in numbers}:
            for scale in {scale for _, scale in self._printed.get(number, ())}:
                votes[scale] += _weight(number)
        return _agreed(votes)

    def period(self, numbers: Iterable[Decimal], years: Iterable[int]) -> Period | None:
        """The period that these figures have elsewhere, if they agree on one."""
        votes: Counter[Period] = Counter()
        years = set(years)
        for number in {abs(number) for number in numbers}:
            for period in self.periods(number):
                if period.end.year in years:
                    votes[period] += _weight(number)
        return _agreed(votes)


def _is_telling(number: Decimal) -> bool:
    return number >= _TELLING and number % 100 != 0


def _weight(number: Decimal) -> int:
    return 2 if number >= 1000 or number % 1 else 1


def _agreed(votes: Counter[_T]) -> _T | None:
    best = votes.most_common(1)
    return best[0][0] if best and best[0][1] >= max(2, 0.75 * votes.total()) else None
