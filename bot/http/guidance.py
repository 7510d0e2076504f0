"""The API's route for a company's record of guidance."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from bot import shapes
from core.desk.desk import Desk
from core.filings.citation import Citation
from core.guidance.guide import Change, Movement
from core.guidance.record import Outcome
from core.theses.access import Actor


class GuideRevision(BaseModel):
    low: float | None = Field(description="In whole units. Null for an open end.")
    high: float | None
    unit: str | None
    change: Change | None = Field(description="Null if no earlier guide is known.")
    prior_low: float | None
    prior_high: float | None
    quote: str
    citations: list[Citation]


class GuidedResult(BaseModel):
    value: float
    outcome: Outcome = Field(description="Against the last guide.")
    citations: list[Citation]


class GuidedFigure(BaseModel):
    measure: str
    part: str = Field(description="Empty for the whole company.")
    basis: str
    movement: Movement | None = Field(description="Set if the guide is of its growth.")
    period: str | None
    revisions: list[GuideRevision] = Field(description="Oldest first.")
    result: GuidedResult | None


class GuidanceRecord(BaseModel):
    ticker: str
    guides: list[GuidedFigure] = Field(description="Latest period first.")
    outcomes: dict[Outcome, int]


def guidance_routes(desk: Desk, actor: Actor) -> APIRouter:
    router = APIRouter(prefix="/guidance")

    @router.get("/{ticker}")
    async def guidance_record(ticker: str) -> GuidanceRecord:
        """Each guide, its revisions and the outcome. It needs no thesis."""
        return GuidanceRecord(**shapes.guidance_record(await desk.guidance.record(actor, ticker)))

    return router
