"""Versions of the team's principles and links, the links proposed to it, and cached vectors."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from core.beliefs.graph import Beliefs, Link, LinkType, Principle, Revision
from core.beliefs.proposal import Proposal, Suggestion
from core.clock import now
from core.store.batches import unpacked
from core.store.database import Database, Row

if TYPE_CHECKING:
    from core.beliefs.editing import Change

_IN_VERSION = "since <= ?1 AND (until IS NULL OR until > ?1)"
_TYPES = {kind.value: kind for kind in LinkType}


class BeliefStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def version(self) -> int:
        """0 before anything was saved."""
        row = await self._db.one("SELECT max(number) FROM belief_versions")
        return (row and row[0]) or 0

    async def has_principles(self) -> bool:
        return bool(await self._db.one("SELECT 1 FROM principles WHERE until IS NULL LIMIT 1"))

    async def at(self, version: int) -> Beliefs:
        """In the order in which they were saved."""
        bodies = await self._db.all(
            f"SELECT body FROM principles WHERE {_IN_VERSION} ORDER BY rowid", [version]
        )
        rows = await self._db.all(
            f"SELECT source, target, type, weight FROM belief_links WHERE {_IN_VERSION}"
            " ORDER BY rowid",
            [version],
        )
        return Beliefs.model_construct(
            principles=tuple(Principle.model_validate_json(body) for (body,) in bodies),
            links=tuple(Link(a, b, _TYPES[kind], weight) for a, b, kind, weight in rows),
        )

    async def ids(self) -> set[str]:
        return {
            row[0] for row in await self._db.all("SELECT id FROM principles WHERE until ISNULL")
        }

    async def linked_theses(self) -> list[str]:
        """The ids of those with a claim at either end of a link."""
        ends = " UNION ".join(
            f"SELECT substr({end}, 1, instr({end}, '/') - 1) FROM belief_links"
            f" WHERE until IS NULL AND instr({end}, '/')"
            for end in ("source", "target")
        )
        return sorted(row[0] for row in await self._db.all(ends))

    async def revisions(self) -> list[Revision]:
        rows = await self._db.all("SELECT body FROM belief_versions ORDER BY number")
        return [Revision.model_validate_json(row["body"]) for row in rows]

    async def save(self, change: "Change", author: str) -> int:
        """Make the next version. Work the change out in the same transaction."""
        async with self._db.transaction() as db:
            number = await self.version() + 1
            revision = Revision(number=number, author=author, at=now(), summary=change.summary)
            await db.execute(
                "INSERT INTO belief_versions VALUES (?, ?)", [number, revision.model_dump_json()]
            )

            async def for_each(sql: str, rows: Sequence[object]) -> None:
                if rows:
                    await db.execute(sql, [number, json.dumps(rows)])

            await for_each(
                "UPDATE principles SET until = ? WHERE until IS NULL"
                " AND id IN (SELECT value FROM json_each(?))",
                [*change.removed, *(one.id for one in change.principles)],
            )
            # Hidden links go too, or a later principle of the same id would inherit them.
            await for_each(
                "UPDATE belief_links SET until = ? WHERE until IS NULL"
                " AND EXISTS (SELECT 1 FROM json_each(?) WHERE value IN (source, target))",
                change.removed,
            )
            await for_each(
                "UPDATE belief_links SET until = ? WHERE until IS NULL AND (source, target, type)"
                f" IN (SELECT {unpacked(3)} FROM json_each(?))",
                [*change.unlinked, *change.links],
            )
            await for_each(
                "INSERT INTO principles (since, id, body)"
                f" SELECT ?, {unpacked(2)} FROM json_each(?)",
                [(one.id, one.model_dump_json()) for one in change.principles],
            )
            await for_each(
                "INSERT INTO belief_links (since, source, target, type, weight)"
                f" SELECT ?, {unpacked(4)} FROM json_each(?)",
                change.links,
            )
        return number

    async def propose(self, proposal: Proposal) -> Proposal:
        """As stored, with ids: the first one made under its key."""
        async with self._db.transaction() as db:
            fresh = await db.execute(
                "INSERT OR IGNORE INTO link_proposals VALUES (?, ?, ?, ?)",
                [proposal.key, proposal.channel, proposal.title, proposal.asked],
            )
            for one in proposal.suggestions if fresh else ():
                await db.execute(
                    "INSERT INTO link_suggestions VALUES (NULL, ?, ?, ?, NULL, ?)",
                    [proposal.key, one.source.id, one.target.id, one.model_dump_json()],
                )
            stored = await self.proposal(proposal.key)
        assert stored
        return stored

    async def proposal(self, key: str) -> Proposal | None:
        row = await self._db.one("SELECT * FROM link_proposals WHERE key = ?", [key])
        if row is None:
            return None
        sql = "SELECT * FROM link_suggestions WHERE proposal = ? ORDER BY id"
        suggestions = tuple(map(_suggestion, await self._db.all(sql, [key])))
        return Proposal(**dict(row), suggestions=suggestions)

    async def proposal_of(self, suggestion: str) -> Proposal | None:
        row = await self._db.one("SELECT proposal FROM link_suggestions WHERE id = ?", [suggestion])
        return await self.proposal(row[0]) if row else None

    async def undecided(self) -> list[Suggestion]:
        sql = "SELECT * FROM link_suggestions WHERE accepted IS NULL ORDER BY id"
        return list(map(_suggestion, await self._db.all(sql)))

    async def dismissed(self) -> set[frozenset[str]]:
        rows = await self._db.all("SELECT source, target FROM link_suggestions WHERE accepted = 0")
        return set(map(frozenset, rows))

    async def decide(self, suggestion: Suggestion) -> None:
        await self._db.execute(
            "UPDATE link_suggestions SET accepted = ?, body = ? WHERE id = ?",
            [suggestion.accepted, suggestion.model_dump_json(), suggestion.id],
        )

    async def vectors(self, keys: Sequence[str]) -> dict[str, bytes]:
        rows = await self._db.all(
            "SELECT * FROM belief_vectors WHERE key IN (SELECT value FROM json_each(?))",
            [json.dumps(keys)],
        )
        return {row["key"]: row["vector"] for row in rows}

    async def keep_vectors(self, vectors: Mapping[str, bytes]) -> None:
        async with self._db.transaction() as db:
            for row in vectors.items():
                await db.execute("INSERT OR REPLACE INTO belief_vectors VALUES (?, ?)", row)


def _suggestion(row: Row) -> Suggestion:
    return Suggestion.model_validate_json(row["body"]).but(id=str(row["id"]))
