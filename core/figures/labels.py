"""What a line measures, and of which part of the company, from its tags and its printed words."""

import re
from functools import lru_cache

from core.figures.lines import Line, Part
from core.figures.measures import MEASURES, Measure, by_concept, measure_printed, split_measure
from core.figures.words import NAMES, Words, spaced, split_asides, telling, words
from core.filings.document import Origin, SectionKind

BY_LABEL, BY_HEADING, BY_TOTAL, BY_CAPTION = 20, 21, 22, 23
"""Preferences, after those of the XBRL concepts."""

_WHOLE_COMPANY = re.compile(
    r"(?:OperatingSegments|ReportableSegments?|ReportableSubsegments|SegmentContinuingOperations"
    r"|ReportableGeographicalComponents|ConsolidatedEntities|CommonStock)Member$"
)
_BREAKDOWN = re.compile(r"(?i)segment|product|geograph|market|brand|channel")
_BROKEN_DOWN_BY = re.compile(
    r"(?i) by(?:$|(?: [\w/-]+){0,3}? (?:segment|market|region|geography|area|category|type|channel|source"
    r"|line|location|product|platform|offering|group|division|business|country|service)s?\b)"
)
_OF_BALANCES = re.compile(r"(?i)average|balance|period.end")
_NEVER_OF_A_PART = (
    "cash",
    "equity",
    "total_assets",
    "total_liabilities",
    "net_leverage",
    "payout_ratio",
    "shareholder_returns",
)
_OF_A_CHANGE = frozenset(
    words("percent change increase decrease growth decline gain chg yoy vs year over rate")
)
_OF_A_COLUMN = frozenset(
    words("amount actual dollars year quarter month ended versus prior ago fiscal fy usd yr")
)


def classify(line: Line) -> None:
    """Set the line's measure, parts and printed names."""
    fact = line.first
    label = _part(fact.label, line.change)
    groups = [_part(group, line.change, required=False) for group in line.groups]
    column = _part(line.column, line.change, column=True)
    members = _members(line, [label, column, *groups])
    concept = (fact.concept or "").rpartition(":")[2]
    measure, preference = by_concept().get(concept, (None, 0))
    if measure and _fits(measure, line):
        line.measure, line.preference, line.parts = measure, preference, members
    else:
        _read_print(line, label, groups, column)
        if members and line.measure:
            by_heading = line.preference == BY_HEADING and label is not None
            is_member = any(label and label.title == member.title for member in members)
            line.parts = (label, *members) if label and by_heading and not is_member else members
    if line.tagged:
        line.printed = _printed_and_tagged(line, label, groups, members)
    else:
        line.printed = tuple(filter(None, (label, column, *groups)))
    if line.measure and line.preference == BY_HEADING:
        # Without the heading's word, "Services" could be a revenue, a cost or a margin.
        line.printed = tuple(
            _measure_part(part, line.measure) if _names(part.title, line.measure, line) else part
            for part in line.printed
        )


def as_part_of(line: Line, measure: Measure, preference: int) -> None:
    """Take a row with no measure of its own as a part of the one that its table is about."""
    if _fits(measure, line):
        line.measure, line.preference, line.parts = measure, preference, line.printed


def _read_print(
    line: Line, label: Part | None, groups: list[Part | None], column: Part | None
) -> None:
    """The measure is in the label, else in the column, else in the nearest group that has one."""
    titles = [line.label, line.column, *line.groups]
    parts = [label, column, *groups]
    read = [_measure_in(title, line, heading=at > 0) for at, title in enumerate(titles)]
    if (
        line.kind in ("per_share", "count")
        and label
        and line.groups
        and not (read[0] and not read[0][1])
    ):
        # "Earnings per share:" over "Diluted".
        joined = _measure_in(f"{titles[2]} {line.label}", line)
        if joined and (not joined[1] or NAMES.qualifiers & set(joined[1])):
            read[0], parts[2] = joined, None
    place = next((place for place, found in enumerate(read) if found), None)
    if place is None or (found := read[place]) is None:
        return
    measure = found[0]
    outer = next((each[0] for each in read[1:] if each and not each[1]), None)
    if place == 0 and found[1] and measure.key == "revenue" and outer and outer.cost:
        # "Automotive sales" under "Cost of revenues" is a cost.
        measure = outer
    if line.tagged and not _could_be_tagged(measure, line, whole=place == 0 and not found[1]):
        return
    narrowing: list[Part] = []
    for at, (part, each) in enumerate(zip(parts, read, strict=True)):
        if part is None:
            continue
        if each and (at == place or each[0] is measure):
            if each[1]:
                must = at < 2 or bool(NAMES.never_dropped & set(each[1]))
                narrowing.append(Part(part.title, (each[1],), must))
        elif not (at > 1 and (each or _is_layout(part, line))):
            narrowing.append(part)
    line.measure, line.parts = measure, tuple(narrowing)
    line.preference = BY_LABEL if place == 0 else BY_HEADING


