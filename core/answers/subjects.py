"""The formulas that a question's words may mean, with what its thread lends them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from core.errors import BadInput
from core.figures.ledger import Ledger
from core.figures.lookup import figures_meant
from core.figures.mentions import parts_mentioned
from core.formulas import tree
from core.formulas.tree import Call, Item, Node
from core.vocabulary.measures import MEASURES

_WHOLE = re.compile(r"(?i)\b(?:total|overall|company|consolidated|(?<!non.)gaap)\b")
_THAT_PART = re.compile(r"(?i)(.+?) (?:(?:for|of|in) )?(?:that |this |same )?segment")


def readings_of(
    words: str, leans_on: Sequence[str], ticker: str, ledger: Ledger | None
) -> list[Node]:
    """The likeliest first. After "China sales", "Japan" is Japan's sales."""
    if leans_on and (said := _THAT_PART.fullmatch(words)):
        # The whole company's figure is no answer, even if the segment's cannot be found.
        return [
            one for one in readings_of(said[1], leans_on, ticker, ledger) if tree.items(one)[0].name
        ]
    own: list[Node] = []
    with suppress(BadInput):
        own = figures_meant(words, ticker, ledger)
    earlier = readings_of(leans_on[-1], leans_on[:-1], ticker, ledger) if leans_on else []
    if not (earlier and own and isinstance(item := own[0], Item)) or _WHOLE.search(words):
        return own
    before = tree.items(earlier[0])[0]
    if item.measure is None:
        lent = tree.substitute(earlier[0], before, replace(before, name=item.name))
        # A segment's name alone means its revenue, which is not what the thread is about.
        is_a_part = ledger is not None and parts_mentioned(item.name, ledger)
        return [lent] if is_a_part and before.measure not in (None, "revenue") else [lent, *own]
    is_a_share = isinstance(earlier[0], Call) and earlier[0].function == "share"
    if is_a_share and not before.name and MEASURES[item.measure].kind == "money":
        return [tree.substitute(earlier[0], before, item)]
    if item.name:
        return own
    return [replace(item, name=before.name), *own] if before.name else own


def each_named(words: str, ticker: str, ledger: Ledger | None) -> list[list[Node]]:
    """The readings of each figure in a list. In "Cloud and Tools margin", both are margins."""
    parts = [readings_of(part, (), ticker, ledger) for part in listed_in(words)]
    firsts = [one[0] for one in parts if one]
    lender = next((one for one in firsts if tree.items(one)[0].measure), None)
    if lender is None or not (lent := tree.items(lender)[0]).name:
        return parts

    def borrowing(node: Node) -> Node:
        if isinstance(node, Item) and node.measure is None:
            return tree.substitute(lender, lent, replace(lent, name=node.name))
        return node

    return [[borrowing(node) for node in one] for one in parts]


def listed_in(words: str) -> list[str]:
    return re.split(" and | vs ", words)
