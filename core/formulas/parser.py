"""The parser of the formula language. Nothing that a user writes is ever run as code."""

import re
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache

from core.errors import BadInput
from core.formulas import prices, tree
from core.formulas.amounts import AMOUNT, read_amount
from core.formulas.events import EVENTS, TRADERS, TRADES, event, names_an_event, scope_of
from core.formulas.guidance import GUIDANCE
from core.formulas.periods import read_period
from core.formulas.tree import Arithmetic, Basis, Call, Comparison, Item, Logic, Minus, Node, Number
from core.formulas.windows import EXTREMES, MAX_QUARTERS, MAX_STREAK, quarters_in, times_in
from core.vocabulary.measures import MEASURES, measure_called

# Far beyond any formula written by hand, and far short of Python's recursion limit.
MAX_TOKENS = 200
MAX_DEPTH = 25
# Twelve quarters in a row of growth in a trailing margin take about 200.
MAX_READS = 500

FUNCTIONS = {
    "growth": "growth(revenue) or growth(revenue, qoq)",
    "change": "change(gross_margin) or change(debt, ytd)",
    "cagr": 'cagr(revenue, 3) or cagr(revenue, "FY 2021")',
    "share": 'share(revenue("Services"), revenue)',
    "excluding": 'excluding(revenue, "China")',
    "quarter": "quarter(buybacks)",
    "ytd": "ytd(revenue)",
    "year": "year(revenue)",
    "ttm": "ttm(free_cash_flow)",
    "during": 'during(revenue, "Q2 2025")',
    "year_ago": "year_ago(revenue)",
    "previous": "previous(revenue)",
    "annualized": "annualized(revenue)",
    "average": 'average(equity) or average(gross_margin, "4 quarters")',
    "prior_high": 'prior_high(revenue) or prior_high(revenue, "FY 2021")',
    "prior_low": 'prior_low(gross_margin, "3 years")',
    "abs": "abs(change(gross_margin))",
    "min": "min(gross_margin, 50%)",
    "max": "max(capex, buybacks)",
    "between": "between(tax_rate, 14%, 17%)",
    "consecutive": "consecutive(growth(revenue) < 0%, 2)",
    "occurs": 'occurs(growth(revenue) < 0%, "2 of 3")',
}
"""Each function, with an example of its use."""

