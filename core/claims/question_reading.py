"""Reads a question. Its figures stay as words, since the filings decide which exist.

Companies, periods and the words of asking are taken out. Every other word stays in the figure's
name, so that one which is not understood stops the figure rather than being passed over.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from core.claims.companies import Company, Mention
from core.claims.grammar.tokens import (
    BOUNDS,
    HIGHER,
    LINKS,
    LOWER,
    MOVES,
    STOPS,
    Kind,
    Token,
    kinds_of,
    text_of,
)
from core.claims.question_names import ASKING, companies_named
from core.claims.question_periods import split_periods
from core.claims.questions import (
    A_SHARE,
    EARLIER_GUIDES,
    Intent,
    Question,
    split_first,
    whole_words,
)
from core.claims.reader import tokens_of
from core.formulas.tree import Number
from core.vocabulary.measures import by_phrase
from core.vocabulary.names import words

_MOST_CHARACTERS = 500


_NAMES = r"(?:names|companies|holdings|stocks|positions|theses|tickers|ones)"
_BOOK = whole_words(
    rf"(?:(?:which|any|all|each|who) )?(?:of|in|across|among) (?:my|our|the) (?:{_NAMES}|book"
    rf"|portfolio|coverage)(?! (?:value|to))|(?:which|what|my|our) {_NAMES}|(?:my|our) book"
)
_WHO = re.compile(r"(?i)^\W*(?:who(?:se|['’]s)?(?: else)?|(?:does |is |has )?any(?:one|body))\b")
_MENTIONS = whole_words(
    r"mention(?:s|ed|ing)?(?: of)?|(?:talk(?:s|ed|ing)?|speaks?|spoke|warn(?:s|ed)?) (?:about|of)"
    r"|discuss(?:es|ed)?|cit(?:es?|ed)|flag(?:s|ged)?|call(?:s|ed)? out|brings? up"
)
_RISKS = re.compile(
    r"(?i)(?=.*\b(?:chang\w+|new|added|dropped|removed|differen\w+)\b)"
    r".*?\b(risk[ -]factors?|risks)\b"
)
_STATES = re.compile(
    r"(?i)^(?!.*\b(?:why|covenants?)\b)(?:(?=.*\b(?:triggers?|falsifiers?|(?:my|our|which"
    r"|any) claims)"
    r"\b).*\b(?:met|hit|trip(?:ped|ping)|fired|triggered|breached|broken?|red|weakened|invalidated)\b|\W*"
    r"(?:(?:what(?:['’]s)?|which|any(?:thing)?|is|are|has|have|thesis|the|my|our) +)*"
    r"(?:broken?|red|weakened|tripped)\W*$)"
)
_ROOM = re.compile(r"(?i)\b(?:how (?:close|near|far)|room)\b.*\b(?:triggers?|falsifiers?)\b")
_NOTES = re.compile(
    r"(?i)\b(?:(?:my|our|the desk['’]s|desk) notes?|(?:we|i|the desk) noted?)\b"
    r"(?! (?:due|payable|receivable))(?:.*?\b(?:on|about|regarding) (?P<topic>.+))?"
)
_YES_OR_NO = re.compile(r"(?i)\W*(?:is|are|was|were|did|does|do|has|have) +(?:the )?(.+?)[? ]*")
_TARGET = whole_words(
    r"(?:my|our) (?:[\w&%$.]+ ){0,4}targets?|on (?:track|pace)"
    r"|needs?\b.* to (?:hit|reach|make|meet)"
)
_OF_A_TARGET = whole_words(
    r"my|our|targets?|on (?:track|pace)|needs?|to (?:hit|reach|make|meet)|rest"
)
_GUIDE = whole_words(
    r"guid(?:e[sd]?|ance|ing)(?: to| for)?|outlook|forecast(?:s|ing)?|expect(?:s|ing)?"
    r"|project(?:ing|ed)"
)
_OF_A_GUIDE = whole_words(
    r"mid[ -]?point|(?:low|high|top|bottom|upper|lower)[ -]end|range|new|updated"
    r"|beat|miss(?:ed)?|meet|met|raised?|cut|reiterated?|company|(?:high|low) and (?:high|low)"
)
_PROSE = whole_words(
    r"why|dr[io]v\w+|caus\w+|reasons?|explain\w*|behind|happened(?: to)?|says?|said|comment\w*"
)
_HOW_MUCH = whole_words(
    r"how (?:much (?:cash|money)(?= (?:did|was|has) .*\b(?:spen[dt]|pa[iy]|return|use|go))"
    r"|many (?:bps|basis points|points)"
    r"|much|many|big|large|high|fast|quickly)|(?:by )?what (?:percent(?:age)?|%)(?! of)"
    r"|in (?:%|percent(?:age)?|pct|\$|dollars?|usd|bps|basis points|points)(?: terms)?(?! of)"
    r"|in (?:m|b)illions"
)
_FOLLOWS = re.compile(
    r"(?i)^\W*(?:(?:ok|okay|thanks|great)\W+)?(?:and|(?:what|how) about|same"
    r"(?![ -](?:store|period|q|time))"
    r"(?: thing| question)?|now|also)\b"
)
_YOY = whole_words(r"y ?/ ?y|yoy|y-o-y|(?:year|yr)[ -](?:over|on)[ -](?:year|yr)")
_QOQ = whole_words(r"q ?/ ?q|qoq|q-o-q|quarter[ -](?:over|on)[ -]quarter|sequential(?:ly)?")
_AGAINST = r"(?:vs\.?|versus|compared? (?:to|with)|against|than|relative to|from|since|on|over)"
_AGAINST_EARLIER = whole_words(
    rf"{_AGAINST} (?:the |a )?(?:same (?:quarter|q|period) (?:a )?)?(?:(?:last|prior|previous)[ -]"
    r"(?:year|yr|quarter|qtr|q)|(?:year|quarter)[ -](?:ago|earlier|before)|ly|py)"
    r"(?: quarter| period)?(?:['’]s)?"
)
_SHARE = re.compile(
    r"(?i)\b(?:what (?:percent(?:age)?|%|pct|share|portion|fraction|proportion)|how much) of "
    r"(.+?) (?:(?:is|was|were|are|did|does|do|comes?|came|goes|went)\b ?(?:from|to|in)?)+(.+)"
)
_DANGLES = re.compile(rf"{A_SHARE.pattern}|(?:before|previously|originally)$")
_OPEN_ENDED = re.compile(r"(?i)\W*(?:will|is|are|(?:can|could|would)(?! you| i\b)|tell me about)\b")
_A_SENTENCE = whole_words(r"what|how|did|was|were|show|give")
_CHANGE = whole_words(r"chang(?:e[sd]?|ing)(?! in (?:working|fair))|moved?|delta|difference")
_ENDS = whole_words(
    r"(?:at |as of |by )?(?:the )?end of(?: the)?|as (?:of|at)|(?:quarter|period)[ -]end"
    r"|(?:right|just) now|(?:tell|show|give|get|remind) us|(?:%|pct|percent)(?= *(?:$|vs|,))"
    r"|came in|come in|look(?:s|ed)? like|side by side|break ?(?:down|out)|on hand|(?:in|on) the "
    r"(?:balance sheet|10-?[kq]|filing|release)|most recent|number of(?= stores| employees)"
)
_SINCE_YEAR_END = whole_words(
    rf"{_AGAINST} (?:the |last )?(?:(?:fiscal )?year[ -]end|start of the year)"
)
_SUMMARIES = {
    "cagr": whole_words(r"cagr|compound(?:ed)? annual growth(?: rate)?"),
    "sum": whole_words(
        r"(?:combined(?! ratio)|cumulative(?:ly)?|in total|altogether|summed|added up)"
    ),
    "average": whole_words(r"(?:on )?(?:average|avg|mean)(?=.* (?:over|across|last \w+ \w+s)\b)"),
}
_EXTREMES = "best|worst|highest|lowest|biggest"
# A question may name its figure by a verb.
_VERBS = (
    (r"\btotal\b(?=.* (?:over|across) the (?:last|past) )", "summed total"),
    (rf"\b({_EXTREMES}) quarter\b(?: (?:for|of))?", r"\1 quarterly"),
    (r"\b(?:(?:stock|shares) (?:did|has|have) .*?)?(?:buy|bought) back(?: stock)?", "buybacks"),
    (r"(?<=how much )stock (?:did|has|have) .*?repurchased?", "buybacks"),
    (r"\b(?:pa(?:y|id)|spen[dt])(?: out)? (?:in|on) dividends\b(?! per)", "dividends paid"),
    (r"(?<=cash )incl(?:uding|\.)?(?= )", "plus"),
    (r"\breturn(?:ed)? to (?:share|stock)holders", "shareholder returns"),
    (r"\b(?:earn|make|lose) (?:per|a) share", "eps"),
    (r"^(?=\W*(?:how much|what) did (?:they |it )?(?:earn|make|lose)\b(?! (?:in|from|on) [a-z]{3}))"
     r".*?(?:earn|make|lose)", "how much net income"),
)  # fmt: skip
_IDLE = frozenset({Kind.FILLER, Kind.VERB, Kind.PAST, Kind.PADDING, Kind.HOLD, Kind.REACH})
_IDLE |= {Kind.ABOUT, Kind.OPEN, Kind.CLOSE, Kind.QUARTER, Kind.BETWEEN} | STOPS | BOUNDS
_CHANGES = (MOVES - {Kind.ACCELERATE, Kind.SLOW}) | {Kind.GROWTH, Kind.FASTER, Kind.SLOWER}
_CHANGES |= {Kind.LIFT, Kind.TRIM, Kind.FLAT}
_SIGNS = dict.fromkeys((Kind.GROW, Kind.UP, Kind.RISE, Kind.BETTER), 1)
_SIGNS |= dict.fromkeys((Kind.DOWN, Kind.FALL, Kind.DECLINE, Kind.WORSE), -1)
_JOINS = LINKS | {Kind.VERSUS, Kind.OR}


def read_question(text: str, companies: Sequence[Company] = ()) -> Question:
    text = " ".join(text[:_MOST_CHARACTERS].split())
    question = _read(text, companies)
    # "NVDA GM" is a margin, even on a desk that follows General Motors.
    others = [one for one in companies if words(one.ticker) not in by_phrase()]
    if not question.subject and len(others) < len(companies) and not _FOLLOWS.match(text):
        return again if (again := _read(text, others)).subject else question
    return question


def _read(text: str, companies: Sequence[Company]) -> Question:
    named = companies_named(text, companies)
    for one in named:
        text = text[: one.start] + " " * (one.end - one.start) + text[one.end :]
    text, follows = _FOLLOWS.subn("", " ".join(text.split())) if _opens(named) else (text, 0)
    text, book = _BOOK.subn(" ", " ".join(text.split()))
    text, who = _WHO.subn(" ", text)
    question = Question(
        tickers=tuple(dict.fromkeys(one.ticker for one in named)),
        is_elliptical=bool(follows),
        of_the_book=bool(book) and not named,
    )
    verb = _MENTIONS.search(text)
    if verb and any([book, who, verb[0].lower().startswith("mention")]):
        return _of_a_mention(question, text[verb.end() :], is_of_anyone=bool(who))
    if _RISKS.match(text):
        return replace(question, intent=Intent.RISKS, periods=tuple(split_periods(text)[1]))
    if _STATES.search(text) or _ROOM.search(text):
        return replace(question, intent=Intent.STATES, subject=text, of_the_book=not named)
    if notes := _NOTES.search(text):
        topic = _of_a_mention(question, notes["topic"] or "", is_of_anyone=True)
        return replace(topic, intent=Intent.NOTES)
    question = _of_figures(question, text)
    if (supposed := _YES_OR_NO.fullmatch(text)) and not question.periods:
        question = replace(question, statement=re.sub(r"(?i)^(?=growth)", "revenue ", supposed[1]))
    return replace(question, of_the_book=True) if who and _is_a_screen(question, text) else question


def _of_a_mention(question: Question, topic: str, *, is_of_anyone: bool) -> Question:
    topic, periods = split_periods(topic)
    return replace(
        question,
        intent=Intent.MENTION,
        subject=re.sub(r"(?i)^\W*(?:the |any )?|(?:\s(?:in|on|the|for|at all))*\W*$", "", topic),
        periods=tuple(periods),
        of_the_book=question.of_the_book or (is_of_anyone and not question.tickers),
    )


def _is_a_screen(question: Question, text: str) -> bool:
    """Whether "who" means which company, as it does not in "who is the auditor?"."""
    return not question.tickers and bool(question.move or question.bound or _ranks(text))


def _opens(named: Sequence[Mention]) -> bool:
    """Whether the first word is its own: in "NVDA and NFLX", "and" follows nothing."""
    return not named or named[0].start > 0


def _ranks(text: str) -> bool:
    return bool(
        re.search(r"(?i)\b(?:most|least|(?:high|low|bigg|larg|fast)e(?:st|r)|best)\b", text)
    )


def _of_figures(question: Question, text: str) -> Question:
    is_open_ended, is_a_fragment = _OPEN_ENDED.match(text), not _A_SENTENCE.search(text)
    text, intent = _split_intent(text)
    for verb, name in _VERBS:
        text = re.sub(verb, name, text, flags=re.IGNORECASE)
    text, summary = split_first(text, EARLIER_GUIDES if intent is Intent.GUIDE else _SUMMARIES)
    text, prose = _PROSE.subn(" ", text)
    text, number = _HOW_MUCH.subn(" ", _SHARE.sub(r"\2 as a % of \1", text.replace("?", " ")))
    text, move = _split_move(text)
    text, periods = split_periods(text)
    tokens = [one for one in tokens_of(_ENDS.sub(" ", text)) if one.word not in ASKING]
    subject = _subject(tokens)
    return replace(
        question,
        intent=intent,
        subject=subject,
        periods=tuple(periods),
        move=move or ("any" if kinds_of(tokens) & _CHANGES else None),
        summary=summary,
        direction=_direction(tokens),
        bound=_bound(tokens),
        wants_prose=any([prose, is_open_ended]),
        wants_a_result=bool(re.search(r"(?i)\b(?:actuals?|actually|report(?:ed)?)\b", text)),
        wants_an_extreme=bool(whole_words(_EXTREMES).search(text)),
        compares=bool(re.search(r"(?i)\b(?:compare[sd]?|vs|versus|against)\b", text)),
        wants_a_number=any([number, move, periods, _is_obstructed(tokens)]) and not prose,
        is_a_fragment=is_a_fragment and not periods,
        is_elliptical=any([question.is_elliptical, not subject, _DANGLES.match(subject)]),
    )


def _split_intent(text: str) -> tuple[str, Intent]:
    if _TARGET.search(text):
        return _OF_A_TARGET.sub(" ", text), Intent.TARGET
    if _GUIDE.search(text):
        return _OF_A_GUIDE.sub(" ", _GUIDE.sub(" ", text)), Intent.GUIDE
    return text, Intent.FIGURE


def _direction(tokens: Sequence[Token]) -> int:
    return next((_SIGNS[one.kind] for one in tokens if one.kind in _SIGNS), 0)


def _is_obstructed(tokens: Sequence[Token]) -> bool:
    """Whether it is a measure with a word that no filing answers, as "consensus EPS" is."""
    has_measure = any(words(one.text) in by_phrase() for one in tokens)
    stops = ("CONSENSUS", "OTHERS", "SEVERAL", "TIME")
    return has_measure and any(one.meaning in stops or "segment" in one.word for one in tokens)


def _split_move(text: str) -> tuple[str, str | None]:
    text, move = split_first(text, {"ytd": _SINCE_YEAR_END})
    if (found := _AGAINST_EARLIER.search(text)) and not re.match(r"(?i)over the", found[0]):
        move = "yoy" if re.search(r"(?i)y", found[0]) else "qoq"
        text = text.replace(found[0], " ")
    said = []
    for pattern, basis in ((_YOY, "yoy"), (_QOQ, "qoq"), (_CHANGE, "any")):
        text, times = pattern.subn(" ", text)
        said += [basis] * bool(times)
    return text, "both" if said[:2] == ["yoy", "qoq"] else move or next(iter(said), None)


def _bound(tokens: Sequence[Token]) -> tuple[int, Number] | None:
    kinds = {one.kind for one in tokens}
    amount = next((one.number for one in tokens if one.kind is Kind.AMOUNT), None)
    above = kinds & (HIGHER | {Kind.AT_LEAST, Kind.OR_MORE, Kind.FASTER})
    below = kinds & (LOWER | {Kind.AT_MOST, Kind.OR_LESS, Kind.SLOWER})
    if amount and (above or below):
        return 1 if above else -1, amount
    signs = kinds & {Kind.POSITIVE, Kind.NEGATIVE}
    return (1 if Kind.POSITIVE in signs else -1, Number(Decimal(0))) if signs else None


def _subject(tokens: Sequence[Token]) -> str:
    """What is left, with a joining word only where it stands between two others."""
    has_bound = _bound(tokens) is not None
    kept = [one for one in tokens if _is_of_a_name(one, has_bound)]
    runs = [(joins, list(run)) for joins, run in groupby(kept, lambda one: one.kind in _JOINS)]
    return " ".join(
        _joint(run) if joins else text_of(run)
        for place, (joins, run) in enumerate(runs)
        if not joins or 0 < place < len(runs) - 1
    )


def _is_of_a_name(token: Token, has_bound: bool) -> bool:
    if token.kind is Kind.AMOUNT:
        return not (token.unit or has_bound)
    if token.kind is Kind.BLOCKER:
        return any(map(str.isalnum, token.text))
    return token.kind not in _IDLE | _CHANGES | {Kind.POSITIVE, Kind.NEGATIVE}


def _joint(run: Sequence[Token]) -> str:
    if Kind.VERSUS in kinds_of(run):
        return "vs"
    lists = kinds_of(run) & {Kind.AND, Kind.OR, Kind.COMMA}
    return "and" if lists and run[0].text != "&" else run[0].text
