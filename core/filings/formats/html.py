"""HTML, with or without inline XBRL, in one streaming pass.

No tree is built, so memory follows the text and not the markup, which is ten times its size.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from lxml import etree

from core.errors import BadInput
from core.filings.formats.css import Style, read_style
from core.filings.formats.html_table import TableBuilder
from core.filings.formats.plain import read_lines
from core.filings.formats.xbrl import Resources, open_tag, value_of
from core.filings.layout import Block, Layout, Markup, Paragraph, Tag
from core.filings.text import squash

# Real filings nest under 100 deep; browsers give up at 512. Old ones leave many tags unclosed.
MAX_DEPTH = 2000

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    "div", "p", "li", "ul", "ol", "dl", "dt", "dd", "center", "blockquote", "section", "article",
    "header", "footer", "main", "aside", "figure", "figcaption", "address", "caption", *_HEADINGS,
}  # fmt: skip
_UNSEEN = {"script", "style", "title", "noscript", "template", "svg", "nav", "select", "button"}
_NO_STYLE = Style()
# What one space of indentation is taken to be, in points.
_SPACE = 2.5


class _Type(NamedTuple):
    """How the text at this point is set."""

    bold: bool = False
    italic: bool = False
    size: float = 0
    indent: float = 0
    level: int = 0
    link: bool = False
    raised: bool = False
    hidden: bool = False


_IMPLIED: dict[str, dict[str, Any]] = {
    **{name: {"bold": True} for name in ("b", "strong", "th")},
    **{name: {"italic": True} for name in ("i", "em", "u")},
    **{name: {"level": level, "bold": True} for name, level in _HEADINGS.items()},
    **{name: {"hidden": True} for name in (*_UNSEEN, "ix:header")},
    "sup": {"raised": True},
}


def read_html(source: str) -> Layout:
    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload,unused-ignore]
    parser.feed(source.replace("\0", "").encode(errors="replace") or b" ")
    parser.close()
    return Layout(reader.blocks, reader.markup)


class _Reader:
    """The target of lxml's parser, which calls `start`, `data`, `end` and `close`."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.markup = Markup()
        self._resources: Resources | None = None
        self._type = _Type()
        self._types: dict[tuple[_Type, str, str], tuple[_Type, Style]] = {}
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
        known = self._types.get((outer, name, css))
        if known is None:
            known = self._types[outer, name, css] = _set_in(outer, name, css)
        self._type, style = known
        closer: Callable[[], None] | None = None
        if name == "span" or name == "font":
            if style.spaced:
                self._runs.append((" ", outer))
        elif ":" in name or self._resources:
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

    def _start_structure(
        self, name: str, attributes: Mapping[str, str], style: Style
    ) -> Callable[[], None] | None:
        if (name == "td" or name == "th") and self._tables:
            self._flush()
            self._tables[-1].start_cell(attributes.get("colspan"), attributes.get("rowspan"))
            return self._flush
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
            self._type = self._type._replace(link=True)
        return self._turn_page if style.break_after else None

    def _start_xbrl(self, name: str, attributes: Mapping[str, str]) -> Callable[[], None] | None:
        if self._resources:
            return self._capture(partial(self._resources.close, name, attributes))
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
        if local == "resources":
            self._resources = Resources(self.markup)
            return self._end_resources
        return None

    def _end_resources(self) -> None:
        self._resources = None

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
        raw, bare = _join(runs)
        text = squash(raw)
        tags = self._place_tags(runs) if self._tags else ()
        if not text:
            self.markup.hidden += tags
            return
        types = (
            [type_ for piece, type_ in runs if not type_.raised and _WORD.search(piece)]
            if len(runs) > 1
            else None
        ) or [runs[0][1]]
        first, alone = types[0], len(types) == 1
        lead = raw[: len(raw) - len(raw.lstrip())]
        paragraph = Paragraph(
            text,
            self._page,
            bold=first.bold and (alone or all(type_.bold for type_ in types)),
            italic=first.italic and (alone or all(type_.italic for type_ in types)),
            size=first.size,
            level=first.level,
            link=first.link and (alone or all(type_.link for type_ in types)),
            indent=first.indent + _SPACE * (len(lead) - lead.count(" ") - lead.count("\n")),
            bare=bare and squash(bare),
            tags=tags,
        )
        self._add([paragraph])

    def _place_tags(self, runs: list[tuple[str, _Type]]) -> list[Tag]:
        offset, done = 0, 0
        for index, tag in self._tags:
            offset += len(squash("".join(text for text, _ in runs[done:index]) + ".")) - 1
            tag.offset, done = offset, index
        tags = [tag for _, tag in self._tags]
        self._tags = []
        return tags


_WORD = re.compile(r"\w")


def _join(runs: list[tuple[str, _Type]]) -> tuple[str, str]:
    """The text; and the text without raised marks, if it has any."""
    if len(runs) == 1 and not runs[0][1].raised:
        return runs[0][0], ""
    if not any(type_.raised for _, type_ in runs):
        return "".join([text for text, _ in runs]), ""
    pieces: list[str] = []
    for text, type_ in runs:
        # A mark set against a figure would read as one more digit of it.
        apart = type_.raised and text[:1].isdigit() and pieces and pieces[-1][-1:].isdigit()
        pieces.append(f" {text}" if apart else text)
    kept = [text for text, type_ in runs if not type_.raised or text.strip() in ("%", "$", ")")]
    return "".join(pieces), "".join(kept)


def _set_in(outer: _Type, name: str, css: str) -> tuple[_Type, Style]:
    style = read_style(css) if css else _NO_STYLE
    implied = outer._replace(**_IMPLIED[name]) if name in _IMPLIED else outer
    return implied._replace(
        bold=implied.bold if style.bold is None else style.bold,
        italic=implied.italic if style.italic is None else style.italic,
        size=style.size or implied.size,
        indent=0 if name == "table" else implied.indent + style.indent,
        raised=implied.raised or (style.raised and name in ("span", "font")),
        hidden=implied.hidden or style.hidden,
    ), style
