"""How a claim's or a trigger's state is shown. A colour never stands without its word."""

from collections.abc import Iterable

from bot.cards import counted_states
from bot.slack.blocks import unbroken
from core.theses.thesis import State, Status, TriggerState

MARK: dict[State, str] = {
    Status.POSSIBLY_INVALIDATED: "🔴",
    Status.WEAKENED: "🟠",
    Status.UNKNOWN: "⚪",
    Status.SUPPORTED: "🟢",
}
MARK |= {state: MARK[state.status] for state in TriggerState}


def tally(states: Iterable[State]) -> str:
    """Such as "🔴 1 trigger met   🟢 3 supported", worst first."""
    return "   ".join(unbroken(f"{MARK[state]} {said}") for state, said in counted_states(states))


def named(state: State) -> str:
    """Its word, for where nothing else says that the line is a trigger."""
    return f"trigger {state.label}" if isinstance(state, TriggerState) else state.label


def move(before: State, after: State) -> str:
    if isinstance(after, TriggerState):
        if before is after:
            return f"*Trigger still {after.label}*"
        was = "" if before is TriggerState.UNTESTED else f" (was {before.label})"
        return f"*Trigger {after.label}*{was}"
    return f"still *{after.label}*" if before is after else f"{before.label} → *{after.label}*"
