"""A formula's latest figure on a company's documents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from core.figures.caution import Caution
from core.figures.evaluate import Evaluator
from core.figures.figure import Figure
from core.figures.latest import on_latest
from core.figures.ledger import Ledger, ledger_of
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.figures.values import Value
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import read_as
from core.formulas.tree import Call, Item, Node
from core.history.series import History
from core.record import Record


class Measured(Record):
    name: str
    figure: Figure
    citations: tuple[Citation, ...]
    quarters: int
    """The length of its period. A balance has 0."""
    notes: tuple[Caution, ...] = ()
    reached: "Measured | None" = None
    """For a change on the year, the line that changed."""


def measure(node: Node, documents: Sequence[Document]) -> Measured:
    """On the first document, for its latest period. Raises Undecided."""
    ledger = first_ledger(documents)
    value, evaluator, _ = on_latest(
        node, ledger, documents[1:], lambda e, span: e.value(node, span)
    )
    measured = _measured(node, value, evaluator)
    match node:
        case Call("growth" | "change", (Item() | Call("share") as line,), None) if value.span:
            with suppress(Undecided):  # A filing may print the change alone.
                reached = _measured(line, evaluator.value(line, value.span), evaluator)
                return measured.but(
                    reached=reached if reached.figure.value != value.amount else None
                )
    return measured


def measure_newest(node: Node, history: History) -> Measured:
    """On the newest of the last year's documents that has it. Raises Undecided."""
    return history.newest(lambda since: measure(node, since), recent=True)


def first_ledger(documents: Sequence[Document]) -> Ledger:
    ledger = ledger_of(documents[0]) if documents else None
    if ledger is None:
        raise Missing("No figures could be read.")
    return ledger


def _measured(node: Node, value: Value, evaluator: Evaluator) -> Measured:
    trail = evaluator.trail
    if trail.rivals:
        raise Ambiguous(f"More than one line could be {read_as(next(iter(trail.rivals)))}.")
    meant = _as_printed(meaning(node, trail), trail.notes)
    return Measured(
        name=read_as(meant),
        figure=figure_of(meant, value, evaluator.ledger),
        citations=citations_of(trail),
        quarters=value.span.quarters if value.span else 0,
        notes=tuple(dict.fromkeys(trail.notes)),
    )


def _as_printed(node: Node, notes: Sequence[Caution]) -> Node:
    """With the filing's own name for each line that the hypothesis calls something else."""
    labels = {note.item: note.label for note in notes if note.label}

    def renamed(one: Node) -> Node | None:
        if isinstance(one, Item) and one.name in labels:
            return replace(one, name=labels[one.name])
        return None

    return tree.rewrite(node, renamed)
