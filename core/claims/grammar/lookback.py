"""Clauses that look back: "a five-year low", "above its 3-year average", "in 2 of the last 3"."""

from core.claims.grammar.limits import operator_of
from core.claims.grammar.refusals import Unread
from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.statement import Statement
from core.claims.grammar.tokens import Kind, Token, kinds_of
from core.formulas import tree
from core.formulas.periods import read_period
from core.formulas.tree import Call, Comparison, Node
from core.formulas.windows import MAX_QUARTERS, MAX_STREAK, quarters_in, times_in

_NOT_ALONE = "is tested only of one figure, with no amount or bound beside it"


def read_record(it: Statement, record: Token) -> Node:
    slots, way = it.slots, -1 if "low" in record.word else 1
    if slots.bound or slots.said.keys() & {Said.ABOUT, Said.BY} or it.sign == -way:
        raise Unread(_NOT_ALONE, record)
    is_bare = "high" not in record.word and way > 0
    if is_bare and it.subject.is_adverse:
        raise Unread("could be a high or a low. Write “record high” or “record low”", record)
    figure = _figure(it, record)
    earlier = Call("prior_high" if way > 0 else "prior_low", (figure,), _window(record))
    return Comparison(">=" if way > 0 else "<=", figure, earlier)


def read_against_average(it: Statement, average: Token) -> Node:
    operator = operator_of(it.slots, it.good)
    if operator is None or Said.ABOUT in it.slots.said:
        raise Unread("needs “above” or “below” before it", average)
    figure = _figure(it, average)
    return Comparison(operator, figure, Call("average", (figure,), _window(average)))


def averaged(test: Node, average: Token, slots: Slots) -> Node:
    """With each figure that is tested as its average."""
    if not (slots.amount or slots.state) or (
        slots.move and slots.move_kind is not Kind.GROW and not slots.bound
    ):
        raise Unread("needs a level to stay above or below", average)
    return tree.each_figure(test, lambda figure: Call("average", (figure,), _window(average)))


def repeated(test: Node, slots: Slots) -> Node:
    """In so many periods in a row, or in so many of the last few."""
    streak = slots.streak
    if streak is None or streak.number is None:
        return test
    count = str(streak.number.value)
    times = count if streak.high is None else f"{streak.high.value} of {count}"
    if times_in(times) is None:
        raise Unread(f"is not a run of 2 to {MAX_STREAK} periods", streak)
    if streak.high is None:
        return Call("consecutive", (test,), count)
    denial = slots.said.get(Said.NOT)
    if denial and denial.word in ("not", "never") and slots.is_perfect and times[:2] == "1 ":
        return Call("consecutive", (test,), count)
    if slots.is_negated or Said.ONLY in slots.said:
        raise Unread("could mean two things here. Write “in each of” or “in at least”", streak)
    return Call("occurs", (test,), times)


def _figure(it: Statement, word: Token) -> Node:
    """Its level, or its growth if that is named. Raises Unread if it could be either."""
    slots, lean = it.slots, it.lean
    if slots.amount or slots.state or slots.comparison or it.subject.loss:
        raise Unread(_NOT_ALONE, word)
    if slots.move_kind in (Kind.RISE, Kind.DECLINE):
        raise Unread("is of a change. Name the figure, or its growth", slots.move, word)
    if slots.growth:
        return it.growth()
    is_to = Kind.TO in kinds_of(slots.tokens)
    of_a_pace = slots.move_kind in (Kind.ACCELERATE, Kind.SLOW) or (
        slots.move_kind is Kind.GROW and not is_to
    )
    leans = it.subject.is_implied and lean and lean.figure != lean.subject.node
    if of_a_pace or leans or slots.basis:
        raise Unread("could be of the figure or of its growth. Name one", word)
    return it.subject.node


def _window(token: Token) -> str | None:
    window = token.meaning
    if window and not (quarters_in(window) or read_period(window)):
        raise Unread(f"is not a time of 2 quarters to {MAX_QUARTERS // 4} years", token)
    return window or None
