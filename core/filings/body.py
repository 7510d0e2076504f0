"""A layout written out as one text, in passages and sections."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.filings.document import Passage, PassageKind, Section, SectionKind, Table
from core.filings.furniture import is_contents, mark_furniture
from core.filings.layout import Block, Cell, Exhibit, Grid, Layout, Paragraph
from core.filings.outline import Outline, Place
from core.filings.speakers import mark_speakers
from core.filings.tables.headings import carry_headings, describe_columns
from core.filings.tables.lines import Line, read_table
from core.filings.words import titles
from core.filings.words.amounts import Amount
from core.filings.words.scales import Scale, read_scale, without_scale
from core.filings.words.when import Length, read_when
from core.text.companies import SHORTENED_FORMS
from core.text.numbers import any_of
from core.text.sentences import sentences

# A statement's title may be parted from its table by its dates, its scale and "(Unaudited)".
_LEAD = 6
_SCALE_WORD = re.compile("illions|housands|ILLIONS|HOUSANDS|000")
_A_FORM = re.compile(r"SECURITIES AND EXCHANGE COMMISSION|^FORM \d\d?-[KQF]")
_NUMBERED_TABLE = re.compile(r"(?i)table \d{1,3}(?:\.\d\d?)?:?")
_STANDING = re.compile(
    r"unless|otherwise|tabular|\btables\b|all (?:dollar )?(?:amounts|figures)|throughout", re.I
)
_ALL_AMOUNTS = re.compile(r"All (?:dollar )?amounts\b[^.]{0,120}")
_ENDS_A_NAME = re.compile(rf"(?i)\b{any_of(SHORTENED_FORMS)}\.$")
_INTRODUCES = re.compile(r"(?i):$|\btables?\b|follow|below|summar|\(.*\)\.?$")


@dataclass
class PrintedTable:
    """A table of figures, with what the page around it says of them."""

    lines: list[Line]
    rows: list[Line]
    """Those of its lines that hold figures."""
    page: int
    first: int = 0
    """The passage of its first line."""
    kind: SectionKind = SectionKind.OTHER
    lead: list[str] = field(default_factory=list)
    """The paragraphs that introduce it, nearest first."""
    scale: Scale | None = None
    """As its own headings or its introduction give it."""
    standing: Scale | None = None
    """As given for the whole of this part of the filing."""
    length: Length | None = None
    """Set if the whole document speaks of periods of only one length."""

    @cached_property
    def amounts(self) -> list[Amount]:
        return [amount for line in self.rows for amount in line.amounts]

    @cached_property
    def has_money(self) -> bool:
        """Whether any figure has a currency sign."""
        return any(amount.sign for amount in self.amounts)


_Block = Paragraph | PrintedTable | Exhibit


class Body:
    def __init__(self, layout: Layout) -> None:
        self.passages: list[Passage] = []
        self.tables: list[Table] = []
        self.printed: list[PrintedTable] = []
        self.paragraphs: list[tuple[Paragraph, Passage]] = []
        self._paged = layout.paged
        self._texts: list[str] = []
        self._length = 0
        self._starts: list[tuple[Place, int]] = []
        self._lead: list[Paragraph] = []
        self._standing: Scale | None = None
        mark_speakers(layout.blocks)
        blocks = [part for block in layout.blocks for part in _interpret(block)]
        mark_furniture(blocks)
        self._outline = _new_outline(blocks)
        for index, block in enumerate(blocks):
            if isinstance(block, Paragraph):
                self._add_paragraph(block, blocks[index + 1 : index + 1 + _LEAD])
            elif isinstance(block, PrintedTable):
                self._add_table(block)
            else:
                self._outline.start_exhibit(block.title)
                self._lead, self._standing = [], None
        self.text = "\n".join(self._texts)
        ends = [start for _, start in self._starts[1:]] + [len(self.text)]
        self.sections = [
            Section(place.title, place.kind, start, end)
            for (place, start), end in zip(self._starts, ends, strict=False)
        ]

    def _add(
        self, text: str, kind: PassageKind, page: int, context: str, table: int | None = None
    ) -> Passage:
        outline, start = self._outline, self._length
        if not self._starts or self._starts[-1][0] != outline.place:
            self._starts.append((outline.place, start))
        passage = Passage(
            len(self.passages),
            kind,
            start,
            start + len(text),
            len(self._starts) - 1,
            outline.heading,
            context,
            table,
            page if self._paged and page else None,
        )
        self.passages.append(passage)
        self._texts.append(text)
        self._length += len(text) + 1
        return passage

    def _add_paragraph(self, paragraph: Paragraph, ahead: list[_Block]) -> None:
        text, kind = paragraph.text, PassageKind.FURNITURE
        if paragraph.listed:
            self._outline.pass_contents()
        elif not paragraph.furniture:
            following = ahead[0].text if ahead and isinstance(ahead[0], Paragraph) else ""
            is_heading = self._outline.enter(paragraph, following, _leads_to_table(ahead))
            kind = PassageKind.HEADING if is_heading else PassageKind.PROSE
        note = text if len(text) < 400 else "".join(_ALL_AMOUNTS.findall(text)[:1])
        scale = read_scale(note) if _SCALE_WORD.search(note) else None
        if scale and self._stands(paragraph):
            self._standing = scale
        self._lead = [paragraph, *self._lead[: 2 * _LEAD]]
        passage = self._add(text, kind, paragraph.page, paragraph.speaker)
        self.paragraphs.append((paragraph, passage))

    def _stands(self, paragraph: Paragraph) -> bool:
        """Whether a scale line is meant for every table from here on."""
        if paragraph.furniture or _STANDING.search(paragraph.text):
            return True
        above = [other.text for other in self._lead[:3]] + [paragraph.text]
        return any(titles.opens_notes(text) or titles.read_item(text) for text in above)

    def _add_table(self, table: PrintedTable) -> None:
        self._outline.pass_table([line.label for line in table.rows])
        table.first, table.kind = len(self.passages), self._outline.place.kind
        table.standing = self._standing
        table.lead = _introduction(self._lead)
        last = self.printed[-1] if self.printed else None
        continued = last and all(_is_caption(other) for other in self._lead) and len(self._lead) < 5
        if last and continued and self.passages[last.first].section == len(self._starts) - 1:
            table.lead = [*table.lead, *last.lead][:_LEAD]
            is_overleaf = table.page == last.page + 1
            if is_overleaf and carry_headings(last.lines, table.lines) and last.scale:
                table.lead.insert(0, f"({last.scale.text})")
        table.scale = next(filter(None, map(read_scale, [*_over_all(table), *table.lead])), None)
        scale = table.scale or (table.standing if table.has_money else None)
        start, headings = self._length, ""
        described: dict[tuple[object, ...], str] = {}
        for line in table.lines:
            context = ""
            if line.entries:
                key = (line.corner, *[entry.column for entry in line.entries])
                if key not in described:
                    described[key] = _describe(line, scale)
                headings = headings or described[key]
                context = " · ".join(filter(None, [" › ".join(line.groups), described[key]]))
            self._add(line.text, line.kind, table.page, context, len(self.tables))
        caption = next((text for text in table.lead if _names_something(text)), "")
        self.tables.append(Table(caption, headings, start, self._length - 1))
        self.printed.append(table)
        self._lead = []


def _describe(line: Line, scale: Scale | None) -> str:
    corner = without_scale(line.corner).strip(" ,;")
    heads = (head for entry in line.entries for head in entry.heads)
    scale = read_scale(line.corner) or next(filter(None, map(read_scale, heads)), scale)
    parts = [corner[:200], describe_columns(line.entries), scale.text if scale else ""]
    return " · ".join(filter(None, parts))


def _over_all(table: PrintedTable) -> Iterator[str]:
    """The table's own headings, but for those that belong to one column among several."""
    entries = table.rows[0].entries
    for line in table.lines:
        if line.entries:
            yield line.corner
            return
        cell = line.cells[-1]
        covered = sum(cell.left < e.cell.right and e.cell.left < cell.right for e in entries)
        if len(line.cells) <= 2 and covered >= len(entries) / 2 and not _names_something(cell.text):
            yield cell.text


