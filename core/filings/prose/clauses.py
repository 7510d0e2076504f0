"""The shapes of clause that state a figure. Phrases of time have been replaced by MARK."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from core.filings.prose.periods import MARK
from core.filings.words.amounts import DIGITS
from core.text.numbers import SCALE_WORD
from core.text.units import SIGN

_UNITS = rf"percent(?:age points?)?|basis points?|bps|points?|{SCALE_WORD}"
_FIGURE = (
    rf"\(?(?:(?:{SIGN}) ?)?\(?(?:{DIGITS})\)?(?: ?%|[ -](?i:{_UNITS})\b|(?:bn|[MBK])\b)?\)?"
    r"(?![\w-]|[.,]\d)"
)
_ABOUT = r"(?:(?:approximately|about|an? (?:all-time |new |quarterly )?record(?: of)?) )?"
_UP = r"increased|grew|rose|climbed|expanded|(?:was|were|is|are) up|up|an increase of|growth of"
_DOWN = (
    r"decreased|declined|fell|dropped|contracted|(?:was|were|is|are) down|down|"
    r"a (?:decrease|decline) of"
)
_REPORTS = "reported|achieved|generated|delivered|posted|had|recorded"
_VERB = re.compile(
    rf"(?::| (?:(?P<up>{_UP})|(?P<down>{_DOWN})|(?P<part>represented|accounted for)|"
    r"was|were|totall?ed|reached|amounted to|came in at|stood at|of))"
    rf"(?= (?:by |to |{MARK} )?{_ABOUT}(?:[(\d]|{SIGN}))"
)
_OPENING = re.compile(
    rf"[^\w{MARK}]*(?:(?:In addition|Additionally|Overall|As a result|And|So),? )?(?:{MARK},? )*"
    # What "organic" leaves out is in the word itself.
    r"(?:Excluding [^.;\d]{1,120}?, (?=organic|adjusted|core|underlying))?"
    r"(?:(?:[Ww]e|[Tt]he [Cc]ompany|[A-Z][\w&.]*(?: [A-Z&][\w.]*){0,2}) (?:today )?"
    rf"(?P<reports>{_REPORTS}) )?"
    rf"(?:(?i:our|the company[’']s|the|an?|record|quarterly) |{MARK} )*"
)
_ASIDE = re.compile(
    rf", (?:{MARK}|as (?:defined|described)\b[^{MARK}$%]*|which (?:represents?|consists? of|"
    rf"includes?)\b[^{MARK}$%]*),"
)
_REPORTER = re.compile(
    rf"\b(?!The )([A-Z][\w&]*)\.?(?: [A-Z&][\w.]*){{0,2}} (?:today )?(?:{_REPORTS}) "
)
_WORD = r"[\w&/’'®™+.-]*"
_SUBJECT = re.compile(rf"[A-Za-z]{_WORD}(?:,? (?:[A-Za-z&]{_WORD}|\([^()\d]{{1,30}}\))){{0,10}}")
_NOT_A_SUBJECT = re.compile(
    r"(?i)\b(?:this|that|these|those|it|they|which|we|there|such|if|when|while|but|although|"
    r"would|could|may|might|will|should|expects?|expected|anticipated?|estimated?|targets?|"
    r"guidance|outlook|assum\w+|hypothetical|was|were|is|are|had|has|have|includ\w+|offset|due|"
    r"increase[sd]?|decrease[sd]?|decline[sd]?|changes?|impact|effect|result|compared|pro forma|"
    r"said|says|competitors?|rivals?|peers?|analysts?|consensus|"
    r"driven|versus|prior|last|next|years?|reflect\w+|represent\w+|portion|remaining|remainder|"
    r"amounts?|uh|um)\b|^(?:in|on|for|at|of|as|with|excluding|total$)\b"
)
_AGO = r"(?:year[ -](?:over|on)[ -]year|y/y|YoY|from (?:a year ago|last year|the prior year))"
_REPRESENTS = "(?:representing|which represents)"
_STEP = re.compile(
    rf",? {MARK}|(?P<yearly>,? {_AGO}(?: growth|\))?)"
    rf"|(?:,? (?P<signed>\(?[+−-])(?={_FIGURE} {_AGO})|"
    rf",? \(?(?:and )?(?:{_REPRESENTS} )?(?:(?P<up>{_UP})|(?P<down>{_DOWN}))"
    rf"|,? (?P<grown>{_REPRESENTS})(?= {_FIGURE} {_AGO} growth)"
    r"|,? (?P<or>or)| (?P<to>to)|,? (?P<and>and)"
    r"|,? (?P<from>(?:(?:up|down) )?from|(?:as )?compared (?:to|with)|versus))?"
    rf"(?(signed)|(?: by)? ){_ABOUT}(?P<figure>{_FIGURE})(?P<each> per (?:basic |diluted |"
    r"common )*share)?"
    r"(?: (?:on an?|in) (?P<basis>[\w -]{3,30}?(?: basis|currency(?: basis)?))\b"
    r"| (?P<share>of (?:our |the Company.s |total |net |consolidated )*(?:revenues?|sales))\b)?"
)
_PLAIN_END = re.compile(
    r"[.;”\"*]*$|;|,? ?(?:primarily|mainly|largely|principally|due|driven|reflecting|as a result|"
    r"because|led by|which|with|while|and|but|or|respectively|representing|including|as reported|"
    r"(?:as |when )?compared|versus|from|over the|on (?:higher|lower|strong))\b"
)
_EARLIER_END = re.compile(
    r" (?:(?:in|for|during) (?:the )?(?:same|prior|comp|corr|year|last)|a year|last)"
)
_NEXT_CLAUSE = re.compile(r"[,;]? (?:and|while) |; ")
_COUNT = (
    r"(?P<verb>had|operated|employed|delivered|produced|deployed|shipped|served) "
    rf"{_ABOUT}(?P<figure>(?:{DIGITS})(?: {SCALE_WORD})?) "
    r"(?P<things>[MGT]Wh(?: of(?: [a-z]+){1,3}?s)?|(?:[a-z-]+ ){0,3}?[a-z]+s)"
    rf"(?: worldwide| globally| in \d+ (?:states|countries))?(?: {MARK})?(?=[.,]| and\b| compared|"
    r"$)"
)
_COUNTED = re.compile(rf"(?:{MARK},? )?(?:[Ww]e|[Ii]t|[Tt]he [Cc]ompany) {_COUNT}")
_ALSO_COUNTED = re.compile(rf" and {_COUNT}")


class Role(Enum):
    LEVEL = auto()
    COUNT = auto()
    CHANGE = auto()
    EARLIER = auto()
    """The level that it is compared with."""


@dataclass(slots=True)
class Stated:
    figure: str
    role: Role
    direction: int = 1
    turn: int = 0
    """Which of several periods it belongs to, "respectively"."""
    per_share: bool = False
    basis: str = ""
    """Such as "constant currency"."""
    share: str = ""
    """Such as "of net sales"."""
    restates: bool = False
    """True after "or"."""
    yearly: bool = False
    """True if it is said to be on a year earlier."""


@dataclass(slots=True)
class Clause:
    subject: str
    figures: list[Stated]
    start: int
    comparison: int
    """Where the words begin that say what it is compared with."""


def is_anothers(sentence: str, company: str | None) -> bool:
    """Whether it opens with "Quill reported", and the filing is not known to be Quill's."""
    match = _REPORTER.search(sentence, 0, 160)
    if not match or match[1] in ("We", "Company"):
        return False
    return match[1].lower() not in re.findall(r"[\w&]+", (company or "").lower())


