"""The API's routes for `why` and the forecast."""

from fastapi import APIRouter
from pydantic import Field

from bot.http.bodies import Body
from bot.outlooks import OutlookData, outlook_data
from core.beliefs.pathway import TOP
from core.beliefs.shapes import PathwayData, pathway_data
from core.desk.desk import Desk
from core.market.request import read_request
from core.theses.access import Actor
from core.theses.ids import clean_ticker


class WhyBody(Body):
    question: str = Field(description="Or a ticker, or a belief's id.")
    ticker: str | None = None
    hard: bool = False
    top: int = TOP


class ForecastBody(Body):
    """Its numbers are written as at the terminal, such as "-15%" or "stop=150"."""

    ticker: str = Field(description="Or a thesis's id.")
    prices: str | None = Field(default=None, description="The text of a CSV of daily closes.")
    levels: list[str] = Field(default=[], description="By default the thesis's.")
    as_of: str | None = None
    days: int | None = None
    drift: str | None = None
    shock: str | None = None
    required_return: str | None = None
    odds: str | None = None
    scenario: str | None = None
    seed: int | None = None


def reasoning_routes(desk: Desk, actor: Actor) -> APIRouter:
    router = APIRouter()

    @router.post("/why")
    async def why(body: WhyBody) -> PathwayData:
        """The team's beliefs on a question, and the lines that it exposes."""
        ticker = clean_ticker(body.ticker) if body.ticker else None
        found = await desk.beliefs.why(
            actor, body.question, ticker=ticker, hard=body.hard, top=body.top
        )
        return PathwayData.model_validate(pathway_data(found))

    @router.post("/forecast")
    async def forecast(body: ForecastBody) -> OutlookData:
        """The odds of a price, of the team's levels and of the thesis's falsifiers."""
        given = body.model_dump(exclude={"prices", "levels"}, exclude_none=True)
        typed = {name: str(value) for name, value in given.items()}
        request = read_request(typed | {"levels": "; ".join(body.levels)})
        prices = body.prices.encode(errors="replace") if body.prices else None
        return OutlookData.model_validate(
            outlook_data(await desk.forecasts.outlook(actor, request, prices))
        )

    return router
