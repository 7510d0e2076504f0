"""The periods that a question names: "FY22 through FY25", "last 4 quarters", "a year ago"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from core.formulas.periods import PERIOD, NamedPeriod, read_period
from core.text.months import MONTH, MONTHS, full_year
from core.text.numbers import CARDINAL, read_number

_QUARTER = r"(?:fiscal )?(?:quarter|qtr|q)"
_YEAR = r"(?:(?:full|fiscal|complete|completed)[ -])*(?:year|yr|fy)"
_LENGTH = rf"(?P<length>{_QUARTER}|{_YEAR})"
_COUNT = rf"(?P<count>[0-9]{{1,2}}|{CARDINAL}|few|several|couple(?: of)?)"
_LATEST = r"(?:last|latest|past|most recent(?:ly)?|recent)(?: reported)?"
_FEW = 4
_MODE = re.compile(
    r"(?i)(?:(?:by|per|every) |each (?!of)|trend|histor|over time|quarterly|annual|yearly|end of"
    r"|fye|(?:fiscal )?year[ -]end|(?:(?:full|fiscal)[ -])*(?:year|yr|fy)$|the q)"
)


@dataclass(frozen=True)
class When:
    """With nothing set, the latest period."""

    words: str = ""
    quarters: int | None = None
    """The length of each period."""
    step: int | None = None
    """The length that those periods are divided into, as by "last year by quarter"."""
    count: int = 1
    """How many of the latest."""
    back: int = 0
    """How many quarters earlier than the rest of it says. Negative if it is to come."""
    first: NamedPeriod | None = None
    last: NamedPeriod | None = None
    """With `first`, the ends of a run. A run with no `last` goes on to the latest."""
    month: int | None = None
    year: int | None = None
    """With `month`, when it ends."""
    function: str | None = None
    """`ytd` or `ttm`."""
    is_this_year: bool = False

    def in_year(self, year: int | None) -> "When":
        """With that year, if it is a part of one that it does not name."""
        if not self.first or self.first != self.last or self.first.year or self.back:
            return self
        period = replace(self.first, year=year)
        return replace(self, first=period, last=period)

    @property
    def is_relative(self) -> bool:
        """Whether it only steps from another period, as "a year ago" does."""
        return self == When(self.words, back=self.back) and self.back > 0


def _quarters(said: str | None) -> int:
    return 4 if re.search("(?i)y|annual", said or "") else 1


def _count(found: re.Match[str]) -> int:
    said = found["count"].lower()
    return 2 if said.startswith("couple") else int(read_number(said) or _FEW)


def _run(found: re.Match[str]) -> When:
    first, said = read_period(found["first"]), found["last"]
    last = read_period(f"FY{said}" if len(said) == 2 and said.isdecimal() else said)
    assert first and last
    return When(first=replace(first, year=first.year or last.year), last=last)


def _named(found: re.Match[str]) -> When:
    period = read_period(found["first"])
    return When(first=period, last=period)


def _quarter_of_a_year(found: re.Match[str]) -> When:
    year = found.groupdict().get("year")
    period = read_period(f"{found['first']} {year}" if year else found["first"])
    return When(first=period, last=period, back=0 if year else 4)


def _month(found: re.Match[str]) -> When:
    said = found["month"].lower().rstrip(".")
    length = re.search(
        r"(?i)\b(?:(three|3|six|6|nine|9|twelve|12) months|quarter|q|year)", found[0]
    )
    months = length and length[1] and read_number(length[1])
    return When(
        quarters=int(months) // 3 if months else _quarters(length[0]) if length else None,
        month=int(said) if said.isdecimal() else MONTHS[said],
        year=full_year(found["year"]) if found["year"] else None,
    )


_ENDED = rf"(?:(?:{_QUARTER}|{_YEAR}|\w+ months) (?:that )?(?:ended|ending|to) (?:on |in )?)?"
_PART = r"(?P<first>q[1-4]|[1-4]q|h[12]|[12]h|(?:first|second|third|fourth) (?:quarter|half))"
_FORMS: tuple[tuple[str, Callable[[re.Match[str]], When]], ...] = (
    (
        rf"ttm|ltm|(?:{_LATEST}|trailing|rolling) (?:twelve|12)[ -]?(?:months?|mos?|m)"
        r"|trailing(?: (?:four|4)[ -]?(?:quarters?|qtrs?|qs?)| year)?",
        lambda _: When(function="ttm"),
    ),
    (r"f?ytd|(?:fiscal )?year[ -]to[ -]date|so far this year", lambda _: When(function="ytd")),
    (rf"{_ENDED}(?P<year>20\d\d)-(?P<month>0[1-9]|1[0-2])-\d\d", _month),
    (rf"{_ENDED}(?P<month>0?[1-9]|1[0-2])/\d\d?(?:/(?P<year>(?:20)?\d\d))?", _month),
    (
        rf"{_ENDED}(?:\d\d? )?(?!may (?!\d|q))(?P<month>{MONTH})(?: \d\d?(?:st|nd|rd|th)?\b)?"
        rf"(?:,? ?['’]?(?P<year>20\d\d|(?<=['’])\d\d))?(?:[ -]{_QUARTER})?",
        _month,
    ),
    (rf"{_PART},? (?:of )?(?:last {_YEAR}|a year ago)", _quarter_of_a_year),
    (rf"last year['’]?s {_PART}", _quarter_of_a_year),
    (rf"(?=(?P<year>(?:fy ?|fiscal )(?:20)?\d\d|20\d\d))(?P=year)(?:['’]s)? {_PART}(?! ?(?:fy|\d))",
     _quarter_of_a_year),
    (rf"(?P<first>{PERIOD})(?: ?[-–] ?| (?:to|through|thru|until) )(?P<last>{PERIOD}|\d\d)", _run),
    (rf"between (?P<first>{PERIOD}) and (?P<last>{PERIOD})", _run),
    (rf"since (?P<first>{PERIOD})", lambda found: When(first=read_period(found["first"]))),
    (rf"(?:full[ -]year (?=f))?(?P<first>{PERIOD})(?: (?:full|fiscal) year(?![ -]end))?", _named),
    (
        rf"{_COUNT} {_LENGTH}s? (?:ago|earlier|before|back)",
        lambda found: When(back=_count(found) * _quarters(found["length"])),
    ),
    (
        rf"(?:each of the )?(?:(?:{_LATEST}|previous|prior) |(?=\w+ \w+(?: \w+)?s\b))"
        rf"{_COUNT}[ -]?{_LENGTH}s?",
        lambda found: When(quarters=_quarters(found["length"]), count=max(_count(found), 1)),
    ),
    (
        r"same (?:quarter|qtr|q|period|time) (?:of |in )?(?:last year|a year (?:ago|earlier))"
        r"|(?:year[ -]ago|prior[ -]year)(?: (?:quarter|qtr|q|period))|ly|py",
        lambda _: When(back=4),
    ),
    (
        rf"{_LENGTH} before last",
        lambda found: When(quarters=_quarters(found["length"]), back=_quarters(found["length"])),
    ),
    (
        rf"(?:prior|previous|preceding)[ -]{_LENGTH}",
        lambda found: When(back=_quarters(found["length"])),
    ),
    (
        rf"(?:a )?{_LENGTH}[ -](?:ago|earlier|before|prior)(?: that)?",
        lambda found: When(back=_quarters(found["length"])),
    ),
    (
        rf"(?:{_LATEST} )?(?:fiscal )?(?:year[ -]end|fye)|end of the year",
        lambda _: When(quarters=4),
    ),
    (
        rf"(?:{_LATEST} {_LENGTH}|(?:this|current|the) {_QUARTER}(?![ -]end)|mrq)",
        lambda found: When(quarters=_quarters(found["length"])),
    ),
    (
        rf"(?:next|coming|upcoming) {_LENGTH}",
        lambda found: When(quarters=_quarters(found["length"]), back=-_quarters(found["length"])),
    ),
    (rf"(?:this|current) {_YEAR}", lambda _: When(quarters=4, is_this_year=True)),
    (
        r"(?:by|each|every|per) (?P<length>quarter|year)",
        lambda found: When(quarters=_quarters(found["length"]), count=_FEW),
    ),
    (r"trend(?:ed|ing)?|history|over time|historical(?:ly)?", lambda _: When(count=_FEW)),
    (
        rf"(?P<length>quarterly|annual(?:ly)?|yearly|(?<=the ){_YEAR}|full[ -]year|fy)",
        lambda found: When(quarters=1 if "qu" in found[0].lower() else 4),
    ),
)  # fmt: skip
_SPELLINGS = (
    (r"(q[1-4]|[1-4]q|h[12]|[12]h) (?=[12][0-9]\b(?![%.,/][0-9]|%))", r"\1 FY"),
    (r"(?:first (?:6 months|(?:two|2) quarters)|(?:26|twenty-six)[ -]weeks?)\b(?! ended)", "H1"),
    (r"(?:first (?:9 months|(?:three|3) quarters)|(?:39|thirty-nine)[ -]weeks?)\b(?! ended)", "9M"),
    (rf"{_COUNT}[ -](year|quarter) (.*)\b(?:history|trend)", r"\3 last \1 \2s"),
)
_PATTERNS = [(re.compile(rf"(?i)(?<![\w$./])(?:{p})(?:['’]s)?(?![\w/])"), f) for p, f in _FORMS]


def split_periods(text: str) -> tuple[str, list[When]]:
    """The text with its periods blanked out, and those periods in order."""
    for spelling, usual in _SPELLINGS:
        text = re.sub(rf"(?i)\b{spelling}", usual, text)
    placed: list[tuple[int, When]] = []
    for pattern, read in _PATTERNS:
        for found in pattern.finditer(text):
            placed.append((found.start(), replace(read(found), words=found[0])))
            text = text[: found.start()] + " " * len(found[0]) + text[found.end() :]
    periods = [one for _, one in sorted(placed, key=lambda each: each[0])]
    return text, _with_shared_year(_with_length(periods))


def _with_length(periods: list[When]) -> list[When]:
    """Joins "quarterly", "by quarter" or "at year end" to the periods that it qualifies."""
    modes, rest = _modes_and_rest(periods)
    length = next((one.quarters for one in modes if one.quarters), None)
    if not rest:
        return [replace(one, quarters=length) for one in _longest(modes)]
    return [_in_lengths_of(one, length) if length else one for one in rest]


def _modes_and_rest(periods: list[When]) -> tuple[list[When], list[When]]:
    modes = [one for one in periods if _MODE.match(one.words)]
    return modes, [one for one in periods if one not in modes]


def _longest(periods: list[When]) -> list[When]:
    return sorted(periods, key=lambda one: one.count)[-1:]


def _in_lengths_of(when: When, length: int) -> When:
    if any([when.is_relative, when.function]):
        return when
    if when.quarters == 4 and length == 1 and not (when.first or when.month):
        return replace(when, step=1)
    is_divided = when.first and when.first.quarters > length
    return (
        replace(when, quarters=length) if is_divided or not (when.first or when.quarters) else when
    )


def _with_shared_year(periods: list[When]) -> list[When]:
    """In "Q1 and Q2 2024", and in "Q2, in 2024", the year is every part's."""
    dated = [one for one in periods if one.first and one.first.year]
    if len(dated) != 1 or not (its := dated[0].first):
        return periods
    # In "Q2 vs Q2 2024" the first is this year's.
    is_its_own = replace(its, year=None) in [one.first for one in periods]
    shared = [one.in_year(its.year) for one in periods]
    if any([is_its_own, shared == periods]):
        return periods
    return _without(shared, dated[0]) if its.quarters == 4 else shared


def _without(periods: list[When], one: When) -> list[When]:
    return [each for each in periods if each != one]