def read_clauses(masked: str) -> Iterator[Clause]:
    """A sentence's clauses from its first, for as long as they are understood."""
    if counted := _COUNTED.match(masked):
        counts = [counted, *filter(None, [_ALSO_COUNTED.match(masked, counted.end())])]
        for count in counts:
            is_flow = count["verb"] not in ("had", "operated", "employed")
            subject = f"{count['things']} {count['verb']}" if is_flow else count["things"]
            yield Clause(subject, [Stated(count["figure"], Role.COUNT)], 0, counts[-1].end())
        return
    start = 0
    while found := _subject(masked, start):
        subject, verb = found
        figures, comparison, end = _follow(masked, verb)
        yield Clause(subject, figures, start, comparison)
        joined = _NEXT_CLAUSE.match(masked, end)
        if not figures or not joined:
            return
        start = joined.end()


def _subject(masked: str, start: int) -> tuple[str, re.Match[str]] | None:
    """What the clause measures, and the verb after it."""
    opening = _OPENING.match(masked, start)
    verb = opening and _VERB.search(masked, opening.end(), opening.end() + 300)
    if not opening or not verb:
        return None
    words = _ASIDE.sub("", masked[opening.end() : verb.start()]).replace(MARK, "").split()
    # A title run in to its paragraph says the subject twice: "Gross Profit Gross profit rose".
    again = [i for i, word in enumerate(words) if i and word == words[0] and word[0].isupper()]
    subject = " ".join(words[again[-1] if again else 0 :]).rstrip(",")
    if verb[0] == " of" and not opening["reports"] and re.search(r"\w \w+ed ", subject):
        return None  # "The Company acquired a plant for a price of": the verb came earlier.
    is_plain = _SUBJECT.fullmatch(subject) and not _NOT_A_SUBJECT.search(subject)
    return (subject, verb) if is_plain else None


