"""What each column of a table holds, going by its headings."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from core.filings.document import Period
from core.filings.tables.anchors import Printed
from core.filings.tables.lines import Line
from core.filings.words.measures import Timing, timing
from core.filings.words.scales import without_scale
from core.filings.words.when import When, read_when

_YEARLY = r"\by ?[/o] ?y\b|year[ -](?:over|on|to)[ -]year|yr\.?[ -]to[ -]yr"
_CHANGE = re.compile(
    r"\b(?:changes?|chg|increases?|decreases?|incr|decr|inc(?=\.? ?/)|variance|var|growth|"
    r"(?:un)?fav(?:ou?rable)?|better|difference)\b(?!\)?\.? (?:in|to|of) (?!\d))|"
    rf"{_YEARLY}|\bb ?/ ?\(?w\b|\bq ?[/o] ?q\b|\bvs?\b|\bversus\b|\bcompared\b|[Δ∆]",
    re.I,
)
ON_THE_YEAR = re.compile(rf"{_YEARLY}|year[ -]ago|(?:prior|last)[ -]year|\bpy\b", re.I)
SEQUENTIAL = re.compile(
    r"\bq ?[/o] ?q\b|sequential|(?:prior|last|linked|over|previous)[ -]q\w*", re.I
)
_FALLS_DUE = re.compile(r"(?i)\bdue\b|matur|expir")

Key = tuple[int, float]


@dataclass(slots=True)
class Column:
    when: When
    """With what the corner of the table adds."""
    words: str
    """What else its headings say."""
    is_change: bool
    edge: Timing | None
    """Set if it holds opening or closing balances, whatever its rows are called."""
    left: float
    stack: int
    """Which set of headings it is under: a table may be headed anew part of the way down."""
    figures: list[Printed] = field(default_factory=list)
    has_signs: bool = False
    only_percent: bool = True
    period: Period | None = None
    """For the rows that name none of their own."""


def read_columns(rows: list[Line]) -> dict[Key, Column]:
    """A table's columns of figures, in their order on the page."""
    columns: dict[Key, Column] = {}
    for line in rows:
        for entry in line.entries:
            if amount := entry.amount:
                column = columns.get(entry.column)
                if column is None:
                    said = _read_headings(entry.heads, line.corner)
                    column = columns[entry.column] = Column(*said, entry.cell.left, entry.column[0])
                column.figures.append((line.label, amount.number))
                column.has_signs |= bool(amount.sign)
                column.only_percent &= bool(amount.unit or amount.dash)
    return dict(sorted(columns.items(), key=lambda item: (item[1].stack, item[1].left)))


@lru_cache(maxsize=4096)
def _read_headings(heads: tuple[str, ...], corner: str) -> tuple[When, str, bool, Timing | None]:
    text = without_scale(" ".join(heads))
    own = read_when(text)
    if not own.days and _FALLS_DUE.search(own.rest):
        own = When(rest=text)
    is_change = bool(_CHANGE.search(text))
    words = text if is_change and not own.rest else own.rest
    if is_change and (base := ON_THE_YEAR.search(text) or SEQUENTIAL.search(text)):
        words = words if base[0] in words else f"{words} {base[0]}"
    edge = timing(own.rest) or timing(text)
    edge = edge if edge in (Timing.OPENING, Timing.CLOSING) else None
    outer = read_when(corner)
    return own.within(outer) if outer.says_anything else own, words, is_change, edge
