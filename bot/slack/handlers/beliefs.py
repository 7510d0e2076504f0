"""Writing the team's beliefs, deciding the links suggested for them, and asking them why."""

import asyncio
import logging
import re

from bot.slack.blocks import pages, person, prose, section
from bot.slack.delivery.messages import Message, Rank
from bot.slack.intake.completion import NAMELESS_CHANNEL
from bot.slack.turn import FieldError, Turn
from bot.slack.views.beliefs import (
    BELIEFS_HELP,
    added_blocks,
    how_to_start,
    link_card,
    principle_form,
    principle_list,
    revision_list,
)
from bot.slack.views.beliefs_pathway import figure_blocks, more_exposed, pathway_blocks
from core.beliefs.file import is_beliefs_file, new_link, new_principle, read_beliefs, write_beliefs
from core.beliefs.graph import Beliefs, link_type
from core.beliefs.pathway import TOP, Pathway
from core.beliefs.proposal import Proposal
from core.desk.beliefs import Added
from core.desk.filings import Upload
from core.errors import BadInput, ThesisError
from core.theses.holding import Holding

log = logging.getLogger(__name__)

_MOST_STEPS = 15
# Phones turn two hyphens into a dash.
_HARD = re.compile(r"(?<!\S)(?:--|—|–)hard(?!\S)")
_TOP = re.compile(r"(?<!\S)(?:--|—|–)top[ =](\d{1,6})(?!\S)")
_TAGS = re.compile(r"(?:\s+#[^\W\d][\w-]*){1,20}$")


async def why(turn: Turn) -> None:
    question, hard = _HARD.subn(" ", turn.text)
    top = min(int(given[1]), _MOST_STEPS) if (given := _TOP.search(question)) else TOP
    found = await turn.desk.beliefs.why(
        turn.actor, _TOP.sub(" ", question), hard=bool(hard), top=top
    )
    found = found if given else found.in_short()
    if found.is_empty:
        await turn.tell(*map(prose, found.notes), how_to_start())
        return
    try:
        await turn.must_be_able_to_post()
    except BadInput:
        await turn.tell(*pathway_blocks(found))
        return
    answer = await turn.post(pathway_blocks(found))
    where = {"parent": answer.key, "thread": answer.thread, "rank": Rank.EVIDENCE}
    for number, page in enumerate(
        filter(None, pages([*more_exposed(found), *figure_blocks(found)]))
    ):
        rows = Message(key=f"{answer.key} figures {number}", channel=answer.channel, blocks=page)
        await turn.workspace.outbox.send(rows.but(owner=answer.owner, **where))
    if found.steps or found.cancelled:
        picture = await asyncio.to_thread(_draw, found)
        await turn.attach(answer, "pathway.png", "The pathway", picture)


async def believe(turn: Turn) -> None:
    await turn.must_be_able_to_post()
    text = turn.text.strip()
    if NAMELESS_CHANNEL.search(text):
        raise BadInput(
            "Slack took a #domain for a channel, and will not tell Thesis its name. "
            "Type `/thesis believe` alone, and give the domains in the form."
        )
    if turn.request.files:
        for file in turn.request.files:
            async with turn.workspace.reading:
                await _add_file(turn, await turn.download(file))
    elif not text:
        await turn.open(principle_form(turn.actor.private or not turn.actor.channel), "believe")
    elif text.lower().lstrip("-—– ") in ("starter", "starter set"):
        await _announce(turn, await turn.desk.beliefs.load_starter(turn.actor))
    else:
        ending = _TAGS.search(text)
        tags = re.findall(r"#(\S+)", ending[0].lower()) if ending else []
        said = _unquoted(text[: ending.start()] if ending else text)
        domains = [tag for tag in tags if tag != "anchor"]
        principle = new_principle(said, domains, anchor="anchor" in tags)
        await _add(turn, Beliefs(principles=(principle,)))


async def submit_principle(turn: Turn) -> None:
    fields = turn.request.fields
    try:
        principle = new_principle(
            fields["text"],
            [fields.get("domains", "")],
            anchor=bool(fields.get("anchor")),
            measure=fields.get("measure"),
        )
    except BadInput as error:
        raise FieldError("text", str(error)) from None
    turn.accept()
    await _add(turn, Beliefs(principles=(principle,)))


