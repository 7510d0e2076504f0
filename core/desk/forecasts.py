"""The odds of a price, of the team's levels and of a thesis's falsifiers."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from core.desk.filings import misnamed
from core.errors import BadInput, NotFound, OutsideFailure
from core.market.assumptions import Assumptions, named_levels
from core.market.forecast import Forecast, forecast
from core.market.price_file import read_prices
from core.market.prices import Prices, from_yahoo
from core.market.request import ForecastRequest
from core.theses.access import Actor
from core.theses.holding import Holding
from core.theses.ids import clean_ticker

if TYPE_CHECKING:
    from core.beliefs.pathway import Pathway
    from core.desk.desk import Desk
    from core.market.falsifiers import FalsifierOdds


@dataclass(frozen=True, slots=True)
class Outlook:
    forecast: Forecast
    base: Forecast | None
    """With the default drift and no shock, if the user changed either."""
    holding: Holding | None
    falsifiers: "tuple[FalsifierOdds, ...]"
    pathway: "Pathway | None"


class Forecasts:
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._workers = desk.bench.workers

    @property
    def has_yahoo(self) -> bool:
        return self._desk.settings.thesis_yahoo

    async def subject(self, actor: Actor, name: str | None) -> tuple[str, Holding | None]:
        """The ticker, and its thesis if it has one."""
        try:
            holding = await self._desk.theses.find(actor, name)
        except NotFound:
            if not name:
                raise
            return clean_ticker(name), None
        return holding.ticker, None if holding.archived else holding

    async def outlook(
        self,
        actor: Actor,
        request: ForecastRequest,
        price_file: bytes | None = None,
        name: str = "",
    ) -> Outlook:
        """`name` is the price file's. Nothing is saved."""
        ticker, holding = await self.subject(actor, request.name)
        asked = request.assumptions
        if holding and not asked.levels:
            asked = asked.but(levels=named_levels(holding.thesis.levels))
        prices = await self._prices(actor, ticker, request.as_of, price_file)
        prices = prices.but(notes=(*misnamed(name, ticker), *prices.notes))
        made = await self._workers.run(partial(forecast, prices, asked))
        base = pathway = None
        if (plain := asked.but(drift=Assumptions().drift, shock=0.0)) != asked:
            base = await self._workers.run(partial(forecast, prices, plain))
        if request.scenario:
            pathway = await self._desk.beliefs.why(actor, request.scenario, ticker=ticker)
        falsifiers = (
            await self._falsifiers(actor, holding, request.as_of, asked.seed) if holding else ()
        )
        return Outlook(made, base, holding, falsifiers, pathway)

    async def chart(self, made: Forecast) -> bytes:
        def draw() -> bytes:
            from core.market.chart import fan_chart

            return fan_chart(made)

        return await self._workers.run(draw)

    async def _prices(
        self, actor: Actor, ticker: str, as_of: date | None, price_file: bytes | None
    ) -> Prices:
        if price_file is not None:
            return await self._workers.run(partial(read_prices, price_file, ticker, as_of))
        file = "a price file with --prices" if actor.operator else "a price file"
        if not (yahoo := self._desk.bench.yahoo):
            raise BadInput(f"There are no prices of {ticker}: THESIS_YAHOO is off. Give {file}.")
        try:
            return from_yahoo(await yahoo.prices(ticker, end=as_of))
        except OutsideFailure as failure:
            raise OutsideFailure(f"{failure} Or give {file}.") from None

    async def _falsifiers(
        self, actor: Actor, holding: Holding, as_of: date | None, seed: int
    ) -> "tuple[FalsifierOdds, ...]":
        from core.market.falsifiers import falsifier_odds

        claims = [one for one in holding.thesis.lines if one.falsifiers or one.is_trigger]
        if not claims:
            return ()
        history = await self._desk.bench.histories.of(holding, actor.readers, as_of)
        found: list[FalsifierOdds] = []
        for claim in claims:
            found += await self._workers.run(partial(falsifier_odds, claim, history, seed))
        return tuple(found)
