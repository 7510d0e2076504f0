"""Writing a thesis: the form, a draft to start from, and a thesis file."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from bot.slack.blocks import Block, bold, escape, prose, untouched
from bot.slack.client.api import SlackFailure
from bot.slack.handlers import beliefs, home
from bot.slack.intake.request import SharedFile, is_direct
from bot.slack.turn import FieldError, Turn
from bot.slack.views.forms import LEVELS, draft_form, thesis_form
from bot.slack.views.thesis import saved_blocks
from core.desk.theses import Saved
from core.errors import BadInput, ThesisError, VersionConflict
from core.theses.access import Actor
from core.theses.file import read_thesis
from core.theses.ids import clean_ticker, identify
from core.theses.plain import one_line
from core.theses.thesis import Claim, Levels, Thesis
from core.theses.typed import read_claims
from core.theses.validation import new_thesis, read_price


async def new(turn: Turn) -> None:
    await turn.must_be_able_to_post()
    blank = Thesis(id="", ticker=(turn.name or "").upper()[:20], title="", claims=())
    await turn.open(thesis_form(blank, ask_where=not turn.actor.channel), f"new {blank.ticker}")


async def edit(turn: Turn) -> None:
    holding = await turn.desk.theses.find(turn.actor, turn.name)
    turn.actor.must_review(holding)
    holding.must_be_live(turn.actor.command)
    await turn.open(thesis_form(holding.thesis, version=holding.head.number), f"edit {holding.id}")


async def draft(turn: Turn) -> None:
    await turn.must_be_able_to_post()
    if turn.name is None:
        await turn.open(draft_form(), "draft")
    else:
        await _draft(turn, turn.name, turn.text.removeprefix(turn.name))


async def submit_draft(turn: Turn) -> None:
    await _draft(turn, turn.request.fields["ticker"], turn.request.fields.get("pitch", ""))


async def submit_thesis(turn: Turn) -> None:
    fields = turn.request.fields
    if turn.text:
        name, version = turn.text.split()
        old = (await turn.desk.theses.version(turn.actor, name, int(version))).thesis
        thesis = await asyncio.to_thread(_read, fields, old)
        try:
            saved = await turn.desk.theses.edit(turn.actor, name, thesis, int(version))
        except VersionConflict as conflict:
            raise FieldError("claims", f"{conflict} Copy your text first.") from None
    else:
        thesis = await asyncio.to_thread(_read, fields, None)
        turn.actor = await _author(turn)
        saved = await turn.desk.theses.create(turn.actor, thesis)
    turn.accept()
    await _announce(turn, saved)
    with suppress(SlackFailure):
        await home.refresh(turn)


async def add(turn: Turn) -> None:
    if not turn.request.files:
        raise BadInput("Attach the thesis file (YAML or JSON) to a message saying `@Thesis add`.")
    await add_files(turn, turn.request.files)


async def add_files(turn: Turn, files: Sequence[SharedFile]) -> list[str]:
    """Save each thesis file or beliefs file, and return the ids of the theses."""
    added = []
    for file in files:
        async with turn.workspace.reading:
            upload = await turn.download(file)
            if await beliefs.add_upload(turn, upload):
                continue
            thesis = await asyncio.to_thread(read_thesis, upload.data, upload.name)
            saved = await turn.desk.theses.add(turn.actor, thesis)
        await _announce(turn, saved)
        added.append(saved.holding.id)
    return added


def is_thesis_file(file: SharedFile) -> bool:
    return file.name.lower().endswith((".yaml", ".yml", ".json"))


async def _draft(turn: Turn, ticker: str, pitch: str) -> None:
    async def form() -> Block:
        made = await turn.desk.drafts.draft(turn.actor, ticker, pitch)
        source = f"Drafted from the {escape(made.filing.title)}." if made.filing else None
        note = [source, made.note and prose(made.note), "Make it yours: nothing is saved yet."]
        ask_where = not turn.actor.channel
        return thesis_form(made.thesis, ask_where=ask_where, note=" ".join(filter(None, note)))

    ticker = clean_ticker(ticker)
    await turn.open_slowly(f"Drafting {ticker}", form(), f"draft {ticker} {pitch}".strip())


def _read(fields: dict[str, str], old: Thesis | None) -> Thesis:
    name = "ticker"
    try:
        ticker = old.ticker if old else clean_ticker(fields[name])
        prices = {}
        for name in LEVELS:
            if fields.get(name, "").strip():
                prices[name] = read_price(fields[name], name)
        name = "claims"
        # Slack does not promise to send the fields in their order.
        typed = "\n".join(fields[part] for part in sorted(fields) if part.startswith("claims"))
        claims = read_claims(typed, old.claims if old else ())
        title = one_line(fields.get("title", ""))
        if old is None:
            return new_thesis(ticker, claims, title, Levels(**prices))
        title = old.title if untouched(fields.get("title", ""), old.title) else title
        return _edited(old, claims, title, Levels(**prices))
    except BadInput as error:
        raise FieldError(name, str(error)) from None


def _edited(old: Thesis, claims: Sequence[Claim], title: str, levels: Levels) -> Thesis:
    """With all that the form does not show: ids, triggers, groups, and which claims are manual."""
    thesis = new_thesis(old.ticker, (*claims, *old.triggers), title, levels, old.id, old.groups)
    manual = {line.id for line in old.lines if line.manual}
    return thesis.with_lines(
        line.but(manual=line.id in manual) for line in identify(thesis.lines, old.lines)
    )


async def _author(turn: Turn) -> Actor:
    """The person, in the channel that they picked for the thesis if they picked one."""
    channel = turn.request.fields.get("channel")
    if not channel:
        return turn.actor
    directory = turn.workspace.directory
    if not (await directory.room(channel)).joined:
        raise FieldError("channel", "Thesis is not in that channel. Type /invite @Thesis there.")
    if not await directory.is_member(turn.actor.name, channel, insist=True):
        raise FieldError("channel", "Choose a channel that you are in.")
    return await turn.workspace.actors.of(turn.request.but(channel=channel))


async def _announce(turn: Turn, saved: Saved) -> None:
    holding = saved.holding
    name = bold(holding.id)
    if not (saved.changed or turn.resumed):
        await turn.tell(f"Nothing changed, so {name} stays at version {holding.head.number}.")
        return
    try:
        readings = await turn.desk.drafts.readings(turn.actor, holding.thesis)
    except ThesisError:  # It is saved all the same, and each card says how its claim was read.
        readings = []
    blocks = saved_blocks(holding, readings, saved.warnings)
    if holding.channel:
        await turn.post(blocks, holding.channel, key=f"saved {holding.id} {holding.head.number}")
    if holding.channel is None:
        await turn.tell(*blocks)
    elif holding.channel != turn.request.channel and not is_direct(holding.channel):
        await turn.tell(f"Saved {name}. See how it was read in <#{holding.channel}>.")
    await beliefs.suggest_for_claims(turn, holding)
