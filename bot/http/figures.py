"""The API's route for a figure's history."""

import json
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from bot import shapes
from core.desk.desk import Desk
from core.desk.figures import FigureRequest, Length
from core.filings.citation import Citation
from core.theses.access import Actor
from core.theses.ids import clean_ticker

_NOTES = {
    "description": "A JSON list of sentences on what is missing.",
    "schema": {"type": "string"},
}


class FigurePoint(BaseModel):
    period: str = Field(description="Such as Q3 2025 or FY 2025. For a balance, its date.")
    start: date | None = Field(description="Null for a balance.")
    end: date | None = Field(description="Null if the document gives no dates.")
    value: float = Field(description="Money in whole units. 13.26% is 13.26.")
    unit: str
    derived: bool = Field(description="Whether it rests on a quarter that nobody printed.")
    citations: list[Citation]


def figure_routes(desk: Desk, actor: Actor) -> APIRouter:
    router = APIRouter(prefix="/figures")

    @router.get("/{ticker}", responses={200: {"headers": {"Thesis-Notes": _NOTES}}})
    async def figure_history(
        response: Response,
        ticker: str,
        formula: Annotated[str, Query(description="Or plain words, such as gross margin.")],
        length: Length | None = None,
        last: Annotated[int | None, Query(ge=1)] = None,
        as_of: date | None = None,
    ) -> list[FigurePoint]:
        """Oldest first. It needs no thesis and no stored filing."""
        request = FigureRequest(
            ticker=clean_ticker(ticker), formula=formula, length=length, last=last, as_of=as_of
        )
        found = await desk.figures.history(actor, request)
        response.headers["Thesis-Notes"] = json.dumps(found.notes)
        return [FigurePoint(**shapes.point(one)) for one in found.points]

    return router