_RUNS = ("consecutive", "occurs")
_FIGURES_TAKEN = {"share": 2, "min": 2, "max": 2, "between": 3}
# At most, how often a function works out what is inside it. Nesting them multiplies.
_REPEATS = {"cagr": 6, "ttm": 4, "average": 2, "growth": 2, "change": 2, "excluding": 2}
_SPELLINGS = {
    "yoy": ("growth", None),
    "yoy_growth": ("growth", None),
    "growth_yoy": ("growth", None),
    "qoq": ("growth", "qoq"),
    "qoq_growth": ("growth", "qoq"),
    "growth_qoq": ("growth", "qoq"),
    "delta": ("change", None),
    "mix": ("share", None),
    "prior": ("year_ago", None),
    "prior_year": ("year_ago", None),
    "annual": ("year", None),
    "fy": ("year", None),
    "ltm": ("ttm", None),
    "annualised": ("annualized", None),
    "streak": ("consecutive", None),
}
_SYMBOLS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "==": "=", "≠": "!=", "<>": "!="}
_SYMBOLS |= {"−": "-", "–": "-", "×": "*", "÷": "/", "&&": "and", "||": "or", "!": "not"}
_TOKEN = re.compile(
    rf"""(?P<number>{AMOUNT})
    |(?P<text>["“”][^"“”]*["“”]|['‘][^'‘’"]*['’])
    |(?P<word>[yq]/[yq]\b|[a-z_][a-z0-9_]*)
    |(?P<symbol>[<>=!]=|=[<>]|<>|&&|\|\||[-+*/(),<>=≥≤≠−–×÷!])""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    position: int


@lru_cache(maxsize=1024)
def parse(text: str) -> Node:
    """A figure or a condition. Raises BadInput, with the position and a hint."""
    return _Parser(text).formula()


def parse_test(text: str) -> Node:
    """As `parse`, but the formula must be true or false, and be about a filing."""
    node = parse(text)
    if not tree.is_condition(node):
        raise BadInput(
            f"The formula `{text}` gives a figure, but a test must be true or false. "
            f"Compare it with something, as in `{tree.write(node)} > 0`."
        )
    if not (tree.items(node) or names_an_event(node) or prices.uses_prices(node)):
        raise BadInput(f"The formula `{text}` names no figure. Try `growth(revenue) >= 10%`.")
    if reads(node) > MAX_READS:
        raise BadInput(
            f"The formula `{_short(text)}` would read over {MAX_READS} figures. Put fewer of "
            "`ttm`, `average`, `growth` and `consecutive` inside one another."
        )
    return node


def reads(node: Node) -> int:
    """At most, how many figures are read to work a formula out."""
    inside = sum(map(reads, tree.children(node))) or 1
    if not isinstance(node, Call):
        return inside
    if node.function in (*_RUNS, "for_days"):
        return inside * int((node.option or "1").split()[-1])
    if node.function in EXTREMES or (node.function == "average" and node.option):
        return inside * (quarters_in(node.option or "") or MAX_QUARTERS)
    return inside * _REPEATS.get(node.function, 1)


def _short(text: str) -> str:
    return text if len(text) <= 120 else text[:119] + "…"


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = self._scan()
        self.place = 0
        self.depth = 0

    def formula(self) -> Node:
        node = self._logic("or")
        if self._next.kind != "end":
            hint = "Put an operator before it, or put a printed label in double quotes."
            raise self._error(f"`{self._next.text}` was not expected", hint)
        return node

    def _scan(self) -> list[_Token]:
        tokens: list[_Token] = []
        position = 0
        while position < len(self.text):
            if self.text[position].isspace():
                position += 1
                continue
            found = _TOKEN.match(self.text, position)
            if found is None:
                character = self.text[position]
                if character in "\"'“‘":
                    raise self._error("a quote is never closed", "Close it.", position)
                hint = "Numbers look like 10%, 300bps, $5bn or 2.5x; labels go in double quotes."
                raise self._error(f"`{character}` was not expected", hint, position)
            if len(tokens) == MAX_TOKENS:
                raise self._error("it is too long", "Split it into several claims.", position)
            kind, text = str(found.lastgroup), found.group()
            text = text if kind == "text" else _SYMBOLS.get(text, text.lower())
            tokens.append(_Token(kind, text, position))
            position = found.end()
        return [*tokens, _Token("end", "", len(self.text))]

    @property
    def _next(self) -> _Token:
        return self.tokens[self.place]

    def _take(self, *texts: str) -> str | None:
        if self._next.text not in texts:
            return None
        self.place += 1
        return self.tokens[self.place - 1].text

    def _error(self, problem: str, hint: str, position: int | None = None) -> BadInput:
        position = self._next.position if position is None else position
        shown = _short(self.text)
        return BadInput(f"In the formula `{shown}`, at character {position + 1}: {problem}. {hint}")

    def _condition(self, node: Node, position: int) -> Node:
        if not tree.is_condition(node):
            hint = f"Compare it with something, as in `{tree.write(node)} > 0`."
            raise self._error("a condition is needed, and this is a figure", hint, position)
        return node

    def _figure(self, node: Node, position: int) -> Node:
        if tree.is_condition(node):
            hint = "Join conditions with `and` or `or`."
            raise self._error("a figure is needed, and this is a condition", hint, position)
        return node

    def _logic(self, operator: str) -> Node:
        def operand() -> Node:
            return self._logic("and") if operator == "or" else self._negation()

        start, node = self._next.position, operand()
        while self._take(operator):
            position = self._next.position
            right = self._condition(operand(), position)
            node = Logic(operator, self._condition(node, start), right)
        return node

    def _negation(self) -> Node:
        if self._take("not"):
            position = self._next.position
            return tree.Not(self._condition(self._negation(), position))
        return self._comparison()

    def _comparison(self) -> Node:
        start, left = self._next.position, self._arithmetic("+", "-")
        chain: Node | None = None
        while operator := self._take(*tree.OPPOSITE):
            position = self._next.position
            right = self._figure(self._arithmetic("+", "-"), position)
            link = Comparison(operator, self._figure(left, start), right)
            chain, left = link if chain is None else Logic("and", chain, link), right
        return chain or left

    def _arithmetic(self, *operators: str) -> Node:
        def operand() -> Node:
            return self._arithmetic("*", "/") if "+" in operators else self._signed()

        start, node = self._next.position, operand()
        while operator := self._take(*operators):
            position = self._next.position
            node = Arithmetic(
                operator, self._figure(node, start), self._figure(operand(), position)
            )
        return node

    def _signed(self) -> Node:
        sign = self._take("-", "+")
        if sign is None:
            node = self._atom()
            return tree.of_company(node, self._name().upper()) if self._take("of") else node
        position = self._next.position
        node = self._figure(self._signed(), position)
        if sign == "+":
            return node
        return Number(-node.value, node.unit) if isinstance(node, Number) else Minus(node)

    def _atom(self) -> Node:
        token = self._next
        if token.kind == "number":
            self.place += 1
            return read_amount(token.text)
        if token.kind == "text":
            return Item(None, self._name())
        if token.kind == "word" and token.text not in ("and", "or", "not"):
            self.place += 1
            return self._named(token)
        if self._take("("):
            node = self._nested()
            self._close()
            return node
        problem = f"`{token.text}` was not expected" if token.text else "a figure is missing"
        raise self._error(problem, 'A whole test looks like `gross_margin("Services") < 70%`.')

    def _nested(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self._error("it is nested too deeply", "Use fewer parentheses.")
        node = self._logic("or")
        self.depth -= 1
        return node

    def _close(self, hint: str = "Close each parenthesis.") -> None:
        if not self._take(")"):
            raise self._error("`)` was expected", hint)

    def _name(self) -> str:
        name = " ".join(self._next.text[1:-1].split())
        if self._next.kind != "text" or not name:
            hint = 'Write it as the filing prints it, as in `revenue("Services")`.'
            raise self._error("a name in double quotes was expected", hint)
        self.place += 1
        return name

    def _named(self, token: _Token) -> Node:
        function, option = _SPELLINGS.get(token.text, (token.text, None))
        if function == "reading" and self._take("("):
            node = tree.to_read(self._name())
            self._close()
            return node
        if function in ("event", *TRADES) and self._take("("):
            return self._event() if function == "event" else self._trades(function)
        if function in GUIDANCE and self._take("("):
            return self._of_a_guide(function)
        if function in prices.WORDINGS:
            return self._of_prices(function)
        if function in FUNCTIONS:
            return self._call(function, option)
        stem = token.text.removesuffix("_growth")
        measure = measure_called(stem)
        if measure is None and token.text != "line":
            close = get_close_matches(token.text, [*MEASURES, *FUNCTIONS, *prices.WORDINGS], n=1)
            guess = f"Did you mean `{close[0]}`? " if close else ""
            hint = f'{guess}A label printed in the filing goes in double quotes: "Net sales".'
            raise self._error(f"`{token.text}` is no measure or function", hint, token.position)
        names: list[str] = []
        if self._take("(") and not self._take(")"):
            names.append(self._name())
            while self._take(","):
                names.append(self._name())
            self._close()
        if measure is None and not names:
            raise self._error("a label is missing", 'Write it as in `line("Backlog")`.')
        item = Item(measure.key if measure else None, " ".join(names))
        return item if stem == token.text else Call("growth", (item,))

    def _trades(self, function: str) -> Node:
        position, scope = self._next.position, self._name().lower()
        if scope_of(scope) is None:
            hint = (
                f'Write "anyone in 90 days", with up to 365 days and one of {", ".join(TRADERS)}.'
            )
            raise self._error(f"“{scope}” does not say whose trades, or when", hint, position)
        self._close()
        return Call(function, (), scope)

    def _event(self) -> Node:
        position, kind = self._next.position, re.sub(r"[ -]", "_", self._name().lower())
        if kind not in EVENTS:
            raise self._error(f"“{kind}” is no event", f"Use one of {', '.join(EVENTS)}.", position)
        self._close()
        return event(kind)

    def _of_prices(self, function: str) -> Node:
        if function in prices.NAMED:
            return Call(function, ())
        hint = f"Write it as in `{prices.EXAMPLES[function]}`."
        if not self._take("("):
            raise self._error(f"`(` was expected after `{function}`", hint)
        arguments, count, position = [], None, self._next.position
        if "{0}" in prices.WORDINGS[function]:
            check = self._condition if function == "for_days" else self._figure
            arguments.append(check(self._nested(), position))
        if most := prices.LONGEST.get(function):
            is_next = not arguments or self._take(",")
            count = is_next and self._take(*map(str, range(1, most + 1)))
            if not count:
                raise self._error(f"a count from 1 to {most} was expected", hint)
        self._close(hint)
        return Call(function, tuple(arguments), count or None)

    def _call(self, function: str, option: str | None) -> Node:
        hint = f"Write it as in `{FUNCTIONS[function]}`."
        if not self._take("("):
            raise self._error(f"`(` was expected after `{function}`", hint)
        check = self._condition if function in _RUNS else self._figure
        arguments: list[Node] = []
        for count in range(_FIGURES_TAKEN.get(function, 1)):
            if function == "share" and count and self._next.text == ")":
                arguments.append(Item("revenue"))
                break
            if count and not self._take(","):
                raise self._error(f"`{function}` needs another figure", hint)
            position = self._next.position
            arguments.append(check(self._nested(), position))
        if function in ("during", "excluding", "cagr", *_RUNS):
            if not self._take(","):
                raise self._error(f"`{function}` needs a second part", hint)
            option = self._option(function, hint)
        elif function in ("growth", "change") and self._take(","):
            option = self._basis(hint)
        elif function in ("average", *EXTREMES) and self._take(","):
            option = self._window(function, hint)
        self._close(hint)
        return Call(function, tuple(arguments), option)

    def _of_a_guide(self, function: str) -> Node:
        hint, position = f"Write it as in `{GUIDANCE[function].example}`.", self._next.position
        figure = self._figure(self._nested(), position)
        option = self._name().lower() if self._take(",") else None
        if len(tree.items(figure)) != 1 or option not in (None, *GUIDANCE[function].options):
            raise self._error(f"`{function}` does not take that", hint, position)
        self._close(hint)
        return Call(function, (figure,), option)

    def _option(self, function: str, hint: str) -> str:
        token = self._next
        if function == "consecutive" or (function == "cagr" and token.kind == "number"):
            if not (token.text.isdecimal() and 2 <= Decimal(token.text) <= MAX_STREAK):
                raise self._error(f"a count from 2 to {MAX_STREAK} was expected", hint)
            self.place += 1
            return str(int(token.text))
        name = self._name()
        if function == "occurs" and times_in(name) is None:
            raise self._error(f"“{name}” is no count of up to {MAX_STREAK}", hint, token.position)
        if function in ("during", "cagr") and read_period(name) is None:
            hint = 'Periods look like "Q2", "Q2 2025", "H1 2025", "9M 2025" or "FY 2025".'
            raise self._error(f"“{name}” is no period", hint, token.position)
        return name

    def _window(self, function: str, hint: str) -> str:
        position = self._next.position
        name = self._name() if self._next.kind == "text" else ""
        if not (quarters_in(name) or (function in EXTREMES and read_period(name))):
            problem = f"a time of 2 quarters to {MAX_QUARTERS // 4} years was expected, in quotes"
            raise self._error(problem, hint, position)
        return name

    def _basis(self, hint: str) -> str | None:
        word = self._next.text.strip("\"'“”‘’").lower().replace("/", "o")
        if self._next.kind == "text" and read_period(self._next.text[1:-1]):
            return self._name()
        if word not in list(Basis):
            raise self._error('`yoy`, `qoq`, `ytd` or a period like "FY 2024" was expected', hint)
        self.place += 1
        return None if word == Basis.YOY else word
