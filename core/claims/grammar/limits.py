"""An amount and the words around it, as limits on a figure."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from core.claims.grammar.refusals import Unread
from core.claims.grammar.rules import Rules
from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.tokens import HIGHER, LOWER, Kind, Token
from core.formulas.tree import Call, Comparison, Node, Number

_OPERATORS = {
    **dict.fromkeys(HIGHER, ">"),
    **dict.fromkeys(LOWER, "<"),
    **dict.fromkeys((Kind.AT_LEAST, Kind.OR_MORE), ">="),
    **dict.fromkeys((Kind.AT_MOST, Kind.OR_LESS), "<="),
}
# Where more is better, and where less is.
_BY_MERIT = {
    Kind.BETTER_THAN: (">", "<"),
    **dict.fromkeys((Kind.WORSE_THAN, Kind.BREACH), ("<", ">")),
    **dict.fromkeys((Kind.NO_WORSE, Kind.OR_BETTER), (">=", "<=")),
    **dict.fromkeys((Kind.NO_BETTER, Kind.OR_WORSE), ("<=", ">=")),
}
# "About" allows this share of the number either way, and for a growth rate at least a point.
_ABOUT = Decimal("0.05")
EITHER_WAY = "could be a floor or a ceiling. Write “at least” or “at most”"


@dataclass(frozen=True)
class Scale:
    good: int
    """1 if more of the figure is better, −1 if less."""
    toward: int
    """Whether a bare amount is a floor (1), a ceiling (−1), or cannot be told (0)."""
    is_growth: bool = False


@dataclass(frozen=True)
class Limit:
    figure: Node
    slots: Slots
    scale: Scale
    amount: Token
    low: Number
    high: Number
    """The same as `low` for a single number."""
    operator: str | None

    @property
    def is_band(self) -> bool:
        """A band such as "mid-teens" stops short of its top. A range includes it."""
        return self.amount.kind is Kind.BAND

    @property
    def is_open(self) -> bool:
        """Whether it has no top to speak of, as "double digits" has none."""
        return self.is_band and self.high.value >= 100

    def floor(self) -> Node:
        return Comparison(">=", self.figure, self.low)

    def ceiling(self) -> Node:
        return Comparison("<" if self.is_band else "<=", self.figure, self.high)


NUMBERS = Rules[Limit, Node]()
RANGES = Rules[Limit, Node]()


def limit(figure: Node, slots: Slots, scale: Scale) -> Node:
    """The condition that the clause's amount sets on the figure. Raises Unread."""
    amount = slots.amount
    assert amount is not None and amount.number is not None
    operator = operator_of(slots, scale.good)
    if slots.bound and slots.bound.word == "through":
        operator = ">" if scale.toward > 0 else "<"
    if operator is None and Said.ONLY in slots.said and scale.toward > 0 and not slots.past:
        raise Unread(EITHER_WAY, slots.said[Said.ONLY], amount)
    low, high = amount.number, amount.high or amount.number
    given = Limit(figure, slots, scale, amount, low, high, operator)
    return _found((RANGES if amount.high else NUMBERS).first(given), amount)


def _found(test: Node | None, amount: Token) -> Node:
    if test is None:
        raise Unread(EITHER_WAY, amount)
    return test


@NUMBERS.rule("GM stays above 40%", "gross_margin > 40%")
def bounded(it: Limit) -> Node | None:
    return Comparison(it.operator, it.figure, it.low) if it.operator else None


@NUMBERS.rule("GM around 40%", "between(gross_margin, 38%, 42%)")
def approximate(it: Limit) -> Node | None:
    if Said.ABOUT not in it.slots.said and it.slots.state_kind is not Kind.STEADY:
        return None
    least = Decimal(1 if it.scale.is_growth and it.low.unit == "percent" else 0)
    return around(it.figure, it.low, max(abs(it.low.value) * _ABOUT, least))


