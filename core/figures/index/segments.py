"""Which part of the company a figure belongs to, where its own row does not say.

A segment's table looks just like the company's. Its revenue tells them apart, and its heading
gives it a name.
"""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, lru_cache

from core.figures.index.lines import Line, Part
from core.filings.document import Document
from core.text.abbreviations import initials
from core.text.companies import LEGAL_WORDS
from core.vocabulary.names import NAMES, Words, split_asides, telling, words

_LONGEST_TITLE = 7
_NAME = r"[A-Z][\w&-]*(?: (?:and |& )?[A-Z][\w&-]*){0,4}"
_OPENS_WITH_A_PART = re.compile(
    rf"(?:(?:Net sales|Sales|Revenues?) (?:in|for|of|at|from) (?:the |our )?(?P<after>{_NAME})"
    rf"|(?!Net )(?P<before>{_NAME})(?:['’]s?)? (?:segment )?(?:net )?(?:sales|revenues?))"
    r"\b.{0,300}?\. (?!Total|Consolidated|Company|Overall|Worldwide)"
)


def company_words(document: Document) -> frozenset[str]:
    """The words by which a claim may name the company itself."""
    name = tuple(word for word in words(document.company or "") if word not in LEGAL_WORDS)
    letters = initials(name) if len(name) > 1 else ""
    nicknames = words(NAMES.nicknames.get(" ".join(name), ""))
    said = (*telling(name), "".join(name), letters, *words(document.ticker or ""), *nicknames)
    return frozenset(said) - {""}


def without_company(parts: tuple[Part, ...], company: frozenset[str]) -> tuple[Part, ...]:
    """The company's own name narrows nothing, and may be left off its brands."""
    if all(company.isdisjoint(part.words) for part in parts):
        return parts
    kept = []
    for part in parts:
        bare = tuple(
            word for word in part.aliases[0] if word not in company and word not in LEGAL_WORDS
        )
        if bare or (len(part.aliases[0]) == 1 and part.words <= NAMES.generic):
            kept.append(
                replace(part, aliases=tuple(dict.fromkeys(filter(None, (*part.aliases, bare)))))
            )
    return tuple(kept)


def of_the_whole(lines: list[Line]) -> list[Line]:
    """The comparable sales of a part that has all of the revenue, once more as the company's."""
    revenues = [line for line in lines if line.key == "revenue" and line.is_amount]
    face = [line for line in revenues if line.primary and not line.parts]
    names = {
        line.parts[0].aliases[0]
        for line in revenues
        if len(line.parts) == 1 and not line.parts[0].is_qualifier
        if any(line.agrees(whole) for whole in face)
    }
    return [
        replace(line, parts=())
        for line in lines
        if line.key == "comparable_sales" and len(line.parts) == 1
        if line.parts[0].aliases[0] in names
    ]


def link_revenues(lines: list[Line], revenues: list[Line]) -> None:
    amounts = sorted((line for line in revenues if not line.change), key=lambda line: line.standing)
    scopes = {_scope(line): line for line in reversed(amounts)}
    columns: dict[object, list[Line]] = defaultdict(list)
    for line in amounts:
        columns[line.table, line.column].append(line)
    for line in lines:
        line.revenue = scopes.get(_scope(line)) if line.measure else None
        if line.revenue or line.tagged or line.table is None or is_narrowed_by_label(line):
            continue
        # A column with one revenue is all about that part of the company. "Streaming revenue"
        # places the count of members beside it, but a gross profit there may be the company's.
        beside = columns.get((line.table, "" if line.change else line.column), [])
        found = [each for each in beside if not is_narrowed_by_label(each)]
        found = found or ([] if line.measure else beside)
        if found and all(each.agrees(found[0]) for each in found):
            line.revenue = found[0]


def place_in_segments(lines: list[Line], revenues: list[Line]) -> None:
    """Untagged figures under a heading that names a segment are that segment's."""
    amounts = [line for line in revenues if not line.change]
    segments = _segments(amounts)
    wholes = [line for line in amounts if not line.parts]
    largest = sorted(wholes, key=lambda line: line.size)[-1:]
    face = [line for line in wholes if line.primary] or largest

    @cache
    def segment_in(heading: str, caption: str) -> Part | None:
        titles = (caption, *reversed(heading.split(" › ")[-2:]))
        return next(
            (segments[name] for title in titles for name in _names(title) if name in segments), None
        )

    for line in lines:
        if line.tagged or line.primary:
            continue
        line.within = segment_in(line.heading, line.caption)
        revenue = None if line.within else line.revenue
        if revenue and not revenue.parts and all(revenue.agrees(each) is False for each in face):
            line.within = _titled(line.caption) or _titled(line.heading.rpartition(" › ")[2])


def place_by_opening(lines: list[Line], revenues: list[Line], document: Document) -> None:
    """After "Sales in Tools were $6 billion.", the paragraph's next figures are still of Tools."""
    segments = _segments([line for line in revenues if not line.change])
    for line in lines:
        is_unplaced = line.is_prose and line.measure and not (line.tagged or line.within)
        if is_unplaced and line.first.offset:
            opening = _OPENS_WITH_A_PART.match(
                document.text, document.passages[line.passage].start, line.first.offset
            )
            if opening and all(part.is_qualifier for part in line.parts):
                line.within = segments.get(telling(words(opening["after"] or opening["before"])))


def _segments(revenues: list[Line]) -> dict[Words, Part]:
    return {
        alias: replace(part, required=False)
        for line in revenues
        if line.table is not None and (line.tagged or len(line.parts) == 1)
        for part in line.parts
        for alias in part.aliases
        if NAMES.never_dropped.isdisjoint(alias)
    }


def is_narrowed_by_label(line: Line) -> bool:
    return any(part.title == line.label for part in line.parts)


@lru_cache(maxsize=4096)
def _names(title: str) -> tuple[Words, ...]:
    """Its words, and those left without the likes of "Selected financial data"."""
    if title.count(" ") > 2 * _LONGEST_TITLE:
        return ()
    said = telling(words(re.sub(r"(?i)^table \d+\W*", "", split_asides(title)[0])))
    return said, tuple(word for word in said if word not in NAMES.layout)


def _titled(title: str) -> Part | None:
    names = _names(title)
    if not names or not names[1] or len(names[0]) > _LONGEST_TITLE or title.endswith((".", ":")):
        return None
    return Part(title, tuple(dict.fromkeys(names)), required=False)


def _scope(line: Line) -> object:
    names = frozenset(part.aliases[0] for part in line.parts)
    if line.tagged:
        members = frozenset(line.first.dimensions.values())
        return members - {"us-gaap:OperatingSegmentsMember"}, names
    return (line.table if line.table is not None else -1 - line.passage), names
