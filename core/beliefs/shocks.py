"""The shocks that a what-if puts a number on, and what is assumed in counting them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from core.claims.companies import Company, mentions
from core.claims.grammar.refusals import Unread
from core.claims.reader import readings
from core.figures.shock import COSTS, Shock
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.tree import Call, Comparison, Item, Node, Number
from core.text.display import show_threshold
from core.text.wording import capital

_FRAME = re.compile(
    r"(?i)^.*?\b(?:if|say|suppose|assume|assuming|imagine|to an?(?= \d))\b:?"
    r"|\b(?:across (?:the|our|my) (?:book|board|names)|everywhere|from here|next (?:quarter|year)"
    r"|(?:at|for) (?:all )?(?:of )?(?:our|my) names)\b"
)
_CLAUSE = re.compile(r"[?;:]|[,.] | [-–—] ")
_ON_THE_YEAR = re.compile(r"(?i)\bgrowth\b|y/?o?/?y|year.o\w+.year")
_ABOVE_NET_INCOME = (
    "revenue",
    "cost_of_revenue",
    "gross_margin",
    "operating_margin",
    "gross_profit",
    "operating_income",
    *COSTS,
)


def shocks_in(question: str, companies: Sequence[Company] = ()) -> list[Shock]:
    """Those of the first clause that the reader of claims takes for standard measures."""
    for named in reversed(mentions(question, companies)):
        before = re.sub(r"(?i)\b(?:at|for|of) $", "", question[: named.start])
        question = before + re.sub(r"^['’]s", "", question[named.end :])
    for clause in _CLAUSE.split(question):
        said = _FRAME.sub("", clause).strip(" .")
        with suppress(Unread, StopIteration):
            test = next(readings(said, is_falsifier=True)).test
            found = [_shock(one, said) for one in tree.conjuncts(test)]
            if all(found):
                return list(filter(None, found))
    return []


def assumptions(shocks: Sequence[Shock]) -> Iterator[str]:
    measures = {shock.item.measure for shock in shocks}
    for shock in shocks:
        name, amount = capital(describe(shock.item)), shock.amount
        size = show_threshold(abs(amount.value) if shock.how == "by" else amount.value, amount.unit)
        yield {
            "by": f"{name} is {size} {'lower' if amount.value < 0 else 'higher'} than last "
            "reported.",
            "to": f"{name} is {size}.",
            "growth": f"{name} is {size} on the year before.",
        }[shock.how]
    if "revenue" in measures:
        yield "Operating expenses stay as they are, and so does gross margin unless it is named."
    if measures.intersection(_ABOVE_NET_INCOME):
        yield (
            "The change in profit is taxed at the reported rate, and reaches EPS and cash flow in "
            "full. The balance sheet and earlier periods do not change."
        )
    else:
        yield "Only figures that are computed from it change."


def _shock(test: Node, said: str) -> Shock | None:
    if not (isinstance(test, Comparison) and isinstance(test.right, Number) and test.right.unit):
        return None
    match test.left:
        case Call("growth", (Item(measure=str()) as item,), None) if _ON_THE_YEAR.search(
            said
        ) and re.search(r"\d", said):
            return Shock(item, test.right, "growth")
        case Call("growth" | "change", (Item(measure=str()) as item,), _) if test.right.value:
            return Shock(_meant(item), test.right, "by")
        case Item(measure=str()) as item if re.search(r"\d", said):
            return Shock(_meant(item), test.right, "to")
    return None


def _meant(item: Item) -> Item:
    """ "Margins" alone reach most lines as the gross margin."""
    return Item(
        {"margin": "gross_margin", "earnings": "net_income"}.get(str(item.measure), item.measure),
        item.name,
    )
