"""Clauses with no number: "grows", "stays positive", "is flat to up", "accelerates"."""

from dataclasses import replace
from decimal import Decimal

from core.claims.grammar.limits import around, operator_of
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import Subject, of_measure
from core.claims.grammar.tokens import OF_PROFIT, Unread, kinds_of
from core.formulas.tree import Comparison, Node, Number
from core.vocabulary.names import words

# How far "flat" may move: percent for an amount, points for a margin.
_FLAT = {"percent": Decimal(1), "points": Decimal("0.25")}
_ROUGHLY_FLAT = {"percent": Decimal(2), "points": Decimal("0.5")}
_WIDE_RATIOS = (
    "margin",
    "gross_margin",
    "operating_margin",
    "ebitda_margin",
    "net_margin",
    "operating_ratio",
)
_OWN_STATES = ("net_cash", "net_debt")


def read_direction(statement: Statement) -> Node:
    slots, subject = statement.slots, statement.subject
    is_anecdote = slots.past and not (
        slots.period or slots.basis or subject.measure or statement.lean
    )
    if "of the decline" in slots.said or is_anecdote:
        raise Unread
    if slots.state in OF_PROFIT:
        return _profit(statement)
    if slots.state in ("positive", "negative"):
        of_growth = slots.growth or slots.basis or _is_never_negative(subject)
        figure = statement.growth() if of_growth else subject.node
        operator = ">" if slots.state == "positive" else "<"
        inclusive = "=" if slots.bound_kind in ("at_least", "at_most") else ""
        return statement.against_zero(operator + inclusive, figure)
    if slots.state:
        return _flat(statement)
    if slots.bound:
        if not (slots.basis and (relation := operator_of(slots, statement.good))):
            raise Unread
        return statement.against_zero(relation, _movement(statement))
    if slots.move_kind in ("accelerate", "slow") or (
        slots.growth and slots.move_kind not in ("", "grow")
    ):
        return statement.against_zero(">" if statement.sign > 0 else "<", statement.acceleration())
    if slots.growth or statement.sign:
        return statement.against_zero("<" if statement.sign < 0 else ">", _movement(statement))
    if subject.loss or subject.key in _OWN_STATES:
        return statement.against_zero(">", subject.node)
    if subject.measure and subject.measure.loss and "to" in kinds_of(slots.subject[:2]):
        # "Swings to an operating profit".
        return statement.against_zero(">", subject.node)
    if "hold" in slots.said and (slots.basis or subject.kind == "percent"):
        return statement.against_zero(">=" if statement.good > 0 else "<=", statement.growth())
    raise Unread


def _movement(statement: Statement) -> Node:
    """Growth, except where the base may well be negative and a difference still has a meaning."""
    subject = statement.subject
    may_be_loss = subject.kind == "rate" or (subject.measure and subject.measure.loss)
    is_vague = statement.slots.move_kind in ("better", "worse")
    return statement.change() if subject.loss or (is_vague and may_be_loss) else statement.growth()


def _profit(statement: Statement) -> Node:
    slots, subject = statement.slots, statement.subject
    if subject.measure is None:
        subject = of_measure("earnings", subject.name)
    is_profit = (
        subject.kind == "percent"
        or subject.key == "ebitda"
        or (subject.measure and subject.measure.loss)
    )
    if slots.growth or slots.basis or not is_profit:
        raise Unread
    short = slots.state == "unprofitable" or operator_of(slots, 1) == "<"
    operator = "<" if short else ">=" if slots.state == "breakeven" else ">"
    return Comparison(operator, subject.node, Number(Decimal(0)))


def _flat(statement: Statement) -> Node:
    slots, subject = statement.slots, statement.subject
    figure = statement.change() if subject.loss else statement.growth()
    open_side = {"flat_up": ">=", "stall": "<="}.get(slots.state or "")
    open_side = open_side or operator_of(slots, statement.good)
    if open_side or statement.sign:
        return statement.against_zero(open_side or (">=" if statement.sign > 0 else "<="), figure)
    is_rough = "about" in slots.said or slots.state == "steady"
    is_small = subject.kind in ("percent", "ratio") and subject.key not in _WIDE_RATIOS
    if is_small or (
        slots.state == "steady" and not (subject.measure or subject.name[:1].isupper())
    ):
        # A quarter of a point is nothing to a gross margin, and a great deal to a bank's.
        raise Unread
    unit = "points" if subject.kind == "percent" else "percent"
    zero, width = Number(Decimal(0), unit), (_ROUGHLY_FLAT if is_rough else _FLAT)[unit]
    if statement.is_falsifier and statement.lean and statement.lean.toward:
        # If standing still would prove the claim wrong, so would going backwards.
        way = statement.toward
        return Comparison(">=" if way > 0 else "<=", figure, replace(zero, value=-width * way))
    if statement.is_falsifier or not (slots.state == "steady" or "hold" in slots.said):
        return around(figure, zero, width)
    # Whoever says that a figure holds steady is not wrong if it gets better.
    return Comparison(
        ">=" if statement.good > 0 else "<=", figure, replace(zero, value=-width * statement.good)
    )


def _is_never_negative(subject: Subject) -> bool:
    """ "Revenue turns negative" can only be about its growth."""
    if subject.measure:
        return subject.key == "revenue"
    return not set(words(subject.name)) & {"net", "flow", "cash"}