def _could_be_tagged(measure: Measure, line: Line, whole: bool) -> bool:
    """A concept that is no known one may still be a company's own name for a measure or its part."""
    said = words(spaced(line.first.concept or ""))
    if line.table is None:
        found = split_measure(said)
        return found is not None and found.end == len(said) and not NAMES.not_a_part & set(said)
    return (
        whole
        or measure.key != "revenue"
        or not NAMES.not_a_part - {"tax", "commission"} & set(said)
    )


def _is_layout(group: Part, line: Line) -> bool:
    """Whether a row group only arranges a statement, as "Current assets" and "Less" do."""
    if (
        line.kind == "money"
        and group.aliases[0] == ("average",)
        and line.section is not SectionKind.CASH_FLOW
    ):
        return False
    return (
        set(group.aliases[0]) - {"average"} <= NAMES.layout or line.section is SectionKind.CASH_FLOW
    )


def _measure_part(heading: Part, measure: Measure) -> Part:
    return Part(heading.title, (telling(words(measure.name)), *heading.aliases))


def _names(title: str, measure: Measure, line: Line) -> bool:
    found = _measure_in(title, line, heading=True)
    return found is not None and found[0] is measure


def _measure_in(title: str, line: Line, heading: bool = False) -> tuple[Measure, Words] | None:
    """The measure that a label or a heading names, and the words that are left."""
    if not title:
        return None
    moved = (
        ("percent",) if line.first.unit == "points" else ("money", "per_share", "count", "percent")
    )
    for kind in moved if line.change else (line.kind,):
        found = _measure_of_kind(title, kind, line.change, heading)
        if found and _fits(found[0], line):
            is_proceeds = found[1] and line.section is SectionKind.CASH_FLOW
            return None if is_proceeds else found
    return None


@lru_cache(maxsize=16384)
def _measure_of_kind(
    title: str, kind: str, change: bool, heading: bool
) -> tuple[Measure, Words] | None:
    if heading:
        title = _BROKEN_DOWN_BY.sub("", title)
    bare, asides = split_asides(title)
    whole = measure_printed(title, kind)
    if whole is None and not _narrows(asides):
        whole, title = measure_printed(bare, kind), bare
    if whole:
        return whole, ()
    said = tuple(word for word in words(title) if not (change and word in _OF_A_CHANGE))
    found = split_measure(said)
    if found is None or found.measure.key in ("earnings", "dividend", "margin", "cash_position"):
        return None
    if (found.measure.key in _NEVER_OF_A_PART or found.measure.adds_up) and telling(found.rest):
        return None
    measure, rest = found.measure, telling(found.rest)
    if kind == "money" and measure.key == "gross_margin":
        measure = MEASURES["gross_profit"]
    if (
        heading
        and set(rest) <= NAMES.layout | _OF_A_COLUMN | (NAMES.breakdown if len(rest) > 1 else set())
        and measure.statement == "income"
    ):
        rest = tuple(word for word in rest if word in NAMES.never_dropped)
    fits = change if measure.kind == "rate" else measure.kind == kind
    return (measure, rest) if fits and not NAMES.not_a_part & set(rest) else None


def _narrows(asides: list[str]) -> bool:
    """Whether what is in parentheses makes it another figure, as "(excluding fuel)" does."""
    return any(NAMES.qualifiers & set(words(aside)) for aside in asides)


