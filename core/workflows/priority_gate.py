"""A bound on concurrent work, at which people go ahead of the watcher."""

import asyncio
import contextvars
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

T = TypeVar("T")


class PriorityGate:
    """Background work never fills every place, and starts only while no person is waiting."""

    def __init__(self, places: int, background_places: int) -> None:
        self._places = places
        self._background_places = background_places
        self._inside = {False: 0, True: 0}
        self._waiting: dict[bool, deque[asyncio.Future[None]]] = {False: deque(), True: deque()}

    @property
    def idle(self) -> bool:
        return not any(self._inside.values())

    @asynccontextmanager
    async def place(self, background: bool) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._waiting[background].append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._inside[background] -= 1
            self._admit()

    def _admit(self) -> None:
        for background, limit in ((False, self._places), (True, self._background_places)):
            queue = self._waiting[background]
            while queue and sum(self._inside.values()) < self._places:
                if self._inside[background] >= limit:
                    break
                if not (turn := queue.popleft()).cancelled():
                    self._inside[background] += 1
                    turn.set_result(None)


class Workers(PriorityGate):
    """Threads behind a gate, for work that would block the event loop."""

    def __init__(self, name: str, places: int = 2) -> None:
        super().__init__(places, background_places=1)
        self._threads = ThreadPoolExecutor(places, name)

    async def run(self, work: Callable[[], T], *, background: bool = False) -> T:
        async with self.place(background):
            future = self._threads.submit(contextvars.copy_context().run, work)
            return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
