"""The desk's own notes, which are always marked as such."""

from collections.abc import Iterable

from bot.terminal.output import say
from core.theses.note import Note


def show_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        source = f", from a message by {note.said_by}" if note.said_by else ""
        say(f"Desk note by {note.author}, {note.created_at:%Y-%m-%d}{source}  [{note.id}]", 2)
        say(note.text, 4)
