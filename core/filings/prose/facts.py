"""Figures plainly stated in a sentence: "Comparable store sales decreased 0.7 percent".

A sentence gives facts only if all of it, up to its figures, fits one of a few shapes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from core.filings.body import Body
from core.filings.document import Fact, Origin, Passage, PassageKind, Period, SectionKind
from core.filings.fiscal import Calendar
from core.filings.prose.periods import MARK, ProsePeriods, mask_periods
from core.filings.words.amounts import CURRENCY_SIGNS, DIGITS, SIGN, read_amount, scaled
from core.filings.words.measures import Measure, measures
from core.filings.words.when import When

_FIGURE = (
    rf"\(?(?:(?:{SIGN}) ?)?\(?(?:{DIGITS})\)?"
    r"(?: ?%|(?: |-)(?:percent(?:age points?)?|basis points?|bps|points?|thousand|million|billion|trillion)\b"
    r"|(?:bn|[MBK])\b)?\)?(?![\w-]|[.,]\d)"
)
_ABOUT = r"(?:(?:approximately|about|an? (?:all-time |new |quarterly )?record(?: of)?) )?"
_UP = r"increased|grew|rose|climbed|expanded|(?:was|were|is|are) up|up|an increase of|growth of"
_DOWN = (
    r"decreased|declined|fell|dropped|contracted|(?:was|were|is|are) down|down|"
    r"a (?:decrease|decline) of"
)
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bInc)(?<!\bCorp)(?<!\bvs)[.;][”\"]? (?=[A-Z“\"•])")
_HINT = re.compile(
    r"\d ?%|\d (?:percent|[mb]illion|basis)|[$€£] ?\d|\d,\d{3}|\d (?:stores|employees)"
)
_VERB = re.compile(
    rf" (?:(?P<up>{_UP})|(?P<down>{_DOWN})|was|were|totall?ed|reached|came in at|stood at|of)"
    rf"(?= (?:by |to |{MARK} )?{_ABOUT}[$€£(\dA-Z])"
)
_OPENING = re.compile(
    rf"[•●◦▪■·\W]*(?:(?:In addition|Additionally|Overall|As a result|And|So),? )?(?:{MARK},? )*"
    r"(?:(?:[Ww]e|[Tt]he [Cc]ompany|[A-Z][\w&.]*(?: [A-Z&][\w.]*){0,2}) (?:today )?"
    r"(?P<reports>reported|achieved|generated|delivered|posted|had|recorded) )?"
    r"(?:(?i:our|the company[’']s|the|an?|record|quarterly(?= ))\b ?|" + MARK + " )*"
)
_SUBJECT = re.compile(
    r"[A-Za-z][\w&/’'®™+.-]*(?:,? (?:[A-Za-z&][\w&/’'®™+.-]*|\([^()\d]{1,30}\))){0,10}"
)
_NOT_A_SUBJECT = re.compile(
    r"(?i)\b(?:this|that|these|those|it|they|which|we|there|such|if|when|while|but|although|"
    r"would|could|may|might|will|should|expects?|expected|anticipated?|estimated?|targets?|"
    r"guidance|outlook|assum\w+|hypothetical|was|were|is|are|had|has|have|includ\w+|offset|due|"
    r"increase[sd]?|decrease[sd]?|decline[sd]?|changes?|impact|effect|result|compared|pro forma|"
    r"driven|versus|prior|last|next|years?|reflect\w+|represent\w+|portion|remaining|remainder|amounts?|uh|um)\b|^(?:in|on|for|at|of|as|with|excluding|total$)\b"
)
_AGO = r"(?:year[ -](?:over|on)[ -]year|y/y|YoY|from (?:a year ago|last year|the prior year))"
_REPRESENTS = "(?:representing|which represents)"
_STEP = re.compile(
    rf"(?P<period>,? {MARK})|(?P<yearly>,? {_AGO}(?: growth)?)"
    rf"|(?:,? (?:and )?(?:{_REPRESENTS} )?(?:(?P<up>{_UP})|(?P<down>{_DOWN}))"
    rf"|,? (?P<grown>{_REPRESENTS})(?= {_FIGURE} {_AGO} growth)"
    r"|,? (?P<or>or)| (?P<to>to)|,? (?P<and>and)"
    r"|,? (?P<from>(?:(?:up|down) )?from|(?:as )?compared (?:to|with)|versus))?"
    rf"(?: by)? {_ABOUT}(?P<figure>{_FIGURE})(?P<each> per (?:basic |diluted |common )*share)?"
    r"(?: (?:on an?|in) (?P<basis>[\w -]{3,30}?(?: basis|currency))\b"
    r"| (?P<share>of (?:total |net )*(?:revenues?|sales))\b)?"
)
_PLAIN_END = re.compile(
    r"[.;”\"*]*$|,? ?(?:primarily|mainly|largely|principally|due|driven|reflecting|as a result|"
    r"because|led by|which|with|while|and|but|or|respectively|representing|including|as reported|"
    r"(?:as |when )?compared|versus|from|over the|on (?:higher|lower|strong))\b"
)
_EARLIER_END = re.compile(
    r" (?:(?:in|for|during) (?:the )?(?:same|prior|comp|corr|year|last)|a year|last)"
)
_COUNTED = re.compile(
    rf"(?:{MARK},? )?(?:[Ww]e|[Tt]he [Cc]ompany) (?:had|operated|employed|delivered|produced|served) "
    rf"{_ABOUT}(?P<figure>(?:{DIGITS})(?: million| billion)?) (?P<things>(?:[a-z-]+ ){{0,3}}?[a-z]+s)"
    rf"(?: worldwide| globally)?(?P<when> {MARK})?(?=[.,]| and\b)"
)
_SILENT = (SectionKind.RISK_FACTORS, SectionKind.EXHIBITS, SectionKind.LEGAL, SectionKind.CONTENTS)
_FORWARD = re.compile(r"(?i)outlook|guidance|targets?\b|forward-looking|pro forma|expect")
_LONGEST_SENTENCE = 700


@dataclass(slots=True)
class _Stated:
    figure: str
    role: str
    """`level`, `change`, or `earlier` for the level that it is compared with."""
    direction: int = 1
    turn: int = 0
    """Which of several periods it belongs to, "respectively"."""
    each: str = ""
    basis: str = ""
    """Such as "constant currency"."""
    share: str = ""
    """Such as "of net sales"."""
    yearly: bool = False
    """True if it is said to be on a year earlier."""
    restates: bool = False
    """True after "or"."""


def prose_facts(
    body: Body, calendar: Calendar, tagged: Sequence[Fact], dollar: str
) -> Iterator[Fact]:
    known = {(fact.passage, abs(fact.value)) for fact in tagged}
    periods = ProsePeriods(calendar)
    above = ""
    for _, passage in body.paragraphs:
        section = body.sections[passage.section]
        text = body.text[passage.start : passage.end]
        if passage.kind is PassageKind.FURNITURE or section.kind in _SILENT:
            continue
        # A line that ends in a colon governs the list below it.
        if text[-1] == ":" or passage.kind is PassageKind.HEADING:
            above = text[-200:]
        elif len(text) > 300:
            above = ""
        if not _HINT.search(text) or _FORWARD.search(f"{passage.heading[-60:]} {above}"):
            continue
        periods.enter(passage.heading, above, section.kind)
        start = 0
        for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
            sentence = text[start:end].strip().removeprefix(f"{passage.context}: ")
            if len(sentence) < _LONGEST_SENTENCE:
                for fact in _read(sentence, passage, passage.start + start, periods, dollar):
                    if (passage.id, abs(fact.value)) not in known:
                        yield fact
            start = end


def _read(
    sentence: str, passage: Passage, offset: int, periods: ProsePeriods, dollar: str
) -> Iterator[Fact]:
    if not _HINT.search(sentence):
        periods.pass_over(sentence)
        return
    masked, whens = mask_periods(sentence)
    if (counted := _COUNTED.match(masked)) and len(whens) == counted[0].count(MARK) == 1:
        label, stated = counted["things"], [_Stated(counted["figure"], "count")]
        main_end = counted.end()
    elif subject := _subject(masked):
        label, verb = subject
        stated, main_end = _follow(
            masked, verb.end(), 1 if verb["up"] else -1 if verb["down"] else 0
        )
    else:
        periods.pass_over(sentence)
        return
    count = masked.count(MARK, 0, main_end)
    found = periods.resolve(whens[:count], label, 1 + max((one.turn for one in stated), default=0))
    comparison = masked[main_end : main_end + 110]
    for one in stated if found else ():
        period = _period_of(one, found[one.turn], periods, whens[count:], comparison)
        measured = _measure(one, label, dollar)
        if period and measured:
            value, unit, scale = measured
            yield Fact(
                f"{label} as a percentage {one.share}" if one.share else label,
                value,
                unit,
                period,
                Origin.PROSE,
                passage.id,
                column=one.basis,
                scale=scale,
                change=one.role == "change",
                offset=offset + max(0, sentence.find(one.figure)),
            )


def _subject(masked: str) -> tuple[str, re.Match[str]] | None:
    """What the sentence measures, and the verb after it."""
    opening = _OPENING.match(masked)
    verb = opening and _VERB.search(masked, opening.end())
    if not opening or not verb:
        return None
    words = masked[opening.end() : verb.start()].replace(f", {MARK},", "").replace(MARK, "").split()
    # A title run in to its paragraph says the subject twice: "Gross Profit Gross profit rose".
    again = [i for i, word in enumerate(words) if i and word == words[0] and word[0].isupper()]
    label = " ".join(words[again[-1] if again else 0 :]).rstrip(",")
    if verb[0] == " of" and not opening["reports"] and re.search(r"\w \w+ed ", label):
        return None  # "The Company acquired a plant for a price of": the verb came earlier.
    return (label, verb) if _SUBJECT.fullmatch(label) and not _NOT_A_SUBJECT.search(label) else None


def _follow(masked: str, position: int, direction: int) -> tuple[list[_Stated], int]:
    """The figures after the verb, and where what they are compared with begins."""
    stated: list[_Stated] = []
    role, turn, main_end = "change" if direction else "level", 0, 0
    while step := _STEP.match(masked, position):
        if step["figure"]:
            if step["from"]:
                role, turn, main_end = "earlier", 0, main_end or position
            elif step["to"]:
                if not direction or role != "change":
                    return [], position  # A range, or "from 5 to 6".
                role, turn = "level", 0
            elif step["up"] or step["down"] or step["grown"]:
                role, turn, direction = "change", 0, -1 if step["down"] else 1
            elif step["and"] and "respectively" in masked:
                turn += 1
            elif stated and not (step["or"] or (step["and"] and step["basis"])):
                break
            notes = (step["each"] or "", step["basis"] or "", step["share"] or "")
            stated.append(
                _Stated(
                    step["figure"], role, direction or 1, turn, *notes, restates=bool(step["or"])
                )
            )
            for one in stated if turn and step["basis"] else ():
                if (one.role, one.restates) == (role, stated[-1].restates):
                    one.basis = step["basis"]
        elif step["yearly"] and stated:
            for one in stated:
                one.yearly = one.yearly or one.role == stated[-1].role
        position = step.end()
    is_plain = _PLAIN_END.match(masked, position) or (
        role == "earlier" and _EARLIER_END.match(masked, position)
    )
    if not is_plain:
        # Words that were not understood may qualify the last figures: "5% in China".
        stated = [one for one in stated if one.role != role or one.yearly]
    return stated, main_end or position


def _is_percent(figure: str) -> bool:
    return figure.endswith(("%", "percent"))


def _period_of(
    stated: _Stated, period: Period, periods: ProsePeriods, later: list[When], comparison: str
) -> Period | None:
    if stated.role in ("level", "count") or (stated.role == "change" and stated.yearly):
        return period
    earlier = periods.year_before(period, later, comparison, assume=stated.role == "change")
    return earlier and (period if stated.role == "change" else earlier)


def _measure(stated: _Stated, label: str, dollar: str) -> tuple[Decimal, str, int] | None:
    figure = stated.figure
    if figure.count("(") != figure.count(")"):
        figure = figure.rstrip(")")
    amount = read_amount(figure.replace("-", " "))
    if not amount or figure.count("(") != figure.count(")"):
        return None
    scale = amount.scale or 0
    value = scaled(amount.number, scale)
    if stated.role == "change":
        value = abs(value) * stated.direction
    said = measures(label)
    if stated.role == "count":
        return value, "count", scale
    if (stated.each and Measure.PER_SHARE not in said) or (
        stated.share and not _is_percent(figure)
    ):
        return None
    if stated.restates and stated.role != "change" and not (stated.share or stated.basis):
        return None
    if amount.unit:
        return value, amount.unit, 0
    if amount.sign:
        currency = CURRENCY_SIGNS.get(amount.sign, dollar)
        if Measure.PER_SHARE in said:
            return None if scale else (value, f"{currency}_per_share", 0)
        # Some filings leave their prose in the thousands or millions of their tables.
        is_whole = scale or Measure.PRICE in said
        return (value, currency, scale) if is_whole else None
    if said & {Measure.VOLUME, Measure.HEADCOUNT} and Measure.MONEY not in said:
        return value, "count", scale
    return None
