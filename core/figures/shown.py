"""A value as a cited figure, under the name that it was found to have."""

from core.figures.figure import Figure
from core.figures.ledger import Ledger
from core.figures.trail import Trail
from core.figures.values import Value
from core.filings.citation import Citation, cite_fact
from core.formulas import tree
from core.formulas.tree import Item, Node


def figure_of(node: Node, value: Value, ledger: Ledger) -> Figure:
    span = value.span or ledger.calendar.latest
    return Figure(
        value=value.amount,
        unit="count" if value.unit in (None, "shares") else str(value.unit),
        period=ledger.calendar.name(span, value.end),
        period_end=value.end or ledger.calendar.end_of(span),
        formula=tree.write(node),
        shown=value.shown,
        working=value.working,
    )


def citations_of(trail: Trail) -> tuple[Citation, ...]:
    return tuple(dict.fromkeys(cite_fact(document, fact) for document, fact in trail.facts))


def meaning(node: Node, trail: Trail) -> Node:
    """The formula with vague items replaced by what they were found to be."""

    def meant(found: Node) -> Node | None:
        known = trail.meanings.get(found) if isinstance(found, Item) else None
        return known and meaning(known, trail)

    return tree.rewrite(node, meant)
