"""The numbers in a text, compared by value: "$27.4 billion" is "27,423" in a table of millions.

Signs are not compared, since prose carries them in words ("fell 7%") and tables in parentheses.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from core.text.decode import squash
from core.text.months import FISCAL_YEAR, MONTH, full_year
from core.text.numbers import NUMBER_IN_WORDS, SCALE, SCALE_WORD, SCALES, any_of, read_number
from core.text.units import SIGN, SYMBOLS


class Kind(Enum):
    PLAIN = auto()
    MONEY = auto()
    PERCENT = auto()
    """Percentage points and basis points too."""
    MULTIPLE = auto()
    DATE = auto()
    """A year, or a day of the month."""


@dataclass(frozen=True, slots=True)
class Number:
    written: str
    digits: Decimal
    """Before its scale: 27.4 in "$27.4 billion"."""
    kind: Kind = Kind.PLAIN
    scale: int = 0
    """A power of ten: 9 for billions, −2 for basis points."""

    @property
    def value(self) -> Decimal:
        return self.digits.scaleb(self.scale)

    @property
    def tolerance(self) -> Decimal:
        """Half of the last place written. A bare count or a date is exact."""
        place = int(self.digits.as_tuple().exponent)
        if self.kind is Kind.DATE or (self.kind is Kind.PLAIN and place == self.scale == 0):
            return Decimal(0)
        return Decimal("0.5").scaleb(place + self.scale)


# Words that state a figure without a numeral.
_IDIOMS = {
    r"doubl(?:e[ds]?|ing)(?![\s-]+(?:digit|down|count|tax))|twice": ("2", Kind.MULTIPLE),
    r"tripl(?:e[ds]?|ing)(?![\s-]+(?:digit|net))": ("3", Kind.MULTIPLE),
    r"quadrupl(?:e[ds]?|ing)": ("4", Kind.MULTIPLE),
    r"halved|(?:by|in) half|(?<!first\s)(?<!second\s)(?<!back\s)(?:one[\s-])?half(?= of)": (
        "50",
        Kind.PERCENT,
    ),
    r"(?:a|one)[\s-]third(?= of)|by a third": ("33", Kind.PERCENT),
    r"two[\s-]thirds": ("67", Kind.PERCENT),
}

# A letter is a scale only straight after the digits: "5m", but not "5 m".
_LONG_SCALE = any_of(spelling for spelling in SCALES if len(spelling) > 1)
_NUMBER = re.compile(
    rf"""
    (?P<name>\b(?:10-?[KQ]|[68]-K|[24]0-F)s?\b)
    | \b(?P<iso>\d{{4}}-\d\d-\d\d)\b
    | {FISCAL_YEAR}\b
    | \b(?=(?-i:[A-Z])){MONTH}\s(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![.,]\d|\s?%)
    | \b(?P<idiom>(?-x:{"|".join(_IDIOMS)}))\b
    | (?:(?P<currency>[{SYMBOLS}]|\b{SIGN})\s*\(?\s*|(?<![^\W_])(?<!\d[.,]))
      (?:
        (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)])\.\d+)
        | (?P<words>(?:half\s)?an?(?=\s{SCALE_WORD})|{NUMBER_IN_WORDS})(?:\b|(?=fold))
      )
      (?:(?:\s*\))?[\s-]*(?P<scale>{_LONG_SCALE})s?\b | (?P<letter>{SCALE})\b)?
      (?:(?:\s*\))?[\s-]*(?:
        (?P<basis>bps?\b|basis[\s-]points?\b)
        | (?P<percent>%|percentage[\s-]points?\b|per\s?cent\b|pct\b|points?\b|p?pts?\b|pp\b)
        | (?P<cents>cents?\b|¢)
        | (?P<money>dollars?\b|euros?\b)
        | (?P<multiple>[x×](?![\w])|times\b|fold\b)
      ))?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_RANGE = re.compile(r"\s*(?:[-–—]|to|and|or)\s*", re.IGNORECASE)
_TABLE_SCALE = re.compile(
    rf"(?<![\d.]\s)(?<!\d)\b({SCALE_WORD})s\b|\bin\s({SCALE_WORD})\b"
    rf"|[{SYMBOLS}]\s?({SCALE})\b|(?<![\d,])(000)'?s?\b",
    re.IGNORECASE,
)
_PERCENT_HEADING = re.compile(r"(?:^|[^\d\s)]|\b(?:19|20)\d\d)\s*(?:%|\bpercent)", re.IGNORECASE)


