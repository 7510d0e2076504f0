"""What the user sets for a forecast. Thesis estimates volatility, and nothing else."""

from typing import Literal

from core.errors import BadInput
from core.record import Record
from core.theses.thesis import Levels

TRADING_YEAR = 252
MAX_DAYS = 5 * TRADING_YEAR
MAX_LEVELS = 20
HIGHEST_PRICE = 1e12
RATES = {"drift": (-90, 300), "shock": (-99, 300), "required_return": (-90, 300), "odds": (1, 99)}


class BadAssumption(BadInput):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Level(Record):
    price: float
    name: Literal["entry", "exit", "stop"] | None = None


class Assumptions(Record):
    """Rates are in percent, as people say them: 6 is 6%."""

    days: int = TRADING_YEAR
    levels: tuple[Level, ...] = ()
    drift: float = 6.0
    """Average compound growth in a year. The default is a round long-run figure for shares."""
    shock: float = 0.0
    """A single move on the first day."""
    required_return: float | None = None
    """A year. With it, the forecast gives the entry price that meets it at `odds`."""
    odds: float = 70.0
    seed: int = 0

    def check(self) -> None:
        if not 1 <= self.days <= MAX_DAYS:
            raise BadAssumption(
                "days",
                f"A horizon of {self.days} trading days is out of range. "
                f"Choose from 1 to {MAX_DAYS:,}; {TRADING_YEAR} is a year.",
            )
        if self.seed < 0:
            raise BadAssumption("seed", "The seed is negative. Give a whole number from 0 up.")
        if len(self.levels) > MAX_LEVELS:
            raise BadAssumption(
                "levels", f"There are {len(self.levels)} levels. Give up to {MAX_LEVELS}."
            )
        for level in self.levels:
            if not 0 < level.price < HIGHEST_PRICE:
                raise BadAssumption(
                    "levels", f"The level {level.price:g} is not a price. Write it like 180.50."
                )
        for field, (low, high) in RATES.items():
            rate = getattr(self, field)
            if rate is not None and not low <= rate <= high:
                raise BadAssumption(
                    field,
                    f"{rate:g}% is out of range for the {field.replace('_', ' ')}. "
                    f"Choose from {low}% to {high}%.",
                )


def named_levels(levels: Levels | None) -> tuple[Level, ...]:
    return tuple(Level(name=name, price=price) for name, price in levels or () if price is not None)
