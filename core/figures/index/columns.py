"""Columns that repeat a figure: in a second currency, or as it was before a restatement."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from statistics import median

from core.filings.document import Document, Fact
from core.text.numbers import any_of
from core.text.units import CURRENCY_NAMES, SIGN, kind_of

_CURRENCY = re.compile(
    rf"(?:\b[Ii]n )?(?:(?<![A-Za-z]){SIGN}(?![A-Za-z])|(?i:\b{any_of(CURRENCY_NAMES)}s?\b))"
    r"|(?i:\bconvenience translation(?: into)?)"
)
_RESTATED = re.compile(r"(?i)\b(?:as )?(?:restated|revised|recast|corrected|currently reported)\b")
_RESTATED_ROW = re.compile(r"(?i)(.+?)[\s,–—-]+as (?:restated|revised)")
_ADJUSTED = re.compile(r"(?i)\bas adjusted\b")
_FORMERLY = re.compile(
    r"(?i)\b(?:previously|originally) (?:reported|stated|filed|presented|issued)"
)
_BESIDE_RESTATED = re.compile(
    r"(?i)\b(?:reported|filed|original|adjustments?|restatements?|corrections?|revisions?"
    r"|reclassifications?|effects?|impacts?)\b"
)
_LEFT_OVER = re.compile(r"(?i)(?:\bsee )?\bnote \d\S*|\bunaudited\b|\band\b|[(),*–—-]")
# Amounts that were translated at one rate differ from it only by their rounding.
_ROUNDING = Decimal("0.03")


def own_facts(document: Document, facts: list[Fact], translated: bool) -> list[Fact]:
    """The company's figures, each once, under headings that say no more than what narrows them.

    They are in its own currency or, if `translated`, in the second one that it prints.
    """
    tables: dict[int | None, list[Fact]] = defaultdict(list)
    for fact in facts:
        if fact.passage is not None:
            tables[document.passages[fact.passage].table].append(fact)
    kept = tables.pop(None, [])
    home, second = currencies(document) or ("", "")
    for table in tables.values():
        is_doubled = {home, second} <= set(map(currency_in, table))
        once = [fact for fact in table if not is_doubled or currency_in(fact) != second]
        kept += _without_currency(list(_as_restated(table if translated else once)), home, second)
    kept = [fact for fact in kept if not (translated and currency_in(fact) == home)]
    return sorted(kept, key=lambda fact: fact.passage or 0)


def currency_in(fact: Fact) -> str | None:
    is_money = kind_of(fact.unit) in ("money", "per_share")
    return fact.unit.removesuffix("_per_share") if is_money else None


def currencies(document: Document) -> tuple[str, str] | None:
    """Its own currency and a second one, if it prints figures in both at one rate."""
    counts = Counter(filter(None, map(currency_in, document.facts)))
    if len(counts) < 2:
        return None
    # A translation is of the latest period alone, and as a rule into dollars.
    home, second = sorted(counts, key=lambda code: (-counts[code], code == "usd"))[:2]
    rows: dict[object, dict[str | None, Decimal]] = defaultdict(dict)
    for fact in document.facts:
        if fact.value and fact.passage is not None:
            rows[fact.passage, fact.label, fact.period][currency_in(fact)] = fact.value
    rates = [row[home] / row[second] for row in rows.values() if home in row and second in row]
    if len(rates) < 2:
        return None
    usual = median(rates)
    at_one_rate = sum(abs(rate / usual - 1) <= _ROUNDING for rate in rates) if usual else 0
    return (home, second) if 2 * at_one_rate > len(rates) else None


def _without_currency(table: list[Fact], *same_money: str) -> Iterable[Fact]:
    """Where columns are of different currencies, as of debt, each is a part of the whole."""
    found = set(map(currency_in, table)) - {None}
    if len(found) > 1 and not found <= set(same_money):
        return table
    return (_unheaded(fact, _CURRENCY) for fact in table)


def _as_restated(table: list[Fact]) -> Iterator[Fact]:
    """Without the figures that a restatement replaces, and its adjustments."""
    headings = {heading for fact in table for heading in (fact.column, fact.group)}
    is_restated = any(map(_RESTATED.search, headings))
    # Elsewhere, "as adjusted" is a figure outside GAAP.
    is_adjusted = any(map(_FORMERLY.search, headings)) or _is_only_the_past_adjusted(table)
    for fact in table:
        if label := _RESTATED_ROW.fullmatch(fact.label):
            yield replace(fact, label=label[1])
        elif _RESTATED.search(fact.column) or _RESTATED.fullmatch(fact.group.rstrip(":")):
            yield _unheaded(fact, _RESTATED)
        elif is_adjusted and _ADJUSTED.search(fact.column):
            yield _unheaded(fact, _ADJUSTED)
        elif not (
            ((is_restated or is_adjusted) and _is_superseded(fact))
            or (fact.column and _FORMERLY.search(fact.column))
        ):
            yield fact


def _is_only_the_past_adjusted(table: list[Fact]) -> bool:
    adjusted = {fact.period.end for fact in table if _ADJUSTED.search(fact.column)}
    others = {fact.period.end for fact in table if not _ADJUSTED.search(fact.column)}
    return bool(adjusted and others) and max(adjusted) < max(others) and not adjusted & others


def _is_superseded(fact: Fact) -> bool:
    return bool(_BESIDE_RESTATED.search(fact.column) or _FORMERLY.search(fact.group))


def _unheaded(fact: Fact, idle: re.Pattern[str]) -> Fact:
    group = "" if idle.fullmatch(fact.group.rstrip(":")) else fact.group
    if group == fact.group and not (fact.column and idle.search(fact.column)):
        return fact
    column = " ".join(_LEFT_OVER.sub(" ", idle.sub("", fact.column)).split())
    return replace(fact, column=column, group=group)
