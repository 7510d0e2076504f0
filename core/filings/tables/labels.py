"""A row's label and groups, parted from any period that they name."""

import re
from functools import lru_cache

from core.filings.tables.lines import Line
from core.filings.words.scales import without_scale
from core.filings.words.when import NEVER, Day, When, read_when
from core.text.months import MONTH

_NOT_A_PERIOD = re.compile(
    r"(?i)\bdue\b|matur|expir|\bnotes?\b|\bbonds?\b|debentures|\bplans?\b|program|\bterm loan|"
    r"facility|\bact\b|series|%|through|thereafter|\bprior\b|acquisition|issued|excluding"
)
_BALANCE = re.compile(
    r"(?i)balance|outstanding|vested|exercisable|\b(?:at|as of|on)$|beginning|ending|reserve|accru"
)
# "October 1 – 31" has a second date, though it is not written out.
_PART_OF_A_PERIOD = re.compile(
    rf"(?:{MONTH} ?\d\d?|\d\d?/\S+?)(?:, \d{{4}})?,? ?(?:[-–—]|through|to\b)", re.I
)
_NO_GROUP = re.compile(r"(?i)period|description|category|name|.{90,}|.{30,}\.")
_LONGEST = 160


@lru_cache(maxsize=8192)
def read_label(label: str) -> tuple[str, When]:
    """What to call the row, and its own period. "Notes due 2030" has none."""
    when = read_when(label) if len(label) <= _LONGEST else NEVER
    if not when.says_anything:
        return label, NEVER
    if when.days and (_PART_OF_A_PERIOD.match(label) or (when.has_length and "hrough" in label)):
        return label, when._replace(days=(*when.days, Day(0, 0, 0)))
    if len(when.rest) < 3:
        return label, when
    if _NOT_A_PERIOD.search(when.rest) and not when.rest.lower().startswith("balance"):
        return label, NEVER
    if when.is_dated and when.has_length:
        return when.rest, when
    if when.days and (when.instant or _BALANCE.search(when.rest)):
        return label, when
    if when.days and not when.has_year and label[-1].isdigit():
        return label, when
    if when.is_dated and re.search(r"(?:19|20)\d\d$", label) and when.rest.count(" ") < 5:
        return (label if when.days else when.rest), when
    return label, NEVER


def row_names(line: Line) -> tuple[str, str]:
    """The label and the group that a row's facts go by."""
    return without_scale(read_label(line.label)[0]) or "Total", _group(line.corner, line.groups)


@lru_cache(maxsize=1024)
def _group(corner: str, groups: tuple[str, ...]) -> str:
    title = read_when(without_scale(corner)).rest
    names = [] if _NO_GROUP.fullmatch(title) else [title]
    for group in groups:
        when = read_label(group)[1]
        names.append(without_scale(group if when is NEVER else when.rest))
    return " › ".join(dict.fromkeys(name for name in names if len(name) > 1))
