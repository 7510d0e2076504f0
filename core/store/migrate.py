"""Numbered migrations, each applied once. A released one is never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

from core.errors import BadInput

BUSY_SECONDS = 30

_FOLDER = Path(__file__).parent / "migrations"


def migrations() -> dict[int, Path]:
    return {int(path.name.partition("_")[0]): path for path in sorted(_FOLDER.glob("*.sql"))}


def migrate(path: Path) -> None:
    steps = migrations()
    with closing(sqlite3.connect(path, isolation_level=None, timeout=BUSY_SECONDS)) as connection:
        found = _format(connection)
        if found > max(steps):
            raise BadInput(
                f"{path.parent} was written by a newer Thesis (format {found}; this one reads up "
                f"to {max(steps)}) and was left untouched. Upgrade Thesis."
            )
        if found == max(steps) and connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            return
        from filelock import FileLock  # Only a first start or an upgrade pays for the import.

        # Entering WAL mode does not wait for other connections, so first starts take turns.
        with FileLock(path.with_suffix(".migrating")):
            connection.execute("PRAGMA journal_mode = WAL")
            for number, script in steps.items():
                if number > _format(connection):
                    sql = script.read_text(encoding="utf-8")
                    connection.executescript(
                        f"BEGIN IMMEDIATE;\n{sql}\nPRAGMA user_version = {number};\nCOMMIT;"
                    )


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
