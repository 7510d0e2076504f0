"""A price file, as brokers and Yahoo export it."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from core.errors import BadInput
from core.market.assumptions import HIGHEST_PRICE
from core.market.price_scale import split_adjusted
from core.market.price_table import PriceRow, price_table
from core.market.price_title import check_title
from core.market.prices import FILE, Prices, listed, with_one_unit
from core.market.spellings import is_date, is_missing, read_dates, read_numbers

# Yahoo's history page puts these between the prices.
_EVENT = re.compile(r"dividend|split", re.I)
_RATIO = re.compile(r"(\d{1,6}(?:[.,]\d+)?)(?: ?(?:[:/]|-?for-?) ?([1-9]\d{0,5}))?")
_LIKE_A_DATE = re.compile(r"\W*\d+\W+\w+\W+\d+\W*")


def read_prices(data: bytes, ticker: str, as_of: date | None = None) -> Prices:
    """One ticker's daily closes. Rows after `as_of` are dropped before they are looked at."""
    table = price_table(data, ticker)
    notes = check_title(table.title, ticker)
    dated = _dated([row for row in table.rows if not _EVENT.search(row.close)])
    if as_of and (first := min(day for day, _ in dated)) > as_of:
        raise BadInput(f"The prices start on {first}, after {as_of}. Choose a later date.")
    dated = [(day, row) for day, row in dated if not as_of or day <= as_of]
    closes = _column(dated, [row.close for _, row in dated], table.mark)
    if not closes:
        raise BadInput(f"The price file has no price of {ticker}. Check the ticker and the file.")
    days = _trading_days(closes)
    adjusted = _column(dated, [row.adjusted for _, row in dated], table.mark)
    # Blanks before the first price are only the time before a listing.
    blank = sorted({day for day, _ in dated if day not in closes and day > days[0]})
    splits = _splits(dated)
    prices = Prices(
        ticker=ticker,
        source=FILE,
        dates=tuple(days),
        closes=split_adjusted(days, [closes[day] for day in days], splits or {}),
        adjusted=split_adjusted(days, [adjusted[day] for day in days], splits or {})
        if adjusted.keys() >= set(days)
        else None,
        lists_splits=splits is not None,
        notes=(*notes, f"Skipped for want of a price: {listed(blank)}.") if blank else notes,
    )
    return with_one_unit(prices)


def _dated(rows: Sequence[PriceRow]) -> list[tuple[date, PriceRow]]:
    """Without footers and totals. A row among the prices must have a date."""
    days = read_dates([row.date for row in rows])
    dated = [(day, row) for day, row in zip(days, rows, strict=True) if day]
    for day, row in zip(days, rows, strict=True):
        inside = not dated or dated[0][1].line < row.line < dated[-1][1].line
        if not day and row.close and (inside or _LIKE_A_DATE.fullmatch(row.date)):
            fault = "has day and month in another order than the other rows"
            raise BadInput(
                f"Line {row.line} of the price file: “{row.date[:40]}” "
                f"{fault if is_date(row.date) else 'is not a date'}. Write it like 2024-01-31."
            )
    if not dated:
        raise BadInput("The price file has a header but no prices. Export it again.")
    return dated


def _column(
    dated: Sequence[tuple[date, PriceRow]], cells: Sequence[str], mark: str | None
) -> dict[date, float]:
    prices: dict[date, float] = {}
    numbers = read_numbers(cells, mark)
    for (day, row), cell, price in zip(dated, cells, numbers, strict=True):
        where = f"Line {row.line} of the price file"
        if row.overlong:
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


def _splits(dated: Sequence[tuple[date, PriceRow]]) -> dict[date, float] | None:
    """Each split's ratio. None unless a column lists them, each on its own day."""
    splits = {}
    for day, row in dated:
        if row.split is None or not (is_missing(row.split) or _RATIO.fullmatch(row.split)):
            return None
        if found := _RATIO.fullmatch(row.split):
            splits[day] = float(found[1].replace(",", ".")) / float(found[2] or 1)
    splits = {day: ratio for day, ratio in splits.items() if ratio not in (0, 1)}
    # A factor that is carried from day to day is a running total, not a list.
    return None if any(day + timedelta(days=1) in splits for day in splits) else splits


def _trading_days(closes: dict[date, float]) -> list[date]:
    """Without weekends that only repeat Friday, which would water the volatility down."""
    days = sorted(closes)
    weekends = [place for place, day in enumerate(days) if place and day.weekday() > 4]
    if all(closes[days[place]] == closes[days[place - 1]] for place in weekends):
        return [day for place, day in enumerate(days) if not place or day.weekday() < 5]
    return days
