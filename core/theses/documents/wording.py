"""The words of one line: whether they state a trigger, and where each condition begins and ends."""

import re

from core.claims.framing import A_WORRY
from core.claims.grammar.refusals import Unread
from core.claims.measurable import looks_measurable
from core.claims.reader import readings, tokens_of
from core.claims.splitting import has_predicate
from core.formulas import tree
from core.text.sentences import sentences
from core.theses.documents.labels import Role, role_of

_WE = r"(?:i|we)(?:['’](?:d|ll)| would| will| should| must| plan to| intend to)?(?: also| only)?"
_ACT = (
    r"(?:sell|exit|trim|halve|cut|reduce|cover|close|kill|abandon|downgrade|get out|walk away|"
    r"stop out|bail|re-?(?:assess|evaluate|consider|visit|underwrite)|review|"
    r"change (?:my|our) (?:mind|view))"
)
_HOW_MUCH = (
    r"(?: (?:the|my|our|this|it|all|a|half|third|position|stock|shares|short|trade|thesis|idea|out|"
    r"fully|entirely|immediately|only|back|to|by|or|and|target|exit|sell|trim|\d+%)\b%?){0,5}"
)
_THESIS = r"(?:(?:the|this|my|our) (?:\w+ )?)?(?:thesis|case|idea|call|view|pillar)"
_WRONG = (
    rf"(?:(?:{_WE}(?: am| are|['’]m|['’]re| be)|"
    rf"(?:{_THESIS}|this|it)(?: is|['’]s| would be| will be))"
    r" (?:also )?(?:proven |proved )?(?:wrong|broken|invalid(?:ated)?|falsified|dead|void|out)"
    rf"|(?:{_THESIS}|this|it) (?:would |will )?(?:also )?"
    r"(?:breaks?|fails?|dies|broken|invalidated|weakens))(?: \w+ly| too)?"
)
_OPENS = r"(?:^|(?<=[;,(|:—–] )|(?<=\()|(?<= - ))"
_LEAD_IN = re.compile(
    rf"(?i)(?:(?:{_OPENS}|\b{_WE} ){_ACT}{_HOW_MUCH}|\b{_WRONG}|"
    rf"{_OPENS}(?:breaks?|broken|fails|out|alert|red flag)|"
    r"\b(?:wrong|invalid(?:ated)?|falsified)) (?:if|when|should|once)\b[:,]?\s*"
    rf"|^(?:{_WE} )?(?:sell|exit|trim|get out){_HOW_MUCH} (?:on|upon) "
    r"|^what would (?:change|prove|make|break|kill) [^:?]{2,30}(?: is|[:?])(?: if)? "
)
_CONSEQUENCE = re.compile(
    rf"(?i)(?:if|should|when) (.+?)(?:,? then|,| →| ->| —|(?= {_WE} )) "
    rf"(?:(?:{_WE} )?{_ACT}|{_WRONG}|(?:the|my|our) position)\b.*"
    rf"|(.+?) (?:would|will) (?:(?:break|kill|invalidate|falsify|end) {_THESIS}|prove (?:me|us|it) "
    rf"wrong|make (?:me|us) {_ACT}|change (?:my|our) (?:mind|view))\b.*"
)
_INNER_LABEL = re.compile(r"(?:[;(|—–]|(?<= )-)\s*([A-Za-z][A-Za-z -]{2,24}):\s*")
_ARROW = r"(?:→|⇒|->|=>|[—–]| - )\s*"
_ACTION = re.compile(
    rf"(?i){_ARROW}(?:{_ACT}|thesis (?:is )?(?:broken|dead))\b"
    rf"|^(?:sell|exit|trim|get out){_HOW_MUCH} (?:below|under|above|over|after)\b"
)
_GOOD_NEWS = re.compile(
    rf"(?i)(?:^|{_ARROW})(?:add|buy|accumulate|upgrade|top up|size up)(?: more| band| zone| level)?"
    r"(?:$|:| (?:if|when|on|to|at|below|\d))|"
    r"^(?:none|no action|(?:hold|increase (?:the )?(?:position|size))\b.*|increase)$"
)
_FEARED = re.compile(
    r"(?i)\b(?:(?:fall|drop|slip|dip|declin|slow|decelerat|compress|shrink|sink|contract|revert)"
    r"\w*(?: \w+){0,3} (?:below|under|to|by)|(?:turn|goe?)s? negative|los(?:es|s of)|miss(?:es)?|"
    r"leaves|resigns|departs|departure|stalls|erodes|deteriorat\w+|fails|"
    r"(?:is|are) (?:cut|delayed)|"
    r"cuts|declines|falls|drops|consecutive|straight|in a row|quarters running|red flag|warning)\b"
    r"|^if\b|(?:growth|margins?|retention|share)\W+(?:is )?(?:<|≤|below|under)"
    r"|(?:churn|debt|leverage)\W+(?:\w+ )?(?:>|≥|above|over|exceeds)"
)
_A_BAR = re.compile(
    r"(?i)\b(?:stays?|remains?|holds?|keeps?|should|will|must|grows?|at least|or better)\b|[<>≥≤]"
)
_STATUS = re.compile(r"^\[[A-Z ]{2,20}\] | [—–|(\[-] ?(?i:status|confidence|conviction):.*")
_COUNTED = re.compile(r"(?:^|(?<=\s))\(?(?:\d|[a-h]|i{1,3}|iv)\)\s")
_OR = re.compile(r",? or (?:if |when )?|, (?:if )?")
_GOES_ON = re.compile(
    r"(?i)(?:more|less|better|worse|above|below|higher|lower|which|with|and|but|so|as|\w+ing|is|are|"
    r"for|from|in|on|at|by|to|of|vs|versus|ex|net|not|up|down|then|even|driven|due)\b"
)


