"""A company's record of guidance: for each period, its guides with their revisions and results."""

from itertools import groupby
from typing import TYPE_CHECKING

from bot.slack.blocks import Block, bold, context, dotted, escape, link, section, sections
from core.text.periods import fiscal_label
from core.text.wording import capital, count

if TYPE_CHECKING:
    from core.desk.guidance import GuidanceRecord
    from core.guidance.record import Track

_MOST_PERIODS, _MOST_IN_A_PERIOD = 6, 8


def guidance_blocks(found: "GuidanceRecord") -> list[Block]:
    from core.guidance.matching import prominence

    blocks = [section(bold(f"{found.ticker}: guidance"), escape(found.summary))]
    periods = [(name, [*each]) for name, each in groupby(found.tracks, lambda t: t.last.period)]
    left_out = len(found.tracks)
    for period, tracks in periods[:_MOST_PERIODS]:
        shown = sorted(tracks, key=lambda track: prominence(track.last))[:_MOST_IN_A_PERIOD]
        sources = dict.fromkeys(found.source(one) for track in shown for one in track.revisions)
        blocks += sections([bold(fiscal_label(period or "No period named")), *map(_row, shown)])
        blocks.append(context(dotted(*(link(one.url, one.title) for one in sources))))
        left_out -= len(shown)
    if left_out:
        more = f"{count(left_out, 'more guide')}: `thesis guidance {found.ticker}` lists them all."
        blocks.append(context(more))
    return blocks


def _row(track: "Track") -> str:
    from core.guidance.wording import name_of, show_path

    last, result = track.last, track.result
    name = escape(capital(name_of(last.but(period=None))), 80)
    path = escape(show_path([one.guide for one in track.revisions]), 300)
    outcome = f"result {bold(result.value.shown)}, {result.outcome}" if result else None
    return dotted(f"• {name}: {path}", outcome)
