"""What every thesis document is first reduced to: headings, list items, paragraphs and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from core.claims.splitting import has_predicate
from core.errors import BadInput
from core.theses.documents.labels import NUMBERING, Role, role_of, split_label

MAX_CHARACTERS = 300_000
MAX_LINES = 5000
MAX_PARAGRAPH = 6000
BULLET = re.compile(r"[•●○◦▪■□‣·➢➤►▸✓✔☐\ue000-\uf8ff]\s*|[-*+–—o§]\s+(?=\S)")

# The depths of headings that are only set in bold or capitals, and of lines that end in a colon.
_STYLED, _INTRODUCING = 7, 8
_LONGEST_HEADING = 9
_DECORATION = re.compile(
    r"\d\ufe0f?\u20e3|[\U0001f000-\U0001faff\u2600-\u2793\u27a5-\u27bf\u2b00-\u2bff\u23e9-\u23fa"
    r"\ufe0f\u200d]|^\[[ xX~-]?\]|\[\^\w+\]"
)


class Kind(Enum):
    HEADING = auto()
    ITEM = auto()
    TEXT = auto()
    TABLE = auto()
    FIELD = auto()
    """Of front matter, as "name: value". It nests as a list item does."""
    ASIDE = auto()
    """Code, a comment, struck-out words or an overlong paragraph: never part of the thesis."""


_NESTING = (Kind.ITEM, Kind.FIELD)


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str = ""
    depth: int = 0
    """A heading's level, or how many lists it is within."""
    lead: str = ""
    """The words in bold that open it."""
    rows: list[list[str]] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()


def undecorated(text: str) -> str:
    """Without emoji, tick boxes and footnote marks."""
    return " ".join(_DECORATION.sub(" ", text).split())


def check_size(lines: int, characters: int) -> None:
    if lines > MAX_LINES or characters > MAX_CHARACTERS:
        raise BadInput(
            f"is too long for a thesis: the limits are {MAX_LINES:,} lines and "
            f"{MAX_CHARACTERS:,} characters. Give the part with the pillars and the triggers."
        )


def nest(blocks: Sequence[Block]) -> Block:
    """One tree, in which each block is under the heading or the list item that it belongs to."""
    cells = [cell for block in blocks for row in block.rows for cell in row]
    rows = sum(len(block.rows) or 1 for block in blocks)
    check_size(rows, sum(map(len, cells)) + sum(len(block.text) for block in blocks))
    flat = [part for block in blocks for part in _parts(block) if part.text or part.rows]
    path = [Block(Kind.HEADING)]
    for block, after in zip(flat, [*flat[1:], Block(Kind.ASIDE)], strict=False):
        if depth := _heading_depth(block, after):
            block.kind, block.depth = Kind.HEADING, depth
        while len(path) > 1 and not _holds(path[-1], block):
            path.pop()
        path[-1].children.append(block)
        if block.kind in (Kind.HEADING, *_NESTING):
            path.append(block)
    return path[0]


def _parts(block: Block) -> list[Block]:
    """ "Entry: $18 | Stop: $14" is two labelled lines."""
    if max([len(block.text), *(len(cell) for row in block.rows for cell in row)]) > MAX_PARAGRAPH:
        text = block.text or " | ".join(map(" | ".join, block.rows))
        return [Block(Kind.ASIDE, text, block.depth)]
    block = replace(block, text=undecorated(block.text), lead=undecorated(block.lead))
    block.rows = [["\n".join(map(undecorated, c.split("\n"))) for c in row] for row in block.rows]
    parts = re.split(r" [|·•] ", block.text)
    if block.kind is Kind.TEXT and len(parts) > 1 and all(split_label(one)[0] for one in parts):
        return [replace(block, text=part, lead="", children=[]) for part in parts]
    return [block]


def _heading_depth(block: Block, after: Block) -> int:
    """For a line that serves as a heading without being marked as one; else 0."""
    text = block.text
    is_last_in_list = block.kind is Kind.ITEM and block.depth == 1 and after.depth <= 1
    if not (is_last_in_list or (block.kind is Kind.TEXT and not block.depth)):
        return 0
    if block.kind is Kind.ITEM:
        names_a_list = role_of(text) in (Role.TRIGGER, Role.CLAIM, Role.THESIS, Role.OTHER)
        is_set_off = text.endswith(":") or text.isupper() or after.kind is Kind.TEXT
        return _STYLED if names_a_list and is_set_off and _is_bare(text) else 0
    if text.endswith((":", "…", "...")) or re.search(r"(?i)\b(?:if|when)$", text):
        return _INTRODUCING
    return _STYLED if _stands_out(block, after) else 0


def _stands_out(block: Block, after: Block) -> bool:
    text = block.text
    label, rest = split_label(text)
    if block.lead == text:
        return len(text) < 150 and not (label and role_of(label) is not Role.CLAIM)
    if rest != text or text.endswith(".") or len(text.split()) > _LONGEST_HEADING:
        return False
    if after.kind in (Kind.ITEM, Kind.TABLE) or (text.isupper() and _is_bare(text)):
        return True
    return role_of(text) not in (Role.UNKNOWN, Role.TOPIC) and _is_bare(text)


def _is_bare(text: str) -> bool:
    """Whether it names something, and states nothing."""
    words = NUMBERING.sub("", text, count=1).rstrip(":")
    is_question = re.match(r"(?i)(?:what|why|when|how|where)\b", words)
    is_short = len(words.split()) <= 3 and (
        role_of(words) is Role.TRIGGER or not has_predicate(words)
    )
    return not re.search(r"[\d:]", words) and bool(is_question or is_short or text.isupper())


def _holds(parent: Block, block: Block) -> bool:
    if parent.kind in _NESTING:
        least = parent.depth + (block.kind in _NESTING)
        return block.kind is not Kind.HEADING and block.depth >= least
    if block.kind is Kind.HEADING:
        return block.depth > parent.depth
    if parent.depth == _INTRODUCING and block.kind is Kind.TEXT and parent.children:
        return parent.children[-1].kind is Kind.TEXT
    return True
