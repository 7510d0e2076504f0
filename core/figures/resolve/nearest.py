"""The rows whose labels have a name's words and more, for a name that fits no row."""

import re

from core.figures.index.lines import Line
from core.figures.ledger import Ledger
from core.figures.resolve.sources import name_words
from core.figures.undecided import Unnamed
from core.formulas.tree import Item
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import Words, plain, words

_MOST_NAMED = 3
_RETURN_ON = re.compile(r"(\w+ return) on ")


def short_name(line: Line) -> Words:
    """What a kind of return is called without its base: "Economic return". Empty for other rows."""
    found = _RETURN_ON.match(plain(line.label)) if line.kind == "percent" else None
    return words(found[1]) if found else ()


def with_nearest(failure: Unnamed, ledger: Ledger) -> Unnamed:
    """The same failure, naming the rows that its author may have meant."""
    labels = "; ".join(f"“{label}”" for label in _nearest_labels(ledger, failure.item))
    return Unnamed(f"{failure} The nearest: {labels}.", failure.item) if labels else failure


def _nearest_labels(ledger: Ledger, item: Item) -> list[str]:
    """The labels to offer in its place: totals first, and then the shortest."""
    measure, name = MEASURES.get(item.measure or ""), name_words(item.name)
    phrases = [name_words(each) for each in measure.phrases] if measure else [()]
    wordings = [{*name, *phrase} for phrase in phrases if name or phrase]
    labels = dict.fromkeys(
        line.label
        for line in ledger.lines
        if line.table is not None and line.is_current
        if measure is None or line.kind == measure.kind
        if any(each.issubset(words(line.label)) for each in wordings)
    )
    ranked = sorted(labels, key=lambda each: (not each.startswith("Total"), len(words(each))))
    return ranked[:_MOST_NAMED]
