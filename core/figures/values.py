"""A number with its unit and the arithmetic behind it, and how both are shown to people."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from core.figures.spans import Span
from core.figures.undecided import Ambiguous, Recast
from core.formulas.describe import describe
from core.formulas.tree import Item
from core.text.display import SUFFIXES, show
from core.text.units import kind_of
from core.text.wording import capital

# A count this far from its threshold is printed in thousands, or the threshold is.
_NEAR = Decimal(1) / 200, Decimal(200)
# Periods are compared across a restatement this small, with that much doubt, but never added.
_SLIGHT = Decimal("0.03")
SUM, PRODUCT, ATOM = 1, 2, 3


@dataclass(frozen=True)
class Printed:
    value: Decimal
    unit: str
    scale: int
    rounding: Decimal = Decimal(0)
    """Half of its last place, if it is as rough as "$3.0 billion" or "70%"."""


class Basis(NamedTuple):
    """How a line was stated."""

    item: Item
    place: int
    """That of the newest report to state it so. It is 0 unless the line has been recast since."""
    drift: Decimal
    """By what share it has been restated since, at most."""


@dataclass(frozen=True)
class Value:
    amount: Decimal
    unit: str | None
    """None for a number that was written without one."""
    steps: tuple[str | Printed, ...]
    binding: int = ATOM
    span: Span | None = None
    """None for a constant."""
    end: date | None = None
    scale: int = 0
    signed: bool = False
    """Whether it is a change, and so is shown with its sign."""
    doubt: Decimal = Decimal(0)
    """How far off it may be, for having been worked out from roughly rounded figures."""
    is_derived: bool = False
    """Whether it rests on a quarter that nobody printed, but that two longer periods leave over."""
    bases: frozenset[Basis] = frozenset()
    between: "tuple[Value, Value] | None" = None
    """For a growth or a change: the level now, and before."""

    @property
    def kind(self) -> str | None:
        return self.unit and kind_of(self.unit)

    @property
    def shown(self) -> str:
        text = show(self.amount, self.unit, self.scale, signed=self.signed)
        if len(self.steps) > 1 or not isinstance(self.steps[0], Printed):
            return text
        # As printed, it has no more places than the filing gave it.
        if self.kind == "ratio" and self.amount == round(self.amount, 1):
            return text.replace("0x", "x")
        return re.sub(r"\.0(?![0-9])", "", text) if self.kind == "percent" else text

    @property
    def working(self) -> str:
        if len(self.steps) == 1:
            return self.shown
        scales = {
            step.scale
            for step in self.steps
            if isinstance(step, Printed) and kind_of(step.unit) in ("money", "count")
        }
        steps = (
            step if isinstance(step, str) else _as_printed(step, len(scales) > 1)
            for step in self.steps
        )
        return f"{''.join(steps)} = {self.shown}"

    @property
    def rounding(self) -> Decimal:
        first = self.steps[0]
        return first.rounding if isinstance(first, Printed) and len(self.steps) == 1 else Decimal(0)

    def as_printed(self) -> "Value":
        """As one figure, without the arithmetic behind it."""
        return replace(
            self, steps=(Printed(self.amount, str(self.unit), self.scale),), binding=ATOM
        )

    def within(self, binding: int) -> tuple[str | Printed, ...]:
        return self.steps if self.binding >= binding else ("(", *self.steps, ")")


def combine(operator: str, left: Value, right: Value) -> Value:
    if operator in "+-":
        _drift(left, right, Decimal(0))
        left, right = alike(left, right)
        amount = left.amount + right.amount if operator == "+" else left.amount - right.amount
        unit = "points" if left.unit == right.unit == "percent" and operator == "-" else left.unit
        if left.kind == "percent":
            left, right = _as_shown(left), _as_shown(right)
        steps = (*left.steps, " + " if operator == "+" else " − ", *right.within(PRODUCT))
        return derived(amount, unit, steps, SUM, left, right)
    if operator == "*":
        steps = (*left.within(PRODUCT), " × ", *right.within(PRODUCT))
        factor, other = (left, right) if _is_factor(left, right) else (right, left)
        if not _is_factor(factor, other):
            raise Ambiguous(f"{left.shown} times {right.shown} has no meaning.")
        times = factor.amount / 100 if factor.kind == "percent" else factor.amount
        return derived(other.amount * times, other.unit, steps, PRODUCT, left, right)
    if right.amount == 0 or (right.amount < 0 and right.span):
        raise Ambiguous(f"A ratio to {right.shown} has no meaning.")
    unit = "ratio" if left.unit == right.unit else left.unit
    if left.kind == "money" and right.unit == "shares":
        unit = f"{left.unit}_per_share"
    elif left.kind == right.kind == "money" and left.unit != right.unit:
        raise Ambiguous(f"{left.shown} and {right.shown} are in different currencies.")
    steps = (*left.within(PRODUCT), " / ", *right.within(ATOM))
    return derived(left.amount / right.amount, unit, steps, PRODUCT, left, right)


def derived(
    amount: Decimal,
    unit: str | None,
    steps: tuple[str | Printed, ...],
    binding: int,
    *sources: Value,
    signed: bool = False,
) -> Value:
    dated = [source for source in sources if source.span] or list(sources)
    first = next((source for source in dated if source.span and source.span.quarters), dated[0])
    value = Value(amount, unit, steps, binding, first.span, first.end, first.scale, signed)
    bases = frozenset(basis for source in sources for basis in source.bases)
    return replace(value, bases=bases, is_derived=any(source.is_derived for source in sources))


def alike(left: Value, right: Value) -> tuple[Value, Value]:
    """Both in one unit, to be added or compared."""
    if drift := _drift(left, right, _SLIGHT):
        right = replace(right, doubt=right.doubt + drift * abs(right.amount))
    if left.span is None and right.span is not None:
        right, left = alike(right, left)
        return left, right
    if left.kind == "ratio" and right.kind == "percent":
        return _in(left, "percent", 100), right
    if left.kind == "percent" and right.kind == "ratio":
        return left, _in(right, "percent", 100)
    if right.unit is None:
        if left.kind == "percent" and 0 < abs(right.amount) < 1:
            raise Ambiguous(f"{right.shown} could be a fraction or a percentage. Write it with %.")
        if left.kind == "money" and 0 < abs(right.amount) * 10_000 < abs(left.amount):
            raise Ambiguous(f"{right.shown} has no scale. Write it like $500m or $5bn.")
        if (
            left.kind == "count"
            and right.amount
            and not _NEAR[0] < abs(left.amount / right.amount) < _NEAR[1]
        ):
            raise Ambiguous(f"{left.shown} and {right.shown} seem to be in different units.")
        return left, _in(right, left.unit, 1)
    if left.kind == "money" and right.span is None and _is_a_price(right, left):
        raise Ambiguous(f"{right.shown} looks like a price, and {left.shown} is a total.")
    if left.unit == f"{right.unit}_per_share" and right.span is None:
        return left, _in(right, left.unit, 1)
    is_alike = left.kind == right.kind and left.kind not in ("money", "per_share")
    if left.unit and left.unit != right.unit and not is_alike:
        raise Ambiguous(f"{left.shown} and {right.shown} are not in the same unit.")
    return left, right


def _drift(left: Value, right: Value, allowed: Decimal) -> Decimal:
    """How far a line was restated between two values. Raises Recast if more than is allowed.

    A growth rate or a margin can still be set beside one from before a recast.
    """
    most = Decimal(0)
    for one, other in product(left.bases, right.bases):
        if one.item == other.item and left.kind not in ("percent", "ratio"):
            most = max(most, abs(one.drift - other.drift))
            if most > allowed:
                raise Recast(
                    f"{capital(describe(one.item))} was restated between the reports that this "
                    "needs, so their periods cannot be added or compared.",
                    max(one.place, other.place),
                )
    return most


def _is_a_price(threshold: Value, total: Value) -> bool:
    return threshold.unit == total.unit and 1 < threshold.amount < 1000 < total.amount / 10_000


def _as_shown(value: Value) -> Value:
    return replace(
        value, steps=(value.shown.lstrip("+"),), binding=ATOM if value.amount >= 0 else SUM
    )


def _in(value: Value, unit: str | None, times: int) -> Value:
    amount = value.amount * times
    return derived(amount, unit, value.steps, value.binding, value, signed=value.signed)


def _is_factor(value: Value, other: Value) -> bool:
    is_plain = value.kind in (None, "ratio")
    return is_plain or (value.kind == "percent" and other.kind not in (None, "ratio"))


def _as_printed(printed: Printed, with_scale: bool) -> str:
    if kind_of(printed.unit) == "percent":
        return show(printed.value, printed.unit)
    size = printed.value.scaleb(-printed.scale).normalize()
    in_cents = size == round(size, 2) or size != round(size, 4)
    text = f"{size:,.2f}" if kind_of(printed.unit) == "per_share" and in_cents else f"{size:,f}"
    return text.replace("-", "−") + (SUFFIXES.get(printed.scale, "") if with_scale else "")
