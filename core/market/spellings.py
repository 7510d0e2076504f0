"""Dates and prices as exports spell them. A column is read as a whole, to settle what one cell
cannot: whether 01/02 is in January, and whether 1.234 is more than a thousand."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from core.clock import now
from core.errors import BadInput
from core.text.decode import without_accents
from core.text.months import MONTHS
from core.text.units import SYMBOLS

# How months begin in other European languages, where that is not as in English.
_OTHER_MONTHS = {
    "ene": 1, "gen": 1, "fev": 2, "mrz": 3, "maer": 3, "mrt": 3, "avr": 4, "abr": 4, "mai": 5,
    "mag": 5, "mei": 5, "juin": 6, "giu": 6, "juil": 7, "lug": 7, "aou": 8, "ago": 8, "set": 9,
    "okt": 10, "ott": 10, "out": 10, "dez": 12, "dic": 12,
}  # fmt: skip
_MONTHS = {name: str(number) for name, number in (MONTHS | _OTHER_MONTHS).items()}
_BESIDE_THE_DATE = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+|(?<=\d)(?:st|nd|rd|th)\b|\b(?:de|of)\b"
    r"|(?:t|\s+|,\s*)(?:at\s+)?\d{1,2}:\d\d.*$"
)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_NOTHING = re.compile(r"[-–—.?]*|null|none|nil|nan|#?n[/.]?a\.?(?: n/a)?|nd|#[a-z/0]+[!?]", re.I)
_CURRENCY = re.compile(rf"^(?:[A-Z]{{0,2}}[{SYMBOLS}]|[A-Z]{{3}})|(?:[{SYMBOLS}p]|[A-Z]{{3}}|GBp)$")
_WITH_POINT = re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)")
_DECIMALS = re.compile(rf"[-+{SYMBOLS}]?\d+([.,])(?:\d\d?|\d{{4,}})[%KMB]?")
_EXPONENT = re.compile(r"(?<=\d)[eE][+-]?\d{1,2}$")
_SWAP = str.maketrans(",.", ".,")


def _date(text: str, *, day_first: bool) -> date | None:
    """None if it is no date. `day_first` counts only where the month is a number."""
    text = _BESIDE_THE_DATE.sub("", without_accents(text).lower().strip())
    if number := re.fullmatch(r"(\d{5}|\d{9,10}|\d{12,13})(?:[.,]\d+)?", text):
        return _from_count(number[1])
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"^(\d{4})(\d\d)(\d\d)([.,]\d+)?$", r"\1 \2 \3", text))
    if len(parts) != 3 or sum(map(str.isalpha, parts)) > 1 or parts[2].isalpha():
        return None
    order = "%d %m" if parts[1].isalpha() or (day_first and parts[0].isdecimal()) else "%m %d"
    numbers = " ".join(_MONTHS.get(part[:4]) or _MONTHS.get(part[:3], part) for part in parts)
    for layout in ("%Y %m %d", f"{order} %Y", f"{order} %y"):
        with suppress(ValueError):
            day = datetime.strptime(numbers, layout).date()
            is_too_late = "%y" in layout and day.year > now().year + 10
            return day.replace(year=day.year - 100) if is_too_late else day
    return None


def dates_in(text: str) -> list[date]:
    """Each date that it could be, earliest first: two for 01/02/2024, and none for a word."""
    return sorted({day for order in (True, False) if (day := _date(text, day_first=order))})


def read_dates(cells: Sequence[str]) -> list[date | None]:
    """A column's dates, in the order of day and month that fits most cells. None for the rest."""
    month_first = [_date(cell, day_first=False) for cell in cells]
    if all(re.match(r"\d{4}", cell) for cell in cells):
        return month_first
    day_first = [_date(cell, day_first=True) for cell in cells]
    if month_first.count(None) != day_first.count(None) or month_first == day_first:
        return min(month_first, day_first, key=lambda dates: dates.count(None))
    cell = next(c for c, a, b in zip(cells, month_first, day_first, strict=True) if a != b)
    raise BadInput(
        f"The date “{cell[:40]}” could have the day or the month first, and no other row settles "
        "it. Write the dates like 2024-01-31."
    )


def is_missing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def decimal_mark(sample: Sequence[str], separator: str) -> str | None:
    """What a sample of the whole file suggests, for a column that cannot settle it alone."""
    marks = {found[1] for cell in sample if (found := _DECIMALS.fullmatch(cell))}
    if len(marks) == 1:
        return marks.pop()
    # Semicolons separate cells where the comma is taken for decimals.
    return "," if separator == ";" and any(re.search(r"\d,\d", cell) for cell in sample) else None


def read_numbers(cells: Sequence[str], likely_mark: str | None) -> list[float | None]:
    """A column's numbers, with the decimal mark that most cells allow. None for the rest."""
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


def _from_count(digits: str) -> date:
    """A spreadsheet's count of days, or a Unix time in seconds or milliseconds."""
    if len(digits) == 5:
        return _SPREADSHEET_EPOCH + timedelta(days=int(digits))
    return datetime.fromtimestamp(int(digits) // (1000 if len(digits) > 10 else 1), UTC).date()
