"""What Yahoo Finance says of a ticker. A figure that it does not give is None, never zero."""

from datetime import date, datetime

from core.record import Record


class Reply(Record):
    ticker: str
    """As it was asked for."""
    fetched: datetime


class CompanyInfo(Reply):
    name: str
    exchange: str | None
    sector: str | None
    industry: str | None
    country: str | None
    summary: str | None
    employees: int | None
    currency: str | None
    """Of the price. `GBp` is pence, though the market value is then in pounds."""
    reporting_currency: str | None
    price: float | None
    priced: date | None
    market_value: float | None
    market_value_currency: str | None
    shares: float | None
    trailing_pe: float | None
    forward_pe: float | None
    price_to_book: float | None
    beta: float | None
    dividend_yield: float | None
    profit_margin: float | None
    """Both in percent."""
    debt_to_equity: float | None
    """A ratio."""


class Bar(Record):
    day: date
    close: float
    """Adjusted for splits only."""
    adjusted: float
    """Adjusted for dividends too."""
    volume: float | None


class PriceHistory(Reply):
    currency: str | None
    bars: tuple[Bar, ...]
    """Oldest first. During a session, the last has the latest trade for its close."""
    splits: tuple[tuple[date, float], ...] = ()
    """New shares for each old one."""
    zone: str = "America/New_York"
    """The exchange's time zone."""


class StatementPeriod(Record):
    end: date
    """Yahoo's month-end, which may be a few days off the company's own date."""
    lines: dict[str, float]
    """By Yahoo's names, such as `TotalRevenue`, in whole units. Capital expenditure is negative."""


class Statement(Reply):
    """In the company's reporting currency."""

    quarterly: bool
    periods: tuple[StatementPeriod, ...]
    """Newest first."""


class EarningsYear(Record):
    year: int
    revenue: float | None
    earnings: float | None


class Surprise(Record):
    quarter: date
    actual: float | None
    estimate: float | None
    """Both per share."""
    surprise: float | None
    """In percent."""


class Earnings(Reply):
    years: tuple[EarningsYear, ...]
    surprises: tuple[Surprise, ...]
    """Both oldest first."""


class RatingCounts(Record):
    months_ago: int
    strong_buy: int
    buy: int
    hold: int
    sell: int
    strong_sell: int


class Ratings(Reply):
    """Other people's opinions, counted. Thesis has none of its own."""

    months: tuple[RatingCounts, ...]
    """Newest first."""


class Article(Record):
    title: str
    published: datetime | None
    publisher: str | None
    summary: str | None
    url: str | None


class News(Reply):
    articles: tuple[Article, ...]


class Holder(Record):
    name: str
    reported: date
    shares: float | None
    percent: float | None
    value: float | None


class Holders(Reply):
    institutions: tuple[Holder, ...]


class Dividends(Reply):
    """Empty only if Yahoo has prices for the ticker and no dividend among them."""

    currency: str | None
    paid: tuple[tuple[date, float], ...]
    """Per share by ex-dividend date, oldest first."""


class Splits(Reply):
    """Empty only if Yahoo has prices for the ticker and no split among them."""

    made: tuple[tuple[date, float], ...]
    """New shares for each old one, oldest first."""


class Contract(Record):
    strike: float
    last: float | None
    bid: float | None
    ask: float | None
    open_interest: float | None
    implied_volatility: float | None
    """In percent a year."""


class Options(Reply):
    expiries: tuple[date, ...]
    expiry: date
    """The one that the contracts are for."""
    calls: tuple[Contract, ...]
    puts: tuple[Contract, ...]


class Survey(Record):
    """Each tool's reply under its own name, or else the reason in `failures`."""

    info: CompanyInfo | None = None
    prices: PriceHistory | None = None
    income_statement: Statement | None = None
    balance_sheet: Statement | None = None
    cash_flow: Statement | None = None
    earnings: Earnings | None = None
    ratings: Ratings | None = None
    news: News | None = None
    holders: Holders | None = None
    dividends: Dividends | None = None
    splits: Splits | None = None
    options: Options | None = None
    failures: dict[str, str]


TOOLS = tuple(name for name in Survey.model_fields if name != "failures")
