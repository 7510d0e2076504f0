"""One line on standard error that says what a slow command is doing, if a person is watching."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.desk.desk import Desk
from core.runs.run import Run
from core.theses.access import Actor

_STEPS = {"retrieve": "Finding the passages", "judge": "Judging what is left"}
_SECONDS = 0.2


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Each line takes the place of the last, and the end leaves none."""

    def show(doing: str) -> None:
        if sys.stderr.isatty():
            sys.stderr.write(f"\r{doing and f'{doing}…':40}\r")
            sys.stderr.flush()

    try:
        yield show
    finally:
        show("")


async def settled(desk: Desk, actor: Actor, run: Run) -> Run:
    """A check, once it has gone as far as it can without people."""
    settling = asyncio.create_task(desk.settle(run.id))
    with progress() as show:
        while not settling.done():
            step = (await desk.runs.whole(actor, run.id)).step
            show(_STEPS.get(step or "", "Testing the figures"))
            await asyncio.wait([settling], timeout=_SECONDS if sys.stderr.isatty() else None)
    return settling.result()
