"""An answer's JSON, which the terminal and the API share."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from core.filings.citation import Citation

if TYPE_CHECKING:
    from core.desk.questions import Reply


class AnsweredFigure(BaseModel):
    ticker: str
    period: str
    value: float = Field(description="Money in whole units; 13.26% is 13.26.")
    unit: str
    formula: str


class Answered(BaseModel):
    answer: str = Field(description="It ends with any part that could not be answered.")
    figures: list[AnsweredFigure]
    citations: list[Citation]


def answered(reply: "Reply") -> Answered:
    return Answered(
        answer="\n".join([*reply.lines, *reply.found.notes]),
        figures=[
            AnsweredFigure(
                ticker=one.ticker,
                period=one.figure.period,
                value=float(one.figure.value),
                unit=one.figure.unit,
                formula=one.figure.formula,
            )
            for one in reply.found.figures
        ],
        citations=list(reply.answer.citations),
    )
