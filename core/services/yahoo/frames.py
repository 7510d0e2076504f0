"""yfinance's frames and dictionaries, as the fields of typed records. All of it blocks."""

import math
from collections.abc import Sized
from datetime import UTC, date, datetime, timedelta
from numbers import Real
from typing import Any, TypeVar

from pydantic.alias_generators import to_snake

from core.errors import NotFound
from core.services.yahoo.records import (
    Article,
    Bar,
    Contract,
    EarningsYear,
    Holder,
    RatingCounts,
    StatementPeriod,
    Surprise,
)

Fields = dict[str, Any]
S = TypeVar("S", bound=Sized)
# Prices quoted in hundredths have their market value in the whole currency.
_WHOLE_CURRENCY = {"GBp": "GBP", "ZAc": "ZAR", "ILA": "ILS"}
# Where Yahoo has no quote to imply a volatility from, it writes 0.001%.
_LEAST_VOLATILITY = 0.01
_RATINGS = ("strongBuy", "buy", "hold", "sell", "strongSell")


class Empty(Exception):
    """Yahoo answered with nothing, as it does both for a fault and for want of data."""


def info(stock: Any) -> Fields:
    said = stock.info
    currency, time = said.get("currency"), _number(said.get("regularMarketTime"))
    # For a price in pence, Yahoo divides it by earnings or book value in pounds.
    multiples = {} if currency in _WHOLE_CURRENCY else said
    return {
        # An unknown ticker's reply is not empty: it only lacks a name.
        "name": _some(said.get("longName") or said.get("shortName")),
        "exchange": said.get("fullExchangeName"),
        "sector": said.get("sector"),
        "industry": said.get("industry"),
        "country": said.get("country"),
        "summary": said.get("longBusinessSummary"),
        "employees": said.get("fullTimeEmployees"),
        "currency": currency,
        "reporting_currency": said.get("financialCurrency"),
        "price": _number(said.get("regularMarketPrice")) or None,
        "priced": datetime.fromtimestamp(time, UTC).date() if time else None,
        "market_value": _number(said.get("marketCap")) or None,
        "market_value_currency": _WHOLE_CURRENCY.get(currency, currency),
        "shares": _number(said.get("sharesOutstanding")) or None,
        "trailing_pe": _number(multiples.get("trailingPE")),
        "forward_pe": _number(multiples.get("forwardPE")),
        "price_to_book": _number(multiples.get("priceToBook")),
        "beta": _number(said.get("beta")),
        "dividend_yield": _number(said.get("dividendYield")),
        "profit_margin": _number(said.get("profitMargins"), 100),
        "debt_to_equity": _number(said.get("debtToEquity"), 0.01),
    }


def prices(stock: Any, start: date, end: date) -> Fields:
    frame = _history(stock, start=str(start), end=str(end + timedelta(days=1)))
    columns = (frame.index.date, frame["Close"], frame["Adj Close"], frame["Volume"])
    bars = {
        # Yahoo's single-precision floats turn 129.04 into 129.0399932861328.
        day: Bar(day=day, close=float(f"{close:.7g}"), adjusted=adjusted, volume=_number(volume))
        for day, close, adjusted, volume in zip(*columns, strict=True)
        if start <= day <= end and close > 0 and adjusted > 0
    }
    splits = zip(frame.index.date, frame["Stock Splits"], strict=True)
    return {
        "currency": _currency(stock),
        "bars": _some([bars[day] for day in sorted(bars)]),
        "splits": [(day, ratio) for day, ratio in splits if ratio > 0 and start <= day <= end],
        "zone": str(frame.index.tz),
    }


def statement(stock: Any, getter: str, quarterly: bool) -> Fields:
    frame = _some(getattr(stock, getter)(freq="quarterly" if quarterly else "yearly"))
    periods = [
        StatementPeriod(end=end.date(), lines=lines)
        for end, column in frame.items()
        if (lines := column.dropna().to_dict())
    ]
    return {"quarterly": quarterly, "periods": _some(periods)}


