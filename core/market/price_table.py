"""Finding one ticker's rows and columns in a delimited file."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain, islice, pairwise, product

from core.errors import BadInput
from core.market.price_title import check_title
from core.market.prices import listed
from core.market.spellings import dates_in, decimal_mark
from core.text.decode import decode, squash, without_accents
from core.theses.ids import ticker_key

MAX_BYTES = 30 * 2**20
_SEPARATORS = ",;\t|"
_OPENING_LINES = 80
_SAMPLE = 50
_DATE = re.compile(
    r"(?:trade|trading|price|pricing|asof|exchange)?(?:dates?|day)(?:time)?(?:utc)?"
    r"|time(?:stamp)?|datum|fecha|data"
)
_SYMBOL = re.compile(r"tickers?|symbols?|tickersymbol")
_WANTED = "It needs a header row with Date, and Close or the ticker."

Rows = dict[int, list[str]]
Column = dict[int, str]
"""Both are by line of the file."""


class PriceTable:
    """One ticker's cells, whether the file has it alone, among its columns or among its rows."""

    def __init__(self, data: bytes, ticker: str) -> None:
        title, (self.header, second), self.rows, separator = _table(data)
        names = dict(enumerate(map(_name, self.header)))
        day = next((place for place in names if _DATE.fullmatch(names[place])), 0)
        del names[day]
        symbol = next((place for place in names if _SYMBOL.fullmatch(names[place])), None)
        if symbol is not None:
            self.rows = {line: self.rows[line] for line in _own(self._cells(symbol), ticker)}
        own = {p: n for p, n in _own_columns(self.header, second, ticker).items() if p != day}
        self._ticker, self._names = ticker, own or names
        self.dates = self._cells(day)
        self.mark = decimal_mark([*chain(*islice(self.rows.values(), _SAMPLE))], separator)
        # What the table itself says outranks its title.
        self.notes = () if own or symbol is not None else check_title(title, ticker)

    def column(self, pattern: str) -> Column:
        """The one whose name fits, with or without the ticker beside it. Empty if none does."""
        own = f"(?:{_name(self._ticker)})?"
        found = [p for p, n in self._names.items() if re.fullmatch(f"{own}(?:{pattern}){own}", n)]
        if any(self._cells(place) != self._cells(found[0]) for place in found[1:]):
            raise BadInput(
                f"The price file has {len(found)} columns named “{self.header[found[0]][:40]}”. "
                f"Keep the one for {self._ticker}."
            )
        return self._cells(found[0]) if found else {}

    def _cells(self, place: int) -> Column:
        return {line: row[place] if place < len(row) else "" for line, row in self.rows.items()}


def _own_columns(header: list[str], second: list[str], ticker: str) -> dict[int, str]:
    """The names of the columns that the file says are the ticker's, by their places."""
    if _SYMBOL.fullmatch(_name(header[0])) and _name(second[0]) == "price":
        header, second = second, header
    # yfinance gives each column's ticker in a header row of its own.
    if _SYMBOL.fullmatch(_name(second[0])):
        owners = dict(enumerate(second[1 : len(header)], 1))
        return {place: _name(header[place]) for place in _own(owners, ticker)}
    return {place: "close" for place, cell in enumerate(header) if _is(cell, ticker)}


def _own(symbols: dict[int, str], ticker: str) -> list[int]:
    """The lines or places at which the ticker is written. Refuses a file that has only others."""
    if found := [key for key, symbol in symbols.items() if _is(symbol, ticker)]:
        return found
    raise BadInput(
        f"The price file has no prices of {ticker}, only of "
        f"{some_of(dict.fromkeys(symbols.values())) or 'no ticker'}. Check the ticker and the file."
    )


def _table(data: bytes) -> tuple[str, list[list[str]], Rows, str]:
    """The title; the header and the row under it; the rows below the header; and the separator."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"The price file is over {MAX_BYTES >> 20} MB. Export only this ticker.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise BadInput("The price file is a workbook, an archive or a PDF. Save it as CSV.")
    text = decode(data).replace("\x00", "").rstrip("\x1a")
    if not text.strip():
        raise BadInput(f"The price file is empty. {_WANTED}")
    opening = "\n".join(text.split("\n", _OPENING_LINES)[:_OPENING_LINES])
    for named, separator in product((True, False), _SEPARATORS):
        if start := _header_line(_split(opening, separator), named=named):
            rows = _split(text, separator)
            title = "\n".join("\t".join(rows.pop(n)).strip() for n in range(start) if n in rows)
            margin = min(next(p for p, cell in enumerate(row) if cell) for row in rows.values())
            top = [row[margin:] for row in islice(rows.values(), 2)]
            body = {line: row[margin:] for line, row in rows.items() if row != rows[start]}
            return title, top, body, separator
    raise BadInput(f"No dated prices were found in the price file. {_WANTED}")


def _split(text: str, separator: str) -> Rows:
    """The rows that are not empty."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [*map(_unwrapped, cells)]) for cells in reader]
    except csv.Error:
        raise BadInput(
            f"The price file cannot be read as CSV near line {reader.line_num}. "
            "Look for an unclosed quotation mark, or export it again."
        ) from None
    return {line: cells for line, cells in rows if any(cells)}


def _header_line(rows: Rows, *, named: bool) -> int | None:
    """The line that names the date column or, without `named`, that stands above dates."""
    for (line, cells), (_, below) in pairwise(rows.items()):
        if len(cells) < 2 or len(below) < 2 or any(map(dates_in, cells)):
            continue
        if {_name(cells[0]), _name(below[0])} == {"price", "ticker"}:
            return line
        if any(_DATE.fullmatch(_name(cell)) for cell in cells) if named else dates_in(below[0]):
            return line
    return None


def _unwrapped(cell: str) -> str:
    """Spreadsheets keep a cell as text by writing ="…" or a leading apostrophe."""
    cell = squash(cell)
    return cell[2:-1] if cell.startswith('="') else cell.strip("'")


def _name(heading: str) -> str:
    """Its letters in lower case, without asides or a currency: "Close (USD)" is "close"."""
    plain = without_accents(heading).lower().strip()
    return re.sub(r"\(.*?\)|\[.*?\]|\b(?:usd|eur|gbp)$|[^a-z]", "", plain)


def _is(cell: str, ticker: str) -> bool:
    """AAPL is also written NASDAQ:AAPL, AAPL.US and AAPL US Equity."""
    return ticker_key(re.sub(r"^\w+:|[. ]US(?: EQUITY)?$", "", cell.upper())) == ticker_key(ticker)


def some_of(cells: Iterable[str]) -> str:
    """As many of a file's cells as a message has room for."""
    return listed((cell[:20] for cell in cells if cell), 24)
