"""The desk's own evidence, from `/thesis note` and the message shortcut."""

import re

from bot.slack.handlers.questions import thread_subject
from bot.slack.turn import FieldError, Turn
from bot.slack.views.notes import note_form, noted_blocks
from core.desk.notes import may_note
from core.errors import BadInput, NotFound
from core.theses.note import Note

# A phone turns two hyphens into a dash.
_CLAIM = re.compile(r"(?:^|\s)(?:--|—)claim[ =]+(\S+)")
_REMOVE = re.compile(r"(?:--|—)remove\s+(\S+)")
_USAGE = "Name the thesis, then write the note: `/thesis note aapl Two resellers cut orders`."


async def note(turn: Turn) -> None:
    if removed := _REMOVE.fullmatch(turn.text.strip()):
        await turn.desk.notes.withdraw(turn.actor, removed[1])
        await turn.tell("The note is withdrawn, and is taken off the cards that showed it.")
        return
    named, text = _CLAIM.search(turn.text), _CLAIM.sub("", turn.text).strip()
    name, line, text = await _subject(turn, text)
    line = named[1] if named else line
    made = await turn.desk.notes.add(turn.actor, name, text, line, request=turn.request.key)
    await _confirm(turn, made)


async def open_form(turn: Turn) -> None:
    """The shortcut. `turn.text` is that of the message."""
    actor, said_by = turn.actor, turn.request.said_by or ""
    if said_by == turn.workspace.bot.user_id:
        raise BadInput("That message is Thesis's own. A note holds the desk's own words.")
    holdings = [one for one in await turn.desk.theses.visible(actor) if may_note(actor, one)]
    if not holdings:
        raise NotFound("There is no thesis here to add that to. Write one with `/thesis new`.")
    words = set(re.findall(r"[\w.-]*\w", turn.text))
    holdings.sort(key=lambda one: (one.ticker not in words, one.channel != actor.here))
    await turn.open(note_form(turn.text, said_by, holdings), None)


async def submit(turn: Turn) -> None:
    """`turn.text` is who wrote the message."""
    request = turn.request
    name, _, line = request.fields["line"].partition(" ")
    try:
        made = await turn.desk.notes.add(
            turn.actor,
            name,
            request.fields["note"],
            line or None,
            said_by=turn.text or None,
            request=request.key,
        )
    except BadInput as error:
        raise FieldError("note", str(error)) from None
    turn.accept()
    await _confirm(turn, made)


async def choose_line(turn: Turn) -> None:
    await _confirm(turn, await turn.desk.notes.move(turn.actor, *turn.text.split()))


async def share(turn: Turn) -> None:
    await turn.desk.notes.share(turn.actor, turn.text)
    await turn.tell("Everybody who can see the thesis can now read that note.")


async def _subject(turn: Turn, text: str) -> tuple[str, str | None, str]:
    """The thesis, the line and the note itself. Under a card, the card says what it is about."""
    name, rest = [*text.split(maxsplit=1), "", ""][:2]
    name = name.rstrip(":,")
    run_id, line = await thread_subject(turn)
    if run_id and (run := await turn.desk.runs.get(turn.actor, run_id)).thesis:
        is_named = name.lower() == run.thesis or name == run.ticker
        return run.thesis or "", line, rest if is_named else text
    if not rest:
        raise BadInput(_USAGE)
    return name, None, rest


async def _confirm(turn: Turn, made: Note) -> None:
    holding = await turn.desk.theses.find(turn.actor, made.thesis)
    reaches = await turn.desk.notes.reaches(made, holding)
    await turn.tell(*noted_blocks(made, holding, reaches=reaches))