def earnings(stock: Any) -> Fields:
    years = [
        EarningsYear(
            year=year, revenue=_number(row.get("Revenue")), earnings=_number(row.get("Earnings"))
        )
        for year, row in stock.earnings.sort_index().iterrows()
    ]
    try:
        history = list(stock.earnings_history.sort_index().iterrows())
    except KeyError:
        # Yahoo leaves the whole module out for a company that no analyst follows.
        history = []
    surprises = [
        Surprise(
            quarter=quarter.date(),
            actual=_number(row.get("epsActual")),
            estimate=_number(row.get("epsEstimate")),
            surprise=_number(row.get("surprisePercent"), 100),
        )
        for quarter, row in history
        if _number(row.get("epsActual")) is not None
    ]
    _some([*years, *surprises])
    return {"years": years, "surprises": surprises}


def ratings(stock: Any) -> Fields:
    months = [
        RatingCounts(months_ago=abs(int(row["period"].removesuffix("m"))), **counts)
        for row in _rows(stock.recommendations)
        if any((counts := {to_snake(name): row[name] for name in _RATINGS}).values())
    ]
    return {"months": _some(sorted(months, key=lambda month: month.months_ago))}


def news(stock: Any) -> Fields:
    articles = [
        Article(
            title=content["title"],
            published=content.get("pubDate") or None,
            publisher=(content.get("provider") or {}).get("displayName"),
            summary=content.get("summary") or None,
            url=(content.get("canonicalUrl") or {}).get("url"),
        )
        for item in stock.news
        if (content := item["content"]).get("title")
    ]
    return {"articles": _some(articles)}


def holders(stock: Any) -> Fields:
    institutions = [
        Holder(
            name=row["Holder"],
            reported=row["Date Reported"].date(),
            shares=_number(row.get("Shares")),
            percent=_number(row.get("pctHeld"), 100),
            value=_number(row.get("Value")),
        )
        for row in _rows(stock.institutional_holders)
    ]
    return {"institutions": institutions}


def dividends(stock: Any) -> Fields:
    return {"paid": _events(stock, "Dividends"), "currency": _currency(stock)}


def splits(stock: Any) -> Fields:
    return {"made": _events(stock, "Stock Splits")}


def options(stock: Any, after: date | None) -> Fields:
    expiries = sorted(map(date.fromisoformat, _some(stock.options)))
    expiry = next((day for day in expiries if not after or day >= after), None)
    if expiry is None:
        raise NotFound(
            f"The last options on {stock.ticker} expire on {expiries[-1]}. Ask for those."
        )
    chain = stock.option_chain(str(expiry))
    calls, puts = _contracts(chain.calls), _contracts(chain.puts)
    _some(calls + puts)
    return {"expiries": expiries, "expiry": expiry, "calls": calls, "puts": puts}


def _contracts(frame: Any) -> list[Contract]:
    return [
        Contract(
            strike=row["strike"],
            last=_number(row["lastPrice"]) or None,
            bid=_number(row["bid"]) or None,
            ask=_number(row["ask"]) or None,
            open_interest=_number(row["openInterest"]),
            implied_volatility=implied if implied > _LEAST_VOLATILITY else None,
        )
        for row in ([] if frame is None else frame.to_dict("records"))
        for implied in [_number(row["impliedVolatility"], 100) or 0]
    ]


def _events(stock: Any, column: str) -> list[tuple[date, float]]:
    # `Ticker.dividends` is empty both when none was paid and when the request failed.
    values = _history(stock, period="max")[column]
    return [(day.date(), float(value)) for day, value in values[values > 0].items()]


def _history(stock: Any, **span: str) -> Any:
    return _some(stock.history(interval="1d", auto_adjust=False, **span))


def _currency(stock: Any) -> Any:
    return stock.history_metadata.get("currency")


def _rows(frame: Any) -> Any:
    return _some(frame).to_dict("records")


def _some(found: S | None) -> S:
    if found is None or not len(found):
        raise Empty
    return found


def _number(value: object, scale: float = 1) -> float | None:
    if not isinstance(value, Real) or not math.isfinite(value):
        return None
    return float(value) if scale == 1 else round(float(value) * scale, 10)
