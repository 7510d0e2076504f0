"""When a line says that it will be true: "by FY27", "next year", "for the next three years"."""

import math
import re
from datetime import date
from enum import StrEnum

from core.claims.grammar.lexer import DATE, tokenize
from core.claims.grammar.refusals import Unread
from core.claims.grammar.tokens import BOUNDS, COMPARISONS, MOVES, Kind, Token, kinds_of
from core.formulas.periods import PERIOD, read_period
from core.record import Record
from core.text.months import MONTH, MONTHS
from core.text.numbers import CARDINAL, read_number


class Timing(StrEnum):
    THROUGHOUT = "throughout"
    """As in "stays above 40% through FY27", which is wrong already if it is not so now."""
    SOMETIME = "sometime"
    """As in "will exceed $1bn". With no date, only the latest period can test it."""
    IN = "in"
    """It is about one period's figure."""
    BY = "by"
    """A level to reach, which may be reached early."""
    OVER = "over"
    """A change or a total over the whole time, which no one period's figure gives."""


class Horizon(Record):
    timing: Timing
    words: str = ""
    period: str | None = None
    """The fiscal period that it names: "FY 2027"."""
    months: int | None = None
    """How far off it is, if it is counted from when it was written."""
    day: date | None = None
    """The day that it names, which falls in one of the company's quarters."""
    is_a_total: bool = False
    """Whether its amount is for the whole time, and not for each year of it."""

    @property
    def waits(self) -> bool:
        """Whether the latest period, as a rule, cannot settle it."""
        return self.timing in (Timing.IN, Timing.BY, Timing.OVER)

    def months_from(self, today: date) -> int | None:
        """Roughly, since a fiscal year is taken for a calendar one. Not above zero once past."""
        if self.day:
            return 12 * (self.day.year - today.year) + self.day.month + 1 - today.month
        named = read_period(self.period or "")
        if named is None or named.year is None:
            return self.months
        return 12 * (named.year - today.year) + 3 * named.last_quarter + 1 - today.month


_MONTHS_IN = {"m": 1, "q": 3, "y": 12}
_COUNT = rf"[0-9]{{1,3}}(?:\.[0-9])?|(?:an?|{CARDINAL})\b"
_UNIT = r"(?:fiscal )?(?P<unit>months?|quarters?|qtrs?|years?|yrs?)"
LENGTH = rf"(?P<count>{_COUNT})[\s-]*(?P<unit>months?|mos?|m|quarters?|q|years?|yrs?|y)\b"
"""A pattern for a length of time, whose groups `months_in` takes."""

_SPANS = "over|for|during|through|throughout|until|into"
_SHAPES = [
    re.compile(rf"(?i),?\s*\b(?:{shape})(?![\w'’]),?")
    for shape in (
        rf"(?:(?P<by>{_SPANS}|in|within|by) )?(?:the end of )?(?:the )?(?:next|coming) "
        rf"(?:[0-9]{{1,2}}(?:-| to ))?(?:(?P<count>{_COUNT}|few|several|couple of)[\s-])?{_UNIT}",
        rf"(?P<by>in(?! a )|within|over(?= [0-9]+(?:-| to ))) (?:[0-9]{{1,2}}(?:-| to ))?"
        rf"(?P<count>{_COUNT}) {_UNIT}",
        rf"(?P<by>by|through|until|exiting) (?P<end>(?:the )?(?:year[- ])?end[- ](?:of )?"
        rf"|calendar |cy)?"
        r"(?:early |late )?"
        rf"(?P<period>{PERIOD}|['’][0-9]{{2}})",
        rf"(?P<by>by|through|until|before) (?:the )?(?:end[- ](?:of )?)?(?P<day>{DATE}"
        rf"|mid[- ]20[0-9]{{2}})",
        rf"(?P<by>for) (?:at least |another )?(?P<count>{_COUNT})\+? (?:more )?"
        rf"(?P<unit>years)(?! running| in a| str)",
        r"(?P<by>for) (?:years|quarters)(?: to come)?|going forward|from here"
        r"|for the foreseeable future|(?:in|over) the (?:long|medium|near)[ -](?:run|term)"
        r"|in (?:the )?future|over time|eventually",
    )
]
_FUTURE = re.compile(
    r"(?i)\b(?:will|won['’]t|shall|(?:going|set|on track|expected|about|likely) to"
    r"|keeps?|continues?)\b"
)
_CONTINUITY = re.compile(
    r"(?i)\b(?:keeps?|continues?|remains?|stays?|holds?|still|sustains?|maintains?)\b"
)
_YEARLY = re.compile(r"(?i)\b(?:a|per|each|every) year|annual|yearly|y/y|yoy|cagr|digits?|compound")
_GOES_ON = re.compile(
    r"(?i)\b(?:keeps?|continues?|remains?|stays?|holds? (?:above|below|at)|grew|rose|fell)\b"
)
# Each of these is something to come about, or is worked out over the whole time.
_TO_COME = re.compile(
    r"(?i)\b(?:again|still|back|returns? to|resumes?|turns?|cagr|compound\w*)\b|accelerat"
)
_A_LEVEL = {Kind.TO, Kind.REACH, Kind.ABOVE, Kind.BELOW}


def months_in(count: str, unit: str) -> int:
    return math.ceil(float(read_number(count) or count) * _MONTHS_IN[unit[0].lower()])


