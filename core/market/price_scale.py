"""Closes put on one scale, where a split or a change of unit has moved it."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date


def split_adjusted(
    days: Sequence[date], closes: Sequence[float], splits: Mapping[date, float]
) -> tuple[float, ...]:
    """In today's shares. A split that the closes already allow for changes nothing."""
    adjusted = list(closes)
    for day, ratio in splits.items():
        if 0 < (place := bisect_left(days, day)) < len(days):
            move = math.log(adjusted[place] / adjusted[place - 1])
            # Vendors write a split of two for one as 2, or as 0.5.
            factor = min((1, ratio, 1 / ratio), key=lambda one: abs(move - math.log(one)))
            adjusted[:place] = [close * factor for close in adjusted[:place]]
    return tuple(adjusted)
