"""A forecast in words, the same in Slack, the terminal and a memo. None of it is advice."""

from typing import TYPE_CHECKING

from core.market.assumptions import TRADING_YEAR, Level
from core.market.forecast import Forecast, Race, Touch
from core.text.wording import plural

if TYPE_CHECKING:
    from core.market.falsifiers import FalsifierOdds

CAVEAT = "Odds from past volatility and your assumptions, on daily closes. Not a recommendation."
FALSIFIERS = "Falsifiers met within four quarters"
NO_NUMBERS = "Beliefs set no numbers: the drift and the shock are yours to choose."
NO_BELIEFS = "None of the team's beliefs bears on it."
_ROUGH = 12
_HORIZONS = {21: "a month", 63: "a quarter", 126: "six months", TRADING_YEAR: "a year"}


def price(value: float) -> str:
    return f"{value:,.2f}" if value >= 1 else f"{value:#.3g}"


def chance(probability: float) -> str:
    """Never 0% or 100%: a simulation cannot show that something is impossible."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def change(value: float, start: float) -> str:
    percent = round(100 * (value / start - 1))
    return _signed(percent) if percent else "0%"


def trading_days(days: int) -> str:
    return f"{days:,} trading {plural('day', days)}"


def horizon(days: int) -> str:
    return _HORIZONS.get(days) or trading_days(days)


def level(one: Level) -> str:
    return f"{one.name} {price(one.price)}" if one.name else price(one.price)


def title(forecast: Forecast) -> str:
    days = horizon(forecast.assumptions.days)
    last = " ".join(filter(None, (price(forecast.last_price), forecast.currency)))
    return f"{forecast.ticker}: {days} on from {last} ({forecast.as_of})"


def band(forecast: Forecast) -> str:
    low, lower, middle, higher, high = map(price, forecast.quantiles.values())
    return (
        f"Nine paths in ten end between {low} and {high}, and half between {lower} and {higher}. "
        f"The median is {middle}, and the chance of ending below the last price is "
        f"{chance(forecast.below_last)}."
    )


def touch(one: Touch, forecast: Forecast) -> str:
    if one.price == forecast.last_price:
        return f"The price is at {level(one)} now."
    way = "rising" if one.price > forecast.last_price else "falling"
    odds = f"{chance(one.probability).capitalize()} chance of {way} to {level(one)}"
    if one.median_days is None or one.probability < 0.01:
        return f"{odds}."
    return f"{odds}; if it does, in a median of {trading_days(one.median_days)}."


def race(one: Race) -> str:
    return (
        f"{level(one.upper).capitalize()} first: {chance(one.upper_first)}; "
        f"{level(one.lower)} first: {chance(one.lower_first)}; neither: {chance(one.neither)}."
    )


def entry(forecast: Forecast) -> str | None:
    asked = forecast.assumptions
    if forecast.entry_price is None:
        return None
    return (
        f"Your required return of {asked.required_return:g}% a year is met in {asked.odds:g}% of "
        f"paths from an entry price of {price(forecast.entry_price)} "
        f"({change(forecast.entry_price, forecast.last_price)} from the last), dividends aside."
    )


def assumed(forecast: Forecast) -> str:
    asked = forecast.assumptions
    shock = f"a shock of {_signed(asked.shock)} on the first day" if asked.shock else "no shock"
    return f"Assumed: a drift of {_signed(asked.drift)} a year, and {shock}."


def basis(forecast: Forecast) -> str:
    return (
        f"Volatility is {forecast.volatility:.0f}% a year now and {forecast.usual_volatility:.0f}% "
        f"usually, from {forecast.source} since {forecast.history_from}. "
        f"{forecast.paths:,} paths, seed {forecast.assumptions.seed}."
    )


def against(base: Forecast) -> str:
    """The same forecast without the user's drift and shock, to compare with."""
    low, _, middle, _, high = map(price, base.quantiles.values())
    touches = ", ".join(f"{level(one)} ({chance(one.probability)})" for one in base.levels)
    return (
        f"With a drift of {_signed(base.assumptions.drift)} and no shock instead: {low} to {high}, "
        f"median {middle}{f'; touching {touches}' if touches else ''}."
    )


def quoted(odds: "FalsifierOdds") -> str:
    return f"{'Trigger ' * odds.is_trigger}“{odds.falsifier}”"


def falsifier(odds: "FalsifierOdds") -> str:
    """What follows the falsifier's own text."""
    latest = f" {odds.latest.period_label}: {odds.latest.shown}" if odds.latest else ""
    latest += ", which meets it." if odds.met else "." if latest else ""
    if odds.probability is None:
        return f"No odds ({odds.reason}).{latest}"
    rough = "only " if odds.periods < _ROUGH else ""
    again = " of being met again" if odds.met else ""
    # A few quarters of history support no finer figure, least of all near the ends.
    said = f"About {5 * round(20 * odds.probability)}%"
    if not 0.1 <= odds.probability <= 0.9:
        said = "Under 10%" if odds.probability < 0.1 else "Over 90%"
    return f"{said} chance{again}, from {rough}{odds.periods} periods.{latest}"


def _signed(percent: float) -> str:
    return f"{percent:+,g}%".replace("-", "−") if percent else "0%"
