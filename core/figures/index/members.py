"""XBRL members as parts of the company, known also by the words that are printed for them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from core.figures.index.lines import Line, Part
from core.figures.index.titles import lists_sales
from core.vocabulary.measures import split_measure
from core.vocabulary.names import NAMES, Words, spaced, telling, words

_WHOLE_COMPANY = re.compile(
    r"(?:OperatingSegments|ReportableSegments?|ReportableSubsegments|SegmentContinuingOperations"
    r"|ReportableGeographicalComponents|ConsolidatedEntities|CommonStock|Standardized\w*"
    r"|:(?:Scenario)?(?:As)?(?:Restated|Revised))Member$"
)
_BREAKDOWN = re.compile(r"(?i)segment|product|geograph|market|brand|channel")
_LEAST_OVERLAP = 0.4


def members_of(
    dimensions: Mapping[str, str], printed: tuple[Part | None, ...], label_names_one: bool
) -> tuple[Part, ...]:
    """A fact's members as parts, named also by what is `printed`, which starts with the label."""
    members = tuple(filter(None, (_member(axis, name) for axis, name in dimensions.items())))
    return _matched(members, printed, label_names_one) if members else ()


def mend_swapped_members(table: list[Line]) -> None:
    """A row printed "Saws" and tagged "Drills" is Saws, if another row is printed "Drills"."""
    named = [
        (line, part)
        for line in table
        for part in line.parts
        if line.first.dimensions and part.title == line.label
    ]
    printed = {part.aliases[-1] for _, part in named}
    for line, part in named:
        member, *labels = part.aliases
        if labels and member in printed and set(member).isdisjoint(labels[0]):
            mended = replace(part, aliases=tuple(labels))
            line.parts = tuple(mended if each is part else each for each in line.parts)
            line.printed = tuple(mended if each == part else each for each in line.printed)


@lru_cache(maxsize=8192)
def _member(axis: str, member: str) -> Part | None:
    if _WHOLE_COMPANY.search(member):
        return None
    title = NAMES.countries.get(member.removeprefix("country:")) or spaced(member)
    said = telling(words(title))
    if lists_sales(title):
        return Part(title, (("".join(said),),))
    alias = _without_measure(said) or words(title) or (member,)
    return Part(title, (alias,), required=not _BREAKDOWN.search(axis))


@lru_cache(maxsize=8192)
def _matched(
    members: tuple[Part, ...], printed: tuple[Part | None, ...], label_names_one: bool
) -> tuple[Part, ...]:
    found = list(members)
    unclaimed = set(range(len(members)))
    stranger: Part | None = None
    for place, part in enumerate(printed):
        aliases = tuple(filter(None, map(_without_measure, part.aliases))) if part else ()
        if not (part and aliases) or lists_sales(part.title) or set(aliases[0]) <= NAMES.layout:
            continue
        overlaps = {at: _overlap(aliases[0], members[at].aliases[0]) for at in unclaimed}
        best = max(overlaps, key=overlaps.__getitem__, default=None)
        if best is not None and overlaps[best] >= _LEAST_OVERLAP:
            unclaimed.remove(best)
            found[best] = _also(members[best], Part(part.title, aliases))
        elif place == 0:
            stranger = Part(part.title, aliases)
    if stranger and label_names_one and len(unclaimed) == 1:
        at = unclaimed.pop()
        found[at] = _also(members[at], stranger)
    return tuple(found)


def _also(member: Part, printed: Part) -> Part:
    return Part(
        printed.title, tuple(dict.fromkeys(member.aliases + printed.aliases)), member.required
    )


def _overlap(printed: Words, member: Words) -> float:
    if "".join(printed) == "".join(member):
        return 1
    return len(set(printed) & set(member)) / len({*printed, *member})


@lru_cache(maxsize=16384)
def _without_measure(said: Words) -> Words:
    found = split_measure(said)
    return telling(found.rest) if found and found.measure.statement == "income" else said
