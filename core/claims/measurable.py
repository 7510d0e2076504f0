"""Whether a line looks like one about a figure, before any filing says which names exist."""

import re

from core.claims.grammar.tokens import AMOUNTS, BOUNDS, Kind, kinds_of
from core.claims.reader import MAX_CHARACTERS, tokens_of
from core.formulas import tree
from core.formulas.tree import Item, Node, Number

_OF_GROWTH = re.compile(
    r"(?i)grow|grew|y/y|yoy|q/q|declin|shrink|outpac|mix|slows|celerat|revenue|sales"
)


def looks_measurable(text: str) -> bool:
    """Whether it has a threshold: a number with a unit or a bound, or a band such as "DD"."""
    tokens = tokens_of(text[:MAX_CHARACTERS])
    is_bounded = not BOUNDS.isdisjoint(kinds_of(tokens))
    return any(
        token.kind is Kind.MULTIPLE or (token.kind in AMOUNTS and (token.unit or is_bounded))
        for token in tokens
    )


def is_measurable(text: str, test: Node) -> bool:
    """Of a line that was read. "Morale improves" and "Cloud grows" differ only in their words."""
    items = tree.items(test)
    if any(map(_is_prose, items)) and not looks_measurable(text):
        return False
    has_threshold = any(isinstance(node, Number) and node.value for node in tree.walk(test))
    return has_threshold or bool(_OF_GROWTH.search(text)) or all(item.measure for item in items)


def _is_prose(item: Item) -> bool:
    return len(item.name.split()) > 5 or bool(re.search(r"(?<=\s)[a-z]+(?:ed|ly)\b", item.name))
