"""Words that say what became of a guide: "reaffirms its full-year EPS outlook"."""

import re
from collections.abc import Iterator

from core.guidance.guide import Change
from core.guidance.reading.names import GUIDANCE, Name, part_in, read_name
from core.guidance.reading.periods import MARKS

_VERBS = {
    Change.RAISED: r"rais(?:e[sd]?|ing)|increas(?:e[sd]|ing)|lift(?:s|ed|ing)|boost(?:s|ed|ing)",
    Change.CUT: r"lower(?:s|ed|ing)|reduc(?:e[sd]|ing)|cut(?:s|ting)?|trim(?:s|med|ming)",
    Change.KEPT: r"re-?affirm\w*|reiterat\w+|maintain(?:s|ed|ing)?|(?:re)?confirm(?:s|ed|ing)?|"
    r"affirm\w*|unchanged",
    Change.NARROWED: r"narrow(?:s|ed|ing)|tighten(?:s|ed|ing)",
    Change.WITHDRAWN: r"withdr[ae]w\w*|suspend\w*|rescind\w*",
}
VERB = "|".join(_VERBS.values())
_EACH = {change: re.compile(rf"(?i)\b(?:{verbs})\b") for change, verbs in _VERBS.items()}
_WORD = (
    rf"(?:(?!(?:{VERB}|to|by|with|in|on|that|as|due|provid\w+|updat\w+)\b)[\w&’'/-]+,?|{MARKS},?)"
)
_NOUN = r"(?:guidance|outlook|guide|expectations|forecast)\b"
_ACTIVE = re.compile(
    rf"(?i)(?<!the )(?<!our )(?<!its )(?<!an )(?<!a )\b(?P<verb>{VERB})"
    rf"(?P<of>(?: {_WORD}){{0,10}}?) "
    rf"{_NOUN}(?: ranges?)?(?P<after>(?: {MARKS})?(?: (?:for|on)(?: {_WORD}){{1,8}})?)"
)
_PASSIVE = re.compile(
    rf"(?i)(?:^|\b(?:our|its|the company.s) )(?P<of>(?:{_WORD} ){{0,6}}?){_NOUN}"
    rf"(?P<after>(?: {MARKS})?) (?:(?:is|are|remains?|has been|is being) )?(?P<verb>{VERB})"
    r"(?= ?(?:[.,;:]|$|from|due|at|to))"
)
_UNSURE = re.compile(
    r"(?i)\b(?:not|never|may|might|could|would|if|whether|you|your|accounting|fasb|tax guidance|"
    r"moody|fitch|s&p|ratings?|last (?:quarter|year|month)|previously (?:raised|lowered)|"
    r"(?:low|high|top|bottom|upper)(?:er)?[ -]end|analysts?|economic|irs)\b|n[’']t\b|\?"
)
_SPARE = re.compile(
    rf"(?i){MARKS}|\b(?:the|its|our|their|all|of|both|previous(?:ly)?|prior|issued|announced|"
    r"provided|communicated|stated|existing|current|company.s|for|on)\b"
)
_STILL = re.compile(
    rf"(?i)\b(?:continues?|continuing) to (?:expect|anticipate|forecast|project|target|see)|"
    rf"\bstill (?:expect|anticipate)|(?:consistent|in line) with (?:\w+ )?pr\w+ {GUIDANCE}"
)
# Not where a new guide follows: "withdraws its guidance and now expects".
_WITHDRAWS = re.compile(
    rf"(?i)(?<!previously )(?<!not )\b(?:{_VERBS[Change.WITHDRAWN]})"
    rf"(?: {_WORD}(?<!,)){{0,8}}? {_NOUN}"
    rf"(?!.*(?:;|\b(?:now|new|will|should|guid\w+|outlook|expect\w*|anticipat\w+|sees|{VERB})\b))"
)


def change_said(words: str) -> Change | None:
    """What the words before a range say of it. A raise or a cut counts before a narrowing."""
    if _STILL.search(words):
        return Change.KEPT
    if _WITHDRAWS.search(words):
        return Change.WITHDRAWN
    if not re.search(GUIDANCE, words, re.I) or _UNSURE.search(words):
        return None
    said = {change for change, verbs in _EACH.items() if verbs.search(words)}
    # Only the numbers tell whether a narrower range has the same midpoint.
    said -= {Change.NARROWED, Change.WITHDRAWN}
    return said.pop() if len(said) == 1 else None


def statements(masked: str) -> Iterator[tuple[Name, str, Change]]:
    """Each guide that the sentence says was changed or kept, with any mark of time."""
    if _UNSURE.search(masked):
        return
    for match in (*_ACTIVE.finditer(masked), *_PASSIVE.finditer(masked)):
        change = next(change for change, verbs in _EACH.items() if verbs.match(match["verb"]))
        said = f"{match['of']}, {match['after']}"
        marks = re.findall(MARKS, said)
        for name in _names(said):
            if not name.negative and len(marks) < 2:
                yield name, "".join(marks), change


def _names(said: str) -> list[Name]:
    pieces = [piece for piece in re.split(r",| and ", _SPARE.sub(" ", said)) if part_in(piece)]
    if not pieces:
        return [Name("guidance")]
    return [name for piece in pieces if (name := read_name(piece.strip())) and name.measure]