def _names_something(text: str) -> bool:
    return bool(read_when(without_scale(text)).rest)


def _is_caption(paragraph: Paragraph) -> bool:
    return paragraph.furniture or (
        len(paragraph.text) < 70 and not _names_something(paragraph.text)
    )


def _introduction(above: list[Paragraph]) -> list[str]:
    """The short lines above a table, up to and with the last sentences of the nearest prose."""
    lead = []
    for paragraph in above:
        text = paragraph.bare or paragraph.text
        if paragraph.furniture and _names_something(text):
            continue
        if len(text) > 130 or text[-1] in ".:":
            *earlier, last = sentences(text[-700:])
            about = [s for s in earlier if re.search(r"\btables?\b|following|below", s)]
            # The end of a footnote to the table before introduces nothing.
            introduces = len(text) <= 130 or _INTRODUCES.search(last)
            lead += [last, *about[-1:]] if introduces else about[-1:]
            if _names_something(text) and not _ENDS_A_NAME.search(text):
                break
        else:
            lead.append(text)
    return lead[:_LEAD]


def _leads_to_table(ahead: list[_Block]) -> bool:
    for block in ahead:
        if not isinstance(block, Paragraph):
            return isinstance(block, PrintedTable)
        if len(block.text) > 220:
            break
    return False


