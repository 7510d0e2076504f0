"""A formula in plain words: what follows "Read as"."""

from core.formulas import prices, tree
from core.formulas.events import describe_event
from core.formulas.guidance import GUIDANCE, in_words
from core.formulas.periods import period_label
from core.formulas.tree import Arithmetic, Call, Comparison, Item, Logic, Minus, Node, Not, Number
from core.formulas.windows import quarters_in, windows_in
from core.text.display import show_threshold
from core.text.wording import capital
from core.vocabulary.measures import MEASURES

SYMBOLS = {">=": "≥", "<=": "≤", "!=": "≠", "-": "−", "*": "×"}
_LONGEST_TICKER = 5
_BASES = {None: "y/y", "qoq": "on the period before", "ytd": "since the year end"}
_WORDINGS = prices.WORDINGS | {
    "share": "{0} as a share of {1}",
    "excluding": "{0} excluding {option}",
    "quarter": "{0} in the quarter",
    "ytd": "{0} year to date",
    "year": "{0} for the year",
    "ttm": "{0} over the last twelve months",
    "year_ago": "{0} a year earlier",
    "previous": "{0} in the period before",
    "annualized": "{0} annualized",
    "average": "average {0}",
    "reading": "“{option}” (left to a reader)",
    "abs": "the size of {0}",
    "min": "the lower of {0} and {1}",
    "max": "the higher of {0} and {1}",
    "between": "{0} between {1} and {2}",
    "consecutive": "{0}, {option} periods in a row",
    "occurs": "{0}, in at least {option} latest periods",
}


def read_as(node: Node) -> str:
    return capital(describe(node))


def describe(node: Node) -> str:
    match node:
        case Number():
            return show_threshold(node.value, node.unit)
        case Item(company=str(ticker)):
            # A group's name is kept in capitals, as a ticker is.
            whose = ticker if len(ticker) <= _LONGEST_TICKER else ticker.lower().replace("_", " ")
            return f"{whose} {describe(tree.of_company(node, None))}"
        case Item(measure=None):
            return node.name
        case Item():
            name = MEASURES[str(node.measure)].name
            return f"{node.name} {name.removeprefix('the ')}" if node.name else name
        case Call() if node.function in GUIDANCE:
            return in_words(node.function, describe(node.arguments[0]), node.option)
        case Call():
            return describe_event(node) or _call(node)
        case Minus():
            return f"−{_within(node.operand, node)}"
        case Not():
            return f"not ({describe(node.operand)})"
        case Arithmetic() | Comparison() | Logic():
            right = _within(node.right, node, on_right=isinstance(node, Arithmetic))
            return f"{_within(node.left, node)} {SYMBOLS.get(node.operator, node.operator)} {right}"


def _call(node: Call) -> str:
    arguments = [
        f"({describe(each)})" if isinstance(each, Arithmetic) else describe(each)
        for each in node.arguments
    ]
    if node.function == "cagr":
        option = str(node.option)
        span = f"over {option} years" if option.isdecimal() else f"since {period_label(option)}"
        return f"{arguments[0]} growth a year {span}"
    if node in windows_in(node):
        return _window(node, arguments[0])
    if node.function == "during":
        return f"{arguments[0]} in {period_label(str(node.option))}"
    if node.function not in ("growth", "change"):
        return _WORDINGS[node.function].format(*arguments, option=node.option)
    since = _BASES.get(node.option) or f"on {period_label(str(node.option))}"
    basis = "q/q" if node.option == "qoq" else since
    inner = node.arguments[0]
    if isinstance(inner, Call) and inner.function == "growth":
        return f"change in {arguments[0]} {since}"
    if isinstance(inner, Item) and inner.measure and MEASURES[inner.measure].kind == "rate":
        return f"{arguments[0]} {node.function}"
    if isinstance(inner, Call) and inner.function == "share":
        return f"change {basis} in {arguments[0]}"
    if isinstance(inner, Item) and inner.measure and MEASURES[inner.measure].kind == "percent":
        return f"{arguments[0]} change {basis}"
    return f"{arguments[0]} {node.function} {basis}"


def _window(node: Call, figure: str) -> str:
    window = node.option or ""
    if node.function == "average":
        return f"average {figure} over {window}"
    word = "highest" if node.function == "prior_high" else "lowest"
    when = f"in {window}" if quarters_in(window) else f"since {period_label(window)}"
    return f"the {word} earlier {figure} {when if window else 'on record'}"


def _within(node: Node, parent: Node, on_right: bool = False) -> str:
    loose = tree.binding(node) < tree.binding(parent) + on_right
    return f"({describe(node)})" if loose else describe(node)
