"""Putting a memo's PDF where people look for it."""

import asyncio
import os
from pathlib import Path

from core.runs.memo_review import memo_of
from core.runs.run import Run
from core.store.blobs import digest_of
from core.store.database import failures
from core.store.store import MEMOS, Store
from core.workflows.graph import Change


async def deliver(store: Store, run: Run, pdf: bytes) -> Change:
    """Keep it, write it to the data folder and to any `--out`, and return the change to the run."""
    digest, path, trouble = await asyncio.to_thread(_write, store, run, pdf)
    return lambda run: run.but(
        memo=memo_of(run).but(pdf=digest, path=str(path)),
        warnings=tuple(dict.fromkeys(filter(None, (*run.warnings, trouble)))),
    )


def _write(store: Store, run: Run, pdf: bytes) -> tuple[str, Path, str | None]:
    memo, digest = memo_of(run), store.blobs.put(pdf)
    own = store.home / MEMOS / f"{run.id}.pdf"
    with failures():
        _replace(own, pdf)
    if memo.request.out is None:
        return digest, own, None
    out = Path(memo.request.out)
    try:
        if (
            memo.drafts
            and out.exists()
            and digest_of(out.read_bytes()) not in (*memo.drafts, digest)
        ):
            return digest, own, f"{out} is no longer this memo's draft, so it was left as it is."
        _replace(out, pdf)
    except OSError as error:
        return digest, own, f"{out} could not be written ({error.strerror})."
    return digest, out, None


def _replace(path: Path, data: bytes) -> None:
    """Whole or not at all, since a reader may have it open."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".memo-{os.getpid()}-{digest_of(data)[:8]}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
