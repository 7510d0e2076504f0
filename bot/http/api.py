"""The API: the terminal's operations and JSON, behind a bearer token."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPBearer

from bot import shapes
from bot.http.bodies import CheckBody, GroupBody, PickBody, ReviewBody, body_of, raw
from bot.http.events import event_stream
from bot.http.figures import figure_routes
from bot.http.guidance import guidance_routes
from bot.http.memos import memo_routes
from bot.http.notes import note_routes
from bot.http.questions import question_routes
from bot.http.reasoning import reasoning_routes
from bot.shapes import Json
from core.desk.desk import Desk
from core.desk.filings import Upload
from core.runs.run import RunState
from core.theses.access import Actor

API = Actor(name="api", operator=True)


def api_routes(desk: Desk, closing: asyncio.Event) -> APIRouter:
    # This only describes the token to OpenAPI. `Guard` checks it.
    router = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])
    router.include_router(_theses(desk), tags=["theses"])
    router.include_router(note_routes(desk, API), tags=["theses"])
    router.include_router(_filings(desk), tags=["filings"])
    router.include_router(_runs(desk, closing), tags=["runs"])
    router.include_router(figure_routes(desk, API), tags=["figures"])
    router.include_router(question_routes(desk, API), tags=["figures"])
    router.include_router(guidance_routes(desk, API), tags=["figures"])
    router.include_router(reasoning_routes(desk, API), tags=["beliefs and odds"])
    router.include_router(memo_routes(desk, API), tags=["memos"])
    return router


def _theses(desk: Desk) -> APIRouter:
    router = APIRouter(prefix="/theses")

    @router.get("")
    async def list_theses(archived: bool = False) -> list[Json]:
        return [shapes.position(one) for one in await desk.book.listing(API, archived=archived)]

    @router.post("", openapi_extra=raw("application/json", "application/yaml", "*/*"))
    async def add_thesis(
        request: Request, name: str = "The body", ticker: str | None = None, dry_run: bool = False
    ) -> Json | list[Json]:
        """The body is a thesis file or a document. It makes a version if it differs from the head.

        A document about several companies gives a list.
        """
        found = await desk.imports.read(API, await body_of(request), name, ticker)
        saved = await desk.imports.add(API, found, dry_run=dry_run)
        past = await asyncio.gather(*(desk.history.on_saving(API, one) for one in saved))
        added = list(map(shapes.added, found, saved, past))
        return added if len(added) > 1 else added[0]

    @router.get("/{thesis}")
    async def show_thesis(thesis: str, version: int | None = None) -> Json:
        shown = await desk.theses.version(API, thesis, version)
        return shapes.noted_version(shown, await desk.notes.on(API, shown.thesis.id))

    @router.get("/{thesis}/lines/{line}/pick")
    async def list_measures(thesis: str, line: str, falsifier: int = 0) -> list[Json]:
        """The measures that a test for this claim or trigger can be picked from."""
        picking = await desk.lines.picking(API, thesis, line, falsifier)
        return [shapes.offer(one) for one in picking.offers]

    @router.post("/{thesis}/lines/{line}/pick")
    async def pick(thesis: str, line: str, body: PickBody) -> Json:
        """Give a line a test, or leave it to a person. It makes a version."""
        saved = await desk.lines.pick(API, thesis, line, body.falsifier, body.test, body.version)
        return shapes.saved(saved, await desk.history.on_saving(API, saved))

    @router.post("/{thesis}/groups")
    async def name_group(thesis: str, body: GroupBody) -> Json:
        """Say which companies a group is. It makes a version."""
        saved = await desk.lines.name_group(API, thesis, body.name, " ".join(body.tickers))
        return shapes.saved(saved, await desk.history.on_saving(API, saved))

    @router.get("/{thesis}/history")
    async def thesis_history(thesis: str) -> list[Json]:
        return [shapes.revision(one) for one in await desk.theses.revisions(API, thesis)]

    return router


def _filings(desk: Desk) -> APIRouter:
    router = APIRouter(prefix="/filings")

    @router.get("")
    async def list_filings(ticker: str | None = None) -> list[Json]:
        return [shapes.filing(one) for one in await desk.filings.held(API, ticker)]

    @router.post("", status_code=201, openapi_extra=raw("application/octet-stream"))
    async def add_filing(request: Request, ticker: str | None = None, name: str = "") -> Json:
        """The body is the file. Give `ticker` if the filing does not state its own."""
        upload = Upload(await body_of(request), name or "The uploaded file")
        return shapes.filing(await desk.filings.add(API, upload, ticker))

    @router.get("/{filing}")
    async def read_filing(filing: str) -> Json:
        """The document as understood: its text, sections and facts."""
        arrival = await desk.filings.read(await desk.filings.named(API, filing))
        return await asyncio.to_thread(shapes.document, arrival.document)

    @router.delete("/{filing}")
    async def remove_filing(filing: str) -> Json:
        """Withdraw it: its text, vectors and quotes go, and the states that were decided stay."""
        return shapes.withdrawn(await desk.withdrawals.withdraw(API, filing))

    return router


def _runs(desk: Desk, closing: asyncio.Event) -> APIRouter:
    router = APIRouter(prefix="/runs")

    @router.get("")
    async def list_runs(thesis: str | None = None, open: bool = False) -> list[Json]:
        thesis_id = (await desk.theses.find(API, thesis)).id if thesis else None
        briefs = await desk.runs.briefs(API, thesis_id=thesis_id, only_open=open)
        return [shapes.brief(one) for one in briefs]

    @router.post("", status_code=202)
    async def check(body: CheckBody, wait: bool = False) -> Json:
        """Start a check, or return the one that is open. With `wait`, until its verdicts are in."""
        source = await desk.filings.named(API, body.filing) if body.filing else None
        baselines = [await desk.filings.named(API, one) for one in body.baselines]
        prices = None if body.prices is None else Upload(body.prices.encode(errors="replace"), "")
        started = await desk.checks.start(
            API, body.thesis, source, baselines=baselines, prices=prices, force=body.force
        )
        return shapes.run(await desk.settle(started.run.id) if wait else started.run)

    @router.get("/{run}")
    async def show_run(run: str) -> Json:
        return shapes.run(await desk.runs.get(API, run))

    @router.post("/{run}/review", responses={409: {"description": "A conflict"}})
    async def review(run: str, body: ReviewBody, response: Response) -> Json:
        """409 with the run if the thesis has changed, and with `detail` if a card was decided."""
        found = await desk.reviews.review(API, run, body.choices(), body.rest, body.reasons)
        if found.state is RunState.VERSION_CONFLICT:
            response.status_code = 409
        return shapes.run(found)

    @router.post("/{run}/recheck", status_code=202)
    async def recheck(run: str) -> Json:
        """Take up a run that conflicted or failed, keeping the decisions that still apply."""
        return shapes.run((await desk.checks.recheck(API, run)).run)

    @router.post("/{run}/cancel")
    async def cancel(run: str) -> Json:
        return shapes.run(await desk.reviews.cancel(API, run))

    @router.get("/{run}/events", response_class=StreamingResponse)
    async def events(
        run: str, last_event_id: Annotated[int, Header(ge=0, lt=2**63)] = 0
    ) -> Response:
        """Server-sent events until the run ends. `Last-Event-ID` resumes, even after a restart."""
        found = await desk.runs.get(API, run)
        if not (found.open or await desk.feed.events(last_event_id, run_id=found.id)):
            return Response(status_code=204)  # Which tells a browser not to connect again.
        stream = event_stream(desk.feed, found.id, last_event_id, closing)
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return StreamingResponse(stream, media_type="text/event-stream", headers=headers)

    return router
