"""Word documents."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import docx
from docx.oxml.ns import qn
from lxml import etree

from core.errors import BadInput
from core.filings.document import MAX_BYTES
from core.filings.formats.html_table import TableBuilder
from core.filings.layout import Block, Layout, Paragraph
from core.text.decode import squash

_P, _RUN, _TABLE, _ROW, _CELL, _TEXT, _VALUE = map(
    qn, ("w:p", "w:r", "w:tbl", "w:tr", "w:tc", "w:t", "w:val")
)
_SPACES = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_WRAPPERS = {qn(name) for name in ("w:sdt", "w:sdtContent", "w:customXml", "w:ins")}
_DAMAGED = "is a damaged Word file or archive. Save it again, or upload the filing as PDF or HTML."
# What zipfile, lxml and python-docx raise between them on a file that is not whole.
_FAULTS = (
    zipfile.BadZipFile, zlib.error, etree.LxmlError, KeyError, ValueError, AttributeError,
    TypeError, EOFError, OSError, RuntimeError,
)  # fmt: skip


def read_word(data: bytes) -> Layout:
    try:
        _check(zipfile.ZipFile(io.BytesIO(data)))
        document = docx.Document(io.BytesIO(data))
        levels = {
            style.style_id: int(match[1] or 1)
            for style in document.styles
            if (match := re.fullmatch(r"(?i)heading ([1-6])|title", style.name or ""))
        }
        return Layout(list(_blocks(document.element.body, levels)))
    except _FAULTS:
        raise BadInput(_DAMAGED) from None


def _check(archive: zipfile.ZipFile) -> None:
    folders = {name.partition("/")[0] for name in archive.namelist()}
    if "word" not in folders:
        kinds = {"xl": "an Excel workbook", "ppt": "a PowerPoint deck"}
        kind = next((kind for folder, kind in kinds.items() if folder in folders), None)
        if kind:
            raise BadInput(f"is {kind}. Save it as a PDF and upload that.")
        raise BadInput("is a ZIP archive. Unpack it and upload the filing inside.")
    if sum(member.file_size for member in archive.infolist()) > 2 * MAX_BYTES:
        raise BadInput(
            f"unpacks to more than {2 * MAX_BYTES // 2**20} MB. "
            "Upload the report without its pictures and exhibits."
        )


def _children(parent: Any) -> Iterator[Any]:
    for child in parent:
        yield from _children(child) if child.tag in _WRAPPERS else [child]


def _blocks(parent: Any, levels: dict[str, int]) -> Iterator[Block]:
    for child in _children(parent):
        if child.tag == _P and (paragraph := _paragraph(child, levels)):
            yield paragraph
        elif child.tag == _TABLE:
            yield from _table(child, levels)


def _setting(element: Any, group: str, name: str, attribute: str = _VALUE) -> str | None:
    """A property's value: "" if it is set without one, None if it is not set."""
    found = element.find(f"{qn(group)}/{qn(name)}")
    return None if found is None else str(found.get(attribute, ""))


def _paragraph(element: Any, levels: dict[str, int]) -> Paragraph | None:
    runs = {run: "".join(map(_characters, run)) for run in element.iter(_RUN)}
    if not (text := squash("".join(runs.values()))):
        return None
    unraised = [run for run in runs if _setting(run, "w:rPr", "w:vertAlign") != "superscript"]

    def all_are(name: str) -> bool:
        settings = (_setting(run, "w:rPr", name) for run in unraised if runs[run].strip())
        return all(setting in ("", "1", "true") for setting in settings)

    bold = takewhile(lambda run: _setting(run, "w:rPr", "w:b") in ("", "1", "true"), runs)
    twips = _setting(element, "w:pPr", "w:ind", qn("w:left")) or ""
    return Paragraph(
        text,
        bold=all_are("w:b"),
        italic=all_are("w:i"),
        level=levels.get(_setting(element, "w:pPr", "w:pStyle") or "", 0),
        indent=int(twips) / 20 if twips.isdecimal() else 0,
        bare=squash("".join(runs[run] for run in unraised)) if len(unraised) < len(runs) else "",
        item=_list_depth(element),
        lead=squash("".join(runs[run] for run in bold)),
    )


def _characters(part: Any) -> str:
    return (part.text or "") if part.tag == _TEXT else _SPACES.get(part.tag, "")


def _list_depth(element: Any) -> int:
    numbering = element.find(f"{qn('w:pPr')}/{qn('w:numPr')}")
    if numbering is not None:
        level = _setting(numbering.getparent(), "w:numPr", "w:ilvl") or ""
        return 1 + (int(level) if level.isdecimal() else 0)
    style = re.fullmatch(
        r"List(?:Bullet|Number)(\d?)", _setting(element, "w:pPr", "w:pStyle") or ""
    )
    return int(style[1] or 1) if style else 0


def _table(element: Any, levels: dict[str, int]) -> list[Block]:
    builder = TableBuilder(page=1)
    for row in _children(element):
        if row.tag == _ROW:
            builder.start_row()
            if skipped := _setting(row, "w:trPr", "w:gridBefore"):
                builder.start_cell(skipped, None)
            for cell in _children(row):
                if cell.tag == _CELL:
                    builder.start_cell(_setting(cell, "w:tcPr", "w:gridSpan"), None)
                    builder.add(list(_blocks(cell, levels)))
    return builder.finish()
