"""One clause as a condition: which figure it is about, for what period, and what it says of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.claims.grammar.comparisons import read_comparison
from core.claims.grammar.directions import read_direction
from core.claims.grammar.filling import fill
from core.claims.grammar.lookback import averaged, read_against_average, read_record, repeated
from core.claims.grammar.quantities import read_quantity
from core.claims.grammar.ratios import as_ratio
from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.statement import Statement
from core.claims.grammar.subjects import Subject, read_subject
from core.claims.grammar.tokens import Kind, Token
from core.claims.grammar.topic import Topic, other_side, subject_of
from core.formulas import tree
from core.formulas.tree import Call, Comparison, Minus, Node
from core.formulas.windows import is_acceleration

_NO_GOOD_END = {"tax_rate", "capex", "capex_intensity", "inventory", "employees", "payout_ratio"}
_NO_GOOD_END |= {"fcf_payout", "research_and_development", "rnd_intensity", "working_capital"}


@dataclass(frozen=True)
class Clause:
    test: Node
    topic: Topic
    cause: tuple[Token, ...]


def read_clause(tokens: Sequence[Token], claim: Topic | None, is_falsifier: bool) -> Clause:
    """`claim` is what the claim, or the clause before, was about. Raises Unread."""
    slots = fill(tokens)
    if is_falsifier and slots.amount:
        slots.past = False  # "If sales fell 5%" sets a threshold, and reports no exact figure.
    subject, lean = subject_of(slots, claim)
    statement = Statement(slots, as_ratio(subject, slots), lean, is_falsifier)
    other = read_subject(slots.other) or (other_side(subject, claim) if slots.comparison else None)
    test = _predicate(statement, other)
    figure = tree.judged(test)
    length, period = _period(slots, figure, lean)
    toward = 0 if is_falsifier else _side_of(test, subject)
    topic = Topic(
        subject.itself(),
        figure,
        statement.basis,
        length,
        period,
        toward,
        other,
        _good_end(statement, figure),
    )
    test = _in_period(test, length, period, subject)
    if length == "ttm" and slots.streak and slots.streak.meaning == Kind.QUARTER:
        test = _in_period(test, "quarter", None, subject)
    return Clause(repeated(test, slots), topic, tuple(slots.cause))


def _predicate(statement: Statement, other: Subject | None) -> Node:
    slots, subject = statement.slots, statement.subject
    if slots.comparison or other:
        if slots.window:
            raise Unread("is of one figure, and here there are two", slots.window)
        test = read_comparison(statement, other)
    else:
        test = _of_one_figure(statement)
        test = tree.of_company(test, slots.companies[0]) if slots.companies[0] else test
    if Said.NO in slots.said and not subject.is_implied and (subject.name or not subject.measure):
        # "No product exceeds 30%" is about every product, not about a line called Products.
        raise Unread(Obstacle.SEVERAL, slots.said[Said.NO], subject.name)
    return tree.negate(test) if slots.is_negated else test


def _of_one_figure(statement: Statement) -> Node:
    slots, window = statement.slots, statement.slots.window
    if window and window.kind is Kind.RECORD:
        return read_record(statement, window)
    if window and Said.THAN_AVERAGE in slots.said:
        return read_against_average(statement, window)
    test = read_quantity(statement) if slots.amount else read_direction(statement)
    return averaged(test, window, slots) if window else test


def _side_of(test: Node, subject: Subject) -> int:
    """1 if the test sets a floor on the subject as it was named, −1 a ceiling, and else 0."""
    if not isinstance(test, Comparison):
        return 0
    is_negated = _is_negated(tree.judged(test))
    return (1 if test.operator[0] == ">" else -1) * (-1 if subject.loss and not is_negated else 1)


def _good_end(statement: Statement, figure: Node) -> int:
    subject, amount = statement.subject, statement.slots.amount
    is_a_mix = tree.is_ratio(figure) and not subject.is_adverse
    is_unknown = subject.measure is None and not (tree.moves(figure) or subject.is_adverse)
    # "Falls about 5%" is a range too, and whoever fears that fears worse.
    is_feared = statement.is_falsifier and statement.sign == -statement.good
    is_a_range = is_feared or (amount is not None and amount.high is not None)
    if not is_a_range or is_a_mix or is_unknown or subject.key in _NO_GOOD_END:
        return 0
    return 1 if subject.loss and not _is_negated(figure) else statement.good


def _is_negated(figure: Node) -> bool:
    return any(isinstance(node, Minus) for node in tree.walk(figure))


def _period(slots: Slots, figure: Node, lean: Topic | None) -> tuple[str | None, str | None]:
    """Its length or its name. "Grows 5% a year" names neither: it means y/y."""
    length = slots.length.value if slots.length else None
    if slots.length is Kind.YEARLY:
        length = None if tree.moves(figure) or slots.unit == "percent" else "year"
    if slots.basis == "qoq" and is_acceleration(figure) and not (length or slots.period):
        length = "quarter"
    if lean and not (length or slots.period):
        return lean.length, lean.period
    return length, slots.period


def _in_period(test: Node, length: str | None, period: str | None, subject: Subject) -> Node:
    """With each of its figures taken for the named period, or for a period of that length."""
    since_year_end = subject.statement == "balance" and length == "ytd"

    def place(node: Node) -> Node:
        if period:
            return Call("during", (node,), period)
        if since_year_end and isinstance(node, Call) and node.function in tree.MOVES:
            return replace(node, option="ytd")
        return Call(length, (node,)) if length else node

    return tree.each_figure(test, place)
