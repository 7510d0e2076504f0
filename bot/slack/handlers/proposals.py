"""“Add a claim”, “mark it weakened” and “alert me below 120”: asked privately, done on a click."""

import json

from bot.slack.blocks import Block, actions, button, command_button, context, escape, section
from bot.slack.handlers import review, writing
from bot.slack.handlers.questions import thread_subject
from bot.slack.turn import Turn
from core.desk.intents import Intent
from core.desk.proposals import NewLine, Proposal
from core.errors import BadInput

_LONGEST_VALUE = 2000


async def offer(turn: Turn, intent: Intent) -> None:
    run_id, line = await thread_subject(turn)
    about = (await turn.desk.runs.get(turn.actor, run_id)).thesis if run_id else None
    proposal = await turn.desk.proposals.propose(turn.actor, intent, about, line)
    caution = proposal.caution and f"⚠️ {escape(proposal.caution)}"
    await turn.tell(
        section(escape(proposal.summary), caution),
        _buttons(proposal),
        context("Nothing changes until you confirm."),
    )


async def add_line(turn: Turn) -> None:
    name, is_trigger, text = json.loads(turn.text)
    saved = await turn.desk.proposals.add_line(turn.actor, name, text, is_trigger=is_trigger)
    await writing.announce(turn, saved)


async def set_state(turn: Turn) -> None:
    """As the card's own state picker, but it may be pressed in a DM, far from the card."""
    await review.decide(turn)
    if not turn.answered:
        await turn.tell("Your decision is recorded.")


def _buttons(proposal: Proposal) -> Block:
    if not isinstance(proposal, NewLine):
        delta, state = proposal.delta, proposal.state
        value = f"{proposal.run.id} {state} {delta.claim.id}@{delta.revision}"
        return actions(button(f"Set to {state.label}", "set_state", value, "primary"))
    holding = proposal.holding
    value = json.dumps([holding.id, proposal.is_trigger, proposal.text], ensure_ascii=False)
    if len(value) > _LONGEST_VALUE:
        raise BadInput(f"That is too long for a button. Add it with `/thesis edit {holding.id}`.")
    return actions(
        button("Add it", "add_line", value, "primary"),
        None if holding.watched else command_button("Watch", f"watch {holding.id}"),
    )
