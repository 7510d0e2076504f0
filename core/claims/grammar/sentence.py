"""A whole line: its clauses, how they are joined, and the parts that are left to a reader."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, dropwhile, pairwise, takewhile

from core.claims.grammar.asides import trimmed, with_run_first, without_remark
from core.claims.grammar.brackets import without_brackets
from core.claims.grammar.clause import Clause, read_clause
from core.claims.grammar.lexicon import verb_pattern
from core.claims.grammar.refusals import Obstacle, Unread, out_of_place
from core.claims.grammar.subjects import read_subject
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    MOVES,
    PREDICATES,
    TIMES,
    Kind,
    Token,
    has_noun,
    kinds_of,
    text_of,
)
from core.claims.grammar.topic import Topic
from core.claims.horizon import Horizon
from core.claims.prices import price_subject
from core.formulas import tree
from core.formulas.tree import Logic, Node

MAX_CLAUSES = 4
# Anything longer is prose, in which "and" may join anything.
_LONGEST_UNREAD = 14
_OPERATORS = {Kind.AND: "and", Kind.JOINT: "and", Kind.OR: "or"}

Tokens = list[Token]


@dataclass(frozen=True)
class Reading:
    test: Node
    topic: Topic
    lead: str = ""
    """A heading or a cause that comes before the clause, and may name whose figure it is."""
    aside: str = ""
    """A reason or a concession that follows it."""
    heading: str | None = None
    """If the lead is a heading, its own subject."""
    horizon: Horizon | None = None
    """When the test must hold, if not simply now."""
    parts: tuple[tuple[Node, str], ...] = ()
    """The test and the words of each clause that was read."""
    of_now: tuple[Node, ...] = ()
    """The tests of those clauses that do not wait for the horizon, which is another's."""


@dataclass(frozen=True)
class _Joined:
    test: Node
    clauses: list[tuple[Clause, Tokens]]


@dataclass
class Sentence:
    text: str
    is_falsifier: bool
    refusals: list[tuple[int, Unread]] = field(default_factory=list)
    """Each with the number of clauses that had been read before it."""
    clauses: dict[tuple[object, ...], Clause | None] = field(default_factory=dict)
    """Those tried so far, since many ways to cut a line share them."""

    def readings(self, tokens: Tokens, lean: Topic | None) -> Iterator[Reading]:
        """Those in which every clause is read, then those in which some are. Raises Unread."""
        tokens, remark = without_remark(with_run_first(tokens))
        ways = [way for each in without_brackets(tokens) for way in (each, *_as_growth(each))]
        found = chain.from_iterable(
            self._trimmed(way, remark, lean, partly) for partly in (False, True) for way in ways
        )
        if first := next(found, None):
            return chain([first], found)
        raise self._refusal(ways[0])

    def _trimmed(
        self, tokens: Tokens, remark: Tokens, lean: Topic | None, partly: bool
    ) -> Iterator[Reading]:
        for lead, body, aside in trimmed(tokens, self.is_falsifier):
            for topic in _topics(lead, body, lean):
                for joined in self._joined(body, topic, 0, partly):
                    if joined.clauses:
                        yield self._reading(joined, lead, aside or remark)

    def _reading(self, joined: _Joined, lead: Tokens, aside: Tokens) -> Reading:
        before = (*lead, *(token for clause, _ in joined.clauses for token in clause.cause))
        return Reading(
            joined.test,
            joined.clauses[0][0].topic,
            lead=self._quote(before),
            aside=self._quote(aside),
            heading=_subject_of(lead) if lead else None,
            parts=tuple((clause.test, self._quote(words)) for clause, words in joined.clauses),
        )

    def _refusal(self, tokens: Tokens) -> Unread:
        """A word that nothing can follow comes first. Then the attempt that got furthest."""
        if subject := price_subject(tokens):
            return Unread(Obstacle.PRICE, self._quote(subject))
        if blockers := [token for token in tokens if token.kind is Kind.BLOCKER]:
            return out_of_place(min(blockers, key=lambda one: not _is_conditional([one])))
        nothing = 0, Unread("says nothing that can be tested", self.text)
        return max((*self.refusals, nothing), key=lambda each: each[0])[1]

    def _joined(
        self, tokens: Tokens, lean: Topic | None, done: int, partly: bool
    ) -> Iterator[_Joined]:
        """One clause, or several joined by "and" or "or". With `partly`, some may go unread."""
        if clause := self._clause(tokens, lean, done):
            yield _Joined(clause.test, [(clause, tokens)])
        for at in _joints(tokens) if done + 1 < MAX_CLAUSES else ():
            left, joint, right = tokens[:at], tokens[at], tokens[at + 1 :]
            if first := self._side(left, joint, lean, done, partly):
                topic = first.clauses[0][0].topic if first.clauses else lean
                rests = self._joined(right, topic, done + 1, partly)
                rest = next(rests, None) or self._unread(
                    right, joint, partly and _is_safe(left, joint, right)
                )
                if rest and (operator := self._operator(joint, right)):
                    yield _Joined(
                        _join(operator, first.test, rest.test), first.clauses + rest.clauses
                    )

    def _side(
        self, tokens: Tokens, joint: Token, lean: Topic | None, done: int, partly: bool
    ) -> _Joined | None:
        if clause := _has_predicate(tokens) and self._clause(tokens, lean, done):
            return _Joined(clause.test, [(clause, tokens)])
        return self._unread(
            tokens, joint, partly and _has_verb(tokens) and not _is_conditional(tokens)
        )

    def _unread(self, tokens: Tokens, joint: Token, is_allowed: bool) -> _Joined | None:
        """A clause for a reader. After a mere pause it is more likely a remark, or a name."""
        is_joined = joint.kind in _OPERATORS or (self.is_falsifier and joint.kind is Kind.SEMICOLON)
        text = self._quote(tokens).strip(" ,").replace('"', "'")
        return (
            _Joined(tree.to_read(text), [])
            if is_allowed and is_joined and text and len(tokens) <= _LONGEST_UNREAD
            else None
        )

    def _operator(self, joint: Token, rest: Tokens) -> str | None:
        """In a falsifier, a semicolon means "or", and a comma whatever ends its list."""
        if joint.kind in _OPERATORS or joint.word == "with" or not self.is_falsifier:
            return _OPERATORS.get(joint.kind, "and")
        last = next((token.kind for token in reversed(rest) if token.kind in _OPERATORS), None)
        return "or" if joint.kind is not Kind.COMMA else last and _OPERATORS[last]

    def _clause(self, tokens: Tokens, lean: Topic | None, done: int) -> Clause | None:
        if (key := (lean, *tokens)) not in self.clauses:
            self.clauses[key] = None
            try:
                if not (_is_two_clauses(tokens) or price_subject(tokens)):
                    self.clauses[key] = read_clause(tokens, lean, self.is_falsifier)
            except Unread as refusal:
                self.refusals += [(done, refusal)] * bool(refusal.words)
        return self.clauses[key]

    def _quote(self, tokens: Sequence[Token]) -> str:
        return self.text[tokens[0].start : tokens[-1].end] if tokens else ""


