"""The desk's own notes, which are always marked as such."""

from collections.abc import Sequence

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    command_button,
    context,
    day,
    dotted,
    escape,
    field,
    modal,
    option,
    person,
    section,
    select,
    text_input,
)
from core.theses.holding import Holding
from core.theses.note import Note

_MOST_OPTIONS = 100
_ON_A_CARD, _CARD_TEXT = 3, 600


def note_blocks(notes: Sequence[Note], limit: int = 2000) -> list[Block]:
    """Each carries its id, by which a withdrawal finds the messages that hold it."""
    return [
        section(
            dotted(
                f"📝 *Desk note* by {person(note.author)}, {day(note.created_at)}",
                note.said_by and f"from a message by {person(note.said_by)}",
                f"`{note.id}`",
            ),
            escape(note.text, limit),
        )
        for note in notes
    ]


def latest_notes(notes: Sequence[Note]) -> list[Block]:
    """For a card's evidence."""
    more = len(notes) - _ON_A_CARD
    earlier = [context(f"`/thesis show` has {more} more of the desk's.")] if more > 0 else []
    return [*note_blocks(notes[-_ON_A_CARD:], _CARD_TEXT), *earlier]


def noted_blocks(note: Note, holding: Holding, *, reaches: bool) -> list[Block]:
    """The reply to its author. It does not repeat the text, which may be withdrawn."""
    line = holding.thesis.claim(note.line or "")
    about = f"{bold(holding.id)}: {escape(line.text, 300)}" if line else bold(holding.id)
    lines = [option(one.text, f"{note.id} {one.id}") for one in holding.thesis.lines]
    may_share = not reaches and note.owner == note.author
    blocks = [
        section(
            f"📝 Your note is on {about}",
            None if reaches else "Only those who can read it here will see it.",
            None if line else "Which claim or trigger is it about?",
        ),
        actions(
            None if line else select("Choose a line", "note_line", lines),
            button("Share with its readers", "note_share", note.id) if may_share else None,
            command_button("Withdraw", f"note --remove {note.id}"),
        ),
    ]
    return [*blocks, context("It is marked as the desk's, and changes no state.")]


def note_form(text: str, said_by: str, holdings: Sequence[Holding]) -> Block:
    """`holdings` are likeliest first. With too many lines for one menu, the line is asked next."""
    has_room = sum(1 + len(one.thesis.lines) for one in holdings) <= _MOST_OPTIONS
    options = []
    for holding in holdings:
        options.append(option(f"{holding.id}: the whole thesis", holding.id))
        lines = holding.thesis.lines if has_room else ()
        options += [option(f"{holding.id}: {n.text}", f"{holding.id} {n.id}") for n in lines]
    hint = "It is marked as the desk's, and seen only by those who can read this message."
    blocks = [
        field("line", "About", select("Choose a line", "line", options)),
        field("note", "Note", text_input(text, multiline=True), hint=hint),
    ]
    return modal("Add as a note", blocks, "note") | {"private_metadata": said_by}
