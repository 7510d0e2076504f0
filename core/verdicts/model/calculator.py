"""Works out a model's expressions over the numbers that it cites."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from core.errors import BadInput
from core.formulas import tree
from core.formulas.parser import parse
from core.verdicts.model.numbers import Kind, Number, stated_in, states

MOST_CALCULATIONS = 4
_LONGEST = 120
_CONSTANTS = (1, 2, 4, 100)
"""For a growth rate, an average of two, a year of quarters and a percentage."""
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_TYPED = str.maketrans({"−": "-", "×": "*", "÷": "/", ",": None, "$": None, "%": None})
_PRINTED = str.maketrans("-*", "−×")


@dataclass(frozen=True)
class Calculation:
    expression: str
    value: Decimal
    results: tuple[Number, ...]
    """The ways to state the value: in its operands' units or, for a quotient, as a percentage."""

    def working(self, said: Sequence[Number]) -> str:
        """The expression and its value, as a percentage if that is how it was `said`."""
        percentage = Number("", abs(self.value) * 100, Kind.PERCENT)
        if percentage in self.results and any(states(percentage, number) for number in said):
            shown = f"{self.value * 100:,.1f}%"
        else:
            shown = f"{self.value:,.{2 if abs(self.value) >= 1 else 4}f}".rstrip("0").rstrip(".")
        return f"{self.expression} = {shown}".translate(_PRINTED)


def calculate(expression: str, sources: Sequence[str]) -> Calculation:
    """Raises BadInput unless it is plain arithmetic, and `sources` state each operand."""
    if len(expression) > _LONGEST:
        raise BadInput("An expression is too long.")
    formula = parse(_typed(expression))
    nodes = list(tree.walk(formula))
    if not isinstance(formula, tree.Arithmetic):
        raise BadInput(f"`{expression}` calculates nothing.")
    try:
        value = _value(formula)
    except ArithmeticError:
        raise BadInput(f"`{expression}` has no value.") from None
    units = _units([node.value for node in nodes if isinstance(node, tree.Number)], sources)
    size = abs(value)
    results = [replace(unit, digits=size) for unit in units]
    operations = [node for node in nodes if isinstance(node, tree.Arithmetic)]
    if divisors := [node.right for node in operations if node.operator == "/"]:
        quotients = [Number("", size), Number("", size.to_integral_value())]
        is_a_percentage = tree.Number(Decimal(100)) in nodes
        quotients.append(Number("", size if is_a_percentage else size * 100, Kind.PERCENT))
        is_a_ratio = any(getattr(node, "value", None) not in _CONSTANTS for node in divisors)
        # One amount over another is in neither's unit.
        results = quotients if is_a_ratio else [*results, *quotients]
    written = re.sub(r"\s*([+*/]|(?<=[\d)])\s*-)\s*", r" \1 ", _typed(expression))
    grouped = re.sub(r"(?<![\d.])\d{4,}", lambda digits: f"{int(digits[0]):,}", written)
    return Calculation(" ".join(grouped.split()), value, tuple(results))


def _typed(expression: str) -> str:
    return expression.partition("=")[0].translate(_TYPED)


def _value(node: tree.Node) -> Decimal:
    if isinstance(node, tree.Number):
        return node.value
    if isinstance(node, tree.Minus):
        return -_value(node.operand)
    if isinstance(node, tree.Arithmetic):
        return Decimal(_OPERATIONS[node.operator](_value(node.left), _value(node.right)))
    raise BadInput("An expression may hold only numbers, + - * / and parentheses.")


def _units(operands: Sequence[Decimal], sources: Sequence[str]) -> list[Number]:
    """Each operand as a source states it. "$4.5 billion" may be written 4500, in millions."""
    known = [number for number in stated_in(sources) if number.kind is not Kind.DATE]
    known += [
        replace(number, digits=number.value.scaleb(-scale), scale=scale)
        for number in known
        for scale in (0, 3, 6, 9)
        if number.scale > 0 and number.value.scaleb(-scale) not in _CONSTANTS
    ]
    units: list[Number] = []
    for operand in map(abs, operands):
        found = [number for number in known if number.digits == operand]
        if not found and operand not in _CONSTANTS:
            raise BadInput(f"{operand} is in no cited passage.")
        units += found
    if not units:
        raise BadInput("An expression holds no number of a cited passage.")
    return units
