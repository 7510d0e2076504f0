"""The API's route for a question."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from bot.answers import Answered, answered
from core.desk.desk import Desk
from core.theses.access import Actor


class QuestionBody(BaseModel):
    question: str
    ticker: str | None = Field(default=None, description="For a question that names no company.")
    before: list[str] = Field(default=[], description="Earlier questions, oldest first.")


def question_routes(desk: Desk, actor: Actor) -> APIRouter:
    router = APIRouter()

    @router.post("/ask")
    async def ask(body: QuestionBody) -> Answered:
        """What `@Thesis QUESTION` answers. It needs no thesis."""
        from core.desk.questions import Said

        thread = [Said(text) for text in body.before]
        reply = await desk.questions.ask(actor, body.question, ticker=body.ticker, thread=thread)
        return answered(reply)

    return router
