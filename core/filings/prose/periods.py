"""The period that a sentence speaks of, said in it or just before it."""

import re
from functools import lru_cache

from core.filings.document import Period, SectionKind
from core.filings.fiscal import Calendar, is_year_before
from core.filings.words.measures import Timing, timing
from core.filings.words.when import NEVER, PERIOD_WORDS, Length, When, read_when

MARK = "\ue000"
"""Stands for a phrase of time, so that the rest of a sentence can be matched around it."""

_LINK = r"(?:(?:of|for|in|end|ended|ending|and|the|fiscal|period|periods|this|our|on) )*"
_PHRASE = re.compile(
    rf"(?<!\w)(?=[fidtaoc{MARK}])"
    r"(?:\b(?:for|in|during|through|at the end of) )?(?:\b(?:the|our|this) )?(?:\bcurrent )?"
    rf"{MARK}(?:,? ?{_LINK}{MARK})*(?: periods?\b)?",
    re.I,
)
_YEAR_AGO = re.compile(
    r"(?i)year[ -](?:ago|earlier|over|on)|(?:prior|last|previous|preceding)[ -](?:fiscal )?year|"
    r"y/y|yoy|"
    r"(?:same|comparable|corresponding) (?:period|quarter|\ue000)"
)
_OTHER_BASE = re.compile(
    r"(?i)sequential|(?:prior|previous|last|preceding|linked)[ -](?:quarter|\ue000)|q/q|qoq|"
    r"quarter[ -]over"
)
_NO_BASE_NAMED = re.compile(
    r",? (?:(?:up|down) )?(?:from|compared (?:to|with)) \S*\d\S*?(?: [mb]illion| percent)?"
    r"(?:\.?$|,? (?:due|driven|primarily)\b)"
)
# In "up 41% from Q2, up 279% from a year ago", the year ago is not the first change's.
_ANOTHER_CHANGE = re.compile(r"(?<=\S)(?:,|,? and|,? but) (?:up|down) \S*\d")
_COMPARES = re.compile(r",? ?(?:(?:as|when|up|down) )?(?:compared|versus|from|over|vs)\b")


def mask_periods(sentence: str) -> tuple[str, list[When]]:
    """The sentence with a MARK for each phrase of time, and what each phrase says."""
    tokens: list[str] = []

    def hide(match: re.Match[str]) -> str:
        follows = sentence[max(0, match.start() - 9) : match.start()].lower()
        if match.lastgroup == "term" or follows.endswith(("prior ", "last ", "previous ", "over-")):
            return match[0]
        tokens.append(match[0])
        return MARK + " " * match[0].endswith(" ")

    masked = PERIOD_WORDS.sub(hide, sentence.replace(MARK, " "))
    whens: list[When] = []
    waiting = iter(tokens)

    def join(match: re.Match[str]) -> str:
        words = re.sub(MARK, lambda _: next(waiting), match[0])
        when = read_when(words)
        if words.lower().startswith("through") and when.quarters:
            when = when._replace(to_date=True, lengths=())
        whens.append(when._replace(instant=True) if "end of" in words else when)
        return MARK

    return _PHRASE.sub(join, masked), whens


def names_year_ago(comparison: str) -> bool:
    """Whether the words after a figure compare it with a year earlier, or with a named period."""
    return bool(
        _COMPARES.match(comparison) and (_YEAR_AGO.search(comparison) or MARK in comparison)
    )


