"""`/thesis help`, and the greeting for a channel that Thesis has joined."""

from collections.abc import Iterable, Mapping

from bot.slack.blocks import Block, actions, command_button, context, section
from bot.slack.delivery.messages import Message, Rank

_INTRODUCTION = section(
    "*Thesis checks your claims against each filing, and changes nothing until you approve.*",
    "Start with `/thesis new`. Then upload a filing with `@Thesis check THESIS`, and ask "
    "questions in a card's thread with `@Thesis`.",
)


def greeting(channel: str, inviter: str | None) -> Message:
    """Its key is the channel's, so a channel gets it once however often Thesis joins."""
    buttons = command_button("New thesis", "new", "primary"), command_button("Help", "help")
    blocks = [_INTRODUCTION, actions(*buttons)]
    return Message(
        key=f"greeting {channel}", channel=channel, rank=Rank.ANSWER, owner=inviter, blocks=blocks
    )


def help_blocks(groups: Mapping[str, Iterable[tuple[str, str]]]) -> list[Block]:
    """Under each heading, each subcommand's usage and what it does."""
    return [
        _INTRODUCTION,
        *(
            section(f"*{heading}*", *(f"`/thesis {usage}`  {does}" for usage, does in commands))
            for heading, commands in groups.items()
        ),
        context(
            "THESIS is an id or a ticker. Leave it out in a channel that has only one. "
            "FILING is an accession number or an EDGAR address."
        ),
    ]
