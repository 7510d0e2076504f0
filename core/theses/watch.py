"""How Thesis watches one line of a thesis: a claim, a falsifier or a trigger."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Literal
from zlib import crc32

from pydantic import Field

from core.figures.figure import Figure
from core.filings.filing import Filing
from core.record import Record
from core.theses.thesis import Claim, Tests, Thesis

Misreading = Literal["company", "measure", "scope", "period", "direction", "threshold", "logic"]


class LineKind(StrEnum):
    FIGURE = "figure"
    TARGET = "target"
    GUIDANCE = "guidance"
    PRICE = "price"
    OTHER_COMPANY = "other_company"
    EVENT = "event"
    READING = "reading"
    MANUAL = "manual"

    @property
    def is_in_filings(self) -> bool:
        """Whether the company's own filings could settle it, and so are worth a card."""
        return self not in (LineKind.PRICE, LineKind.OTHER_COMPANY, LineKind.MANUAL)


class Watch(Record):
    kind: LineKind
    read_as: str | None = None
    """Its test in plain words. None unless arithmetic can run it."""
    why: str | None = None
    """Which words stopped the reading, or what its author should know of it."""
    today: Figure | None = None
    """Its figure in the latest filing, when it was compiled."""
    met: bool | None = None
    """For a falsifier or a trigger that could be tested, whether that figure meets it."""
    test: str | None = None
    """The formula that a model wrote for it, where the grammar had none."""
    group: str | None = None
    """What it calls some other companies, if the thesis does not yet say who they are."""
    asked_on: str | None = None
    """The digest of the filing on whose lines a model was asked for one. It is asked only once."""
    audited: int | None = None
    """The `checksum` of the reading that a model has compared with its sentence."""
    objection: Misreading | None = None
    """What the model thought that reading had wrong."""

    @property
    def checksum(self) -> int:
        """Stands for `read_as`, which may name a line of a filing that is later withdrawn."""
        return crc32((self.read_as or "").encode())

    @property
    def is_counted(self) -> bool:
        """Whether code settles it, with nobody's help."""
        return self.read_as is not None


class Watches(Record):
    """A version's lines as they were last compiled. Unlike the rest of it, they are kept fresh."""

    lines: dict[str, tuple[Watch, ...]] = Field(default_factory=dict)
    """By id: a watch for each of the line's `texts`."""
    filing: Filing | None = None
    """The one that they were compiled against."""
    earlier: tuple[str, ...] = ()
    """The digests of those that gave earlier periods."""
    is_current: bool = False
    """False until they are compiled, and after a line or a formula has changed."""

    @property
    def sources(self) -> set[str]:
        """The digest of every filing that they may tell something of."""
        asked = (watch.asked_on for line in self.lines.values() for watch in line)
        own = self.filing.digest if self.filing else None
        return set(filter(None, (own, *self.earlier, *asked)))

    @property
    def coverage(self) -> str:
        return coverage(watch for line in self.lines.values() for watch in line)

    @property
    def unnamed_groups(self) -> list[str]:
        groups = (watch.group for line in self.lines.values() for watch in line)
        return list(dict.fromkeys(filter(None, groups)))

    def of(self, line: Claim) -> tuple[Watch, ...]:
        """Empty if it has not been compiled."""
        return self.lines.get(line.id, ())

    def carried(self, before: Thesis, after: Thesis) -> "Watches":
        """For the next version. A line keeps what a model wrote for it while its words stay."""
        if (before.lines, before.groups) == (after.lines, after.groups):
            return self
        kept = {
            line.id: self.lines[line.id]
            for line in after.lines
            if self.of(line) and (old := before.claim(line.id)) and old.texts == line.texts
        }
        return self.but(lines=kept, is_current=False)

    def with_formulas(self, line: Claim, asked: Sequence[int], tests: Tests, on: str) -> "Watches":
        """With what a model wrote for the texts at the places `asked`, be that nothing."""
        watches = tuple(
            watch.but(test=test, asked_on=on) if place in asked else watch
            for place, (watch, test) in enumerate(zip(self.of(line), tests, strict=True))
        )
        is_current = self.is_current and not any(tests)
        return self.but(lines=self.lines | {line.id: watches}, is_current=is_current)

    def with_audit(self, objections: Mapping[tuple[str, int], Misreading | None]) -> "Watches":
        """With what a model said of some readings, by a line's id and a place in its texts."""
        lines = {key: list(watches) for key, watches in self.lines.items()}
        for (key, place), objection in objections.items():
            watch = lines[key][place]
            lines[key][place] = watch.but(audited=watch.checksum, objection=objection)
        return self.but(lines={key: tuple(watches) for key, watches in lines.items()})


def coverage(watches: Iterable[Watch]) -> str:
    counted = [watch.is_counted for watch in watches]
    if len(counted) == 1:
        return f"Thesis {'watches' if counted[0] else 'cannot watch'} this one by itself."
    return f"Thesis watches {sum(counted)} of these {len(counted)} by itself."
