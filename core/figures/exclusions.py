"""A figure with one part of the company left out: "automotive gross margin excluding credits"."""

from core.figures.ledger import Ledger
from core.figures.resolve.sources import CHANGES, LEVELS
from core.figures.resolve.ways import Definition, Lines, ways
from core.figures.undecided import Unnamed
from core.filings.document import SectionKind
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.tree import Arithmetic, Item, Node
from core.vocabulary.measures import MEASURES


def without(node: Node, part: str, ledger: Ledger) -> Node:
    """The company's own line where it prints one, or else each amount less the part's."""

    def leave_out(found: Node) -> Node | None:
        if not isinstance(found, Item):
            return None
        own = Item(found.measure, f"{found.name} excluding {part}".strip())
        if _lines(ledger, own, LEVELS) or _lines(ledger, own, CHANGES):
            return own
        measure = MEASURES[found.measure or "revenue"]
        if measure.key == "cost_of_revenue" and _has_no_cost(ledger, part):
            return found
        if measure.kind == "money" and _lines(ledger, Item(measure.key, part), LEVELS):
            return Arithmetic("-", found, Item(measure.key, part))
        if measure.key == "gross_profit" or (measure.kind == "percent" and not measure.either):
            for rivals in ways(ledger, found, ledger.calendar.latest.quarters, LEVELS):
                if isinstance(rivals[0], Definition):
                    return tree.rewrite(rivals[0].node, leave_out)
        raise Unnamed(f"The filing does not give {describe(found)} excluding {part}.", own)

    return tree.rewrite(node, leave_out)


def _lines(ledger: Ledger, item: Item, kinds: frozenset[str]) -> Lines | None:
    found = ways(ledger, item, ledger.calendar.latest.quarters, kinds)
    return next((rivals[0] for rivals in found if isinstance(rivals[0], Lines)), None)


def _has_no_cost(ledger: Ledger, part: str) -> bool:
    """Whether the income statement lists a cost for every line of revenue but this one."""
    revenue = _lines(ledger, Item("revenue", part), LEVELS)
    if revenue is None or not revenue.sources[0].line.primary:
        return False
    statement = ledger.statements[SectionKind.INCOME_STATEMENT]

    def listed(key: str) -> set[str]:
        return {
            line.label.lower()
            for line in statement
            if line.measure is MEASURES[key] and line.parts and "total" not in line.label.lower()
        }

    costs = listed("cost_of_revenue")
    return bool(costs) and listed("revenue") - costs == {revenue.sources[0].line.label.lower()}
