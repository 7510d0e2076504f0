"""The headings of a table's columns, as they are cited and as they carry over a page."""

import re
from itertools import groupby

from core.filings.tables.lines import Entry, Line
from core.filings.words.scales import without_scale

_UNAUDITED = re.compile(r" ?\(unaudited\) ?", re.I)


def describe_columns(entries: list[Entry]) -> str:
    """The headings over a row, each said once: "Three Months Ended: 2025 | 2024; Six Months…"."""
    stacks = [
        [name for head in entry.heads if (name := _UNAUDITED.sub("", without_scale(head)))]
        for entry in entries
    ]
    parts = []
    for upper, group in groupby([stack for stack in stacks if stack], key=lambda stack: stack[:-1]):
        lower = " | ".join(stack[-1] for stack in group)
        parts.append(f"{' '.join(upper).rstrip(',')}: {lower}" if upper else lower)
    return "; ".join(parts)


def carry_headings(earlier: list[Line], lines: list[Line]) -> bool:
    """Give the rest of a table, broken by the end of a page, the headings of its beginning."""
    rows = [line for line in lines if line.entries]
    model = max(reversed(earlier), key=lambda line: len(line.entries))
    if any(entry.heads for line in rows for entry in line.entries):
        return False
    full = [line for line in rows if len(line.entries) == len(model.entries)]
    headings = {entry.heads for line in earlier for entry in line.entries}
    if len(full) <= len(rows) / 2 or len(headings) != len(model.entries):
        return False
    for line in full:
        line.corner = model.corner
        for entry, above in zip(line.entries, model.entries, strict=True):
            entry.heads, entry.column = above.heads, above.column
    return True
