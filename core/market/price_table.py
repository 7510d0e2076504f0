"""Finding the dates and one ticker's closes in a delimited file."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import BadInput
from core.market.prices import listed
from core.market.spellings import decimal_mark, is_date
from core.text.decode import decode, squash, without_accents
from core.theses.ids import ticker_key

MAX_BYTES = 30 * 2**20
_SEPARATORS = ",;\t|"
_TITLE_LINES = 40
_SAMPLE = 50
_DATE = re.compile(
    r"(?:trade|trading|price|pricing|asof|exchange)?(?:dates?|day)(?:time)?(?:utc)?"
    r"|time(?:stamp)?|datum|fecha|data"
)
# In order of preference: a broker's "Price" beside a "Close" is something else.
_CLOSES = (
    re.compile(r"close(?:last|price)?|closing(?:price)?|schluss(?:kurs)?|cloture|cierre|chiusura"),
    re.compile(r"(?:px)?last(?:price|close)?|price|kurs|dernier|ultimo|zuletzt|nav"),
)
_ADJUSTED = re.compile(r"adj(?:usted)?clos(?:e|ing)(?:price)?|closeadj(?:usted)?")
_SPLIT = re.compile(r"(?:stock)?splits?(?:ratio|factor|coefficient)?")
_SYMBOL = re.compile(r"tickers?|symbols?|tickersymbol")
_WANTED = "It needs a header row with Date, and Close or the ticker."

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True, slots=True)
class PriceRow:
    line: int
    date: str
    close: str
    adjusted: str
    split: str | None
    """None if the file has no column of splits."""
    overlong: bool
    """It has more cells than the header, so they may have slipped."""


@dataclass(frozen=True, slots=True)
class PriceTable:
    rows: list[PriceRow]
    mark: str | None
    """The decimal mark that the file seems to use."""
    title: str
    """The rows above the header. Empty where the table itself names the ticker."""


def price_table(data: bytes, ticker: str) -> PriceTable:
    """The cells of one ticker's rows, not yet read as dates and numbers."""
    title, rows, separator = _table(data)
    header, *body = (cells for _, cells in rows)
    names, owners = _fields_and_owners(header, body[0])
    day = next((place for place, name in enumerate(names) if _DATE.fullmatch(name)), 0)
    mine = [p for p in range(len(names)) if p != day and (not owners or _is(owners, p, ticker))]
    if owners and not mine:
        raise _lacks(ticker, owners[1:])

    def column(pattern: re.Pattern[str]) -> int | None:
        own = f"(?:{_name(ticker)})?"
        found = [p for p in mine if re.fullmatch(f"{own}(?:{pattern.pattern}){own}", names[p])]
        if len({tuple(_cell(cells, place) for cells in body) for place in found}) > 1:
            raise BadInput(
                f"The price file has {len(found)} columns named “{header[found[0]][:40]}”. "
                f"Keep the one for {ticker}."
            )
        return found[0] if found else None

    adjusted = column(_ADJUSTED)
    by_ticker = [place for place in mine if _is(header, place, ticker) and not owners]
    split = None if by_ticker else column(_SPLIT)
    choices = (*by_ticker, column(_CLOSES[0]), adjusted, column(_CLOSES[1]))
    close = next((place for place in choices if place is not None), None)
    if close is None:
        raise BadInput(
            f"The price file has no column named Close or {ticker}. Its columns are "
            f"{listed((cell[:20] for cell in header if cell), 24)}. "
            "Check the ticker, or rename one."
        )
    rows = [(line, cells) for line, cells in rows[2 if owners else 1 :] if cells != header]
    symbol = next((p for p in mine if _SYMBOL.fullmatch(names[p])), None)
    if symbol is not None:
        every, rows = rows, [row for row in rows if _is(row[1], symbol, ticker)]
        if not rows:
            raise _lacks(ticker, [_cell(cells, symbol) for _, cells in every])
    picked = [
        PriceRow(
            line,
            _cell(cells, day),
            _cell(cells, close),
            "" if by_ticker else _cell(cells, adjusted),
            None if split is None else _cell(cells, split),
            overlong=any(cells[len(header) :]),
        )
        for line, cells in rows
    ]
    mark = decimal_mark((cell for _, cells in rows[:_SAMPLE] for cell in cells), separator)
    return PriceTable(picked, mark, "" if owners or by_ticker or symbol is not None else title)


