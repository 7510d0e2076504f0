"""A whole claim or falsifier: its clauses, and the parts of it that are left to a reader."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from core.claims.grammar.clause import Clause, read_clause
from core.claims.grammar.disambiguate import takes_object
from core.claims.grammar.keyword_names import with_names
from core.claims.grammar.lexer import listed, tokenize
from core.claims.grammar.subjects import read_subject
from core.claims.grammar.tidy import tidy
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    MOVES,
    PREDICATES,
    RACES,
    STATES,
    TIMES,
    Token,
    Unread,
    has_noun,
    kinds_of,
    text_of,
)
from core.claims.grammar.topic import Topic
from core.formulas.tree import Logic, Node
from core.vocabulary.names import Words, words

# Longer texts are arguments rather than claims, and the ways to split them multiply.
MAX_CHARACTERS = 400
MAX_CLAUSES = 4
_ARTICLES = ("a", "an", "the", "its", "this", "that", "which")
_STOPS = (":", ";", ".")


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


def readings(
    text: str,
    lean: Topic | None = None,
    is_falsifier: bool = False,
    labels: frozenset[Words] = frozenset(),
) -> Iterator[Reading]:
    """Every way to read it, the most literal first. The filing decides which names exist."""
    if len(text) > MAX_CHARACTERS:
        return
    text = tidy(text)
    tokens = with_names(tokenize(text, labels))
    tokens, remark = _without_remark(_define(tokens))
    yield from _readings(tokens, remark, text, lean, is_falsifier)
    kinds = kinds_of(tokens)
    if "band" in kinds and not kinds & (MOVES | {"growth", "of", "share"}):
        # "Cloud mid-teens" is about its growth, unless Cloud is itself a percentage.
        at = next(at for at, token in enumerate(tokens) if token.kind == "band")
        at -= tokens[at - 1].kind in BOUNDS and at > 0
        grown = [*tokens[:at], replace(tokens[at], kind="growth"), *tokens[at:]]
        yield from _readings(grown, remark, text, lean, is_falsifier)


def _readings(
    tokens: list[Token], remark: list[Token], text: str, lean: Topic | None, is_falsifier: bool
) -> Iterator[Reading]:
    for lead, body, aside in _trimmed(tokens):
        aside = aside or remark
        if is_falsifier and lead and tokens[len(lead)].kind != ":":
            continue
        for topic in _topics(lead, body, lean):
            for test, clauses in _joined(body, topic, is_falsifier, MAX_CLAUSES):
                before = (*lead, *(token for clause in clauses for token in clause.cause))
                left = _quote(before, text), _quote(aside, text)
                yield Reading(
                    test, clauses[0].topic, *left, heading=_subject_of(lead) if lead else None
                )


def _topics(lead: list[Token], body: list[Token], lean: Topic | None) -> Iterator[Topic | None]:
    """A clause that names no subject takes it from the first words of its heading."""
    if not lead or lean or any(token.kind == "noun" for token in takewhile(_is_no_amount, body)):
        yield lean
        return
    nouns = list(takewhile(lambda token: token.kind in ("noun", "and", "filler"), lead))
    for length in range(len(nouns), 0, -1):
        with suppress(Unread):
            is_comment = all(token.text.islower() for token in nouns[length:])
            if (
                is_comment
                and nouns[length - 1].kind == "noun"
                and (subject := read_subject(nouns[:length]))
            ):
                yield Topic(subject, subject.node)
    if not has_noun(nouns):
        yield None


def _subject_of(lead: list[Token]) -> str:
    said = list(dropwhile(_is_filler, lead))
    return text_of(takewhile(lambda token: token.kind == "noun", said)) or text_of(said[:1])


def _is_filler(token: Token) -> bool:
    return token.kind == "filler"


def looks_measurable(text: str) -> bool:
    """Whether it has a threshold: a number with a unit or a bound, or a band such as "DD"."""
    tokens = tokenize(tidy(text[:MAX_CHARACTERS]))
    is_bounded = not BOUNDS.isdisjoint(kinds_of(tokens))
    return any(
        token.kind == "multiple" or (token.kind in AMOUNTS and (token.unit or is_bounded))
        for token in tokens
    )


def _is_no_amount(token: Token) -> bool:
    return token.kind not in AMOUNTS


def _quote(tokens: Sequence[Token], text: str) -> str:
    return text[tokens[0].start : tokens[-1].end] if tokens else ""


def _without_remark(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Takes out a reason between commas or parentheses: "Cloud, helped by price, grows 10%"."""
    for start, token in enumerate(tokens[:-1]):
        if token.kind in (",", "(") and tokens[start + 1].kind == "reason":
            ends = (at for at in range(start + 1, len(tokens)) if tokens[at].kind in (",", ")"))
            end = next(ends, None)
            if end and _can_be_left(tokens[start + 1 : end]):
                return [*tokens[:start], *tokens[end + 1 :]], tokens[start + 1 : end]
    return tokens, []


