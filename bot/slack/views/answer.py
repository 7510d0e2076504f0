"""The answer to a question."""

from collections.abc import Sequence

from bot.slack.blocks import Block, bold, context, dotted, escape, prose, section
from bot.slack.views.card import named_and_worked
from bot.slack.views.citations import passages
from core.filings.filing import Filing
from core.verdicts.answer import Answer

_QUOTE = 1200


def answer_blocks(answer: Answer, filings: Sequence[Filing]) -> list[Block]:
    figures = [named_and_worked(figure) for figure in answer.figures]
    company = next(filter(None, (one.company or one.ticker for one in filings)), "")
    lead = dotted(bold(company, 100), escape(answer.text) or prose(answer.note or ""))
    blocks = [section(*lines) for lines in ([lead], figures) if any(lines)]
    blocks += passages(answer.citations, filings, _QUOTE, dated=True)
    if answer.by_model:
        blocks.append(context("Written by a model from the passages above."))
    return blocks or [section("Nothing in the filings held bears on that.")]
