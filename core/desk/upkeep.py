"""For whoever runs Thesis: its health, its load, and a backup.

Each `examine_` method says how a part is doing, or raises a ThesisError with the next step.
"""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path

from core.errors import NotFound, OutsideFailure, StoreFailure
from core.services.model import Usage
from core.store.backup import back_up
from core.workflows.workbench import Workbench

_LOW_DISK_BYTES = 200 * 1024**2
# Any listed company would do: the answer shows that EDGAR accepts our User-Agent.
_A_TICKER = "IBM"


class Upkeep:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._store = bench.store

    @property
    def model_usage(self) -> Usage:
        """What this process has spent on the model."""
        return self._bench.model.spent if self._bench.model else Usage()

    async def queued_runs(self) -> int:
        return len(await self._store.runs.waiting_for_a_driver())

    async def records_are_readable(self) -> bool:
        try:
            await self._store.runs.last_event()
        except StoreFailure:
            return False
        return True

    async def back_up(self, folder: Path) -> int:
        """Copy the data folder, and return how many files went with the records."""
        return await asyncio.to_thread(back_up, self._store, folder)

    async def examine_data_folder(self) -> str:
        await self._store.db.must_be_sound()
        home = self._store.home
        free = shutil.disk_usage(home).free
        if free < _LOW_DISK_BYTES:
            raise OutsideFailure(f"The disk of {home} has {free >> 20} MB free. Make room on it.")
        return f"{home}, with {free / 1024**3:,.0f} GB free."

    async def examine_model(self) -> str:
        if self._bench.model is None:
            return "Off, so qualitative claims go to a person. THESIS_MODEL turns it on."
        await self._bench.model.ping()
        return f"{self._bench.model.name} answers in a schema."

    async def examine_search(self) -> str:
        embedder = self._bench.embedder
        try:
            await self._bench.workers.run(lambda: embedder.embed(["gross margin"]))
        except OutsideFailure as failure:
            if embedder.remote:
                raise
            return f"By keyword alone. {failure}"
        return f"By keyword and by {embedder.name}."

    async def examine_edgar(self) -> str:
        if self._bench.edgar is None:
            return "Off, so filings have to be uploaded. SEC_USER_AGENT turns it on."
        with suppress(NotFound):
            await self._bench.edgar.company(_A_TICKER)
        return "It answers."
