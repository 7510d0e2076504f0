"""A stock's daily closes, as a small stored text that verdicts cite."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from hashlib import sha256

from core.filings.citation import Citation
from core.filings.document import CLOSES_FORM, Document, Passage, PassageKind, Section, SectionKind
from core.filings.filing import Filing

STALE_DAYS = 5
"""The longest that markets usually go without a close, as from Thursday to Tuesday at Easter."""
_TITLE = "Daily closes"


@dataclass(frozen=True)
class Split:
    day: date
    """The first on which the new shares traded."""
    ratio: Decimal
    """New shares for each old one."""
    is_listed: bool = True
    """False for a jump that only looks like one. The closes before it are then not adjusted."""


@dataclass(frozen=True)
class Closes:
    ticker: str
    source: str
    currency: str
    """As quoted: `GBp` is pence. Empty if the source does not say."""
    rows: tuple[tuple[date, Decimal], ...]
    """Oldest first, never empty, and adjusted for the listed splits but not for dividends."""
    splits: tuple[Split, ...] = ()
    lists_splits: bool = True
    notes: tuple[str, ...] = ()

    @property
    def day(self) -> date:
        return self.rows[-1][0]

    def count_until(self, day: date) -> int:
        return bisect_right(self.rows, day, key=lambda row: row[0])

    def until(self, day: date) -> "Closes":
        """Still in today's shares, so it keeps the later splits."""
        return replace(self, rows=self.rows[: self.count_until(day)])

    def why_stale(self, today: date) -> str | None:
        if (age := (today - self.day).days) <= STALE_DAYS:
            return None
        return f"The last close of {self.ticker} in {self.source} is of {self.day}, {age} days ago."

    @cached_property
    def text(self) -> str:
        fields = [
            (_TITLE, self.ticker),
            ("Source", self.source),
            ("Currency", self.currency),
            ("Splits listed", "yes" if self.lists_splits else "no"),
            *(("Split" if s.is_listed else "Jump", f"{s.day} {s.ratio}") for s in self.splits),
            *(("Note", " ".join(note.split())) for note in self.notes),
        ]
        head = "".join(f"{name}: {value}\n" for name, value in fields)
        return f"{head}\n{''.join(map(_row, self.rows))}"

    @classmethod
    def from_text(cls, text: str) -> "Closes":
        head, _, body = text.partition("\n\n")
        fields = [line.partition(": ")[::2] for line in head.split("\n")]
        named = dict(fields)
        return cls(
            ticker=named[_TITLE],
            source=named["Source"],
            currency=named["Currency"],
            rows=tuple(map(_dated, body.splitlines())),
            splits=tuple(
                Split(*_dated(value), is_listed=name == "Split")
                for name, value in fields
                if name in ("Split", "Jump")
            ),
            lists_splits=named["Splits listed"] == "yes",
            notes=tuple(value for name, value in fields if name == "Note"),
        )

    @cached_property
    def filing(self) -> Filing:
        return Filing(
            digest=sha256(self.text.encode()).hexdigest(),
            name=f"{self.ticker} closes from {self.source}",
            ticker=self.ticker,
            form=CLOSES_FORM,
            period_end=self.day,
            filed=self.day,
        )

    @property
    def document(self) -> Document:
        size = len(self.text)
        return Document(
            digest=self.filing.digest,
            text=self.text,
            sections=(Section(self._section, SectionKind.OTHER, 0, size),),
            passages=(Passage(0, PassageKind.FURNITURE, 0, size, 0),),
            tables=(),
            facts=(),
            ticker=self.ticker,
            form=CLOSES_FORM,
            period_end=self.day,
        )

    def cite(self, places: Iterable[int]) -> list[Citation]:
        """A citation for each of these rows."""
        rows = (_row(self.rows[place]) for place in places)
        return [self._cite(self.text.index(f"\n{row}") + 1, row.rstrip()) for row in rows]

    def _cite(self, start: int, quote: str) -> Citation:
        return Citation(
            quote=quote,
            start=start,
            end=start + len(quote),
            section=self._section,
            filing=self.filing.digest,
            form=CLOSES_FORM,
        )

    @property
    def _section(self) -> str:
        return f"{self.ticker}, from {self.source}"


def _row(row: tuple[date, Decimal]) -> str:
    return f"{row[0]} close {row[1]:f}\n"


def _dated(text: str) -> tuple[date, Decimal]:
    day, *_, amount = text.split()
    return date.fromisoformat(day), Decimal(amount)
