"""One financial statement: its rows in order, and how they add up."""

import re
from collections import defaultdict
from functools import cached_property

from core.figures.index.footing import Footing
from core.figures.index.labels import BY_PLACE
from core.figures.index.lines import Line, Part
from core.figures.index.titles import measure_in, part_of
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import plain


class Face:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.rows = _rows(lines)
        """One amount for each printed row: the company's own, where there are several columns."""
        self.sums: dict[str, list[Line]] = {}
        """For a measure that it prints no total of, the rows that add up to it."""

    @cached_property
    def footing(self) -> Footing:
        return Footing(self.rows)

    def wholes(self, key: str) -> list[Line]:
        """The rows that are the whole company's figure for a measure."""
        return [row for row in self.rows if row.key == key and not row.parts]

    def first(self, key: str) -> Line | None:
        return next(iter(self.wholes(key)), None)

    def above(self, row: Line) -> list[Line]:
        return self.rows[: self.rows.index(row)]

    def below(self, row: Line) -> list[Line]:
        return self.rows[self.rows.index(row) + 1 :]


def says(row: Line, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(plain(row.label)))


def take_as(row: Line, key: str) -> None:
    """Make the row the company's figure for a measure, ahead of any that a tag or label names."""
    row.measure, row.preference, row.parts = MEASURES[key], BY_PLACE, ()


def take_as_part(row: Line, key: str) -> None:
    """Make the row one part of a measure, known by its label."""
    if row.key == key and row.parts:
        return
    found = measure_in(row.label, row)
    named = Part(row.label, (found.rest,)) if found and found.rest else None
    part = named or part_of(row.label, change=False) or Part(row.label, (("total",),))
    row.measure, row.parts = MEASURES[key], (part,)


def _rows(lines: list[Line]) -> list[Line]:
    printed: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if line.is_amount:
            printed[line.passage].append(line)
    # Figures within a label, such as an allowance, are tagged on its row too, before its cells.
    return [
        min((line for line in reversed(row) if line.label == row[-1].label), key=_narrowness)
        for row in printed.values()
    ]


def _narrowness(line: Line) -> tuple[bool, int, bool]:
    has_column = part_of(line.column, change=False, is_column=True) is not None
    return not line.is_current, len(line.first.dimensions), has_column
