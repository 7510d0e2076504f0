"""What was found in someone's own document, and what was left out of it."""

from collections.abc import Sequence

from bot.slack.blocks import (
    Block,
    bold,
    command_button,
    context,
    dotted,
    escape,
    field,
    option,
    prose,
    section,
    sections,
    shorten,
)
from core.text.wording import count
from core.theses.documents.found import Found

MOST_DOUBTS = 15
_MOST_LEFT_OUT, _WIDEST_LEFT_OUT = 40, 140
_PLACES = {"trigger": "A trigger", "claim": "A claim", "neither": "Leave it out"}


def found_blocks(name: str, found: Sequence[Found], commands: Sequence[str]) -> list[Block]:
    """Each of `commands` opens the form for one company."""
    blocks = [section(f"Thesis read {bold(name, 200)}. Nothing is saved yet.")]
    for one, command in zip(found, commands, strict=True):
        triggers = sum(line.is_trigger for line in one.lines)
        tally = dotted(
            bold(one.ticker or "No ticker found"),
            count(len(one.lines) - triggers, "claim"),
            count(triggers, "trigger"),
            f"{len(one.doubts)} for you to place" if one.doubts else None,
            f"{count(len(one.left_out), 'line')} left out" if one.left_out else None,
        )
        blocks.append(
            section(tally, accessory=command_button("Review and save", command, "primary"))
        )
    return blocks + [context(prose(note)) for note in {one.note for one in found} if note]


def doubt_fields(texts: Sequence[str]) -> list[Block]:
    places = {"type": "radio_buttons", "options": [option(b, a) for a, b in _PLACES.items()]}
    return [
        field(f"doubt {number}", f"What is “{shorten(text, 500)}”?", places)
        for number, text in enumerate(texts)
    ]


def left_out_blocks(texts: Sequence[str]) -> list[Block]:
    if not texts:
        return []
    lines = [f"• {escape(text, _WIDEST_LEFT_OUT)}" for text in texts[:_MOST_LEFT_OUT]]
    more = len(texts) - len(lines)
    return sections(["*Left out*", *lines, *([f"And {count(more, 'more line')}."] if more else [])])
