"""Plain text and Markdown, with tables set by spaces, tabs or bars."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from core.filings.formats.columns import MOST_COLUMNS, by_order, is_value
from core.filings.formats.typeset import TypeLine, Word, gather
from core.filings.layout import Block, Cell, Grid, Paragraph
from core.filings.words.titles import is_landmark
from core.filings.words.when import read_when, split_periods
from core.text.decode import squash
from core.text.units import SIGN

_PAGE_BREAK = re.compile(r"\f|^[ \t]*<PAGE>.*$", re.M | re.I)
_SGML = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|F\d+)>")
_BROKEN_DATE = re.compile(r"(?<=\d),  \n(?=\d{4}\b)")
_RULE = re.compile(r"[\s|:+=_*-]*")
_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*)")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,500}\)")
_EMPHASIS = re.compile(
    r"(\*\*|__)(?=\S)(.{1,300}?)\1|(?<![\w*])\*(?=[A-Za-z(])([^*]{1,200})\*(?!\w)"
)
_INLINE_HTML = re.compile(r"</?(?:br|b|i|u|sup|span|strong|em) ?/?>", re.I)
_WIDE_GAP = re.compile(r"(?:\S {2,}|\.{3} ?)[$(]* *[\d—-]")
_FIGURE = re.compile(rf"(?:{SIGN})?[(\-−]?(?:{SIGN})?(?:\d[\d,]*(?:\.\d+)?|[—–])?\)?%?\)?")
_WORD, _PHRASE = re.compile(r"\S+"), re.compile(r"\S+(?: \S+)*")
# A character of a fixed-width page is taken to be this wide, and a line this high, in points.
_WIDTH, _HEIGHT = 6, 12
# Lines longer than this were never wrapped, so each is a paragraph.
_WIDEST_PAGE = 200


def read_lines(source: str, first_page: int = 1) -> list[Block]:
    blocks: list[Block] = []
    for page, text in enumerate(_PAGE_BREAK.split(source), first_page):
        text = _SGML.sub(lambda match: " " * len(match[0]), text)
        lines = _BROKEN_DATE.sub(", ", text).split("\n")
        for kind, group in groupby(zip(_kinds(lines), lines, strict=True), itemgetter(0)):
            run = [line for _, line in group]
            if kind == "text":
                blocks += _text(run, page)
            elif kind == "heading":
                blocks += filter(None, (_paragraph(line, page) for line in run))
            else:
                for rows in _tables([_SPLITTERS[kind](line) for line in run], kind):
                    blocks += _table(rows, page)
    return blocks


def _kinds(lines: list[str]) -> list[str]:
    kinds = [_kind(line) for line in lines]
    for index, kind in enumerate(kinds):
        # A group's name or a heading among such rows has nothing to split it by.
        if kind in ("tabs", "spaces"):
            is_heading = bool(split_periods(lines[index].strip()))
            for above in range(index - 1, max(-1, index - 8), -1):
                line = lines[above].strip()
                if kinds[above] == kind:
                    kinds[above:index] = [kind] * (index - above)
                if (
                    kinds[above] != "text"
                    or len(line) > 200
                    or line[-1:] == "."
                    or is_landmark(line)
                    or (is_heading and line and not read_when(line).says_anything)
                ):
                    break
                if all(map(str.strip, lines[above:index])):
                    kinds[above] = kind
    return kinds


def _kind(line: str) -> str:
    stripped = line.strip()
    if stripped.startswith("|") or (" | " in stripped and len(stripped) < 400):
        return "bars"
    if _HEADING.match(line):
        return "heading"
    if "\t" in line.lstrip() and len(stripped) < 400:
        return "tabs"
    if "  " not in stripped and split_periods(stripped) and not read_when(stripped).rest:
        return "spaces"
    if len(stripped) < 250 and stripped[-1:] in "0123456789)%—" and not _WIDE_GAP.search(stripped):
        cells = _split_spaces(stripped)
        figures = [
            text for text in cells[1:] if re.search(r"\d,\d{3}|\d\.\d|\$|%|^\(?\d{1,3}\)?$", text)
        ]
        if sum(any(map(str.isdigit, text)) for text in figures) >= 2:
            return "spaces"
    return "text"


def _split_bars(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [] if _is_rule(line) else re.split(r"(?<!\\)\|", inner)


def _split_spaces(line: str) -> list[str]:
    """A row that was copied out of a page, with one space between its cells."""
    if periods := split_periods(line.strip()):
        return periods
    words = line.split()
    first = len(words)
    while first and _FIGURE.fullmatch(words[first - 1]):
        first -= 1
    # A date may end the label: "Balance at June 30, 2025".
    if first < len(words) and words[first].endswith(","):
        first += 2
    return [" ".join(words[:first]), *words[first:]]


_SPLITTERS = {"bars": _split_bars, "tabs": lambda line: line.split("\t"), "spaces": _split_spaces}


def _is_rule(line: str) -> bool:
    return _RULE.fullmatch(line) is not None and len(line.strip()) > 2


def _tables(rows: list[list[str]], kind: str) -> Iterator[list[list[str]]]:
    """Without bars to close it, a table ends where the headings of another begin."""
    start, last_figures = 0, None
    for index, row in enumerate(rows if kind != "bars" else ()):
        cells = [Cell(text, 0, 0) for text in map(squash, row) if text]
        if any(map(is_value, cells[1:])):
            last_figures = index
        elif last_figures is not None and (len(cells) > 1 or (cells and _are_periods(cells))):
            yield rows[start : last_figures + 1]
            start, last_figures = last_figures + 1, None
    yield rows[start:]


def _table(texts: list[list[str]], page: int) -> Iterator[Block]:
    rows = []
    for row in texts:
        read = [(index, _paragraph(text, page)) for index, text in enumerate(row)]
        if cells := [Cell(p.text, i, i + 1, indent=p.indent, bold=p.bold) for i, p in read if p]:
            rows.append(cells)
    widths = {len(row) for row in texts if len(row) > 1}
    if not rows:
        return
    if len(widths) == 1 and max(widths) <= 3 * MOST_COLUMNS and _is_aligned(rows):
        yield Grid([_widened(row, max(widths)) for row in rows], page)
    else:
        yield by_order([[replace(cell, left=0, right=0) for cell in row] for row in rows], page)


def _is_aligned(rows: list[list[Cell]]) -> bool:
    """Whether every row kept its empty cells, so that a cell's place is its column."""
    return not any(row[0].left == 0 and len(row) > 1 and _are_periods(row) for row in rows)


