"""The subject of a range in a sentence: the name before its verb, or just after the range."""

import re
from typing import NamedTuple

from core.guidance.reading.names import GUIDANCE, YEARLY, Name, read_name
from core.guidance.reading.periods import MARKS
from core.guidance.reading.ranges import ABOUT, FALLS, RISES
from core.guidance.reading.statements import VERB

EXPECTS = (
    r"expect(?:s|ed|ing)?|anticipat(?:e[sd]?|ing)|forecast(?:s|ed|ing)?|project(?:s|ed|ing)?|"
    r"target(?:s|ed|ing)?|guid(?:es?|ing)|plan(?:s|ned|ning)?|estimat(?:e[sd]?|ing)|sees|foresees?"
)
# Only these may stand between a name and its range. No verb in the past tense is among them.
_LINK = re.compile(
    rf"(?i)(?:{EXPECTS}|{GUIDANCE}|{ABOUT}|{MARKS}|{YEARLY}|[,:()=•·▪●◦–—-]|we|is|are|will|"
    rf"should|be|to|"
    r"now|still|also|currently|continues?|in|the|an?|of|at|within|range|ranging|between|from|by|"
    r"come|remains?|total|totaling|reach|deliver|generate|achieve|report|land|or|and|which|that|"
    r"this|represent(?:s|ing)?|impl(?:y|ies|ying)|reflecting|equating|translat(?:es|ing)|would|"
    r"sequential(?:ly)?|mid-?point|up|down|grow|growth|growing|increase|decrease|decline|expand|"
    r"expansion|contract|contraction|rise|fall|improve|deleverage|new|on|basis|gaap|non-gaap|"
    r"adjusted|reported|organic|constant|currency|constant-currency|spend|invest|for|being|raised|"
    r"narrowed|lowered|updated|revised|unchanged|approximate|increases|decreases|grows|"
    r"declines|equates|equal|expanding|contracting|declining|rising|somewhere|run)"
)
_TOKEN = re.compile(rf"year[ -]o\w+[ -]year|{MARKS}|\((?:\w+|\w, ?\w)\)|[^\s,:;(\ue100-\ue1ff]+|\S")
_SPEAKER = re.compile(
    r"\b(?:[Tt]he [Cc]ompany|[Mm]anagement|[Ii]t|[Ww]e(?:[’']re)?|[A-Z][\w&.]*(?: [A-Z][\w&.]*)*)"
    r"(?= (?:(?:now|also|still|currently|continues to) )*(?:expects?|anticipates|sees|expecting)\b)"
)
_COMPLEMENT = re.compile(
    r"\b(?:be|(?:range|ranging) (?:from|between)) (?:an? )?(?:net )?"
    r"(?:income|expense|gain|profit|record|(?=loss))"
)
_BOUNDARY = re.compile(
    rf"(?i)(?:{EXPECTS}|{VERB}|[,:;•·▪●◦“\"]|o|we|with|that|to|at|on|regarding|while|but|imply|"
    r"implies|deliver|generate|achieve|report|updat\w+|provid\w+|is|are|an?|result\w*|drive|see|be|"
    r"think|believe)"
)
_OPENER = re.compile(rf"(?i)^(?:(?:and|or|the|our|its|for|of|in|\W|{MARKS}|company.s)(?: |$))+")
_TOPIC = re.compile(r"(?i)\b(?:to|at|on|for|regarding|terms of)(?: our| the)?$")
# In "we expect the deal to generate revenue of $50 million", the revenue is the deal's.
_ANOTHERS = re.compile(r"(\S+) to(?: (?:deliver|generate|report|achieve|drive|see))?(?: an?)?$")
_OWN_VERB = re.compile(
    rf"(?i){EXPECTS}|{GUIDANCE}|turning|moving|shifting|now|on|track|respect|regard|and|comes|,"
)
_PAST = re.compile(
    r"(?i)\b(?:was|were|had|grew|rose|fell|came|exceed\w+|beat|delivered|achieved|"
    r"generated|recorded|record|reported(?! (?:net|rev|sales|eps|dil|basis))|posted|(?:in|"
    r"de)creased(?! its| our))\b"
)
_BOTH_BASES = re.compile(r"(?i)^(gaap|reported) and (non-gaap|adjusted) (.+)")
_AFTER = re.compile(
    rf"(?i) (?:(?P<way>{FALLS}|{RISES}) (?:in|of) |(?:in|of|on) )?(?:our |its )?"
    r"(?P<name>(?:[\w&/-]+ ?){1,7}?)"
    rf"(?= ?(?:[,.;(]|$|{MARKS}|\b(?:and|for|with|compared|versus|as|this|driven)\b))"
)
_LONGEST = 14


