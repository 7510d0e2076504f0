"""A figure's history: a row for each period, and the latest one's working and source."""

from typing import TYPE_CHECKING

from bot.slack.blocks import Block, bold, context, dotted, escape, link, prose, section, sections
from bot.slack.views.citations import passages

if TYPE_CHECKING:
    from core.desk.figures import FigureHistory

_QUOTE = 400


def figure_blocks(found: "FigureHistory") -> list[Block]:
    urls = {one.digest: one.url for one in found.filings}
    rows = [
        dotted(
            f"`{escape(one.figure.period_label)}`  {bold(one.figure.shown)}{' †' * one.derived}",
            link(next((urls.get(c.filing) for c in one.citations), None), found.source(one)),
        )
        for one in found.points
    ]
    latest, is_derived = found.points[-1], any(one.derived for one in found.points)
    return [
        section(bold(found.title, 300)),
        *sections(rows),
        context(
            "† Derived from longer periods, since no report prints it." if is_derived else None,
            escape(f"{latest.figure.period_label}: {latest.figure.working}"),
        ),
        *passages(latest.citations, found.filings, _QUOTE, dated=True),
        *sections(f"⚠️ {prose(note)}" for note in found.notes),
    ]
