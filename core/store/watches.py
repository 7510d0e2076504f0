"""Which companies are watched, and what has become of each filing that EDGAR listed for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from core.clock import now
from core.services.edgar.listing import PERIODIC, Company, Listing
from core.services.edgar.succession import Registrant
from core.store.database import Database

_WATCHED = "JOIN theses ON theses.id = thesis AND json_extract(theses.body, '$.watched')"
_LAST_FILED = "SELECT max(filed) FROM sightings WHERE sightings.thesis = watches.thesis"
_WATCHES = f"""
    SELECT watches.*, channel, ticker, json_extract(theses.body, '$.watched') AS watched,
        coalesce(
            ({_LAST_FILED} AND json_extract(listing, '$.cik') = json_extract(company, '$.cik')),
            json_extract(company, '$.since'),
            began
        ) AS latest,
        coalesce(
            ({_LAST_FILED} AND json_extract(listing, '$.form') IN {PERIODIC}), began
        ) AS last_report
    FROM watches JOIN theses ON theses.id = thesis
"""


@dataclass(frozen=True, slots=True)
class Watch:
    thesis: str
    ticker: str
    """The thesis's own, which stays when the company's changes."""
    channel: str | None
    watched: bool
    company: Registrant
    began: date
    latest: date
    """The day of the newest filing seen under this CIK, or else the day that following it began."""
    last_report: date
    """The day of the newest periodic report seen, or else the day that the watch began."""
    failures: int
    """Polls that have failed in a row."""
    told_at: datetime | None
    """When the channel was last told of them."""


@dataclass(frozen=True, slots=True)
class Sighting:
    listing: Listing
    seen_at: datetime
    attempts: int


def request_for(thesis: str, accession: str | None) -> str:
    """The key of the one run that the watcher may start for a filing."""
    return f"edgar:{thesis}:{accession}"


class WatchStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def all(self) -> list[Watch]:
        """Those of the theses that are watched."""
        return await self._where("watched ORDER BY thesis", [])

    async def any(self) -> bool:
        return bool(await self._db.all(f"SELECT 1 FROM watches {_WATCHED} LIMIT 1"))

    async def get(self, thesis: str) -> Watch | None:
        """It outlasts unwatching, as the record of which company the thesis is about."""
        return next(iter(await self._where("thesis = ?", [thesis])), None)

    async def replace_company(self, watch: Watch, company: Registrant) -> bool:
        """False, and nothing changes, if somebody else has changed it since `watch` was read."""
        async with self._db.transaction():
            stored = await self.get(watch.thesis)
            if stored is None or stored.company != watch.company:
                return False
            await self._db.execute(
                "UPDATE watches SET company = ? WHERE thesis = ?",
                [company.model_dump_json(), watch.thesis],
            )
        return True

    async def _where(self, condition: str, values: list[str]) -> list[Watch]:
        rows = await self._db.all(f"{_WATCHES} WHERE {condition}", values)
        return [
            Watch(
                thesis=row["thesis"],
                ticker=row["ticker"],
                channel=row["channel"],
                watched=bool(row["watched"]),
                company=Registrant.model_validate_json(row["company"]),
                began=date.fromisoformat(row["began"]),
                latest=date.fromisoformat(row["latest"]),
                last_report=date.fromisoformat(row["last_report"]),
                failures=row["failures"],
                told_at=datetime.fromisoformat(row["told_at"]) if row["told_at"] else None,
            )
            for row in rows
        ]

    async def begin(self, thesis: str, company: Company, listed: Sequence[Listing]) -> None:
        """Start afresh, with everything that is listed now counted as seen."""
        async with self._db.transaction():
            await self._db.execute(
                "INSERT OR REPLACE INTO watches (thesis, company, began) VALUES (?, ?, ?)",
                [thesis, company.model_dump_json(), now().date().isoformat()],
            )
            await self.sight(thesis, listed)
            await self._db.execute("UPDATE sightings SET waiting = 0 WHERE thesis = ?", [thesis])

    async def sight(self, thesis: str, listed: Sequence[Listing]) -> None:
        """Those not seen before wait for a run. `listed` is newest first."""
        rows = await self._db.all("SELECT accession FROM sightings WHERE thesis = ?", [thesis])
        seen = {row["accession"] for row in rows}
        new = [listing for listing in reversed(listed) if listing.accession not in seen]
        if not new:
            return
        async with self._db.transaction():
            for one in new:
                await self._db.execute(
                    "INSERT OR IGNORE INTO sightings"
                    " (thesis, accession, filed, listing, seen_at, waiting)"
                    " VALUES (?, ?, ?, ?, ?, 1)",
                    [thesis, one.accession, str(one.filed), one.model_dump_json(), str(now())],
                )

    async def waiting(self, thesis: str) -> list[Sighting]:
        """Oldest first, and none once the thesis is no longer watched."""
        rows = await self._db.all(
            f"SELECT listing, seen_at, attempts FROM sightings {_WATCHED}"
            " WHERE thesis = ? AND waiting ORDER BY filed, sightings.rowid",
            [thesis],
        )
        return [
            Sighting(
                Listing.model_validate_json(row["listing"]),
                datetime.fromisoformat(row["seen_at"]),
                row["attempts"],
            )
            for row in rows
        ]

    async def before(self, thesis: str, listing: Listing) -> list[Listing]:
        """What the company had filed by then, newest first."""
        rows = await self._db.all(
            "SELECT listing FROM sightings WHERE thesis = ?1 AND (filed, rowid) <"
            " (SELECT filed, rowid FROM sightings WHERE thesis = ?1 AND accession = ?2)"
            " ORDER BY filed DESC, rowid DESC",
            [thesis, listing.accession],
        )
        return [Listing.model_validate_json(row["listing"]) for row in rows]

    async def results_days(self, thesis: str) -> list[date]:
        """The days on which the company has filed a report or an earnings release."""
        rows = await self._db.all("SELECT listing FROM sightings WHERE thesis = ?", [thesis])
        listed = (Listing.model_validate_json(row["listing"]) for row in rows)
        return [o.filed for o in listed if o.gives_results]

    async def attempted(self, thesis: str, listing: Listing) -> None:
        await self._db.execute(
            "UPDATE sightings SET attempts = attempts + 1 WHERE thesis = ? AND accession = ?",
            [thesis, listing.accession],
        )

    async def settle(self, thesis: str, listing: Listing, run: str | None) -> None:
        """It waits no longer: it has a run, or has been given up on."""
        await self._db.execute(
            "UPDATE sightings SET waiting = 0, run = coalesce(run, ?)"
            " WHERE thesis = ? AND accession = ?",
            [run, thesis, listing.accession],
        )

    async def set_health(self, thesis: str, failures: int, told_at: datetime | None) -> None:
        await self._db.execute(
            "UPDATE watches SET failures = ?, told_at = ? WHERE thesis = ?",
            [failures, told_at and told_at.isoformat(), thesis],
        )

    async def undigested(self) -> list[tuple[str, Listing]]:
        """The runs that ended with nothing for a channel to decide, and are in no digest yet."""
        rows = await self._db.all(
            "SELECT run, listing FROM sightings JOIN runs ON runs.id = run"
            " WHERE run NOT NULL AND NOT digested AND quiet AND state = 'unchanged'"
            " AND channel NOT NULL ORDER BY ticker, filed"
        )
        return [(row["run"], Listing.model_validate_json(row["listing"])) for row in rows]

    async def digested(self, run: str) -> None:
        await self._db.execute("UPDATE sightings SET digested = 1 WHERE run = ?", [run])
