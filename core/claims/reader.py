"""The one reader of a line's English. What it does not wholly understand, it refuses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, dropwhile, takewhile

from core.claims.companies import Company, with_companies
from core.claims.framing import denied, each_of, without_preface
from core.claims.grammar.asides import trimmed, with_definition, without_remark
from core.claims.grammar.clause import Clause, read_clause
from core.claims.grammar.keyword_names import with_names
from core.claims.grammar.lexer import tokenize
from core.claims.grammar.refusals import Obstacle, Unread, out_of_place
from core.claims.grammar.subjects import read_subject
from core.claims.grammar.tidy import tidy
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    MOVES,
    PREDICATES,
    Kind,
    Token,
    has_noun,
    kinds_of,
    text_of,
)
from core.claims.grammar.topic import Topic
from core.claims.horizon import Horizon, Timing, crosses_a_level, split_horizon
from core.claims.prices import price_subject
from core.formulas import tree
from core.formulas.tree import Logic, Node, Number
from core.vocabulary.names import Words

# Longer texts are arguments rather than claims, and the ways to split them multiply.
MAX_CHARACTERS = 400
MAX_CLAUSES = 4
_PAUSES = (Kind.COMMA, Kind.SEMICOLON, Kind.STOP)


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


def readings(
    text: str,
    lean: Topic | None = None,
    is_falsifier: bool = False,
    labels: frozenset[Words] = frozenset(),
    companies: Sequence[Company] = (),
) -> Iterator[Reading]:
    """Every way to read a line, the most literal first: the filing decides which names exist.

    `lean` is what its claim is about, and `labels` are names to keep whole. `companies` are the
    line's own, then any others that it may name. Raises Unread if there is no way.
    """
    if len(text) > MAX_CHARACTERS:
        raise Unread(f"is over {MAX_CHARACTERS} characters. Split it", f"{text[:30]}…")
    text = without_preface(text, is_falsifier)
    again = partial(
        readings, lean=lean, is_falsifier=is_falsifier, labels=labels, companies=companies
    )
    if inner := denied(text):
        return map(_denial, again(inner))
    if parts := each_of(text):
        return map(_both, *(again(said) for _, said in parts))
    text, horizon = split_horizon(tidy(text))
    return _Sentence(text, is_falsifier, horizon).readings(_tokens(text, companies, labels), lean)


def tokens_of(text: str, companies: Sequence[Company] = ()) -> list[Token]:
    """The words of any text as the reader sees them."""
    return _tokens(tidy(text), companies, frozenset())


def horizon_of(text: str) -> Horizon | None:
    """When a line is about, whether or not the rest of it can be read."""
    with suppress(Unread):
        return split_horizon(tidy(text[:MAX_CHARACTERS]))[1]
    return None


def falsifier_horizon(
    text: str, reading: Reading, claim: Topic | None, its: Horizon | None
) -> Horizon | None:
    """A falsifier is tested now, unless it is about the period that its claim is waiting for."""
    own, topic, is_of_a_period = reading.horizon, reading.topic, _is_of_a_period(reading)
    if own and own.words:
        # A level that is crossed before its date has been crossed by then.
        is_early = (
            own.timing is Timing.BY and crosses_a_level(tokens_of(text)) and not is_of_a_period
        )
        return own.but(timing=Timing.THROUGHOUT) if is_early else own
    is_its = claim and (topic.subject.node, topic.length) == (claim.subject.node, claim.length)
    waits = (is_its and is_of_a_period) or re.search(r"(?i)\b(?:still|by then)\b", text)
    return its if waits and its and its.waits else None


def _is_of_a_period(reading: Reading) -> bool:
    """Whether it sets an amount that adds up over time, and so depends on the period's length."""
    amounts = (one for one in tree.walk(reading.test) if isinstance(one, Number) and one.value)
    is_amount = any(one.unit not in ("percent", "points", "ratio") for one in amounts)
    return is_amount and reading.topic.subject.statement != "balance"


def _tokens(text: str, companies: Sequence[Company], labels: frozenset[Words]) -> list[Token]:
    return with_names(with_companies(tokenize(text, labels), text, companies))


def _denial(reading: Reading) -> Reading:
    topic = replace(reading.topic, toward=-reading.topic.toward)
    return replace(reading, test=tree.negate(reading.test), topic=topic)


def _both(one: Reading, other: Reading) -> Reading:
    return replace(one, test=Logic("and", one.test, other.test))


