"""The shapes of clause that state a figure. Phrases of time have been replaced by MARK."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from core.filings.prose.leads import carried_on, is_bare, of_part, part_in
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
_UP = (
    r"increas(?:ed|ing)|grew|growing|rose|rising|climbed|jumped|expand(?:ed|ing)|improved|"
    r"(?:more than |nearly )?(?:doubled|tripled)|(?:was|were|is|are) up|up|an increase of|growth of"
)
_DOWN = (
    r"decreas(?:ed|ing)|declin(?:ed|ing)|fell|falling|dropped|contracted|(?:was|were|is|are) down|"
    r"down|a (?:decrease|decline) of"
)
# Only of these is it plain that what "improved" went up.
_BETTER_HIGHER = re.compile(r"(?i)(?:margins?|income|profit|earnings|sales|revenues?|ebitda|eps)$")
_REPORTS = "reported|achieved|generated|delivered|posted|had|recorded"
_VERB = re.compile(
    rf"(?::| (?:(?P<up>{_UP})|(?P<down>{_DOWN})|(?P<part>represented|accounted for)|"
    r"(?P<present>is)|was|were|totall?ed|reached|amounted to|came in at|stood at|of))"
    rf"(?= (?:by |to (?:reach )?|{MARK} )?{_ABOUT}(?:[(\d]|{SIGN}))"
)
_OPENING = re.compile(
    rf"[^\w{MARK}]*(?:{MARK},? )*"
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
_DEFINITION = re.compile(
    r"(?<=[a-z]) \((?![^()]*(?:excl|adjust|currenc|GAAP|without|before|only|20\d\d))[^()$%]{31,}\)"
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
    r"amounts?|uh|um|sequential\w*|ago|where|respectively|flat|previous)\b|^(?:in|on|for|at|of|as|with|excluding|total$)\b"
)
_AGO = (
    r"(?:year[ -](?:over|on)[ -]year|y/y|YoY|"
    r"(?:from|versus|compared (?:to|with)) (?:a year ago|last year|the prior year)(?=[,.;]| [a-z]))"
)
_QUARTERLY = (
    rf"(?:sequentially|q/q|QoQ|{MARK}[ -]over[ -]quarter|from the (?:prior|previous) quarter)"
)
_REPRESENTS = "(?:representing|which represents)"
_STEP = re.compile(
    rf"(?P<quarterly> {_QUARTERLY})|,? {MARK}|(?P<yearly>,? {_AGO}(?: growth|\))?)"
    rf"|(?:,? (?P<signed>\(?[+−-])(?={_FIGURE} {_AGO})|"
    rf",? \(?(?:and )?(?:{_REPRESENTS} )?(?:(?P<up>{_UP})|(?P<down>{_DOWN}))"
    rf"|,? (?P<grown>{_REPRESENTS})(?= {_FIGURE} {_AGO} growth)"
    rf"|,? (?P<or>or|and (?:represented|reached)|representing|\((?={_FIGURE} in constant))"
    r"| (?P<to>to(?: reach)?)|,? (?P<and>and)"
    r"|,? (?P<from>(?:(?:up|down) )?from|(?:as )?compared (?:to|with)|versus))?"
    rf"(?(signed)|(?:(?: by)? |(?<=\())){_ABOUT}(?P<figure>{_FIGURE})"
    r"(?P<each> per (?:basic |diluted |common )*share)?"
    r"(?: (?:on an?|in) (?P<basis>[\w -]{3,30}?(?: basis|currenc(?:y|ies)(?: basis)?))\b\)?"
    r"| (?P<share>of (?:our |the Company.s |total |net |consolidated )*(?:revenues?|sales))\b)?"
)
_PLAIN_END = re.compile(
    r"[.;”\"*]*$|;|, (?:a record|(?:the|our) (?:highest|best|lowest))|"
    r",? ?(?:primarily|mainly|largely|principally|due|driven|reflecting|as a result|"
    r"because|led by|which|with|while|and|but|or|respectively|representing|including|as reported|"
    r"(?:as |when )?compared|versus|from|over the|ahead of|above our|resulting in|"
    r"on (?:higher|lower|strong))\b"
)
_EARLIER_END = re.compile(
    r" (?:(?:in|for|during) (?:the )?(?:same|prior|comp|corr|year|last)|a year|last)"
)
# "Drinkware returned to growth, with net sales increasing 31%."
_WITH_ITS = re.compile(
    r"(?P<part>[A-Z][\w-]*(?: (?:&|and|[A-Z][\w-]*))*) [a-z]+ed [a-z ]+,? with (?P<figure>[a-z ]+)"
)
_NEXT_CLAUSE = re.compile(r"[,;]? (?:and|while|with|resulting in) |[;,] ")
_ENDED_WITH = re.compile(
    rf"(?:[Ww]e|[Tt]he [Cc]ompany) (?:ended|finished|closed|exited) {MARK} with "
    rf"(?={_ABOUT}{_FIGURE})"
)
_HELD = re.compile(
    rf"{_ABOUT}(?P<figure>{_FIGURE}) (?:in |of )?(?P<things>[a-z-]+(?: (?!and)[a-z-]+){{0,2}}?"
    r"(?: and (?:cash equivalents|(?:short-term )?investments|marketable securities))?)"
    r"(?: worldwide| globally| on (?:the|our) balance sheet)?(?=[.,]| compared| versus| and no |$)"
)
_DRIVEN = re.compile(r"\b(?:driven by|due to|reflecting) (?=an? )")
_DRIVER = re.compile(
    rf"an? (?P<figure>(?:{DIGITS})(?:%| percent)) (?:(?P<up>increase)|decrease|decline) in "
    r"(?P<things>[a-z-]+(?: [a-z-]+){0,2}?)(?:\.$|,? (?:and|(?:partially |partly )?offset by) )"
)
_SALES = re.compile(r"(?i)(?<!of )(?<!of net )\b(?:sales|revenues?|comps)$")
_COUNT = (
    r"(?P<verb>had|operated|employed|delivered|produced|deployed|shipped|served) "
    rf"{_ABOUT}(?P<figure>(?:{DIGITS})(?: {SCALE_WORD})?) "
    r"(?P<things>[MGT]Wh(?: of(?: [a-z]+){1,3}?s)?|(?:[a-z-]+ ){0,3}?[a-z]+s)"
    rf"(?: worldwide| globally| in \d+ (?:states|countries))?(?: {MARK})?(?=[.,]| and\b| compared|"
    r" totall?ing|"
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
    per_share: str = ""
    """Such as " per diluted share"."""
    basis: str = ""
    """Such as "constant currency"."""
    share: str = ""
    """Such as "of net sales"."""
    restates: bool = False
    """True after "or"."""
    yearly: bool = False
    """True if it is said to be on a year earlier."""
    sequential: bool = False
    """True if it is said to be on the quarter before."""
    driver: str = ""
    """What it is a change in, if that is a cause of the subject's change."""


