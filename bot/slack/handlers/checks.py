"""Starting a check, from a command, a mention with a file, an offer or the upload form."""

import json
from contextlib import suppress

from bot.slack.blocks import actions, bold, button, context, escape, link, prose
from bot.slack.client.api import SlackFailure
from bot.slack.handlers.adding import add_files, is_thesis_file
from bot.slack.intake.request import Kind, SharedFile, read_file
from bot.slack.turn import FieldError, Turn
from bot.slack.views.book import run_list
from bot.slack.views.filings import consent_blocks
from bot.slack.views.forms import upload_form
from bot.slack.views.thesis import place_name
from core.desk.checks import NothingNew, Started
from core.desk.filings import AnotherCompany, Source
from core.desk.sharing import NeedsConsent
from core.errors import BadInput, NotFound, OutsideFailure, StoreFailure, ThesisError
from core.services.edgar.client import is_reference
from core.theses.holding import Holding

_FORCE = ("--force", "—force")  # A phone turns two hyphens into a dash.
_FILLER = ("please", "this", "it", "against", "with")
_NOT_FILINGS = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".mp4", ".mov", ".xlsx", ".csv", ".zip")
_OFFERS = 5
_RUNS = 20


async def check(turn: Turn) -> None:
    words = [word for word in turn.text.split() if word.lower().strip(",.!?") not in _FILLER]
    force = any(word in _FORCE for word in words)
    reference = next((word for word in words if is_reference(word)), None)
    names = [word.strip(",.!?") for word in words if word != reference and word not in _FORCE]
    files = list(turn.request.files) or await _files_above(turn)
    prices, files = await _price_file_among(turn, files)
    added = await add_files(turn, [file for file in files if is_thesis_file(file)])
    files = [file for file in files if not is_thesis_file(file)]
    if names[1:] and not files:
        raise BadInput(
            f"“{names[1][:60]}” is not an accession number or an EDGAR address. "
            "To check a file of yours, type `/thesis upload`."
        )
    holding = await _checkable(turn, next(iter([*names, *added]), None))
    for file in files:
        await _check_file(turn, holding, file, force=force, prices=prices)
    if prices and not files:
        await _start(turn, holding, reference, "", force, prices=prices)
    elif not files:
        await _check_without_a_file(turn, holding, reference, force=force)


async def upload(turn: Turn) -> None:
    if turn.request.files:
        await check(turn)
    else:
        holding = await _checkable(turn, turn.name)
        await turn.open(upload_form(holding), f"upload {holding.id}")


async def submit_upload(turn: Turn) -> None:
    holding = await _checkable(turn, turn.text)
    if not turn.request.files:
        raise FieldError("filing", "Choose a file.")
    turn.accept()
    for file in turn.request.files:
        await _check_file(turn, holding, file)


async def offer(turn: Turn) -> None:
    """Offer to check a file that came with no subcommand."""
    request = turn.request
    if request.addressed and all(map(is_thesis_file, request.files)):
        await add_files(turn, request.files)
        return
    file = next((f for f in request.files if _may_be_a_filing(f) or request.addressed), None)
    holdings = [
        holding
        for holding in await turn.desk.theses.visible(turn.actor)
        if holding.channel == request.channel
        or (request.addressed and turn.actor.belongs_to(holding.channel))
    ]
    if file and holdings:
        turn.workspace.offered[request.user, request.channel] = file
        said = f"{file.name} {turn.text}".lower()
        holdings.sort(key=lambda holding: holding.ticker.lower() not in said)
        buttons = [button(f"Check {h.id}", *_again(h, file)) for h in holdings[:_OFFERS]]
        hint = context("Next time, write `@Thesis check THESIS` with the file.")
        await turn.tell(f"Check a thesis against {bold(file.name, 200)}?", actions(*buttons), hint)
    elif request.addressed:
        raise NotFound("There is no thesis to check that against. Write one with `/thesis new`.")


async def check_offered(turn: Turn) -> None:
    # Older buttons have no `share` and no `prices`.
    thesis, file, force, share, prices, *_ = json.loads(turn.text) + 2 * [None]
    holding, sheet = await _checkable(turn, thesis), prices and SharedFile(id=prices)
    await _check_file(turn, holding, SharedFile(**file), force, bool(share), sheet)


async def keep_private(turn: Turn) -> None:
    await turn.tell("Nothing was shared, and no run was started.")


async def runs(turn: Turn) -> None:
    thesis = (await turn.desk.theses.find(turn.actor, turn.name)).id if turn.name else None
    briefs = [b for b in await turn.desk.runs.briefs(turn.actor, thesis_id=thesis) if not b.quiet]
    shown = sorted(briefs, key=lambda brief: not brief.pending)[:_RUNS]
    await turn.tell(*run_list([(b, await turn.address_of(b.id)) for b in shown], len(briefs)))


