"""What one version changed in the one before."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from core.record import Record
from core.theses.dating import undated
from core.theses.holding import Withdrawal
from core.theses.thesis import Claim, Status, Thesis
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
    withdrawals: tuple[Withdrawal, ...] = ()
    """Of sources, while this version was the head."""


def revision(previous: Version | None, version: Version) -> Revision:
    changes = []
    for claim in version.thesis.lines:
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
            for old in previous.thesis.lines
            if version.thesis.claim(old.id) is None
        ]
    return Revision(version=version, changes=tuple(changes))


def undone_by(file: Thesis, versions: Sequence[Version], author: str) -> Version | None:
    """The version whose change `author`'s file would take back: an edit before a review's.

    That is so if the file is an earlier version whole, or still has a claim as it stood before
    somebody else's edit since the author's last.
    """
    file, versions = undated(file), [one.but(thesis=undated(one.thesis)) for one in versions]
    if file == versions[-1].thesis:
        return None
    changes = [(old, new) for old, new in pairwise(versions) if old.thesis != new.thesis]
    for place, (old, _) in reversed(list(enumerate(changes))):
        if old.thesis == file:
            later = [new for _, new in changes[place:]]
            return next((new for new in later if new.run is None), later[0])
    for old, new in reversed(changes):
        if new.run is None and new.author == author:
            break
        for claim in {claim.id for claim in (*old.thesis.lines, *new.thesis.lines)}:
            kept = versions[-1].thesis.claim(claim)
            if (
                new.run is None
                and new.thesis.claim(claim) != old.thesis.claim(claim) == file.claim(claim) != kept
            ):
                return new
    return None
