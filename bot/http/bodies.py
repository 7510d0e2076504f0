"""What requests to the API carry."""

from typing import Any

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field

from core.runs.review import Choice, Rest, choices_of
from core.theses.pick import Pick
from core.theses.thesis import State

FILING = "The id of a filing that is held, an accession number or an EDGAR address."


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CheckBody(Body):
    thesis: str
    filing: str | None = Field(default=None, description=f"{FILING} By default the newest.")
    baselines: list[str] = []
    prices: str | None = Field(default=None, description="A CSV of daily closes, as text.")
    force: bool = False


class ReviewBody(Body):
    approve: list[str] = []
    reject: list[str] = []
    skip: list[str] = []
    set: dict[str, State] = Field(default={}, description="By id, the reviewer's own state.")
    rest: Rest | None = Field(default=None, description="For every other open card.")
    reasons: dict[str, str] = Field(default={}, description="By claim, why it was decided so.")

    def choices(self) -> list[Choice]:
        return choices_of(self.approve, self.reject, self.skip, self.set.items())


class PickBody(Body):
    falsifier: int = Field(default=0, ge=0, description="Counted from 1. 0 is the line itself.")
    test: Pick | None = Field(description="Null if you will judge this one yourself.")
    version: int | None = Field(default=None, description="Refuse if the head is another.")


class GroupBody(Body):
    name: str
    tickers: list[str]


def raw(*media_types: str) -> dict[str, Any]:
    """Tells OpenAPI of a body that a route reads by itself."""
    schemas = {kind: {"schema": {"type": "string", "format": "binary"}} for kind in media_types}
    return {"requestBody": {"required": True, "content": schemas}}


async def body_of(request: Request) -> bytes:
    """The file that was sent as the body."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the body, as `curl --data-binary` does.")
    return await request.body()
