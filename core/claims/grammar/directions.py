"""Clauses with no number: "grows", "stays positive", "is flat to up", "accelerates"."""

from dataclasses import replace
from decimal import Decimal

from core.claims.grammar.lexicon import listed
from core.claims.grammar.limits import around, operator_of
from core.claims.grammar.refusals import Unread
from core.claims.grammar.rules import Rules
from core.claims.grammar.slots import Said
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import Subject, of_measure
from core.claims.grammar.tokens import OF_PROFIT, Kind, kinds_of
from core.formulas.periods import read_period
from core.formulas.tree import Comparison, Logic, Node, Number
from core.vocabulary.names import words

# How far "flat" may move: percent for an amount, points for a margin.
_FLAT = {"percent": Decimal(1), "points": Decimal("0.25")}
_ROUGHLY_FLAT = {"percent": Decimal(2), "points": Decimal("0.5")}
# A quarter of a point is nothing to these, and a great deal to a bank's margin.
_WIDE_RATIOS = {"margin", "gross_margin", "operating_margin", "ebitda_margin", "net_margin"}
_WIDE_RATIOS |= {"operating_ratio"}
_OPEN_SIDES = {Kind.FLAT_UP: ">=", Kind.STALL: "<="}

DIRECTIONS = Rules[Statement, Node]()


def read_direction(statement: Statement) -> Node:
    test = DIRECTIONS.first(statement)
    if test is None:
        raise Unread(
            "gives no threshold or direction for a figure",
            *statement.slots.tokens,
        )
    return test


@DIRECTIONS.rule("The sales decline narrows", None)
def decline_changes(it: Statement) -> Node | None:
    if word := it.slots.said.get(Said.OF_THE_DECLINE):
        raise Unread("needs an amount, as in “narrows to under 5%”", it.slots.move, word)
    return None


@DIRECTIONS.rule("Churn increased", None)
def anecdote(it: Statement) -> Node | None:
    slots = it.slots
    if slots.past and not (slots.period or slots.basis or it.subject.measure or it.lean):
        past = (token for token in slots.tokens if token.past)
        raise Unread("is in the past, and no period is named", *past)
    return None


@DIRECTIONS.rule("The dividend has risen every year since 2015", None)
def every_year_since(it: Statement) -> Node | None:
    if it.slots.length is Kind.YEARLY and read_period(it.slots.basis or ""):
        raise Unread("needs a count, as in “in each of the last five years”", it.slots.basis)
    return None


@DIRECTIONS.rule("Cloud turns profitable", 'earnings("Cloud") > 0')
def profit(it: Statement) -> Node | None:
    slots = it.slots
    if slots.state_kind not in OF_PROFIT:
        return None
    subject = it.subject if it.subject.measure else of_measure("earnings", it.subject.name)
    if slots.growth or slots.basis or not (subject.is_profit or subject.key == "ebitda"):
        raise Unread("is said of something that is no profit", slots.state)
    short = slots.state_kind is Kind.UNPROFITABLE or operator_of(slots, 1) == "<"
    operator = "<" if short else ">=" if slots.state_kind is Kind.BREAKEVEN else ">"
    return Comparison(operator, subject.node, Number(Decimal(0)))


@DIRECTIONS.rule("Revenue turns negative", "growth(revenue) < 0%")
def sign(it: Statement) -> Node | None:
    slots = it.slots
    if slots.state_kind not in (Kind.POSITIVE, Kind.NEGATIVE):
        return None
    of_growth = slots.growth or slots.basis or _is_never_negative(it.subject)
    operator = ">" if slots.state_kind is Kind.POSITIVE else "<"
    inclusive = "=" if slots.bound_kind in (Kind.AT_LEAST, Kind.AT_MOST) else ""
    return it.against_zero(operator + inclusive, it.growth() if of_growth else it.subject.node)


@DIRECTIONS.rule("GM is flat to up", "change(gross_margin) >= 0")
def flat_or_one_way(it: Statement) -> Node | None:
    if it.slots.state is None:
        return None
    side = _OPEN_SIDES.get(it.slots.state_kind) or operator_of(it.slots, it.good)
    side = side or {1: ">=", -1: "<="}.get(it.sign)
    return it.against_zero(side, it.change() if it.subject.loss else it.growth()) if side else None


@DIRECTIONS.rule("NIM is stable", None)
def flat_has_no_width(it: Statement) -> Node | None:
    subject = it.subject
    is_small = subject.kind in ("percent", "ratio") and subject.key not in _WIDE_RATIOS
    is_vague = it.slots.state_kind is Kind.STEADY and not (
        subject.measure or subject.name[:1].isupper()
    )
    if it.slots.state and (is_small or is_vague):
        raise Unread("does not say how far this figure may move. Give a range", it.slots.state)
    return None


