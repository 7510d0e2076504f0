"""What the first words of a sentence say of its figures: "In China, …", "Sequentially, …"."""

import re
from dataclasses import dataclass, replace

from core.filings.prose.periods import MARK
from core.text.months import MONTH
from core.text.stems import singular

_LINKING = (
    r"(?:And|But|So|Now|Next|Also|Finally|Lastly|Overall|Importantly|Notably|In addition"
    r"|Additionally|As a result|In total|By (?:\w+ )?(?:category|channel|region|country|segment"
    r"|geography|brand|product|business|line))\b,?"
)
_NAME = rf"[\w&’' ./{MARK}-]{{1,60}}?"
_LEAD = re.compile(
    rf"[^\w{MARK}]*(?:(?i:{_LINKING}|(?P<sequential>sequentially|quarter.over.quarter),"
    r"|on an? (?P<basis>[\w -]{3,30}?)(?:\(\*\))? basis,"
    r"|as a percent(?:age)? (?P<share>of (?:total |net )*(?:revenues?|sales)),"
    r"|(?:(?:let me|let.s|I.ll|I will|when) (?:now )?)?(?:(?:turn|mov|shift|switch|start|beginn?"
    rf"|look)(?:ing|e)?) (?:now |on |next |first )*(?:to|with|at) (?P<topic>{_NAME})(?:,|\.$)"
    rf"|(?:in|for|within) (?P<part>{_NAME}),)|{MARK},) ?"
)
_A_PART = re.compile(
    rf"(?!(?i:{MONTH})\b)(?:[A-Z][\w&.-]*(?: (?:and|&|of|mainland|[A-Z][\w&.-]*))*"
    r"|rest of (?:the )?world"
    r"|[\w&’' -]+ (?:channel|business|segment|division|region|category|brand|unit))"
)
_FILLER = re.compile(r"(?i)^(?:(?:our|the) )+| (?:channel|business|segment|division|region)$")
_MEASURE_WORDS = frozenset(
    """net gross operating comparable comp comps same store same-store sales revenue revenues
    margin margins profit income earnings loss ebit ebitda expenses expense costs volume volumes
    growth rate traffic transactions average ticket price pricing orders bookings backlog stores
    restaurants locations customers members subscribers capital expenditures capex""".split()  # noqa: SIM905
)
_COMPANY_WORDS = _MEASURE_WORDS | frozenset(
    """our the and of by on for in a some more few now total consolidated company financial
    financials results performance highlights details detail review numbers p&l statement balance
    sheet cash flow flows capital spending allocation liquidity inventory debt tax taxes sg&a r&d
    opex eps per share top bottom line profitability rest channels segments regions categories
    geographies business businesses unit units segment channel region category""".split()  # noqa: SIM905
)
_COMPANY_TOPICS = _COMPANY_WORDS - {"store", "stores", "restaurants", "units"}
_COMPANY = frozenset({"the", "total", "company"})
_OF_THE_WHOLE = re.compile(r"(?i)\b(?:total|consolidated|company|overall)\b")


@dataclass(frozen=True, slots=True)
class Lead:
    end: int = 0
    part: str = ""
    """The part of the company that the sentence is about."""
    turns: bool = False
    """Whether it opens a topic, as "Turning to" does."""
    basis: str = ""
    share: str = ""
    sequential: bool = False


def read_lead(masked: str) -> Lead:
    """As many of the sentence's opening phrases as are understood."""
    lead = Lead()
    while found := _LEAD.match(masked, lead.end):
        named = " ".join((found["topic"] or found["part"] or "").replace(MARK, "").split())
        is_whole = set(named.lower().split()) <= (_COMPANY_TOPICS if found["topic"] else _COMPANY)
        name = re.sub(r"(?i)^(?:(?:our|the) )+", "", named)
        if found["part"] and not (is_whole or _A_PART.fullmatch(name)):
            break
        lead = replace(
            lead,
            end=found.end(),
            part=lead.part if is_whole else f"{lead.part} {_FILLER.sub('', name)}".strip(),
            turns=lead.turns or bool(found["topic"]),
            basis=found["basis"] or lead.basis,
            share=found["share"] or lead.share,
            sequential=lead.sequential or bool(found["sequential"]),
        )
    return lead


def is_bare(subject: str) -> bool:
    """Whether it names a figure that any part of the company has, and not whose it is."""
    return set(subject.lower().split()) <= _MEASURE_WORDS | {"total", "adjusted", "organic"}


def part_in(subject: str) -> str:
    """Whose figure a subject is: "Americas" in "Americas net revenue"."""
    said = [word for word in subject.split() if word.lower() not in _COMPANY_WORDS]
    return " ".join(said)


def of_part(subject: str, part: str) -> str:
    """The subject with the name of its part of the company, unless it has that already."""
    said = {singular(word) for word in subject.lower().split()}
    is_said = all(singular(word) in said for word in part.lower().split())
    return subject if is_said else f"{part} {subject}"


def carried_on(subject: str, before: str) -> str:
    """In "Asia revenue rose 3%, with margins up 1%", the margins are Asia's."""
    is_open = is_bare(subject) and not _OF_THE_WHOLE.search(subject)
    return of_part(subject, part_in(before)) if is_open else subject
