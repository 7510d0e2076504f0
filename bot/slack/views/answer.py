"""The answer to a question: the words first, then the figures, then their sources."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from bot.slack.blocks import Block, bold, context, escape, prose, section, sections, table
from bot.slack.views.citations import passages, source
from core.filings.citation import Citation
from core.text.wording import capital

if TYPE_CHECKING:
    from core.answers.findings import Found
    from core.desk.questions import Reply

_QUOTE = 1200
_MOST_WORKINGS = 3
_MOST_SOURCES = 8
_SERIES = 4


def answer_blocks(reply: "Reply") -> list[Block]:
    answer, found = reply.answer, reply.found
    words = [escape(line) for line in answer.text.splitlines()]
    if not found.lines:  # Code's sentences name their company, and passages do not.
        words[:0] = _companies(reply)
    gaps = [f"⚠️ {prose(gap)}" for gap in found.gaps]
    blocks = sections([*words, *gaps, *filter(None, [answer.note and prose(answer.note)])])
    asked = [one for one in found.figures if not one.is_context]
    if _is_a_series(asked):
        blocks.append(_series(asked))
    elif worked := [_working(one) for one in asked if _needs_working(one, answer.text)]:
        blocks.append(context("\n".join(worked[:_MOST_WORKINGS])))
    blocks += _sources(reply)
    if found.notes:
        blocks.append(context(" ".join(map(prose, found.notes))))
    if answer.by_model:
        blocks.append(context("Written by a model from the passages above."))
    return blocks or [section("Nothing in the filings held bears on that.")]


def _companies(reply: "Reply") -> list[str]:
    names = {one.ticker: one.company or one.ticker or "" for one in reply.filings.values()}
    return [bold(", ".join(names.values()), 100)] if any(names.values()) else []


def _is_a_series(figures: Sequence["Found"]) -> bool:
    return len({one.figure.period for one in figures}) >= _SERIES and (
        len({(one.ticker, one.name) for one in figures}) <= 3
        and len({one.ticker for one in figures}) <= 2
    )


def _series(figures: Sequence["Found"]) -> Block:
    """A row for each period, and a column for each company's figure."""
    cells = {(one.ticker, one.name, one.figure.period_label): one.figure.shown for one in figures}
    columns = list(dict.fromkeys((one.ticker, one.name) for one in figures))
    in_order = sorted(figures, key=lambda one: one.figure.period_end)
    rows = [
        [period, *(cells.get((*column, period), "") for column in columns)]
        for period in dict.fromkeys(one.figure.period_label for one in in_order)
    ]
    return table([["Period", *(" ".join(column) for column in columns)], *rows])


def _needs_working(found: "Found", written: str) -> bool:
    return found.figure.working != found.figure.shown or found.figure.shown not in written


def _working(found: "Found") -> str:
    figure = found.figure
    return escape(f"{capital(found.name)}, {figure.period_label}: {figure.working}", 600)


def _sources(reply: "Reply") -> list[Block]:
    """Prose is quoted. The rows behind a figure are linked, since bare cells say nothing."""
    filings, cited = list(reply.filings.values()), reply.answer.citations
    worked = {row for one in reply.found.figures for row in one.citations if row.is_row}
    is_several = len({one.ticker for one in filings}) > 1

    def whose(citation: Citation) -> str:
        filing = reply.filings.get(citation.filing)
        return (filing.ticker or "") if filing and is_several else ""

    blocks = []
    quoted = [one for one in cited if one not in worked and one.quote not in reply.answer.text]
    for ticker, its in groupby(quoted, whose):
        blocks += [context(bold(ticker))] if ticker else []
        blocks += passages(its, filings, _QUOTE, dated=True)
    places = dict.fromkeys(
        f"{escape(whose(one))} {source(one, filings, dated=True)}".strip()
        for one in cited
        if one not in quoted
    )
    if places:
        blocks.append(context("\n".join(list(places)[:_MOST_SOURCES])))
    return blocks
