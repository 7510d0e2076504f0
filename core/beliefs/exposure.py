"""The claims and triggers that a what-if bears on, which way, and how much room each has."""

from enum import StrEnum

from core.figures.figure import Figure
from core.record import Record
from core.text.periods import during


class Effect(StrEnum):
    """Worst first."""

    TRIPS = "trips"
    """The shock, counted, breaks it."""
    AGAINST = "against"
    TOUCHED = "touched"
    """It names the driver, and which way that cuts cannot be told."""
    HOLDS = "holds"
    """The shock, counted, moves it and does not break it."""
    FOR = "for"

    @property
    def rank(self) -> int:
        return list(Effect).index(self)


class Reached(Record):
    thesis: str
    ticker: str
    line: str
    """The id of the claim or the trigger."""
    kind: str
    """`claim`, `falsifier` or `trigger`."""
    text: str
    effect: Effect
    through: str | None = None
    """The measure by which the driver reaches it, if it does not name the driver itself."""
    bound: str | None = None
    room: str | None = None
    """From its latest figure, or under a shock from that one, to its threshold."""
    is_broken: bool = False
    """Whether it fails, or is met, on its latest figure already."""
    must_last: bool = False
    """Whether it trips only if the shock lasts for several periods."""


class Exposed(Reached):
    now: Figure | None = None
    then: Figure | None = None
    """Under the shock."""
    nearness: float | None = None

    @property
    def verdict(self) -> str:
        """Such as "Would trip" or "Works against"."""
        breaks = "fail" if self.kind == "claim" else "trip"
        return {
            Effect.TRIPS: f"Would {breaks}{', if it lasts' * self.must_last}",
            Effect.AGAINST: "Works against" if self.kind == "claim" else "Brings it nearer",
            Effect.TOUCHED: "Puts it to the test",
            Effect.HOLDS: "Would hold" if self.kind == "claim" else "Would not trip",
            Effect.FOR: "Works for" if self.kind == "claim" else "Moves it further off",
        }[self.effect]

    @property
    def standing(self) -> str:
        """Such as "39.3% in Q2 FY23 → 36.3%, against > 38%"."""
        if self.now is None:
            return "No figure to test it on."
        is_a_date = self.now.period[1].islower()  # "Jul 29, 2023", and not "Q2 2023".
        said = f"{self.now.shown} {during(self.now.period, is_balance=is_a_date)}"
        said += f" → {self.then.shown}" if self.then else ""
        said += f", against {self.bound}" if self.bound and self.bound[0] != "(" else ""
        if self.is_broken:
            return f"{said}. It {'fails' if self.kind == 'claim' else 'is met'} already."
        return f"{said}: {self.room} of room." if self.room else f"{said}."


class Exposure(Record):
    lines: tuple[Exposed, ...] = ()
    """Worst first."""
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What could not be counted."""
