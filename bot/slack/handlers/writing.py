"""Writing a thesis: the form, and a draft to start from."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bot.slack.blocks import Block, bold, escape, prose, untouched
from bot.slack.client.api import SlackFailure
from bot.slack.handlers import beliefs, home
from bot.slack.intake.request import is_direct
from bot.slack.turn import FieldError, Turn
from bot.slack.views.forms import LEVELS, draft_form, thesis_form
from bot.slack.views.imported import left_out_blocks
from bot.slack.views.thesis import saved_blocks
from core.desk.theses import Saved
from core.errors import BadInput, VersionConflict
from core.theses.access import Actor
from core.theses.documents.found import Found
from core.theses.ids import clean_ticker, identify
from core.theses.plain import one_line
from core.theses.thesis import Thesis
from core.theses.validation import new_thesis, read_price
from core.theses.version import Version

OPEN = "--open"
"""After `add`, with the key of a held document. Only buttons send it."""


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
    """`turn.text` has the id and version that are edited, then the key of a held document."""
    about, theses = turn.text.split(), turn.desk.theses
    source = await turn.desk.imports.held(turn.actor, about.pop()) if len(about) % 2 else None
    edited = await theses.version(turn.actor, about[0], int(about[1])) if about else None
    old = edited.thesis if edited else None
    found = await asyncio.to_thread(_read, turn.request.fields, old, source)
    if found.doubts:
        key = await turn.desk.imports.hold(turn.actor, found)
        await turn.open_slowly("Thesis", _form(turn, key, found, edited), f"add {OPEN} {key}")
        return
    thesis = await asyncio.to_thread(_checked, found, old)
    if edited:
        try:
            saved = await theses.edit(turn.actor, about[0], thesis, edited.number)
        except VersionConflict as conflict:
            raise FieldError("claims", f"{conflict} Copy your text first.") from None
    else:
        turn.actor = await _author(turn)
        saved = await theses.create(turn.actor, thesis)
    turn.accept()
    await announce(turn, saved)
    if found.left_out:
        await turn.tell(*left_out_blocks(found.left_out))
    with suppress(SlackFailure):
        await home.refresh(turn)


async def corrections(turn: Turn, key: str) -> Block:
    """The form for a held document: a new thesis, or the next version of the one that is here."""
    await turn.must_be_able_to_post()
    found = await turn.desk.imports.held(turn.actor, key)
    holding = await turn.desk.theses.namesake(turn.actor, found.thesis_id)
    if holding:
        turn.actor.must_review(holding)
    return await _form(turn, key, found, holding.head if holding else None)


async def _form(turn: Turn, key: str, found: Found, edited: Version | None) -> Block:
    thesis = Thesis(
        id=edited.thesis.id if edited else "",
        ticker=found.ticker or "",
        title=found.title or "",
        claims=(),
        levels=found.levels,
    ).with_lines(found.lines)
    replaces = f" It will replace version {edited.number} of {bold(thesis.id)}." if edited else ""
    return thesis_form(
        thesis,
        version=edited.number if edited else None,
        ask_where=not (edited or turn.actor.channel),
        note=f"Check each line: nothing is saved yet.{replaces}",
        held=(key, found),
    )


async def _draft(turn: Turn, ticker: str, pitch: str) -> None:
    async def form() -> Block:
        made = await turn.desk.drafts.draft(turn.actor, ticker, pitch)
        source = f"Drafted from the {escape(made.filing.title)}." if made.filing else None
        note = [source, made.note and prose(made.note), "Make it yours: nothing is saved yet."]
        ask_where = not turn.actor.channel
        return thesis_form(made.thesis, ask_where=ask_where, note=" ".join(filter(None, note)))

    ticker = clean_ticker(ticker)
    await turn.open_slowly(f"Drafting {ticker}", form(), f"draft {ticker} {pitch}".strip())


def _read(fields: dict[str, str], old: Thesis | None, source: Found | None) -> Found:
    """What the form holds. It opened with the lines of `source` if there is one, or else `old`."""
    from core.theses.documents.pasted import read_box

    shown = source or old or Found()
    with _blaming("ticker"):
        ticker = old.ticker if old else clean_ticker(fields["ticker"])
    prices = _prices(fields)
    boxes = []
    for name, is_trigger in (("claims", False), ("triggers", True)):
        # Slack does not promise to send the fields in their order.
        typed = "\n".join(fields[part] for part in sorted(fields) if part.startswith(name))
        lines = [line for line in shown.lines if line.is_trigger == is_trigger]
        with _blaming(name):
            boxes.append(read_box(typed, lines, ticker, of_triggers=is_trigger))
    claims, triggers = boxes
    title = fields.get("title", "")
    title = shown.title if shown.title and untouched(title, shown.title) else one_line(title)
    # A form that was opened before it had a box for triggers says nothing of them.
    kept = old.triggers if old and "triggers" not in fields else ()
    found = Found(
        ticker=ticker,
        title=title or claims.title,
        lines=(*claims.lines, *triggers.lines, *kept),
        levels=claims.levels.but(**prices),
        unplaced=(*claims.unplaced, *triggers.unplaced),
    )
    for number, text in enumerate(source.doubts if source else ()):
        found = found.answered(text, fields.get(f"doubt {number}", ""))
    return found


def _prices(fields: dict[str, str]) -> dict[str, float]:
    prices = {}
    for name in LEVELS:
        if fields.get(name, "").strip():
            with _blaming(name):
                prices[name] = read_price(fields[name], name)
    return prices


def _checked(found: Found, old: Thesis | None) -> Thesis:
    """With all that the form does not show: ids, groups, and which lines are manual."""
    with _blaming("claims"):
        thesis = new_thesis(found.ticker or "", found.lines, found.title, found.levels)
    if old is None:
        return thesis
    manual = {line.id for line in old.lines if line.manual}
    return thesis.but(id=old.id, groups=old.groups).with_lines(
        line.but(manual=line.id in manual) for line in identify(thesis.lines, old.lines)
    )


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise FieldError(field, str(error)) from None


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


async def announce(turn: Turn, saved: Saved) -> None:
    holding = saved.holding
    name = bold(holding.id)
    if not (saved.changed or turn.resumed):
        await turn.tell(f"Nothing changed, so {name} stays at version {holding.head.number}.")
        return
    blocks = saved_blocks(
        holding, saved.warnings, await turn.desk.history.on_saving(turn.actor, saved)
    )
    if holding.channel:
        await turn.post(blocks, holding.channel, key=f"saved {holding.id} {holding.head.number}")
    if holding.channel is None:
        await turn.tell(*blocks)
    elif holding.channel != turn.request.channel and not is_direct(holding.channel):
        await turn.tell(f"Saved {name}. See how it was read in <#{holding.channel}>.")
    await beliefs.suggest_for_claims(turn, holding)