@DIRECTIONS.rule("Revenue is flat", "growth(revenue) <= 1%", claim="Revenue grows")
def flat_falsifies(it: Statement) -> Node | None:
    """If standing still would prove the thesis wrong, so would going backwards."""
    # With no claim to go by, a flat cost may be feared as too much or as too little.
    is_hoped_up = it.good > 0 and not (it.lean or it.slots.is_negated)
    leans = it.is_falsifier and (is_hoped_up or (it.lean and it.lean.toward))
    return _no_worse_than_flat(it, it.toward) if it.slots.state and leans else None


@DIRECTIONS.rule("GM holds steady", "change(gross_margin) >= -50bps")
def steady(it: Statement) -> Node | None:
    """Whoever says that a figure holds steady is not wrong if it gets better."""
    holds = it.slots.state_kind is Kind.STEADY or Said.HOLD in it.slots.said
    return (
        _no_worse_than_flat(it, it.good)
        if it.slots.state and holds and not it.is_falsifier
        else None
    )


@DIRECTIONS.rule("Revenue is flat", "between(growth(revenue), -1%, 1%)")
def flat(it: Statement) -> Node | None:
    figure, width = _flatness(it)
    return around(figure, replace(width, value=Decimal(0)), width.value) if it.slots.state else None


@DIRECTIONS.rule("EPS is above last year's", "growth(eps) > 0%")
def against_an_earlier_period(it: Statement) -> Node | None:
    if it.slots.bound is None:
        return None
    operator = operator_of(it.slots, it.good)
    if not (it.slots.basis and operator):
        raise Unread("is followed by no amount, period or line", it.slots.bound)
    return it.against_zero(operator, _movement(it))


@DIRECTIONS.rule("Revenue growth accelerates", "change(growth(revenue), qoq) > 0")
def acceleration(it: Statement) -> Node | None:
    move = it.slots.move_kind
    growth_moves = it.slots.growth and it.slots.move and move is not Kind.GROW
    if move not in (Kind.ACCELERATE, Kind.SLOW) and not growth_moves:
        return None
    return it.against_zero(">" if it.sign > 0 else "<", it.acceleration())


@DIRECTIONS.rule("Net loss widens", "change(net_income) < 0 and net_income < 0")
def loss_widens(it: Statement) -> Node | None:
    """A profit that shrinks is not a loss that widens."""
    if not (it.subject.loss and it.sign > 0):
        return None
    return Logic("and", it.against_zero(">", it.change()), it.against_zero(">", it.subject.node))


@DIRECTIONS.rule("Inventory falls", "growth(inventory) < 0%")
def movement(it: Statement) -> Node | None:
    moves = it.slots.growth or it.sign
    return it.against_zero("<" if it.sign < 0 else ">", _movement(it)) if moves else None


@DIRECTIONS.rule("Swings to an operating profit", "operating_income > 0")
def name_is_the_state(it: Statement) -> Node | None:
    """As "a net loss" and "net cash" are."""
    subject = it.subject
    swings = subject.may_be_loss and Kind.TO in kinds_of(it.slots.subject[:2])
    is_state = subject.loss or subject.key in ("net_cash", "net_debt") or swings
    return it.against_zero(">", subject.node) if is_state else None


@DIRECTIONS.rule("Margins hold", "change(margin) >= 0")
def holds(it: Statement) -> Node | None:
    if Said.HOLD not in it.slots.said or not (it.slots.basis or it.subject.kind == "percent"):
        return None
    return it.against_zero(">=" if it.good > 0 else "<=", it.growth())


def _movement(it: Statement) -> Node:
    """Growth, except where the base may well be negative and a difference still has a meaning."""
    may_be_negative = it.subject.kind == "rate" or it.subject.may_be_loss
    is_vague = it.slots.move_kind in (Kind.BETTER, Kind.WORSE)
    return it.change() if it.subject.loss or (is_vague and may_be_negative) else it.growth()


def _flatness(it: Statement) -> tuple[Node, Number]:
    """The figure that is said to be flat, and how far it may move."""
    is_rough = Said.ABOUT in it.slots.said or it.slots.state_kind is Kind.STEADY
    unit = "points" if it.subject.kind == "percent" else "percent"
    width = Number((_ROUGHLY_FLAT if is_rough else _FLAT)[unit], unit)
    return it.change() if it.subject.loss else it.growth(), width


def _no_worse_than_flat(it: Statement, way: int) -> Node:
    figure, width = _flatness(it)
    return Comparison(">=" if way > 0 else "<=", figure, replace(width, value=-width.value * way))


def _is_never_negative(subject: Subject) -> bool:
    """Whether "turns negative" can only be about its growth."""
    if subject.measure:
        return subject.key == "revenue"
    return not set(words(subject.name)) & listed("signed")
