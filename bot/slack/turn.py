"""One request, who made it, and the ways to answer it. Every handler takes a Turn."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Coroutine, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from cachetools import TTLCache

from bot.slack.blocks import Block, actions, command_button, escape, modal, pages, prose, section
from bot.slack.client.api import Refused, SlackApi, SlackFailure
from bot.slack.client.directory import Directory
from bot.slack.client.downloads import describe, download
from bot.slack.delivery.messages import Message, Rank, Upload, Whisper
from bot.slack.delivery.outbox import Outbox
from bot.slack.intake.actors import Actors
from bot.slack.intake.inbox import Receipt
from bot.slack.intake.request import Identity, Kind, Request, SharedFile, form_metadata
from bot.slack.views.check import run_key
from core.desk import filings
from core.desk.desk import Desk
from core.errors import BadInput, ThesisError
from core.theses.access import Actor

# A form that takes longer than this opens with a placeholder, before its trigger expires.
_PROMPT_SECONDS = 0.8
OFFER_SECONDS, _MOST_OFFERS = 24 * 3600, 1000


class FieldError(BadInput):
    """Shown under one field of the form, which stays open with what was typed."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


@dataclass
class Workspace:
    """What all turns share."""

    bot: Identity
    api: SlackApi
    outbox: Outbox
    directory: Directory
    actors: Actors
    desk: Desk
    redeliver: Callable[[str], Awaitable[None]]
    """Sends those of a run's messages that never reached Slack."""
    reading: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(4))
    """Held while a file is in memory, so that a flood of uploads waits in the inbox."""
    offered: MutableMapping[tuple[str, str | None], SharedFile] = field(
        default_factory=lambda: TTLCache(_MOST_OFFERS, OFFER_SECONDS)
    )
    """The last file that each person lately shared in each channel with no word to the bot."""