def _follow(masked: str, verb: re.Match[str]) -> tuple[list[Stated], int, int]:
    """The figures after the verb; where their comparison begins; and where they end."""
    figures: list[Stated] = []
    direction = -1 if verb["down"] else 1
    role = Role.CHANGE if verb["up"] or verb["down"] else Role.LEVEL
    position, turn, comparison = verb.end(), 0, 0
    while step := _STEP.match(masked, position):
        if step["figure"]:
            if step["from"]:
                role, turn, comparison = Role.EARLIER, 0, comparison or position
            elif step["to"]:
                if role is not Role.CHANGE:
                    return [], position, position  # A range, or "from 5 to 6".
                role, turn = Role.LEVEL, 0
            elif step["up"] or step["down"] or step["grown"]:
                role, turn, direction = Role.CHANGE, 0, -1 if step["down"] else 1
            elif step["signed"]:
                role, turn, direction = Role.CHANGE, 0, 1 if step["signed"][-1] == "+" else -1
            elif step["and"] and role is Role.LEVEL and _is_dated_apart(masked, step):
                role, comparison = Role.EARLIER, position
            elif step["and"] and "respectively" in masked:
                turn += 1
            elif figures and not (step["or"] or (step["and"] and step["basis"])):
                break
            notes = (bool(step["each"]), step["basis"] or "", step["share"] or "", bool(step["or"]))
            figures.append(Stated(step["figure"], role, direction, turn, *notes))
            for other in figures if turn and step["basis"] else ():
                if (other.role, other.restates) == (role, figures[-1].restates):
                    other.basis = step["basis"]
        elif step["yearly"]:
            for other in figures:
                other.yearly |= other.role is role
        position = step.end()
    if not _PLAIN_END.match(masked, position) and not (
        role is Role.EARLIER and _EARLIER_END.match(masked, position)
    ):
        # Words that were not understood may qualify the last figures: "5% in China".
        figures = [one for one in figures if one.role is not role or one.yearly]
    if verb["part"]:
        figures = [one for one in figures if one.share]
    return figures, comparison or position, position


def _is_dated_apart(masked: str, step: re.Match[str]) -> bool:
    """Whether each figure has its own period: "$50 million in 2024 and $40 million in 2023"."""
    return masked.endswith(MARK, 0, step.start()) and masked.startswith(f" {MARK}", step.end())
