"""The little of an element's style that bears on what its text means."""

import re
from functools import lru_cache
from typing import NamedTuple

_POINTS = {"pt": 1, "px": 0.75, "in": 72, "em": 10, "rem": 10, "%": 5, "cm": 28.35, "mm": 2.835}
_LENGTH = re.compile(r"(-?\d{0,6}\.?\d{1,9})(pt|px|in|r?em|%|cm|mm)?")
# Less than this is kerning, not a space between words.
_WORD_GAP = 2
# An inline block no wider than this stands for a space; a wider one is a box of its own.
_WIDEST_SPACER = 60


class Style(NamedTuple):
    hidden: bool = False
    bold: bool | None = None
    italic: bool | None = None
    raised: bool = False
    size: float = 0
    indent: float = 0
    spaced: bool = False
    inline: bool = False
    break_before: bool = False
    break_after: bool = False
    at: tuple[float, float] | None = None
    """Left and top, if it is put at a point."""
    is_frame: bool = False
    """True if such points are measured from it."""


@lru_cache(maxsize=4096)
def read_style(css: str) -> Style:
    rules = {
        name.strip(): value.strip()
        for name, _, value in (rule.partition(":") for rule in css.lower().split(";"))
    }
    font, weight = rules.get("font", ""), rules.get("font-weight", "")
    slant = rules.get("font-style", "") + rules.get("text-decoration", "")
    indent = (
        _left(rules, "padding") + _left(rules, "margin") + _length(rules.get("text-indent", ""))
    )
    size = rules.get("font-size") or next((word for word in font.split() if "pt" in word), "")
    is_spacer = rules.get("display") == "inline-block"
    is_placed = rules.get("position") == "absolute" and "left" in rules and "top" in rules
    return Style(
        hidden=rules.get("display", "").startswith("none"),
        bold=("bold" in weight + font or weight[:1] in tuple("6789")) if weight or font else None,
        italic=("italic" in slant + font or "underline" in slant) if slant or font else None,
        raised=rules.get("vertical-align") == "super"
        or (rules.get("position") == "relative" and _length(rules.get("top", "")) < -1),
        size=0 if size.endswith("%") else _length(size),
        indent=indent,
        spaced=indent >= _WORD_GAP or is_spacer,
        inline=rules.get("display") == "inline"
        or (is_spacer and 0 < _length(rules.get("width", "")) < _WIDEST_SPACER),
        break_before=_breaks(rules, "before"),
        break_after=_breaks(rules, "after"),
        at=(_length(rules["left"]), _length(rules["top"])) if is_placed else None,
        is_frame=rules.get("position") == "relative",
    )


def _breaks(rules: dict[str, str], side: str) -> bool:
    return rules.get(f"page-break-{side}") == "always" or rules.get(f"break-{side}") == "page"


def _left(rules: dict[str, str], box: str) -> float:
    if own := rules.get(f"{box}-left"):
        return _length(own)
    sides = rules.get(box, "").split()
    return _length(sides[3] if len(sides) > 3 else sides[:2][-1]) if sides else 0


def _length(value: str) -> float:
    match = _LENGTH.match(value)
    return float(match[1]) * _POINTS[match[2] or "px"] if match else 0