@dataclass(slots=True)
class Clause:
    subject: str
    figures: list[Stated]
    start: int
    comparison: int
    """Where the words begin that say what it is compared with."""
    at_end: bool = False
    """Whether it is of the period's last day: "We ended the quarter with…"."""
    needs_date: bool = False
    """Whether it is in the present tense, and so is a result only if it names its period."""


def is_anothers(sentence: str, company: str | None) -> bool:
    """Whether it opens with "Quill reported", and the filing is not known to be Quill's."""
    match = _REPORTER.search(sentence, 0, 160)
    if not match or match[1] in ("We", "Company"):
        return False
    return match[1].lower() not in re.findall(r"[\w&]+", (company or "").lower())


def without_definitions(sentence: str) -> str:
    """Without a long bracket that only says what a term means."""
    return _DEFINITION.sub("", sentence)


def read_clauses(masked: str, after: int) -> Iterator[Clause]:
    """A sentence's clauses from the end of its lead, for as long as they are understood."""
    if counted := _COUNTED.match(masked, after):
        yield from _counts(masked, counted)
    elif ended := _ENDED_WITH.match(masked, after):
        yield from _held(masked, ended, 0)
    else:
        yield from _statements(masked, after)


def _statements(masked: str, position: int) -> Iterator[Clause]:
    start, first = 0, ""
    while found := _subject(masked, position):
        subject, verb = carried_on(found[0], first), found[1]
        figures, comparison, end = _follow(masked, verb)
        if "improved" in masked[verb.start() : end] and not _BETTER_HIGHER.search(subject):
            figures = [one for one in figures if one.role is not Role.CHANGE]
        figures += _drivers(masked, end, subject) if figures else []
        yield Clause(subject, figures, start, comparison, needs_date=bool(verb["present"]))
        joined = _NEXT_CLAUSE.match(masked, end)
        if not figures or not joined:
            return
        start = position = joined.end()
        first = first or subject
        if ended := _ENDED_WITH.match(masked, position):
            yield from _held(masked, ended, start)
            return


def _counts(masked: str, counted: re.Match[str]) -> Iterator[Clause]:
    counts = [counted, *filter(None, [_ALSO_COUNTED.match(masked, counted.end())])]
    for count in counts:
        is_flow = count["verb"] not in ("had", "operated", "employed")
        subject = f"{count['things']} {count['verb']}" if is_flow else count["things"]
        yield Clause(subject, [Stated(count["figure"], Role.COUNT)], 0, counts[-1].end())


def _held(masked: str, ended: re.Match[str], start: int) -> Iterator[Clause]:
    """Reads "We ended the quarter with 770 stores", or "with $235 million in cash"."""
    held = _HELD.match(masked, ended.end())
    if held and "%" not in held["figure"] and not _NOT_A_SUBJECT.search(held["things"]):
        role = Role.COUNT if held["figure"][0].isdigit() else Role.LEVEL
        figures = [Stated(held["figure"], role)]
        if (step := _STEP.match(masked, held.end())) and step["from"] and role is Role.LEVEL:
            figures.append(Stated(step["figure"], Role.EARLIER))
        yield Clause(held["things"], figures, start, held.end(), at_end=True)


