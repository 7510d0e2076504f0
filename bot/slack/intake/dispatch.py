"""Takes each request from the inbox to its handler, and each error back to the person."""

import asyncio
import logging
import re
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from difflib import get_close_matches

from bot.slack import registry
from bot.slack.blocks import escape, prose, quoted, shorten
from bot.slack.handlers import checks, home, proposals, questions
from bot.slack.intake.completion import with_channel_names, with_its_files
from bot.slack.intake.inbox import MOST_RESTARTS, Receipt
from bot.slack.intake.request import Kind, Request
from bot.slack.turn import FieldError, Turn, Workspace
from bot.slack.views.help import greeting, help_blocks
from core.desk.intents import read_intent
from core.desk.mailbox import Place
from core.errors import BadInput, StoreFailure, ThesisError
from core.theses.access import Actor

log = logging.getLogger(__name__)

# A command that is silent for longer than this looks as if it had been lost.
SILENCE_SECONDS = 4.0

_HELP = ("", "help", "--help", "?")
_MISTYPED = 0.8
_LEAD_IN = re.compile(
    r"^(?:(?:/thesis|please|hi|hello|hey|(?:can|could) you)\b[\s,!]*)+", re.IGNORECASE
)
_FAULT = "Thesis hit a fault of its own, which is in its log. Try again."
_CRASHED = "Thesis stopped again and again while working on that, and has given it up."


class Dispatcher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._queues: defaultdict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def handle(self, receipt: Receipt) -> Request | None:
        """Returns the request to handle in its place, if it came without its files."""
        request, workspace = receipt.request, self._workspace
        channel = request.channel or ""
        if request.may_lack_files and (fuller := await with_its_files(workspace.api, request)):
            return fuller
        if request.kind is Kind.DELETION:
            await workspace.outbox.deleted(Place(channel, request.ts or ""))
            return None
        if request.clicked and request.response_url:
            workspace.outbox.clicked(Place(channel, request.clicked), request.response_url)
        if request.name not in registry.CARD_ACTIONS:  # Those come too fast to retry for each.
            workspace.outbox.heard_from(channel)
            workspace.outbox.heard_from(request.user)
        if request.kind in (Kind.CHANNEL, Kind.INVITATION):
            workspace.directory.forget(channel)
            await workspace.actors.refresh(channel)
        else:
            await self._answer(receipt)
        if request.kind is Kind.INVITATION:
            await workspace.outbox.send(greeting(channel, request.user or None))
        return None

    async def _answer(self, receipt: Receipt) -> None:
        request = receipt.request
        on_a_card = request.kind is Kind.CLICK and request.name in registry.CARD_ACTIONS
        turn = Turn(self._workspace, receipt, Actor(name=request.user))
        try:
            if receipt.restarts > MOST_RESTARTS:
                raise BadInput(_CRASHED)
            async with AsyncExitStack() as held:
                if on_a_card:  # Reject and then Approve the rest must not change places.
                    await held.enter_async_context(self._queues[request.channel])
                turn.actor = await self._workspace.actors.of(request, wide=not on_a_card)
                turn.actor.must_be_ours()
                await _route(turn)
        except StoreFailure:
            raise
        except ThesisError as error:
            await _refuse(turn, receipt, error)
        except Exception:
            log.exception("A %s failed", request.kind)
            await _refuse(turn, receipt, ThesisError(_FAULT))


async def _route(turn: Turn) -> None:
    request, workspace = turn.request, turn.workspace
    if is_typed := request.kind in (Kind.COMMAND, Kind.MESSAGE):
        turn.text = await with_channel_names(workspace.api, workspace.directory, request)
    if request.kind is Kind.HOME:
        await home.show(turn)
    elif is_typed and not request.files and (intent := read_intent(turn.text)):
        await proposals.offer(turn, intent)  # Ahead of the subcommands, of which `add` is one.
    elif request.kind is Kind.MESSAGE:
        await _message(turn)
    elif request.kind is Kind.COMMAND or request.name == "command":
        await _command(turn)
    elif request.kind is Kind.FORM and request.name in registry.FORMS:
        await registry.FORMS[request.name](turn)
    elif request.kind is Kind.SHORTCUT and request.name in registry.SHORTCUTS:
        await registry.SHORTCUTS[request.name](turn)
    elif action := (registry.CARD_ACTIONS | registry.ACTIONS).get(request.name):
        await action(turn)


async def _message(turn: Turn) -> None:
    word, rest = _split(turn.text)
    if turn.request.files and word not in registry.COMMANDS:
        await checks.offer(turn)
    elif _is_a_command(word, rest, turn.request):
        await _command(turn)
    else:
        await questions.ask(turn)


def _is_a_command(word: str, rest: str, request: Request) -> bool:
    """“Show aapl” is the subcommand, and “show me what it says about tariffs” is a question."""
    command, asks = registry.COMMANDS.get(word), rest.endswith("?")
    arguments = [one for one in rest.split() if not one.startswith(("--", "—", "<@"))]
    if command is None:
        brief = len(arguments) <= 1 and not (asks or word.endswith("?") or request.thread)
        mistyped = brief and get_close_matches(word, registry.COMMANDS, 1, _MISTYPED)
        return bool(mistyped) or (word in _HELP and not rest)
    if request.files:
        return True
    if command.words is None:
        return not (asks and request.thread)
    return len(arguments) <= command.words and not asks


async def _command(turn: Turn) -> None:
    word, turn.text = _split(turn.text)
    if word in _HELP:
        groups = {name: [(c.usage, c.help) for c in cs] for name, cs in registry.GROUPS.items()}
        await turn.tell(*help_blocks(groups))
        return
    if word not in registry.COMMANDS:
        near = get_close_matches(word, [*registry.COMMANDS, "help"], 1)
        guess = f" Did you mean `/thesis {near[0]}`?" if near else ""
        raise BadInput(f"There is no subcommand “{word[:40]}”.{guess} `/thesis help` lists them.")
    reassurance = asyncio.create_task(_reassure(turn))
    try:
        await registry.COMMANDS[word].handler(turn)
    finally:
        reassurance.cancel()


async def _reassure(turn: Turn) -> None:
    await asyncio.sleep(SILENCE_SECONDS)
    if turn.answered:
        return
    with suppress(StoreFailure):
        working = turn.tell("⏳ Working on it…", key=f"working {turn.request.key}")
        await asyncio.shield(working)


def _split(text: str) -> tuple[str, str]:
    """The subcommand and the rest, without a polite lead-in, backticks or a slash."""
    word, *rest = _LEAD_IN.sub("", text.strip("` ")).split(maxsplit=1) or [""]
    return word.lower().rstrip(":,.!"), "".join(rest)


def _first_filled(fields: dict[str, str]) -> str:
    """Where to show an error that is about the whole form."""
    return min(fields, key=lambda name: (not fields[name], name))


async def _refuse(turn: Turn, receipt: Receipt, error: ThesisError) -> None:
    request = turn.request
    if request.kind is Kind.HOME or not request.addressed:
        log.warning("Nobody was told: %s", error)
        return
    if request.fields:
        name = error.name if isinstance(error, FieldError) else _first_filled(request.fields)
        errors = {name: shorten(str(error).replace("`", ""), 1000)}
        if receipt.acknowledge({"response_action": "errors", "errors": errors}):
            return
    # The form has closed, so anything long enough to mind typing again is given back.
    typed = [quoted(escape(text)) for text in request.fields.values() if " " in text.strip()]
    await turn.tell(prose(str(error)), *(["What you typed:", *typed] if typed else []))
