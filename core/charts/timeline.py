"""Where periods stand on a time axis, which are missing, and which have room for a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from core.figures.spans import QUARTER_DAYS


@dataclass(frozen=True, slots=True)
class TimeAxis:
    places: tuple[int, ...]
    """Each period's end, in quarters after the latest one's: −5, −1, 0."""
    step: int
    """The quarters from one period to the next, where none is missing."""

    @classmethod
    def of(cls, ends: Sequence[date], quarters: int) -> "TimeAxis":
        """For periods of that length, oldest first. A balance has a length of 0."""
        places = tuple(round((end - ends[-1]).days / QUARTER_DAYS) for end in ends)
        is_yearly = quarters != 1 and not any(place % 4 for place in places)
        return cls(places, 4 if is_yearly else 1)

    @property
    def gaps(self) -> list[int]:
        """The places of the periods that are missing between the first and the last."""
        return [n for n in range(self.places[0], 0, self.step) if n not in self.places]

    @property
    def runs(self) -> list[slice]:
        """The stretches of points that have no gap in them."""
        pairs = enumerate(pairwise(self.places), 1)
        breaks = [n for n, (before, after) in pairs if after - before > self.step]
        return [slice(*ends) for ends in pairwise([0, *breaks, len(self.places)])]

    @property
    def limits(self) -> tuple[float, float]:
        margin = max(0.6 * self.step, -0.07 * self.places[0])
        return self.places[0] - margin, margin

    def labelled(self, labels: Sequence[str], characters: int) -> list[int]:
        """The indexes of the labels that fit, from the latest back, on an axis that wide."""
        widest = max(len(line) for label in labels for line in label.split("\n"))
        room = (self.limits[1] - self.limits[0]) * (widest + 1) / characters
        chosen = [len(labels) - 1]
        for n in reversed(range(len(labels) - 1)):
            if self.places[chosen[-1]] - self.places[n] >= room:
                chosen.append(n)
        return chosen[::-1]


def tick_label(period: str) -> str:
    """On two lines, with the year below: "Q3" over "FY25", and "Jun 28" over "2025"."""
    words = period.replace(",", "").split()
    return f"{' '.join(words[-3:-1])}\n{words[-1]}".strip()
