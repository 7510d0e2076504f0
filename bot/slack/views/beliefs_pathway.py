"""The answer to `why`."""

from collections.abc import Sequence

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    command_button,
    context,
    divider,
    dotted,
    escape,
    link,
    prose,
    section,
    sections,
)
from bot.slack.views.citations import passages
from bot.slack.views.states import MARK
from core.beliefs.exposure import Effect, Exposed
from core.beliefs.pathway import Pathway, Reading, Step

_TEXT = 280
_CANCELLED = 4
_QUOTE = 400
_EXPOSED, _EXPOSED_IN_ALL = 8, 100
_EFFECT = {
    Effect.TRIPS: "🔴",
    Effect.AGAINST: "🔻",
    Effect.TOUCHED: "▫️",
    Effect.HOLDS: "▫️",
    Effect.FOR: "🔹",
}


def pathway_blocks(found: Pathway) -> list[Block]:
    blocks = [section(f"🧭 {bold(found.question, 300)}")]
    warnings = [f"⚠️ {prose(note)}" for note in found.notes]
    if said := [*filter(None, [escape(found.understood)]), *warnings]:
        blocks.append(context(*said))
    for depth, step in found.without_repeats().outline():
        blocks += [section(_step(step, depth)), *_readings(step.readings)]
    if found.cancelled:
        blocks += [divider(), section("*Cancelled*")]
    for one in found.cancelled[:_CANCELLED]:
        line = f"✗ {escape(one.node.line, _TEXT)}  _({escape(one.reason, _TEXT)})_"
        blocks += [section(line), *_readings(one.readings)]
    if more := found.cancelled[_CANCELLED:]:
        blocks.append(context(f"Also cancelled: {escape(', '.join(one.node.id for one in more))}"))
    if found.tensions:
        pairs = (f"`{escape(k.source)}` contradicts `{escape(k.target)}`" for k in found.tensions)
        blocks.append(section(f"*Both stand*, though {'; '.join(pairs)}. `--hard` keeps one."))
    blocks += _exposure(found)
    if found.ticker:
        command = f"forecast {found.ticker} {found.question}"
        blocks.append(actions(command_button(f"Project {found.ticker} forward", command)))
    footing = "Your team's own beliefs." + " The index is not a probability." * found.has_conflict
    aside = ", ".join(node.id for node in found.set_aside)
    aside = aside and f"Left out, as about the opposite move: {escape(aside)}"
    return [*blocks, context(dotted(escape(found.gist), "hard" * found.hard, aside, footing))]


def more_exposed(found: Pathway) -> list[Block]:
    """The exposed lines that the answer had no room for, for the thread."""
    return sections([_exposed(one) for one in found.exposure.lines[_EXPOSED:_EXPOSED_IN_ALL]])


def _exposure(found: Pathway) -> list[Block]:
    exposure = found.exposure
    if not (exposure.lines or exposure.notes):
        return []
    shown = sections(["*Exposed*", *map(_exposed, exposure.lines[:_EXPOSED])])
    more = len(exposure.lines[_EXPOSED:])
    small = [f"…and {more} more, the worst in the thread."] * bool(more)
    small += [f"Assumed: {escape(' '.join(exposure.assumptions))}"] * bool(exposure.assumptions)
    small += [f"⚠️ {prose(note)}" for note in exposure.notes]
    return [divider(), *shown, *([context(*small)] if small else [])]


def _exposed(one: Exposed) -> str:
    line = f"{_EFFECT[one.effect]} {bold(one.ticker)} {one.kind}: {escape(one.text, 160)}"
    return f"{line}\n\u2003_{one.verdict}._ {escape(one.standing, 200)}"


def figure_blocks(found: Pathway) -> list[Block]:
    """The rows that its figures were computed from, for the thread."""
    readings = [reading for step in found.steps for reading in step.readings]
    readings += [reading for one in found.cancelled[:_CANCELLED] for reading in one.readings]
    blocks: list[Block] = []
    for citations, one in {r.citations: r for r in readings if r.citations}.items():
        filings = [one.filing] if one.filing else []
        blocks += [section(bold(str(one))), *passages(citations, filings, _QUOTE, dated=True)]
    return blocks


def _step(step: Step, depth: int) -> str:
    node = step.node
    if step.via:
        margin = "\u2003" * min(depth - 1, 3)
        lead = f"↳ {margin}_{step.via.seen_from(step.parent or '')}:_ {escape(node.line, _TEXT)}"
    else:
        lead = ("" if step.matched else "⚓ ") + bold(node.line, _TEXT)
    state = f"  {MARK[node.status]} {node.status.label}" if node.status else ""
    return f"{lead}  `{escape(node.id)}`{state}"


def _readings(readings: Sequence[Reading]) -> list[Block]:
    if not readings:
        return []
    figures = [f"{escape(one.label, 120)}: {bold(one.shown)}" for one in readings]
    sources = (
        link(one.filing.url, one.filing.title) if one.filing else escape(one.source)
        for one in readings
    )
    return [context(f"📊 {escape(readings[0].ticker)} {dotted(*figures, *dict.fromkeys(sources))}")]
