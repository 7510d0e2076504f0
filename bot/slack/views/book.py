"""Lists of theses and of runs."""

import math
from collections.abc import Sequence
from typing import TypeVar

from bot.slack.blocks import (
    Block,
    actions,
    command_button,
    context,
    day,
    dotted,
    escape,
    link,
    section,
    sections,
)
from bot.slack.views.states import tally
from bot.slack.views.thesis import home_of, pending_line, title
from core.desk.book import Position
from core.runs.run import RunBrief
from core.text.wording import count

T = TypeVar("T")

_LISTED = 25
_BREACHES = 3


def book_list(positions: Sequence[Position], page: int) -> list[Block]:
    if not positions:
        return [section("There is no thesis yet."), first_steps()]
    shown, page, last = page_of(positions, page, _LISTED)
    blocks = sections(
        "\n".join([title(one.holding.thesis), *pending_lines(one), ""])
        + dotted(
            settled_states(one),
            f"version {one.holding.head.number}",
            home_of(one.holding),
            "*waiting for you*" if one.waiting else None,
        )
        for one in shown
    )
    if last > 1:
        blocks.append(context(f"Page {page} of {last}. {len(positions):,} theses, worst first."))
    if page < last:
        blocks.append(actions(command_button("Next page", f"list {page + 1}")))
    return blocks


def pending_lines(position: Position) -> list[str]:
    """Its worst pending breaches, each with its figure."""
    lines = [pending_line(one, 140) for one in position.pending[:_BREACHES]]
    more = len(position.pending) - _BREACHES
    return [*lines, f"…and {more} more pending"] if more > 0 else lines


def settled_states(position: Position) -> str:
    """The reviewed states of the other lines, so that a breached one never counts as green."""
    states = tally(map(position.holding.head.state, position.settled))
    return f"The rest, as last reviewed: {states}" if states and position.pending else states


def run_list(runs: Sequence[tuple[RunBrief, str | None]], total: int) -> list[Block]:
    """Each run comes with the address of its summary."""
    if not runs:
        return [section("There is no run yet. Start one with `/thesis check`.")]
    blocks = sections(
        dotted(
            link(address, brief.id),
            f"*{escape(brief.thesis or brief.ticker)}*",
            escape(brief.filing.title, 80) if brief.filing else brief.kind,
            f"*{brief.state.label}*, {brief.pending} open" if brief.pending else brief.state.label,
            day(brief.created_at),
        )
        for brief, address in runs
    )
    more = total - len(runs)
    return [*blocks, context(f"…and {count(more, 'more run')}.")] if more else blocks


def first_steps() -> Block:
    return actions(
        command_button("New thesis", "new", "primary"),
        command_button("Draft from a filing", "draft"),
    )


def page_of(items: Sequence[T], page: int, size: int) -> tuple[Sequence[T], int, int]:
    """The items of the nearest page that exists, its number, and the number of the last."""
    last = max(1, math.ceil(len(items) / size))
    page = min(max(page, 1), last)
    return items[(page - 1) * size : page * size], page, last
