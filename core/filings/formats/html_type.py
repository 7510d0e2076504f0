"""How a run of HTML text is set, and how runs join into one paragraph."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from core.filings.formats.css import Style

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = {
    "script", "style", "title", "noscript", "template", "svg", "nav", "select", "button",
    "ix:header",
}  # fmt: skip
_BOLD = {"b", "strong", "th", *HEADINGS}
_ITALIC = {"i", "em", "u"}
LINK = "a#"
"""Stands for an anchor that leads elsewhere in the document."""
_WORD = re.compile(r"\w")


@dataclass(slots=True)
class Type:
    """How the text at this point is set."""

    bold: bool = False
    italic: bool = False
    size: float = 0
    indent: float = 0
    level: int = 0
    link: bool = False
    raised: bool = False
    hidden: bool = False
    within: "dict[tuple[str, str], tuple[Type, Style]]" = field(default_factory=dict, init=False)
    """What each element and style makes of it. A filing has a few hundred of these."""


def prevailing(runs: list[tuple[str, Type]]) -> Type:
    """The type of the first word; but bold, italic or a link only if every word is."""
    first, *rest = [t for text, t in runs if not t.raised and _WORD.search(text)] or [runs[0][1]]
    if not rest or not (first.bold or first.italic or first.link):
        return first
    return replace(
        first,
        bold=first.bold and all(type_.bold for type_ in rest),
        italic=first.italic and all(type_.italic for type_ in rest),
        link=first.link and all(type_.link for type_ in rest),
    )


def join_runs(runs: list[tuple[str, Type]]) -> tuple[str, str]:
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


def set_in(outer: Type, name: str, style: Style) -> tuple[Any, ...]:
    """The fields of the type within an element."""
    return (
        (outer.bold or name in _BOLD) if style.bold is None else style.bold,
        (outer.italic or name in _ITALIC) if style.italic is None else style.italic,
        style.size or outer.size,
        0 if name == "table" else outer.indent + style.indent,
        HEADINGS.get(name, outer.level),
        outer.link or name == LINK,
        outer.raised or name == "sup" or (style.raised and name in ("span", "font")),
        outer.hidden or style.hidden or name in _UNSEEN,
    )
