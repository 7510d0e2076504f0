"""`/thesis help`."""

from collections.abc import Iterable

from bot.slack.blocks import Block, context, section, sections


def help_blocks(commands: Iterable[tuple[str, str]]) -> list[Block]:
    """`commands` are each one's usage and what it does."""
    return [
        section(
            "*Thesis checks your claims against each filing, and changes nothing until you "
            "approve.*",
            "Start with `/thesis new`. Then upload a filing with `@Thesis check THESIS`, and ask "
            "questions in a card's thread with `@Thesis`.",
        ),
        *sections(f"`/thesis {usage}`  {does}" for usage, does in commands),
        context(
            "THESIS is an id or a ticker. Leave it out in a channel that has only one. "
            "FILING is an accession number or an EDGAR address."
        ),
    ]
