"""What the headings of an outlook's table say of each of its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from core.filings.words.when import PERIOD_WORDS, When, read_when
from core.guidance.reading.periods import NOT_GUIDED, Horizon
from core.text.months import MONTH

T = TypeVar("T")

_AGE = re.compile(
    r"(?i)\b(?:(?P<prior>prior(?![ -]year)|previous(?:ly)?|original|initial|old|former)|"
    r"(?P<current>updated?|current|revised|new|latest|now)|"
    r"(?P<actual>actuals?|results?|prior[ -]year|last year))\b"
)
_BASIS = re.compile(
    r"(?i)\b(?:(?P<adjusted>non[-‑– ]?gaap|(?:as )?adjusted)|(?P<gaap>gaap|(?:as )?reported)|"
    r"(?P<organic>organic)|(?P<core>core)|(?P<constant_currency>constant[ -]currency)|"
    r"(?P<other>adjustments?))(?![a-z])"
)
_END = re.compile(
    r"(?i)\b(?:(?P<low>low|min(?:imum)?)|(?P<high>high|max(?:imum)?)|(?P<mid>mid\S*))\b"
)
_ISSUED = re.compile(
    rf"(?i)(?:as of|issued(?: on)?|provided(?: on)?) (?:{MONTH} \d\d?,?(?: \d{{4}})?|"
    rf"\d\d?/\d\d?/\d+)|"
    rf"\(?\b{MONTH}(?: \d\d?,?)?(?: \d{{4}})?(?=\)| guidance| outlook)"
)
_ESTIMATE = re.compile(r"(?<=\d\d)[EFA]\b")
_GROWTH = re.compile(r"(?i)growth|change|\by ?[/o] ?y\b|year[ -]over[ -]year|increase")


class Column(NamedTuple):
    period: str | None
    age: str
    """`prior`, `current` or `actual`."""
    basis: str
    end: str
    """`low`, `mid` or `high`, where a range takes several columns."""


@dataclass(frozen=True, slots=True)
class Headings:
    """Each kind of heading, from left to right. A heading may stand over several columns."""

    periods: Sequence[str | None] = ()
    ages: Sequence[str] = ()
    bases: Sequence[str] = ()
    ends: Sequence[str] = ()
    has_growth: bool = False

    @property
    def width(self) -> int:
        return max(1, *map(len, (self.periods, self.ages, self.bases, self.ends)))

    def columns(self, count: int) -> list[Column] | None:
        """None unless a row of so many cells fills the columns exactly."""
        kinds = (self.periods, self.ages, self.bases, self.ends)
        if count != self.width or any(kind and count % len(kind) for kind in kinds):
            return None
        columns = [
            Column(
                _over(self.periods, at, count, None),
                _over(self.ages, at, count, "current"),
                _over(self.bases, at, count, ""),
                _over(self.ends, at, count, ""),
            )
            for at in range(count)
        ]
        # Two Lows that nothing tells apart stand under headings that were not understood.
        ends = [each for each in columns if each.end and each.period != NOT_GUIDED]
        return columns if len(set(ends)) == len(ends) else None


def read_headings(lines: Sequence[str], horizon: Horizon) -> Headings:
    text = " ".join(lines)
    undated = [_ESTIMATE.sub("", _ISSUED.sub(" ", line)) for line in lines]
    periods = _periods(undated, horizon)
    ages = _ages(lines, horizon)
    if NOT_GUIDED in periods and "actual" in ages:
        # The result's column has a period of its own, which says all that its word does.
        guides = [age for age in ages if age != "actual"]
        if len(guides) > 1 and len(periods) == 2:
            ahead = next((each for each in periods if each != NOT_GUIDED), NOT_GUIDED)
            periods = [ahead]
        elif len(guides) < 2:
            ages = []
    bases = _widest(_BASIS, [line for line in lines if "econcil" not in line.lower()])
    return Headings(periods, ages, bases, _widest(_END, lines), bool(_GROWTH.search(text)))


def names_columns(line: str) -> bool:
    return any(pattern.search(line) for pattern in (_AGE, _END, _ESTIMATE, PERIOD_WORDS)) or (
        len(_BASIS.findall(line)) > 1
    )


def _over(headings: Sequence[T], at: int, count: int, default: T) -> T:
    return headings[at * len(headings) // count] if headings else default


def _widest(pattern: re.Pattern[str], lines: Sequence[str]) -> list[str]:
    """The headings of the line that has most. Lines of one each may be the cells of one line."""
    found = [
        [(match.lastgroup or "").replace("_", " ") for match in pattern.finditer(line)]
        for line in lines
    ]
    widest = max(reversed(found), key=len, default=[])
    return widest if len(widest) > 1 else list(dict.fromkeys(each for one in found for each in one))


def _ages(lines: Sequence[str], horizon: Horizon) -> list[str]:
    ages = _widest(_AGE, lines)
    issued = [read_when(found).days for found in _ISSUED.findall(" ".join(lines))]
    days = [horizon.issued(each[0]) for each in issued if each]
    if len(ages) < 2 and len(set(days)) > 1 and all(year for year, *_ in days):
        return ["current" if day == max(days) else "prior" for day in days]
    if len(ages) == 1 and ages != ["current"]:
        # "Prior Guidance | Guidance": the other column has no word of its own.
        nouns = re.findall(
            rf"(?i)({_AGE.pattern[4:]}) ?(?:guidance|outlook)?|guidance|outlook", lines[-1]
        )
        if len(nouns) > 1:
            return [ages[0] if noun[0] else "current" for noun in nouns]
    return ages


def _periods(lines: Sequence[str], horizon: Horizon) -> list[str | None]:
    """Lengths may stand on one line and dates on the next."""
    rows = [whens for line in lines if (whens := _whens(line))]
    if not rows:
        return []
    whens = max(reversed(rows), key=len)
    for row in reversed(rows):
        if len(whens) % len(row) == 0:
            whens = [when.within(_over(row, at, len(whens), when)) for at, when in enumerate(whens)]
    return [horizon.period(when) or NOT_GUIDED for when in whens]


def _whens(line: str) -> list[When]:
    """A period ends where a second length or a second year begins."""
    phrases: list[str] = []
    for token in PERIOD_WORDS.finditer(line):
        new, last = read_when(token[0]), read_when(phrases[-1]) if phrases else None
        is_year = last and last.has_year and (new.has_year or new.fiscal)
        if (
            last is None
            or is_year
            or (new.has_length and last.has_length)
            or (new.days and last.days)
        ):
            phrases.append(token[0])
        else:
            phrases[-1] += f" {token[0]}"
    return [read_when(phrase) for phrase in phrases]
