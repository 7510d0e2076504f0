"""The message that the lines left to a reader share, likeliest news first."""

from collections.abc import Sequence

from bot.cards import card_of, counted_lines, likeliest_news_first
from bot.slack.blocks import Block, actions, bold, button, context, dotted, escape, section
from bot.slack.delivery.messages import Content
from bot.slack.views.card import foot, heading, value_of, warnings
from bot.slack.views.citations import excerpt
from core.runs.delta import Decision, Delta, Showing
from core.runs.run import Run

# As many as fit in `MESSAGE_BYTES`. It is a count and not a size, so that no decision or
# withdrawn source moves a line to another message.
LINES_A_MESSAGE = 7

_MOST_NAMED = 15


def reading_pages(run: Run) -> list[list[Delta]]:
    """The lines of each such message."""
    lines = likeliest_news_first(delta for delta in run.deltas if delta.is_listed)
    return [lines[n : n + LINES_A_MESSAGE] for n in range(0, len(lines), LINES_A_MESSAGE)]


def reading_list(run: Run, deltas: Sequence[Delta], *, continued: bool = False) -> Content:
    counted = counted_lines((delta.claim for delta in deltas), "more" if continued else "")
    title = dotted(f"*To read: {counted}*", escape(run.ticker))
    blocks = [section(title), *(block for delta in deltas for block in _line(run, delta))]
    return Content(blocks=[*blocks, context("More passages are in the thread.")], text=title)


def _line(run: Run, delta: Delta) -> list[Block]:
    if delta.showing is not Showing.READING:
        return [section(bold(delta.claim.text, 200), "Corrected. It has a card of its own.")]
    said = card_of(delta)
    excerpts = [excerpt(passage, run.sources) for passage in said.quotes]
    quotes, places = [quote for quote, _ in excerpts], [place for _, place in excerpts]
    why = None if said.is_plain_reading else escape(said.explanation or "", 300)
    blocks = [section(*heading(said), why, *quotes, *warnings(said))]
    return [*blocks, *([context(*places)] if places else []), *foot(run, delta)]


def left_open(run: Run, deltas: Sequence[Delta]) -> tuple[str, Block]:
    """Tells whoever approved the rest which lines it did not skip, with a button that does."""
    named = deltas[:_MOST_NAMED]
    lines = [f"• {bold(delta.claim.text, 120)}" for delta in named]
    more = [f"…and {len(deltas) - len(named)} more"] if len(deltas) > len(named) else []
    why = "Still open, with new evidence on a falsifier or a trigger:"
    then = "Nothing is saved until each is set or skipped."
    skip = button("Skip these too", "decide:skip", value_of(run, Decision.SKIPPED, named))
    return "\n".join([why, *lines, *more, then]), actions(skip)
