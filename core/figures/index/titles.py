"""What a label or a heading says: the measure that it names, and the words that narrow it."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.figures.index.lines import Line, Part
from core.filings.document import SectionKind
from core.vocabulary.measures import MEASURES, Measure, measure_printed, split_measure
from core.vocabulary.names import NAMES, Words, split_asides, telling, words

_BROKEN_DOWN_BY = re.compile(
    r"(?i) by(?:$|(?: [\w/-]+){0,3}? (?:segment|market|region|geography|area|category|type|channel"
    r"|source|line|location|product|platform|offering|group|division|business|country|service)s?\b)"
)
_SALES_AND = re.compile(r"(?i)(?:^|\bfrom |\btotal )sales and (?!other)\w")
_OF_BALANCES = re.compile(r"(?i)average|balance|period.end")
_CHANGING = ("money", "per_share", "count", "percent")
# Analysts call a measure by two letters. In a filing, they are more often someone's name.
_SHORTHAND = 2
_ADJUSTED = re.compile(r"(?i)^(?:non-gaap|adjusted) ")
_OF_A_DATE = {"year", "period", "quarter", "end", "ending"}
# These are words that people use, for one of several things that a filing prints.
_NEVER_PRINTED = ("earnings", "dividend", "margin", "cash_position", "cash_flow")
# With more words around them, these are something else: "cash paid", "deferred tax assets".
_NEVER_OF_A_PART = (
    "cash",
    "equity",
    "total_assets",
    "total_liabilities",
    "net_leverage",
    "payout_ratio",
    "shareholder_returns",
)


class Titled(NamedTuple):
    measure: Measure
    rest: Words


def measure_in(title: str, line: Line, heading: bool = False) -> Titled | None:
    """The measure that one of a line's titles names, if the line's figures could be of it."""
    if not title:
        return None
    kinds: tuple[str, ...] = (line.kind,)
    if line.change:
        kinds = ("percent",) if line.first.unit == "points" else _CHANGING
    for kind in kinds:
        found = _measure_of_kind(title, kind, line.change, heading)
        if found and could_be(found.measure, line):
            # "Sales of investments" is no revenue.
            return None if found.rest and line.section is SectionKind.CASH_FLOW else found
    return None


def could_be(measure: Measure, line: Line) -> bool:
    if line.change:
        return True
    is_of_bank = measure.key in ("loans", "deposits") and not line.tagged
    if is_of_bank and _OF_BALANCES.search(" ".join((line.label, *line.groups))):
        # Banks print average and closing balances under the quarter's heading.
        return line.kind == "money" and line.section is not SectionKind.CASH_FLOW
    is_misplaced = measure.statement and line.is_balance != (measure.statement == "balance")
    return measure.admits(line.kind) and (line.is_prose or not is_misplaced)


@lru_cache(maxsize=16384)
def _measure_of_kind(title: str, kind: str, change: bool, heading: bool) -> Titled | None:
    title = _BROKEN_DOWN_BY.sub("", title) if heading else title
    bare, asides = split_asides(title)
    whole = measure_printed(title, kind)
    if whole is None and asides and not _narrows(asides):
        whole, title = measure_printed(bare, kind), bare
    if whole:
        return Titled(whole, ())
    if kind == "percent" and (margin := measure_printed(_ADJUSTED.sub("", title), kind)):
        return Titled(margin, ("adjusted",))
    said = tuple(word for word in words(title) if not (change and word in NAMES.of_a_change))
    found = split_measure(said)
    if found is None or found.measure.key in _NEVER_PRINTED:
        return None
    if len("".join(said[found.start : found.end])) <= _SHORTHAND and kind != "percent":
        return None
    measure, rest = found.measure, telling(found.rest)
    if measure.key == "revenue" and lists_sales(title):
        return None
    if set(rest) <= _OF_A_DATE:
        rest = ()
    if rest and (measure.key in _NEVER_OF_A_PART or measure.adds_up):
        return None
    if kind == "money" and measure.key == "gross_margin":
        measure = MEASURES["gross_profit"]
    if heading and measure.statement == "income" and _only_arranges(rest):
        rest = tuple(word for word in rest if word in NAMES.never_dropped)
    fits = change if measure.kind == "rate" else measure.kind == kind
    return Titled(measure, rest) if fits and NAMES.not_a_part.isdisjoint(rest) else None


def lists_sales(title: str) -> bool:
    """ "Sales and services" is nearly all revenue, and not the revenue of Services."""
    return bool(_SALES_AND.search(title))


def _only_arranges(said: Words) -> bool:
    """ "Geographic" does before "revenue", but "Product" alone names a part of it."""
    left = set(said) - NAMES.layout - NAMES.of_a_column
    return not left or (
        left <= NAMES.breakdown and left not in ({"product"}, {"service"}, {"business"}, {"market"})
    )


def _narrows(asides: list[str]) -> bool:
    """Whether what is in parentheses makes it another figure, as "(excluding fuel)" does."""
    return any(NAMES.qualifiers.intersection(words(aside)) for aside in asides)


_GLOSS = re.compile(r",? (?:particularly|principally|primarily|mainly) .*")


@lru_cache(maxsize=16384)
def part_of(
    title: str, change: bool, *, is_group: bool = False, is_column: bool = False
) -> Part | None:
    """The part of the company that a title names. None for such as "Total" or "% Change"."""
    if change and is_column:
        title = re.sub(r"(?i)\b(local|constant)$", r"\1 currency", title).replace(
            "Operations", "Operational"
        )
    bare, asides = split_asides(title)
    spellings = [title]
    if asides and not _narrows(asides):
        spellings += [bare, *(aside for aside in asides if aside.strip('“”"').isupper())]
    spellings += filter(None, [_GLOSS.sub("", title)])
    empty = (NAMES.of_a_change if change else frozenset()) | (
        NAMES.of_a_column if is_column else frozenset()
    )
    aliases = [
        tuple(word for word in telling(words(each)) if word not in empty) for each in spellings
    ]
    # A column may be a year, or the 787.
    if not aliases[0] or (
        is_column and all(word.isdigit() and len(word) != 3 for word in aliases[0])
    ):
        return None
    is_average = aliases[0][0] == "average"
    if is_average and set(aliases[0][1:]) <= NAMES.layout:
        aliases.insert(0, ("average",))
    return Part(
        title, tuple(dict.fromkeys(filter(None, aliases))), required=is_average or not is_group
    )