def _are_periods(row: list[Cell]) -> bool:
    return all(read_when(cell.text).is_only_a_period for cell in row)


def _widened(row: list[Cell], width: int) -> list[Cell]:
    """No cell can span here, so a heading stands for the empty cells to its right."""
    if not any(map(is_value, row[1:])):
        for cell, end in zip(row, [*(cell.left for cell in row[1:]), width], strict=True):
            cell.right = end if cell.left else cell.right
    return row


def _paragraph(line: str, page: int) -> Paragraph | None:
    heading = _HEADING.match(line)
    text = heading[2].rstrip("# ") if heading else line.strip()
    bold = text[:2] in ("**", "__") and text[:2] == text[-2:] and text[:2] not in text[2:-2]
    indent = len(line) - len(line.lstrip(" ")) + 2 * text.count("&nbsp;", 0, 60)
    if not (text := _unmarked(text)):
        return None
    level = len(heading[1]) if heading else 0
    return Paragraph(text, page, bold, level=level, indent=3 * indent if indent > 1 else 0)


def _unmarked(text: str) -> str:
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "__" in text:
        text = _EMPHASIS.sub(lambda match: match[2] or match[3], text)
    if "<" in text:
        text = _INLINE_HTML.sub(" ", text)
    if "\\" in text:
        text = re.sub(r"\\([$*_|#.()\[\]-])", r"\1", text)
    if "&" in text:
        text = re.sub(r"&(?:\w{2,8}|#\d{1,6});", lambda match: html.unescape(match[0]), text)
    return squash(text)


def _text(lines: list[str], page: int) -> list[Block]:
    long = sum(len(line) for line in lines if len(line) > _WIDEST_PAGE)
    typeset, top = [], 0
    for line in lines:
        if _is_rule(line):
            continue
        top += _HEIGHT
        bold = line.strip()[:2] == "**" == line.strip()[-2:]
        if bold or "](" in line or "**" in line or "\\" in line:
            line = _unmarked(line)
        piece = _PHRASE if len(line) > _WIDEST_PAGE else _WORD
        words = [
            Word(text, match.start() * _WIDTH, match.end() * _WIDTH)
            for match in piece.finditer(line.expandtabs())
            if (text := squash(match[0]))
        ]
        if words:
            typeset.append(TypeLine(words, top, _HEIGHT, bold))
    return gather(
        typeset, page, gap=1.5 * _WIDTH / _HEIGHT, wrapped=long <= sum(map(len, lines)) / 4
    )
