"""Where the sentences of a filing begin and end."""

import re

_BREAK = re.compile(r"[.?!][”’\")\]]*(?P<gap>\s+)(?=[“‘\"(\[$•]?[A-Z0-9•]|[a-z][A-Z]|<[/|a-z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Corp|Co|Ltd|Nos?|Mr|Mrs|Ms|Dr|Jr|Sr|St|vs?|al|approx|Sec|Art|Cal|Del|Dept"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|[\s.(][A-Z]|\b[a-z]\.[a-z]|^\w{1,2})$"
)
# After "in the U.S." these words can only open a new sentence.
_OPENER = re.compile(r"(?:The|We|Our|In|This|These|As|On|If|It|For|During|However)\b")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence of one paragraph, without the space between them."""
    spans = []
    start = len(text) - len(text.lstrip())
    for found in _BREAK.finditer(text):
        before = text[max(start, found.start() - 8) : found.start()]
        if _ABBREVIATION.search(before) and not _OPENER.match(text, found.end()):
            continue
        spans.append((start, found.start("gap")))
        start = found.end()
    end = len(text.rstrip())
    return [*spans, (start, end)] if start < end else spans


def sentences(text: str) -> list[str]:
    """The sentences of any text. A line break always ends one."""
    return [line[start:end] for line in text.split("\n") for start, end in sentence_spans(line)]