class ProsePeriods:
    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._context: When | None = None

    def enter(self, heading: str, above: str, kind: SectionKind, is_only_one: bool) -> None:
        """A paragraph begins in the period of its heading, or in the only one that is reported."""
        calendar = self._calendar
        said = [when for text in (above, *heading.split(" › ")[::-1]) for when in _first(text)]
        if said:
            self._context = said[0] if not said[0].instant else None
        elif is_only_one or (calendar.quarter == 1 and kind is not SectionKind.NOTES):
            self._context = When(lengths=(calendar.length,))
        else:
            self._context = None

    def assume(self, when: When | None) -> None:
        """The next sentence is of this period, unless it names its own."""
        self._context = when

    def is_same(self, one: When, other: When | None) -> bool:
        return other is not None and self._periods(one, "") == self._periods(other, "")

    def pass_over(self, sentence: str) -> None:
        """A sentence that was not read may still have turned to another period."""
        if self._context is not None:
            self.turn_to(_first(sentence))

    def turn_to(self, whens: list[When]) -> None:
        said = next((when for when in whens if when.is_dated or when.has_length), None)
        if said and not self.is_same(said, self._context):
            self._context = None

    def resolve(self, whens: list[When], later: list[When], rest: str, label: str) -> list[Period]:
        """The periods of a clause: several, if its figures come "respectively"."""
        if not whens and not _COMPARES.match(rest):
            self.turn_to(later)  # The end of the sentence may date all its clauses.
        when = whens[0] if whens else self._context or self._year_after(later, rest)
        for other in whens[1:]:
            if not when or (other.has_length and when.has_length and other.lengths != when.lengths):
                return []
            when = when.within(other)
        periods = self._periods(when, label) if when else []
        self._context = when if when and periods and not when.instant else None
        return periods

    def _year_after(self, later: list[When], rest: str) -> When | None:
        """What is compared with the second quarter of last year is this year's."""
        if not (later and later[0].has_length and _COMPARES.match(rest) and MARK in rest):
            return None
        length, end = self._calendar.length_of(later[0]), self._calendar.end_of(later[0])
        reported = self._calendar.end
        is_year_ago = end and reported and is_year_before(end, reported)
        return When(lengths=(length,)) if length and is_year_ago else None

    def _periods(self, when: When, label: str) -> list[Period]:
        if len(when.lengths) > 1:
            each = [when._replace(lengths=(length,)) for length in when.lengths]
        elif len(when.years) > 1 and not when.days:
            each = [when._replace(years=(year,)) for year in when.years]
        else:
            each = [when]
        periods = [self._period(one, label) for one in each]
        return [period for period in periods if period] if all(periods) else []

    def _period(self, when: When, label: str) -> Period | None:
        calendar = self._calendar
        length = calendar.length_of(when)
        if when.days or when.years:
            end = calendar.end_of(when)
        elif when.quarters:
            end = calendar.end if when.quarters == (calendar.quarter,) else None
        else:
            # "The quarter" or "the six months", of the period reported.
            reported = (12,) if calendar.annual else (3, 3 * (calendar.quarter or 0))
            end = calendar.end if length and length.months in reported else None
        if not end or not calendar.has_passed(end):
            return None
        if when.instant or timing(label) is Timing.CLOSING:
            return Period(None, end)
        if not when.has_length and not when.days:
            length = Length(12)
        return calendar.period(end, length) if length else None

    def year_before(
        self, period: Period, later: list[When], comparison: str, assume: bool
    ) -> Period | None:
        """The period a year earlier, if that is what the sentence goes on to compare with."""
        comparison = _ANOTHER_CHANGE.split(comparison)[0]
        if _OTHER_BASE.search(comparison) and not _YEAR_AGO.search(comparison[:60]):
            return None
        calendar = self._calendar
        end = calendar.moved(period.end, -12)
        earlier = (
            Period(None, end)
            if period.start is None
            else calendar.period(end, Length(period.months))
        )
        if _NO_BASE_NAMED.match(comparison):
            return earlier if period.start else None
        if not _COMPARES.match(comparison) and (assume or not comparison.startswith(" and")):
            return earlier if assume and period.start else None
        named = later[0] if later and MARK in comparison else NEVER
        if named.days or named.years:
            day = calendar.end_of(named)
            if day and (named.days or named.has_length or period.months == 12):
                return earlier if is_year_before(day, period.end) else None
            return earlier if named.years == (end.year,) and not named.quarters else None
        return earlier if _YEAR_AGO.search(comparison) else None


@lru_cache(maxsize=256)
def _first(text: str) -> list[When]:
    return [when for when in mask_periods(text)[1][:1] if when.is_dated or when.has_length]
