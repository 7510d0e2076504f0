"""The API's routes for memos. One is approved, rejected and cancelled as any run is."""

from fastapi import APIRouter, Response
from pydantic import Field

from bot import shapes
from bot.http.bodies import FILING, Body
from bot.shapes import Json
from core.desk.desk import Desk
from core.desk.filings import Upload
from core.desk.memos import Order
from core.memos.memo import Appetite
from core.memos.planning.cases import EXAMPLE
from core.theses.access import Actor


class MemoBody(Body):
    hypothesis: str = Field(description="Or a thesis's id, for its update memo.")
    tickers: list[str] = Field(default=[], description="The first is its subject.")
    filings: list[str] = Field(default=[], description=f"{FILING} By default the newest.")
    prices: str | None = Field(default=None, description="The text of a CSV of daily closes.")
    horizon: str | None = Field(default=None, description="Such as 6m or 2y.")
    risk: Appetite | None = None
    cases: list[str] = Field(default=[], description=f"Yours, each like “{EXAMPLE}”.")


class ChangesBody(Body):
    comment: str
    draft: int | None = Field(default=None, description="The draft that was read.")


def memo_routes(desk: Desk, actor: Actor) -> APIRouter:
    router = APIRouter(prefix="/memos")

    @router.post("", status_code=202)
    async def start(body: MemoBody, wait: bool = False) -> Json:
        """With `wait`, until the draft is ready."""
        prices = body.prices and body.prices.encode(errors="replace")
        order = Order(
            text=body.hypothesis,
            tickers=body.tickers,
            horizon=body.horizon,
            risk=body.risk,
            cases=body.cases,
            filings=[await desk.filings.named(actor, one) for one in body.filings],
            prices=Upload(prices, "prices.csv") if prices else None,
        )
        run = await desk.memos.start(actor, order)
        return shapes.run(await desk.settle(run.id) if wait else run)

    @router.post("/{run}/changes", status_code=202)
    async def request_changes(run: str, body: ChangesBody, wait: bool = False) -> Json:
        """Make a new draft, from the step that the comment affects."""
        found = await desk.memos.request_changes(actor, run, body.comment, draft=body.draft)
        return shapes.run(await desk.settle(found.id) if wait else found)

    @router.post("/{run}/track")
    async def track(run: str) -> Json:
        """Make a thesis of its claims."""
        return shapes.version((await desk.memos.track(actor, run)).head)

    @router.get("/{run}/pdf", response_class=Response)
    async def pdf(run: str) -> Response:
        """The approved memo, or else the latest draft."""
        return Response(await desk.memos.pdf(actor, run), media_type="application/pdf")

    @router.get("/{run}/archive", response_class=Response)
    async def archive(run: str) -> Response:
        """A zip of each step's record."""
        return Response(await desk.memos.archive(actor, run), media_type="application/zip")

    return router
