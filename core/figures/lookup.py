"""Figures on request: the value of a formula, and the formulas that plain words may mean."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from core.claims.companies import Company
from core.claims.grammar.refusals import Unread
from core.claims.reader import MAX_CHARACTERS, readings
from core.errors import BadInput
from core.figures.figure import Figure
from core.figures.latest import on_latest
from core.figures.ledger import Ledger, ledger_of
from core.figures.mentions import kept_whole
from core.figures.resolve.sources import name_words
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.undecided import Undecided
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Comparison, Item, Node
from core.vocabulary.names import NAMES, words

Found = tuple[Figure, tuple[Citation, ...]]

_A_RATE = re.compile(
    r"(?i)\b[yq] ?[/o] ?[yq]\b|%|percent|\b(?:over|on)[ -](?:year|quarter)|sequential"
)
_MOST_READINGS = 6
_LOOKS_WRITTEN = re.compile(r'\w_\w|\w\(|["<>=]')
_NAME_ONE = "Name one, such as `gross margin`, `revenue growth` or `ttm(free_cash_flow)`."


def evaluate_formula(
    formula: str, document: Document, earlier: Sequence[Document] = ()
) -> Found | None:
    """None if the filing does not give it. Of a test, the figure that it is about.

    Raises BadInput if the formula has a mistake.
    """
    node = tree.judged(parse(formula))
    ledger = ledger_of(document)
    return _evaluate(node, ledger, earlier) if ledger else None


def figures_meant(text: str, ticker: str, ledger: Ledger | None = None) -> list[Node]:
    """Each way to read a formula, or the plain words for one figure, the most literal first.

    The ledger's labels are kept whole. Raises BadInput if there is no way.
    """
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_CHARACTERS // 2:
        size = f"is over {MAX_CHARACTERS // 2} characters" if text else "is missing"
        raise BadInput(f"The figure {size}. {_NAME_ONE}")
    try:
        node = parse(text)
    except BadInput:
        if _LOOKS_WRITTEN.search(text):
            raise
        found = _in_words(text, ticker, ledger)
    else:
        found = [node] if tree.items(node) and not tree.is_condition(node) else []
    if not found:
        raise BadInput(f"“{text}” was not read as one figure of a company's reports. {_NAME_ONE}")
    return found


def _in_words(text: str, ticker: str, ledger: Ledger | None) -> list[Node]:
    """Read as the subject of a claim, so that words mean the same here as in a thesis."""
    companies = [Company(ticker=ticker, name=ledger and ledger.document.company)]
    found = []
    for labels in dict.fromkeys((frozenset(), kept_whole(ledger) if ledger else frozenset())):
        # Above "0%", "revenue y/y" is a rate, but "R&D" would be a share of revenue.
        for zero in ("0%", "0") if _A_RATE.search(text) else ("0", "0%"):
            with suppress(Unread):
                read = readings(f"{text} is above {zero}", labels=labels, companies=companies)
                found += [
                    one.test.left
                    for one in islice(read, _MOST_READINGS)
                    if isinstance(one.test, Comparison) and not (one.lead or one.aside)
                ]
                break
    return list(dict.fromkeys(node for node in found if tree.items(node)))


def _evaluate(node: Node, ledger: Ledger, earlier: Sequence[Document]) -> Found | None:
    try:
        value, evaluator, _ = on_latest(
            node, ledger, earlier, lambda each, span: each.value(node, span)
        )
    except (Undecided, ArithmeticError):
        return None
    if evaluator.trail.rivals:
        return None
    return figure_of(meaning(node, evaluator.trail), value, ledger), citations_of(evaluator.trail)


def is_a_line(item: Item, ledger: Ledger) -> bool:
    """Whether a word that was typed in passing could name a line.

    An everyday word does only if it is all of that line's label.
    """
    if item.measure:
        return True
    if set(words(item.name)) <= NAMES.soft:
        return False
    said = name_words(item.name)
    lines = ledger.by_word.get(said[0], ()) if said else ()
    return (
        len(said) > 1
        or not item.name.islower()
        or any(
            said in part.aliases and (line.primary or line.measure)
            for line in lines
            for part in line.printed
        )
    )
