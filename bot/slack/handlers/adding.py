"""`@Thesis add`: a thesis file is saved, and a document is opened for correction."""

from collections.abc import Sequence

from bot.slack.handlers import beliefs
from bot.slack.handlers.writing import OPEN, announce, corrections
from bot.slack.intake.request import SharedFile
from bot.slack.turn import Turn
from bot.slack.views.imported import found_blocks
from core.errors import BadInput
from core.theses.documents.route import FILE_SUFFIXES


async def add(turn: Turn) -> None:
    words = turn.text.split()
    if words[:1] == [OPEN] and len(words) == 2:
        await turn.open(await corrections(turn, words[1]), f"add {turn.text}")
    elif turn.request.files:
        is_a_ticker = len(words) == 1 and (words[0].isupper() or words[0].startswith("$"))
        await add_files(turn, turn.request.files, words[0] if is_a_ticker else None)
    elif words[1:]:
        await _take(turn, turn.text.encode(), "The text", None)
    else:
        raise BadInput(
            "Attach the thesis file (YAML, JSON, Markdown, text, Word, PDF, CSV or Excel) to a "
            "message saying `@Thesis add`, or write the thesis after those words."
        )


async def add_files(
    turn: Turn, files: Sequence[SharedFile], ticker: str | None = None
) -> list[str]:
    """Take each thesis file, document or beliefs file, and return the ids of the theses saved."""
    added = []
    for file in files:
        async with turn.workspace.reading:
            upload = await turn.download(file)
            if not await beliefs.add_upload(turn, upload):
                added += await _take(turn, upload.data, upload.name, ticker)
    return added


def is_thesis_file(file: SharedFile) -> bool:
    return file.name.lower().endswith(FILE_SUFFIXES)


async def _take(turn: Turn, data: bytes, name: str, ticker: str | None) -> list[str]:
    imports = turn.desk.imports
    found = await imports.read(turn.actor, data, name, ticker)
    if found[0].file:
        (saved,) = await imports.add(turn.actor, found)
        await announce(turn, saved)
        return [saved.holding.id]
    if not (found[0].lines or found[0].doubts):
        raise found[0].nothing_found()
    commands = [f"add {OPEN} {await imports.hold(turn.actor, one)}" for one in found]
    await turn.tell(*found_blocks(name, found, commands))
    return []
