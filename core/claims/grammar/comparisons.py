"""One line against another: "Services outgrows Products", "FCF covers the dividend twice"."""

from dataclasses import replace

from core.claims.grammar.limits import Scale, limit, operator_of
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import Subject, of_measure
from core.claims.grammar.tokens import Unread
from core.formulas import tree
from core.formulas.tree import Arithmetic, Call, Comparison, Item, Node

_OF_GROWTH = {"faster": ">", "slower": "<", "as_fast": ">=", "no_faster": "<="}
_OF_LEVELS = {"covers": ">=", "covered": "<=", "exceeds": ">", "trails": "<"}


def read_race(statement: Statement, other: Subject | None) -> Node:
    slots = statement.slots
    if other is None or slots.state or statement.subject.loss or other.loss:
        raise Unread
    operator = (_OF_GROWTH | _OF_LEVELS).get(slots.race or "") or operator_of(slots, statement.good)
    by_size = slots.bound_kind in ("more", "less") and slots.race is None
    moves = slots.move_kind == "grow" or bool(slots.move and (by_size or slots.basis))
    # One line does better than another by growing faster, not by being larger.
    moves = moves or (
        slots.bound_kind in ("better_than", "worse_than") and statement.subject.kind != "percent"
    )
    of_growth = bool(slots.race in _OF_GROWTH or slots.growth or moves)
    if operator is None or (not of_growth and (slots.basis or "their growth" in slots.said)):
        raise Unread
    if statement.sign < 0 and not slots.growth and (slots.race in _OF_GROWTH or by_size):
        # What falls faster has the lower growth.
        operator = tree.MIRRORED[operator]
    one, another = _on_one_footing(statement.subject, other, of_growth)
    left, right = (_moved(statement, each) if of_growth else each.node for each in (one, another))
    if slots.amount is None:
        return Comparison(operator, left, right)
    if slots.race is None:
        raise Unread
    return _by_a_margin(statement, *((left, right) if operator[0] == ">" else (right, left)))


def _moved(statement: Statement, subject: Subject) -> Node:
    return subject.node if subject.kind == "rate" else statement.growth(subject.node)


def _on_one_footing(one: Subject, other: Subject, of_growth: bool) -> tuple[Subject, Subject]:
    """What is said of only one side, its measure or its segment, goes for both."""
    if not of_growth:
        one, other = one.in_total(), other.in_total()
    if other.node == Item(None, "interest"):
        other = of_measure("interest_expense")
    if one.measure and other.measure is None and (one.name or not other.name):
        other = of_measure(one.measure.key, other.name)
    elif other.measure and one.measure is None and other.name:
        one = of_measure(other.measure.key, one.name)
    elif one.measure and other.measure and one.name and not (other.name or other.whole):
        is_of_part = one.measure.statement == "income" and one.key != "total_expenses"
        other = other.named(one.name) if is_of_part and one.key != other.key else other
    elif one.key and one.key.endswith("_margin") and other.key == "margin":
        other = of_measure(one.key, other.name)
    if other.node in (one.node, Item(None, "")):
        raise Unread
    return one, other


def _by_a_margin(statement: Statement, larger: Node, smaller: Node) -> Node:
    slots = statement.slots
    if slots.unit == "ratio":
        return limit(Arithmetic("/", larger, smaller), slots, Scale(1, 1))
    gap = limit(larger, slots, Scale(1, 1))
    if not isinstance(gap, Comparison) or (
        slots.unit == "percent" and not isinstance(larger, Call)
    ):
        raise Unread
    return replace(gap, right=Arithmetic("+", smaller, gap.right))