def split_horizon(text: str) -> tuple[str, Horizon | None]:
    """The text without its words for a time to come, and that time. Raises Unread for two."""
    found = next(filter(None, (shape.search(text) for shape in _SHAPES)), None)
    if found is None:
        return text, _of_tense(text)
    rest = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    # With a date, "…, once the plant is built" only says how it will come about.
    rest = re.sub(r"(?i),? (?:once|when|after) [^0-9]*$", "", rest) if found.start() else rest
    words, parts = found[0].strip(", "), found.groupdict()
    if other := next(filter(None, (shape.search(rest) for shape in _SHAPES)), None):
        raise Unread(f"is a second time, beside “{words}”. Split the line", other[0].strip(", "))
    period = read_period(re.sub(r"^['’]", "FY", parts.get("period") or ""))
    timing = _timing((parts.get("by") or "").lower(), parts, rest)
    day = _day(parts)
    name = str(period) if period and not day else None
    return rest, Horizon(
        timing=timing,
        words=words,
        period=name,
        months=_months(parts),
        day=day,
        is_a_total=timing is Timing.OVER and not _YEARLY.search(rest),
    )


def _of_tense(text: str) -> Horizon | None:
    if not _FUTURE.search(text):
        return None
    goes_on = _CONTINUITY.search(text) and Kind.NOT not in kinds_of(tokenize(text))
    return Horizon(timing=Timing.THROUGHOUT if goes_on else Timing.SOMETIME)


def _day(parts: dict[str, str | None]) -> date | None:
    """A day late in the month that it names. "The end of 2026" is the calendar year's."""
    if parts.get("end") and (year := parts.get("period") or "").isdecimal():
        return date(int(year), 12, 28)
    said = (parts.get("day") or "").lower()
    if named := re.search(r"20[0-9]{2}(?:-([01][0-9]))?", said):
        month = re.search(MONTH, said)
        number = MONTHS[month[0].rstrip(".")] if month else int(named[1] or 6)
        return date(int(named[0][:4]), min(max(number, 1), 12), 28)
    return None


def _months(parts: dict[str, str | None]) -> int | None:
    count, unit = parts.get("count"), parts.get("unit")
    if unit is None or not re.fullmatch(_COUNT, count or "1" * (unit[-1] != "s"), re.IGNORECASE):
        return None
    return months_in(count or "1", unit) or None


def _timing(preposition: str, parts: dict[str, str | None], rest: str) -> Timing:
    tokens, is_one_period = tokenize(rest), _months(parts) in (3, 12) and not parts.get("count")
    if is_one_period and preposition in ("", "in"):
        return Timing.IN
    if preposition in ("by", "in", "within", "before", "exiting"):
        return Timing.OVER if _is_a_change(tokens) else Timing.BY
    if (
        _CONTINUITY.search(rest)
        or _is_of_each(tokens)
        or (preposition != "over" and _is_a_pace(tokens, preposition))
    ):
        return Timing.THROUGHOUT
    return Timing.BY if crosses_a_level(tokens) else Timing.OVER


def is_of_now(clause: str, horizon: Horizon, is_falsifier: bool) -> bool:
    """Whether another clause's deadline cannot put this one off.

    "Margin stays above 40%" is wrong as soon as it does not, and "revenue doubles" may share it.
    """
    if horizon.timing not in (Timing.BY, Timing.OVER) or _TO_COME.search(clause):
        return False
    tokens = tokenize(clause)
    if is_falsifier:  # A rate that is crossed before a date has been crossed by then.
        is_a_rate = all(one.unit in ("percent", "ratio") for one in tokens if one.number)
        return horizon.timing is Timing.BY and is_a_rate and crosses_a_level(tokens)
    is_a_pace = _YEARLY.search(clause) and _is_a_change(tokens)
    return bool(is_a_pace or _GOES_ON.search(clause))


def crosses_a_level(tokens: list[Token]) -> bool:
    """As "falls below 60%" and "reaches 25%" do."""
    kinds = kinds_of(tokens)
    moves = kinds & (MOVES | {Kind.REACH}) and Kind.NOT not in kinds
    return bool(moves and kinds & _A_LEVEL) and not _is_a_change(tokens)


def _is_a_change(tokens: list[Token]) -> bool:
    """As "doubles" and "expands 300bps" are, where "rises to 25%" is a level."""
    kinds = kinds_of(tokens)
    moves = kinds & (MOVES | COMPARISONS | {Kind.MULTIPLE, Kind.GROWTH, Kind.LIFT, Kind.TRIM})
    is_signed = any(token.number and token.text[:1] in "+-" for token in tokens)
    return any(token.word == "cagr" for token in tokens) or (
        bool(moves or is_signed) and not kinds & _A_LEVEL
    )


def _is_a_pace(tokens: list[Token], preposition: str) -> bool:
    """As in "grows at least 10% through FY27". "Grows 30% through FY27" may be the total."""
    kinds = kinds_of(tokens)
    is_bare = Kind.AMOUNT in kinds and not kinds & {*BOUNDS, Kind.PLUS} and preposition != "for"
    is_total = Kind.MULTIPLE in kinds or any(t.word == "cagr" or t.unit == "points" for t in tokens)
    return _is_a_change(tokens) and not (is_bare or is_total)


def _is_of_each(tokens: list[Token]) -> bool:
    """Whether it is said of each period of a span, and not of their sum or their last."""
    if any(token.kind is Kind.YEARLY for token in tokens):
        return all(token.word != "cagr" for token in tokens)
    if Kind.NOT in kinds_of(tokens) and not (
        _is_a_change(tokens) and any(t.number for t in tokens)
    ):
        return True  # What must never happen is wrong as soon as it does.
    is_a_rate = any(token.unit in ("percent", "ratio") for token in tokens)
    moves = kinds_of(tokens) & (MOVES | {Kind.TO, Kind.REACH})
    return is_a_rate and not moves and not _is_a_change(tokens)
