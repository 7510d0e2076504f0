"""Where sentences begin and end, in a filing or in what a person types."""

import re

from core.text.companies import SHORTENED_FORMS
from core.text.months import MONTH_NAMES, MONTHS
from core.text.numbers import any_of

SHORTENED = frozenset({
    "adj", "approx", "avg", "ex", "excl", "incl", "int", "intl", "max", "min", "op", "ops", "rev",
    "seq", "vs",
})  # fmt: skip
"""Ordinary words cut short. The full stop after one ends no sentence, and can be dropped."""

# Some of these are words too ("art", "no"), so before a capital they need one of their own.
_IN_NAMES = {
    *SHORTENED_FORMS, *MONTHS.keys() - MONTH_NAMES, "no", "nos", "mr", "mrs", "ms", "dr", "jr",
    "sr", "st", "sec", "art", "cal", "del", "dept",
}  # fmt: skip
_STOP = re.compile(r"[.?!][”’\")\]]*(?P<gap>\s+)(?=\S)")
_CAPITAL = re.compile(r"[“‘\"(\[$•]?[A-Z0-9•]|[a-z][A-Z]|<[/|a-z]")
_ABBREVIATION = re.compile(
    rf"(?:\b{any_of({'v', 'al', 'ADJ', 'VS', *SHORTENED, *map(str.title, SHORTENED | _IN_NAMES)})}"
    r"|[\s.(][A-Zc]|\b[a-z]\.[a-z]|^\w{1,2})$"
)
_ABBREVIATION_IN_ANY_CASE = re.compile(rf"(?i)\b{any_of({'etc', *SHORTENED, *_IN_NAMES})}$")
# After "in the U.S." these words can only open a new sentence.
_OPENER = re.compile(r"(?:The|We|Our|In|This|These|As|On|If|It|For|During|However)\b")


def sentence_spans(text: str, *, typed: bool = False) -> list[tuple[int, int]]:
    """The start and end of each sentence of one paragraph, without the space between them.

    In `typed` text a sentence may begin in lower case.
    """
    spans = []
    start = len(text) - len(text.lstrip())
    for stop in _STOP.finditer(text):
        if _ends_a_sentence(stop, text[max(start, stop.start() - 8) : stop.start()], typed):
            spans.append((start, stop.start("gap")))
            start = stop.end()
    end = len(text.rstrip())
    return [*spans, (start, end)] if start < end else spans


def sentences(text: str, *, typed: bool = False) -> list[str]:
    """The sentences of any text. A line break always ends one."""
    return [
        line[start:end]
        for line in text.split("\n")
        for start, end in sentence_spans(line, typed=typed)
    ]


def _ends_a_sentence(stop: re.Match[str], before: str, typed: bool) -> bool:
    if _CAPITAL.match(stop.string, stop.end()):
        return not _ABBREVIATION.search(before) or bool(_OPENER.match(stop.string, stop.end()))
    return typed and not (_ABBREVIATION.search(before) or _ABBREVIATION_IN_ANY_CASE.search(before))
