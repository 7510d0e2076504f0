"""What a line measures, and of which part of the company, from its tags and its printed words."""

import re
from dataclasses import replace
from functools import lru_cache

from core.figures.index.lines import Line, Part
from core.figures.index.members import members_of
from core.figures.index.titles import Titled, could_be, lists_sales, measure_in, part_of
from core.filings.document import SectionKind
from core.vocabulary.measures import MEASURES, Measure, by_concept, split_measure
from core.vocabulary.names import NAMES, spaced, telling, words

BY_LABEL, BY_HEADING, BY_TOTAL, BY_CAPTION = 20, 21, 22, 23
"""Preferences, after those of the XBRL concepts."""
BY_PLACE = -1
"""A row's place in its statement comes before them all."""

# As a heading, each of these begins a section of a statement, and not a breakdown of itself.
_OF_SECTIONS = (
    "operating_cash_flow",
    "current_assets",
    "current_liabilities",
    "total_liabilities",
    "equity",
)
# Calling one of these "non-GAAP" does not make it the adjusted one.
_NEVER_GAAP = ("free_cash_flow", "ebitda")
_UNDERWRITING = ("loss_ratio", "expense_ratio", "combined_ratio")
_NOT_EPS = ("ffo_per_share", "affo_per_share", "net_investment_income_per_share")
_LABEL, _COLUMN, _GROUP = 0, 1, 2
_ADJUSTED_RESULTS = re.compile(
    r"(?i)(?:\S+ ){0,4}(?<!and )(?:non-gaap|adjusted)\S* "
    r"(?:\S+ ){0,4}(?:results|highlights|summary)"
)
_SEGMENT_PROFIT = re.compile(r"(?i)(?:segment|operating) (?:profit|income|earnings|result)|\bebit")
_NAMES_A_BASIS = re.compile(r"(?i)gaap|adjusted|as reported")


def classify(line: Line) -> None:
    """Set the line's measure, parts and printed names."""
    label = part_of(line.label, line.change)
    column = part_of(line.column, line.change, is_column=True)
    if column and line.kind == "per_share" and column.words == {"per", "share"}:
        column = None
    groups = (part_of(group, line.change, is_group=True) for group in line.groups)
    printed = (label, column, *(None if _is_overruled(each, line) else each for each in groups))
    if line.tagged:
        _read_tags(line, printed)
    else:
        _read_print(line, printed)
        line.printed = tuple(filter(None, printed))
    if line.key in _NEVER_GAAP:
        line.parts = tuple(part for part in line.parts if not _is_only_non_gaap(part, line))
        line.printed = tuple(part for part in line.printed if not _is_only_non_gaap(part, line))
    if line.measure and line.preference == BY_HEADING:
        line.printed = tuple(_needing_measure(part, line.measure, line) for part in line.printed)


def read_basis(table: list[Line]) -> None:
    """Under "Non-GAAP Results", profits and margins are adjusted, unless some row names a basis."""
    if not _ADJUSTED_RESULTS.fullmatch(table[0].caption) or any(
        line.tagged or _NAMES_A_BASIS.search(" ".join(line.titles)) for line in table
    ):
        return
    adjusted = Part(table[0].caption, (("adjusted",),))
    for line in table:
        is_of_income = line.measure and line.measure.statement == "income"
        if (is_of_income and line.key != "revenue") or (line.key or "").endswith("_margin"):
            line.parts, line.printed = (*line.parts, adjusted), (*line.printed, adjusted)


def read_segment_profit(table: list[Line]) -> None:
    """Rows tagged as gross profit are segment profit, if that is what the table calls them."""
    rows = [line for line in table if line.key == "gross_profit" and line.tagged]
    if not rows or rows[0].primary:
        return
    said = " ".join({title for line in rows for title in line.titles})
    if "gross" not in said.lower() and (
        _SEGMENT_PROFIT.search(said)
        or (_SEGMENT_PROFIT.search(rows[0].caption) and "gross" not in rows[0].caption.lower())
    ):
        for line in rows:
            line.measure, line.preference = MEASURES["operating_income"], BY_LABEL


def _is_overruled(group: Part | None, line: Line) -> bool:
    """Under a "Non-GAAP" heading, "Organic sales" and "GAAP margin" are just what they say."""
    if group is None or "adjusted" not in group.words:
        return False
    label = part_of(line.label, line.change)
    is_qualified = label is not None and label.is_qualifier
    return group.words == {"adjusted"} if is_qualified else line.label.startswith("GAAP ")


def as_part_of(line: Line, measure: Measure, preference: int) -> None:
    """Take a row with no measure of its own as a part of the one that its table is about."""
    is_other = lists_sales(line.label) or any("per" in part.words for part in line.printed)
    if could_be(measure, line) and not is_other:
        line.measure, line.preference, line.parts = measure, preference, line.printed


def _is_only_non_gaap(part: Part, line: Line) -> bool:
    """Of a heading. A row that calls itself "Non-GAAP EBITDA" does mean the adjusted figure."""
    is_heading = part.title in line.groups
    return is_heading and "adjusted" in part.words and "adj" not in part.title.lower()