async def say_started(turn: Turn, started: Started) -> None:
    """Tell them where the run is, unless its summary is about to appear in front of them."""
    run = started.run
    address = await turn.address_of(run.id)
    name = link(address, f"run {run.id}")
    where = place_name(run.channel)
    if started.already_open and not turn.resumed:
        late = "" if address else " Its cards have not reached Slack, and are being sent again."
        await turn.workspace.redeliver(run.id)
        await turn.tell(
            f"That check of {escape(run.ticker)} is already open: {name}, in {where}.{late}"
        )
    elif run.channel != turn.request.channel or turn.request.thread or turn.request.from_home:
        await turn.tell(f"Checking {escape(run.ticker)} ({name}). Its cards go to {where}.")


async def _checkable(turn: Turn, name: str | None) -> Holding:
    try:
        holding = await turn.desk.theses.find(turn.actor, name)
    except NotFound:
        await turn.must_be_able_to_post()  # The likelier trouble, and the first to put right.
        raise
    await turn.must_be_able_to_post(holding.channel)
    await turn.workspace.actors.refresh(holding.channel or "")
    return holding


async def _price_file_among(
    turn: Turn, files: list[SharedFile]
) -> tuple[SharedFile | None, list[SharedFile]]:
    """The first CSV of daily closes, and the other files."""
    from core.market.price_file import is_a_price_file  # It loads NumPy.

    for file in (one for one in files if one.name.lower().endswith(".csv")):
        if is_a_price_file((await turn.download(file)).data):
            return file, [other for other in files if other != file]
    return None, files


async def _start(
    turn: Turn,
    holding: Holding,
    source: Source | None,
    key: str,
    force: bool,
    share: bool = False,
    prices: SharedFile | None = None,
) -> None:
    request = f"{turn.request.key} {key}"
    sheet = await turn.download(prices) if prices else None
    started = await turn.desk.checks.start(
        turn.actor, holding.id, source, prices=sheet, force=force, share=share, request=request
    )
    await say_started(turn, started)


async def _check_file(
    turn: Turn,
    holding: Holding,
    file: SharedFile,
    force: bool = False,
    share: bool = False,
    prices: SharedFile | None = None,
) -> None:
    turn.workspace.offered.pop((turn.request.user, turn.request.channel), None)
    try:
        async with turn.workspace.reading:
            await _start(turn, holding, await turn.download(file), file.id, force, share, prices)
    except AnotherCompany as error:
        anyway = button("Check it anyway", *_again(holding, file, True, share, prices))
        await turn.tell(prose(str(error)), actions(anyway))
    except NeedsConsent as asked:
        await turn.tell(*consent_blocks(asked, *_again(holding, file, force, True, prices)))
    except BadInput as error:  # The other files of the message are still checked.
        await turn.tell(prose(str(error)))


async def _check_without_a_file(
    turn: Turn, holding: Holding, reference: str | None, *, force: bool
) -> None:
    if reference is None:
        await _hold_offered(turn, holding)
    try:
        await _start(turn, holding, reference, "", force)
    except StoreFailure:
        raise
    except (NothingNew, NotFound, OutsideFailure) as error:
        if reference:
            raise
        await turn.open(upload_form(holding, str(error)), f"upload {holding.id}")


async def _hold_offered(turn: Turn, holding: Holding) -> None:
    """Store the filing that they shared just before `/thesis check`, so that it can be picked."""
    file = turn.workspace.offered.get((turn.request.user, turn.request.channel))
    if file is None:
        return
    with suppress(ThesisError):
        async with turn.workspace.reading:
            arrival = await turn.desk.filings.read(await turn.download(file))
            if arrival.filing.form:
                await turn.desk.filings.add(turn.actor, arrival, holding.ticker)


async def _files_above(turn: Turn) -> list[SharedFile]:
    """The filings attached to the message that this one replies to."""
    request = turn.request
    if request.kind is not Kind.MESSAGE or not request.thread:
        return []
    try:
        thread = await turn.workspace.api.ask(
            "conversations.replies", channel=request.channel, ts=request.thread, limit="1"
        )
    except SlackFailure:
        return []
    first = (thread.get("messages") or [{}])[0]
    return list(filter(_may_be_a_filing, map(read_file, first.get("files") or [])))


def _may_be_a_filing(file: SharedFile) -> bool:
    return not (file.external or is_thesis_file(file) or file.name.lower().endswith(_NOT_FILINGS))


def _again(
    holding: Holding,
    file: SharedFile,
    force: bool = False,
    share: bool = False,
    prices: SharedFile | None = None,
) -> tuple[str, str]:
    """The action and value of a button that checks a file. It holds all that a restart needs."""
    rest = [force, share, prices and prices.id]
    value = json.dumps([holding.id, file.model_dump(), *rest])
    if len(value) > 2000:  # Slack is asked for the rest when the button is pressed.
        value = json.dumps([holding.id, {"id": file.id}, *rest])
    return f"check_file:{holding.id}", value
