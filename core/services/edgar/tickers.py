"""The SEC's list of tickers, in which a company can have several."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from core.services.edgar.listing import Company


class Tickers:
    def __init__(self, rows: Mapping[str, Any]) -> None:
        companies = [
            Company(cik=row["cik_str"], name=row["title"], ticker=row["ticker"])
            for row in rows.values()
        ]
        self._by_ticker = {_sec_spelling(one.ticker): one for one in companies}
        self._by_cik = {one.cik: one for one in reversed(companies)}

    def __iter__(self) -> Iterator[Company]:
        return iter(self._by_ticker.values())

    def holder(self, ticker: str) -> Company | None:
        """The company with exactly this ticker, never a similar one. BRK.B is the SEC's BRK-B."""
        return self._by_ticker.get(_sec_spelling(ticker))

    def of_cik(self, cik: int) -> Company | None:
        """The company under the first of its tickers."""
        return self._by_cik.get(cik)


def _sec_spelling(ticker: str) -> str:
    return re.sub(r"[./ ]", "-", ticker.strip().lstrip("$").upper())