def _read_tags(line: Line, printed: tuple[Part | None, ...]) -> None:
    concept, label = (line.first.concept or "").rpartition(":")[2], printed[_LABEL]
    measure, preference = by_concept().get(concept, (None, 0))
    label_names_one = measure is not None and measure_in(line.label, line) is None
    members = members_of(line.first.dimensions, printed, label_names_one)
    titles = {member.title for member in members}
    own = label if label and label.title not in titles else None
    if measure and could_be(measure, line):
        line.measure, line.preference, line.parts = measure, preference, members
    else:
        _read_print(line, printed)
        if members and line.measure:
            narrows = own is not None and any(part.title == own.title for part in line.parts)
            line.parts = (line.parts[0], *members) if narrows else members
    groups = (group for group in printed[_GROUP:] if group and group.title not in titles)
    line.printed = (_named_by(concept, own), *members, *groups)


@lru_cache(maxsize=8192)
def _named_by(concept: str, label: Part | None) -> Part:
    aliases = (*(label.aliases if label else ()), telling(words(spaced(concept))) or (concept,))
    return Part(label.title if label else spaced(concept), aliases)


def _read_print(line: Line, printed: tuple[Part | None, ...]) -> None:
    """The measure is in the label, else in the column, else in the nearest group that has one."""
    read = [measure_in(title, line, heading=at > _LABEL) for at, title in enumerate(line.titles)]
    parts = list(printed)
    if printed[_LABEL] and (joined := _with_group(line, read[_LABEL])):
        read[_LABEL], parts[_GROUP] = joined, None
    place, found = next(((at, each) for at, each in enumerate(read) if each), (0, None))
    if found is None:
        return
    measure = found.measure
    if place > _LABEL and printed[_LABEL] and measure.key in _OF_SECTIONS:
        return
    outer = next((each.measure for each in read[_COLUMN:] if each and not each.rest), None)
    if place == _LABEL and found.rest and measure.key == "revenue" and outer and outer.cost:
        # "Automotive sales" under "Cost of revenues" is a cost.
        measure = outer
    if line.tagged and not _could_be_tagged(measure, line, place == _LABEL and not found.rest):
        return
    narrowing: list[Part] = []
    for at, (part, each) in enumerate(zip(parts, read, strict=True)):
        names_it = each is not None and (at == place or each.measure is measure)
        if part and each and names_it and each.rest:
            required = at < _GROUP or not NAMES.never_dropped.isdisjoint(each.rest)
            narrowing.append(Part(part.title, (each.rest,), required))
        elif part and not names_it and (at < _GROUP or not (each or _is_layout(part, line))):
            narrowing.append(part)
        elif part and at == _GROUP and _is_the_rest(part, measure, line):
            narrowing.append(replace(part, required=True))
    line.measure, line.parts = measure, tuple(narrowing)
    line.preference = BY_LABEL if place == _LABEL else BY_HEADING


def _is_the_rest(group: Part, measure: Measure, line: Line) -> bool:
    """A profit under a bare "Other" is that of what is in no segment."""
    return bool(measure.loss) and group.title == "Other" and not line.primary


def _with_group(line: Line, alone: Titled | None) -> Titled | None:
    """ "Diluted" under "FFO per share" is one label, and so is "Expense" under "Ratios"."""
    if not line.groups:
        return None
    if line.kind == "percent" and "ratio" in words(line.groups[0]) and not line.change:
        ratio = measure_in(f"{line.label} ratio", line)
        return ratio if ratio and not ratio.rest and ratio.measure.key in _UNDERWRITING else None
    if line.kind not in ("per_share", "count"):
        return None
    joined = measure_in(f"{line.groups[0]} {line.label}", line)
    if alone and not alone.rest:
        return joined if joined and joined.measure.key in _NOT_EPS else None
    is_narrowed = joined and joined.rest and NAMES.qualifiers.isdisjoint(joined.rest)
    return None if is_narrowed else joined


def _could_be_tagged(measure: Measure, line: Line, is_whole_label: bool) -> bool:
    """A concept that is no known one may be a company's own name for a measure or for its part."""
    said = words(spaced(line.first.concept or ""))
    if line.table is None:
        found = split_measure(said)
        return found is not None and found.end == len(said) and NAMES.not_a_part.isdisjoint(said)
    is_other = bool(NAMES.not_a_part.intersection(said) - {"tax", "commission"})
    return is_whole_label or measure.key != "revenue" or not is_other


def _is_layout(group: Part, line: Line) -> bool:
    """Whether a row group only arranges a statement, as "Current assets" and "Less" do."""
    if line.section is SectionKind.CASH_FLOW:
        return True
    if group.aliases[0] == ("average",):
        return line.kind != "money"
    return set(group.aliases[0]) - {"average"} <= NAMES.layout


def _needing_measure(part: Part, measure: Measure, line: Line) -> Part:
    """Without its heading, a row called "Services" could be a revenue, a cost or a margin."""
    found = measure_in(part.title, line, heading=True)
    if found is None or found.measure is not measure:
        return part
    named = () if part.is_qualifier else (telling(words(measure.name)),)
    return Part(part.title, (*named, *part.aliases))
