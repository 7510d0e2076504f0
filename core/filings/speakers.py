"""Who is speaking, in the transcript of a call."""

import re
from collections import Counter

from core.filings.layout import Block, Paragraph

_NAME = r"[A-Z][\w.'’-]{0,24}(?: (?:[A-Z][\w.'’-]{0,24}|\d\d?|de|van|von|del|la)){0,4}"
_ROLE = r"(?:(?: ?(?:--|[–—]) ?| - |, )[A-Z][^:]{1,110}?| \([^():]{2,80}\))"
_TIME = r"(?: ?[\[(]\d\d?:\d\d(?::\d\d)?[\])])?"
_BEFORE_WORDS = re.compile(rf"(?P<speaker>(?P<name>{_NAME}){_ROLE}?){_TIME}: \S")
_ON_ITS_OWN = re.compile(rf"(?P<speaker>(?P<name>{_NAME}){_ROLE}?){_TIME}(?::| \[\d+\])?$")
_OF_A_CALL = re.compile(
    r"(?i)\b(?:conference|earnings|today.s) call|transcript|\boperator\b|your question"
)
_OPENS_A_CALL = re.compile(
    r"(?i)\blisten.only mode|\bthank you for standing by|\bthis is the conference operator"
    r"|\bwelcome (?:\w+ )?to [^\n]{0,120}?\b(?:earnings|results|conference|financial) call"
)
_SPOKEN = re.compile(r"\b(?:I|I['’]\w+|[Tt]hanks?|you)\b")
_FEWEST_TURNS = 3
_GREETING = 600


def opens_a_call(text: str) -> bool:
    """Whether a text begins as a call does. It may name no speakers, as a machine's transcript."""
    return bool(_OPENS_A_CALL.search(text, 0, _GREETING))


def mark_speakers(blocks: list[Block]) -> None:
    """Set each paragraph's speaker, if the blocks are a transcript."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    opening = " ".join(paragraph.text[:600] for paragraph in paragraphs[:60])
    if len(paragraphs) < 0.9 * len(blocks) or not _OF_A_CALL.search(opening):
        return
    for pattern in (_BEFORE_WORDS, _ON_ITS_OWN):
        turns = _turns(paragraphs, pattern)
        names = Counter(match["name"] for match in turns.values())
        spoken = sum(
            any(_SPOKEN.search(p.text) for p in paragraphs[index : index + 2]) for index in turns
        )
        if len(turns) >= _FEWEST_TURNS and len(names) > 1 and spoken >= len(turns) / 2:
            speaker = ""
            for index, paragraph in enumerate(paragraphs):
                speaker = turns[index]["speaker"] if index in turns else speaker
                if pattern is _BEFORE_WORDS or index not in turns:
                    paragraph.speaker = speaker
                else:
                    paragraph.furniture = True
            return


def _turns(paragraphs: list[Paragraph], pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    turns = {}
    for index, paragraph in enumerate(paragraphs[: None if pattern is _BEFORE_WORDS else -1]):
        match = pattern.match(paragraph.text[:200])
        if not match:
            continue
        if pattern is _BEFORE_WORDS:
            turns[index] = match
        elif paragraph.text[-1] not in ".?!" or match["speaker"] != match["name"]:
            is_name = " " in match["name"] or match["name"].lower() == "operator"
            if is_name and len(paragraph.text) < 160 and paragraphs[index + 1].text[-1] in ".?!]":
                turns[index] = match
    return turns