def _fits(measure: Measure, line: Line) -> bool:
    if line.change:
        return True
    if (
        measure.key in ("loans", "deposits")
        and not line.tagged
        and _OF_BALANCES.search(" ".join((line.label, *line.groups)))
    ):
        # Banks print average and closing balances under the quarter's heading.
        return line.kind == "money" and line.section is not SectionKind.CASH_FLOW
    if measure.statement and line.first.origin is not Origin.PROSE:
        if line.is_balance != (measure.statement == "balance"):
            return False
    return measure.admits(line.kind)


@lru_cache(maxsize=16384)
def _part(title: str, change: bool, required: bool = True, column: bool = False) -> Part | None:
    empty = (_OF_A_CHANGE if change else frozenset()) | (_OF_A_COLUMN if column else frozenset())
    if change and column:
        title = re.sub(r"(?i)\blocal$", "local currency", title).replace(
            "Operations", "Operational"
        )
    bare, asides = split_asides(title)
    spellings = [title]
    if not _narrows(asides):
        spellings += [bare, *(aside for aside in asides if aside.strip('“”"').isupper())]
    aliases = [
        tuple(word for word in telling(words(spelling)) if word not in empty)
        for spelling in spellings
    ]
    if not aliases[0] or (column and all(word.isdigit() and len(word) != 3 for word in aliases[0])):
        return None
    required = required or aliases[0][0] == "average"
    if aliases[0][0] == "average" and set(aliases[0]) <= NAMES.layout | {"average"}:
        aliases.insert(0, ("average",))
    return Part(title, tuple(dict.fromkeys(filter(None, aliases))), required)


def _members(line: Line, printed: list[Part | None]) -> tuple[Part, ...]:
    """Each XBRL member, known also by the printed words that stand for it."""
    members: list[Part] = []
    for axis, member in line.first.dimensions.items():
        if not _WHOLE_COMPANY.search(member):
            title = NAMES.countries.get(member.removeprefix("country:")) or spaced(member)
            alias = _without_measure(title) or words(title) or (member,)
            members.append(Part(title, (alias,), required=not _BREAKDOWN.search(axis)))
    unclaimed = set(range(len(members)))
    strangers: list[Part] = []
    for part in filter(None, printed if members else ()):
        aliases = tuple(filter(None, (_drop_measure(alias) for alias in part.aliases)))
        if not aliases or set(aliases[0]) <= NAMES.layout:
            continue
        overlaps = {at: _overlap(aliases[0], members[at].aliases[0]) for at in unclaimed}
        best = max(overlaps, key=overlaps.__getitem__, default=None)
        if best is not None and overlaps[best]:
            unclaimed.remove(best)
            members[best] = _also(members[best], part.title, aliases)
        elif part is printed[0]:
            strangers.append(Part(part.title, aliases))
    concept = (line.first.concept or "").rpartition(":")[2]
    if len(unclaimed) == 1 and strangers and concept in by_concept():
        at = unclaimed.pop()
        if not _measure_in(strangers[0].title, line):
            members[at] = _also(members[at], strangers[0].title, strangers[0].aliases)
    return tuple(members)


def _also(member: Part, title: str, aliases: tuple[Words, ...]) -> Part:
    return Part(title, tuple(dict.fromkeys((*member.aliases, *aliases))), member.required)


def _overlap(printed: Words, member: Words) -> float:
    if "".join(printed) == "".join(member):
        return 1
    shared = len(set(printed) & set(member)) / len({*printed, *member})
    return shared if shared >= 0.4 else 0


def _without_measure(title: str) -> Words:
    return _drop_measure(telling(words(title)))


@lru_cache(maxsize=16384)
def _drop_measure(said: Words) -> Words:
    found = split_measure(said)
    is_statement_line = found is not None and found.measure.statement == "income"
    return telling(found.rest) if found and is_statement_line else said


def _printed_and_tagged(
    line: Line, label: Part | None, groups: list[Part | None], members: tuple[Part, ...]
) -> tuple[Part, ...]:
    concept = spaced(line.first.concept or "")
    aliases = [telling(words(concept))]
    is_member = label is not None and any(label.title == member.title for member in members)
    if label and not is_member:
        aliases = [*label.aliases, *aliases]
    titles = {member.title for member in members}
    others = [group for group in groups if group and group.title not in titles]
    title = label.title if label and not is_member else concept
    return (Part(title, tuple(filter(None, aliases)) or ((concept,),)), *members, *others)
