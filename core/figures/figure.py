"""A computed figure, and a condition tested on one."""

from datetime import date
from decimal import Decimal

from core.record import Record
from core.text.display import show_rounded, told_apart
from core.text.periods import fiscal_label

EVENT = "event"
"""The unit of what stands in for a figure while an event is tested. No verdict keeps one."""


class Figure(Record):
    value: Decimal
    """Money in whole units; 13.26% is 13.26."""
    unit: str
    """`percent`, `points`, `usd`, `usd_per_share`, `ratio`, `count`, or a currency's code."""
    period: str
    """As JSON and CSV spell it: "Q3 2025". People read `period_label`."""
    period_end: date
    formula: str
    shown: str
    """The value for people: "13.3%", "$27,423M"."""
    working: str
    """The arithmetic on the figures as printed: "27,423 / 24,213 − 1 = 13.3%"."""

    @property
    def is_event(self) -> bool:
        return self.unit == EVENT

    @property
    def period_label(self) -> str:
        """The period for people: "Q3 FY25"."""
        return fiscal_label(self.period)

    def is_same(self, other: "Figure") -> bool:
        """Whether both are one figure, however each was written."""
        return (self.value, self.unit, self.period) == (other.value, other.unit, other.period)

    def beside(self, threshold: Decimal | None) -> "Figure":
        """With enough digits to show which side of the threshold it is on."""
        shown = self.shown if threshold is None else told_apart(self.shown, self.value, threshold)
        if shown == self.shown:
            return self
        before, found, after = self.working.rpartition(self.shown)
        return self.but(shown=shown, working=f"{before}{shown}{after}" if found else self.working)


class Movement(Record):
    """A level now and before: the one that is tested, or the one whose growth is."""

    now: Figure
    before: Figure
    change: str | None = None
    """For people: "−2.2 points". None where the figure that is tested is itself the change."""


class Check(Record):
    """A claim or one of its falsifiers, tested on a figure."""

    falsifier: int | None
    """Which falsifier, counted from 0. None for the claim itself."""
    test: str
    """The whole condition as a formula."""
    read_as: str
    """The whole condition in plain words: "Services revenue growth y/y ≥ 10%"."""
    figure: Figure
    holds: bool
    """For a falsifier, True means that it is met."""
    bound: str
    """The threshold for people: "≥ 10%"."""
    threshold: Decimal | None = None
    """The threshold in the figure's unit, where there is a single one."""
    room: str | None = None
    """For a falsifier that is not met, how far away it is: "5.3 points"."""
    nearness: float | None = None
    """That distance as a share of the figure's size, to rank claims by: 0 is on the line."""
    movement: Movement | None = None
    met_in_quarter: Figure | None = None
    """The last quarter's figure, if that meets a falsifier which the longer period's does not."""

    @property
    def is_broken(self) -> bool:
        """Whether a falsifier is met, or a claim does not hold."""
        return self.holds == (self.falsifier is not None)

    @property
    def distance(self) -> tuple[str | None, float | None]:
        """Its `room` and its `nearness`, for a claim that holds as well."""
        if self.room or self.is_broken or self.threshold is None:
            return self.room, self.nearness
        value, unit = self.figure.value, self.figure.unit
        gap, size = abs(value - self.threshold), max(abs(value), abs(self.threshold))
        return show_rounded(gap, "points" if unit == "percent" else unit), float(gap / (size or 1))