def trigger_in(sentence: str) -> tuple[str, str] | None:
    """What comes before a "sell if" or the like, and the conditions that it introduces."""
    found = _LEAD_IN.search(sentence) or next(
        (one for one in _INNER_LABEL.finditer(sentence) if role_of(one[1]) is Role.TRIGGER), None
    )
    if found:
        before, after = sentence[: found.start()], sentence[found.end() :]
        if after.count(")") > after.count("(") and not _COUNTED.search(after):
            after = "".join(after.rsplit(")", 1))
        return re.sub(r"(?i)(?:^|[\s,]+)(?:and|but|so)$", "", trimmed(before.rstrip("( "))), after
    if A_WORRY.search(sentence) and looks_measurable(feared := A_WORRY.sub("", sentence).strip()):
        return "", feared
    then = _CONSEQUENCE.fullmatch(sentence)
    return ("", then[1] or then[2]) if then else None


def conditions(text: str) -> list[str]:
    """The separate triggers of a running line, any one of which is enough."""
    counted = _COUNTED.split(text)
    parts = counted if len(counted) > 2 else _outside_brackets(text, re.compile(r";| OR | [·•|] "))
    if len(parts) == 1:
        parts = _alternatives(text)
    elif any(re.match(r"(?i)\s*and\b", part) for part in parts) or " AND " in text:
        parts = [text]
    bare = (
        re.sub(r"(?i)^(?:(?:or|also)\b,? )?(?:if |when )?|[,;]? or$", "", trimmed(p)) for p in parts
    )
    return [part for part in map(trimmed, bare) if part]


def headline(text: str, lead: str, *, is_trigger: bool) -> tuple[str, str]:
    """A list item's point, and the sentences that only explain it."""
    first, *rest = sentences(text) or [""]
    if rest and not looks_measurable(first):
        is_a_name = len(first.split()) <= 3 and not has_predicate(first)
        if (is_a_name and is_statement(rest[0])) or (
            is_trigger and trimmed(first) == trimmed(lead)
        ):
            first = f"{trimmed(first)}: {rest.pop(0)}"
    status = [one[0] for one in _STATUS.finditer(first)]
    return trimmed(_STATUS.sub("", first)), " ".join([*map(trimmed, status), *rest])


def sets_a_bar(sentence: str) -> bool:
    """Whether it says where a figure must be, as a claim does, and not where it has been."""
    if not (_A_BAR.search(sentence) and looks_measurable(sentence)) or sounds_feared(sentence):
        return False
    try:
        reading = next(readings(sentence))
    except Unread:
        return False
    is_past = any(token.past for token in tokens_of(sentence))
    return not (is_past or reading.lead) and len(reading.parts) == len(tree.conjuncts(reading.test))


def trimmed(text: str) -> str:
    return re.sub(r"(?:[\s,;:|—–-]|(?<!\b[A-Z])\.)+$", "", text.lstrip(" ,;:|—–")[:5000])


def is_statement(text: str) -> bool:
    return has_predicate(text) or looks_measurable(text)


def is_placeholder(text: str) -> bool:
    """Whether it holds a place in a template, or says that a cell is empty."""
    return not re.search(r"[^\W_]|[<>≤≥]", text) or bool(
        re.fullmatch(r"(?i)n/?a|none(?: yet)?|tb[dc]|to ?do\b.*|\[[^\]]*\]|\{.*\}|<[a-z].*>", text)
    )


def is_good_news(text: str) -> bool:
    """Whether its author would hold or buy more on it, so that it is no trigger."""
    return _GOOD_NEWS.search(text) is not None


def has_an_action(text: str) -> bool:
    """Whether it says what to do, as "→ halve the position" and "Sell below $40" do."""
    return _ACTION.search(text) is not None


def sounds_feared(text: str) -> bool:
    """Whether it is worded as triggers usually are. That is a reason to ask, and no more."""
    return _FEARED.search(text) is not None or has_an_action(text)


def _alternatives(text: str) -> list[str]:
    """ "A, B, or C", where none only goes on from the last."""
    listed = _outside_brackets(text, re.compile(r", (?:or )?"))
    stand_alone = all(" " in one and not _GOES_ON.match(one) for one in listed)
    if stand_alone and " and " not in text and (listed[2:] or all(map(looks_measurable, listed))):
        return listed if listed[1:] else _either(text)
    return _either(text)


def _either(text: str) -> list[str]:
    """ "A or B", where each is a whole clause."""
    if " or " not in text or re.search(r"(?i) (?:and|while|with) ", text):
        return [text]
    parts: list[str] = []
    start = 0
    joints = [one for one in _OR.finditer(text) if _is_outside_brackets(text, one.start())]
    for joint, end in zip(joints, [*(one.start() for one in joints[1:]), len(text)], strict=False):
        left, right = text[start : joint.start()], text[joint.end() : end]
        has_subject = not _GOES_ON.match(right) and not has_predicate(f" {right.split(' ')[0]}")
        is_listed = joint[0].startswith(", or") and len(right.split()) > 2
        if _is_clause(left) and has_subject and (_is_clause(right) or is_listed):
            parts.append(left)
            start = joint.end()
    return [*parts, text[start:]]


def _is_clause(text: str) -> bool:
    return has_predicate(text) or (len(text.split()) > 2 and sounds_feared(text))


def _outside_brackets(text: str, joint: re.Pattern[str]) -> list[str]:
    cuts = [one for one in joint.finditer(text) if _is_outside_brackets(text, one.start())]
    starts, ends = [0, *(one.end() for one in cuts)], [*(one.start() for one in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _is_outside_brackets(text: str, place: int) -> bool:
    return text.count("(", 0, place) <= text.count(")", 0, place)