def _new_outline(blocks: list[_Block]) -> Outline:
    paragraphs = [block for block in blocks if isinstance(block, Paragraph) and not block.furniture]
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.size] += len(paragraph.text)
    has_items = any(titles.read_item(paragraph.text) for paragraph in paragraphs)
    first = [paragraph.text[:200] for paragraph in paragraphs[:20]]
    if has_items or any(_A_FORM.search(text) for text in first):
        opening = Place("Cover", SectionKind.COVER)
    else:
        opening = Place("Text", SectionKind.OTHER)
    return Outline(opening, has_items, max(sizes, key=sizes.__getitem__, default=0))


def _interpret(block: Block) -> Iterable[_Block]:
    """A grid is a table of figures, a table of contents, or only a way to arrange words."""
    if isinstance(block, Grid) and is_contents(block):
        entries = _as_paragraphs(block.rows, block.page)
        return [replace(entry, furniture=True, listed=True) for entry in entries]
    if isinstance(block, Grid):
        return _interpret_grid(block)
    if isinstance(block, Paragraph) and not block.tags:
        pair = titles.split_run_in(block.text) or ()
        return [Paragraph(text, block.page, size=block.size) for text in pair] or [block]
    return [block]


def _interpret_grid(block: Grid) -> Iterator[_Block]:
    """Its table of figures, if it has one, and its other rows as paragraphs."""
    for index, row in enumerate(block.rows[:4]):
        if len(row) == 2 and _NUMBERED_TABLE.fullmatch(row[0].text):
            yield from _as_paragraphs([row], block.page)
            block.rows[index] = []
    lines = read_table(block)
    rows = [index for index, line in enumerate(lines) if line.kind is PassageKind.ROW]
    if len(lines) == 1 and rows and len(lines[0].cells) == 2 and lines[0].cells[1].text.isdecimal():
        rows = []  # A running foot and its page number.
    # Titles above the headings, and footnotes below the last row, are not part of the table.
    first, last = (0, rows[-1] + 1) if rows else (len(lines), len(lines))
    for index, line in enumerate(lines[: rows[0]] if rows else ()):
        if len(line.cells) == 1 and titles.is_landmark(line.text):
            first = index + 1
    yield from _as_paragraphs([line.cells for line in lines[:first]], block.page)
    if rows:
        yield PrintedTable(lines[first:last], [lines[index] for index in rows], block.page)
    yield from _as_paragraphs([line.cells for line in lines[last:]], block.page)


def _as_paragraphs(rows: list[list[Cell]], page: int) -> Iterator[Paragraph]:
    for row in rows:
        if cells := [cell for cell in row if not cell.carried]:
            yield Paragraph(
                " ".join([cell.text for cell in cells]),
                page,
                bold=all(cell.bold for cell in cells),
                link=all(cell.link for cell in cells),
                tags=[tag for cell in cells for tag in cell.tags],
            )