def _define(tokens: list[Token]) -> list[Token]:
    """A definition in parentheses takes the place of the name that it follows."""
    kinds = [token.kind for token in tokens]
    if "(" not in kinds or ")" not in kinds[kinds.index("(") :]:
        return tokens
    start = kinds.index("(")
    end = kinds.index(")", start)
    inside = tokens[start + 1 : end]
    named = start
    while named and kinds[named - 1] == "noun":
        named -= 1
    if {"plus", "minus", "slash"} & set(kinds[start:end]) and not AMOUNTS & set(kinds[start:end]):
        terms: list[Token] = []
        for token in inside:
            operator = next(
                (each for each in reversed(terms) if each.kind in ("plus", "minus")), None
            )
            if token.kind != ",":
                terms.append(
                    operator
                    if token.kind == "and" and operator and operator.kind == "minus"
                    else token
                )
        return [*tokens[:named], *terms, *tokens[end + 1 :]]
    if named < start and inside and all(token.kind == "noun" for token in inside):
        try:
            outer, inner = read_subject(tokens[named:start]), read_subject(inside)
        except Unread:
            return tokens
        initials = "".join(word[0] for token in tokens[named:start] for word in words(token.text))
        is_alias = (
            outer and inner and inner.measure and inner.measure is outer.measure and not inner.name
        )
        if is_alias or (len(inside) == 1 and initials.endswith(inside[0].text.lower())):
            return [*tokens[:start], *tokens[end + 1 :]]
    return tokens


def _trimmed(tokens: list[Token]) -> Iterator[tuple[list[Token], list[Token], list[Token]]]:
    """The sentence whole, then without a heading before it or a reason after it."""
    inner = range(1, len(tokens) - 1)
    leads = [(0, 0), *((at, at + 1) for at in inner if _ends_lead(tokens, at))]
    leads += [(at, at) for at in inner if takes_object(tokens, at)]
    ends = [len(tokens), *(at for at in inner if _starts_aside(tokens, at))]
    for lead_end, start in leads:
        for end in ends:
            lead, aside = tokens[:lead_end], tokens[end:]
            if start < end and _can_be_left(lead) and _can_be_left(aside):
                yield lead, tokens[start:end], list(dropwhile(_is_punctuation, aside))


def _is_punctuation(token: Token) -> bool:
    return token.kind in (*_STOPS, ",")


def _ends_lead(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    is_clause = any(
        each.kind in ("filler", "hold", "reason") and each.text.lower() not in _ARTICLES
        for each in tokens[:at]
    )
    # "SBC immaterial, under 2% of revenue" and "…, with demand creation above 9%".
    is_clause = (
        is_clause
        or (token.kind == "," and tokens[at + 1].kind in AMOUNTS | BOUNDS | MOVES | STATES)
        or (token.text.lower() == "with" and tokens[at - 1].kind == ",")
    )
    joins = token.text.lower() in ("with", "so", "as", "and", ",") and is_clause
    return token.kind in _STOPS or (
        joins and not (BOUNDS | RACES) & {each.kind for each in tokens[:at]}
    )


def _starts_aside(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    if token.kind in ("reason", *_STOPS) or (token.kind == "," and tokens[at + 1].kind == "reason"):
        return True
    return token.text.lower() == "on" and any(each.kind in PREDICATES for each in tokens[:at])


def _can_be_left(tokens: Sequence[Token]) -> bool:
    kinds = {token.kind for token in tokens}
    said = set(words(" ".join(token.text for token in tokens)))
    is_concession = any(token.text.lower() in ("despite", "in spite of") for token in tokens[:2])
    scoping = listed("scoping") - ({"currency", "fx", "share"} if is_concession else set())
    return not (kinds & (AMOUNTS | TIMES | {"blocker", "excluding", "including"}) or said & scoping)


def _joined(
    tokens: list[Token], lean: Topic | None, is_falsifier: bool, most: int
) -> Iterator[tuple[Node, list[Clause]]]:
    """One clause, or several joined by "and" or "or", all of which must be read."""
    if clause := _clause(tokens, lean, is_falsifier):
        yield clause.test, [clause]
    if most == 1:
        return
    for at, token in enumerate(tokens):
        is_joint = (
            token.kind in ("and", "or", "joint", ",", ";", ".") or token.text.lower() == "with"
        )
        is_joint = is_joint and not PREDICATES.isdisjoint(kinds_of(tokens[:at]))
        if not is_joint or not (first := _clause(tokens[:at], lean, is_falsifier)):
            continue
        operator = "or" if token.kind == "or" else "and"
        if is_falsifier and token.kind in (",", ";", "."):
            continue
        for rest, clauses in _joined(tokens[at + 1 :], first.topic, is_falsifier, most - 1):
            yield Logic(operator, first.test, rest), [first, *clauses]
            break


def _clause(tokens: list[Token], lean: Topic | None, is_falsifier: bool) -> Clause | None:
    if _is_two_clauses(tokens):
        return None
    try:
        return read_clause(tokens, lean, is_falsifier)
    except Unread:
        return None


def _is_two_clauses(tokens: list[Token]) -> bool:
    """Whether a conjunction follows one predicate and comes before another, or before new nouns."""
    kinds = [token.kind for token in tokens]
    return any(
        kind == "and" and PREDICATES & set(kinds[:at]) and (PREDICATES & set(kinds[at:]))
        for at, kind in enumerate(kinds)
    )
