"""Reads a line about the share price as a formula.

The phrases of the market ("the 200-day", "P/E") are taken out first. What is left must be only the
stock's name and the grammar's own amounts, bounds and moves.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.claims.companies import Company
from core.claims.framing import unframed
from core.claims.grammar.limits import Scale, limit, operator_of
from core.claims.grammar.refusals import Unread
from core.claims.grammar.slots import Slots
from core.claims.grammar.tidy import tidy
from core.claims.grammar.tokens import BOUNDS, Kind, Token, kinds_of
from core.claims.reader import tokens_of
from core.formulas import tree
from core.formulas.prices import LONGEST, PRICE
from core.formulas.tree import Arithmetic, Call, Comparison, Item, Node
from core.text.numbers import CARDINAL, read_number

_COUNT = rf"(?:{CARDINAL}|[0-9]{{1,3}})"
_ROW = r"(?:straight|consecutive|successive)"
_DAYS = re.compile(
    rf"(?i)\b(?:(?:for|on) (?:at least )?"
    rf"|(?={_COUNT} (?:{_ROW}|\w+ (?:in a row|running|straight))))"
    rf"({_COUNT})\+? (?:{_ROW} )?(?:trading |daily )?(days|sessions|closes)"
    r"(?: in a row| running| straight)?\b"
)
_PENCE = re.compile(r"(?<=[0-9]) ?(?:p|pence|GBp|GBX)\b")
_TRAILING = r"(?:(?:trailing|ttm|ltm|gaap) )*"
_OVER = r"(?: ?/ ?|[ -]to[ -])"
_MULTIPLES = {
    "pe": rf"p ?/ ?e|pe|price{_OVER}earnings",
    "ps": rf"p ?/ ?s|price{_OVER}sales",
    "pb": rf"p ?/ ?b|price{_OVER}book",
    "ev_to_ebitda": rf"(?:ev|enterprise value){_OVER}{_TRAILING}ebitda",
    "fcf_yield": r"(?:fcf|free[ -]cash[ -]flow) yield",
    "dividend_yield": r"div(?:idend)? yield",
    "market_cap": r"(?:market|mkt) cap(?:itali[sz]ation)?",
    "enterprise_value": r"enterprise value",
    "drawdown": r"(?:max(?:imum)? )?drawdown",
}
_NAMED = "|".join(f"(?P<{name}>{said})" for name, said in _MULTIPLES.items())
_MULTIPLE = re.compile(
    rf"(?i)\b{_TRAILING}(?:{_NAMED})(?: ratio| multiple)?\b(?: \(?(?:trailing|ttm|ltm)\b\)?)?"
)
# "30x earnings" is a multiple of the price only if the stock is named: debt is "3x EBITDA" too.
_TIMES = re.compile(
    rf"(?i)(?:(?<=[0-9][x×])|(?<= times)) {_TRAILING}"
    r"(?:(?P<pe>earnings|eps)|(?P<ps>sales|revenues?)"
    r"|(?P<pb>book(?: value)?)|(?P<ev_to_ebitda>ebitda))\b"
)
_REFERENCE = re.compile(
    r"(?i)\b(?:(?P<days>[0-9]{1,3})[ -]?(?:(?:day|d)\b(?:[ -](?:simple )?(?:moving )?"
    r"(?:average|avg|s?ma|line)\b)?|d?s?ma\b)"
    r"|(?:new |fresh )?(?:(?P<weeks>[0-9]{1,3})[ -]?(?:weeks?|wk|w)|(?:1|one)[ -]year|12[ -]month)"
    r"[ -](?:closing )?(?P<end>high|peak|low)s?\b"
    r"|(?:(?:my|our) |(?<=from )|(?<=below )|(?<=above ))(?:the )?(?:(?P<entry_level>entry"
    r"|cost basis|(?<=[yr] )cost|purchase(?= price))|(?P<stop_level>stop(?:[ -]loss)?)"
    r"|(?P<exit_level>exit))(?: price| level| point)?\b"
    r"|(?P<peak>highs?|peak)\b(?![ -]\w))"
)
_OF_A_GUIDE = (
    r"(?:(?:the|its|their|management['’]?s?|company['’]?s?|own|midpoint|of|full[ -]year|fiscal"
    r"|adj\w*|non-gaap|gaap|core|eps|earnings|(?:fy ?)?(?:20)?[0-9]{2}(?![0-9x×.])|for)\b ?)*"
)
_GUIDE = re.compile(
    rf"(?i)(?:(?<=[0-9][x×] )|(?<= times )|\b(?:based )?on ){_OF_A_GUIDE}guid\w+ ?{_OF_A_GUIDE}"
)
_STOP = re.compile(r"(?i)^(?:hard )?stop(?:[ -]loss| out)?:?(?: at| of)? (?=\W?[0-9])")
_ACTION = re.compile(
    r"(?i)^(?:sell|exit|trim|stop(?:[ -]loss| out)?|take (?:some )?profits?|lighten(?: up)?|get out"
    r"|reduce|add|buy(?: more)?) (?=(?:below|under|above|over|on)\b)"
)
_STOCK = re.compile(r"company|stock|shares?|price|clos(?:es?|ing)|trad(?:es?|ing)")
_SILENT = {Kind.FILLER, Kind.HOLD, Kind.IN, Kind.OF, Kind.BY, Kind.STOP, Kind.COLON, Kind.BETWEEN}
_SILENT_WORDS = ("daily", "crosses", "a share", "per share", "/share", "/sh")
_WAYS = dict.fromkeys((Kind.FALL, Kind.DOWN, Kind.DECLINE), -1)
_WAYS |= dict.fromkeys((Kind.UP, Kind.RISE, Kind.GROW), 1)
_SIDES = {Kind.BELOW: -1, Kind.UNDER: -1, Kind.BREACH: -1, Kind.ABOVE: 1, Kind.OVER: 1}
_AMOUNTS = {Kind.AMOUNT, Kind.RANGE}
_KNOWN = {*_AMOUNTS, *BOUNDS, *_WAYS, Kind.TO, Kind.REACH, Kind.NOT}
_DEAREST_SHARE = 1_000_000
_A_YEAR = "52"
_HIGH = Call("highest_close", (), _A_YEAR)


@dataclass(frozen=True)
class _Clause:
    tokens: list[Token]
    """Its amounts, bounds and moves, in order."""
    is_falsifier: bool

    def first(self, kinds: "set[Kind] | frozenset[Kind]") -> Token | None:
        return next((token for token in self.tokens if token.kind in kinds), None)

    @property
    def way(self) -> int:
        return next((_WAYS[token.kind] for token in self.tokens if token.kind in _WAYS), 0)

    @property
    def slots(self) -> Slots:
        return Slots(self.tokens, amount=self.first(_AMOUNTS), bound=self.first(BOUNDS))

    @property
    def is_simple(self) -> bool:
        """Whether it has at most one amount and one bound."""
        return all(sum(t.kind in kinds for t in self.tokens) < 2 for kinds in (_AMOUNTS, BOUNDS))


def read_price(
    text: str, companies: Sequence[Company], *, is_falsifier: bool, is_implied: bool = False
) -> Node | None:
    """None unless all of it is a test of the share price. `is_implied`: the stock needs no naming.

    Raises Unread if it is one, but could be meant in two ways.
    """
    try:
        text = _PENCE.sub("", tidy(unframed(text, is_falsifier)))
    except Unread:
        return None
    text = _ACTION.sub("stock ", _STOP.sub("stock falls to ", text)) if is_falsifier else text
    text = re.sub(r"(?i)\bholds (?=(?:its|the) \d+[ -]?d)", "stays above ", text)
    if guide := _GUIDE.search(text):
        return _on_the_guide(text, guide, companies, is_falsifier)
    days, multiple = _DAYS.search(text), _MULTIPLE.search(text)
    text = _MULTIPLE.sub(" ", _DAYS.sub(r" closes ", text, 1), 1)
    said = multiple or _TIMES.search(text)
    references = list(_REFERENCE.finditer(text))
    tokens = tokens_of(_REFERENCE.sub(" ", text if multiple else _TIMES.sub(" ", text)), companies)
    is_named = is_implied or multiple or any(map(_names_the_stock, tokens))
    clause = _clause(tokens, is_falsifier)
    if clause is None or not (is_named or any(not one["peak"] for one in references)):
        return None
    test = _test(clause, said.lastgroup if said else None, list(map(_reference, references)))
    if test and days and (count := _count("for_days", days[1], days[0])) != "1":
        test = Call("for_days", (test,), count)
    return tree.negate(test) if test and Kind.NOT in kinds_of(tokens) else test


def _on_the_guide(
    text: str, guide: re.Match[str], companies: Sequence[Company], is_falsifier: bool
) -> Node | None:
    """Reads "over 30x the FY25 EPS guide" as a P/E, with the guide for its earnings."""
    if not (re.search(r"(?i)\b(?:eps|earnings)\b", guide[0]) or _MULTIPLE.search(text)):
        return None
    rest = re.sub(r"(?i)\b(?:forward|fwd)\b", " ", _GUIDE.sub(" ", text, 1))
    rest = rest if _MULTIPLE.search(rest) else f"P/E {rest}"
    test = read_price(rest, companies, is_falsifier=is_falsifier)
    trailing = Call("pe", ())
    if test is None or trailing not in tree.walk(test):
        return None
    basis = re.search(r"(?i)(adj\w*|non-gaap|core)|gaap", guide[0])
    eps = Item("eps", "" if basis is None else "adjusted" if basis[1] else "GAAP")
    year = re.search(r"[0-9]{2,4}", guide[0])
    figure = Call("during", (eps,), f"FY 20{year[0][-2:]}") if year else Call("year", (eps,))
    return tree.substitute(test, trailing, Arithmetic("/", PRICE, Call("guide", (figure,))))


def _names_the_stock(token: Token) -> bool:
    is_anothers = token.kind is Kind.NOUN and token.meaning
    words = re.sub(r"['’]s?$", "", token.word).split()
    return not is_anothers and all(map(_STOCK.fullmatch, words))


def _clause(tokens: list[Token], is_falsifier: bool) -> _Clause | None:
    kept = [
        replace(token, kind=Kind.OR_MORE) if token.kind is Kind.PLUS else token
        for token in tokens
        if not (token.kind in _SILENT or token.word in _SILENT_WORDS or _names_the_stock(token))
    ]
    denials = [token.word for token in kept if token.kind is Kind.NOT]
    is_plain = len(denials) < 2 and all(re.search(r"not|never|n['’]t", one) for one in denials)
    ways = {_WAYS[token.kind] for token in kept if token.kind in _WAYS and token.word != "off"}
    is_known = kinds_of(kept) <= _KNOWN and is_plain and len(ways) < 2
    return _Clause(kept, is_falsifier) if is_known else None


def _reference(found: re.Match[str]) -> Node:
    if found["days"]:
        return Call("moving_average", (), _count("moving_average", found["days"], found[0]))
    if found["end"] or found["peak"]:
        name = "lowest_close" if (found["end"] or "").lower() == "low" else "highest_close"
        return Call(name, (), _count(name, found["weeks"] or _A_YEAR, found[0]))
    return Call(str(found.lastgroup), ())


def _count(function: str, count: str, said: str) -> str:
    number = int(read_number(count.lower()) or 0)
    if not 0 < number <= LONGEST[function]:
        raise Unread(f"is not a count from 1 to {LONGEST[function]}", said)
    return str(number)


def _test(clause: _Clause, multiple: str | None, references: list[Node]) -> Node | None:
    amount = clause.first(_AMOUNTS)
    if amount is None:
        return None if multiple else _against(clause, references)
    if multiple == "drawdown" or (references and not multiple):
        (base, *others), way = references or [_HIGH], -1 if multiple else clause.way
        return None if others else _distance(clause, amount, base, way)
    if references or not (clause.is_simple and _fits(amount, multiple)):
        return None
    return _level(clause, Call(multiple, ()) if multiple else PRICE)


def _fits(amount: Token, multiple: str | None) -> bool:
    assert amount.number
    is_money = amount.unit not in ("percent", "points", "ratio")
    if multiple is None:
        return is_money and 0 < amount.number.value < _DEAREST_SHARE
    if multiple.endswith("_yield"):
        return amount.unit == "percent"
    is_size = multiple in ("market_cap", "enterprise_value")
    return is_money if is_size else amount.unit in (None, "ratio")


def _level(clause: _Clause, figure: Node) -> Node | None:
    """None for a move by an amount, which has no start, and for a target, which has no date."""
    slots, kinds = clause.slots, kinds_of(clause.tokens)
    crosses = _SIDES.get(slots.bound_kind) == clause.way
    if clause.way and not (crosses or Kind.TO in kinds):
        return None
    if not clause.is_falsifier and (Kind.REACH in kinds or (clause.way and not slots.bound)):
        return None
    if slots.bound_kind is Kind.BREACH and not clause.way:
        raise Unread("could be upward or downward. Write “above” or “below”", slots.bound)
    return limit(figure, slots, Scale(good=1, toward=clause.way))


def _distance(clause: _Clause, amount: Token, base: Node, way: int) -> Node | None:
    """Reads "more than 20% below our entry", and "down 25% from its high"."""
    after = clause.tokens[clause.tokens.index(amount) :]
    side = next((token for token in after if token.kind in _SIDES), None)
    size = replace(clause, tokens=[token for token in clause.tokens if token is not side])
    ways = {way, _SIDES[side.kind] if side else 0} - {0}
    is_a_size = amount.unit == "percent" and amount.number and amount.number.value > 0
    if len(ways) != 1 or not (is_a_size and size.is_simple):
        return None
    figure = Call("price_below" if ways.pop() < 0 else "price_above", (base,))
    return limit(figure, size.slots, Scale(good=-1, toward=1))


def _against(clause: _Clause, references: list[Node]) -> Node | None:
    """Reads "closes below the 200-day", "a new 52-week low" and one average against another."""
    if not (0 < len(references) < 3 and clause.is_simple):
        return None
    left, right = [PRICE, *references][-2:]
    operator = operator_of(clause.slots, good=1)
    end = right.function if isinstance(right, Call) else ""
    # The window has the last close in it, so the close can equal its end and never pass it.
    if end == "lowest_close" and operator in (None, "<"):
        operator = "<="
    elif end == "highest_close" and operator in (None, ">") and clause.way >= 0:
        operator = ">="
    return Comparison(operator, left, right) if operator else None
