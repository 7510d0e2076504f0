"""Figures already understood, which explain a table that prints them again and says less."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple, TypeVar

from core.filings.document import Fact, Period

_MOST_KEPT = 8
_ENOUGH = 2
_T = TypeVar("_T")

Printed = tuple[str, Decimal]
"""A row's label, and one of its figures before it is scaled."""


class _Seen(NamedTuple):
    label: str
    period: Period
    scale: int


class Anchors:
    def __init__(self) -> None:
        self._seen: dict[Decimal, list[_Seen]] = {}

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.value and len(fact.unit) == 3 and not fact.change:
                seen = self._seen.setdefault(abs(fact.value).scaleb(-fact.scale), [])
                one = _Seen(fact.label.lower(), fact.period, fact.scale)
                if len(seen) < _MOST_KEPT and one not in seen:
                    seen.append(one)

    def scale(self, figures: Iterable[Printed]) -> int | None:
        """The scale that these figures have elsewhere, if they agree on one."""
        return _agreed(
            {(number, seen.scale): weight for number, seen, weight in self._find(figures)}
        )

    def period(
        self, figures: Iterable[Printed], years: list[int], same_label: bool = False
    ) -> Period | None:
        """The period, ending in one of these years, that these figures have elsewhere."""
        return _agreed(
            {
                (number, seen.period): weight
                for number, seen, weight in self._find(figures, same_label)
                if seen.period.end.year in years
            }
        )

    def _find(
        self, figures: Iterable[Printed], same_label: bool = False
    ) -> Iterator[tuple[Decimal, _Seen, int]]:
        for label, number in figures:
            for seen in self._seen.get(abs(number), ()):
                alike = seen.label == label.lower()
                # Among a filing's thousands of figures, a short one turns up twice by chance.
                weight = len(number.normalize().as_tuple().digits) - 3 + 2 * alike
                if weight > 0 and (alike or not same_label):
                    yield abs(number), seen, min(weight, _ENOUGH)


def _agreed(weights: dict[tuple[Decimal, _T], int]) -> _T | None:
    votes: Counter[_T] = Counter()
    for (_, choice), weight in weights.items():
        votes[choice] += weight
    best = votes.most_common(1)
    return best[0][0] if best and best[0][1] >= max(_ENOUGH, 0.75 * votes.total()) else None