async def beliefs(turn: Turn) -> None:
    held, actor = turn.desk.beliefs, turn.actor
    word, *rest = turn.text.replace("`", "").split() or ["1"]
    match word.lower(), rest:
        case _ if turn.request.files:
            await believe(turn)
        case page, [] if page == "list" or (page.isdecimal() and len(page) < 6):
            view = await held.principles(actor)
            number = 1 if page == "list" else int(page)
            await turn.tell(*principle_list(view.visible, view.version, number))
        case "starter", _:
            await turn.must_be_able_to_post()
            await _announce(turn, await held.load_starter(actor))
        case "link", [source, *kind, target] if kind:
            await turn.must_be_able_to_post()
            await _add(turn, Beliefs(links=(new_link(source, " ".join(kind), target),)))
        case "links", [name]:
            await turn.must_be_able_to_post()
            if not await _show(
                turn, await turn.desk.links.suggest(actor, [name], turn.request.key)
            ):
                await turn.tell("Nothing that is near it is left to link.")
        case "remove", [_] | [_, _]:
            await turn.must_be_able_to_post()
            await _announce(turn, await held.remove(actor, *rest))
        case "history", []:
            await turn.tell(*revision_list(await held.revisions(actor)))
        case "export", []:
            await turn.must_be_able_to_post()
            view = await held.principles(actor)
            note = await turn.post(
                [section(f"The beliefs file, version {view.version}, follows in the thread.")]
            )
            text = await asyncio.to_thread(write_beliefs, view.visible)
            await turn.attach(note, "beliefs.yaml", "Beliefs", text.encode())
        case _:
            raise BadInput(BELIEFS_HELP)


async def decide_link(turn: Turn) -> None:
    number, _, kind = turn.text.partition(" ")
    proposal, first = await turn.desk.links.decide(
        turn.actor, number, accept=bool(kind), kind=link_type(kind) if kind else None
    )
    await _show(turn, proposal)
    if not (first or turn.resumed):
        who = next(one.decided_by for one in proposal.suggestions if one.id == number)
        await turn.tell(f"{person(who or '')} has already decided that link.")


async def suggest_for_claims(turn: Turn, holding: Holding) -> None:
    """Post links for a thesis that was just saved. A failure here is only logged."""
    try:
        if holding.channel:
            await _show(turn, await turn.desk.links.suggest_for_claims(holding))
    except ThesisError as error:
        log.warning("No links were suggested: %s", error)


async def add_upload(turn: Turn, upload: Upload) -> bool:
    """Save the upload if it is a beliefs file, and say whether it was."""
    if found := await asyncio.to_thread(is_beliefs_file, upload.data):
        await _add_file(turn, upload)
    return found


async def _add_file(turn: Turn, upload: Upload) -> None:
    await _add(turn, await asyncio.to_thread(read_beliefs, upload.data, upload.name), upload.name)


async def _add(turn: Turn, given: Beliefs, file: str = "") -> None:
    added = await turn.desk.beliefs.add(turn.actor, given)
    key = f"{turn.request.key} {file}"
    if turn.resumed and not added.changed:  # It was saved before the crash.
        added = added.but(changed=True, saved=tuple(one.id for one in added.principles))
    await _announce(turn, added)
    await _show(turn, await turn.desk.links.suggest_for_principles(turn.actor, added, key))


async def _announce(turn: Turn, added: Added) -> None:
    if added.changed:
        await turn.post(added_blocks(added, turn.actor.name))
    else:
        await turn.tell(f"You hold that already, so the beliefs stay at version {added.version}.")


async def _show(turn: Turn, proposal: Proposal | None) -> bool:
    """Posts its card, or brings it up to date."""
    if proposal:
        await turn.post(link_card(proposal), proposal.channel, key=f"links {proposal.key}")
    return proposal is not None


def _draw(found: Pathway) -> bytes:
    from core.beliefs.picture import picture  # Off the event loop: matplotlib is slow to import.

    return picture(found)


def _unquoted(text: str) -> str:
    whole = re.fullmatch(r'["“]([^"“”]*)["”]', text.strip())
    return whole[1] if whole else text
