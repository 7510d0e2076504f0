"""A test as a person picks it from menus, for a line that could not be read."""

import re
from dataclasses import replace
from enum import StrEnum

from core.errors import BadInput
from core.formulas import tree
from core.formulas.amounts import AMOUNT, read_amount
from core.formulas.parser import parse
from core.formulas.tree import Call, Comparison, Minus, Node
from core.formulas.windows import MAX_STREAK
from core.record import Record
from core.vocabulary.measures import MEASURES


class Side(StrEnum):
    BELOW = "below"
    AT_MOST = "at_most"
    AT_LEAST = "at_least"
    ABOVE = "above"


class Period(StrEnum):
    LATEST = "latest"
    QUARTER = "quarter"
    YEAR = "year"
    TRAILING_YEAR = "trailing_year"


_OPERATORS = {Side.BELOW: "<", Side.AT_MOST: "<=", Side.AT_LEAST: ">=", Side.ABOVE: ">"}
_FUNCTIONS = {Period.QUARTER: "quarter", Period.YEAR: "year", Period.TRAILING_YEAR: "ttm"}
_SIGNED = re.compile(rf"([-−–+]?)\s*({AMOUNT})", re.IGNORECASE)


class BadPick(BadInput):
    """`part` is the field of the pick that has to change."""

    def __init__(self, part: str, message: str) -> None:
        super().__init__(message)
        self.part = part


class Pick(Record):
    """It is true while a claim holds, and when a falsifier or a trigger is met."""

    measure: str
    """As a formula names it: `revenue("Services")`."""
    growth: bool = False
    """Its change on the year, in place of its level."""
    side: Side
    threshold: str
    """As typed: "6%", "-200bps", "$1.2bn"."""
    period: Period = Period.LATEST
    in_a_row: int = 1

    @property
    def formula(self) -> str:
        """Raises BadPick."""
        if not 1 <= self.in_a_row <= MAX_STREAK:
            raise BadPick("in_a_row", f"Choose from 1 to {MAX_STREAK} periods in a row.")
        test: Node = Comparison(_OPERATORS[self.side], self._figure(), self._threshold())
        if self.in_a_row > 1:
            test = Call("consecutive", (test,), str(self.in_a_row))
        return tree.write(test)

    def _figure(self) -> Node:
        try:
            figure = parse(self.measure)
        except BadInput as error:
            raise BadPick("measure", str(error)) from None
        if tree.is_condition(figure) or not tree.items(figure):
            raise BadPick("measure", "Name one measure, such as revenue or gross_margin.")
        if self.growth:
            measure = MEASURES.get(getattr(figure, "measure", None) or "")
            is_a_share = tree.is_ratio(figure) or (measure and measure.kind == "percent")
            figure = Call("change" if is_a_share else "growth", (figure,))
        return Call(_FUNCTIONS[self.period], (figure,)) if self.period in _FUNCTIONS else figure

    def _threshold(self) -> Node:
        found = _SIGNED.fullmatch(self.threshold.strip())
        if found is None:
            raise BadPick("threshold", "Write one number, such as 6%, -200bps, $1.2bn or 2.5x.")
        number = read_amount(found[2])
        if self.growth and number.unit is None:
            number = replace(number, unit="percent")
        return Minus(number) if found[1] not in ("", "+") else number
