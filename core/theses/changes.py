"""What one version changed in the one before."""

from typing import Literal

from core.record import Record
from core.theses.thesis import Claim, Status
from core.theses.version import Standing, Version


class Change(Record):
    kind: Literal["added", "removed", "edited", "moved", "renewed"]
    claim: Claim
    before: Status
    after: Status
    standing: Standing | None = None
    """For a review: who approved it, and on what evidence."""


class Revision(Record):
    version: Version
    changes: tuple[Change, ...]


def revision(previous: Version | None, version: Version) -> Revision:
    changes = []
    for claim in version.thesis.claims:
        old = previous.thesis.claim(claim.id) if previous else None
        before = previous.status(claim.id) if previous else Status.UNKNOWN
        after, standing = version.status(claim.id), version.standings.get(claim.id)
        change = Change(kind="added", claim=claim, before=before, after=after)
        if standing and standing.run == version.run:
            kind = "renewed" if before == after else "moved"
            changes.append(change.but(kind=kind, standing=standing))
        elif old is None:
            changes.append(change)
        elif old != claim:
            changes.append(change.but(kind="edited"))
    if previous:
        changes += [
            Change(kind="removed", claim=old, before=previous.status(old.id), after=Status.UNKNOWN)
            for old in previous.thesis.claims
            if version.thesis.claim(old.id) is None
        ]
    return Revision(version=version, changes=tuple(changes))