def numbers_in(text: str) -> list[Number]:
    """Each number as it is written. The digits in a name (Q3, 10-K) are not numbers."""
    text = _plain(text)
    found: list[Number] = []
    end = 0
    for match in _NUMBER.finditer(text):
        for number in _read(match):
            if found and _RANGE.fullmatch(text, end, match.start()):
                found[-1] = _in_range(found[-1], number)
            found.append(number)
            end = match.end()
    return found


def unsourced_numbers(
    text: str, sources: Iterable[str], calculated: Iterable[Number] = ()
) -> list[str]:
    """The numbers in `text`, as written, that no source states, even after rounding.

    Give a table row together with its headings, as one source, so that its scale is known.
    """
    known = [*stated_in(sources), *calculated]
    missing = (n for n in numbers_in(text) if not any(states(source, n) for source in known))
    return list(dict.fromkeys(number.written for number in missing))


def stated_in(sources: Iterable[str]) -> list[Number]:
    return [number for source in sources for number in _readings(_plain(source))]


def states(source: Number, number: Number) -> bool:
    """Whether `number` is `source`, perhaps rounded."""
    if number.kind in (Kind.PLAIN, Kind.DATE) and not number.scale:
        # With no unit and no scale, it only repeats digits.
        return abs(source.digits - number.digits) <= number.tolerance or (
            source.value == number.value
        )
    # Tables print the currency on their first row only, and no sign for a ratio.
    alike = source.kind is number.kind or {source.kind, number.kind} in (
        {Kind.PLAIN, Kind.MONEY},
        {Kind.PLAIN, Kind.MULTIPLE},
    )
    return alike and abs(source.value - number.value) <= number.tolerance


def _readings(source: str) -> Iterator[Number]:
    """Every way to take each number: as printed, and in the unit that its table states."""
    scales = {
        3 if match[4] else SCALES[(match[1] or match[2] or match[3]).lower()]
        for match in _TABLE_SCALE.finditer(source)
    }
    percents = _PERCENT_HEADING.search(source) is not None
    for number in numbers_in(source):
        yield number
        if number.scale or number.kind not in (Kind.PLAIN, Kind.MONEY):
            continue
        yield from (replace(number, scale=scale) for scale in scales)
        if percents and number.kind is Kind.PLAIN and "," not in number.written:
            yield replace(number, kind=Kind.PERCENT)


def _in_range(low: Number, high: Number) -> Number:
    """In "$9 to $11 billion" and "10–12%", the first number takes the unit of the second."""
    bare = low.kind in (Kind.PLAIN, high.kind) and not low.scale and "," not in low.written
    # "40 and 27 basis points" share a unit, and "$900 to $1.1 billion" do not.
    is_alike = low.digits < 10 * high.digits or (high.kind, high.scale) == (Kind.PERCENT, -2)
    if not bare or high.kind is Kind.DATE or not is_alike:
        return low
    return replace(low, kind=high.kind, scale=high.scale)


def _read(match: re.Match[str]) -> list[Number]:
    written = match[0].strip()
    if match["name"]:
        return []
    if match["iso"]:
        return [Number(written, Decimal(part), Kind.DATE) for part in match["iso"].split("-")]
    if match["fiscal_year"]:
        return [Number(written, Decimal(full_year(match["fiscal_year"])), Kind.DATE)]
    if match["day"]:
        return [Number(written, Decimal(match["day"]), Kind.DATE)]
    if match["idiom"]:
        return [
            Number(written, Decimal(digits), kind)
            for pattern, (digits, kind) in _IDIOMS.items()
            if re.compile(pattern, re.IGNORECASE).match(match.string, match.start())
        ]
    if written.lower() == "one":  # Far more often a pronoun than a figure.
        return []
    digits = (
        Decimal(match["digits"].replace(",", "")) if match["digits"] else _spelt(match["words"])
    )
    scale = SCALES.get((match["scale"] or match["letter"] or "").lower(), 0)
    if match["basis"] or match["percent"]:
        return [Number(written, digits, Kind.PERCENT, -2 if match["basis"] else scale)]
    if match["cents"] or match["currency"] or match["money"]:
        return [Number(written, digits, Kind.MONEY, -2 if match["cents"] else scale)]
    if match["multiple"]:
        return [Number(written, digits, Kind.MULTIPLE, scale)]
    year = re.fullmatch(r"(?:19|20)\d\d", written)
    return [Number(written, digits, Kind.DATE if year else Kind.PLAIN, scale)]


def _spelt(words: str) -> Decimal:
    return Decimal("0.5") if words.lower().startswith("half") else read_number(words) or Decimal(0)


def _plain(text: str) -> str:
    """One spelling for wide digits and odd spaces, with nothing invisible inside a number."""
    return squash(unicodedata.normalize("NFKC", text))
