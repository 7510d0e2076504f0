"""Plain text."""

import re

from core.filings.layout import Block, Paragraph
from core.filings.text import squash


def read_lines(source: str, page: int = 1) -> list[Block]:
    return [Paragraph(t, page) for p in re.split(r"\n\s*\n", source) if (t := squash(p))]
