"""The value of a formula on a filing, in `Decimal`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial

from core.figures import caution
from core.figures.exclusions import without
from core.figures.items import Items
from core.figures.ledger import Ledger, remembered
from core.figures.lookback import Lookback
from core.figures.past import Past, Reading
from core.figures.periods import Periods
from core.figures.resolve.sources import CHANGES, LEVELS
from core.figures.spans import QUARTER_DAYS, Span
from core.figures.undecided import Ambiguous, Missing, NotDue, Recast, Undecided, Unnamed
from core.figures.values import (
    ATOM,
    PRODUCT,
    SUM,
    Printed,
    Value,
    alike,
    combine,
    derived,
)
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.guidance import GUIDANCE
from core.formulas.periods import period_label, read_period
from core.formulas.tree import Arithmetic, Basis, Call, Item, Minus, Node, Number
from core.formulas.windows import quarters_in, windows_in
from core.text.display import show_threshold
from core.vocabulary.measures import MEASURES, sides_of_ratio

_QUOTIENTS = frozenset({"ratio", "count", "percent"})
_AMOUNTS = LEVELS - {"percent"}


class Evaluator:
    """Keeps, in `trail`, the facts that it read and what it assumed."""

    def __init__(
        self,
        ledger: Ledger,
        earlier: Sequence[Document] = (),
        choices: Mapping[Item, int] | None = None,
        *,
        prefers_printed: bool = False,
    ) -> None:
        self.ledger = ledger
        self.calendar = ledger.calendar
        self.past = Past(ledger, earlier, alone)
        self._periods = Periods(self.past, prefers_printed=prefers_printed)
        self._items = Items(self._periods, self.value, choices or {})
        self.trail = self._items.trail
        self._is_trailing = False
        """Whether the amounts within a ratio or a growth are being taken for twelve months."""

    def adopt(self, other: "Evaluator") -> None:
        """Read each name off the line that another evaluator of this filing has settled on."""
        self._items.settled |= other._items.settled
        self.trail.meanings |= other.trail.meanings

    def value(self, node: Node, span: Span, kinds: frozenset[str] = LEVELS) -> Value:
        """`kinds` says which of a label's figures is meant, where it has several."""
        mark = self.trail.mark()
        try:
            return self._value(node, span, kinds)
        except Recast as recast:
            # The reports from before it may give all of a past period's figure.
            self.trail.back_to(mark)
            with suppress(Missing), self._periods.before(recast):
                return self.value(node, span, kinds)
            raise

    def _value(self, node: Node, span: Span, kinds: frozenset[str]) -> Value:
        match node:
            case Number():
                return constant(node.value, node.unit)
            case Item():
                return self._item(node, span, kinds)
            case Minus():
                inner = self.value(node.operand, span, kinds)
                only = inner.steps[0] if len(inner.steps) == 1 else None
                steps = (
                    (replace(only, value=-only.value),)
                    if isinstance(only, Printed)
                    else ("−", *inner.within(ATOM))
                )
                return replace(inner, amount=-inner.amount, steps=steps, binding=ATOM)
            case Arithmetic():
                return self._arithmetic(node, span, kinds)
            case Call() if node.function in GUIDANCE:
                raise Missing("A guide is no figure of the statements.")
            case Call() if node in windows_in(node):
                return self._over_a_window(node, span, kinds)
            case Call() if not tree.is_condition(node):
                return self._call(node, span, kinds)
        raise Ambiguous(f"{describe(node)} is true or false, not a figure.")

    def _item(self, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        measure = MEASURES.get(item.measure or "")
        is_ratio = measure is not None and measure.kind in ("percent", "ratio", "rate")
        if self._is_trailing and span.quarters == 4 and not is_ratio and kinds != CHANGES:
            with self._trailing_within(False):
                return self._trailing(item, span, kinds)
        if item.measure is None and span.quarters < 4 and _is_on_a_year(item.name):
            with suppress(Missing, Unnamed):
                year = self._items.read(item, Span(span.back, 4), _QUOTIENTS)
                return replace(year, span=span) if year.span and year.span.quarters else year
        if item.measure is None and kinds == LEVELS:
            try:
                return self._items.read(item, span, _AMOUNTS)
            except Unnamed:
                kinds = frozenset({"percent"})
        return self._items.read(item, span, kinds)

    def _call(self, call: Call, span: Span, kinds: frozenset[str]) -> Value:
        first = call.arguments[0]
        match call.function:
            case "growth" | "change":
                return self._growth(call, span)
            case "cagr":
                return self._compounded(first, str(call.option), span)
            case "share":
                return self._share(call, span)
            case "excluding":
                return self.value(without(first, str(call.option), self.ledger), span, kinds)
            case "ttm":
                return self._trailing(first, span, kinds)
            case "annualized":
                return self._annualized(first, span, kinds)
            case "average":
                opening = span.earlier(4) if self._is_trailing else self._year_end(span)
                both = (self.value(first, each, kinds) for each in (span, opening))
                return combine("/", combine("+", *both), constant(Decimal(2)))
            case "abs":
                inner = self.value(first, span, kinds)
                return derived(abs(inner.amount), inner.unit, ("|", *inner.steps, "|"), ATOM, inner)
            case "min" | "max":
                pair = alike(*(self.value(each, span, kinds) for each in call.arguments))
                chosen = (min if call.function == "min" else max)(pair, key=lambda v: v.amount)
                return derived(chosen.amount, chosen.unit, chosen.steps, chosen.binding, *pair)
        return self.value(first, self.moved(call, span), kinds)

    def _over_a_window(self, call: Call, span: Span, kinds: frozenset[str]) -> Value:
        figure, window = call.arguments[0], call.option
        read = partial(self.value, figure, kinds=kinds)
        past = Lookback(figure, span, read, self.calendar, self.trail)
        quarters = quarters_in(window or "")
        if window and not quarters:  # "Since 2021" is the time after it.
            quarters = max(self._named(window).back - span.back, 1)
        if call.function == "average":
            return past.average(quarters or 0)
        return past.extreme(call.function == "prior_high", quarters)

    def moved(self, call: Call, span: Span) -> Span:
        """The period that a function such as `quarter` or `year_ago` turns this one into."""
        match call.function:
            case "quarter":
                return Span(span.back, 1)
            case "ytd":
                return self.calendar.year_to_date(span.back)
            case "year":
                if self.calendar.quarter_at(span.back) != 4:
                    raise Missing("The test is of a full year, and this filing does not end one.")
                return Span(span.back, 4)
            case "year_ago":
                return span.earlier(4)
            case "previous":
                return self._before(span)
            case "during":
                return self._named(str(call.option))
        return span

    def _named(self, name: str) -> Span:
        period, label = read_period(name), period_label(name)
        span = self.calendar.named(period) if period else None
        if span is None:
            raise Ambiguous(
                f"The filing does not say which fiscal period it covers, to find {label}."
            )
        if span.back < 0:
            raise NotDue(f"{label} has not been reported yet.")
        return span

    def _before(self, span: Span) -> Span:
        if span.quarters in (2, 3):
            raise Missing("The filing gives this only for the year to date, not for the quarter.")
        return span.earlier(span.quarters or 1)

    def _year_end(self, span: Span) -> Span:
        quarter = self.calendar.quarter_at(span.back)
        if quarter is None:
            raise Ambiguous("The filing does not say when its fiscal year ends.")
        return span.earlier(quarter)

    def _growth(self, call: Call, span: Span) -> Value:
        """From the two periods' figures, or as printed if those are lacking or rough."""
        node = call.arguments[0]
        measure = MEASURES.get(node.measure or "") if isinstance(node, Item) else None
        if measure and measure.kind == "rate" and call.function == "growth" and not call.option:
            return self.value(node, span)
        mark = self.trail.mark()
        try:
            now = self.value(node, span)
            now, before = alike(now, self.value(node, self._base(call.option, span, now)))
        except (Missing, Unnamed):
            self.trail.back_to(mark)
            if printed := self._printed_change(
                call, span, measure is not None and measure.kind == "percent"
            ):
                return printed
            raise
        self._mind_lengths(now, before)
        # "$3.0 billion" has lost its zero, so the finer of the two shows how both were printed.
        doubt = 2 * min(now.rounding, before.rounding) + now.doubt + before.doubt
        if doubt and (printed := self._printed_change(call, span, now.kind == "percent")):
            return printed
        if call.function == "change" or now.kind == "percent":
            return replace(
                combine("-", now, before), signed=True, doubt=doubt, between=(now, before)
            )
        if before.amount <= 0:
            raise Ambiguous(
                f"Growth has no meaning on a base of zero or less: {describe(node)} went from "
                f"{before.shown} to {now.shown}."
            )
        working = (*now.within(PRODUCT), " / ", *before.within(ATOM), " − 1")
        amount = (now.amount - before.amount) * 100 / before.amount
        growth = derived(amount, "percent", working, SUM, now, signed=True)
        return replace(growth, doubt=doubt * 100 / before.amount, between=(now, before))

    def _mind_lengths(self, now: Value, before: Value) -> None:
        """Say so if amounts are compared for periods of unlike lengths, as 12 and 16 weeks are."""
        ours, theirs = self._days(now.span), self._days(before.span)
        if now.kind in ("money", "per_share") and ours and theirs and abs(ours - theirs) > 14:
            text = f"The period has {round(ours / 7)} weeks, against {round(theirs / 7)} before."
            if self.calendar.transition:
                raise Ambiguous(text)
            self.trail.notes.append(caution.remark(text))

    def _days(self, span: Span | None) -> int | None:
        """How long a period is, if the figures that were read show both of its ends."""
        if not (span and span.quarters):
            return None
        periods = [fact.period for _, fact in self.trail.facts if fact.period.start]
        edges = [day for one in periods for day in (one.end, one.end - timedelta(one.days))]
        by_age = {self.calendar.quarters_since(day): day for day in edges}
        end, before = by_age.get(span.back), by_age.get(span.back + span.quarters)
        return (end - before).days if end and before else None

    def _compounded(self, node: Node, since: str, span: Span) -> Value:
        """The yearly rate over a count of years, or from a named period to the latest like it."""
        base = span.earlier(4 * int(since)) if since.isdecimal() else self._named(since)
        is_alike = base.quarters == span.quarters
        if is_alike:
            now, before = self._ends(node, span, base, is_named=not since.isdecimal())
        else:
            now, before = self._trailing(node, span, LEVELS), self.value(node, base)
        now, before = alike(now, before)
        years = Decimal(base.back - span.back) / 4
        if years < 1 or not (is_alike or base.quarters == 4):
            raise Missing(f"No whole year has been reported since {self.calendar.label(base)}.")
        if min(now.amount, before.amount) <= 0 or now.kind == "percent":
            raise Ambiguous(f"A yearly rate from {before.shown} to {now.shown} has no meaning.")
        rate = ((now.amount / before.amount) ** (1 / years) - 1) * 100
        working = (
            "(",
            *now.within(PRODUCT),
            " / ",
            *before.within(ATOM),
            f") ^ (1/{years.normalize():f}) − 1",
        )
        return derived(rate, "percent", working, SUM, now, signed=True)

    def _ends(self, node: Node, span: Span, base: Span, is_named: bool) -> tuple[Value, Value]:
        """Trailing years where they can be had: one odd quarter should not set a yearly rate."""
        mark, now = self.trail.mark(), self.value(node, span)
        if now.span and 0 < now.span.quarters < 4 and not is_named:
            with suppress(Missing, Recast):
                self.trail.back_to(mark)
                return self._trailing(node, span, LEVELS), self._trailing(node, base, LEVELS)
            self.trail.back_to(mark)
            self.trail.notes.append(caution.assumed("It is between single periods, not years."))
        return self.value(node, span), self.value(node, base)

    def _share(self, call: Call, span: Span) -> Value:
        """Of figures as rough as "$2.4 billion", the share that is stated beside them is surer."""
        first = len(self.trail.facts)
        part, whole = alike(*(self.value(each, span) for each in call.arguments))
        ratio = combine("/", part, whole)
        error = (part.rounding + abs(ratio.amount) * whole.rounding) * 100 / abs(whole.amount)
        share = replace(ratio, amount=ratio.amount * 100, unit="percent", doubt=2 * error)
        if error and part.span and len(part.steps) == 1 and call.arguments[1] == Item("revenue"):
            return self._stated_share(self.trail.facts[first][1].label, share, span) or share
        return share

    def _stated_share(self, label: str, rough: Value, span: Span) -> Value | None:
        mark, name = self.trail.mark(), f"{label} as a percentage of"
        with suppress(Missing, Unnamed, Ambiguous):
            stated = self._items.read(Item(None, f"{name} revenue"), span, frozenset({"percent"}))
            is_its = self.trail.facts[-1][1].label.lower().startswith(name.lower())
            if is_its and 2 * abs(stated.amount - rough.amount) <= rough.doubt:
                return stated
        self.trail.back_to(mark)
        return None

    def _printed_change(self, call: Call, span: Span, in_points: bool) -> Value | None:
        node, mark = call.arguments[0], self.trail.mark()
        if call.option is None and isinstance(node, Item):
            with suppress(Missing, Unnamed):
                printed = self._items.read(node, span, CHANGES)
                if printed.unit == "points" or not (in_points or call.function == "change"):
                    return printed
        self.trail.back_to(mark)
        return None

    def _arithmetic(self, node: Arithmetic, span: Span, kinds: frozenset[str]) -> Value:
        sides = tree.items(node)
        is_ratio = node.operator == "/" and len(sides) == 2
        is_per_unit = is_ratio and sides[1].measure is None
        if is_per_unit and (printed := self._printed_ratio(sides, span)):
            return printed
        kinds = kinds if node.operator in "+-" else LEVELS
        mark = self.trail.mark()
        try:
            left, right = (self.value(side, span, kinds) for side in (node.left, node.right))
        except Unnamed:
            self.trail.back_to(mark)
            if is_ratio and (printed := self._printed_ratio(sides, span)):
                return printed
            raise
        if node.operator in "+-":
            _must_both_be_flows(node, left, right)
        return combine(node.operator, left, right)

    def _printed_ratio(self, sides: list[Item], span: Span) -> Value | None:
        """The filing may print the ratio itself, as "Revenue per car" or "Debt / EBITDA"."""
        above, below = map(describe, sides)
        if sides[1].measure is None or MEASURES[sides[1].measure].kind == "count":
            with suppress(Unnamed):
                return self.value(Item(None, f"{above} per {below}"), span)
        with suppress(Unnamed):
            value = self.value(Item(None, f"{above} to {below}"), span, _QUOTIENTS)
            return replace(value, unit="ratio") if value.kind == "count" else value
        return None

    def _base(self, option: str | None, span: Span, now: Value) -> Span:
        is_balance = now.span is not None and now.span.quarters == 0
        if option is None:
            return span.earlier(4)
        if option == Basis.QOQ:
            return span.earlier(1) if is_balance else self._before(span)
        if option == Basis.YTD:
            return self._year_end(span)
        named = self._named(option)
        if is_balance or named.quarters == span.quarters:
            return Span(named.back, span.quarters)
        if named == Span(self._year_end(span).back, 4):
            return span.earlier(4)
        ours, theirs = self.calendar.label(span), period_label(option)
        raise Ambiguous(f"{ours} and {theirs} are not of the same length.")

    def _trailing(self, node: Node, span: Span, kinds: frozenset[str]) -> Value:
        """The last full year, plus this year to date, less last year's."""
        mark = self.trail.mark()
        try:
            return self.value(node, Span(span.back, 4), kinds)
        except Missing:
            self.trail.back_to(mark)
            if self.calendar.quarter_at(span.back) in (4, None):
                raise
        to_date = self.calendar.year_to_date(span.back)
        now = self.value(node, to_date, kinds)
        if now.kind not in ("money", "per_share"):
            self.trail.back_to(mark)
            if len(now.steps) > 1:  # A ratio or a growth is that of its parts' twelve months.
                with self._trailing_within(True):
                    return self.value(node, Span(span.back, 4), kinds)
            raise Missing(f"The filing does not give {describe(node)} for the last twelve months.")
        year = self.value(node, Span(span.back + to_date.quarters, 4), kinds)
        gone = self.value(node, to_date.earlier(4), kinds)
        return replace(combine("-", combine("+", now, year), gone), span=Span(span.back, 4))

    @contextmanager
    def _trailing_within(self, is_trailing: bool) -> Iterator[None]:
        before, self._is_trailing = self._is_trailing, is_trailing
        try:
            yield
        finally:
            self._is_trailing = before

    def _annualized(self, node: Node, span: Span, kinds: frozenset[str]) -> Value:
        value = self.value(node, span, kinds)
        quarters = value.span.quarters if value.span else 0
        if quarters in (0, 4) or value.kind in ("percent", "ratio"):
            return value
        year, parts, days = 4, quarters, self._days(value.span) or 0
        if abs(days - quarters * QUARTER_DAYS) > 5 and days:
            is_in_weeks = days % 7 == 0
            year, parts = (52, days // 7) if is_in_weeks else (12, round(3 * days / QUARTER_DAYS))
        steps = (*value.within(PRODUCT), f" × {year}" if parts == 1 else f" × {year} / {parts}")
        return derived(value.amount * year / parts, value.unit, steps, PRODUCT, value)


def _is_on_a_year(name: str) -> bool:
    """A quarterly report prints a balance's ratio to a flow under "the trailing twelve months"."""
    above, below = sides_of_ratio(name) or (None, None)
    if above and below:
        return (above.statement == "balance") != (below.statement == "balance")
    # Debt is set against whatever a company coins, but "Loans to members" is an amount.
    return above in (MEASURES["debt"], MEASURES["net_debt"])


@remembered
def alone(ledger: Ledger, item: Item, span: Span) -> Reading | None:
    """What one report gives for a line, if that can be read in only one way."""
    evaluator = Evaluator(ledger)
    with suppress(Undecided, ArithmeticError):
        value = evaluator.value(item, span)
        return None if evaluator.trail.rivals else Reading(value, evaluator.trail.facts)
    return None


def _must_both_be_flows(node: Arithmetic, left: Value, right: Value) -> None:
    """A label may name a balance, where the period's spending on it was meant."""
    is_a_label = isinstance(node.right, Item) and node.right.measure is None
    if is_a_label and left.span and left.span.quarters and right.span and not right.span.quarters:
        raise Ambiguous(
            f"{describe(node.right)} is a balance in this filing. Name its row of the cash flows."
        )


def constant(amount: Decimal, unit: str | None = None) -> Value:
    return Value(amount, unit, (show_threshold(amount, unit),))
