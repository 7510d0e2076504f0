"""Collecting a document's lines, and choosing at the end which of them are its claims."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

from core.claims.measurable import looks_measurable
from core.theses.documents.found import Unplaced
from core.theses.thesis import Claim, Falsifier
from core.theses.validation import MAX_TEXT

_LONGEST_RATIONALE = 400
# An essay states far more than its thesis rests on. Lines with figures go first.
_MOST_IMPLIED = 15


class Rank(IntEnum):
    """How plainly a line was offered as a claim. Only the best rank in a document counts."""

    LISTED = 0
    IMPLIED = 1
    """In the prose of the thesis, a bull case or a list of things to watch."""
    LOOSE = 2
    """In prose under no heading."""


@dataclass(slots=True, eq=False)
class Entry:
    text: str
    is_trigger: bool = False
    rank: Rank = Rank.LISTED
    remark: str = ""
    falsifiers: list[str] = field(default_factory=list)
    stays: bool = False
    """True for a figure to watch, or in a one-line thesis: a claim even beside better ones."""
    is_section: bool = False
    """True for a pillar that is a heading."""
    source: Unplaced | None = None
    """What is left out if it is not chosen, where that is more than its text."""


def choose(entries: list[Entry | Unplaced]) -> tuple[tuple[Claim, ...], tuple[Unplaced, ...]]:
    """The claims and triggers, each once, and everything else in the document's order."""
    found = [one for one in entries if isinstance(one, Entry)]
    claims = [one for one in found if not one.is_trigger]
    chosen = _best(claims, {_key(one.text) for one in found if one.is_trigger})
    lines: dict[str, Claim] = {}
    unplaced = []
    for one in (*entries, *_released(claims, chosen)):
        if isinstance(one, Unplaced):
            unplaced.append(one)
        elif len(one.text) > MAX_TEXT or not (one.is_trigger or one in chosen):
            unplaced.append(one.source or Unplaced(text=f"{one.text} {one.remark}".strip()))
        else:
            unplaced += _add(one, lines)
    return tuple(lines.values()), tuple(dict.fromkeys(unplaced))


def _best(claims: list[Entry], triggers: set[str]) -> set[Entry]:
    best = min((one.rank for one in claims), default=Rank.LISTED)
    chosen = [one for one in claims if one.rank == best or one.stays]
    if best is not Rank.LISTED:
        chosen = sorted(chosen, key=lambda one: not looks_measurable(one.text))[:_MOST_IMPLIED]
    return {one for one in chosen if _key(one.text) not in triggers}


def _add(entry: Entry, lines: dict[str, Claim]) -> list[Unplaced]:
    """Add its line, or merge it with the same one. Returns its remark if that is not kept."""
    key, line = _key(entry.text), _line(entry)
    first = lines.setdefault(key, line)
    lines[key] = first.but(falsifiers=tuple(dict.fromkeys((*first.falsifiers, *line.falsifiers))))
    return [Unplaced(text=entry.remark)] if entry.remark not in ("", first.rationale) else []


def _released(claims: list[Entry], chosen: set[Entry]) -> list[Entry]:
    """Falsifiers that are the whole thesis's: of a line not chosen, or after the last pillar."""
    owners = [one for one in claims if one.falsifiers]
    sections = [one for one in claims if one.is_section]
    is_a_closing_list = len(sections) > 1 and len(owners) == 1 and owners[0] is sections[-1]
    released = []
    for owner in owners:
        if is_a_closing_list or owner not in chosen:
            released += [Entry(text, is_trigger=True) for text in owner.falsifiers]
            owner.falsifiers = []
    return released


def _line(entry: Entry) -> Claim:
    return Claim(
        id="",
        text=entry.text,
        rationale=entry.remark if 0 < len(entry.remark) <= _LONGEST_RATIONALE else None,
        falsifiers=tuple(Falsifier(text=text) for text in dict.fromkeys(entry.falsifiers)),
        is_trigger=entry.is_trigger,
    )


def _key(text: str) -> str:
    return re.sub(r"[\s.,]+", " ", text.casefold()).strip()
