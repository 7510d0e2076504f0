"""Runs, their events, and the count of what each still asks of its driver."""

import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from core.clock import now
from core.errors import NotFound
from core.filings.filing import Filing
from core.runs.run import Event, Run, RunBrief, RunKind, RunState
from core.store.database import Database
from core.theses.thesis import Status

_RUNS = "SELECT body FROM runs JOIN run_bodies ON run_bodies.run = runs.id"
_OPEN = "state IN ('running', 'awaiting_review')"
# An upload that was shared for a run is private again, so others that quote it need drawing afresh.
_UNSHARED = """
    INSERT INTO events (run, kind, at) SELECT DISTINCT other.run, 'unshared', ?
    FROM shares CROSS JOIN run_bodies AS other
    WHERE shares.run = ? AND other.run != shares.run AND instr(other.body, digest)
"""


class RunStore:
    def __init__(self, db: Database, home: Path) -> None:
        self._db = db
        self._home = home

    async def get(self, run_id: str) -> Run:
        runs = await self._where("id = ?", run_id.strip().lower())
        if not runs:
            raise no_such_run(run_id)
        return runs[0]

    async def requested(self, request: str) -> Run | None:
        return next(iter(await self._where("request = ?", request)), None)

    async def of_thesis(self, thesis_id: str) -> list[Run]:
        """Oldest first."""
        return await self._where("thesis = ?", thesis_id)

    async def open_on(self, thesis_id: str) -> list[Run]:
        """Oldest first."""
        return await self._where(f"thesis = ? AND {_OPEN}", thesis_id)

    async def open_with_bad_news(self) -> list[Run]:
        """The open checks that may hold a red or weakened verdict, oldest first."""
        states = (f'"status":"{one}"' for one in (Status.POSSIBLY_INVALIDATED, Status.WEAKENED))
        condition = f"kind = 'check' AND {_OPEN} AND (instr(body, ?) OR instr(body, ?))"
        return await self._where(condition, *states)

    async def in_channel(self, channel: str, *, private: bool) -> list[Run]:
        return await self._where(f"channel = ? AND private = {int(private)}", channel)

    async def mentioning(self, digest: str) -> list[Run]:
        """Those that may quote a filing, oldest first. It reads every run."""
        runs = await self._where("instr(body, ?)", digest)
        return [r for r in runs if any(f.digest == digest and not f.withheld for f in r.sources)]

    async def after(self, run: Run) -> list[Run]:
        """The runs on its thesis that began later."""
        later = "runs.rowid > (SELECT rowid FROM runs WHERE id = ?)"
        return await self._where(f"thesis = ? AND {later}", run.thesis or "", run.id)

    async def briefs(
        self, *, thesis_id: str | None = None, only_open: bool = False
    ) -> list[RunBrief]:
        """Newest first."""
        rows = await self._db.all(
            f"SELECT * FROM runs WHERE {_OPEN if only_open else 'true'}"
            f" AND {'thesis = ?' if thesis_id else 'true'} ORDER BY rowid DESC",
            [thesis_id] if thesis_id else [],
        )
        return [
            RunBrief(
                id=row["id"],
                kind=RunKind(row["kind"]),
                thesis=row["thesis"],
                ticker=row["ticker"],
                created_at=datetime.fromisoformat(row["created_at"]),
                state=RunState(row["state"]),
                pending=row["pending"],
                filing=Filing.model_validate_json(row["filing"]) if row["filing"] else None,
                channel=row["channel"],
                private=bool(row["private"]),
                quiet=bool(row["quiet"]),
            )
            for row in rows
        ]

    async def last_filings(self) -> dict[str, Filing]:
        """By thesis, the filing of its latest check."""
        rows = await self._db.all(
            "SELECT thesis, filing, max(rowid) FROM runs"
            " WHERE kind = 'check' AND filing NOT NULL GROUP BY thesis"
        )
        return {row["thesis"]: Filing.model_validate_json(row["filing"]) for row in rows}

    async def create(self, run: Run, request: str | None = None) -> None:
        fixed = [run.id, request, run.kind, run.thesis, run.ticker, run.created_at.isoformat()]
        async with self._db.transaction():
            await self._db.execute(
                "INSERT INTO runs (id, request, kind, thesis, ticker, created_at, wanted_at, state,"
                " pending, private, background, quiet)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, '', 0, 0, 0, 0)",
                [*fixed, time.time()],
            )
            await self.save(run, "started", actor=run.requested_by)

    async def save(
        self, run: Run, event: str, *, actor: str | None = None, detail: str | None = None
    ) -> None:
        """Write a run that was read in the same transaction, with the event that explains it."""
        async with self._db.transaction():
            await self.write(run)
            await self._db.execute(
                "INSERT INTO events (run, kind, actor, detail, at) VALUES (?, ?, ?, ?, ?)",
                [run.id, event, actor, detail, now().isoformat()],
            )
            if event in (RunState.CANCELLED, RunState.FAILED):
                await self._db.execute(_UNSHARED, [now().isoformat(), run.id])

    async def write(self, run: Run) -> None:
        """Like `save`, for a change that nobody needs to hear of."""
        assert not run.partial
        filing = run.filing.model_dump_json() if run.filing else None
        run = self._with_path(run, self._portable)
        flags = [run.private, run.background, run.quiet]
        async with self._db.transaction():
            await self._db.execute(
                "UPDATE runs SET state = ?, pending = ?, filing = ?, channel = ?, private = ?,"
                " background = ?, quiet = ? WHERE id = ?",
                [run.state, len(run.pending), filing, run.channel, *flags, run.id],
            )
            await self._db.execute(
                "INSERT OR REPLACE INTO run_bodies VALUES (?, ?)", [run.id, run.model_dump_json()]
            )

    async def end(self, run: Run, state: RunState, by: str) -> Run:
        """End a run from outside its graph. Its driver then clears the checkpoints away."""
        run = run.ended(state, by)
        async with self._db.transaction():
            await self.save(run, state, actor=by)
            await self.want(run.id)
        return run

    async def update(
        self, run_id: str, event: str, change: Callable[[Run], Run], *, detail: str | None = None
    ) -> Run:
        """Apply a workflow's change to the run as it is now. Raises RunEnded if it is over."""
        async with self._db.transaction():
            run = change(await self.still_open(run_id))
            await self.save(run, event, detail=detail)
        return run

    async def still_open(self, run_id: str) -> Run:
        run = await self.get(run_id)
        if not run.open:
            raise RunEnded(run_id)
        return run

    async def events(
        self, *, run_id: str | None = None, after: int = 0, limit: int = -1
    ) -> list[Event]:
        rows = await self._db.all(
            f"SELECT * FROM events WHERE id > ? AND {'run = ?' if run_id else 'true'}"
            " ORDER BY id LIMIT ?",
            [after, run_id, limit] if run_id else [after, limit],
        )
        return [Event.model_validate(dict(row)) for row in rows]

    async def last_event(self) -> int:
        (row,) = await self._db.all("SELECT coalesce(max(id), 0) FROM events")
        return int(row[0])

    async def is_open(self, run_id: str) -> bool:
        sql = f"SELECT 1 FROM runs WHERE id = ? AND {_OPEN}"
        return await self._db.one(sql, [run_id]) is not None

    async def want(self, run_id: str) -> None:
        """Note that the run has something new for whichever process drives it next."""
        sql = "UPDATE runs SET wanted = wanted + 1, wanted_at = ? WHERE id = ?"
        await self._db.execute(sql, [time.time(), run_id])

    async def undriven(self, run_id: str) -> bool:
        sql = "SELECT 1 FROM runs WHERE id = ? AND wanted > driven"
        return await self._db.one(sql, [run_id]) is not None

    async def waiting_for_a_driver(self, seconds: float = 0) -> list[str]:
        """Those that have waited at least so long, people's first."""
        rows = await self._db.all(
            "SELECT id FROM runs WHERE wanted > driven AND (? OR wanted_at <= ?)"
            " ORDER BY background, rowid",
            [not seconds, time.time() - seconds],
        )
        return [row["id"] for row in rows]

    async def begin_drive(self, run_id: str) -> tuple[int, int]:
        """Count an attempt. Returns what is wanted so far, and the attempts since one finished."""
        async with self._db.transaction():
            (row,) = await self._db.all(
                "UPDATE runs SET attempts = attempts + 1 WHERE id = ? RETURNING wanted, attempts",
                [run_id],
            )
        return row["wanted"], row["attempts"]

    async def end_drive(self, run_id: str, driven: int = 0) -> None:
        sql = "UPDATE runs SET driven = max(driven, ?), attempts = 0 WHERE id = ?"
        await self._db.execute(sql, [driven, run_id])

    async def _where(self, condition: str, *parameters: str) -> list[Run]:
        rows = await self._db.all(f"{_RUNS} WHERE {condition} ORDER BY runs.rowid", parameters)
        runs = (Run.model_validate_json(row["body"]) for row in rows)
        return [self._with_path(run, self._home.joinpath) for run in runs]

    def _portable(self, path: Path) -> Path:
        """Relative where it is inside the data folder, which may be moved or restored elsewhere."""
        return path.relative_to(self._home) if path.is_relative_to(self._home) else path

    @staticmethod
    def _with_path(run: Run, change: Callable[[Path], Path]) -> Run:
        if not (run.memo and run.memo.path):
            return run
        return run.but(memo=run.memo.but(path=str(change(Path(run.memo.path)))))


class RunEnded(Exception):
    """The run was cancelled or replaced while a step was at work."""


def no_such_run(run_id: str) -> NotFound:
    return NotFound(f"There is no run “{run_id[:40]}”. The `runs` command lists them.")
