"""What a heading or a sentence says of time: "Three Months Ended June 28, 2025", "Q3 FY26"."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.filings.document import MONTH_DAYS
from core.text.months import MONTH, MONTHS, full_year
from core.text.numbers import CARDINAL, ORDINALS, QUARTER_ORDINAL, read_number

_YEAR = r"(?:19|20)\d\d(?!\d|[,.]\d{3}\b|\.\d|%)"
_SHORT_YEAR = rf"(?:{_YEAR}|\d\d(?![\d%]|[,.]\d))"
_COUNT = rf"(?:\d\d?|{CARDINAL})"
_ENDED = r"(?: ?(?:period|end(?:ed|ing)?)s?\b)*"

PERIOD_WORDS = re.compile(
    r"(?<![\w$.])(?=[\dabdefhjlmnoqstuwy])(?:"
    # A term to maturity is not a reporting period.
    rf"(?P<term>(?:than|within|over|under|next|after|beyond|to) {_COUNT}[ -](?:month|week)s?"
    rf"|{_COUNT} months? (?:or|and) (?:less|more|greater|longer|over))"
    rf"|(?P<span>(?:(?:first|last|trailing) )?(?P<other>{_COUNT}-? (?:and|or) )?(?P<count>{_COUNT})"
    rf"[ \-–]?(?:fiscal )?(?P<unit>month|week|mo(?=s\b)|quarter(?=s))s?\.?{_ENDED})"
    rf"|(?P<transition>transition period{_ENDED}(?: from {MONTH} \d\d?,?(?: {_YEAR},?)? "
    r"(?:to|through))?)"
    rf"|(?P<run>(?P<m5>{MONTH}) ?[-–] ?(?P<m6>{MONTH}),? (?P<y10>{_YEAR}))"
    rf"|(?P<iso>{_YEAR}-\d\d-\d\d)"
    rf"|(?P<slashed>\d\d?/\d\d?/{_SHORT_YEAR})"
    rf"|(?P<dmy>(?P<d2>[0-3]?\d)(?:st|nd|rd|th)?[ -](?P<m2>{MONTH})"
    rf"(?:,? (?P<y2>{_YEAR})|-(?P<y3>{_SHORT_YEAR})|(?! ?\d)))"
    rf"|(?P<mdy>(?P<m1>{MONTH}) ?(?P<d1>[0-3]?\d)(?:st|nd|rd|th)?(?!\d) ?,? ?(?P<y1>{_YEAR})?)"
    rf"|(?P<my>(?P<m4>{MONTH})(?:,? (?P<y4>{_YEAR})|[-'’](?P<y5>{_SHORT_YEAR})))"
    rf"|(?P<code>(?:(?:fy ?)(?P<y7>{_SHORT_YEAR})[ -]?|(?P<y8>{_YEAR})[ -]?)?"
    r"(?P<part>f?q[1-4]|[1-4] ?q|h[12]|[12]h|[369]m(?= ?(?:fy|20\d\d|\d\d\b)))"
    rf"(?:[ \-/]?(?:fy|f|cy)? ?['’]?(?P<y6>{_SHORT_YEAR}))?(?![a-z\d]))"
    rf"|(?P<under>quarters? (?P<which>{QUARTER_ORDINAL})\b(?! quarter))"
    rf"|(?P<nth>(?P<ordinal>{QUARTER_ORDINAL})[ -](?:fiscal )?"
    rf"(?P<of>quarter|qtr|half)s?\b\.?{_ENDED})"
    r"|(?P<to_date>(?:fiscal )?(?:years?[ -]to[ -]date|f?ytd\b)" + _ENDED + ")"
    r"|(?P<quarter>(?:fiscal )?(?:quarter(?:ly|s)?|qtr|qtd)\b(?:[ -]to[ -]date)?" + _ENDED + ")"
    r"|(?P<half>half[ -]year" + _ENDED + ")"
    r"|(?P<year_end>(?:fiscal )?year[ -]end\b)"
    r"|(?P<annual>(?:(?:fiscal|financial) )?years? end(?:ed|ing)|full[ -]years?|[tl]tm\b)"
    rf"|(?P<fiscal>(?:fiscal(?: years?)?|fy(?![a-z]))(?: ?['’]?(?P<y9>{_SHORT_YEAR}))?)"
    rf"|(?P<year>{_YEAR}(?![a-z]))"
    r"|(?P<instant>as (?:of|at)\b|at(?= (?:" + MONTH + r"|\d|end\b|(?:fiscal )?year[ -]end)))"
    r")",
    re.I,
)
_HINT = re.compile(
    r"\d|month|week|year|quarter|qt[rd]|half|fiscal|fy|ytd|[tl]tm|as of|as at|transition", re.I
)
_UNIT_ONLY = re.compile(r"\((?:US)?\$\)")
_ONLY_LINKS = re.compile(r"(?i)(?:(?:and|or|for|the|of|periods?)\b ?)+")
_LOOSE_HINT = re.compile("udited|UDITED|nded|NDED|nding|NDING")
_LOOSE = re.compile(
    r"\b(?:(?:for|during|in|of) )?(?:the )?\0(?:[ ,]*(?:(?:and|or|of|for|the|ended|ending) )*\0)*,?"
    r"|\0|\(?\b(?:un)?audited\b\)?|\b(?:periods? )?end(?:ed|ing)\b(?! [a-z])",
    re.I,
)
_CHANGE_HEADING = re.compile(r"(?:[%$] ?)?\b(?:Change|Chg|YoY)\b", re.I)
_BETWEEN = re.compile(rf"(?:[\s,]|{_CHANGE_HEADING.pattern})*", re.I)
_ROLES: dict[str | None, str] = {
    **dict.fromkeys(("span", "annual", "quarter", "to_date", "nth"), "length"),
    "instant": "instant",
}


class Day(NamedTuple):
    year: int
    """0 if not stated."""
    month: int
    day: int
    """0 if not stated."""


class Length(NamedTuple):
    months: int
    weeks: int = 0


TRANSITION = Length(0)
"""The length of "the transition period", which only the cover gives."""


class When(NamedTuple):
    """Every field keeps all that was said, so that two of a kind show as doubt."""

    lengths: tuple[Length, ...] = ()
    days: tuple[Day, ...] = ()
    years: tuple[int, ...] = ()
    """Those that are not part of a date."""
    quarters: tuple[int, ...] = ()
    """The fiscal quarter that the period ends with."""
    to_date: bool = False
    fiscal: bool = False
    """A fiscal year is named, which is the period only if no shorter one is."""
    instant: bool = False
    rest: str = ""
    """The other words."""

    @property
    def is_dated(self) -> bool:
        return bool(self.days or self.years or self.quarters)

    @property
    def has_year(self) -> bool:
        return bool(self.years) or any(day.year for day in self.days)

    @property
    def is_only_a_year(self) -> bool:
        return bool(self.years) and not (self.days or self.has_length)

    @property
    def has_length(self) -> bool:
        return bool(self.lengths or self.quarters or self.to_date)

    @property
    def says_anything(self) -> bool:
        return self.is_dated or self.has_length or self.instant or self.fiscal

    @property
    def is_only_a_period(self) -> bool:
        return self.says_anything and not self.rest

    def within(self, outer: "When") -> "When":
        """This, with what it leaves unsaid taken from a wider heading."""
        when = self
        if not (self.has_length or self.instant):
            when = when._replace(
                lengths=outer.lengths,
                to_date=outer.to_date,
                instant=outer.instant,
                fiscal=self.fiscal or outer.fiscal,
                quarters=() if self.days else outer.quarters,
            )
        if not self.days and not self.quarters:
            days = outer.days
            if self.years:
                days = tuple(day for day in days if day.year in (0, *self.years))
            when = when._replace(days=days)
        if not when.has_year:
            when = when._replace(years=outer.years or tuple({d.year for d in outer.days if d.year}))
        return when


NEVER = When()


@lru_cache(maxsize=8192)
def read_when(text: str) -> When:
    if not _HINT.search(text):
        return When(rest=_tidy(text))
    lengths: list[Length] = []
    days: list[Day] = []
    years: list[int] = []
    quarters: list[int] = []
    flags: set[str | None] = set()

    def take(match: re.Match[str]) -> str:
        kind = match.lastgroup
        flags.add(kind)
        if kind == "term":
            return match[0]
        if kind == "span":
            lengths.extend(_length(n, match["unit"]) for n in (match["other"], match["count"]) if n)
        elif kind == "run":
            first, last = _month(match["m5"]), _month(match["m6"])
            lengths.append(Length((last - first) % 12 + 1))
            days.append(Day(_year(match["y10"]), last, 0))
        elif kind in ("iso", "slashed", "dmy", "mdy", "my"):
            days.append(_day(match))
        elif kind in ("code", "nth", "under"):
            months, quarter = _part(match)
            quarters.append(quarter)
            lengths.append(Length(months))
        elif kind in ("quarter", "half", "annual"):
            lengths.append(Length({"quarter": 3, "half": 6, "annual": 12}[kind]))
        if year := match["year"] or match["y6"] or match["y7"] or match["y8"] or match["y9"]:
            years.append(_year(year))
        return "\0"

    rest = PERIOD_WORDS.sub(take, text)
    # "Quarter" and "13 weeks" over one column are one length, said twice.
    by_months = {
        length.months: max(o for o in lengths if o.months == length.months)
        for length in lengths[:9]
    }
    if "transition" in flags and not by_months:
        by_months[0] = TRANSITION
    if quarters and "to_date" in flags:
        by_months.pop(3, None)
    return When(
        tuple(by_months.values()),
        tuple(dict.fromkeys(days)),
        tuple(dict.fromkeys(years)),
        tuple(dict.fromkeys(quarters)),
        to_date="to_date" in flags,
        fiscal="fiscal" in flags,
        instant="instant" in flags or "year_end" in flags,
        rest=_tidy(rest),
    )


def split_periods(line: str) -> list[str]:
    """A line of headings with only spaces between them, cut where each period begins."""
    tokens = list(PERIOD_WORDS.finditer(line)) if len(line) < 250 else []
    if not tokens or not re.fullmatch(_BETWEEN, PERIOD_WORDS.sub("", line[tokens[0].start() :])):
        return []
    starts = [
        token.start()
        for token in tokens
        if _ROLES.get(token.lastgroup) == _ROLES.get(tokens[0].lastgroup)
    ]
    starts += [word.start() for word in _CHANGE_HEADING.finditer(line, starts[0])]
    cuts = [0, *sorted(starts), len(line)]
    cells = [text for start, end in pairwise(cuts) if (text := line[start:end].strip())]
    return cells if len(starts) > 1 and "," not in line[: starts[0]][-2:] else []


def _tidy(text: str) -> str:
    if "\0" in text or _LOOSE_HINT.search(text):
        text = re.sub(r"\([\s,;]*\)", "", _LOOSE.sub(" ", text))
    text = " ".join(_UNIT_ONLY.sub("", text).split()).strip(" ,;:-–—/")
    return "" if _ONLY_LINKS.fullmatch(text) else text


def _length(count: str, unit: str) -> Length:
    count = re.sub(r"-? (?:and|or) $", "", count, flags=re.I)
    number = int(read_number(count) or 0)
    number *= 3 if unit[0] in "qQ" else 1
    return Length(round(number * 7 / MONTH_DAYS), number) if unit[0] in "wW" else Length(number)


def _year(digits: str | None) -> int:
    return full_year(digits) if digits else 0


def _month(name: str) -> int:
    return MONTHS.get(name[:3].casefold(), 0)


def _day(match: re.Match[str]) -> Day:
    if match["iso"]:
        return Day(*map(int, match["iso"].split("-")))
    if match["slashed"]:
        first, second, year = match["slashed"].split("/")
        month, day = (second, first) if int(first) > 12 else (first, second)
        return Day(_year(year), int(month), int(day))
    return Day(
        _year(match["y1"] or match["y2"] or match["y3"] or match["y4"] or match["y5"]),
        _month(match["m1"] or match["m2"] or match["m4"]),
        int(match["d1"] or match["d2"] or 0),
    )


def _part(match: re.Match[str]) -> tuple[int, int]:
    """The months in a part of the year, and the quarter that it ends with."""
    if match["under"]:
        return 3, ORDINALS.get(match["which"].casefold(), 0)
    if match["nth"]:
        number = ORDINALS.get(match["ordinal"].casefold(), 0)
        return (6, 2 * number) if match["of"].lower() == "half" else (3, number)
    code = match["part"].lower()
    number = int(code.strip("fqhm "))
    if "m" in code:
        return number, number // 3
    return (6, 2 * number) if "h" in code else (3, number)
