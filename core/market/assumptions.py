"""What the user sets for a forecast. Thesis estimates volatility, and nothing else."""

import math
from typing import Literal

from core.errors import BadInput
from core.record import Record
from core.theses.thesis import Levels

TRADING_YEAR = 252
MAX_DAYS = 5 * TRADING_YEAR
MAX_LEVELS = 12


class Level(Record):
    price: float
    name: Literal["entry", "exit", "stop"] | None = None


class Assumptions(Record):
    """Rates are in percent, as people say them: 6 is 6%."""

    days: int = TRADING_YEAR
    levels: tuple[Level, ...] = ()
    drift: float = 6.0
    """A typical path's growth in a year. The default is a round long-run figure for shares."""
    shock: float = 0.0
    """A single move on the first day."""
    required_return: float | None = None
    """A year. With it, the forecast gives the entry price that meets it at `odds`."""
    odds: float = 70.0
    seed: int = 0

    def check(self) -> None:
        if not 1 <= self.days <= MAX_DAYS:
            raise BadInput(
                f"A horizon of {self.days} trading days is out of range. "
                f"Choose from 1 to {MAX_DAYS:,}; {TRADING_YEAR} is a year."
            )
        if self.seed < 0:
            raise BadInput("The seed is negative. Give a whole number from 0 up.")
        if len(self.levels) > MAX_LEVELS:
            raise BadInput(f"There are {len(self.levels)} levels. Give up to {MAX_LEVELS}.")
        for level in self.levels:
            if not 0 < level.price < math.inf:
                raise BadInput(f"The level {level.price:g} is not a price. Give one above zero.")
        for name, rate, low, high in (
            ("drift", self.drift, -90, 300),
            ("shock", self.shock, -99, 300),
            ("required return", self.required_return or 0, -90, 300),
            ("odds", self.odds, 1, 99),
        ):
            if not low <= rate <= high:
                raise BadInput(
                    f"{rate:g}% is out of range for the {name}. Choose from {low} to {high}, "
                    "in percent."
                )


def named_levels(levels: Levels | None) -> tuple[Level, ...]:
    return tuple(Level(name=name, price=price) for name, price in levels or () if price is not None)
