"""Twelve typed tools over yfinance. Each gives a record with data in it, or raises."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Callable, Hashable
from datetime import date, timedelta
from pathlib import Path
from typing import Any, TypeVar, cast

from cachetools import TTLCache

from core.clock import now
from core.errors import NotFound, OutsideFailure, ThesisError
from core.services.background import in_daemon_thread
from core.services.yahoo import frames
from core.services.yahoo.records import (
    TOOLS,
    CompanyInfo,
    Dividends,
    Earnings,
    Holders,
    News,
    Options,
    PriceHistory,
    Ratings,
    Reply,
    Splits,
    Statement,
    Survey,
)
from core.settings import Settings

R = TypeVar("R", bound=Reply)
log = logging.getLogger(__name__)

_TEN_YEARS = timedelta(days=3660)
_AT_ONCE = 4
_FRESH_SECONDS = 900
_REMEMBERED = 64
# Asking again during a rate limit only makes it last.
_COOLING_SECONDS = 30
_RATE_LIMITED = "Yahoo Finance is limiting requests (429). Try again in a few minutes."
_SETTING_UP = threading.Lock()


class RateLimited(OutsideFailure):
    pass


class Yahoo:
    """`NotFound` means that Yahoo does not know the ticker; `OutsideFailure`, anything else."""

    def __init__(
        self, cache: Path, *, seconds: float = 30, pauses: tuple[float, ...] = (0.5, 1.5)
    ) -> None:
        """`seconds` bounds a call with all its tries, and `pauses` come between them."""
        self._cache = cache
        self._seconds = seconds
        self._pauses = pauses
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._replies: TTLCache[Hashable, Reply] = TTLCache(_REMEMBERED, _FRESH_SECONDS)
        self._limited_until = 0.0
        self._set_up = False

    async def info(self, ticker: str) -> CompanyInfo:
        return await self._ask(CompanyInfo, "company information", ticker, frames.info)

    async def prices(
        self, ticker: str, start: date | None = None, end: date | None = None
    ) -> PriceHistory:
        """Daily, with both ends included. By default, the ten years to `end` or today."""
        today = now().date() + timedelta(days=1)  # It is already tomorrow in Sydney.
        end = min(end or today, today)
        start = start or max(end, date.min + _TEN_YEARS) - _TEN_YEARS
        return await self._ask(PriceHistory, "prices", ticker, frames.prices, start, end)

    async def income_statement(self, ticker: str, *, quarterly: bool = False) -> Statement:
        return await self._ask(
            Statement, "income statement", ticker, frames.statement, "get_income_stmt", quarterly
        )

    async def balance_sheet(self, ticker: str, *, quarterly: bool = False) -> Statement:
        return await self._ask(
            Statement, "balance sheet", ticker, frames.statement, "get_balance_sheet", quarterly
        )

    async def cash_flow(self, ticker: str, *, quarterly: bool = False) -> Statement:
        return await self._ask(
            Statement, "cash flow statement", ticker, frames.statement, "get_cash_flow", quarterly
        )

    async def earnings(self, ticker: str) -> Earnings:
        return await self._ask(Earnings, "earnings", ticker, frames.earnings)

    async def ratings(self, ticker: str) -> Ratings:
        return await self._ask(Ratings, "analyst ratings", ticker, frames.ratings)

    async def news(self, ticker: str) -> News:
        return await self._ask(News, "news", ticker, frames.news)

    async def holders(self, ticker: str) -> Holders:
        return await self._ask(Holders, "holders", ticker, frames.holders)

    async def dividends(self, ticker: str) -> Dividends:
        return await self._ask(Dividends, "dividend history", ticker, frames.dividends)

    async def splits(self, ticker: str) -> Splits:
        return await self._ask(Splits, "split history", ticker, frames.splits)

    async def options(self, ticker: str, after: date | None = None) -> Options:
        """The chain of the first expiry, or the first on or after a date."""
        return await self._ask(Options, "options", ticker, frames.options, after)

    async def survey(self, ticker: str) -> Survey:
        """All twelve at once, with yearly statements. One that fails stops none of the others."""

        async def ask(tool: str) -> Reply | str:
            try:
                return cast(Reply, await getattr(self, tool)(ticker))
            except ThesisError as failure:
                return str(failure)

        replies = dict(zip(TOOLS, await asyncio.gather(*map(ask, TOOLS)), strict=True))
        failures = {tool: why for tool, why in replies.items() if isinstance(why, str)}
        return Survey.model_validate(replies | dict.fromkeys(failures) | {"failures": failures})

    async def _ask(
        self, kind: type[R], what: str, ticker: str, read: Callable[..., frames.Fields], *args: Any
    ) -> R:
        def attempt() -> Reply:
            try:
                return kind(ticker=ticker, fetched=now(), **read(self._stock(ticker), *args))
            except Exception as error:
                raise _explained(error, what, ticker) from None

        if (reply := self._replies.get((what, ticker, args))) is None:
            try:
                async with asyncio.timeout(self._seconds), self._places:
                    reply = self._replies[what, ticker, args] = await self._with_retries(attempt)
            except TimeoutError:
                raise OutsideFailure(
                    f"Yahoo Finance did not send the {what} of {ticker} within "
                    f"{self._seconds:g} seconds. Try again later."
                ) from None
        return cast(R, reply)

    async def _with_retries(self, attempt: Callable[[], Reply]) -> Reply:
        pauses = list(self._pauses)
        while time.monotonic() >= self._limited_until:
            try:
                return await asyncio.wrap_future(in_daemon_thread(attempt))
            except OutsideFailure as failure:
                if not pauses:
                    if isinstance(failure, RateLimited):
                        self._limited_until = time.monotonic() + _COOLING_SECONDS
                    raise
            await asyncio.sleep(pauses.pop(0))
        raise RateLimited(_RATE_LIMITED)

    def _stock(self, ticker: str) -> Any:
        with _SETTING_UP:
            import yfinance

            if not self._set_up:
                # By default yfinance answers a failure with an empty frame, and logs the crumb.
                yfinance.config.debug.hide_exceptions = False
                logging.getLogger("yfinance").setLevel(logging.CRITICAL)
                yfinance.set_tz_cache_location(str(self._cache))
                self._set_up = True
        # It remembers replies for the life of the process, the failed ones too.
        yfinance.data.YfData.cache_get.cache_clear()
        return yfinance.Ticker(symbol(ticker))


def open_yahoo(settings: Settings) -> Yahoo | None:
    """None if THESIS_YAHOO is off. Nothing is imported or sent before the first call."""
    return Yahoo(settings.thesis_home / "cache" / "yahoo") if settings.thesis_yahoo else None


def symbol(ticker: str) -> str:
    """Yahoo writes a share class with a hyphen (BRK-B), and an exchange with a dot (OCDO.L)."""
    return re.sub(r"[./]([ABC])(?=\.|$)", r"-\1", ticker.upper())


def _explained(error: Exception, what: str, ticker: str) -> ThesisError:
    """yfinance's own messages hold addresses with the session's crumb, so none is passed on."""
    from yfinance import exceptions

    if isinstance(error, ThesisError):
        return error
    log.debug("Yahoo failed on the %s of %s: %s", what, ticker, type(error).__name__)
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, exceptions.YFRateLimitError) or status == 429:
        return RateLimited(_RATE_LIMITED)
    if isinstance(error, exceptions.YFTzMissingError) or status == 404:
        return NotFound(
            f"Yahoo Finance has no {what} for {ticker}. Check the ticker: outside the US it "
            "needs its exchange, as in OCDO.L."
        )
    if isinstance(error, frames.Empty | exceptions.YFException):
        return OutsideFailure(
            f"Yahoo Finance sent no {what} for {ticker}. Either it has none, or it is "
            "failing: try again later."
        )
    if isinstance(error, OSError) and not status:
        return OutsideFailure("Yahoo Finance cannot be reached. Check the network, and try again.")
    return OutsideFailure(
        f"Yahoo Finance's reply with the {what} of {ticker} cannot be read. Try again later."
    )
