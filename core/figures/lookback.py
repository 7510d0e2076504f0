"""A figure over several periods: its average, and its high or its low before the latest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from core.figures import caution
from core.figures.spans import Calendar, Span
from core.figures.steps import step_of
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.figures.values import PRODUCT, Value, alike, derived
from core.formulas.describe import describe
from core.formulas.tree import Node
from core.formulas.windows import MAX_QUARTERS

# Among fewer earlier quarters than this, the highest is no record.
_QUARTERS_FOR_A_RECORD = 8
# After so many quarters with no figure, the history has ended.
_LONGEST_GAP = 5


class Incomplete(Missing):
    """Some periods are lacking. `so_far` is the high or the low of the others."""

    def __init__(self, message: str, so_far: Value) -> None:
        super().__init__(message)
        self.so_far = so_far


@dataclass(frozen=True)
class Lookback:
    """One figure, from the period `span` backwards."""

    figure: Node
    span: Span
    read: Callable[[Span], Value]
    calendar: Calendar
    trail: Trail

    def average(self, quarters: int) -> Value:
        """The mean of the periods in so many quarters, the latest included."""
        now = self.read(self.span)
        values = [now, *(alike(now, self.read(each))[1] for each in self._earlier(now, quarters))]
        self.trail.notes.append(caution.remark(f"Averaged: {listed(values, self.calendar)}."))
        steps = ("(", " + ".join(value.shown.lstrip("+") for value in values), f") / {len(values)}")
        mean = sum((value.amount for value in values), Decimal(0)) / len(values)
        average = derived(mean, now.unit, steps, PRODUCT, *values, signed=now.signed)
        return replace(
            average, doubt=sum((each.doubt for each in values), Decimal(0)) / len(values)
        )

    def extreme(self, is_high: bool, quarters: int | None) -> Value:
        """The high or the low before the latest period, in so many quarters or in all that is held.

        Only its own facts are cited.
        """
        now = self.read(self.span)
        mark, spans = self.trail.mark(), self._earlier(now, quarters or MAX_QUARTERS)
        held, lacking = self._held(now, spans)
        self.trail.back_to(mark)
        if not held:
            raise Missing(str(lacking[spans[0]]))
        best = (max if is_high else min)(held, key=lambda span: held[span].amount)
        value, word = alike(now, self.read(best))[1], "high" if is_high else "low"
        text = f"The {word} before it is {listed([value], self.calendar)}."
        gap = min(lacking, default=None)
        oldest = max((span for span in held if gap is None or span < gap), default=self.span)
        if gap and (quarters or oldest.back - self.span.back < _QUARTERS_FOR_A_RECORD):
            self.trail.notes.append(caution.remark(f"{text} That leaves out some periods."))
            unknown = f"The earlier {word} of {describe(self.figure)} is not known."
            raise Incomplete(f"{unknown} {lacking[gap]}", value)
        if (now.amount - value.amount) * (1 if is_high else -1) >= 0:
            reach = "The periods compared go" if quarters else "A record is claimed only as far"
            text += f" {reach} back {'to' if quarters else 'as'} {self._label(held[oldest])}."
        self.trail.notes.append(caution.remark(text))
        return value

    def _label(self, value: Value) -> str:
        return self.calendar.label(value.span or self.span, value.end)

    def _earlier(self, now: Value, quarters: int) -> list[Span]:
        step = step_of(self.figure, self.span, now.span)
        if quarters <= step:
            raise Ambiguous(f"There is no earlier period of {describe(self.figure)} in that time.")
        return [self.span.earlier(back) for back in range(step, quarters, step)]

    def _held(
        self, now: Value, spans: list[Span]
    ) -> tuple[dict[Span, Value], dict[Span, Undecided]]:
        held: dict[Span, Value] = {}
        lacking: dict[Span, Undecided] = {}
        for span in spans:
            try:
                held[span] = alike(now, self.read(span))[1]
            except Undecided as failure:
                lacking[span] = failure
                if span.back - max((self.span, *held)).back > _LONGEST_GAP:
                    break
        return held, lacking


def listed(values: Iterable[Value], calendar: Calendar) -> str:
    """Each with its period: "46.5% (Q3 FY25), 47.1% (Q2 FY25)"."""
    return ", ".join(
        f"{v.shown} ({calendar.label(v.span or calendar.latest, v.end)})" for v in values
    )