def _as_growth(tokens: list[Token]) -> Iterator[list[Token]]:
    """A bare band, as in "Cloud mid-teens", is about growth unless Cloud is a percentage."""
    kinds = [token.kind for token in tokens]
    if Kind.BAND in kinds and (MOVES | {Kind.GROWTH, Kind.OF, Kind.SHARE}).isdisjoint(kinds):
        at = kinds.index(Kind.BAND)
        at -= at > 0 and kinds[at - 1] in BOUNDS
        yield [*tokens[:at], replace(tokens[at], kind=Kind.GROWTH), *tokens[at:]]


@dataclass
class _Sentence:
    text: str
    is_falsifier: bool
    horizon: Horizon | None
    refusals: list[tuple[int, Unread]] = field(default_factory=list)
    """Each with the number of clauses that had been read before it."""

    def readings(self, tokens: list[Token], lean: Topic | None) -> Iterator[Reading]:
        if subject := price_subject(tokens):
            raise Unread(Obstacle.PRICE, self._quote(subject))
        tokens, remark = without_remark(with_definition(tokens))
        ways = (self._trimmed(each, remark, lean) for each in (tokens, *_as_growth(tokens)))
        found = chain.from_iterable(ways)
        if first := next(found, None):
            return chain([first], found)
        raise self._refusal(tokens)

    def _trimmed(
        self, tokens: list[Token], remark: list[Token], lean: Topic | None
    ) -> Iterator[Reading]:
        for lead, body, aside in trimmed(tokens):
            if self.is_falsifier and lead and tokens[len(lead)].kind is not Kind.COLON:
                continue
            heading = _subject_of(lead) if lead else None
            for topic in _topics(lead, body, lean):
                for test, clauses in self._joined(body, topic, 0):
                    before = (*lead, *(token for clause in clauses for token in clause.cause))
                    left = self._quote(before), self._quote(aside or remark)
                    yield Reading(test, clauses[0].topic, *left, heading, self.horizon)

    def _refusal(self, tokens: list[Token]) -> Unread:
        """A word that nothing can follow comes first. Then the attempt that got furthest."""
        if blockers := [token for token in tokens if token.kind is Kind.BLOCKER]:
            return out_of_place(
                min(blockers, key=lambda one: one.meaning != Obstacle.CONDITION.name)
            )
        nothing = 0, Unread("says nothing that can be tested", self.text)
        return max((*self.refusals, nothing), key=lambda each: each[0])[1]

    def _joined(
        self, tokens: list[Token], lean: Topic | None, done: int
    ) -> Iterator[tuple[Node, list[Clause]]]:
        """One clause, or several joined by "and" or "or", all of which must be read."""
        if clause := self._clause(tokens, lean, done):
            yield clause.test, [clause]
        for at in self._joints(tokens) if done + 1 < MAX_CLAUSES else ():
            if first := self._clause(tokens[:at], lean, done):
                operator = "or" if tokens[at].kind is Kind.OR else "and"
                for rest, clauses in self._joined(tokens[at + 1 :], first.topic, done + 1):
                    yield Logic(operator, first.test, rest), [first, *clauses]
                    break

    def _joints(self, tokens: list[Token]) -> Iterator[int]:
        """In a falsifier, a comma could mean "and" or "or", so it joins nothing."""
        joints = (Kind.AND, Kind.OR, Kind.JOINT, *(() if self.is_falsifier else _PAUSES))
        for at, token in enumerate(tokens):
            if (token.kind in joints or token.word == "with") and _has_predicate(tokens[:at]):
                yield at

    def _clause(self, tokens: list[Token], lean: Topic | None, done: int) -> Clause | None:
        ands = (at for at, token in enumerate(tokens) if token.kind is Kind.AND)
        if any(_has_predicate(tokens[:at]) and _has_predicate(tokens[at:]) for at in ands):
            return None
        try:
            return read_clause(tokens, lean, self.is_falsifier)
        except Unread as refusal:
            self.refusals += [(done, refusal)] * bool(refusal.words)
            return None

    def _quote(self, tokens: Sequence[Token]) -> str:
        return self.text[tokens[0].start : tokens[-1].end] if tokens else ""


def _has_predicate(tokens: Sequence[Token]) -> bool:
    return not PREDICATES.isdisjoint(kinds_of(tokens))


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
    said = list(dropwhile(lambda token: token.kind is Kind.FILLER, lead))
    return text_of(takewhile(lambda token: token.kind is Kind.NOUN, said)) or text_of(said[:1])
