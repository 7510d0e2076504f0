"""What the graphs share: their state, the node that waits for people, and work in parallel."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias, TypedDict, TypeVar

from langgraph.graph import StateGraph
from langgraph.types import interrupt

from core.runs.run import Run
from core.store.store import Store

T = TypeVar("T")
Change = Callable[[Run], Run]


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


async def together(*work: Awaitable[T]) -> list[T]:
    """In parallel. The first to fail stops the others, and its error is raised as it is."""
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