def _joints(tokens: Tokens) -> Iterator[int]:
    """Where a clause may end. In ", or" it is the word that joins."""
    for at in range(1, len(tokens) - 1):
        token, is_last = tokens[at], tokens[at + 1].kind not in _OPERATORS
        pauses = token.kind in (Kind.COMMA, Kind.SEMICOLON, Kind.STOP) and is_last
        if (token.kind in _OPERATORS or token.word == "with" or pauses) and not _lists(tokens[:at]):
            yield at


def _lists(before: Tokens) -> bool:
    """In "sales excluding fuel and currency grow", the clause has yet to say anything."""
    return Kind.EXCLUDING in kinds_of(before) and not _has_predicate(before)


def _join(operator: str, left: Node, right: Node) -> Node:
    """Joins so that "and" binds more tightly than "or"."""
    if operator == "and" and isinstance(right, Logic) and right.operator == "or":
        return Logic("or", Logic("and", left, right.left), right.right)
    return Logic(operator, left, right)


def _is_safe(left: Tokens, joint: Token, right: Tokens) -> bool:
    """Whether the words after a joint are a condition of their own, which changes no other."""
    is_shared = not has_noun(right) and kinds_of(right) & TIMES
    is_denied = kinds_of(left) & {Kind.NOT, Kind.NO}
    is_another = _has_verb(right) or (
        joint.kind is not Kind.AND and has_noun(right) and not is_denied
    )
    return is_another and not is_shared and not _is_conditional(right)


def _is_conditional(tokens: Tokens) -> bool:
    return any(token.meaning == Obstacle.CONDITION.name for token in tokens)


def _has_predicate(tokens: Sequence[Token]) -> bool:
    return not PREDICATES.isdisjoint(kinds_of(tokens))


def _has_verb(tokens: Tokens) -> bool:
    """By its looks, since the verb of a clause that was not read may be any."""
    has_form = re.search(rf"\s(?:{verb_pattern()}|[a-z]+(?:[^su]s|ed))\b", text_of(tokens))
    return bool(has_form) or (_has_predicate(tokens) and has_noun(tokens))


def _is_two_clauses(tokens: Tokens) -> bool:
    ands = (
        at
        for at, (last, token) in enumerate(pairwise(tokens), 1)
        if token.kind is Kind.AND or (last.kind, token.word) == (Kind.COMMA, "with")
    )
    return any(_has_predicate(tokens[:at]) and _has_predicate(tokens[at:]) for at in ands)


def _as_growth(tokens: list[Token]) -> Iterator[list[Token]]:
    """A bare band, as in "Cloud mid-teens", is about growth unless Cloud is a percentage."""
    kinds = [token.kind for token in tokens]
    if Kind.BAND in kinds and (MOVES | {Kind.GROWTH, Kind.OF, Kind.SHARE}).isdisjoint(kinds):
        at = kinds.index(Kind.BAND)
        at -= at > 0 and kinds[at - 1] in BOUNDS
        yield [*tokens[:at], replace(tokens[at], kind=Kind.GROWTH), *tokens[at:]]


def _topics(lead: list[Token], body: list[Token], lean: Topic | None) -> Iterator[Topic | None]:
    """A clause that names no subject takes it from the first words of its heading."""
    if not lead or lean or has_noun(takewhile(lambda token: token.kind not in AMOUNTS, body)):
        yield lean
        return
    nouns = list(takewhile(lambda token: token.kind in (Kind.NOUN, Kind.AND, Kind.FILLER), lead))
    for length in range(len(nouns), 0, -1):
        is_comment = all(token.text.islower() for token in nouns[length:])
        with suppress(Unread):
            ends_a_name = is_comment and nouns[length - 1].kind is Kind.NOUN
            if subject := ends_a_name and read_subject(nouns[:length]):
                yield Topic(subject, subject.node)
    if not has_noun(nouns):
        yield None


def _subject_of(lead: list[Token]) -> str:
    said = list(dropwhile(lambda token: token.kind in (Kind.FILLER, Kind.REASON, Kind.JOINT), lead))
    if re.match(r"(?i)(?:it|they|this|we)\b", lead[0].text):
        return "company"
    return text_of(takewhile(lambda token: token.kind is Kind.NOUN, said)) or text_of(said[:1])