def _fields_and_owners(header: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    """Each column's name, and its ticker where a second header row has those, as in yfinance."""
    if _SYMBOL.fullmatch(_name(header[0])) and _name(second[0]) == "price":
        header, second = second, header
    return [_name(cell) for cell in header], second if _SYMBOL.fullmatch(_name(second[0])) else []


def _table(data: bytes) -> tuple[str, Rows, str]:
    """The title; the rows from the header down, without empty ones; and the separator."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"The price file is over {MAX_BYTES >> 20} MB. Export only this ticker.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise BadInput("The price file is a workbook, an archive or a PDF. Save it as CSV.")
    text = decode(data).replace("\x00", "").rstrip("\x1a")
    if not text.strip():
        raise BadInput(f"The price file is empty. {_WANTED}")
    opening = "\n".join(text.split("\n", 2 * _TITLE_LINES)[: 2 * _TITLE_LINES])
    for named in (True, False):
        for separator in _SEPARATORS:
            if (start := _header(_split(opening, separator), named=named)) is not None:
                rows = _split(text, separator)
                title = "\n".join("\t".join(cells).strip() for _, cells in rows[:start])
                rows = rows[start:]
                margin = min(next(p for p, c in enumerate(cells) if c) for _, cells in rows)
                return title, [(line, cells[margin:]) for line, cells in rows], separator
    raise BadInput(f"No dated prices were found in the price file. {_WANTED}")


def _split(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_unwrapped(cell) for cell in cells]) for cells in reader]
    except csv.Error:
        raise BadInput(
            f"The price file cannot be read as CSV near line {reader.line_num}. "
            "Look for an unclosed quotation mark, or export it again."
        ) from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _header(rows: Rows, *, named: bool) -> int | None:
    """The place of the row that names the date column or, failing that, stands above dates."""
    for place, (_, cells) in enumerate(rows[:-1]):
        first, below = _name(cells[0]), rows[place + 1][1]
        if len(cells) < 2 or len(below) < 2 or any(is_date(cell) for cell in cells):
            continue
        if {first, _name(below[0])} == {"price", "ticker"}:
            return place
        if any(_DATE.fullmatch(_name(cell)) for cell in cells) if named else is_date(below[0]):
            return place
    return None


def _unwrapped(cell: str) -> str:
    """Spreadsheets keep a cell as text by writing ="…" or a leading apostrophe."""
    cell = squash(cell)
    return cell[2:-1] if cell.startswith('="') else cell.strip("'")


def _name(heading: str) -> str:
    return re.sub(
        r"\(.*?\)|\[.*?\]|\b(?:usd|eur|gbp)$|[^a-z]", "", without_accents(heading).lower().strip()
    )


def _cell(cells: Sequence[str], place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""


def _is(cells: Sequence[str], place: int, ticker: str) -> bool:
    """AAPL is also written NASDAQ:AAPL, AAPL.US and AAPL US Equity."""
    written = re.sub(r"^\w+:|[. ]US(?: EQUITY)?$", "", _cell(cells, place).upper())
    return ticker_key(written) == ticker_key(ticker)


def _lacks(ticker: str, others: Sequence[str]) -> BadInput:
    names = listed((name[:20] for name in dict.fromkeys(others) if name), 24)
    return BadInput(
        f"The price file has no prices of {ticker}, only of {names or 'no ticker'}. "
        "Check the ticker and the file."
    )
