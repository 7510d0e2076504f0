"""A claim that sets one company against another, as a figure of each and a comparison."""

import re

from core.formulas import tree
from core.formulas.tree import Call, Item, Node
from core.memos.planning.clauses import NEGATION
from core.record import Record
from core.theses.thesis import Claim
from core.verdicts.conditions import conditions
from core.vocabulary.measures import MEASURES, split_measure
from core.vocabulary.names import words

_MORE = r"higher|greater|larger|bigger|wider|fatter|more|faster|quicker"
_LESS = r"lower|smaller|thinner|narrower|less|slower"
_COMPARISON = re.compile(
    rf"(?P<before>.*?)\b(?:(?P<adjective>(?:more|less) (?:quickly|rapidly|slowly|profitable)"
    rf"|{_MORE}|{_LESS}|better|worse)\b(?P<middle>.*?)\bthan\b"
    r"|(?P<verb>out(?:grow|grew|pac)\w*|exceed\w*|surpass\w*|beats?|tops?|above|below|lag\w*|trail\w*)\b)"
    r"(?P<after>.*)",
    re.IGNORECASE,
)
_GROWTH = re.compile(
    r"\b(?:out)?(?:grow\w*|grew)\b|\boutpac\w*|\bfaster|\bslow|\bquick|\brapid", re.I
)
_FILLER = re.compile(
    r"\b(?:has|have|had|having|is|are|was|were|be|being|does|do|did|will|an?|the|its|that|those|of"
    r"|at|on|in|keeps?|continues?|to|stays?|remains?|still|generates?|earns?|reports?|runs?|rate"
    r"(?<=growth rate)|grow\w*|grew|not|never|company|y/y|yoy)\b|\b(?:wo|do|does|is|are)n['’]t",
    re.IGNORECASE,
)


class Rivalry(Record):
    own: str
    theirs: str
    """Both are formulas."""
    operator: str
    assumed: str | None = None


def read_rivalry(said: str, *, denied: bool) -> Rivalry | None:
    """`said` is the claim without the companies' names. None unless every word is understood."""
    found = _COMPARISON.fullmatch(said)
    if found is None or re.search(r"(?i)\d|\b(?:twice|much|far|times|and|or|if|stop\w*)\b", said):
        return None
    word = (found["adjective"] or found["verb"]).lower()
    grows = _GROWTH.search(said) is not None
    own_words, their_words = (
        _bare(f"{found['before']} {found['middle'] or ''}"),
        _bare(found["after"]),
    )
    assumed = None
    if not (own_words or their_words):
        if word.endswith("profitable"):
            own_words = "operating margin"
        elif grows or word in ("bigger", "larger", "smaller"):
            own_words = "revenue"
        else:
            return None
        assumed = f"The claim names no figure, so the companies are compared on {own_words}."
    own, theirs = _figure(own_words or their_words, grows), _figure(their_words or own_words, grows)
    if own is None or theirs is None:
        return None
    less = re.match(rf"{_LESS}|below|lag|trail|worse|more slowly", word) and word != "less slowly"
    if word in ("better", "worse") and _lower_is_better(own):
        less = not less
    operator = "<" if less else ">"
    if (len(NEGATION.findall(said)) + denied) % 2:
        operator = tree.OPPOSITE[operator]
    return Rivalry(
        own=tree.write(own),
        theirs=tree.write(theirs),
        operator=operator,
        assumed=assumed,
    )


def compares(text: str) -> bool:
    return _COMPARISON.fullmatch(text) is not None or bool(
        re.search(r"(?i)\bthan\b|\bas \w+ as", text)
    )


def is_company_wide(text: str) -> bool:
    """Whether the words before a comparison name no part of the company."""
    said = words(_bare(re.sub(rf"(?i)\b(?:{_MORE}|{_LESS}|better|worse|profitable)\b", " ", text)))
    found = split_measure(said)
    return not (found.rest if found else said)


def _bare(text: str) -> str:
    return " ".join(_FILLER.sub(" ", text).split())


def _figure(subject: str, grows: bool) -> Node | None:
    """The reader of claims knows what analysts call things, so it is asked about "X rises"."""
    test = conditions(Claim(id="", text=f"{subject} rises"), None)[0].test
    move = tree.judged(test) if isinstance(test, tree.Comparison) else None
    if not isinstance(move, Call) or move.function not in ("growth", "change"):
        return None
    return move if grows else move.arguments[0]


def _lower_is_better(figure: Node) -> bool:
    measure = MEASURES.get(figure.measure or "") if isinstance(figure, Item) else None
    return measure is not None and (measure.lower_is_better or measure.cost)
