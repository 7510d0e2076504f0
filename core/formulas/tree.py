"""A formula as a tree, and the one way in which it is written out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from core.formulas.guidance import GUIDANCE
from core.text.display import plain
from core.text.units import SIGNS


class Basis(StrEnum):
    """What a period is compared with."""

    YOY = "yoy"
    QOQ = "qoq"
    YTD = "ytd"
    """A balance against the last year end."""


@dataclass(frozen=True)
class Number:
    value: Decimal
    unit: str | None = None
    """`percent`, `points`, `ratio` or a currency. Without one it takes the other side's."""


@dataclass(frozen=True)
class Item:
    """A standard measure, of the company or of a part of it. Without one, a printed label."""

    measure: str | None
    name: str = ""
    company: str | None = None
    """Its ticker, if it is not the company that the formula is tested on."""


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]
    option: str | None = None
    """A basis, a period's name, a part to leave out or a count, as the function requires."""


@dataclass(frozen=True)
class Arithmetic:
    operator: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Minus:
    operand: "Node"


@dataclass(frozen=True)
class Comparison:
    operator: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Logic:
    operator: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Not:
    operand: "Node"


Node = Number | Item | Call | Arithmetic | Minus | Comparison | Logic | Not

OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!=", "!=": "="}
MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "=", "!=": "!="}
MOVES = ("growth", "change")
PERIOD_FUNCTIONS = ("quarter", "ytd", "year", "ttm", "during")

_COUNTED = ("consecutive", "cagr", "for_days", "moving_average", "highest_close", "lowest_close")
_BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6}
_NOT, _COMPARISON, _MINUS, _ATOM = 3, 4, 7, 8
_MAGNITUDES = (("tn", 12), ("bn", 9), ("m", 6))


def is_condition(node: Node) -> bool:
    if isinstance(node, Call) and node.function in GUIDANCE:
        return GUIDANCE[node.function].is_condition
    if isinstance(node, Call):
        return node.function in ("between", "consecutive", "occurs", "for_days", "reading", "event")
    return isinstance(node, Comparison | Logic | Not)


def is_ratio(node: Node) -> bool:
    if isinstance(node, Call):
        return node.function == "share"
    return isinstance(node, Arithmetic) and node.operator == "/"


def moves(node: Node) -> bool:
    """Whether a growth or a change is any part of it."""
    return any(isinstance(each, Call) and each.function in MOVES for each in walk(node))


def conjuncts(condition: Node) -> list[Node]:
    """The conditions that "and" joins."""
    if isinstance(condition, Logic) and condition.operator == "and":
        return [*conjuncts(condition.left), *conjuncts(condition.right)]
    return [condition]


def each_figure(condition: Node, change: Callable[[Node], Node]) -> Node:
    """With each figure that it compares changed, and its thresholds as they were."""

    def figure(node: Node) -> Node | None:
        return None if is_condition(node) else node if isinstance(node, Number) else change(node)

    return rewrite(condition, figure)


def without(node: Node, function: str) -> Node:
    """With each outermost call of a function of one figure replaced by that figure."""
    return rewrite(
        node, lambda n: n.arguments[0] if isinstance(n, Call) and n.function == function else None
    )


def undated(node: Node) -> Node:
    """Without the `during` that ties its figures to a named period."""
    return without(node, "during")


def to_read(text: str) -> Node:
    """A condition that arithmetic cannot test. Beside "and" or "or", it may not need to."""
    return Call("reading", (), text)


def of_company(node: Node, ticker: str | None) -> Node:
    """With every item as that company's."""
    return rewrite(
        node, lambda one: replace(one, company=ticker) if isinstance(one, Item) else None
    )


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Call():
            return node.arguments
        case Arithmetic() | Comparison() | Logic():
            return node.left, node.right
        case Minus() | Not():
            return (node.operand,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def items(node: Node) -> list[Item]:
    return [found for found in walk(node) if isinstance(found, Item)]


def rewrite(node: Node, rule: Callable[[Node], Node | None]) -> Node:
    """Replace each outermost node for which `rule` gives another."""
    if (replacement := rule(node)) is not None:
        return replacement
    match node:
        case Call():
            return replace(node, arguments=tuple(rewrite(each, rule) for each in node.arguments))
        case Arithmetic() | Comparison() | Logic():
            return replace(node, left=rewrite(node.left, rule), right=rewrite(node.right, rule))
        case Minus() | Not():
            return replace(node, operand=rewrite(node.operand, rule))
    return node


def substitute(node: Node, old: Node, new: Node) -> Node:
    return rewrite(node, lambda found: new if found == old else None)


def negate(condition: Node) -> Node:
    if isinstance(condition, Comparison):
        return replace(condition, operator=OPPOSITE[condition.operator])
    return condition.operand if isinstance(condition, Not) else Not(condition)


def judged(condition: Node) -> Node:
    """The figure that a condition is about: the first side that is not a constant."""
    while is_condition(condition) and (sides := children(condition)):
        condition = next((side for side in sides if items(side)), sides[0])
    return condition


def binding(node: Node) -> int:
    """How tightly a node holds together when written: lower needs parentheses sooner."""
    match node:
        case Arithmetic() | Logic():
            return _BINDING[node.operator]
        case Comparison():
            return _COMPARISON
        case Not():
            return _NOT
        case Minus():
            return _MINUS
    return _ATOM


def write(node: Node) -> str:
    """The formula's text, which parses back to the same tree."""
    match node:
        case Number():
            return write_number(node)
        case Item(company=str(ticker)):
            return f"{write(replace(node, company=None))} of {_quoted(ticker)}"
        case Item(measure=None):
            return _quoted(node.name)
        case Item():
            return f"{node.measure}({_quoted(node.name)})" if node.name else f"{node.measure}"
        case Call(arguments=(), option=None):
            return node.function
        case Call():
            arguments = [write(argument) for argument in node.arguments]
            if node.option is not None:
                is_text = node.function == "reading" or (
                    not (node.option.isdecimal() and node.function in _COUNTED)
                    and node.option not in list(Basis)
                )
                arguments.append(_quoted(node.option) if is_text else node.option)
            return f"{node.function}({', '.join(arguments)})"
        case Minus():
            return f"-{_within(node.operand, _ATOM)}"
        case Not():
            return f"not {_within(node.operand, _NOT)}"
    level = binding(node)
    return f"{_within(node.left, level)} {node.operator} {_within(node.right, level + 1)}"


def write_number(number: Number) -> str:
    sign, size = "-" if number.value < 0 else "", abs(number.value)
    match number.unit:
        case "percent":
            return f"{sign}{plain(size)}%"
        case "points":
            return f"{sign}{plain(size * 100)}bps"
        case "ratio":
            return f"{sign}{plain(size)}x"
    suffix, power = next(
        ((s, p) for s, p in _MAGNITUDES if size >= 10**p and not size % 10 ** (p - 6)), ("", 0)
    )
    currency = SIGNS.get(number.unit, f"{number.unit.upper()} ") if number.unit else ""
    return f"{sign}{currency}{plain(size.scaleb(-power))}{suffix}"


def _within(node: Node, level: int) -> str:
    return f"({write(node)})" if binding(node) < level else write(node)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "'") + '"'