class Turn:
    """A handler may be run again after a crash, so its replies are numbered and sent once."""

    def __init__(self, workspace: Workspace, receipt: Receipt, actor: Actor) -> None:
        self.workspace = workspace
        self.desk = workspace.desk
        self.request: Request = receipt.request
        self.actor = actor
        self.text = receipt.request.text
        """What follows the subcommand, the value of the button, or what the form is about."""
        self.resumed = receipt.restarts > 0
        """Whether it was under way at a crash, and so may be partly done."""
        self.answered = False
        self._receipt = receipt
        self._replies = itertools.count()

    @property
    def name(self) -> str | None:
        """The first word of the text, which is a thesis for most subcommands."""
        return next(iter(self.text.split()), None)

    async def tell(self, *parts: str | Block, key: str | None = None) -> None:
        """Reply privately, with blocks or markup."""
        request, self.answered = self.request, True
        blocks = [section(part) if isinstance(part, str) else part for part in parts]
        if self.actor.dm and request.direct and not request.works_anywhere:
            await self.post(blocks, key=key)
            return
        where = request.model_dump(include={"user", "channel", "thread", "response_url"})
        key = key or self._next_key()
        await self.workspace.outbox.send(
            *(
                Whisper(key=f"{key} {n}", blocks=page, **where)
                for n, page in enumerate(pages(blocks))
            )
        )

    async def post(
        self, blocks: Sequence[Block], channel: str | None = None, *, key: str | None = None
    ) -> Message:
        """Post for all to see, in `channel` or else where they asked. Returns the first message."""
        request, key = self.request, key or self._next_key()
        self.answered = True
        spoken_here = request.kind is Kind.MESSAGE and channel is None
        channel = channel or self.actor.here or request.user
        thread = (
            (request.thread or (None if request.direct else request.ts)) if spoken_here else None
        )
        first = Message(
            key=key, channel=channel, thread=thread, rank=Rank.ANSWER, owner=request.user, blocks=[]
        )
        await self.workspace.outbox.send(
            *(
                first.but(key=f"{key} {n}" if n else key, blocks=page)
                for n, page in enumerate(pages(blocks))
            )
        )
        return first

    async def attach(self, under: Message, name: str, title: str, data: bytes) -> None:
        """Put a file in the thread of a message that `post` has returned."""
        where: Block = {"channel": under.channel, "parent": under.key, "thread": under.thread}
        where["owner"] = self.request.user
        file = Upload(key=f"{under.key} {name}", name=name, title=title, data=data, **where)
        await self.workspace.outbox.send(file)

    async def share(self, blocks: Sequence[Block], home: str | None) -> Message:
        """Post in a thesis's `home` channel if that is where they asked, or else in their DM."""
        if self.actor.here == home or (self.actor.dm and self.request.channel == self.actor.dm):
            return await self.post(blocks)
        await self.tell("It is in your direct messages from Thesis.")
        return await self.post(blocks, self.request.user)

    async def open(self, view: Block, again: str | None) -> str | None:
        """Open a modal and return its id. If it is too late, offer the subcommand `again`."""
        self.answered = True
        if self.request.trigger:
            with suppress(SlackFailure):
                opened = await self.workspace.api.ask(
                    "views.open",
                    patience=2,
                    trigger_id=self.request.trigger,
                    view=self._placed(view),
                )
                return str((opened.get("view") or {}).get("id") or "")
        title = escape(view["title"]["text"])
        if again:
            button = command_button("Open the form", again, "primary")
            why = [block for block in view["blocks"][:1] if block["type"] == "section"]
            await self.tell(f"*{title}*", *why, actions(button))
        else:
            await self.tell(f"Slack did not open *{title}* in time. Press its button again.")
        return None

    async def open_slowly(
        self, title: str, making: Coroutine[Any, Any, Block], again: str | None
    ) -> None:
        """Open a modal that may take a while to make. From a form, it takes the form's place."""
        task = asyncio.create_task(making)
        try:
            await asyncio.wait([task], timeout=_PROMPT_SECONDS)
            late = not task.done()
            first = modal(title, [section("⏳ Working on it…")]) if late else task.result()
            replace = {"response_action": "update", "view": self._placed(first)}
            if self.request.kind is Kind.FORM and self._receipt.acknowledge(replace):
                view = self.request.view
                await asyncio.sleep(_PROMPT_SECONDS * late)  # Or the update may get there first.
            else:
                view = await self.open(first, again)
            if view and late:
                await self._fill(view, title, task)
        finally:
            task.cancel()

    def accept(self) -> None:
        """Close the form now. An error from here on is told privately, with what was typed."""
        self._receipt.acknowledge()

    async def download(self, file: SharedFile) -> filings.Upload:
        file = await describe(self.workspace.api, file)
        data = await download(self.workspace.api, file)
        return filings.Upload(data, file.name, file.permalink, file.user)

    async def must_be_able_to_post(self, channel: str | None = None) -> None:
        """Refuse before any work whose results would have nowhere to go."""
        channel = channel or self.actor.channel
        if channel is None or channel in (self.actor.dm, self.request.user):
            return
        room = await self.workspace.directory.room(channel)
        which = "this channel" if channel == self.request.channel else "that thesis's channel"
        if not room.joined:
            raise BadInput(
                f"Thesis is not in {which}. Type `/invite @Thesis` there, then try again."
            )
        if room.archived:
            raise BadInput(f"Thesis cannot post in {which}, which is archived. Unarchive it first.")

    async def address_of(self, run_id: str) -> str | None:
        """A link to the run's first message, once that is posted."""
        place = await self.workspace.outbox.table.place(run_key(run_id))
        workspace = self.workspace.bot.url.rstrip("/")
        if not (place and workspace):
            return None
        return f"{workspace}/archives/{place.channel}/p{place.ts.replace('.', '')}"

    async def _fill(self, view: str, title: str, task: asyncio.Task[Block]) -> None:
        try:
            made = await task
        except ThesisError as error:
            with suppress(SlackFailure):
                await self._update(view, modal(title, [section(prose(str(error)))]))
            raise
        await self._update(view, made)

    async def _update(self, view_id: str, view: Block) -> None:
        try:
            await self.workspace.api.ask("views.update", view_id=view_id, view=self._placed(view))
        except Refused as refused:
            if refused.code != "not_found":  # They have closed it.
                raise

    def _placed(self, view: Block) -> Block:
        """A view's `private_metadata` comes back as `text`. The channel is kept beside it."""
        channel = self.actor.here if self.request.direct else self.request.channel
        return view | {"private_metadata": form_metadata(channel, view.get("private_metadata", ""))}

    def _next_key(self) -> str:
        return f"reply {self.request.key} {next(self._replies)}"
