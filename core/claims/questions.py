"""The figures that a question may be asking for. The filing decides which names exist."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from core.claims.companies import Company
from core.claims.grammar.refusals import Unread
from core.claims.grammar.subjects import Subject, read_subject
from core.claims.grammar.tokens import Kind, Token
from core.claims.reader import tokens_of
from core.formulas import tree
from core.formulas.tree import Call, Item, Node

_MOST_CHARACTERS = 500
_LONGEST_NAME = 7
_ASKING = re.compile(
    r"(?i)\b(?:what|how|why|when|where|which|who)(?:['’]s)?\b(?: (?:much|many|big|fast|about))?"
    r"|\b(?:tell|show|give) (?:me|us)\b|\b(?:please|you|happened|doing|look|like|exactly)\b|\?"
)
_OF_A_CHANGE = {Kind.GROWTH, Kind.GROW, Kind.UP, Kind.DOWN, Kind.VERSUS}


def without_asking(question: str) -> str:
    return _ASKING.sub(" ; ", question[:_MOST_CHARACTERS])


def figures_asked(
    question: str, companies: Sequence[Company], exists: Callable[[Subject], bool]
) -> Iterator[Node]:
    """Each figure that the question names, followed by its change."""
    tokens = tokens_of(without_asking(question), companies)
    for subject in _subjects(tokens, exists):
        yield from _in_period(_as_asked(subject, {token.kind for token in tokens}), tokens)


def _subjects(tokens: list[Token], exists: Callable[[Subject], bool]) -> Iterator[Subject]:
    """The longest runs of words that name a line. A run is never cut inside a row of nouns."""
    marks = "".join("n" if token.kind is Kind.NOUN else " " for token in tokens)
    rows = [found.span() for found in re.finditer("n+", marks)]
    done = 0
    for start, _ in rows:
        for end in (
            end for _, end in reversed(rows) if done <= start < end <= start + _LONGEST_NAME
        ):
            with suppress(Unread):
                if (subject := read_subject(tokens[start:end])) and exists(subject):
                    yield subject
                    done = end


def _as_asked(subject: Subject, kinds: set[Kind]) -> Iterator[Node]:
    node = subject.node
    if Kind.SHARE in kinds:
        yield Call("share", (node, Item("revenue")))
    yield node
    if Kind.YOY in kinds and not kinds & _OF_A_CHANGE:
        yield Call("year_ago", (node,))
    if subject.kind != "rate":
        move = "change" if tree.is_ratio(node) or subject.kind == "percent" else "growth"
        yield Call(move, (node,), "qoq" if Kind.QOQ in kinds else None)


def _in_period(figures: Iterator[Node], tokens: list[Token]) -> Iterator[Node]:
    said = {token.kind: token for token in tokens}
    length = next((kind.value for kind in (Kind.YTD, Kind.TTM) if kind in said), None)
    for figure in figures:
        if period := said.get(Kind.PERIOD):
            yield Call("during", (figure,), period.meaning)
        else:
            yield Call(length, (figure,)) if length else figure
