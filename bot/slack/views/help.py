"""`/thesis help`."""

from collections.abc import Iterable, Mapping

from bot.slack.blocks import Block, context, section


def help_blocks(groups: Mapping[str, Iterable[tuple[str, str]]]) -> list[Block]:
    """Under each heading, each subcommand's usage and what it does."""
    return [
        section(
            "*Thesis checks your claims against each filing, and changes nothing until you "
            "approve.*",
            "Start with `/thesis new`. Then upload a filing with `@Thesis check THESIS`, and ask "
            "questions in a card's thread with `@Thesis`.",
        ),
        *(
            section(f"*{heading}*", *(f"`/thesis {usage}`  {does}" for usage, does in commands))
            for heading, commands in groups.items()
        ),
        context(
            "THESIS is an id or a ticker. Leave it out in a channel that has only one. "
            "FILING is an accession number or an EDGAR address."
        ),
    ]
