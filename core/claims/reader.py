"""The one reader of a line's English. What it does not understand, it never guesses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from core.claims.companies import Company, with_companies
from core.claims.compounding import Compounding, split_compounding
from core.claims.framing import denied, each_of, unframed
from core.claims.grammar.keyword_names import with_names
from core.claims.grammar.lexer import tokenize
from core.claims.grammar.refusals import Obstacle, Unread
from core.claims.grammar.sentence import Reading, Sentence
from core.claims.grammar.subjects import Subject, read_subject
from core.claims.grammar.tidy import tidy
from core.claims.grammar.tokens import Kind, Token, kinds_of
from core.claims.grammar.topic import Topic
from core.claims.horizon import Horizon, Timing, is_of_now, split_horizon
from core.formulas import tree
from core.formulas.tree import Call, Logic
from core.vocabulary.names import Words

# Longer texts are arguments rather than claims, and the ways to split them multiply.
MAX_CHARACTERS = 400
_HARMLESS = (Obstacle.VAGUE.name, Obstacle.DEGREE.name, Obstacle.TIME.name, Obstacle.EVENT.name)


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
    text = unframed(text, is_falsifier)
    again = partial(
        readings, lean=lean, is_falsifier=is_falsifier, labels=labels, companies=companies
    )
    if inner := denied(text):
        return map(_denial, again(inner, lean=None, is_falsifier=False))
    if parts := each_of(text):
        return map(_both, *(again(said) for _, said in parts))
    text, years = split_compounding(tidy(text))
    rest, horizon = split_horizon(text)
    found = Sentence(rest, is_falsifier).readings(_tokens(rest, companies, labels), lean)
    if years:
        return iter([_in_time(next(found), horizon, years)])
    return (_with_now(_in_time(each, horizon, None), text, is_falsifier) for each in found)


def tokens_of(text: str, companies: Sequence[Company] = ()) -> list[Token]:
    """The words of any text as the reader sees them."""
    return _tokens(tidy(text), companies, frozenset())


def horizon_of(text: str) -> Horizon | None:
    """When a line is about, whether or not the rest of it can be read."""
    with suppress(Unread):
        return split_horizon(tidy(text[:MAX_CHARACTERS]))[1]
    return None


def topic_in(text: str) -> Topic | None:
    """What a claim that was not read is about, if it opens with its one standard measure."""
    tokens = tokens_of(text[:MAX_CHARACTERS])
    if any(token.kind is Kind.BLOCKER and token.meaning not in _HARMLESS for token in tokens):
        return None
    subjects: list[Subject] = []
    for _, nouns in groupby(tokens, lambda token: token.kind is Kind.NOUN):
        with suppress(Unread):
            subjects += filter(None, [read_subject(list(nouns))])
    is_its_subject = subjects and [one for one in subjects if one.measure] == subjects[:1]
    if not is_its_subject or kinds_of(tokens) & {Kind.SHARE_OF, Kind.SLASH, Kind.EXCLUDING}:
        return None
    node = subjects[0].node
    return Topic(subjects[0], Call("growth", (node,)) if Kind.GROWTH in kinds_of(tokens) else node)


def _in_time(reading: Reading, horizon: Horizon | None, years: Compounding | None) -> Reading:
    test = years.applied(reading.test) if years else reading.test
    period = reading.topic.period or (years.until if years else None)
    if period and not (horizon and horizon.words):
        horizon = Horizon(timing=Timing.IN, period=period)
    return replace(reading, test=test, horizon=horizon)


def _with_now(reading: Reading, text: str, is_falsifier: bool) -> Reading:
    """A date that ends a clause may be that clause's alone. One that opens the line is of all."""
    words = reading.horizon.words if reading.horizon else ""
    dated = _clause_before(words, text, reading)
    # The other clauses' words must not decide what kind of time it is.
    if not (dated and (own := split_horizon(f"{dated} {words}")[1])):
        return reading
    others = [(test, said) for test, said in reading.parts if said != dated]
    of_now = tuple(test for test, said in others if is_of_now(said, own, is_falsifier))
    return replace(reading, of_now=of_now, horizon=own) if of_now else reading


def _clause_before(words: str, text: str, reading: Reading) -> str | None:
    before = text.partition(words)[0].strip(" ,") if words and len(reading.parts) > 1 else ""
    return next((said for _, said in reading.parts if before.endswith(said)), None)


def _tokens(text: str, companies: Sequence[Company], labels: frozenset[Words]) -> list[Token]:
    return with_names(with_companies(tokenize(text, labels), text, companies))


def _denial(reading: Reading) -> Reading:
    topic = replace(reading.topic, toward=-reading.topic.toward)
    return replace(reading, test=tree.negate(reading.test), topic=topic)


def _both(one: Reading, other: Reading) -> Reading:
    return replace(one, test=Logic("and", one.test, other.test))
