"""A figure changed by supposition, and carried down the income statement."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from core.figures.evaluate import Evaluator
from core.figures.ledger import Ledger
from core.figures.resolve.sources import CHANGES, name_words
from core.figures.spans import Span
from core.figures.undecided import Missing, Undecided
from core.figures.values import Value
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node, Number
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import NAMES

ZERO = Decimal(0)
COSTS = (
    "operating_expenses",
    "sga",
    "research_and_development",
    "sales_and_marketing",
    "general_and_administrative",
)
# Each of these changes by as much as another.
_FOLLOWS = {
    "ebitda": "operating_income",
    "pretax_income": "operating_income",
    "operating_cash_flow": "net_income",
}
_PER_SHARE = ("eps", "basic_eps")


@dataclass(frozen=True, slots=True)
class Shock:
    item: Item
    amount: Number
    how: str
    """`by` from its latest level, `to` a level, or to a `growth` on the year before."""


class Shocked(Evaluator):
    """Gives the latest period's figures as they would be. Earlier ones stay as reported.

    It raises Missing for a figure that the shock moves by an amount that cannot be told.
    """

    def __init__(
        self, ledger: Ledger, earlier: Sequence[Document], shocks: Sequence[Shock]
    ) -> None:
        super().__init__(ledger, earlier)
        self._reported = Evaluator(ledger, earlier)
        self._shocks = shocks

    def _item(self, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        value = self._level(item, span, kinds)
        if span.back:
            return value
        key = _key(self._reported.trail.meanings.get(item, item))
        if kinds == CHANGES or key == "comparable_sales":
            change = self._of_a_growth(Item(key, item.name), span, value)
        else:
            change = self._change(Item(key, item.name), span)
        return replace(value, amount=value.amount + change).as_printed() if change else value

    def _level(self, node: Node, span: Span, kinds: frozenset[str] | None = None) -> Value:
        asked = Call("ttm", (node,)) if span.quarters == 4 and kinds != CHANGES else node
        reported = self._reported
        return reported.value(asked, span, kinds) if kinds else reported.value(asked, span)

    def _amount(self, key: str, name: str, span: Span) -> Decimal:
        return self._level(Item(key, name), span).amount

    def _of_a_growth(self, item: Item, span: Span, printed: Value) -> Decimal:
        """For a growth that is printed as such, and so is not worked out from levels."""
        if own := self._own(item, span):
            return own
        line = Item("revenue", item.name) if item.measure == "comparable_sales" else item
        if not (change := self._change(line, span)):
            return ZERO
        if printed.unit == "points":
            return change
        return (100 + printed.amount) * change / self._level(line, span).amount

    def _change(self, item: Item, span: Span) -> Decimal:
        key, name = item.measure, item.name
        if key is None:
            return self._own(item, span)
        if key in _FOLLOWS:
            return self._own(item, span) + self._change(Item(_FOLLOWS[key], name), span)
        derived = {
            "revenue": self._of_revenue,
            "gross_profit": self._of_gross_profit,
            "cost_of_revenue": self._of_cost_of_revenue,
            "operating_expenses": self._of_operating_expenses,
            "operating_income": self._of_operating_income,
            "net_income": self._of_net_income,
            "income_tax": self._of_income_tax,
            "free_cash_flow": self._of_free_cash_flow,
        }
        if key in derived:
            return self._own(item, span) + derived[key](name, span)
        if key in _PER_SHARE:
            return self._own(item, span) or self._per_share(item, span)
        return self._own(item, span) or self._by_definition(item, span)

    def _own(self, item: Item, span: Span) -> Decimal:
        """The change that is supposed of this very line. One of the company's is of every part."""
        return sum(
            (self._size(one, item, span) for one in self._shocks if _reaches(one, item)), ZERO
        )

    def _size(self, shock: Shock, item: Item, span: Span) -> Decimal:
        supposed, amount = shock.amount.value, shock.amount
        if shock.how == "by" and amount.unit == "points":
            self._level(shock.item, span)  # It raises for an insurer, which has no gross margin.
            return supposed
        # An amount of money is of the whole, and of a quarter if the report is a quarter's.
        at = self.calendar.latest if amount.unit not in ("percent", "ratio") else span
        now = self._level(shock.item, at)
        if shock.how == "growth":
            supposed = self._level(shock.item, at.earlier(4)).amount * (1 + supposed / 100)
        elif shock.how == "by":
            supposed = now.amount + (
                now.amount * supposed / 100 if amount.unit == "percent" else supposed
            )
        if now.kind in ("percent", "ratio"):
            return supposed - now.amount
        return self._level(item, span).amount * (supposed - now.amount) / now.amount

    def _by_margin(self, key: str, name: str, span: Span) -> Decimal:
        """The profit that a supposed change in a margin makes, on the revenue as it would be."""
        change = ZERO
        for shock in (one for one in self._shocks if one.item.measure == key):
            part = name if _reaches(shock, Item(key, name)) else shock.item.name
            if part == name or not _part(name):
                revenue = self._item(Item("revenue", _part_name(part)), span, frozenset({"money"}))
                change += self._size(shock, Item(key, part), span) * revenue.amount / 100
        return change

    def _of_revenue(self, name: str, span: Span) -> Decimal:
        """What a shock to one of its parts does to the company's."""
        parts = [
            one for one in self._shocks if one.item.measure == "revenue" and _part(one.item.name)
        ]
        return sum((self._size(one, one.item, span) for one in parts if not _part(name)), ZERO)

    def _of_gross_profit(self, name: str, span: Span) -> Decimal:
        part, change = _part_name(name), self._by_margin("gross_margin", name, span)
        if sales := self._change(Item("revenue", part), span):
            margin = self._amount("gross_profit", part, span) / self._amount("revenue", part, span)
            change += sales * margin
        return change - self._own(Item("cost_of_revenue", part), span)

    def _of_cost_of_revenue(self, name: str, span: Span) -> Decimal:
        sales, profit = (self._change(Item(key, name), span) for key in ("revenue", "gross_profit"))
        return sales - profit - self._own(Item("cost_of_revenue", name), span)

    def _of_operating_expenses(self, name: str, span: Span) -> Decimal:
        return sum((self._own(Item(key, _part_name(name)), span) for key in COSTS[1:]), ZERO)

    def _of_operating_income(self, name: str, span: Span) -> Decimal:
        profit = self._change(Item("gross_profit", name), span)
        costs = self._change(Item("operating_expenses", _part_name(name)), span)
        return profit - costs + self._by_margin("operating_margin", name, span)

    def _of_net_income(self, name: str, span: Span) -> Decimal:
        if not (change := self._change(Item("pretax_income", name), span)):
            return ZERO
        before, after = (self._amount(key, "", span) for key in ("pretax_income", "net_income"))
        return change * after / before if 0 < after < before else change

    def _of_income_tax(self, name: str, span: Span) -> Decimal:
        return self._change(Item("pretax_income", name), span) - self._of_net_income(name, span)

    def _of_free_cash_flow(self, name: str, span: Span) -> Decimal:
        cash, capex = (
            self._change(Item(key, name), span) for key in ("operating_cash_flow", "capex")
        )
        return cash - capex

    def _per_share(self, item: Item, span: Span) -> Decimal:
        if not (change := self._change(Item("net_income"), span)):
            return ZERO
        with suppress(Undecided):
            return change / self._reported.value(Item("diluted_shares"), span).amount
        if not (per_share := self._amount("eps", "", span)):
            raise Missing("The count of shares cannot be told.")
        return change * per_share / self._amount("net_income", "", span)

    def _by_definition(self, item: Item, span: Span) -> Decimal:
        """The change in its formula, which a margin that is printed as such shares."""
        measure = MEASURES[str(item.measure)]
        if not measure.define or measure.cost:
            return ZERO
        node, part = parse(measure.define[0]), _part_name(item.name)
        node = tree.rewrite(
            node, lambda one: replace(one, name=part) if isinstance(one, Item) else None
        )
        if not any(self._change(one, span) for one in tree.items(node)):
            return ZERO
        asked = Call("ttm", (node,)) if span.quarters == 4 else node
        return self.value(asked, span).amount - self._level(node, span).amount


def _key(meant: Node) -> str | None:
    return meant.measure if isinstance(meant, Item) else None


def _part(name: str) -> tuple[str, ...]:
    """Without such words as "adjusted", which name another figure of the same business."""
    return tuple(word for word in name_words(name) if word not in NAMES.qualifiers)


def _part_name(name: str) -> str:
    return name if _part(name) == name_words(name) else " ".join(_part(name))


def _reaches(shock: Shock, item: Item) -> bool:
    is_its_part = not _part(shock.item.name) or _part(shock.item.name) == _part(item.name)
    return shock.item.measure == item.measure and is_its_part
