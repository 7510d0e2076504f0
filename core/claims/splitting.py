"""A text as the separate claims that it makes, each in its author's own words."""

import re
from collections.abc import Iterator
from contextlib import suppress

from core.claims.framing import NEGATION, denied, without_preface
from core.claims.grammar.lexicon import AUXILIARY, verb_pattern
from core.claims.grammar.refusals import Unread
from core.claims.reader import readings
from core.formulas import tree
from core.formulas.tree import Node
from core.text.sentences import sentences

# What follows one of these is a verb, even if the lexicon does not have it.
_VERB = rf"(?:(?:never|always|rarely|seldom|no longer) [a-z]+|{verb_pattern()})\b"
_PREDICATE = re.compile(
    rf"(?i)(?<=\s)(?:{_VERB}|(?:up|down|flat|above|below|growing|falling|rising|declining"
    r"|shrinking|expanding)\b|[<>≥≤])"
)
_JOINT = re.compile(
    r"(?i)(?:,?\s(?P<word>and(?: so| also)?|but|while|whilst|whereas|yet|although|even though"
    r"|though|even as|because|since|therefore|so(?: that)?|as(?! an? | of | \w+ as | well))"
    r"|,|\s[—–]|:)\s"
)
# Words after "10%, and" cannot go on with the figure, so they are a clause whatever their verb.
_AFTER_A_FIGURE = re.compile(
    r"(?i)(?<=[\d%]), (?:and|but) (?!(?:in|on|at|by|for|to|of|from|not|only|more|less|then|even"
    r"|\w+(?:er|ly|ing))\b|.*\b(?:too|as well|also|likewise)\W*$)[a-z'’-]+(?: [a-z'’-]+){2,}\W*"
)
_CAUSE = re.compile(r"(?i)\b(?:because|therefore|thanks to|due to|driven by)\b|, so\b")
# Each of these governs everything after it, so the parts are not claimed one by one.
_ONE_PIECE = re.compile(r"(?i)\b(?:if|unless|either|neither|whether|provided|until|only when)\b")


def claims_in(text: str) -> list[str]:
    found = [
        claim.strip(" ,.!")
        for sentence in _sentences(text)
        for said in re.split(r";|\s•\s", sentence)
        for claim in _claims(without_preface(said))
    ]
    return list({claim.casefold(): claim for claim in found if claim}.values())


def has_predicate(text: str) -> bool:
    """Whether it says something of a subject, and does not only name one."""
    return _PREDICATE.search(text) is not None


def gives_a_cause(text: str) -> bool:
    return _CAUSE.search(text) is not None


def _sentences(text: str) -> list[str]:
    """A stop that no verb has come before, as in "Net inv. income", only cuts a word short."""
    found: list[str] = []
    for sentence in sentences(text, typed=True):
        goes_on = found and sentence[0].islower() and not _PREDICATE.search(found[-1])
        found.append(f"{found.pop()} {sentence}" if goes_on else sentence)
    return found


def _claims(sentence: str) -> list[str]:
    """It stays whole where its parts would be read otherwise apart, as under a heading."""
    parts = _split(sentence)
    if any(map(_waits, parts[1:-1])):
        return parts  # Only a date at either end can be meant of them all.
    with suppress(Unread):
        whole = next(readings(sentence))
        has_heading = whole.lead and re.search(r":|\s[—–]\s", sentence)
        is_shared = len(whole.of_now) < len(whole.parts) - 1 or not whole.of_now
        is_dated = whole.horizon and whole.horizon.waits and is_shared
        is_joined = len(whole.parts) >= len(parts)
        if not whole.aside and (has_heading or (is_joined and not whole.lead)):
            differs = tree.conjuncts(whole.test) != list(_apart(parts))
            return [sentence] if differs or is_dated else parts
    return parts


def _waits(part: str) -> bool:
    with suppress(Unread):
        horizon = next(readings(part)).horizon
        return bool(horizon and horizon.waits)
    return False


def _apart(parts: list[str]) -> Iterator[Node | None]:
    for part in parts:
        try:
            yield from tree.conjuncts(next(readings(part)).test)
        except Unread:
            yield None


def _split(text: str) -> list[str]:
    if denied(text) or _ONE_PIECE.search(text):
        return [text]
    for joint in _JOINT.finditer(text):
        left = text[: joint.start()]
        predicate = _PREDICATE.search(left)
        is_clause = predicate and not re.search(r"(?i)\bas \w+$|\bsuch$", left)
        if predicate and is_clause and (right := _right_clause(joint, predicate)):
            return [left, *_split(right)]
    return [text]


def _right_clause(joint: re.Match[str], predicate: re.Match[str]) -> str | None:
    """What follows the joint, if it is a clause. `predicate` is that of the words before it."""
    left, right = joint.string[: joint.start()], joint.string[joint.end() :]
    if not re.match(rf"(?i){_VERB}", right):
        is_clause = _PREDICATE.search(right) or _AFTER_A_FIGURE.fullmatch(joint.string, len(left))
        return right if is_clause and not _belongs_to_the_left(right, joint) else None
    # "Revenue grows and stays above $5bn": the subject serves both.
    if NEGATION.search(left) or (joint["word"] or "and").lower() not in ("and", "but"):
        return None
    will = "will " * (predicate[0].lower() == "will" and not re.match(AUXILIARY, right))
    return f"{left[: predicate.start()]}{will}{right}"


def _belongs_to_the_left(right: str, joint: re.Match[str]) -> bool:
    """In "outgrows research and development, while margin falls", only the second joint parts."""
    if re.match(r"[\d$€£]|(?:up|down|above|below|which|with)\b", right):
        return True
    later = next((one for one in _JOINT.finditer(right) if one[0] != " and "), None)
    weak = joint[0].lower() in (" and ", ", ", " as ")
    return weak and later is not None and not _PREDICATE.search(right[: later.start()])
