"""What the graphs share: their state, and the node that waits for people."""

from typing import Any, TypeAlias, TypedDict

from langgraph.graph import StateGraph
from langgraph.types import interrupt

from core.store.store import Store


class State(TypedDict):
    """Every checkpoint holds the whole state, so all else is in the store, under this id."""

    run: str


Graph: TypeAlias = StateGraph[State, Any, State, State]


async def await_decisions(store: Store, run_id: str) -> bool:
    """Pause while cards are open. True once none is.

    The answer to the interrupt only wakes the graph. Decisions are in the store, where each was
    claimed atomically, so an early or a repeated resume can do no harm.
    """
    run = await store.runs.still_open(run_id)
    if run.pending:
        interrupt(len(run.pending))
    return not run.pending