def _drivers(masked: str, position: int, subject: str) -> list[Stated]:
    """Reads "…driven by a 9% increase in transactions". A cost's drivers are only of that cost."""
    driven = _DRIVEN.search(masked, position) if _SALES.search(subject) else None
    found, position = [], driven.end() if driven else len(masked)
    while driver := _DRIVER.match(masked, position):
        name = of_part(driver["things"], part_in(subject))
        found.append(Stated(driver["figure"], Role.CHANGE, 1 if driver["up"] else -1, driver=name))
        position = driver.end()
    return found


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
    if (aside := _WITH_ITS.fullmatch(subject)) and is_bare(aside["figure"]):
        subject = f"{aside['part']} {aside['figure']}"
    if verb[0] == " of" and not opening["reports"] and re.search(r"\w \w+ed ", subject):
        return None  # "The Company acquired a plant for a price of": the verb came earlier.
    is_plain = _SUBJECT.fullmatch(subject) and not _NOT_A_SUBJECT.search(subject)
    return (subject, verb) if is_plain else None


def _follow(masked: str, verb: re.Match[str]) -> tuple[list[Stated], int, int]:
    """The figures after the verb; where their comparison begins; and where they end."""
    figures: list[Stated] = []
    role = Role.CHANGE if verb["up"] or verb["down"] else Role.LEVEL
    last = Stated("", role, -1 if verb["down"] else 1)
    position, comparison = verb.end(), 0
    while step := _STEP.match(masked, position):
        if step["to"] and last.role is not Role.CHANGE:
            return [], position, position  # A range, or "from 5 to 6".
        if step["figure"]:
            if not (stated := _next_figure(masked, step, last)):
                break
            if stated.role is Role.EARLIER:
                comparison = comparison or position
            figures.append(last := stated)
        _qualify(figures, step)
        position = step.end()
    if not _ends_plainly(masked, position, last.role):
        # Words that were not understood may qualify the last figures: "5% in China".
        figures = [one for one in figures if one.role is not last.role or one.yearly]
    if verb["part"]:
        figures = [one for one in figures if one.share]
    return figures, comparison or position, position


def _next_figure(masked: str, step: re.Match[str], last: Stated) -> Stated | None:
    """What part a figure plays, by the words that join it to the last. None if they do not."""
    per_share, basis, share = (step[name] or "" for name in ("each", "basis", "share"))
    one = Stated(
        step["figure"], last.role, last.direction, 0, per_share, basis, share, bool(step["or"])
    )
    if step["from"] or (step["and"] and last.role is Role.LEVEL and _is_dated_apart(masked, step)):
        # In "58% of sales, compared to 59%", both are shares.
        is_like_last = one.figure.endswith(("%", "percent")) and not share
        return replace(one, role=Role.EARLIER, share=last.share if is_like_last else share)
    if step["to"]:
        return replace(one, role=Role.LEVEL)
    if direction := _direction(step):
        return replace(one, role=Role.CHANGE, direction=direction)
    return _another_like(masked, step, last, one)


def _another_like(masked: str, step: re.Match[str], last: Stated, one: Stated) -> Stated | None:
    """The same figure for another period, on another basis, or as a share."""
    if step["and"] and "respectively" in masked:
        return replace(one, turn=last.turn + 1)
    if last.figure and not (one.restates or (step["and"] and one.basis)):
        return None
    is_share = one.share and one.restates and last.role is Role.CHANGE
    return replace(one, turn=last.turn, role=Role.LEVEL if is_share else last.role)


def _direction(step: re.Match[str]) -> int:
    if step["signed"]:
        return 1 if step["signed"][-1] == "+" else -1
    return -1 if step["down"] else int(bool(step["up"] or step["grown"]))


def _qualify(figures: list[Stated], step: re.Match[str]) -> None:
    """A basis or a comparison, said once, goes for the like figures before it."""
    for one in (each for each in figures if each.role is figures[-1].role):
        one.sequential |= bool(step["quarterly"]) and not one.yearly
        one.yearly |= bool(step["yearly"]) and not one.sequential
        if step["basis"] and figures[-1].turn and one.restates == figures[-1].restates:
            one.basis = step["basis"]


def _ends_plainly(masked: str, position: int, role: Role) -> bool:
    if _PLAIN_END.match(masked, position):
        return True
    if masked.startswith(", ", position) and _subject(masked, position + 2):
        return True
    return role is Role.EARLIER and bool(_EARLIER_END.match(masked, position))


def _is_dated_apart(masked: str, step: re.Match[str]) -> bool:
    """Whether each figure has its own period: "$50 million in 2024 and $40 million in 2023"."""
    return masked.endswith(MARK, 0, step.start()) and masked.startswith(f" {MARK}", step.end())
