"""One line against another: "Services outgrows Products", "FCF covers the dividend twice"."""

from dataclasses import replace

from core.claims.grammar.limits import Scale, limit, operator_of
from core.claims.grammar.refusals import Unread
from core.claims.grammar.slots import Said
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import Subject, of_measure
from core.claims.grammar.tokens import HIGHER, LOWER, NOTHING, Kind
from core.formulas import tree
from core.formulas.tree import Arithmetic, Call, Comparison, Item, Node
from core.vocabulary.names import words

_OF_GROWTH = {Kind.FASTER: ">", Kind.SLOWER: "<", Kind.AS_FAST: ">=", Kind.NO_FASTER: "<="}
_OPERATORS = _OF_GROWTH | {Kind.COVERS: ">=", Kind.COVERED: "<="}
_OPERATORS |= dict.fromkeys(HIGHER, ">") | dict.fromkeys(LOWER, "<")


def read_comparison(it: Statement, other: Subject | None) -> Node:
    slots, word = it.slots, it.slots.comparison or it.slots.bound
    if other is None:
        raise Unread("is followed by nothing to compare with", word)
    if slots.state or it.subject.loss or other.loss:
        raise Unread("compares a loss or a state, and not two figures", word)
    of_growth = _is_of_growth(it)
    operator = _operator(it, of_growth)
    pair = (
        _of_two_companies(it, other, of_growth)
        if any(slots.companies)
        else _on_one_footing(it.subject, other, of_growth)
    )
    if pair[1].node in (pair[0].node, Item(None, "")):
        raise Unread("is compared with itself", it.subject.title)
    left, right = (
        it.growth(each.node) if of_growth and each.kind != "rate" else each.node for each in pair
    )
    if slots.amount is None:
        return Comparison(operator, left, right)
    return _by_a_margin(it, *((left, right) if operator[0] == ">" else (right, left)))


def _is_of_growth(it: Statement) -> bool:
    """Whether it is the two lines' growth that is compared, rather than their size."""
    slots = it.slots
    moves = slots.move_kind is Kind.GROW or (slots.move and (_is_by_size(it) or slots.basis))
    # One line does better than another by growing faster, not by being larger.
    by_merit = slots.bound_kind in (Kind.BETTER_THAN, Kind.WORSE_THAN)
    by_pace = (slots.comparison or NOTHING).kind in _OF_GROWTH
    return any((by_pace, slots.growth, moves, by_merit and it.subject.kind != "percent"))


def _is_by_size(it: Statement) -> bool:
    return it.slots.bound_kind in (Kind.MORE, Kind.LESS) and it.slots.comparison is None


def _operator(it: Statement, of_growth: bool) -> str:
    slots, kind = it.slots, (it.slots.comparison or NOTHING).kind
    operator = _OPERATORS.get(kind) or operator_of(slots, it.good)
    if operator is None or (not of_growth and (slots.basis or Said.THEIR_GROWTH in slots.said)):
        raise Unread("could compare the lines' sizes or their growth", *slots.tokens)
    # What falls faster has the lower growth.
    falls = it.sign < 0 and not slots.growth
    return (
        tree.MIRRORED[operator] if falls and (kind in _OF_GROWTH or _is_by_size(it)) else operator
    )


def _on_one_footing(one: Subject, other: Subject, of_growth: bool) -> tuple[Subject, Subject]:
    """What is said of only one side, its measure or its segment, goes for both."""
    if not of_growth:
        one, other = one.in_total(), other.in_total()
    other = other.as_a_base()
    if other.measure and one.measure is None and other.name:
        one = of_measure(other.measure.key, one.name)
    elif one.measure:
        other = _like(one, other)
    return _in_currency_of(other, one), _in_currency_of(one, other)


def _in_currency_of(other: Subject, side: Subject) -> Subject:
    """In "Europe outgrows Asia ex-FX", both are at constant currency."""
    lacks_it = "constantcurrency" in set(words(other.name)) - set(words(side.name))
    is_plain = isinstance(side.node, Item)
    return side.named(f"{side.name} ex-FX".strip()) if lacks_it and is_plain else side


def _of_two_companies(it: Statement, other: Subject, of_growth: bool) -> tuple[Subject, Subject]:
    """A company named alone is compared on the first side's figure."""
    one = it.subject
    if other.node == Item(None, "") or (one.is_company and other.measure):
        one = other = other if other.measure else one
    pair = zip(_on_one_footing(one, other, of_growth), it.slots.companies, strict=True)
    first, second = (replace(side, node=tree.of_company(side.node, t)) for side, t in pair)
    return first, second


def _like(one: Subject, other: Subject) -> Subject:
    """The other side, with the measure or the segment of the first where it names none."""
    key = str(one.key)
    if other.measure is None:
        return of_measure(key, other.name) if one.name or not other.name else other
    if one.name and not (other.name or other.whole):
        is_of_part = one.statement == "income" and key not in ("total_expenses", other.key)
        return other.named(one.name) if is_of_part else other
    return (
        of_measure(key, other.name) if key.endswith("_margin") and other.key == "margin" else other
    )


def _by_a_margin(it: Statement, larger: Node, smaller: Node) -> Node:
    slots = it.slots
    if slots.comparison and slots.unit == "ratio":
        return limit(Arithmetic("/", larger, smaller), slots, Scale(1, 1))
    gap = limit(larger, slots, Scale(1, 1)) if slots.comparison else None
    if not isinstance(gap, Comparison) or (
        slots.unit == "percent" and not isinstance(larger, Call)
    ):
        raise Unread(
            "is no gap that was understood. Write it like “by $1bn” or “by 300bps”", slots.amount
        )
    return replace(gap, right=Arithmetic("+", smaller, gap.right))
