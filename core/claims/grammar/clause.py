"""One clause as a condition: which figure it is about, for what period, and what it says of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.claims.grammar.comparisons import read_race
from core.claims.grammar.directions import read_direction
from core.claims.grammar.quantities import read_quantity
from core.claims.grammar.slots import Slots, fill
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import (
    THE_WHOLE,
    Subject,
    of_measure,
    ratio_of,
    read_subject,
    share_of,
)
from core.claims.grammar.tokens import Token, Unread
from core.claims.grammar.topic import Topic, other_side, subject_of
from core.formulas import tree
from core.formulas.parser import MAX_STREAK
from core.formulas.tree import Call, Comparison, Item, Minus, Node, Number


@dataclass(frozen=True)
class Clause:
    test: Node
    topic: Topic
    cause: tuple[Token, ...]


def read_clause(tokens: Sequence[Token], claim: Topic | None, is_falsifier: bool) -> Clause:
    """`claim` is what the claim, or the clause before, was about. Raises Unread."""
    slots = fill(tokens)
    subject, lean = subject_of(slots, claim)
    statement = Statement(slots, _as_share(subject, slots), lean, is_falsifier)
    other = read_subject(slots.other) or (other_side(subject, claim) if slots.race else None)
    test = _predicate(statement, other)
    figure = tree.judged(test)
    length, period = _period(slots, figure, lean)
    toward = 0
    is_mirrored = subject.loss and not any(isinstance(node, Minus) for node in tree.walk(figure))
    if isinstance(test, Comparison) and not is_falsifier:
        toward = (1 if test.operator[0] == ">" else -1) * (-1 if is_mirrored else 1)
    topic = Topic(subject.itself(), figure, statement.basis, length, period, toward, other)
    test = _in_period(test, length, period, subject)
    if slots.streak is not None:
        if not 2 <= slots.streak <= MAX_STREAK:
            raise Unread
        test = Call("consecutive", (test,), str(slots.streak))
    return Clause(test, topic, tuple(slots.cause))


def _predicate(statement: Statement, other: Subject | None) -> Node:
    slots, subject = statement.slots, statement.subject
    if slots.race or other:
        test = read_race(statement, other)
    elif slots.amount and slots.amount.number:
        test = read_quantity(statement, slots.amount.number)
    else:
        test = read_direction(statement)
    if "no" in slots.said and not subject.is_implied and (subject.name or not subject.measure):
        # "No product exceeds 30%" is about every product, not about a line called Products.
        raise Unread
    return tree.negate(test) if slots.is_negated else test


def _as_share(subject: Subject, slots: Slots) -> Subject:
    """ "Under 6% of revenue", "below 2x EBITDA" and "mix" make a ratio of the subject."""
    whole = read_subject(slots.whole)
    if subject.key == "largest_customer":
        return subject
    if whole and slots.unit == "ratio":
        if subject.kind == "percent" and whole.kind != "percent":
            raise Unread
        return (
            subject
            if subject.kind == "ratio" and whole.key == "ebitda"
            else ratio_of(subject, whole)
        )
    if whole and subject.key == "fcf_conversion":
        return share_of(of_measure("free_cash_flow"), whole)
    if whole and subject.key == "payout_ratio":
        return share_of(of_measure("dividends_paid"), whole)
    if subject.kind == "percent":
        if whole and whole.node != Item("revenue"):
            raise Unread
        return subject
    if whole:
        return share_of(subject, whole)
    if "share" in slots.said and slots.unit in (None, "percent", "points"):
        if subject.measure and subject.measure.statement == "balance":
            raise Unread
        return share_of(subject, THE_WHOLE if subject.name else of_measure("revenue"))
    in_points = (slots.unit == "points" or "leverage" in slots.said) and not (
        slots.growth or slots.race
    )
    if in_points and subject.measure and subject.measure.rate:
        return of_measure(subject.measure.rate, subject.name)
    if in_points and subject.measure and subject.measure.cost:
        return share_of(subject, of_measure("revenue"))
    return subject


def _period(slots: Slots, figure: Node, lean: Topic | None) -> tuple[str | None, str | None]:
    """Its length or its name. "Grows 5% a year" names neither: it means y/y."""
    length = slots.length
    if length == "yearly":
        moves = any(
            isinstance(node, Call) and node.function in tree.MOVES for node in tree.walk(figure)
        )
        length = None if moves or slots.unit == "percent" else "year"
    if lean and not (length or slots.period):
        return lean.length, lean.period
    return length, slots.period


def _in_period(test: Node, length: str | None, period: str | None, subject: Subject) -> Node:
    is_balance = subject.measure is not None and subject.measure.statement == "balance"

    def place(node: Node) -> Node | None:
        if tree.is_condition(node):
            return None
        if isinstance(node, Number) or not (length or period):
            return node
        if period:
            return Call("during", (node,), period)
        if (
            is_balance
            and length == "ytd"
            and isinstance(node, Call)
            and node.function in tree.MOVES
        ):
            return replace(node, option="ytd")
        return Call(str(length), (node,))

    return tree.rewrite(test, place)
