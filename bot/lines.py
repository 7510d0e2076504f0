"""What is said of how a line is watched, with no markup. Slack and the terminal both lay it out."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.theses.thesis import Claim
from core.theses.version import Version
from core.theses.watch import LineKind, Watch

KINDS = {
    LineKind.FIGURE: "figure",
    LineKind.TARGET: "target",
    LineKind.GUIDANCE: "guidance",
    LineKind.PRICE: "share price",
    LineKind.OTHER_COMPANY: "other companies",
    LineKind.EVENT: "event",
    LineKind.READING: "judged by reading",
    LineKind.MANUAL: "manual",
}


@dataclass(frozen=True, slots=True)
class Line:
    """A claim, a falsifier or a trigger."""

    place: int
    """Among its claim's `texts`: 0 for the claim or trigger itself."""
    text: str
    watch: Watch | None
    """None if the thesis could not be compiled."""

    @property
    def how(self) -> str | None:
        """Its kind, then its reading and today's value, or why it has none."""
        if (watch := self.watch) is None:
            return None
        kind = KINDS[watch.kind].capitalize()
        if not watch.read_as:
            return f"{kind}. {watch.why or ''}".strip()
        author = " (by a model)" if watch.test else ""
        today = watch.today and f"Today: {watch.today.shown} in {watch.today.period_label}."
        return f"{kind}. Read as{author}: {watch.read_as}. {today or watch.why or ''}".strip()

    @property
    def is_met(self) -> bool:
        return bool(self.watch and self.watch.met)

    @property
    def is_unread(self) -> bool:
        """Whether a person could do better by picking a test for it."""
        watch = self.watch
        return bool(watch and (not watch.is_counted or (watch.why and not watch.today)))


def lines_of(version: Version, claim: Claim) -> Iterator[Line]:
    watches = version.watches.of(claim) if version.watches.is_current else ()
    for place, text in enumerate(claim.texts):
        yield Line(place, text, watches[place] if watches else None)


def coverage(version: Version) -> str | None:
    return version.watches.coverage if version.watches.is_current else None
