"""The measures that a person may pick a test from: those that the company's filing gives."""

from contextlib import suppress
from decimal import Decimal

from core.figures.catalog import line_items
from core.figures.checks import run_test
from core.figures.figure import Figure
from core.figures.ledger import Ledger, ledger_of
from core.figures.undecided import Undecided
from core.filings.document import Document
from core.formulas import describe, tree
from core.formulas.parser import parse
from core.formulas.tree import Comparison, Item, Number
from core.record import Record
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import words


class Offer(Record):
    formula: str
    name: str
    today: Figure | None = None


def offers(text: str, document: Document | None) -> list[Offer]:
    """Those that share most words with `text` first. With no filing, the standard measures."""
    ledger = ledger_of(document) if document else None
    standard = [Item(key) for key in MEASURES]
    if document is None or ledger is None:
        found = [Offer(formula=tree.write(one), name=describe.read_as(one)) for one in standard]
    else:
        printed = [item for name in line_items(document) for item in tree.items(parse(name))]
        parts = [one.name for one in printed if one.measure == "revenue" and one.name]
        margins = [
            Item(key, part) for part in parts for key in ("gross_margin", "operating_margin")
        ]
        segments = [Item("revenue", part) for part in parts]
        # A menu holds only the first hundred, and a thesis names these most.
        items = dict.fromkeys([Item("revenue"), *segments, *standard, *margins, *printed])
        found = list(filter(None, (_measured(item, ledger) for item in items)))
    said = set(words(text))

    def likeness(offer: Offer) -> float:
        its = set(words(offer.name))
        return len(said & its) / len(said | its) if its else 0

    return sorted(found, key=likeness, reverse=True)


def _measured(item: Item, ledger: Ledger) -> Offer | None:
    with suppress(Undecided, ArithmeticError):
        figure = run_test(Comparison("!=", item, Number(Decimal(0), None)), ledger).check.figure
        return Offer(formula=tree.write(item), name=describe.read_as(item), today=figure)
    return None
