"""Whose prices the lines above a file's header say that they are."""

import re

from core.errors import BadInput
from core.text.units import CURRENCY_SIGNS

_SYMBOL = r"([A-Z0-9]{1,6}(?:[./-][A-Z]{1,2})?)(?![\w&])"
_STATED = re.compile(
    rf"(?i:\b(?:security|ticker|symbol|ric|instrument))\W+(?:[A-Z]+:)?{_SYMBOL}(?: *$|\t)"
    rf"|\b{_SYMBOL} (?:[A-Z]{{2}} )?(?i:equity|index)(?: *$|\t)"
    rf"|\b(?:NYSE|NASDAQ|Nasdaq|AMEX|LSE|LON|TSX|ASX): ?{_SYMBOL}"
    rf"|\((?=[A-Z]){_SYMBOL}\)",
    re.MULTILINE,
)
# "MSFT daily prices" may as well be a name or a heading in capitals, so it is only remarked on.
_HINTED = re.compile(rf"^(?=[A-Z]{{2}}){_SYMBOL}(?= *$|\W+[A-Za-z][a-z])", re.MULTILINE)
_NO_TICKERS = {
    *CURRENCY_SIGNS, "GBX", "UTC", "GMT", "ET", "EST", "EDT", "CET", "EOD", "OHLC", "OHLCV", "CSV",
    "ETF", "ADR", "NAV", "NYSE", "NASDAQ", "LSE", "US", "UK", "DAILY", "CLOSE", "PRICE", "PRICES",
}  # fmt: skip


def check_title(title: str, ticker: str) -> tuple[str, ...]:
    """Refuses a title that states another ticker, and gives a note on one that only seems to.

    `title` has a line for each row, with tabs between cells.
    """
    if _root(ticker) in map(_root, re.findall(r"\w+", title)):
        return ()
    if other := _ticker_in(title, _STATED):
        raise BadInput(
            f"The price file is titled {other}, not {ticker}. Check the ticker and the file. "
            "If they are the same company's, delete the title."
        )
    other = _ticker_in(title, _HINTED)
    return (f"The price file's title says {other}. Check that it is of {ticker}.",) if other else ()


def _ticker_in(title: str, pattern: re.Pattern[str]) -> str | None:
    found = (match[match.lastindex or 0] for match in pattern.finditer(title))
    return next((symbol for symbol in found if symbol not in _NO_TICKERS), None)


def _root(symbol: str) -> str:
    """Without its class or exchange, which each vendor writes its own way: 0700.HK is 700."""
    return re.split(r"[./-]", symbol.upper())[0].lstrip("^0")
