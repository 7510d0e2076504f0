"""Moves runs through their graphs: one driver a run at a time, across processes.

Whoever changes a run counts it as wanted, in the same transaction. The driver notes that count
before it invokes the graph and records it as driven afterwards, so a crash at any moment leaves
the run wanted.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from core.errors import StoreFailure, ThesisError
from core.logs import current_run
from core.runs.run import Run, RunKind, RunState
from core.store.database import checkpoint_failures, failures
from core.store.runs import RunEnded
from core.store.store import CHECKPOINTS
from core.workflows.check.returning import bring_back
from core.workflows.priority_gate import PriorityGate
from core.workflows.workbench import Workbench

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.graph.state import CompiledStateGraph

    from core.workflows.graph import Graph, State

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 10
"""A run that the process died under this many times in a row is taken to be the cause."""
SWEEP_SECONDS = 3
_POLL_SECONDS = 0.1
_WATCH_SECONDS = 0.5
_FAULT = (
    "Thesis hit a fault of its own. The server's log shows where, and so does the terminal's "
    "with THESIS_LOG_LEVEL=DEBUG."
)


def _workflow(kind: RunKind) -> "Callable[[Workbench], Graph]":
    if kind is RunKind.MEMO:
        from core.workflows.memo.graph import memo_graph

        return memo_graph
    from core.workflows.check.graph import check_graph

    return check_graph


class Driver:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._runs = bench.store.runs
        # Each run under way holds its documents in memory.
        self._gate = PriorityGate(places=8, background_places=2)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._queued: set[str] = set()
        self._again: set[str] = set()
        self._graphs: dict[RunKind, CompiledStateGraph[State, Any, State, State]] = {}
        self._saver: BaseCheckpointSaver[str] | None = None
        self._opening = asyncio.Lock()
        self._resources = AsyncExitStack()

    @property
    def idle(self) -> bool:
        return not self._tasks

    async def at_rest(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks.values())

    def nudge(self, run_id: str) -> asyncio.Task[None]:
        """See to it that a wanted run is driven, without waiting for that."""
        task = self._tasks.get(run_id)
        if task and not task.done():
            self._again.add(run_id)
            return task
        return self._start(run_id)

    def requeue(self, run_id: str) -> None:
        """Like `nudge`, for a run whose place in the queue may have changed."""
        if run_id in self._queued:
            self._queued.remove(run_id)
            self._tasks.pop(run_id).cancel()
        self.nudge(run_id)

    async def settle(self, run_id: str, seen: frozenset[str] = frozenset()) -> Run:
        """The run once it has gone as far as it can, whichever process takes it there."""
        while await self._runs.undriven(run_id):
            task = self.nudge(run_id)
            await asyncio.wait([task])
            if not task.cancelled():
                task.result()
            if await self._runs.undriven(run_id):
                await asyncio.sleep(_POLL_SECONDS)
        seen = seen | {run_id}
        for other in (await self._runs.get(run_id)).affects:
            if other not in seen:
                await self.settle(other, seen)
        return await self._runs.get(run_id)

    async def sweep(self) -> None:
        """For ever: take up what a crash, a full disk or another process has left undone."""
        waited = 0
        while True:
            with suppress(StoreFailure):
                for run_id in await self._runs.waiting_for_a_driver(waited):
                    if run_id not in self._tasks:
                        self._start(run_id)
            # A command drives the run that it started, so it gets a head start.
            waited = SWEEP_SECONDS
            await asyncio.sleep(SWEEP_SECONDS)

    async def warm(self) -> None:
        await self._graph(RunKind.CHECK)

    async def close(self) -> None:
        while tasks := list(self._tasks.values()):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        await self._resources.aclose()

    def _start(self, run_id: str) -> asyncio.Task[None]:
        def done(task: asyncio.Task[None]) -> None:
            if self._tasks.get(run_id) is task:
                del self._tasks[run_id]
                self._again.discard(run_id)  # Left over where another process held the lock.
            if not task.cancelled() and (error := task.exception()):
                log.warning("Run %s will be taken up again: %s", run_id, error)

        task = self._tasks[run_id] = asyncio.create_task(self._drive(run_id))
        task.add_done_callback(done)
        return task

    async def _drive(self, run_id: str) -> None:
        current_run.set(run_id)
        lock = FileLock(self._bench.store.locks / f"{run_id}.lock", thread_local=False)
        # Looking again after letting go catches what was recorded by one who found the lock held.
        while await self._wanted(run_id):
            async with AsyncExitStack() as held:
                run = await self._runs.get(run_id)
                if run.state is RunState.RUNNING:  # A click never queues behind reading.
                    self._queued.add(run_id)
                    await held.enter_async_context(self._gate.place(run.background))
                    self._queued.discard(run_id)
                with failures():
                    try:
                        held.enter_context(lock.acquire(blocking=False))
                    except Timeout:
                        return
                if await self._runs.undriven(run_id):
                    await self._attempt(run_id)

    async def _wanted(self, run_id: str) -> bool:
        while True:
            self._again.discard(run_id)
            wanted = await self._runs.undriven(run_id)
            if wanted or run_id not in self._again:
                return wanted

    async def _attempt(self, run_id: str) -> None:
        wanted, attempts = await self._runs.begin_drive(run_id)
        try:
            if attempts > MAX_ATTEMPTS:
                await self._fail(run_id, "Thesis stopped again and again during this run.")
            else:
                await self._advance(run_id)
            run = await self._runs.get(run_id)
            if not run.open:
                with checkpoint_failures():
                    await (await self._checkpoints()).adelete_thread(run_id)
        except StoreFailure:
            await self._runs.end_drive(run_id)  # The disk's fault is not counted against the run.
            raise
        await self._runs.end_drive(run_id, wanted)
        newer = await self._runs.after(run) if run.version else []
        for other in (*run.affects, *(one.id for one in newer if one.open)):
            self.nudge(other)

    async def _advance(self, run_id: str) -> None:
        try:
            run = await self._runs.still_open(run_id)
            graph = await self._graph(run.kind)
            with checkpoint_failures():
                await self._unless_ended(run_id, asyncio.create_task(_invoke(graph, run_id)))
        except RunEnded:
            log.info("ended while a step was at work")
        except StoreFailure:
            raise
        except ThesisError as error:
            await self._fail(run_id, str(error))
        except Exception:
            log.exception("a step failed")
            await self._fail(run_id, _FAULT)

    async def _unless_ended(self, run_id: str, invocation: asyncio.Task[None]) -> None:
        """Stop paying for a slow step once anybody, in any process, has cancelled its run."""
        try:
            while not (await asyncio.wait([invocation], timeout=_WATCH_SECONDS))[0]:
                if not await self._runs.is_open(run_id):
                    raise RunEnded(run_id)
            invocation.result()
        finally:
            invocation.cancel()
            await asyncio.gather(invocation, return_exceptions=True)

    async def _fail(self, run_id: str, error: str) -> None:
        with suppress(RunEnded):
            async with self._bench.store.transaction():
                run = await self._runs.update(
                    run_id,
                    RunState.FAILED,
                    lambda run: run.ended(RunState.FAILED).but(error=error, quiet=False),
                    detail=error,
                )
                await bring_back(self._bench.store, run.thesis)

    async def _graph(self, kind: RunKind) -> "CompiledStateGraph[State, Any, State, State]":
        if kind not in self._graphs:
            # Importing LangGraph takes a second, during which the event loop must keep turning.
            graph = await asyncio.to_thread(lambda: _workflow(kind)(self._bench))
            self._graphs[kind] = graph.compile(await self._checkpoints())
        return self._graphs[kind]

    async def _checkpoints(self) -> "BaseCheckpointSaver[str]":
        from core.store.checkpoints import open_checkpoints

        async with self._opening:
            if self._saver is None:
                opened = open_checkpoints(self._bench.store.home / CHECKPOINTS)
                self._saver = await self._resources.enter_async_context(opened)
            return self._saver


async def _invoke(graph: "CompiledStateGraph[State, Any, State, State]", run_id: str) -> None:
    from langchain_core.runnables import RunnableConfig
    from langgraph.types import Command

    config = RunnableConfig(configurable={"thread_id": run_id})
    checkpoint = await graph.aget_state(config)
    start: State | Command[str] | None = None
    if checkpoint.interrupts:
        # By id, since a plain answer that is repeated would go to the next interrupt.
        start = Command(resume={one.id: True for one in checkpoint.interrupts})
    elif not checkpoint.tasks:
        start = {"run": run_id}
    await graph.ainvoke(start, config, durability="sync")
