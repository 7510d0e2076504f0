"""CSV and Excel."""

import csv
import html
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from core.errors import BadInput
from core.text.decode import squash
from core.theses.documents.outline import MAX_LINES, Block, Kind, check_size
from core.theses.documents.tables import is_header

_MOST_COLUMNS = 200


def read_csv(text: str) -> list[Block]:
    check_size(text.count("\n"), len(text))
    text = re.sub(r"(?m)\Asep=.\n|^```\w*$", "", text)
    try:
        tried = [list(csv.reader(io.StringIO(text), delimiter=mark)) for mark in ",;\t|"]
    except csv.Error as error:
        raise BadInput(f"is not CSV that can be read ({error}). Save it again.") from None
    # The sentences are full of commas and semicolons, so only the header can tell the delimiter.
    rows = max(tried, key=lambda rows: max((len(r) for r in rows[:20] if is_header(r)), default=0))
    return list(_blocks(rows))


def read_workbook(data: bytes) -> list[Block]:
    blocks = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                blocks.append(Block(Kind.ASIDE, f"The hidden sheet “{squash(about.name)}”"))
                continue
            sheet = book.get_sheet_by_name(about.name)
            blocks.append(Block(Kind.HEADING, squash(about.name), 1))
            if sheet.height > MAX_LINES or sheet.width > _MOST_COLUMNS:
                blocks.append(Block(Kind.ASIDE, f"Its {sheet.height:,} rows, which are too many"))
            else:
                blocks += _blocks(sheet.to_python())
    except CalamineError:
        raise BadInput(
            "is a damaged workbook, or one with a password. Save it again as .xlsx or CSV."
        ) from None
    return blocks


def _blocks(rows: Iterable[Iterable[object]]) -> Iterator[Block]:
    """A cell alone above a table, or after a gap, is a line of text. A header starts a table."""
    table: list[list[str]] = []
    for filled, group in groupby(([_cell(one) for one in row] for row in rows), key=any):
        for place, row in enumerate(group if filled else ()):
            is_alone = bool(row[0]) and not any(row[1:])
            if table and not place and (is_header(row) or (is_alone and not is_header(table[0]))):
                yield Block(Kind.TABLE, rows=table)
                table = []
            if is_alone and not table:
                yield Block(Kind.TEXT, squash(row[0]))
            else:
                table.append(row)
    yield Block(Kind.TABLE, rows=table)


def _cell(value: object) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else re.sub(r"\*\*|</?b>", "", str(value))
    # Only whole entities: "M&A" and "margin&notes" are words.
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, map(squash, text.split("\n"))))
