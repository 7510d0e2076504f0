"""Which figures a line about guidance is of, once its words about the guide are taken out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce

from core.claims.companies import Company
from core.claims.grammar.refusals import Unread
from core.claims.grammar.sentence import Reading
from core.claims.grammar.topic import topic_of
from core.claims.reader import readings
from core.formulas import tree
from core.formulas.guidance import ANY
from core.formulas.periods import read_period
from core.formulas.tree import Call, Comparison, Item, Logic, Node, Not, Number


def any_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![\w-])(?:{pattern})(?![\w-])")


_LINKS = any_words(
    r"is|are|was|were|be|been|being|has|have|gets?|got|does|do|did|comes?(?: in)?|came(?: in)?"
    r"|lands?|ends? up|prints?|reports?|reported|results?|actuals?|delivers?|posts?|stays?"
    r"|remains?|keeps?(?= \w+ing)|continues?(?: to)?|there|at all|of|for|to|in|on|from|range|any"
)
MARK = "\0"
ANOTHER_CLAUSE = re.compile(
    r"(?i);|\b(?:but|while|with|(?<!at )or(?! (?:more|less|better|higher|lower|above|below)\b)"
    r"|and(?! \W?\d))\b"
)


@dataclass(frozen=True)
class GuideLine:
    text: str
    """With a mark where it names the guide."""
    lean: Node | None
    """The figure of its claim."""
    is_falsifier: bool
    companies: Sequence[Company]
    length: str | None = None

    def take(self, pattern: re.Pattern[str]) -> tuple["GuideLine", bool]:
        text, count = pattern.subn(" ", self.text)
        return replace(self, text=" ".join(text.split())), bool(count)

    def reading(self, text: str, lean: Node | None = None) -> Reading:
        topic = topic_of(Comparison(">", lean, Number(Decimal(0)))) if lean else None
        text = " ".join(text.replace(MARK, " ").split())
        found = next(readings(text, topic, self.is_falsifier, companies=self.companies))
        is_dated = found.horizon and found.horizon.words and found.horizon.waits
        if is_dated or found.aside or any(item.company for item in tree.items(found.test)):
            raise Unread("is more than a guide", text)
        return found

    def in_period(self, figure: Node, period: str | None = None) -> Node:
        """For the period that the line names, or else for its claim's."""
        if isinstance(figure, Call) and figure.function in tree.PERIOD_FUNCTIONS:
            named = read_period(figure.option or "")
            if named and self.length and (named.quarters == 4) != (self.length == "year"):
                raise Unread("is of two periods", self.text)
            return figure
        if period or self.length:
            return Call("during" if period else str(self.length), (figure,), period)
        if isinstance(self.lean, Call) and self.lean.function in ("during", "year", "quarter"):
            return replace(self.lean, arguments=(figure,))
        return figure


def of_any_period(figure: Node) -> Node:
    return reduce(tree.without, ("during", "year", "quarter"), figure)


def bare(line: GuideLine) -> str:
    return line.take(_LINKS)[0].text.replace(MARK, " ").strip(" ,:")


def figures_of(line: GuideLine) -> list[Node]:
    """What is left of the line is the figures that it is about, or nothing."""
    subjects = re.split(
        r"(?i),? (?:and|or|&) |, |/(?=[a-z]{3})", re.sub(r"(?i)\b(?:both|either) ", "", bare(line))
    )
    if any(ANOTHER_CLAUSE.search(subject) for subject in subjects):
        raise Unread("says several things", line.text)
    figures = [_figure(line, subject) for subject in subjects]
    if len(figures) > 1 and any(tree.items(one)[0].measure is None for one in figures):
        raise Unread("names no figure", line.text)
    first = figures[0]
    if isinstance(first, Call) and first.function == "during":
        return [line.in_period(each, first.option) for each in figures]
    return [line.in_period(each) for each in figures]


def _figure(line: GuideLine, subject: str) -> Node:
    subject, is_growth = re.subn(r"(?i)\bgrowth\b", "", subject)
    own = [
        name for one in line.companies[:1] for name in (one.ticker, *(one.name or "").split()[:1])
    ]
    subject = " ".join(
        w for w in subject.split() if re.sub("['’]s$", "", w).lower() not in map(str.lower, own)
    )
    if not subject or (period := read_period(subject)):
        node = _unnamed(line, bool(is_growth))
        return Call("during", (node,), str(period)) if subject else node
    found = line.reading(f"{subject} rises")
    node = found.topic.subject.node
    if not isinstance(node, Item) or found.lead or isinstance(found.test, Logic | Not):
        raise Unread("is no one figure", subject)
    if not isinstance(found.test, Comparison) or found.topic.subject.loss:
        raise Unread("is no one figure", subject)
    node = on_basis(node, line)
    node = Call("growth", (node,)) if is_growth else node
    return Call("during", (node,), found.topic.period) if found.topic.period else node


def _unnamed(line: GuideLine, is_growth: bool) -> Node:
    if is_growth:
        return Call("growth", (Item("revenue"),))
    if line.lean is None or re.search(r"(?i)\bany\b", line.text):
        return Item(None, ANY)
    return of_any_period(line.lean)


def on_basis(figure: Node, line: GuideLine) -> Node:
    """The grammar drops "GAAP", which is the default for a result and not for a guide."""
    item = tree.items(figure)[0]
    if item.measure is None and item.name.lower() == "organic":
        return tree.substitute(figure, item, Item("revenue", "organic"))
    if item.measure == "eps" and item.name.lower() == "operating":
        return tree.substitute(figure, item, replace(item, name="adjusted"))
    is_gaap = not item.name and re.search(r"(?i)(?<!non-)(?<!non )\bgaap\b", line.text)
    return tree.substitute(figure, item, replace(item, name="GAAP")) if is_gaap else figure
