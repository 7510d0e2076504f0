"""Figures that are the sum of several rows of a statement, as total debt is."""

import re

from core.figures.index.balance import assets, borrowings, is_current
from core.figures.index.face import Face
from core.figures.index.lines import Line
from core.figures.ledger import Ledger, remembered
from core.filings.document import SectionKind
from core.vocabulary.measures import Measure
from core.vocabulary.names import plain

_NONCURRENT = re.compile(r"^(?:noncurrent|long term) | (?:noncurrent|long term)$")


@remembered
def addends(ledger: Ledger, measure: Measure) -> list[Line]:
    """The rows of its own statement that add up to the measure, if it is not one row."""
    face = ledger.faces.get(measure.statement)
    if face is None or not measure.adds_up:
        return face.sums.get(measure.key, []) if face else []
    rows = borrowings(face) if measure.lower_is_better else _assets_named(measure, face)
    rows = [row for row in rows if row.is_current]
    if measure.adds_up == "all":
        return rows
    return [row for row in rows if is_current(row, face) is (measure.adds_up == "current")]


def both_halves(ledger: Ledger, line: Line) -> list[Line]:
    """The current and the non-current part of one thing, if the line is one of them."""
    if not (line.primary and line.is_balance):
        return []
    sheet = ledger.statements[SectionKind.BALANCE_SHEET]
    label = plain(line.label)

    def is_alike(each: Line) -> bool:
        # A standard measure, such as receivables, means the current row that has its bare name.
        said = plain(each.label)
        return label in (said, said if line.measure else _NONCURRENT.sub("", said))

    alike = (each for each in sheet if each.kind == line.kind and is_alike(each))
    rows = {each.passage: each for each in alike}
    return list(rows.values()) if len(rows) == 2 and label != "total" else []


def _assets_named(measure: Measure, face: Face) -> list[Line]:
    rows = [row for row in assets(face) if measure.pattern.fullmatch(plain(row.label))]
    inner = {part for row in rows for part in face.footing.under(row)}
    return [row for row in rows if row not in inner]
