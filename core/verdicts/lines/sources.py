"""Finds the clauses of a line that are about guidance, events, prices or other companies."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from core.claims.grammar.refusals import Unread
from core.formulas import tree
from core.formulas.tree import Logic, Node
from core.verdicts.lines.events import EVENTS
from core.verdicts.lines.guidance import GUIDANCE
from core.verdicts.lines.insiders import INSIDERS
from core.verdicts.lines.others import OTHER_COMPANIES
from core.verdicts.lines.outside import Setting, Source
from core.verdicts.lines.prices import PRICES

SOURCES: tuple[Source, ...] = (
    # Each is tried in turn. The first keeps another company's guide or event from passing for ours.
    OTHER_COMPANIES,
    PRICES,
    GUIDANCE,
    INSIDERS,
    EVENTS,
)

_JOINS = {
    "or": re.compile(r"(?i),? or (?!(?:more|less|better|worse)\b(?! than))|; "),
    "and": re.compile(r"(?i),? (?:and|while|but) "),
}
# In "the stock falls below $80 or rises above $150", the second clause has the first's subject.
_BARE = re.compile(r"(?i)(?:(?:is|falls|drops|rises|goes|closes) )?(?:above|below|under|over)\b")
_SUBJECT = re.compile(rf"(?i).+? (?={_BARE.pattern.removeprefix('(?i)')})")
_MOST_JOINS = 6
_FEWEST_WORDS = 2


def source_of(test: Node) -> Source | None:
    """That of its first clause to have one."""
    found = (source for clause in _clauses(test) for source in SOURCES if source.owns(clause))
    return next(found, None)


def read_outside(
    text: str, setting: Setting, of_statements: Callable[[str], Node | None]
) -> Node | None:
    """The line's test, if any clause of it has a source. Raises Unread as a source does.

    `of_statements` reads a clause that has none. What nothing reads is left to a reader.
    """
    refusal = None
    try:
        if test := next(filter(None, (one.read(text, setting) for one in SOURCES)), None):
            return test
    except Unread as unread:
        refusal = unread
    if sum(len(join.findall(text)) for join in _JOINS.values()) <= _MOST_JOINS:
        for operator, left, right in _splits(text):
            first, second = (_read_quietly(each, setting, of_statements) for each in (left, right))
            if first and not second and (subject := _SUBJECT.match(left)) and _BARE.match(right):
                second = _read_quietly(f"{subject[0]}{right}", setting, of_statements)
            if first or second:
                first = first or of_statements(left) or tree.to_read(left)
                return Logic(operator, first, second or of_statements(right) or tree.to_read(right))
    if refusal:
        raise refusal
    return None


def _read_quietly(
    text: str, setting: Setting, of_statements: Callable[[str], Node | None]
) -> Node | None:
    with suppress(Unread):
        return read_outside(text, setting, of_statements)
    return None


def _splits(text: str) -> Iterator[tuple[str, str, str]]:
    """At each "or", or else at each "and", where both sides are long enough to be clauses."""
    operator = "or" if _JOINS["or"].search(text) else "and"
    for join in _JOINS[operator].finditer(text):
        left, right = text[: join.start()].strip(), text[join.end() :].strip()
        if min(len(left.split()), len(right.split())) >= _FEWEST_WORDS:
            yield operator, left, right


def _clauses(test: Node) -> Iterator[Node]:
    if isinstance(test, Logic):
        yield from _clauses(test.left)
        yield from _clauses(test.right)
    else:
        yield test
