"""The answer to a question."""

from collections.abc import Sequence

from bot.slack.blocks import Block, context, escape, prose, section
from bot.slack.views.card import worked
from bot.slack.views.citations import passages
from core.errors import BadInput
from core.figures.describe import describe
from core.figures.figure import Figure
from core.figures.formula import parse
from core.filings.filing import Filing
from core.verdicts.answer import Answer

_QUOTE = 1200


def answer_blocks(answer: Answer, filings: Sequence[Filing]) -> list[Block]:
    figures = [f"{_name(figure)}, {worked(figure)}" for figure in answer.figures]
    lead = escape(answer.text) or prose(answer.note or "")
    blocks = [section(*lines) for lines in ([lead], figures) if any(lines)]
    blocks += passages(answer.citations, filings, _QUOTE, dated=True)
    if answer.by_model:
        blocks.append(context("Written by a model from the passages above."))
    return blocks or [section("Nothing in the filings held bears on that.")]


def _name(figure: Figure) -> str:
    try:
        name = describe(parse(figure.formula))
    except BadInput:  # A figure that the company printed has its label in place of a formula.
        name = figure.formula
    return escape(name[:1].upper() + name[1:], 200)
