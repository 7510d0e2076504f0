"""Dates and prices as exports spell them. A column is read as a whole, to settle what one cell
cannot: whether 01/02 is in January, and whether 1.234 is more than a thousand."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, timedelta

from core.clock import now
from core.errors import BadInput

_MONTH_NAMES = (
    "jan janv ene gen",
    "feb fev",
    "mar mrz maer mrt",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aou ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez dic",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_TIME = re.compile(r"(?:t|\s+|,\s*)(?:at\s+)?\d{1,2}:\d\d.*$")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_NOTHING = re.compile(r"[-–—.?]*|null|none|nil|nan|#?n[/.]?a\.?(?: n/a)?|nd|#[a-z/0]+[!?]", re.I)
_CURRENCY = re.compile(r"^(?:[A-Z]{0,2}[$€£¥₹]|[A-Z]{3})|(?:[$€£¥₹p]|[A-Z]{3}|GBp)$")
_WITH_POINT = re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)")
_DECIMALS = re.compile(r"[-+$€£]?\d+([.,])(?:\d\d?|\d{4,})[%KMB]?")
_EXPONENT = re.compile(r"(?<=\d)[eE][+-]?\d{1,2}$")
_SWAP = str.maketrans(",.", ".,")


def plain(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).strip()


def read_date(text: str, *, day_first: bool) -> date | None:
    text = _WEEKDAY.sub("", _TIME.sub("", plain(text)))
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:de|of)\b", "", text))
    try:
        if re.fullmatch(r"\d+(?:[.,]\d+)?", text):
            return _from_number(parts[0])
        if len(parts) != 3:
            return None
        if words := [part for part in parts if part.isalpha()]:
            parts.remove(words[0])
            month = _MONTHS.get(words[0][:4]) or _MONTHS.get(words[0][:3], 0)
            day, year = reversed(parts) if len(parts[0]) == 4 else parts
            return date(_year(year), month, int(day))
        if len(parts[0]) == 4:
            return date(*map(int, parts))
        first, second = int(parts[0]), int(parts[1])
        return date(_year(parts[2]), *((second, first) if day_first else (first, second)))
    except (ValueError, OverflowError):
        return None


def is_date(text: str) -> bool:
    return bool(read_date(text, day_first=True) or read_date(text, day_first=False))


def read_dates(cells: Sequence[str]) -> list[date | None]:
    """None for a cell that is no date in the order that the rest of the column uses."""
    month_first = [read_date(cell, day_first=False) for cell in cells]
    if all(re.match(r"\d{4}", cell) for cell in cells):
        return month_first
    day_first = [read_date(cell, day_first=True) for cell in cells]
    if month_first.count(None) != day_first.count(None) or month_first == day_first:
        return min(month_first, day_first, key=lambda dates: dates.count(None))
    cell = next(c for c, a, b in zip(cells, month_first, day_first, strict=True) if a != b)
    raise BadInput(
        f"The date “{cell[:40]}” could have the day or the month first, and no other row settles "
        "it. Write the dates like 2024-01-31."
    )


def is_missing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """What a sample of the whole file suggests, for a column that cannot settle it alone."""
    sample = list(cells)
    marks = {found[1] for cell in sample if (found := _DECIMALS.fullmatch(cell))}
    if len(marks) == 1:
        return marks.pop()
    # Semicolons separate cells where the comma is taken for decimals.
    return "," if separator == ";" and any(re.search(r"\d,\d", cell) for cell in sample) else None


def read_numbers(cells: Sequence[str], likely_mark: str | None) -> list[float | None]:
    """None for a cell that is no number with the decimal mark that the rest of the column uses."""
    bare = [_CURRENCY.sub("", re.sub(r"[\s'’]", "", cell)).replace("−", "-") for cell in cells]
    with_point = [_number(cell) for cell in bare]
    with_comma = [_number(cell.translate(_SWAP)) for cell in bare]
    if with_point.count(None) != with_comma.count(None) or with_point == with_comma:
        return min(with_point, with_comma, key=lambda numbers: numbers.count(None))
    # Whole numbers beside them tell: 1,002 next to 998 is a thousand, 12,125 next to 12 is twelve.
    whole = [number for number, same in zip(with_point, with_comma, strict=True) if number == same]
    if any(whole):
        return min(with_point, with_comma, key=_spread)
    cell = next(c for c, a, b in zip(cells, with_point, with_comma, strict=True) if a != b)
    if likely_mark == ",":
        return with_comma
    # Three decimals are common. Whole prices, all in the thousands with a point, are not.
    if likely_mark == "." or "." in cell:
        return with_point
    raise BadInput(
        f"The price “{cell[:40]}” could have a decimal comma or a thousands comma, and no other "
        "row settles it. Write the prices like 1234.50."
    )


def _spread(numbers: Sequence[float | None]) -> float:
    prices = [abs(number) for number in numbers if number]
    return max(prices) / min(prices)


def _number(text: str) -> float | None:
    return float(text.replace(",", "")) if _WITH_POINT.fullmatch(_EXPONENT.sub("", text)) else None


def _year(digits: str) -> int:
    if len(digits) == 2:
        year = 2000 + int(digits)
        return year if year <= now().year + 10 else year - 100
    return int(digits) if len(digits) == 4 else 0


def _from_number(digits: str) -> date | None:
    if len(digits) == 8:
        return date(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
    if len(digits) == 5:
        return _SPREADSHEET_EPOCH + timedelta(days=int(digits))
    if len(digits) in (9, 10, 12, 13):
        seconds = int(digits) // (1000 if len(digits) > 10 else 1)
        return datetime.fromtimestamp(seconds, UTC).date()
    return None
