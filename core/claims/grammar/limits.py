"""An amount and the words around it, as limits on a figure."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from core.claims.grammar.slots import Slots
from core.claims.grammar.tokens import Unread
from core.formulas.tree import Call, Comparison, Node, Number

_OPERATORS = {
    **dict.fromkeys(("above", "over", "more"), ">"),
    **dict.fromkeys(("below", "under", "less"), "<"),
    **dict.fromkeys(("at_least", "or_more"), ">="),
    **dict.fromkeys(("at_most", "or_less"), "<="),
}
_BY_MERIT = {
    "better_than": (">", "<"),
    "worse_than": ("<", ">"),
    "breach": ("<", ">"),
    "no_worse": (">=", "<="),
    "or_better": (">=", "<="),
    "no_better": ("<=", ">="),
    "or_worse": ("<=", ">="),
}
# "About" allows this share of the number either way, and for a growth rate at least a point.
_ABOUT = Decimal("0.05")


@dataclass(frozen=True)
class Scale:
    good: int
    """1 if more of the figure is better, −1 if less."""
    toward: int
    """Whether a bare amount is a floor (1), a ceiling (−1), or cannot be told (0)."""
    is_growth: bool = False


def limit(figure: Node, slots: Slots, scale: Scale) -> Node:
    amount = slots.amount
    assert amount is not None and amount.number is not None
    low, high = amount.number, amount.high
    operator = operator_of(slots, scale.good)
    if slots.bound and slots.bound.text.lower() == "through":
        operator = ">" if scale.toward > 0 else "<"
    if operator is None and "only" in slots.said and scale.toward > 0 and not slots.past:
        # "Grows only 5%" is no floor.
        raise Unread
    if high is None:
        if operator:
            return Comparison(operator, figure, low)
        if "about" in slots.said or slots.state == "steady":
            least = Decimal(1) if scale.is_growth and low.unit == "percent" else Decimal(0)
            return around(figure, low, max(abs(low.value) * _ABOUT, least))
        is_precise = (
            "is" in slots.said
            and amount.kind == "amount"
            and len(low.value.normalize().as_tuple().digits) > 2
        )
        if (slots.past or is_precise) and "hold" not in slots.said:
            return around(figure, low, _rounding(amount.text, low.value))
        if "reach" in slots.said and not slots.move and scale.good < 0 and scale.toward < 0:
            raise Unread
        if not scale.toward:
            raise Unread
        return Comparison(">=" if scale.toward > 0 else "<=", figure, low)
    is_band = amount.kind == "band"
    if operator in (">=", "<") or (operator == ">" and high.value >= 100 and is_band):
        return Comparison(">=" if operator == ">" else operator, figure, low)
    if operator:
        return Comparison({">": ">=", "<=": "<"}[operator] if is_band else operator, figure, high)
    is_open = high.value >= 100 and is_band
    if is_open or (is_band and scale.toward > 0):
        return Comparison(">=", figure, low)
    if slots.move and "to" in slots.said and scale.toward:
        return (
            Comparison(">=", figure, low)
            if scale.toward > 0
            else Comparison("<" if is_band else "<=", figure, high)
        )
    if is_band and scale.toward < 0 and (scale.good > 0 or scale.is_growth or slots.move):
        return Comparison("<", figure, high)
    return Call("between", (figure, low, high))


def around(figure: Node, middle: Number, width: Decimal) -> Node:
    ends = (replace(middle, value=middle.value + side * width) for side in (-1, 1))
    return Call("between", (figure, *ends))


def operator_of(slots: Slots, good: int) -> str | None:
    if slots.bound is None:
        return None
    kind = slots.bound.kind
    if slots.bound.text.lower() == "within" and slots.amount and slots.amount.high:
        return None
    return _OPERATORS.get(kind) or _BY_MERIT[kind][good < 0]


def _rounding(text: str, value: Decimal) -> Decimal:
    """Half of the last place that was typed: $3.2bn is anything from 3.15 to 3.25."""
    digits = re.search(r"[0-9][0-9,]*(?:\.([0-9]+))?", text)
    typed = Decimal(digits[0].replace(",", "")) if digits else 0
    if not (digits and typed):
        raise Unread
    return (abs(value) / typed).scaleb(-len(digits[1] or "")) / 2
