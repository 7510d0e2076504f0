"""Works out figures of the share price, and tests them, on the last close."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from core.figures import caution
from core.figures.checks import Tested
from core.figures.figure import Check, Figure
from core.figures.logic import deciding, try_sides
from core.figures.outcomes import COMPARE, mirrored
from core.figures.shown import citations_of
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Missing, TooClose, Undecided
from core.figures.values import PRODUCT, SUM, Value, alike, combine
from core.filings.citation import Citation
from core.formulas import tree
from core.formulas.describe import SYMBOLS, describe, read_as
from core.formulas.parser import parse
from core.formulas.prices import LEVELS, PRICE, needs_reports, uses_prices
from core.formulas.tree import Arithmetic, Call, Comparison, Logic, Node, Not, Number
from core.history.closes import Closes
from core.history.market import (
    MINOR_UNITS,
    Market,
    as_value,
    guided,
    in_todays_shares,
    is_abroad,
    reported,
    unit_of,
    what_happened,
)
from core.text.display import show, show_threshold
from core.text.units import DOLLARS
from core.text.wording import capital

_DEFINITIONS = {
    "market_cap": "price * diluted_shares",
    "enterprise_value": "market_cap + net_debt",
    "pe": "price / ttm(eps)",
    "ps": "market_cap / ttm(revenue)",
    "pb": "market_cap / equity",
    "ev_to_ebitda": "enterprise_value / ttm(ebitda)",
    "fcf_yield": "ttm(free_cash_flow) / market_cap",
    "dividend_yield": "ttm(dividend_per_share) / price",
}
_ASSUMED = {
    "market_cap": "Market cap is the close times the latest report's diluted share count.",
    "enterprise_value": "Enterprise value adds net debt, and no leases, preferred or minorities.",
}
_WINDOWS = ("moving_average", "highest_close", "lowest_close")
_RECENT_CLOSES = 63
_LONGEST_BREAK = timedelta(days=10)
# A level this many times off the price was probably written in pounds for pence.
_OTHER_UNIT = 25


@dataclass(frozen=True)
class _Outcome:
    holds: bool
    node: Node
    value: Value
    bound: str
    threshold: Decimal
    days_short: int = 0


def run_on_closes(test: Node, market: Market, line: str, falsifier: int | None) -> Tested:
    """`line` is the id of the line that the test is from. Raises Undecided."""
    if (closes := market.closes) is None:
        raise Missing(market.missing)
    day = _Day(market, closes, len(closes.rows) - 1, market.written.get(line, date.max))
    outcome = day.outcome(test)
    value, distance = outcome.value, abs(outcome.value.amount - outcome.threshold)
    is_open = falsifier is not None and not outcome.holds
    room = show(distance, "points" if value.kind == "percent" else value.unit, value.scale)
    if short := outcome.days_short:
        room, distance = f"{short} more close{'s' * (short > 1)}", Decimal(0)
    size = max(abs(value.amount), abs(outcome.threshold)) or 1
    check = Check(
        falsifier=falsifier,
        test=tree.write(test),
        read_as=read_as(test),
        figure=Figure(
            value=value.amount,
            unit=value.unit or "count",
            period=str(closes.day),
            period_end=closes.day,
            formula=tree.write(outcome.node),
            shown=value.shown,
            working=value.working,
        ).beside(outcome.threshold),
        holds=outcome.holds,
        bound=outcome.bound,
        threshold=outcome.threshold,
        room=room if is_open else None,
        nearness=float(distance / size) if is_open else None,
    )
    said = (*market.warnings, *closes.notes, *_recent_breach(test, day, outcome.holds, falsifier))
    notes = (*map(caution.remark, said), *day.trail.notes)
    citations = (
        *closes.cite(dict.fromkeys(day.cited)),
        *citations_of(day.trail),
        *dict.fromkeys(day.quotes),
    )
    return Tested(check, citations, tuple(dict.fromkeys(notes)))


def value_on_last_close(figure: Node, market: Market) -> tuple[Value, Trail]:
    """Such as a multiple, with the rows that it rests on. Raises Undecided."""
    if (closes := market.closes) is None:
        raise Missing(market.missing)
    day = _Day(market, closes, len(closes.rows) - 1, date.max)
    return day.value(figure), day.trail


def _recent_breach(test: Node, day: "_Day", holds: bool, falsifier: int | None) -> list[str]:
    """A line that is sound on the last close may have been broken just before it."""
    if holds != (falsifier is None) or needs_reports(test):
        return []
    for place in reversed(range(max(0, day.place - _RECENT_CLOSES), day.place)):
        with suppress(Undecided):
            if replace(day, place=place, trail=Trail(), cited=[]).outcome(test).holds != holds:
                return [f"It was the other way on the close of {day.closes.rows[place][0]}."]
    return []


@dataclass(frozen=True)
class _Day:
    """The figures as of one close."""

    market: Market
    closes: Closes
    place: int
    written: date
    trail: Trail = field(default_factory=Trail)
    cited: list[int] = field(default_factory=list)
    quotes: list[Citation] = field(default_factory=list)

    def outcome(self, node: Node) -> _Outcome:
        match node:
            case Comparison():
                return self._compare(node if uses_prices(node.left) else mirrored(node))
            case Not():
                inner = self.outcome(node.operand)
                return replace(inner, holds=not inner.holds, bound=f"not {inner.bound}")
            case Logic():
                return deciding(node, try_sides(node, self.outcome), lambda one: one.holds)
            case Call(function="between", arguments=(figure, low, high)):
                above = self.outcome(Comparison(">=", figure, low))
                below = self.outcome(Comparison("<=", figure, high))
                bound = f"{above.bound[2:]} to {below.bound[2:]}"
                return replace(below if above.holds else above, bound=bound)
            case Call(function="for_days"):
                return self._for_days(node.arguments[0], int(node.option or 1))
        raise Ambiguous("A price is tested by days. Write a run as in `for_days(price < $120, 5)`.")

    def _compare(self, node: Comparison) -> _Outcome:
        left = self.value(node.left)
        if isinstance(node.right, Number):
            left, right = alike(left, self._threshold(node.right, left))
            bound = show_threshold(round(right.amount, 4), right.unit)
        else:
            left, right = alike(left, self.value(node.right))
            bound = f"{right.shown} ({describe(node.right)})"
        if abs(left.amount - right.amount) * 2 < left.doubt + right.doubt:
            raise TooClose(f"The report's figures are too roughly rounded to tell: {left.working}.")
        holds = COMPARE[node.operator](left.amount, right.amount)
        symbol = SYMBOLS.get(node.operator, node.operator)
        return _Outcome(holds, node.left, left, f"{symbol} {bound}", right.amount)

    def _for_days(self, condition: Node, count: int) -> _Outcome:
        latest = self.outcome(condition)
        held = int(latest.holds)
        while 0 < held < count:
            self._window(self.place - held, f"{count} closes in a row")
            if not replace(self, place=self.place - held).outcome(condition).holds:
                said = f"It is so on the last {held} of the {count} closes that it takes."
                self.trail.notes.append(caution.remark(said))
                break
            held += 1
        bound = f"{latest.bound}, {count} closes in a row"
        return replace(latest, holds=held == count, bound=bound, days_short=held and count - held)

    def value(self, node: Node) -> Value:
        match node:
            case Number():
                return Value(node.value, node.unit, (show_threshold(node.value, node.unit),))
            case _ if not uses_prices(node):
                return self._reported(node)
            case Arithmetic():
                return self._arithmetic(node)
            case Call(function="price"):
                return self._close(self.place)
            case Call(function=name) if name in _DEFINITIONS:
                return self._defined(name)
            case Call(function=name) if name in LEVELS:
                return self._level(name)
            case Call(function=name) if name in _WINDOWS:
                return self._over_time(node)
            case Call(function="price_below" | "price_above"):
                return self._distance(node)
        raise Ambiguous(f"`{tree.write(node)}` cannot be worked out on daily closes.")

    def _reported(self, node: Node) -> Value:
        if any(item.company for item in tree.items(node)):
            raise Ambiguous("A price cannot be set against another company's figure.")
        if isinstance(node, Call) and node.function == "guide":
            value, quote = guided(node.arguments[0], self.market, self.closes, self.trail)
            self.quotes.append(quote)
            return value
        return reported(node, self.market, self.closes, self.trail)

    def _close(self, place: int) -> Value:
        self.cited.append(place)
        return as_value(self.closes.rows[place][1], unit_of(self.closes))

    def _arithmetic(self, node: Arithmetic) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        if node.operator == "/" and right.amount <= 0:
            said = f"{capital(describe(node.right))} is {right.shown}"
            raise Ambiguous(f"{said}, and a multiple of that has no meaning.")
        if node.operator == "*" and (left.kind, right.unit) == ("per_share", "shares"):
            steps = (*left.within(PRODUCT), " × ", *right.within(PRODUCT))
            unit = str(left.unit).removesuffix("_per_share")
            return Value(left.amount * right.amount, unit, steps, PRODUCT, scale=6)
        value = combine(node.operator, left, right)
        if node.operator != "/":
            return value
        return replace(value, doubt=abs(value.amount) * right.doubt / right.amount)

    def _defined(self, name: str) -> Value:
        value = self.value(parse(_DEFINITIONS[name]))
        if name in _ASSUMED:
            self.trail.notes.append(caution.assumed(_ASSUMED[name]))
        if name.endswith("_yield"):
            return replace(value, amount=value.amount * 100, unit="percent", doubt=Decimal(0))
        return value

    def _level(self, name: str) -> Value:
        if (amount := self.market.levels.get(name)) is None:
            raise Missing(f"The thesis has no {LEVELS[name]} level. Add one under `levels`.")
        return self._written(amount, self.market.written.get(name, date.max))

    def _threshold(self, number: Number, figure: Value) -> Value:
        """A written amount, in the unit of the closes and, if it is a price, in their shares."""
        if figure.kind not in ("money", "per_share") or number.unit in ("percent", "ratio"):
            return self.value(number)
        quoted, amount = str(figure.unit).removesuffix("_per_share"), number.value
        if (quoted, number.unit) in MINOR_UNITS.values():
            amount *= 100
        elif number.unit not in (None, quoted) and not (number.unit == "usd" and quoted in DOLLARS):
            theirs = self.closes.currency or "the price file's currency, which is not stated"
            raise Ambiguous(
                f"{describe(number)} may not be in the unit of the closes: {theirs}. "
                "Write the number alone, as the stock is quoted."
            )
        if figure.kind == "money":
            return as_value(amount, number.unit and figure.unit)
        return self._written(amount, self.written)

    def _written(self, amount: Decimal, day: date) -> Value:
        if amount > 0:
            amount = in_todays_shares(amount, day, self.closes, self.trail)
        value, close = as_value(amount, unit_of(self.closes)), self.closes.rows[self.place][1]
        if is_abroad(self.closes.ticker) and amount * _OTHER_UNIT < close:
            raise Ambiguous(
                f"{amount} is so far below the close, {close}, that it may be in another unit, "
                "as pounds are to pence. Write it as the stock is quoted."
            )
        return value

    def _over_time(self, node: Call) -> Value:
        rows, count = self.closes.rows, int(node.option or 1)
        if node.function == "moving_average":
            places = self._window(self.place - count + 1, describe(node))
            mean = sum(rows[place][1] for place in places) / Decimal(count)
            value = as_value(mean, unit_of(self.closes))
            said = f"The {count} closes from {rows[places[0]][0]} average {value.shown}."
            if self.place == len(rows) - 1:
                self.trail.notes.append(caution.remark(said))
            return value
        start = rows[self.place][0] - timedelta(weeks=count)
        is_covered = rows[0][0] - start <= timedelta(days=4)
        places = self._window(self.closes.count_until(start) if is_covered else -1, describe(node))
        pick = max if node.function == "highest_close" else min
        return self._close(pick(places, key=lambda place: rows[place][1]))

    def _window(self, first: int, what: str) -> range:
        """The places from one to this day's, if the closes are whole and in one kind of share."""
        rows = self.closes.rows
        if first < 0:
            raise Missing(f"The closes begin on {rows[0][0]}, too late for {what}.")
        days = [day for day, _ in rows[first : self.place + 1]]
        if jumps := [s for s in self.closes.splits if not s.is_listed and s.day > days[0]]:
            raise Ambiguous(f"{what_happened(jumps[0])} Give closes that are adjusted for it.")
        breaks = sorted(later - day for day, later in pairwise(days))
        if breaks and (breaks[-1] > _LONGEST_BREAK or breaks[len(breaks) // 2].days > 4):
            raise Missing(
                f"Days are missing from the closes since {days[0]}, so {what} is unknown."
            )
        return range(first, self.place + 1)

    def _distance(self, node: Call) -> Value:
        close, base = self.value(PRICE), node.arguments[0]
        other = self._threshold(base, close) if isinstance(base, Number) else self.value(base)
        if other.unit != close.unit or other.amount <= 0:
            raise Ambiguous(f"{other.shown} is no price to measure the close from.")
        ratio, rise = f"{close.shown} / {other.shown}", (close.amount / other.amount - 1) * 100
        if node.function == "price_above":
            return Value(rise, "percent", (ratio, " − 1"), SUM)
        return Value(-rise, "percent", ("1 − ", ratio), SUM)
