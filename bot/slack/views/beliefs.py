"""The team's principles: the form, the list, and the card of suggested links."""

from collections.abc import Sequence

from bot.slack.blocks import (
    Block,
    actions,
    button,
    command_button,
    context,
    day,
    divider,
    dotted,
    escape,
    field,
    modal,
    option,
    person,
    quoted,
    section,
    sections,
    select,
    text_input,
)
from bot.slack.views.book import page_of
from core.beliefs.graph import Beliefs, LinkType, Node, Principle, Revision
from core.beliefs.proposal import Proposal, Suggestion
from core.desk.beliefs import Added
from core.text.wording import count

_PAGE = 20
_TEXT = 300
_MEANING = {
    LinkType.SUPPORTS: "If the first holds, the second is likelier",
    LinkType.CONTRADICTS: "They cannot both guide one decision",
    LinkType.CAUSES: "The first brings the second about",
    LinkType.DEPENDS_ON: "The first holds only if the second does",
    LinkType.REFINES: "The first is a narrower case of the second",
}


def principle_form(private: bool) -> Block:
    anchor = option("An anchor", "anchor", "Weigh it in every question")
    example = "A business that can raise prices outlasts inflation."
    who = "It stays in this conversation." if private else "Everyone in the workspace can see it."
    blocks = [
        field("text", "What do you believe?", text_input("", example, multiline=True), hint=who),
        field(
            "domains",
            "Domains",
            text_input("", "quality, macro"),
            hint="Value, quality, growth, momentum, macro, risk, or your own.",
            optional=True,
        ),
        field("measure", "Figure to show beside it", text_input("", "gross margin"), optional=True),
        field("anchor", "Weight", {"type": "checkboxes", "options": [anchor]}, optional=True),
    ]
    return modal("New principle", blocks, "principle")


def how_to_start() -> Block:
    return actions(
        command_button("Write a principle", "believe"),
        command_button("Load the starter set", "beliefs starter"),
    )


def added_blocks(added: Added, who: str) -> list[Block]:
    version = f"Beliefs version {added.version}"
    if len(added.principles) != 1 or added.links:
        ask = 'Try `/thesis why "What if interest rates rise?"`, or `/thesis beliefs` to see them.'
        return [
            section(f"🧭 {person(who)} changed the beliefs: {added.summary}."),
            context(dotted(version, ask)),
        ]
    one = added.principles[0]
    kept = "stays in this conversation" if one.audience else None
    return [
        section(f"🧭 {person(who)} added a principle:", quoted(escape(one.text))),
        context(dotted(_traits(one), kept, version)),
    ]


def principle_list(held: Beliefs, version: int, page: int) -> list[Block]:
    if not held.principles:
        return [section("There are no principles yet."), how_to_start()]
    shown, page, last = page_of(held.principles, page, _PAGE)
    totals = (count(len(held.principles), "principle"), count(len(held.links), "link"))
    more = command_button("Next page", f"beliefs {page + 1}") if page < last else None
    return [
        section(dotted("*Beliefs*", *totals, f"version {version}", f"page {page} of {last}")),
        *sections(f"• {escape(one.text, _TEXT)}  {_traits(one)}" for one in shown),
        actions(more, command_button("Write a principle", "believe")),
        context(BELIEFS_HELP),
    ]


BELIEFS_HELP = (
    "After `/thesis beliefs`: `starter`, `link ID TYPE ID`, `links ID` for suggestions, "
    "`remove ID [ID]`, `history` or `export`. To add a file, attach it to `@Thesis believe`."
)


def revision_list(revisions: Sequence[Revision]) -> list[Block]:
    lines = [
        dotted(f"*Version {one.number}*", day(one.at), person(one.author), one.summary)
        for one in reversed(revisions[-_PAGE:])
    ]
    return sections(lines or ["Nothing is saved yet."])


def link_card(proposal: Proposal) -> list[Block]:
    blocks = [section(f"🔗 *Suggested links* for `{escape(proposal.title, 150)}`")]
    for one in proposal.suggestions:
        blocks += [divider(), *_suggestion(one, proposal.asked)]
    waiting = [one for one in proposal.suggestions if one.accepted is None]
    if any(one.type is None for one in waiting):
        guess = "Each pair shares a driver, and no model has read how they are related."
        blocks.append(context(f"{guess} None counts until you decide it."))
    elif waiting:
        blocks.append(context("A model chose the types. None counts until you decide it."))
    return blocks


def _suggestion(one: Suggestion, asked: bool) -> list[Block]:
    kind = (one.type or LinkType.SUPPORTS).label
    if one.accepted is not None:
        outcome = "✅ Linked" if one.accepted else "✖️ Not linked"
        ends = f"{_id(one.source)} {f'*{kind}*' if one.accepted else 'and'} {_id(one.target)}"
        return [context(f"{outcome} by {person(one.decided_by or '')}: {ends}")]
    # Unasked, the card may land among a check's, whose Approve and Reject mean something else.
    yes, no = ("Approve", "Reject") if asked else ("Link", "Dismiss")
    guess, style = ("", "primary") if one.type else ("? _Only a guess: it may contradict._", None)
    shared = [f"Both rest on {escape(one.shared, 80)}."] if one.shared else []
    kinds = [option(k.label.capitalize(), f"{one.id} {k}", why) for k, why in _MEANING.items()]
    return [
        section(_belief(one.source), f"↓ *{kind}*{guess}", _belief(one.target), *shared),
        actions(
            button(yes, "link:yes", f"{one.id} {one.type or LinkType.SUPPORTS}", style),
            select("Link as…", "link:as", kinds),
            button(no, "link:no", one.id),
        ),
    ]


def _belief(node: Node) -> str:
    return f"{escape(node.text, _TEXT)}  {_id(node)}"


def _id(node: Node | Principle) -> str:
    return f"`{escape(node.id)}`"


def _traits(one: Principle) -> str:
    return " ".join(
        filter(None, (_id(one), escape(", ".join(one.domains)), "⚓ anchor" * one.anchor))
    )
