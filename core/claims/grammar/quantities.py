"""Clauses with a number, which is either where the subject is or how far it moves."""

from dataclasses import replace
from decimal import Decimal

from core.claims.grammar.limits import EITHER_WAY, Scale, around, limit
from core.claims.grammar.refusals import Unread
from core.claims.grammar.rules import Rules
from core.claims.grammar.slots import Said
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import of_measure, share_of
from core.claims.grammar.tokens import Kind
from core.formulas import tree
from core.formulas.tree import Call, Comparison, Item, Minus, Node, Number
from core.vocabulary.names import NAMES, words

# No margin moves by this many points, so a larger number after a verb of motion is a level.
_LARGEST_MOVE = 8
_CROSSINGS = ((Kind.FALL, Kind.BELOW), (Kind.FALL, Kind.UNDER), (Kind.UP, Kind.ABOVE))

QUANTITIES = Rules[Statement, Node]()
IS_A_MOVE = Rules[Statement, bool]()
"""Whether the number is how far the subject moves, rather than where it is."""


def read_quantity(it: Statement) -> Node:
    if found := QUANTITIES.first(it):
        return found
    found = limit(_level(it), it.slots, Scale(it.good, it.sign or it.toward))
    return _mirrored(found) if it.subject.loss and it.number.value > 0 else found


@QUANTITIES.rule("Revenue is flat ±2%", "between(growth(revenue), -2%, 2%)")
def give_or_take(it: Statement) -> Node | None:
    slots = it.slots
    if Said.GIVE_OR_TAKE not in slots.said:
        return None
    if slots.state_kind not in (Kind.FLAT, Kind.STEADY) or slots.move or slots.bound:
        raise Unread("is read only after “flat”. Write a range", slots.said[Said.GIVE_OR_TAKE])
    return around(it.growth(), replace(it.number, value=Decimal(0)), it.number.value)


@QUANTITIES.rule("Revenue is flat at 5%", None)
def state_and_number(it: Statement) -> Node | None:
    slots = it.slots
    agrees = slots.state_kind in (Kind.POSITIVE, Kind.STEADY, Kind.PROFITABLE) and not slots.move
    if slots.state and not agrees:
        raise Unread(f"says something else than “{it.amount.text}”", slots.state)
    return None


@QUANTITIES.rule("GM never hits 40%", None)
def never_reached(it: Statement) -> Node | None:
    """It may be said from above or from below."""
    is_bare = not (it.slots.move or it.slots.bound or it.is_falsifier)
    if is_bare and it.slots.is_negated and it.toward < 0:
        raise Unread(EITHER_WAY, it.amount)
    return None


@QUANTITIES.rule("Revenue growth slows to below 8%", "growth(revenue) < 8%")
def of_the_growth_rate(it: Statement) -> Node | None:
    slots, move = it.slots, it.slots.move_kind
    is_noun = slots.growth and move not in (Kind.RISE, Kind.DECLINE)
    return _of_growth(it) if is_noun or move in (Kind.ACCELERATE, Kind.SLOW) else None


@QUANTITIES.rule("Revenue falls less than 3%", "growth(revenue) > -3%")
def of_the_move(it: Statement) -> Node | None:
    return _of_move(it) if IS_A_MOVE.first(it) else None


@IS_A_MOVE.rule("Margin compression below 60%", "margin < 60%")
def level_after_a_noun(it: Statement) -> bool | None:
    slots = it.slots
    if slots.move_kind not in (Kind.RISE, Kind.DECLINE) or Said.OF_THE_DECLINE in slots.said:
        return None
    crosses = slots.bound_kind is (Kind.ABOVE if it.sign > 0 else Kind.BELOW)
    is_a_size = slots.unit == "points" or (slots.unit == "percent" and it.subject.kind != "percent")
    is_level = (crosses and not is_a_size) or (_is_large(it) and slots.unit == "percent")
    return False if (is_level or Said.TO in slots.said) and Said.BY not in slots.said else None


@IS_A_MOVE.rule("GM rises by 2%", "change(gross_margin) >= 200bps")
def by_or_to(it: Statement) -> bool | None:
    slots = it.slots
    if slots.move_kind in (Kind.RISE, Kind.DECLINE) or (slots.move and Said.BY in slots.said):
        return True
    return False if Said.TO in slots.said else None


@IS_A_MOVE.rule("GM expands 100bps", "change(gross_margin) >= 100bps")
def points(it: Statement) -> bool | None:
    slots = it.slots
    crosses = (slots.move_kind, slots.bound_kind) in _CROSSINGS
    moves = not crosses and bool(slots.move or slots.is_signed or slots.basis)
    return moves if slots.unit == "points" else None


@IS_A_MOVE.rule("Cloud grows past 30% of revenue", 'share("Cloud", revenue) > 30%')
def part_of_a_whole(it: Statement) -> bool | None:
    return False if it.slots.whole else None


@IS_A_MOVE.rule("Rev +10%", "growth(revenue) >= 10%")
def shorthand(it: Statement) -> bool | None:
    """With no verb, a sign or "y/y" makes a move. A margin of −3% is a level."""
    slots, kind = it.slots, it.subject.kind
    if slots.move:
        return None
    signs = (slots.basis, slots.is_signed and slots.unit == "percent")
    if kind == "percent":
        signs = (None, bool(slots.basis) and slots.is_signed)
    return kind != "rate" and any((slots.is_signed and it.number.value > 0, *signs))


