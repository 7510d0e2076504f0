"""Deleting the files that nobody needs: spent locks, and caches that are outdated or long unused.

Nothing here is a record. Whatever is deleted from a cache is made again when it is next wanted.
"""

import asyncio
import logging
import shutil
import time
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from core.errors import StoreFailure
from core.filings.document import READER_VERSION
from core.store.store import Store

log = logging.getLogger(__name__)

DAY = 86_400
KEPT_DAYS = 400
"""A filing is wanted as a baseline until the like of it has come again, a year later."""
_HELD_DAYS = 30


async def keep_pruned(store: Store) -> None:
    """Once a day, until cancelled."""
    while True:
        try:
            await prune(store)
        except StoreFailure as failure:
            log.warning("Nothing was pruned today: %s", failure)
        await asyncio.sleep(DAY)


async def prune(store: Store) -> None:
    going = {one.id for one in await store.runs.briefs(only_open=True)}
    going.update(await store.runs.waiting_for_a_driver())
    await asyncio.to_thread(_prune, store, going)


def _prune(store: Store, going: Set[str]) -> None:
    for lock in store.locks.glob("*.lock"):
        if lock.stem not in going and lock.stem != "server":
            _delete(lock, days=1)
    for folder in store.cache.glob("documents-*"):
        if folder.name != f"documents-{READER_VERSION}":
            shutil.rmtree(folder, ignore_errors=True)
    for name in (f"documents-{READER_VERSION}", "companyfacts", "placings"):
        for cached in store.cache.glob(f"{name}/*"):
            _delete(cached, days=KEPT_DAYS)
    for uncorrected in store.cache.glob("imports/*"):
        _delete(uncorrected, days=_HELD_DAYS)
    for half_written in store.blobs.folder.glob(".partial-*"):
        _delete(half_written, days=1)


def _delete(path: Path, *, days: int) -> None:
    """If it was last written so long ago."""
    with suppress(OSError):
        if time.time() - path.stat().st_mtime > days * DAY:
            path.unlink()
