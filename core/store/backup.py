"""A consistent copy of the data folder, made beside whatever is writing to it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from core.errors import BadInput, OutsideFailure
from core.store.migrate import BUSY_SECONDS
from core.store.store import CHECKPOINTS, MEMOS, RECORDS, Store


def back_up(store: Store, folder: Path) -> int:
    """Blocking. Returns how many files were copied besides the records.

    The order keeps the copy whole. A checkpoint older than its run only repeats steps that are
    done, and a file is always stored before the record that names it.
    """
    if folder.resolve().is_relative_to(store.home.resolve()):
        raise BadInput(f"{folder} is inside the data folder. Choose one outside it.")
    partial = folder / f"{RECORDS}.partial"
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BadInput(f"{folder} is not an empty folder. Choose a new or an empty one.")
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        if (store.home / CHECKPOINTS).exists():
            _snapshot(store.home / CHECKPOINTS, folder / CHECKPOINTS)
        _snapshot(store.home / RECORDS, partial)
        files = folder / store.blobs.folder.name
        files.mkdir()
        originals = [path for path in store.blobs.folder.glob("*") if path.name[0] != "."]
        for path in originals:
            shutil.copy2(path, files)
        if (store.home / MEMOS).is_dir():
            shutil.copytree(store.home / MEMOS, folder / MEMOS, ignore=shutil.ignore_patterns(".*"))
        partial.rename(folder / RECORDS)  # Last, so that half a backup never looks like one.
    except (OSError, sqlite3.Error) as error:
        raise OutsideFailure(
            f"The backup to {folder} failed ({error}). Check the space and the permissions there."
        ) from None
    return len(originals)


def _snapshot(source: Path, target: Path) -> None:
    with (
        closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as live,
        closing(sqlite3.connect(target)) as copy,
    ):
        live.backup(copy)
