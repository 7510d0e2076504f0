"""HTML, with or without inline XBRL, in one streaming pass.

No tree is built, so memory follows the text and not the markup, which is ten times its size.
"""

from collections.abc import Callable, Mapping
from typing import Any

from lxml import etree

from core.errors import BadInput
from core.filings.formats.css import Style, read_style
from core.filings.formats.html_table import TableBuilder
from core.filings.formats.html_type import HEADINGS, LINK, Type, join_runs, prevailing, set_in
from core.filings.formats.plain import read_lines
from core.filings.formats.positioned import CELL_GAP, piece_at
from core.filings.formats.typeset import TypeLine, gather, on_baselines
from core.filings.formats.xbrl import open_tag, take_resources, value_of
from core.filings.layout import Block, Layout, Markup, Paragraph, Tag
from core.text.decode import squash

# Real filings nest under 100 deep; browsers give up at 512. Old ones leave many tags unclosed.
MAX_DEPTH = 2000

_BLOCKS = {
    "div", "p", "li", "ul", "ol", "dl", "dt", "dd", "center", "blockquote", "section", "article",
    "header", "footer", "main", "aside", "figure", "figcaption", "address", "caption", *HEADINGS,
}  # fmt: skip
# What one space of indentation is taken to be, in points.
_SPACE = 2.5
_LONGEST_LINE = 250


def read_html(source: str) -> Layout:
    reader = _Reader()
    source = take_resources(source, reader.markup)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    parser.feed(source.replace("\0", "").encode(errors="replace") or b" ")
    parser.close()
    return Layout(reader.blocks, reader.markup)