@NUMBERS.rule("Revenue was $3.2bn", "between(revenue, $3.15bn, $3.25bn)")
def reported(it: Limit) -> Node | None:
    digits = len(it.low.value.normalize().as_tuple().digits)
    is_precise = Said.IS in it.slots.said and it.amount.kind is Kind.AMOUNT and digits > 2
    if not (it.slots.past or is_precise) or Said.HOLD in it.slots.said:
        return None
    return around(it.figure, it.low, _rounding(it.amount, it.low.value))


@NUMBERS.rule("Capex reaches $5bn", None)
def cost_reached(it: Limit) -> Node | None:
    if (
        Said.REACH in it.slots.said
        and not it.slots.move
        and max(it.scale.good, it.scale.toward) < 0
    ):
        raise Unread(EITHER_WAY, it.slots.said[Said.REACH], it.amount)
    return None


@NUMBERS.rule("Revenue grows 10%", "growth(revenue) >= 10%")
def bare_number(it: Limit) -> Node | None:
    return None if not it.scale.toward else it.floor() if it.scale.toward > 0 else it.ceiling()


@RANGES.rule("Revenue grows at least mid-teens", "growth(revenue) >= 14%")
def bounded_at_its_bottom(it: Limit) -> Node | None:
    if it.operator == "<":
        return Comparison("<", it.figure, it.low)
    return it.floor() if it.operator == ">=" or (it.operator == ">" and it.is_open) else None


@RANGES.rule("Opex growth held to LSD", "growth(operating_expenses) < 4%")
def bounded_at_its_top(it: Limit) -> Node | None:
    if it.operator == ">":
        return Comparison(">=" if it.is_band else ">", it.figure, it.high)
    return it.ceiling() if it.operator else None


@RANGES.rule("GM holds in the mid-70s", "gross_margin >= 74%")
def band_is_a_floor(it: Limit) -> Node | None:
    return it.floor() if it.is_open or (it.is_band and it.scale.toward > 0) else None


@RANGES.rule("GM rises to 45-47%", "gross_margin >= 45%")
def moves_into_it(it: Limit) -> Node | None:
    if not (it.slots.move and Said.TO in it.slots.said and it.scale.toward):
        return None
    return it.floor() if it.scale.toward > 0 else it.ceiling()


@RANGES.rule("Opex grows LSD", "growth(operating_expenses) < 4%")
def band_is_a_ceiling(it: Limit) -> Node | None:
    has_a_good_side = it.scale.good > 0 or it.scale.is_growth or it.slots.move
    return it.ceiling() if it.is_band and it.scale.toward < 0 and has_a_good_side else None


@RANGES.rule("The tax rate stays in the mid-teens", "between(tax_rate, 14%, 17%)")
def both_ends_hold(it: Limit) -> Node | None:
    return Call("between", (it.figure, it.low, it.high))


def around(figure: Node, middle: Number, width: Decimal) -> Node:
    ends = (replace(middle, value=middle.value + side * width) for side in (-1, 1))
    return Call("between", (figure, *ends))


def operator_of(slots: Slots, good: int) -> str | None:
    """The clause's bound as an operator, given whether more of the figure is better."""
    if slots.bound is None or (slots.bound.word == "within" and slots.amount and slots.amount.high):
        return None
    return _OPERATORS.get(slots.bound.kind) or _BY_MERIT[slots.bound.kind][good < 0]


def _rounding(amount: Token, value: Decimal) -> Decimal:
    """Half of the last place that was typed: $3.2bn is anything from 3.15 to 3.25."""
    digits = re.search(r"[0-9][0-9,]*(?:\.([0-9]+))?", amount.text)
    typed = Decimal(digits[0].replace(",", "")) if digits else 0
    if not (digits and typed):
        raise Unread("is too rough to check as a reported figure", amount)
    return (abs(value) / typed).scaleb(-len(digits[1] or "")) / 2
