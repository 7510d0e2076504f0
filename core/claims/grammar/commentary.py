"""What authors say around a test: "Call me fussy, but …", "… would make me nervous".

It is told by its voice, and is left out only if nothing in it could be a second test.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from core.claims.grammar.lexicon import listed
from core.claims.grammar.tokens import (
    AMOUNTS,
    BOUNDS,
    COMPARISONS,
    MOVES,
    STATES,
    STOPS,
    TIMES,
    Kind,
    Token,
    kinds_of,
    text_of,
)
from core.vocabulary.measures import split_measure
from core.vocabulary.names import words

# "We" may be the company, so it counts only with what an investor does.
_FIRST_PERSON = re.compile(
    r"\b(?:I|[Mm]y|me|myself|[Yy]ou|for us|[Ww]e(?:['’]d| (?:would|own|underwrote|view|care"
    r"|are paying|stop (?:trusting|adding)|do not (?:need|want))))\b(?![/&-])"
)
_OPENS = re.compile(
    r"(?i)(?:it|they|there|this|that|yes|sure|admittedly|honestly|frankly|even|despite|after"
    r"|much as|say|having|nothing|nobody|not|unlike|for all)\b"
)
_NAMES = re.compile(r" (?!I\b)[A-Z]|\b(?:segment|division|unit|brand|region|product|arm|side)s?\b")
# What is conceded may be of a part of the company, so it is weighed as any heading is.
_CONCEDING = ("although", "though", "while", "with")
# What follows one of these is another claim, however personal.
_BELIEF = re.compile(
    r"(?i)\b(?:I|we)(?: also| still| do)? (?:think|expect|believe|bet|see|suspect|want|need|hope)\b"
    r"(?! (?:that|this|it)(?:['’]s| is)\b)"
)
_POINTS_BACK = re.compile(
    r"(?i)(?:that|this)(?:['’]s| is)\b|which\b|so\b(?! far| long)|albeit\b|if only\b"
)
# With no pause before it, the test is its subject. Bad news is the end of a falsifier alone.
_GOOD_NEWS = re.compile(
    r"(?:tells|gives|gets|lets|shows) (?:me|us|management)\b|(?:counts as|buys?|underpins) "
)
_BAD_NEWS = re.compile(
    r"would\b(?! not)|[a-z]+s me\b|(?:kills|defeats|leaves no)\b"
    r"|is (?:a|the|my) (?:sell|exit|red flag|cue)\b"
)
# After a comma, these open a remark on the whole: ", a rarity", ", leaving little to spare".
_APPOSITIVE = re.compile(
    r"(?:an?|the|too|enough|more than enough|something|unusual|whatever|regardless|in keeping|since"
    r"|[a-z]{2,}ing (?:an?|the|its?|them|no|up))\b"
)
_QUALIFIES = re.compile(
    r"(?i)\d|\b(?:unless|except|provided|assuming|if(?! only)|only when|as long as|or when"
    r"|in a row|straight|consecutive|quarters)\b"
)
_PAUSES = STOPS | {Kind.COMMA}
_JOINTS = _PAUSES | {Kind.AND, Kind.JOINT}
_TESTING = AMOUNTS | BOUNDS | COMPARISONS | MOVES | STATES


def is_commentary(lead: str) -> bool:
    """Whether these first words are in the author's own voice, and name nobody."""
    return bool(_OPENS.match(lead) or _FIRST_PERSON.search(lead)) and not _NAMES.search(lead)


def openings(tokens: Sequence[Token], is_falsifier: bool) -> Iterator[tuple[int, int]]:
    """Where commentary before the test could end, and the test start."""
    for at in range(1, len(tokens) - 1):
        lead, start = tokens[:at], at + _joining(tokens[at:], is_falsifier)
        if not at < start < len(tokens) or _joining(lead[-1:], is_falsifier):
            continue
        joint = tokens[at:start]
        if _is_apart(lead, joint, tokens[start]) and _leads_up(lead, joint):
            yield at, start


def closings(tokens: Sequence[Token], is_falsifier: bool) -> Iterator[int]:
    """Where commentary after the test could start."""
    for at in range(2, len(tokens) - 1):
        if _TESTING.isdisjoint(kinds_of(tokens[:at])) or tokens[at - 1].kind in _JOINTS:
            continue
        rest = list(dropwhile(lambda token: token.kind in _JOINTS, tokens[at:]))
        is_remark = _comments(tokens[at], text_of(rest), is_falsifier)
        if (is_remark or _is_appositive(tokens[at:])) and _tests_nothing(rest):
            yield at


def _is_apart(lead: Sequence[Token], joint: Sequence[Token], first: Token) -> bool:
    """Not where a "not" reaches across, nor where "and" joins two things that are claimed."""
    is_denied = Kind.NOT in kinds_of([first, *(() if joint[0].kind in _JOINTS else lead)])
    is_added = joint[-1].kind is Kind.AND and not _FIRST_PERSON.search(text_of(lead))
    return not (is_denied or is_added)


def _leads_up(lead: Sequence[Token], joint: Sequence[Token]) -> bool:
    is_a_heading = lead[0].word in _CONCEDING or text_of(joint).endswith("if")
    return (is_a_heading or is_commentary(text_of(lead))) and _tests_nothing(lead)


def _comments(first: Token, said: str, is_falsifier: bool) -> bool:
    if first.kind not in _JOINTS:
        return bool((_BAD_NEWS if is_falsifier else _GOOD_NEWS).match(said))
    return bool(_POINTS_BACK.match(said) or _FIRST_PERSON.search(said))


def _is_appositive(tokens: Sequence[Token]) -> bool:
    """Not the next of a list, nor a word on which period or part is meant."""
    said, telling = text_of(tokens[1:]), (TIMES - {Kind.YEARLY}) | {Kind.AND, Kind.OR}
    is_plain = telling.isdisjoint(kinds_of(tokens)) and not _NAMES.search(said)
    return tokens[0].kind is Kind.COMMA and is_plain and bool(_APPOSITIVE.match(said))


def _joining(tokens: Sequence[Token], is_falsifier: bool) -> int:
    """How many of the first tokens only lead into the test: ", so if"."""
    leading = ("so", "if", "once", "when") if is_falsifier else ("so", "as long as")
    return len(list(takewhile(lambda one: one.kind in _JOINTS or one.word in leading, tokens)))


def _tests_nothing(tokens: Sequence[Token]) -> bool:
    text, kinds = text_of(tokens), kinds_of(tokens)
    said = words(text)
    moves_a_figure = kinds & _TESTING and split_measure(said)
    narrows = kinds & {Kind.EXCLUDING, Kind.INCLUDING} or listed("bases").intersection(said)
    is_a_claim = _BELIEF.search(text) or _QUALIFIES.search(text)
    return not (moves_a_figure or narrows or is_a_claim)
