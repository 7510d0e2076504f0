"""The people that a sentence names, and which of the company's own offices a phrase gives."""

import re
from collections.abc import Iterable, Iterator

from core.text.months import MONTH_NAMES

_OFFICES = {
    "ceo": r"(?:co-)?(?:chief executive(?: officer)?|ceo)|principal executive officer",
    "cfo": r"chief financ\w+(?: (?:and|&) \w+)? officer|chief \w+ (?:and|&) financial officer|cfo"
    r"|principal financial(?: and accounting)? officer",
    "coo": r"chief operat\w+ officer|coo",
    "cto": r"chief techn\w+ officer|cto",
    "officer": r"(?:chief|principal) (?:[\w&]+ ){1,4}?officer|vice[ -]president|[se]vp|treasurer"
    r"|general counsel|controller|secretary|executive officer",
    "president": r"president",
    "chair": r"chair(?:man|woman|person)?",
    "founder": r"(?:co-?)?founder",
    "director": r"director|board(?: of directors)?",
}
OFFICE = re.compile(
    r"(?i)\b(?:" + "|".join(f"(?P<{name}>{said})" for name, said in _OFFICES.items()) + r")\b"
)
_LESSER = re.compile(
    r"(?i)\b(?:interim|acting|deputy|assistant|vice|division\w*|regional|segment|former|committee"
    r"|(?:subsidiary|bank|division|segment|unit)['’]s|to the)[ -]$"
)
_WHOSE = re.compile(
    r"(?:,? (?:and|&) (?:[A-Z]\w+ ?){1,4}?)?(?: (?:of|for|at) |, (?=[A-Z])| ?[-–—] )"
    r"(?:the |its |our |both |each of )*(?P<whose>[A-Z].*|.*?\b(?:subsidiary|division|segment))"
)
_A_PART = re.compile(
    r"(?:Company|Corporation|Registrant)['’]s (?!Board)"
    r"|[^;]{0,60}?, an? [\w -]{0,30}subsidiary"
)
_NO_NAME = "|".join([
    *(month.title() for month in MONTH_NAMES),
    "On|In|As|The|Effective|Also|Following|Upon|At|Chief|Executive|Senior|Vice|President|Officer",
    "Financial|Operating|Accounting|Technology|Board|Directors?|Company|Corporation|Chair\\w*",
    "Committee|Inc|Corp|LLC|Ltd|Agreement|Date|General|Counsel|Secretary|Treasurer|Controller",
    "Annual|Meeting|Interim|Principal|Founder|Co|Group|Holdings|Bank|Form|Report|Plan|Registrant",
    "Mr|Ms|Mrs|Dr|Jr|Sr|Human|Resources|Global|North|International|Operations",
])  # fmt: skip
_WORD = rf"(?!(?:{_NO_NAME})\b)[A-ZÀ-Þ](?:['’][A-Z])?[a-zß-ÿ][\w-]*"
_NAME = re.compile(
    rf"\b(?:(?:Mr|Ms|Mrs|Dr)\.? (?:[A-Z]\. )*(?:(?:de|van|von) )?[A-Z][\w-]*(?:['’][A-Z]\w+)?"
    rf"(?: (?:[A-Z]\. )*{_WORD})*"
    rf"|(?:[A-Z]\. )*{_WORD}"
    rf"(?: (?:(?:[A-Z]\.)+ |\(?[“\"]\w+[”\"]\)? |de |van |von )*{_WORD}){{1,3}})"
    r"(?:,? (?:Jr\.|Sr\.|III|II|Ph\.D\.|M\.D\.))*"
)
_BEFORE_A_THING = re.compile(
    r"(?:(?:Officer|President|CEO|CFO|Directors) (?:of|for)"
    r"|\b(?:[Tt]he|its|our|an?)|['’]s) $|[“\"]$"
)
_A_FIRM = re.compile(r",? (?:Inc|Corp|Co\b|Company|LLC|Ltd|Holdings|Group|Bank|plc|\(the )")


def people(sentence: str) -> Iterator[re.Match[str]]:
    for found in _NAME.finditer(sentence):
        if not _A_FIRM.match(sentence, found.end()) and not _is_a_unit(sentence, found):
            yield found


def _is_a_unit(sentence: str, name: re.Match[str]) -> bool:
    """As in "President of Consumer Products", or "the Severance Policy"."""
    before = sentence[max(0, name.start() - 30) : name.start()]
    return bool(_BEFORE_A_THING.search(before))


def surname(name: str) -> str:
    return re.sub(r",? (?:Jr\.|Sr\.|III|II|Ph\.D\.|M\.D\.)", "", name).split()[-1]


def own_names(names: Iterable[str | None]) -> set[str]:
    """The first word of each name that the company goes by."""
    firsts = (re.split(r"\W", name.lower().removeprefix("the "))[0] for name in names if name)
    return {"company", "corporation", "registrant", "board", *filter(None, firsts)}


def offices(phrase: str, own: set[str]) -> list[str]:
    """Without a subsidiary's, a division's or a stand-in's. `own` are the company's names."""
    found = []
    for office in OFFICE.finditer(phrase):
        is_lesser = _LESSER.search(phrase[max(0, office.start() - 20) : office.start()])
        after = phrase[office.end() :]
        # A vice president of anything is an officer of the company.
        is_general = office.lastgroup == "officer" and "subsidiary" not in after
        if not is_lesser and (is_general or _is_the_companys(after, own)):
            found.append(str(office.lastgroup))
    return list(dict.fromkeys(found))


def _is_the_companys(after: str, own: set[str]) -> bool:
    said = _WHOSE.match(after)
    if said is None:
        return True
    whose = said["whose"]
    if OFFICE.match(re.sub(r"^(?:Executive|Senior|Corporate) ", "", whose)):
        office = OFFICE.search(whose)
        return office is None or _is_the_companys(whose[office.end() :], own)
    return re.split(r"\W", whose)[0].lower() in own and not _A_PART.match(whose)