class _Reader:
    """The target of lxml's parser, which calls `start`, `data`, `end` and `close`."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.markup = Markup()
        self._type = Type()
        self._types: dict[tuple[Any, ...], Type] = {}
        self._open: list[tuple[Type, Callable[[], None] | None]] = []
        self._tables: list[TableBuilder] = []
        self._page = 1
        self._runs: list[tuple[str, Type]] = []
        self._tags: list[tuple[int, Tag]] = []
        self._captured: list[str] = []
        self._capturing = 0
        self._point: tuple[float, float] | None = None
        self._pieces: list[TypeLine] = []

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        outer = self._type
        css = attributes.get("style", "") if attributes else ""
        self._type, style = outer.within.get((name, css)) or self._learn(outer, name, css)
        closer: Callable[[], None] | None = None
        if name == "td" and self._tables and not self._type.hidden:
            closer = self._start_cell(attributes)
        elif name == "span" or name == "font":
            if style.spaced:
                self._runs.append((" ", outer))
        elif ":" in name:
            closer = self._start_xbrl(name, attributes)
        elif not self._type.hidden:
            closer = self._start_structure(name, attributes, style)
        self._open.append((outer, closer))
        if len(self._open) > MAX_DEPTH:
            raise BadInput(
                f"nests its HTML more than {MAX_DEPTH:,} levels deep, as no real filing does. "
                "Download the original from EDGAR and upload that."
            )

    def data(self, text: str) -> None:
        if self._capturing:
            self._captured.append(text)
        if not self._type.hidden:
            self._runs.append((text, self._type))

    def end(self, name: str) -> None:
        if self._open:
            self._type, closer = self._open.pop()
            if closer:
                closer()

    def close(self) -> None:
        while self._open:
            self.end("")
        self._turn_page()

    def _learn(self, outer: Type, name: str, css: str) -> tuple[Type, Style]:
        style = read_style(css)
        fields = set_in(outer, name, style)
        outer.within[name, css] = self._types.setdefault(fields, Type(*fields)), style
        return outer.within[name, css]

    def _start_cell(self, attributes: Mapping[str, str]) -> Callable[[], None]:
        if self._runs:
            self._flush()
        self._tables[-1].start_cell(attributes.get("colspan"), attributes.get("rowspan"))
        return self._flush

    def _start_structure(
        self, name: str, attributes: Mapping[str, str], style: Style
    ) -> Callable[[], None] | None:
        if name == "th" and self._tables:
            return self._start_cell(attributes)
        if style.break_before or name == "page":
            self._turn_page()
        if name in _BLOCKS and style.inline:
            self._runs.append((" " * style.spaced, self._type))
        elif name in _BLOCKS:
            self._flush()
            if style.at and not self._tables:
                return self._move_to(style.at)
            if style.is_frame and not style.break_after:
                return self._end_frame
            return self._turn_page if style.break_after else self._flush
        if name == "tr" and self._tables:
            self._flush()
            self._tables[-1].start_row()
        elif name == "table":
            self._flush()
            self._tables.append(TableBuilder(self._page))
            return self._end_table
        elif name == "br":
            self._break_line()
        elif name == "hr":
            self._flush()
        elif name == "pre":
            self._flush()
            return self._end_preformatted
        elif name == "a" and "#" in attributes.get("href", ""):
            self._type, _ = self._learn(self._type, LINK, "")
        return self._turn_page if style.break_after else None

    def _start_xbrl(self, name: str, attributes: Mapping[str, str]) -> Callable[[], None] | None:
        local = name.rpartition(":")[2]
        if local == "nonfraction":
            tag = open_tag(attributes)
            if self._type.hidden:
                self.markup.hidden.append(tag)
            else:
                self._tags.append((len(self._runs), tag))

            def set_value(text: str) -> None:
                tag.value = value_of(text, attributes, tag.scale)

            return self._capture(set_value)
        if local == "nonnumeric" and attributes.get("name", "").startswith("dei:"):
            values = self.markup.cover.setdefault(attributes["name"][4:], [])
            context = attributes.get("contextref", "")
            return self._capture(lambda text: values.append((text, context)))
        return None

    def _capture(self, receive: Callable[[str], None]) -> Callable[[], None]:
        """Hand the element's text to `receive` when it closes."""
        first = len(self._captured)
        self._capturing += 1

        def closer() -> None:
            # No value is in more pieces than this; the bound keeps nested elements linear.
            receive(squash("".join(self._captured[first : first + 50])))
            self._capturing -= 1
            if not self._capturing:
                self._captured.clear()

        return closer

    def _break_line(self) -> None:
        """Two breaks end a paragraph, and so does one after a line all in bold."""
        recent = [run for run in self._runs[-4:] if run[0] == "\u2028" or run[0].strip()]
        if recent and (recent[-1][0] == "\u2028" or all(type_.bold for _, type_ in recent)):
            self._flush()
        else:
            self._runs.append(("\u2028", self._type))

    def _move_to(self, point: tuple[float, float]) -> Callable[[], None]:
        outer = self._point
        self._point = (point[0] + outer[0], point[1] + outer[1]) if outer else point

        def closer() -> None:
            self._flush()
            self._point = outer

        return closer

    def _end_frame(self) -> None:
        self._flush()
        if self._pieces and not self._point:
            self._turn_page()

    def _set_pieces(self) -> None:
        if self._pieces:
            self.blocks += gather(on_baselines(self._pieces), self._page, CELL_GAP)
            self._pieces = []

    def _turn_page(self) -> None:
        self._flush()
        self._set_pieces()
        self._page += 1

    def _end_table(self) -> None:
        self._flush()
        self._add(self._tables.pop().finish())

    def _end_preformatted(self) -> None:
        if self._tags:
            self._flush()
            return
        blocks = read_lines("".join(text for text, _ in self._runs), self._page)
        self._runs = []
        self._page = blocks[-1].page if blocks else self._page
        self._add(blocks)

    def _add(self, blocks: list[Block]) -> None:
        if self._tables:
            self._tables[-1].add(blocks)
        else:
            self._set_pieces()
            self.blocks += blocks

    def _flush(self) -> None:
        runs = self._runs
        if not runs and not self._tags:
            return
        self._runs = []
        raw, first = runs[0] if runs else ("", self._type)
        bare = ""
        if len(runs) != 1 or first.raised:
            raw, bare = join_runs(runs)
        text = squash(raw)
        tags = self._place_tags(runs) if self._tags else ()
        if not text:
            self.markup.hidden += tags
            return
        if len(runs) > 1:
            first = prevailing(runs)
        indent = first.indent
        if raw[0] != text[0]:
            lead = raw[: len(raw) - len(raw.lstrip())]
            indent += _SPACE * (len(lead) - lead.count(" ") - lead.count("\n"))
        paragraph = Paragraph(
            text, self._page, first.bold, first.italic, first.size, first.level, first.link, indent
        )
        paragraph.bare, paragraph.tags = bare and squash(bare), tags
        # A long paragraph in a placed box wraps as any other does.
        if self._point and not self._tables and len(text) < _LONGEST_LINE:
            self._pieces.append(piece_at(paragraph, *self._point))
        else:
            self._add([paragraph])

    def _place_tags(self, runs: list[tuple[str, Type]]) -> list[Tag]:
        offset, done = 0, 0
        for index, tag in self._tags:
            if index > done:
                offset += len(squash("".join([text for text, _ in runs[done:index]]) + ".")) - 1
            tag.offset, done = offset, index
        tags = [tag for _, tag in self._tags]
        self._tags = []
        return tags
