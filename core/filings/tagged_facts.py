"""Facts from inline XBRL, each with the words that the page prints beside it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from core.filings.body import Body
from core.filings.document import Fact, Origin
from core.filings.layout import Markup, Tag
from core.filings.tables.labels import row_names
from core.filings.tables.lines import Line
from core.filings.words.scales import without_scale
from core.filings.words.when import read_when

_PER_SHARE = re.compile(r"([0-9]*\.[0-9]+) per (?:common )?share")
_CAMEL = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def tagged_facts(body: Body, markup: Markup) -> Iterator[Fact]:
    def facts(
        tags: Sequence[Tag],
        passage: int | None,
        offset: int | None,
        line: Line | None = None,
        heads: tuple[str, ...] = (),
    ) -> Iterator[Fact]:
        label, group = row_names(line) if line else ("", "")
        column = _column(heads)
        for tag in tags:
            context = markup.contexts.get(tag.context)
            if tag.value is None or context is None:
                continue
            unit, value, scale = markup.units.get(tag.unit, "count"), tag.value, tag.scale
            if unit == "ratio" and scale < 0:
                unit, value, scale = "percent", value.scaleb(2) + 0, 0
            yield Fact(
                label=label or _in_words(tag.concept),
                value=value,
                unit=unit,
                period=context.period,
                origin=Origin.XBRL,
                passage=passage,
                concept=tag.concept,
                dimensions=context.dimensions,
                group=group,
                column=column,
                scale=scale,
                offset=None if offset is None else offset + (0 if line else tag.offset),
            )

    for table in body.printed:
        for passage, line in enumerate(table.lines, table.first):
            start = body.passages[passage].start
            for entry in line.entries:
                if entry.cell.tags:
                    own = line if entry.amount or len(entry.cell.tags) == 1 else None
                    offset = start + entry.offset
                    yield from facts(entry.cell.tags, passage, offset, own, entry.heads)
            # A figure within a label, such as a par value, is not what the label names.
            in_entries = {id(entry.cell) for entry in line.entries}
            for cell in line.cells:
                if cell.tags and id(cell) not in in_entries:
                    yield from facts(cell.tags, passage, start)
    for paragraph, printed in body.paragraphs:
        yield from facts(paragraph.tags, printed.id, printed.start)
    # A filer may tag "Common stock ($0.75 per share)" out of sight, and only that row can be cited.
    rates = _rates_in_labels(body)
    for tag in markup.hidden:
        is_rate = markup.units.get(tag.unit, "").endswith("_per_share")
        row = rates.get(tag.value) if is_rate and "Dividend" in tag.concept else None
        yield from facts([tag], row, None if row is None else body.passages[row].start)


def _rates_in_labels(body: Body) -> dict[Decimal | None, int]:
    """The first row whose label gives each amount per share."""
    rows: dict[Decimal | None, int] = {}
    for table in body.printed:
        for passage, line in enumerate(table.lines, table.first):
            for amount in _PER_SHARE.findall(line.label):
                rows.setdefault(Decimal(amount), passage)
    return rows


@lru_cache(maxsize=1024)
def _column(heads: tuple[str, ...]) -> str:
    return read_when(without_scale(" ".join(heads))).rest


def _in_words(concept: str) -> str:
    return _CAMEL.sub(" ", concept.rpartition(":")[2]).capitalize()
