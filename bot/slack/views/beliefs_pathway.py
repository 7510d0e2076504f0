"""The answer to `why`."""

from collections.abc import Sequence

from bot.slack.blocks import Block, bold, context, divider, dotted, escape, prose, section
from bot.slack.views.citations import passages, source
from bot.slack.views.states import MARK
from core.beliefs.pathway import Cancelled, Pathway, Reading, Step

_TEXT = 280
_CANCELLED = 4
_QUOTE = 400


def pathway_blocks(found: Pathway) -> list[Block]:
    blocks = [section(f"🧭 {bold(found.question, 300)}")]
    if found.notes:
        blocks.append(context(*(f"⚠️ {prose(note)}" for note in found.notes)))
    chains: list[list[str]] = []
    for depth, step in found.without_repeats().outline():
        if not depth:
            chains.append([])
        chains[-1] += _step(step, depth)
    blocks += [section(*lines) for lines in chains]
    if found.cancelled:
        lines = [line for one in found.cancelled[:_CANCELLED] for line in _cancelled(one)]
        more = len(found.cancelled) - _CANCELLED
        blocks += [divider(), section("*Cancelled*", *lines, f"And {more} more." * (more > 0))]
    if found.tensions:
        pairs = (f"`{escape(k.source)}` contradicts `{escape(k.target)}`" for k in found.tensions)
        blocks.append(section(f"*Both stand*, though {'; '.join(pairs)}. `--hard` keeps one."))
    footing = "Your team's own beliefs. The index is not a probability."
    return [*blocks, context(dotted(escape(found.gist), "hard" * found.hard, footing))]


def figure_blocks(found: Pathway) -> list[Block]:
    """The rows that its figures were computed from, for the thread."""
    readings = [reading for step in found.steps for reading in step.readings]
    readings += [reading for one in found.cancelled[:_CANCELLED] for reading in one.readings]
    blocks: list[Block] = []
    for citations, one in {r.citations: r for r in readings if r.citations}.items():
        filings = [one.filing] if one.filing else []
        blocks += [section(bold(str(one))), *passages(citations, filings, _QUOTE, dated=True)]
    return blocks


def _step(step: Step, depth: int) -> list[str]:
    node, margin = step.node, "\u2003" * min(depth, 3)
    text = escape(node.line, _TEXT)
    if step.via:
        lead = f"{margin}↳ _{step.via.seen_from(step.parent or '')}:_ {text}"
    else:
        lead = ("" if step.matched else "⚓ ") + bold(node.line, _TEXT)
    state = f"  {MARK[node.status]} {node.status.label}" if node.status else ""
    return [f"{lead}  `{escape(node.id)}`{state}", *_readings(step.readings, margin)]


def _cancelled(one: Cancelled) -> list[str]:
    line = f"✗ {escape(one.node.line, _TEXT)}  _({escape(one.reason, _TEXT)})_"
    return [line, *_readings(one.readings, "")]


def _readings(readings: Sequence[Reading], margin: str) -> list[str]:
    if not readings:
        return []
    first = readings[0]
    figures = "; ".join(f"{escape(one.label, 120)}: {bold(one.shown)}" for one in readings)
    if first.citations and first.filing:
        where = source(first.citations[0], [first.filing])
    else:
        where = escape(first.source)
    return [f"{margin}\u2003📊 {escape(first.ticker)} {figures}  ·  {where}"]
