"""Clauses with a number, which is either where the subject is or how far it moves."""

from dataclasses import replace
from decimal import Decimal

from core.claims.grammar.limits import Scale, around, limit
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import of_measure, share_of
from core.claims.grammar.tokens import Unread
from core.formulas import tree
from core.formulas.tree import Call, Comparison, Item, Minus, Node, Number
from core.vocabulary.names import NAMES, words

# No margin moves by this many points, so a larger number after a verb of motion is a level.
_LARGEST_MOVE = 8
_OF_LEVELS = ("above", "below", "breach")


def read_quantity(statement: Statement, number: Number) -> Node:
    slots, subject, move = statement.slots, statement.subject, statement.slots.move_kind
    if "give_or_take" in slots.said:
        if slots.state not in ("flat", "steady") or move or slots.bound:
            raise Unread
        return around(statement.growth(), replace(number, value=Decimal(0)), number.value)
    if slots.state and (move or slots.state not in ("positive", "steady", "profitable")):
        raise Unread
    is_bare = not (move or slots.bound or statement.is_falsifier)
    if is_bare and slots.is_negated and statement.toward < 0:
        # "Margin never hits 40%" may be said from above or from below.
        raise Unread
    if move in ("accelerate", "slow") or (slots.growth and move not in ("rise", "decline")):
        return _of_growth(statement, number)
    if _is_size(statement, number):
        return _of_move(statement, number)
    found = limit(
        _level(statement), slots, Scale(statement.good, statement.sign or statement.toward)
    )
    return _mirrored(found) if subject.loss and number.value > 0 else found


def _of_growth(statement: Statement, number: Number) -> Node:
    """The growth rate is the subject: "growth slows to below 8%"."""
    slots = statement.slots
    if number.unit == "points" and slots.move:
        return _size(statement, statement.acceleration(), statement.sign)
    if number.unit not in ("percent", "points", None):
        return _size(statement, statement.change(), 1)
    if slots.move and "by" in slots.said:
        raise Unread
    scale = Scale(statement.good, statement.sign or statement.toward, is_growth=True)
    return limit(statement.growth(), slots, scale)


def _of_move(statement: Statement, number: Number) -> Node:
    subject = statement.subject
    # "-10%" and "-10%+" are falls of that size, where "above -10%" is a limit on the growth.
    bound = statement.slots.bound
    is_fall = number.value < 0 and (bound is None or bound.word in ("+", "plus", "or more"))
    sign = statement.sign or -is_fall
    if number.unit == "ratio" and subject.kind != "ratio":
        raise Unread
    if number.unit != "percent" or subject.kind == "percent":
        found = _size(statement, statement.change(), sign)
        return _mirrored(found) if subject.loss else found
    node = Minus(subject.node) if subject.loss else subject.node
    return _size(statement, statement.growth(None if subject.kind == "rate" else node), sign)


def _size(statement: Statement, figure: Node, sign: int) -> Node:
    """A fall is bounded by its size, so "more than" is further down."""
    slots, way = statement.slots, -1 if sign < 0 else 1
    assert slots.amount and slots.amount.number
    number = slots.amount.number
    if statement.subject.kind == "percent" and number.unit == "percent" and not slots.amount.high:
        number = replace(number, unit="points")
    amount = replace(
        slots.amount, number=number if way > 0 else replace(number, value=abs(number.value))
    )
    # "Opex grows 5%" and "Humira falls 30%" could each be a floor or a ceiling.
    is_clear = statement.is_falsifier or statement.good == way or amount.kind == "band"
    toward = statement.toward * way if is_clear else 0
    if slots.is_negated and statement.sign:
        # "Fails to grow 10%" denies a move of that size, whoever hopes for it.
        toward = 1
    scale = Scale(statement.good * way, toward, is_growth=True)
    found = limit(figure, replace(slots, amount=amount), scale)
    return found if way > 0 else _mirrored(found)


def _is_size(statement: Statement, number: Number) -> bool:
    """Whether the number is how far the subject moves, rather than where it is."""
    slots, kind = statement.slots, statement.subject.kind
    move, bound = slots.move_kind, slots.bound_kind
    if move in ("rise", "decline") or (move and "by" in slots.said):
        return True
    if "to" in slots.said:
        return False
    if number.unit == "points":
        crosses = (move, bound) in (("fall", "below"), ("fall", "under"), ("up", "above"))
        return not crosses and bool(move or slots.is_signed or slots.basis)
    if slots.whole:
        return False
    if not move:
        return _is_shorthand_for_move(statement, number)
    if number.unit == "percent" and kind not in ("percent", "ratio") and move == "grow":
        return True
    if bound in _OF_LEVELS:
        return False
    # "Over" and "under" serve for both: "up over $1bn" is a move, "rises over $50bn" a level.
    is_bare = bool(slots.basis) or (
        slots.move is not None and slots.move.text.lower() in ("up", "down")
    )
    is_large = kind == "percent" and abs(number.value) >= _LARGEST_MOVE
    if (bound, statement.sign) in (("over", 1), ("under", -1)):
        if kind == "percent" or number.unit != "percent":
            return is_bare and not is_large
        return move != "fall"
    if is_large:
        raise Unread
    return True


def _is_shorthand_for_move(statement: Statement, number: Number) -> bool:
    """As in "Rev +10%" and "EPS >5% y/y". A margin of −3% is a level."""
    slots, kind = statement.slots, statement.subject.kind
    if kind == "rate":
        return False
    is_plus = slots.is_signed and number.value > 0
    if kind == "percent":
        return is_plus or bool(slots.basis and slots.is_signed)
    return is_plus or bool(slots.basis) or (slots.is_signed and number.unit == "percent")


def _level(statement: Statement) -> Node:
    """The figure that a level is of. An amount of money is never a percentage."""
    subject, lean = statement.subject, statement.lean
    if statement.slots.unit not in ("percent", "points") or subject.kind in (
        "percent",
        "rate",
        "ratio",
    ):
        return subject.node
    if lean and lean.figure != lean.subject.node:
        return lean.figure
    if statement.slots.basis or set(words(subject.name)) & NAMES.qualifiers - {"adjusted", "core"}:
        return statement.growth()
    if subject.measure is None:
        return subject.node
    if subject.measure.rate:
        return Item(subject.measure.rate, subject.name)
    if subject.measure.cost and subject.is_adverse:
        return share_of(subject, of_measure("revenue")).node
    raise Unread


def _mirrored(test: Node) -> Node:
    """The same limits on the figure's negative."""

    def negative(node: Node) -> Node:
        return replace(node, value=0 - node.value) if isinstance(node, Number) else node

    if isinstance(test, Comparison):
        return Comparison(tree.MIRRORED[test.operator], test.left, negative(test.right))
    figure, low, high = tree.children(test)
    return Call("between", (figure, negative(high), negative(low)))
