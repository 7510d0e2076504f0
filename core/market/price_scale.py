"""Closes put on one scale, where a split or a change of unit has moved it."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from statistics import mode

# As a power of a hundred: a day's real move of up to a quarter may come on top of a change of unit.
_ROOM = 0.05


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


def in_one_unit(closes: Sequence[float]) -> tuple[float, ...]:
    """In the unit that most of them are in, where some are in pounds and others in pence."""
    powers = [0]
    for before, after in pairwise(closes):
        jump = math.log(after / before, 100)
        powers.append(powers[-1] + (round(jump) if abs(abs(jump) - 1) < _ROOM else 0))
    jumps = [place for place in range(1, len(closes)) if powers[place] != powers[place - 1]]
    # A penny stock that rises a hundredfold, once, has had a reverse split.
    if len(jumps) == 1 and powers[-1] == 1 and closes[jumps[0] - 1] < 1:
        return tuple(closes)
    usual = mode(powers)
    return tuple(
        close * 100.0 ** (usual - power) for close, power in zip(closes, powers, strict=False)
    )
