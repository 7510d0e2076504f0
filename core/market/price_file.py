"""A price file, as brokers and Yahoo export it."""

import math
import re
from bisect import bisect_left
from datetime import date, timedelta
from itertools import pairwise

from core.errors import BadInput
from core.market.assumptions import HIGHEST_PRICE
from core.market.price_table import Column, PriceTable, some_of
from core.market.prices import FILE, Prices, listed, with_one_unit
from core.market.spellings import dates_in, is_missing, read_dates, read_numbers

_CLOSE = r"close(?:last|price)?|closing(?:price)?|schluss(?:kurs)?|cloture|cierre|chiusura"
_ADJUSTED = r"adj(?:usted)?clos(?:e|ing)(?:price)?|closeadj(?:usted)?"
# The last choice: a broker's "Price" beside a "Close" is something else.
_LAST = r"(?:px)?last(?:price|close)?|price|kurs|dernier|ultimo|zuletzt|nav"
_SPLIT = r"(?:stock)?splits?(?:ratio|factor|coefficient)?"
# Yahoo's history page puts these between the prices.
_EVENT = re.compile(r"dividend|split", re.I)
_RATIO = re.compile(r"(\d{1,6}(?:[.,]\d+)?)(?: ?(?:[:/]|-?for-?) ?([1-9]\d{0,5}))?")
_LIKE_A_DATE = re.compile(r"\W*\d+\W+\w+\W+\d+\W*")
_PRICE_ROW = re.compile(rb".{0,30}\d\W+(?:\w+\W+)?\d+\W+\d[^a-z]*")
_GLANCE = 4000

Days = dict[int, date]
"""By line of the file."""
Series = dict[date, float]


def is_a_price_file(data: bytes) -> bool:
    """Whether a sheet, which might be one of theses, has a date and then a number in most rows."""
    rows = data[:_GLANCE].replace(b"\0", b"").splitlines()
    return sum(bool(_PRICE_ROW.fullmatch(row)) for row in rows) * 2 > len(rows)


def read_prices(data: bytes, ticker: str, as_of: date | None = None) -> Prices:
    """One ticker's daily closes. Rows after `as_of` are dropped before they are looked at."""
    table = PriceTable(data, ticker)
    if not (column := table.column(_CLOSE) or table.column(_ADJUSTED) or table.column(_LAST)):
        raise BadInput(
            f"The price file has no column named Close or {ticker}. Its columns are "
            f"{some_of(table.header)}. Check the ticker, or rename one."
        )
    lines = _days(table.dates, column, as_of or date.max)
    if not (closes := _series(table, column, lines)):
        raise BadInput(f"The price file has no price of {ticker}. Check the ticker and the file.")
    adjusted = _series(table, table.column(_ADJUSTED), lines)
    days, splits = _trading_days(closes), _splits(table.column(_SPLIT), lines)
    # Blanks before the first price are only the time before a listing.
    blank = sorted({day for day in lines.values() if day not in closes and day > days[0]})
    skipped = [f"Skipped for want of a price: {listed(blank)}."] if blank else []
    prices = Prices(
        ticker=ticker,
        source=FILE,
        dates=tuple(days),
        closes=_split_adjusted(closes, days, splits),
        adjusted=_split_adjusted(adjusted, days, splits) if adjusted.keys() >= set(days) else None,
        lists_splits=splits is not None,
        splits=tuple(_new_for_old(closes, days, splits or {}).items()),
        only_adjusted=not table.column(_CLOSE) and bool(adjusted),
        notes=(*table.notes, *skipped),
    )
    return with_one_unit(prices)


