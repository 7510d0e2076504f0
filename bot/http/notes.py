"""The API's routes for the desk's own evidence."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from bot import shapes
from bot.http.bodies import Body
from core.desk.desk import Desk
from core.theses.access import Actor


class NoteBody(Body):
    text: str
    claim: str | None = Field(default=None, description="The id of a claim or a trigger.")


class DeskNote(BaseModel):
    id: str
    thesis: str
    claim: str | None = Field(description="Null for the thesis as a whole.")
    text: str
    source: Literal["desk"]
    author: str
    said_by: str | None = Field(description="Set if it was made from another's message.")
    created_at: datetime
    private: bool = Field(description="Whether it is kept to a DM or a private channel.")


class WithdrawnNote(BaseModel):
    id: str
    thesis: str
    withdrawn: Literal[True]


def note_routes(desk: Desk, actor: Actor) -> APIRouter:
    router = APIRouter()

    @router.post("/theses/{thesis}/notes", status_code=201)
    async def add_note(thesis: str, body: NoteBody) -> DeskNote:
        """It makes no version and changes no state."""
        return DeskNote(**shapes.note(await desk.notes.add(actor, thesis, body.text, body.claim)))

    @router.get("/theses/{thesis}/notes")
    async def list_notes(thesis: str) -> list[DeskNote]:
        """Oldest first."""
        return [DeskNote(**shapes.note(one)) for one in await desk.notes.on(actor, thesis)]

    @router.delete("/notes/{note}")
    async def withdraw_note(note: str) -> WithdrawnNote:
        return WithdrawnNote(**shapes.withdrawn_note(await desk.notes.withdraw(actor, note)))

    return router
