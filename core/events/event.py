"""Something that a filing says has happened."""

from core.filings.citation import Citation
from core.formulas.events import EVENTS
from core.record import Record
from core.text.wording import capital

_GRAVE = {
    "ceo_departure", "cfo_departure", "auditor_change", "non_reliance", "bankruptcy", "delisting",
    "going_concern", "material_weakness", "late_filing",
}  # fmt: skip
LASTING = ("going_concern", "material_weakness")
"""States, which each report repeats until they end."""


class Event(Record):
    item: str | None
    """The 8-K's item, such as "5.02"."""
    kind: str
    """One of `EVENTS` where code established it, and otherwise its item's subject."""
    citation: Citation
    also: tuple[str, ...] = ()
    """The other `EVENTS` that it is: a CFO's departure is an officer's, and may be a founder's."""
    person: str | None = None
    """Who is leaving."""
    repeated: bool = False
    """Whether a baseline had already reported it."""

    def is_a(self, kind: str) -> bool:
        return kind == self.kind or kind in self.also

    @property
    def is_alarm(self) -> bool:
        """Whether it is told at once, though no line names it."""
        return self.kind in _GRAVE and not self.repeated

    @property
    def title(self) -> str:
        return capital(EVENTS.get(self.kind) or self.kind.replace("_", " "))