def _days(dates: Column, closes: Column, as_of: date) -> Days:
    """Up to `as_of`, without footers and totals. A row among the prices must have a date."""
    dates = {line: cell for line, cell in dates.items() if not _EVENT.search(closes[line])}
    read = zip(dates, read_dates([*dates.values()]), strict=True)
    days = {line: day for line, day in read if day}
    among = range(min(days), max(days)) if days else dates
    for line, cell in dates.items():
        if line not in days and closes[line] and (line in among or _LIKE_A_DATE.fullmatch(cell)):
            fault = "has day and month in another order than the other rows"
            raise BadInput(
                f"Line {line} of the price file: “{cell[:40]}” "
                f"{fault if dates_in(cell) else 'is not a date'}. Write it like 2024-01-31."
            )
    if not days:
        raise BadInput("The price file has a header but no prices. Export it again.")
    if (first := min(days.values())) > as_of:
        raise BadInput(f"The prices start on {first}, after {as_of}. Choose a later date.")
    return {line: day for line, day in days.items() if day <= as_of}


def _series(table: PriceTable, column: Column, lines: Days) -> Series:
    """The column's price on each day that has one."""
    prices: Series = {}
    cells = [column.get(line, "") for line in lines]
    for line, cell, price in zip(lines, cells, read_numbers(cells, table.mark), strict=True):
        where, day = f"Line {line} of the price file", lines[line]
        if any(table.rows[line][len(table.header) :]):
            raise BadInput(
                f"{where} has more cells than the header. If its numbers contain commas, "
                "put them in quotes."
            )
        # Some exports write 0 for a day without trades.
        if is_missing(cell) or price == 0:
            continue
        if price is None or not 1e-12 < price < HIGHEST_PRICE:
            raise BadInput(f"{where}: “{cell[:40]}” is not a price. Correct it, or delete the row.")
        if prices.setdefault(day, price) != price:
            raise BadInput(
                f"{where} gives a second price for {day}: {price:g} after {prices[day]:g}. "
                "Keep one close a day."
            )
    return prices


def _trading_days(closes: Series) -> list[date]:
    """Without weekends that only repeat Friday, which would water the volatility down."""
    days = sorted(closes)
    weekends = {day: before for before, day in pairwise(days) if day.weekday() > 4}
    are_filled_in = all(closes[day] == closes[before] for day, before in weekends.items())
    return [day for day in days if not (are_filled_in and day in weekends)]


def _splits(column: Column, lines: Days) -> Series | None:
    """Each split's ratio. None unless the column lists them, each on its own day."""
    splits = {}
    for line, day in lines.items():
        if found := _RATIO.fullmatch(column.get(line, "")):
            splits[day] = float(found[1].replace(",", ".")) / float(found[2] or 1)
        elif not column or not is_missing(column[line]):
            return None
    splits = {day: ratio for day, ratio in splits.items() if ratio not in (0, 1)}
    # A factor that is carried from day to day is a running total, not a list.
    return None if any(day + timedelta(days=1) in splits for day in splits) else splits


def _split_adjusted(prices: Series, days: list[date], splits: Series | None) -> tuple[float, ...]:
    """In today's shares. A split that the prices already allow for changes nothing."""
    adjusted = [prices[day] for day in days]
    for day, ratio in (splits or {}).items():
        place, factor = bisect_left(days, day), _shown(prices, days, day, ratio)
        adjusted[:place] = [close * factor for close in adjusted[:place]]
    return tuple(adjusted)


def _shown(prices: Series, days: list[date], day: date, ratio: float) -> float:
    """What a split multiplied the price by. It is 1 if the prices already allow for it."""
    if not 0 < (place := bisect_left(days, day)) < len(days):
        return 1
    move = math.log(prices[days[place]] / prices[days[place - 1]])
    # Vendors write a split of two for one as 2, or as 0.5.
    return min((1, ratio, 1 / ratio), key=lambda one: abs(move - math.log(one)))


def _new_for_old(prices: Series, days: list[date], splits: Series) -> Series:
    shown = {day: _shown(prices, days, day, ratio) for day, ratio in splits.items()}
    return {day: splits[day] if factor == 1 else 1 / factor for day, factor in shown.items()}
