"""HTML, with or without inline XBRL, in one streaming pass.

No tree is built, so memory follows the text and not the markup, which is ten times its size.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from core.errors import BadInput
from core.filings.formats.css import Style, read_style
from core.filings.formats.html_table import TableBuilder
from core.filings.formats.plain import read_lines
from core.filings.formats.xbrl import open_tag, take_resources, value_of
from core.filings.layout import Block, Layout, Markup, Paragraph, Tag
from core.filings.text import squash

# Real filings nest under 100 deep; browsers give up at 512. Old ones leave many tags unclosed.
MAX_DEPTH = 2000

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    "div", "p", "li", "ul", "ol", "dl", "dt", "dd", "center", "blockquote", "section", "article",
    "header", "footer", "main", "aside", "figure", "figcaption", "address", "caption", *_HEADINGS,
}  # fmt: skip
_UNSEEN = {
    "script",
    "style",
    "title",
    "noscript",
    "template",
    "svg",
    "nav",
    "select",
    "button",
    "ix:header",
}
_BOLD = {"b", "strong", "th", *_HEADINGS}
_ITALIC = {"i", "em", "u"}
_LINK = "a#"
"""Stands for an anchor that leads elsewhere in the document."""
_NO_STYLE = Style()
# What one space of indentation is taken to be, in points.
_SPACE = 2.5


@dataclass(slots=True)
class _Type:
    """How the text at this point is set."""

    bold: bool = False
    italic: bool = False
    size: float = 0
    indent: float = 0
    level: int = 0
    link: bool = False
    raised: bool = False
    hidden: bool = False
    within: "dict[tuple[str, str], tuple[_Type, Style]]" = field(default_factory=dict, init=False)
    """What each element and style makes of it. A filing has a few hundred of these."""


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
        self._type = _Type()
        self._types: dict[tuple[Any, ...], _Type] = {}
        self._open: list[tuple[_Type, Callable[[], None] | None]] = []
        self._tables: list[TableBuilder] = []
        self._page = 1
        self._runs: list[tuple[str, _Type]] = []
        self._tags: list[tuple[int, Tag]] = []
        self._captured: list[str] = []
        self._capturing = 0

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
        self._flush()

    def _learn(self, outer: _Type, name: str, css: str) -> tuple[_Type, Style]:
        style = read_style(css) if css else _NO_STYLE
        fields = _set_in(outer, name, style)
        if fields not in self._types:
            self._types[fields] = _Type(*fields)
        outer.within[name, css] = self._types[fields], style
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
        if name in _BLOCKS and not style.inline:
            self._flush()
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
            self._type, _ = self._learn(self._type, _LINK, "")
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

    def _turn_page(self) -> None:
        self._flush()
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
            self.blocks += blocks

    def _flush(self) -> None:
        runs = self._runs
        if not runs and not self._tags:
            return
        self._runs = []
        raw, first = runs[0] if runs else ("", self._type)
        bare = ""
        if len(runs) != 1 or first.raised:
            raw, bare = _join(runs)
        text = squash(raw)
        tags = self._place_tags(runs) if self._tags else ()
        if not text:
            self.markup.hidden += tags
            return
        if len(runs) > 1:
            first = _prevailing(runs)
        indent = first.indent
        if raw[0] != text[0]:
            lead = raw[: len(raw) - len(raw.lstrip())]
            indent += _SPACE * (len(lead) - lead.count(" ") - lead.count("\n"))
        paragraph = Paragraph(
            text, self._page, first.bold, first.italic, first.size, first.level, first.link, indent
        )
        paragraph.bare, paragraph.tags = bare and squash(bare), tags
        self._add([paragraph])

    def _place_tags(self, runs: list[tuple[str, _Type]]) -> list[Tag]:
        offset, done = 0, 0
        for index, tag in self._tags:
            if index > done:
                offset += len(squash("".join([text for text, _ in runs[done:index]]) + ".")) - 1
            tag.offset, done = offset, index
        tags = [tag for _, tag in self._tags]
        self._tags = []
        return tags


_WORD = re.compile(r"\w")


def _prevailing(runs: list[tuple[str, _Type]]) -> _Type:
    """The type of the first word; but bold, italic or a link only if every word is."""
    first, *rest = [t for text, t in runs if not t.raised and _WORD.search(text)] or [runs[0][1]]
    if not rest or not (first.bold or first.italic or first.link):
        return first
    return _Type(
        first.bold and all(type_.bold for type_ in rest),
        first.italic and all(type_.italic for type_ in rest),
        first.size,
        first.indent,
        first.level,
        first.link and all(type_.link for type_ in rest),
    )


def _join(runs: list[tuple[str, _Type]]) -> tuple[str, str]:
    """The text; and the text without raised marks, if it has any."""
    if not any(type_.raised for _, type_ in runs):
        return "".join([text for text, _ in runs]), ""
    pieces: list[str] = []
    for text, type_ in runs:
        # A mark set against a figure would read as one more digit of it.
        apart = type_.raised and text[:1].isdigit() and pieces and pieces[-1][-1:].isdigit()
        pieces.append(f" {text}" if apart else text)
    kept = [text for text, type_ in runs if not type_.raised or text.strip() in ("%", "$", ")")]
    return "".join(pieces), "".join(kept)


def _set_in(outer: _Type, name: str, style: Style) -> tuple[Any, ...]:
    """The fields of the type within an element."""
    return (
        (outer.bold or name in _BOLD) if style.bold is None else style.bold,
        (outer.italic or name in _ITALIC) if style.italic is None else style.italic,
        style.size or outer.size,
        0 if name == "table" else outer.indent + style.indent,
        _HEADINGS.get(name, outer.level),
        outer.link or name == _LINK,
        outer.raised or name == "sup" or (style.raised and name in ("span", "font")),
        outer.hidden or style.hidden or name in _UNSEEN,
    )