@IS_A_MOVE.rule("Revenue grows above 10%", "growth(revenue) > 10%")
def grows_in_percent(it: Statement) -> bool | None:
    is_amount = it.subject.kind not in ("percent", "ratio")
    return (
        True
        if is_amount and (it.slots.move_kind, it.slots.unit) == (Kind.GROW, "percent")
        else None
    )


@IS_A_MOVE.rule("GM falls below 40%", "gross_margin < 40%")
def crosses_a_level(it: Statement) -> bool | None:
    return False if it.slots.bound_kind in (Kind.ABOVE, Kind.BELOW, Kind.BREACH) else None


@IS_A_MOVE.rule("Revenue up over $1bn", "change(revenue) > $1bn")
def over_or_under(it: Statement) -> bool | None:
    """These serve for both: "up over $1bn" is a move, and "rises over $50bn" a level."""
    slots = it.slots
    if (slots.bound_kind, it.sign) not in ((Kind.OVER, 1), (Kind.UNDER, -1)):
        return None
    if it.subject.kind != "percent" and slots.unit == "percent":
        return slots.move_kind is not Kind.FALL
    is_bare = slots.basis or (slots.move and slots.move.word in ("up", "down"))
    return bool(is_bare) and not _is_large(it)


@IS_A_MOVE.rule("GM rises more than 40%", None)
def any_other_move(it: Statement) -> bool | None:
    if _is_large(it):
        raise Unread("could be a level or a change. Write “to” or “by”", it.amount)
    return True


def _is_large(it: Statement) -> bool:
    return it.subject.kind == "percent" and abs(it.number.value) >= _LARGEST_MOVE


def _of_growth(it: Statement) -> Node:
    slots = it.slots
    if slots.unit == "points" and slots.move:
        return _size(it, it.acceleration(), it.sign)
    if slots.unit not in ("percent", "points", None):
        return _size(it, it.change(), 1)
    if slots.move and Said.BY in slots.said:
        raise Unread("could be points or a share of the rate. Write it in bps", "by", it.amount)
    return limit(it.growth(), slots, Scale(it.good, it.sign or it.toward, is_growth=True))


def _of_move(it: Statement) -> Node:
    subject, bound = it.subject, it.slots.bound
    # "-10%" and "-10%+" are falls of that size, where "above -10%" is a limit on the growth.
    is_fall = it.number.value < 0 and (bound is None or bound.word in ("+", "plus", "or more"))
    sign = it.sign or -is_fall
    if it.slots.unit == "ratio" and subject.kind != "ratio":
        raise Unread("is a multiple. Write the growth in percent", it.amount)
    if it.slots.unit != "percent" or subject.kind == "percent":
        return _change(it, sign)
    node = Minus(subject.node) if subject.loss else subject.node
    return _size(it, it.growth(None if subject.kind == "rate" else node), sign)


def _change(it: Statement, sign: int) -> Node:
    found = _size(it, it.change(), sign)
    return _mirrored(found) if it.subject.loss else found


def _size(it: Statement, figure: Node, sign: int) -> Node:
    """A fall is bounded by its size, so "more than" is further down."""
    way, number = -1 if sign < 0 else 1, it.number
    if it.subject.kind == "percent" and number.unit == "percent" and not it.amount.high:
        number = replace(number, unit="points")
    number = number if way > 0 else replace(number, value=abs(number.value))
    slots = replace(it.slots, amount=replace(it.amount, number=number))
    found = limit(figure, slots, Scale(it.good * way, _side_of_size(it, way), is_growth=True))
    return found if way > 0 else _mirrored(found)


def _side_of_size(it: Statement, way: int) -> int:
    """Whether a bare size is a floor or a ceiling. "Opex grows 5%" could be either."""
    if it.slots.is_negated and it.sign:
        return 1  # "Fails to grow 10%" denies a move of that size, whoever hopes for it.
    is_clear = it.is_falsifier or it.good == way or it.amount.kind is Kind.BAND
    return it.toward * way if is_clear else 0


def _level(it: Statement) -> Node:
    """The figure that a level is of. An amount of money is never a percentage."""
    subject, lean = it.subject, it.lean
    if it.slots.unit not in ("percent", "points") or subject.kind in ("percent", "rate", "ratio"):
        return subject.node
    if lean and lean.figure != lean.subject.node:
        return lean.figure
    if it.slots.basis or set(words(subject.name)) & NAMES.qualifiers - {"adjusted", "core"}:
        return it.growth()
    return _as_percentage(it)


def _as_percentage(it: Statement) -> Node:
    subject = it.subject
    if subject.measure is None:
        return subject.node
    if subject.measure.rate:
        return Item(subject.measure.rate, subject.name)
    if subject.measure.cost and subject.is_adverse:
        return share_of(subject, of_measure("revenue")).node
    raise Unread(
        f"is a percentage, and {subject.measure.name} is not. Add “growth” or “of …”", it.amount
    )


def _mirrored(test: Node) -> Node:
    """The same limits on the figure's negative."""

    def negative(node: Node) -> Node:
        return replace(node, value=0 - node.value) if isinstance(node, Number) else node

    if isinstance(test, Comparison):
        return Comparison(tree.MIRRORED[test.operator], test.left, negative(test.right))
    figure, low, high = tree.children(test)
    return Call("between", (figure, negative(high), negative(low)))