class Subject(NamedTuple):
    names: list[Name]
    """Several in "GAAP and non-GAAP gross margins"."""
    link: str
    """The words between it and the range."""
    is_missing: bool = False
    """Whether there are only linking words, so that the last subject holds."""

    @property
    def may_follow(self) -> bool:
        """Whether the name may come after the range. Not in "the deal will add $5 million"."""
        return not self.is_standard and (self.is_missing or "we" in self.link.lower().split())

    @property
    def is_standard(self) -> bool:
        return any(name.measure for name in self.names)


def subject_before(clause: str) -> Subject:
    tokens = _TOKEN.findall(_COMPLEMENT.sub("be ", _SPEAKER.sub("we", clause)))
    end = len(tokens)
    while end and (_LINK.fullmatch(tokens[end - 1]) or tokens[end - 2 : end] == ["be", "loss"]):
        end -= 1
    link = " ".join(tokens[end:])
    if not end:
        return Subject([], link, is_missing=True)
    start = end
    while start and not _ends_name(tokens, start - 1):
        start -= 1
    said = _OPENER.sub("", " ".join(tokens[start:end]))
    before = " ".join(tokens[:end]).removesuffix(said).strip()
    # In "given strong sales, we expect 5% growth", sales are not what is expected.
    is_apart = re.search(r"\bwe\b", link) and before and not _TOPIC.search(before)
    verb = _ANOTHERS.search(before)
    is_apart = is_apart or (verb and not _OWN_VERB.fullmatch(verb[1]))
    if is_apart or end - start > _LONGEST or _PAST.search(f"{before[-25:]} {said}"):
        return Subject([], link)
    return Subject(_names(re.sub(MARKS, " ", said)), link)


def name_after(text: str, at: int) -> tuple[Name, int] | None:
    """As in "a 6% increase in organic revenue". With where it ends."""
    match = _AFTER.match(text, at)
    name = match and read_name(f"{match['name']} {match['way'] or ''}")
    return (name, match.end()) if match and name and name.measure else None


def _ends_name(tokens: list[str], at: int) -> bool:
    word, following = tokens[at], " ".join(tokens[at + 1 : at + 3]).lower()
    is_inside = (
        (word == "," and following.startswith(("general and", "net", "diluted"))
         and at > 0 and tokens[at - 1].lower() in ("selling", "share", "eps", "sales", "revenues"))
        or (word == "to" and at > 0 and tokens[at - 1] in ("attributable", "available", "returns"))
        or (word == "a" and following.startswith(("percent", "%")))
    )  # fmt: skip
    return bool(_BOUNDARY.fullmatch(word)) and not is_inside


def _names(said: str) -> list[Name]:
    if both := _BOTH_BASES.match(said):
        pieces = [f"{both[1]} {both[3]}", f"{both[2]} {both[3]}"]
    else:
        # "Guidance for revenue" is revenue's.
        pieces = [re.split(rf"(?i)\b{GUIDANCE} +(?:for |of |on )?(?=\w)", said)[-1]]
        each = [read_name(piece) for piece in pieces[0].split(" and ")]
        if len(each) > 1 and all(name and name.measure for name in each):
            return [name for name in each if name]
    return [name for piece in pieces if (name := read_name(piece))]
