"""Figures on request: the value of a formula, and those that a question names."""

import re
from collections.abc import Iterator, Sequence

from core.claims.grammar.lexer import tokenize
from core.claims.grammar.subjects import read_subject
from core.claims.grammar.tidy import tidy
from core.claims.grammar.tokens import Token, Unread
from core.figures.checks import citations_of, figure_of, meaning, on_latest
from core.figures.figure import Figure
from core.figures.ledger import Ledger, ledger_of
from core.figures.mentions import is_stranger
from core.figures.resolve.sources import name_words
from core.figures.undecided import Undecided
from core.filings.citation import Citation
from core.filings.document import Document
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import NAMES, words

Found = tuple[Figure, tuple[Citation, ...]]

MAX_FIGURES = 6
_MOST_CHARACTERS = 500
_LONGEST_NAME = 7
_ASKING = re.compile(
    r"(?i)\b(?:what|how|why|when|where|which|who)(?:['’]s)?\b(?: (?:much|many|big|fast|about))?"
    r"|\b(?:tell|show|give) (?:me|us)\b|\b(?:please|you|happened|doing|look|like|exactly)\b|\?"
)


def evaluate_formula(
    formula: str, document: Document, earlier: Sequence[Document] = ()
) -> Found | None:
    """None if the filing does not give it. Of a test, the figure that it is about.

    Raises BadInput if the formula has a mistake.
    """
    node = tree.judged(parse(formula))
    ledger = ledger_of(document)
    return _evaluate(node, ledger, earlier) if ledger else None


def figures_named(
    question: str, document: Document, earlier: Sequence[Document] = ()
) -> list[Found]:
    """Each figure that the question names, followed by its change on a year earlier."""
    ledger = ledger_of(document)
    text = tidy(_ASKING.sub(" ; ", question[:_MOST_CHARACTERS]))
    tokens = tokenize(text)
    if ledger is None or is_stranger(text, ledger):
        return []
    found: dict[str, Found] = {}
    for node in _subjects(tokens, ledger):
        for each in _as_asked(node, tokens):
            if figure := _evaluate(each, ledger, earlier):
                found.setdefault(figure[0].formula, figure)
    return list(found.values())[:MAX_FIGURES]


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


def _subjects(tokens: list[Token], ledger: Ledger) -> Iterator[Node]:
    """The longest runs of words that name a line. A run is never cut inside a row of nouns."""
    nouns = [token.kind == "noun" for token in tokens] + [False]
    starts = [at for at in range(len(tokens)) if nouns[at] and not nouns[at - 1]]
    ends = [at + 1 for at in range(len(tokens)) if nouns[at] and not nouns[at + 1]]
    done = 0
    for start in starts:
        for end in reversed([end for end in ends if done <= start < end <= start + _LONGEST_NAME]):
            if node := _named(tokens[start:end], ledger):
                yield node
                done = end
                break


def _named(tokens: list[Token], ledger: Ledger) -> Node | None:
    try:
        subject = read_subject(tokens)
    except Unread:
        return None
    if subject is None or (subject.measure is None and set(words(subject.name)) <= NAMES.soft):
        return None
    if subject.node == Item(None, "") or _evaluate(subject.node, ledger, ()) is None:
        return None
    if subject.measure is None and subject.name.islower() and not _is_printed(subject.name, ledger):
        return None
    return subject.node


def _is_printed(name: str, ledger: Ledger) -> bool:
    """An everyday word names a line only if it is all of that line's label."""
    said = name_words(name)
    lines = ledger.by_word.get(said[0], ()) if said else ()
    return len(said) > 1 or any(
        said in part.aliases and (line.primary or line.measure)
        for line in lines
        for part in line.printed
    )


def _as_asked(node: Node, tokens: list[Token]) -> Iterator[Node]:
    kinds = {token.kind: token for token in tokens}
    measure = MEASURES.get(node.measure or "") if isinstance(node, Item) else None
    move = "change" if tree.is_ratio(node) or (measure and measure.kind == "percent") else "growth"
    figures = [node, Call(move, (node,), "qoq" if "qoq" in kinds else None)]
    if measure and measure.kind == "rate":
        figures.pop()
    if "share" in kinds:
        figures.insert(0, Call("share", (node, Item("revenue"))))
    if "yoy" in kinds and not kinds.keys() & {"growth", "grow", "up", "down", "versus"}:
        figures.insert(1, Call("year_ago", (node,)))
    length = next((kind for kind in ("ytd", "ttm") if kind in kinds), None)
    for figure in figures:
        if "period" in kinds:
            yield Call("during", (figure,), kinds["period"].meaning)
        else:
            yield Call(length, (figure,)) if length else figure
