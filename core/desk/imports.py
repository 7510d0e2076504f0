"""Bringing a thesis in from a file or from pasted text."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext, suppress

from pydantic import TypeAdapter, ValidationError

from core.desk.theses import Saved, Theses
from core.errors import BadInput, NotFound, OutsideFailure
from core.store.blobs import Blobs, digest_of
from core.theses.access import Actor
from core.theses.documents.found import Found
from core.theses.documents.route import as_thesis_file
from core.theses.ids import clean_ticker, ticker_key
from core.theses.plain import one_line
from core.workflows.reading.parser_process import Job
from core.workflows.workbench import Workbench


class _Undone(Exception):
    """Ends the transaction of a dry run."""


class Imports:
    def __init__(self, bench: Workbench, theses: Theses) -> None:
        self._bench = bench
        self._theses = theses
        self._replies = Blobs(bench.store.cache / "placings", durable=False)
        self._held = Blobs(bench.store.cache / "imports")

    async def read(
        self, actor: Actor, data: bytes, name: str, ticker: str | None = None
    ) -> list[Found]:
        """A thesis for each company in the file, or only for `ticker`. Nothing is saved."""
        actor.must_be_ours()
        name = one_line(name)[-200:] or "The file"
        file = await asyncio.to_thread(as_thesis_file, data, name)
        found = [file] if file else await self._document(data, name)
        if ticker:
            found = [_about(found, clean_ticker(ticker), name)]
        return list(await asyncio.gather(*(self._completed(actor, one) for one in found)))

    async def add(
        self,
        actor: Actor,
        found: Sequence[Found],
        *,
        dry_run: bool = False,
        keep_edits: bool = False,
    ) -> list[Saved]:
        """Save all of them or none. A dry run tells what would be saved."""
        saved: list[Saved] = []
        is_one_step = len(found) == 1 and not dry_run  # Which keeps slow work out of a transaction.
        with suppress(_Undone):
            async with nullcontext() if is_one_step else self._bench.store.transaction():
                for one in found:
                    held = await self._theses.namesake(actor, one.thesis_id)
                    thesis = one.thesis(held.thesis if held else None)
                    saved.append(
                        await self._theses.store_next(actor, thesis, keep_edits=keep_edits)
                    )
                if dry_run:
                    raise _Undone
        compiling = (self._theses.compiled(actor, one, dry_run=dry_run) for one in saved)
        return list(await asyncio.gather(*compiling))

    async def hold(self, actor: Actor, found: Found) -> str:
        """Keep what was found while its author corrects it. Returns the key for `held`."""
        data = found.model_dump_json().encode()
        key = digest_of(data)[:32]
        await asyncio.to_thread(self._held.put, data, _name(actor, key))
        return key

    async def held(self, actor: Actor, key: str) -> Found:
        try:
            data = await asyncio.to_thread(self._held.get, _name(actor, key))
        except OutsideFailure:
            raise NotFound("That document is no longer held. Add it again.") from None
        return Found.model_validate_json(data)

    async def _document(self, data: bytes, name: str) -> list[Found]:
        bench = self._bench
        packed = await bench.readers.run(lambda: bench.parsers.parse(data, name, Job.THESIS))
        return TypeAdapter(list[Found]).validate_json(packed)

    async def _completed(self, actor: Actor, found: Found) -> Found:
        found = await self._with_model(found)
        held = await self._theses.namesake(actor, found.thesis_id) if not found.file else None
        return found.after(held.thesis) if held else found

    async def _with_model(self, found: Found) -> Found:
        """The reply is kept, so that the same document gives the same thesis again."""
        if not found.unplaced or (model := self._bench.model) is None:
            return found
        from core.services.model import Usage
        from core.verdicts.model.placing import INSTRUCTIONS, Placing, placing_prompt, with_placing

        if (prompt := placing_prompt(found)) is None:
            return found
        key = digest_of(prompt.encode())
        with suppress(OutsideFailure, ValidationError):
            kept = await asyncio.to_thread(self._replies.get, key)
            return with_placing(found, Placing.model_validate_json(kept))
        try:
            reply = await model.ask(Placing, INSTRUCTIONS, prompt, Usage())
        except OutsideFailure as failure:
            return found.but(note=f"{failure} The document was read without a model.")
        with suppress(OutsideFailure):
            await asyncio.to_thread(self._replies.put, reply.model_dump_json().encode(), key)
        return with_placing(found, reply)


def _name(actor: Actor, key: str) -> str:
    """So that a key opens nothing for anyone else."""
    return digest_of(f"{actor.name} {key}".encode())


def _about(found: list[Found], ticker: str, name: str) -> Found:
    same = [one for one in found if ticker_key(one.ticker or "") == ticker_key(ticker)]
    if same:
        return same[0]
    if len(found) == 1 and found[0].file is None:
        return found[0].but(ticker=ticker)
    tickers = ", ".join(one.ticker or "?" for one in found[:20])
    raise BadInput(f"{name} is about {tickers}, not {ticker}. Leave the ticker out, or correct it.")
