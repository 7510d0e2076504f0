"""Markdown, and plain text as people type it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from core.errors import BadInput
from core.text.decode import squash
from core.theses.documents.labels import Role, role_of, split_label
from core.theses.documents.outline import BULLET, Block, Kind, check_size
from core.theses.plain import Plain, load

# People indent for looks, never to mark code.
_PARSER = (
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"])
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w\"'#].*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_COMMENT = re.compile(r"<!--(.*?)(?:-->|$)", re.DOTALL)
_MARK = re.compile(
    rf"(\s*)(?:{BULLET.pattern}|-(?=[A-Z])|\(\w\)\s+|[a-h][.)]\s+|\d\ufe0f?\u20e3\s*)"
)
# A paragraph that counts "(1) … (2) …" may be wrapped just before a number.
_COUNTING = re.compile(r"\S \(\d\) .*\n\(\d\) ")
_ITEM = re.compile(r"\s*(?:-|\d{1,3}[.)])\s")
_TAG = re.compile(r"(?i)</?(?:[abipu]|span|div|su[bp]|em|strong|details|summary|[uo]l|li)\b")
_RULE = re.compile(r"\s*(?:[-=_*~─━═] ?){3,}\s*$")
_TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*$")
_ENTRY_TEXT = ("claim", "text", "rule", "condition", "statement", "trigger", "description", "name")
# A narrower line was ended on purpose.
_WRAPPED_WIDTH = 58


def read_markdown(text: str) -> list[Block]:
    check_size(text.count("\n"), len(text))
    blocks: list[Block] = []
    if front := _FRONT_MATTER.match(text):
        blocks, text = _front_matter(front[1]), text[front.end() :]
    comments = [Block(Kind.ASIDE, squash(one)) for one in _COMMENT.findall(text)]
    tree = SyntaxTreeNode(_PARSER.parse("\n".join(_as_markdown(_COMMENT.sub("", text)))))
    return [*blocks, *_blocks(tree, 0), *comments]


def _as_markdown(text: str) -> Iterator[str]:
    """With every bullet a dash, and a gap before each line that does not go on from the last.

    Markdown alone would run "Kill criteria" into the bullet above it.
    """
    above, in_table = "", False
    lines = text.replace("\xa0", " ").replace("\f", "\n").expandtabs(4).split("\n")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        line = re.sub(r"^ {0,3}(?:> )+|^>$", "", line)
        is_mid_count = len(above) >= _WRAPPED_WIDTH and _COUNTING.search(f"{above}\n{line}")
        if not (_RULE.match(line) or is_mid_count) and (mark := _MARK.match(line)):
            line = f"{mark[1]}- {line[mark.end() :]}"
        line = re.sub(r"^(\s*(?:-|\d{1,3}[.)]) )\s*(>?)", lambda m: m[1] + (m[2] and r"\>"), line)
        goes_on = in_table and "|" in line
        in_table = goes_on or ("|" in line and "|" in below and bool(_TABLE_RULE.match(below)))
        if not goes_on and (in_table or _starts_anew(line, above)):
            yield ""
        yield line
        above = line


def _starts_anew(line: str, above: str) -> bool:
    if _RULE.match(line):
        return len(above) > _WRAPPED_WIDTH or above.rstrip().endswith(".") or ":" in above[:-1]
    words = re.sub(r"^[\W_]+", "", line)
    label = split_label(words.replace("*", ""))[0]
    is_wrapped = len(above) >= _WRAPPED_WIDTH and not above.endswith("  ")
    if _ITEM.match(line) or above.rstrip("* ").endswith((":", "|")):
        return True
    if label and (not is_wrapped or words[0].isupper() or role_of(label) is Role.TRIGGER):
        return len(label.split()) <= 6 or not is_wrapped
    return not _goes_on(words, above, is_wrapped, is_indented=line[:1].isspace())


def _goes_on(words: str, above: str, is_wrapped: bool, *, is_indented: bool) -> bool:
    """Whether a line with no bullet or label continues the sentence above it."""
    if not words[:1].isupper() or re.search(r"(?:,|\b(?:the|an?|of|in|and|or|to|than))$", above):
        return is_wrapped or is_indented or not words[:1].isdigit()
    is_cut_off = is_wrapped and (is_indented or not _ITEM.match(above)) and len(above) < 125
    return is_cut_off and not (len(words) < 40 and role_of(words) is Role.TRIGGER)


def _blocks(node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for place, child in enumerate(node.children):
        if child.type in ("heading", "paragraph"):
            text, lead, struck = _inline(child)
            if child.type == "heading" and not depth:
                yield Block(Kind.HEADING, squash(text), int(child.tag[1]))
            else:
                opens = node.type == "list_item" and not place
                yield Block(Kind.ITEM if opens else Kind.TEXT, squash(text), depth, squash(lead))
            yield from [Block(Kind.ASIDE, struck, depth)] if struck else []
        elif child.type == "table":
            rows = [row for part in child.children for row in part.children]
            cells = [[_inline(cell)[0].strip() for cell in row.children] for row in rows]
            yield Block(Kind.TABLE, depth=depth, rows=cells)
        elif child.type == "fence":
            yield from _fenced(child.info.strip().lower(), child.content)
        else:
            yield from _blocks(child, depth + (child.type == "list_item"))


def _fenced(language: str, content: str) -> list[Block]:
    if language in ("yaml", "yml", "json"):
        return _front_matter(content)
    if language in ("", "text", "txt", "md", "markdown"):
        return read_markdown(re.sub(r"(?m)^\s*(?:```|~~~).*", "", content))
    return [Block(Kind.ASIDE, squash(content))]


def _inline(node: SyntaxTreeNode) -> tuple[str, str, str]:
    """Its text, the bold words that open it, and what was struck out."""
    text = lead = struck = ""
    opens = is_struck = False
    inline = node.children[0].token if node.children else None
    for token in (inline and inline.children) or ():
        if token.type in ("s_open", "s_close"):
            is_struck = token.type == "s_open"
        elif token.type == "strong_open":
            opens = not re.search(r"[^\W\d]", text)
        elif token.type == "strong_close" and opens:
            lead, opens = text, False
        elif is_struck:
            struck += _text(token)
        else:
            text += _text(token)
    return text, lead, squash(struck)


def _text(token: Token) -> str:
    if token.type == "html_inline":
        if re.match(r"(?i)<(?:br|li)\b", token.content):
            return "\n"
        return "" if _TAG.match(token.content) else token.content
    return " " if token.type in ("softbreak", "hardbreak") else token.content


def _front_matter(source: str) -> list[Block]:
    try:
        fields = load(source.encode(errors="replace"), most_values=5000)
    except BadInput:
        fields = None
    if not isinstance(fields, dict):
        return read_markdown(source)
    return list(_fields(fields, 1))


def _fields(fields: dict[str, Plain], depth: int) -> Iterator[Block]:
    """As a list of labelled lines, so that no field becomes a heading over the page."""
    for key, value in fields.items():
        label = f"{key.replace('_', ' ')}:"
        if not isinstance(value, dict | list):
            yield from [Block(Kind.FIELD, squash(f"{label} {value}"), depth)] if value else []
            continue
        yield Block(Kind.FIELD, label, depth)
        for entry in value if isinstance(value, list) else [value]:
            if not isinstance(entry, dict):
                yield Block(Kind.ITEM, squash(str(entry or "")), depth + 1)
            elif name := next((one for one in _ENTRY_TEXT if isinstance(entry.get(one), str)), ""):
                yield Block(Kind.ITEM, squash(str(entry[name])), depth + 1)
                yield from _fields({k: v for k, v in entry.items() if k != name}, depth + 2)
            else:
                yield from _fields(entry, depth + 1)
