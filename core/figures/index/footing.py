"""Which rows of a table add up to which, by the table's own numbers, with or without tags."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from core.figures.index.lines import Line, last_place
from core.figures.spans import Span

# However many rows were rounded, they miss their total by no more than one part in this many.
_MOST_ROUNDING = 200
_MOST_COMBINED = 10


class Footing:
    """The totals among some rows, each with the rows just above it that come to it.

    A subtotal stands for its own rows in the next total. With `deducting`, one of a total's rows
    may be taken away, as treasury stock is, whatever sign it is printed or tagged with.
    """

    def __init__(self, rows: Sequence[Line], *, deducting: bool = True) -> None:
        self.parts: dict[Line, list[Line]] = {}
        self.outermost: list[Line] = []
        """The rows that are in no total."""
        for row in rows:
            if count := _count_above(row, self.outermost, deducting):
                self.parts[row] = self.outermost[-count:]
                del self.outermost[-count:]
            self.outermost.append(row)

    def under(self, total: Line) -> list[Line]:
        """Every row that is in a total, at any depth."""
        return [row for part in self.parts.get(total, ()) for row in (*self.under(part), part)]

    def over(self, row: Line) -> Iterator[Line]:
        """The totals that a row is in, nearest first."""
        for total, parts in self.parts.items():
            if row in parts:
                row = total
                yield total


def adds_up(rows: Sequence[Line], total: Line, less: Line | None = None) -> bool:
    """Whether the rows, of which `less` is taken away, come to the total in each shared period."""
    spans = [span for span in total.cells if any(span in row.cells for row in rows)]
    return any(total.cells[span].value for span in spans) and all(
        _is_near(
            sum((-_at(row, span) if row is less else _at(row, span) for row in rows), Decimal(0)),
            total,
            span,
            len(rows),
        )
        for span in spans
    )


def total_among(lines: Sequence[Line]) -> Line | None:
    """The largest of some lines, wherever they are printed, if others of them add up to it."""
    if not 2 < len(lines) <= _MOST_COMBINED:
        return None
    total, *others = sorted(lines, key=lambda line: line.size, reverse=True)
    groups = (each for count in range(2, len(lines)) for each in combinations(others, count))
    return total if any(adds_up(group, total) for group in groups) else None


def _count_above(total: Line, above: list[Line], deducting: bool) -> int:
    """How many of the last rows come to the total. One period finds them, and all confirm it."""
    span = max(total.cells, key=lambda each: abs(total.cells[each].value))
    wanted = total.cells[span].value
    slack = abs(wanted) / _MOST_ROUNDING
    values: list[Decimal] = []
    gap = -wanted
    for count, row in enumerate(reversed(above) if wanted else (), 1):
        values.append(_at(row, span))
        gap += values[-1]
        if count == 1 and not total.label.lower().startswith("total"):
            continue
        if abs(gap) <= slack and adds_up(above[-count:], total):
            return count
        for back, value in enumerate(values if deducting else (), 1):
            if abs(gap - 2 * value) <= slack and adds_up(above[-count:], total, above[-back]):
                return count
    return 0


def _at(row: Line, span: Span) -> Decimal:
    return row.cells[span].value if span in row.cells else Decimal(0)


def _is_near(added: Decimal, total: Line, span: Span, count: int) -> bool:
    fact = total.cells[span]
    gap = abs(added - fact.value)
    return not gap or (
        gap * _MOST_ROUNDING <= abs(fact.value) and gap * 2 <= (count + 1) * last_place(fact)
    )
