"""How far back a formula looks: "3 years", "8 quarters", since "FY 2021", or "2 of 3" periods."""

import re

from core.formulas import tree
from core.formulas.periods import read_period
from core.formulas.tree import Basis, Call, Item, Node
from core.vocabulary.measures import MEASURES

EXTREMES = ("prior_high", "prior_low")
MAX_STREAK = 12
MAX_QUARTERS = 40


def quarters_in(window: str) -> int | None:
    """The length of "3 years" or "8 quarters". None for anything else, or past the limit."""
    found = re.fullmatch(r"([0-9]{1,2}) (quarter|year)s?", window)
    quarters = int(found[1]) * (4 if found[2] == "year" else 1) if found else 0
    return quarters if 2 <= quarters <= MAX_QUARTERS else None


def is_in_quarters(window: str) -> bool:
    """Whether it counts quarters, or is since one: then it is quarters that are compared."""
    since = read_period(window)
    return since.quarters == 1 if since else "quarter" in window


def times_in(option: str) -> tuple[int, int] | None:
    """In how many periods a condition must hold, and of how many: "2 of 3", or "3" for all."""
    found = re.fullmatch(r"(?:([0-9]{1,2}) of )?([0-9]{1,2})", option)
    needed, count = (int(found[1] or found[2]), int(found[2])) if found else (0, 0)
    return (needed, count) if 1 <= needed <= count and 2 <= count <= MAX_STREAK else None


def windows_in(node: Node) -> list[Call]:
    """Its calls that take a figure over several periods."""
    calls = (each for each in tree.walk(node) if isinstance(each, Call))
    return [c for c in calls if c.function in EXTREMES or (c.function == "average" and c.option)]


def is_acceleration(node: Node) -> bool:
    """Whether it sets a growth rate against the one before it, of a quarter or of a year."""
    if not (isinstance(node, Call) and node.option == Basis.QOQ):
        return False
    inner = node.arguments[0]
    is_rate = isinstance(inner, Item) and inner.measure and MEASURES[inner.measure].kind == "rate"
    return bool(is_rate) or tree.moves(inner)
