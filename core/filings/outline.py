"""Which section and which headings each passage falls under."""

import re

from core.filings.document import SectionKind as K
from core.filings.layout import Paragraph

_ITEM = re.compile(r"item\s*(\d{1,2}[A-D]?(?:\.\d\d)?)\b[\s.:—–-]*(.*)", re.I)
_PART = re.compile(r"part\s+(IV|I{1,3})\b", re.I)
_NOTE = re.compile(r"note\s+\d+\b", re.I)
_KINDS = [
    ("risk factors", K.RISK_FACTORS),
    ("discussion and analysis", K.MDA),
    ("legal proc", K.LEGAL),
    ("^business", K.BUSINESS),
    ("exhibits", K.EXHIBITS),
]
_STATEMENTS = [
    ("statements? of (operations|income|earnings)", K.INCOME_STATEMENT),
    ("balance sheets?", K.BALANCE_SHEET),
    ("statements? of cash flows", K.CASH_FLOW),
    ("statements? of .*equity", K.EQUITY),
    ("statements? of compre", K.OTHER),
]


class Outline:
    def __init__(self) -> None:
        self.section = ("Cover", K.COVER)
        self.heading = self.part = self.item = ""

    def enter(self, p: Paragraph) -> bool:
        t = p.text
        if len(t) > 160 or p.link or not (p.bold or p.italic or p.level or t.isupper()):
            return False
        self.heading = t
        if m := _PART.match(t):
            self.part = f"Part {m[1].upper()}, "
        elif m := _ITEM.match(t):
            self.item = f"{self.part}Item {m[1]}"
            self.section = (
                f"{self.item} · {m[2]}",
                next((k for r, k in _KINDS if re.search(r, m[2], re.I)), K.OTHER),
            )
        elif _NOTE.match(t):
            self.section = (f"{self.item} · {t}", K.NOTES)
        else:
            for r, k in _STATEMENTS:
                if re.match(r"(condensed )?consolidated " + r, t, re.I):
                    self.section = (f"{self.item} · {t}", k)
        return True
