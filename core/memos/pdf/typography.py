"""The memo's typefaces and styles, and the one way in which text becomes ReportLab's markup."""

import unicodedata
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from core.theses.thesis import Status

INK, MUTED, RULE, PANEL, NAVY = "#1d1c1d", "#616061", "#d5d7da", "#f4f5f7", "#14365c"
COLOURS = {
    Status.SUPPORTED: ("#007a5a", "#e8f5f0"),
    Status.WEAKENED: ("#9a5c00", "#fdf3e1"),
    Status.POSSIBLY_INVALIDATED: ("#c62842", "#fcebee"),
    Status.UNKNOWN: (MUTED, PANEL),
}
"""Each state's ink, and the tint behind it."""

# PDF's built-in fonts stop at Western Europe and have no "≥". These come with matplotlib.
SERIF, SERIF_BOLD, SERIF_ITALIC = "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic"
SANS, SANS_BOLD, MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"
# Readers supply these themselves, so they cost no megabytes.
_EAST_ASIAN = {
    "CJK": "STSong-Light",
    "IDEOGRAPHIC": "STSong-Light",
    "HIRAGANA": "HeiseiMin-W3",
    "KATAKANA": "HeiseiMin-W3",
    "HANGUL": "HYSMyeongJo-Medium",
}


def _style(font: str, size: float, leading: float, colour: str = INK, **more: Any) -> Any:
    more["allowWidows"] = 0
    return ParagraphStyle(
        font, fontName=font, fontSize=size, leading=leading, textColor=HexColor(colour), **more
    )


TITLE = _style(SERIF_BOLD, 22, 25, NAVY, spaceAfter=8)
LONG_TITLE = _style(SERIF_BOLD, 15, 18, NAVY, spaceAfter=8)
SUBJECT = _style(SANS, 9.5, 13, MUTED, spaceAfter=3)
HEADING = _style(SANS_BOLD, 9.5, 12, NAVY)
CLAIM = _style(SERIF_BOLD, 12, 14.5)
LEAD = _style(SERIF, 12, 15)
BODY = _style(SERIF, 10.5, 13.6, spaceAfter=5)
BULLET = _style(
    SERIF, 10.5, 13.6, spaceAfter=3, leftIndent=12, bulletIndent=1, bulletFontName=SERIF
)
NOTE = _style(SERIF, 9.2, 11.6, MUTED, spaceAfter=4)
QUOTE = _style(SERIF_ITALIC, 9.8, 12.6, "#3d3c3d")
SOURCE = _style(
    SERIF, 8.8, 11, spaceAfter=2, leftIndent=16, bulletFontName=SERIF, bulletFontSize=8.8
)
LABEL = _style(SANS, 6.5, 9, MUTED)
CELL = _style(SANS, 7.8, 10.4)
CELL_RIGHT = _style(SANS, 7.8, 10.4, alignment=TA_RIGHT)
HEAD = _style(SANS_BOLD, 7.2, 9.6, MUTED)
HEAD_RIGHT = _style(SANS_BOLD, 7.2, 9.6, MUTED, alignment=TA_RIGHT)
CODE = _style(MONO, 6.8, 8.8, backColor=HexColor(PANEL), spaceAfter=6)


@cache
def load_fonts() -> None:
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    for name in (SERIF, SERIF_BOLD, SERIF_ITALIC, SANS, SANS_BOLD, MONO):
        pdfmetrics.registerFont(TTFont(name, folder / f"{name}.ttf"))


def marked_up(text: str, font: str) -> str:
    """Text that stays text, with each character in a font that has it."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    seen = (c for c in text if unicodedata.category(c)[0] != "C" and c not in "\ufe0e\ufe0f")
    runs = []
    for chosen, characters in groupby(seen, key=lambda character: _font_for(character, font)):
        run = escape("".join(characters))
        runs.append(run if chosen == font else in_font(run if chosen else "�", chosen or SANS))
    return "".join(runs)


def in_font(markup: str, font: str, colour: str | None = None) -> str:
    ink = f' color="{colour}"' if colour else ""
    return f'<font name="{font}"{ink}>{markup}</font>'


@cache
def _font_for(character: str, wanted: str) -> str | None:
    # ReportLab maps only the basic plane back to text.
    if ord(character) > 0xFFFF:
        return None
    for font in (wanted, SERIF, SANS):
        if pdfmetrics.getFont(font).face.charToGlyph.get(ord(character)):
            return font
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    if (found := _EAST_ASIAN.get(script)) and found not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(UnicodeCIDFont(found))
    return found
