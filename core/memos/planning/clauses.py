"""A hypothesis as the separate things that it says. Splitting wrongly only ever gives `unknown`."""

import re

from core.claims.grammar.tidy import without_stops
from core.errors import BadInput
from core.theses.plain import one_line
from core.verdicts.advice import asks_for_advice, gives_advice

LONGEST_HYPOTHESIS = 1000
MOST_CLAUSES = 8

_AUXILIARY = (
    r"(?:is|are|was|were|has|have|had|does|do|did|would|should|could)(?:n['’]t)?"
    r"|will|won['’]t|can|cannot|can['’]t|shall|must"
)
# Not "return", "gain" or "spend", which more often end a name than begin a predicate.
_STEMS = """grow outgrow ris fall declin shrink expand contract compress improv increas decreas
drop stay remain keep continu exceed outpac outperform underperform outstrip outrun lag trail
accelerat reaccelerat decelerat slow hold turn reach hit beat miss widen narrow recover rebound
stabiliz stabilis compound cover generat driv los doubl climb slip deteriorat worsen surpass hurt
weigh lead mak get becom fac pay burn win tak lift boost offset stall stagnat erod weaken
strengthen dominat depend struggl surg soar plung collaps rais cut run look seem persist"""
VERB = (
    rf"(?:{_AUXILIARY}|(?:{'|'.join(_STEMS.split())})(?:e?s?|ed)(?![-\w]| digits?\b)"
    r"|grew|outgrew|rose|fell|shrank|kept|held)"
)
_PREDICATE = re.compile(
    rf"(?<=\s)(?:{VERB}\b|(?:up|down|flat|above|below|growing|falling|rising|declining|shrinking"
    r"|expanding)\b|[<>≥≤])",
    re.IGNORECASE,
)
_SENTENCES = re.compile(
    r"\s*;\s*|(?<!\bvs)(?<!\bInc)(?<!\bCorp)(?<!\bCo)(?<![\s.][A-Za-z])[.!?]\s+(?=\S)|\s[•]\s"
)
_JOINT = re.compile(
    r"(?:,?\s(?P<word>and(?: so| also)?|but|while|whilst|whereas|yet|although|even though|though"
    r"|even as|because|since|therefore|so(?: that)?|as(?! an? | of | \w+ as | well))|,|\s[—–]|:)\s",
    re.IGNORECASE,
)
_CAUSE = re.compile(r"\b(?:because|therefore|thanks to|due to|driven by)\b|, so\b", re.IGNORECASE)
# Each of these governs everything after it, so the parts are not claimed one by one.
_ONE_PIECE = re.compile(r"\b(?:if|unless|either|neither|whether|provided|until|only when)\b", re.I)
_DENIAL = re.compile(
    r"(?:(?:it(?: is|['’]s) (?:not (?:true|the case)|false|untrue|wrong|a myth)|it isn['’]t "
    r"(?:true|the case))(?: that)?|(?:i|we) (?:do not|don['’]t) (?:think|believe)(?: that)?) ",
    re.IGNORECASE,
)
_PREFACE = re.compile(
    r"^(?:(?:i|we) (?:think|believe|expect|suspect|bet)(?: that)?|(?:my|our|the) (?:thesis|view|"
    r"hypothesis) is(?: that)?|(?:thesis|hypothesis):|is it true that|also,?|and|but) ",
    re.IGNORECASE,
)
NEGATION = re.compile(r"\b(?:not|never|no|cannot)\b|n['’]t\b", re.IGNORECASE)


def cleaned(hypothesis: str) -> tuple[str, bool]:
    """The hypothesis as a memo may print it, and whether a view on trading was taken out."""
    text = re.sub(r"^[\"“'‘]([^\"“”]*)[\"”'’]$", r"\1", one_line(hypothesis)).strip()
    if len(text) > LONGEST_HYPOTHESIS:
        raise BadInput(
            f"The hypothesis is over {LONGEST_HYPOTHESIS:,} characters. Keep to its main points."
        )
    if not re.search(r"[^\W\d_]", text):
        raise BadInput(
            "There is no hypothesis. Write one, such as “Revenue grows faster than costs”."
        )
    advises = is_advice(text)
    if advises:
        pieces = re.split(r"(?i),?\s(?:because|since|so|therefore)\s|:\s", text)
        text = "; ".join(c for piece in pieces for c in clauses(piece) if not is_advice(c))
        if not text or is_advice(text):
            raise BadInput(
                "Thesis gives no advice on trading a stock. Say what you expect of the business, "
                "such as “Gross margin keeps expanding”."
            )
    if len(found := clauses(text)) > MOST_CLAUSES:
        raise BadInput(
            f"The hypothesis makes {len(found)} claims, and a memo takes {MOST_CLAUSES}. "
            "Split it, or write it as a thesis."
        )
    return text, advises


def is_advice(text: str) -> bool:
    return gives_advice(text) or asks_for_advice(text)


def clauses(hypothesis: str) -> list[str]:
    found = [
        clause.strip(" ,.!")
        for said in _SENTENCES.split(without_stops(hypothesis))
        for clause in _split(_PREFACE.sub("", said.strip()))
    ]
    return list({clause.casefold(): clause for clause in found if clause}.values())


def denied(clause: str) -> str | None:
    """What follows "It is not true that", if the clause begins so."""
    found = _DENIAL.match(clause)
    return clause[found.end() :] if found else None


def gives_a_cause(hypothesis: str) -> bool:
    return _CAUSE.search(hypothesis) is not None


def _split(text: str) -> list[str]:
    if denied(text) or _ONE_PIECE.search(text):
        return [text]
    for joint in _JOINT.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        predicate = _PREDICATE.search(left)
        if predicate is None or re.search(r"(?i)\bas \w+$|\bsuch$", left):
            continue
        if re.match(rf"{VERB}\b", right, re.IGNORECASE):
            # "Revenue grows and stays above $5bn": the subject serves both.
            if NEGATION.search(left) or (joint["word"] or "and").lower() not in ("and", "but"):
                continue
            will = "will " * (predicate[0].lower() == "will" and not re.match(_AUXILIARY, right))
            return [left, *_split(f"{left[: predicate.start()]}{will}{right}")]
        if _PREDICATE.search(right) and not _belongs_to_the_left(right, joint):
            return [left, *_split(right)]
    return [text]


def _belongs_to_the_left(right: str, joint: re.Match[str]) -> bool:
    """In "outgrows research and development, while margin falls", only the second joint parts."""
    if re.match(r"[\d$€£]|(?:up|down|above|below|which|with)\b", right):
        return True
    later = next((one for one in _JOINT.finditer(right) if one[0] != " and "), None)
    weak = joint[0].lower() in (" and ", ", ", " as ")
    return weak and later is not None and not _PREDICATE.search(right[: later.start()])
