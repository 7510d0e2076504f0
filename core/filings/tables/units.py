"""The unit of each figure in a table, and the power of ten that it is printed in."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from core.filings.body import PrintedTable
from core.filings.document import STATEMENTS
from core.filings.tables.columns import Column, Key
from core.filings.tables.lines import Entry, Line
from core.filings.words.amounts import Amount, scaled
from core.filings.words.measures import Measure, measures, timing
from core.filings.words.scales import Scale, read_currency, read_scale, without_scale
from core.text.units import CURRENCY_SIGNS, DOLLARS

_ALL_PERCENT = re.compile(r"(?i)as an? (?:%|percent)|\(%\)|in percent|percentages? of|^percent")
_POINTS = re.compile(
    r"(?i)\b(?:basis p(?:oin)?ts?|bps?|p?pts?|points?)\b(?![ -](?:in time|of sale))"
)
_RATE = re.compile(r"(?i)\b(?:margin|rate|yield|ratio)(?: \(.*\))?$|^return on")
_MULTIPLE = re.compile(r"(?i)\bdebt(?: ?/ ?|[ -]to[ -])(?:\w+ ){0,3}ebitda|\bebitda ?/ ?interest")
_OF_SHARES = re.compile(r"(?i)\b(?:shares|share units|options|awards|rsus)\b")
_OF_MONEY = re.compile(r"(?i)amount|value")
_SHARE_COUNT = re.compile(r"(?i)basic|diluted|basic and diluted")
# "Vehicle sales (vehicles in thousands)" are no revenue.
_IN_THINGS = re.compile(r"(?i)\((?!dollar|amount|figure|euro|number|share|unit)[a-z]+s in \w+s\)")
# "(MBOED)" carries its own scale, whatever the table's is.
_OWN_UNIT = re.compile(r"\([KMB][A-Za-z]*[A-Z][A-Za-z]*(?:/\w+| per day)?\)")
_EXCEPTS_COUNTS = re.compile(r"unit|operating|statistic|noted|otherwise|other data|count")
# More than any company has, even in yen or won: the scale line was not meant for this figure.
_MOST_SHARES = 30_000_000_000
_MOST_COUNTED = 60_000_000_000
_MOST_MONEY = 10**15
_STATISTICS = re.compile(r"(?i)(?:key )?operating (?:metrics|statistics)")
# A statistic this large is printed one by one, though its table's money is in millions.
_PLAINLY_WHOLE = 100_000
_NOTHING: frozenset[Measure] = frozenset()


class _Words(NamedTuple):
    """What is said of one figure."""

    own: frozenset[Measure]
    group: frozenset[Measure]
    above: frozenset[Measure]
    signed: bool
    """Whether it, or a like figure in its row, has a currency sign."""
    scale: Scale | None


class _Mark(NamedTuple):
    """The last figure in a column to have had a sign: only the first of a run is given one."""

    amount: Amount
    groups: tuple[str, ...]
    from_the_top: bool
    """True if the column has held only percentages so far."""


class TableUnits:
    """Takes the figures in the order that they are printed."""

    def __init__(
        self, table: PrintedTable, columns: dict[Key, Column], scale: Scale | None, dollar: str
    ) -> None:
        self._table, self._columns, self._scale, self._dollar = table, columns, scale, dollar
        plain = [amount for amount in table.amounts if not amount.unit and not amount.dash]
        money = [amount for amount in plain if amount.sign and amount.decimals < 2]
        places = Counter(amount.decimals for amount in money or plain)
        self._decimals = places.most_common(1)[0][0] if places else 0
        about = " ".join([*dict.fromkeys(line.corner for line in table.rows), *table.lead[:1]])
        self._about = measures(about)
        if _IN_THINGS.search(about) and not table.has_money:
            self._about = frozenset({Measure.VOLUME})
        self._all_percent = not table.has_money and bool(_ALL_PERCENT.search(about.strip()))
        self._signed = {(c.stack, c.words) for c in columns.values() if c.has_signs}
        self._signed_stacks = {stack for stack, _ in self._signed}
        of_money = sum(Measure.MONEY in measures(line.label) for line in table.rows)
        self._is_mostly_money = of_money >= len(table.rows) / 2
        self._after_others: dict[Key, bool] = {}
        self._marks: dict[Key, _Mark | None] = {}

    def pass_over(self, line: Line, entry: Entry, amount: Amount) -> None:
        """Take in a figure that has been read, or that needs no reading."""
        last = self._marks.get(entry.column)
        if amount.unit or amount.sign:
            at_top = last.from_the_top if last else entry.column not in self._marks
            self._marks[entry.column] = _Mark(amount, line.groups, at_top and bool(amount.unit))
        elif not last and not amount.dash:
            self._marks[entry.column] = None

    def of(self, line: Line, entry: Entry, amount: Amount) -> tuple[str, int] | None:
        column = self._columns[entry.column]
        if amount.unit:
            return amount.unit, 0
        lowest = measures(without_scale(entry.heads[-1])) if entry.heads else _NOTHING
        group = next(filter(None, map(measures, reversed(line.groups))), _NOTHING)
        nearest_first = (line.label, *line.groups[::-1], *entry.heads[::-1], line.corner)
        scale = next(filter(None, map(read_scale, nearest_first)), self._scale)
        signed = any(
            other.amount and other.amount.sign and self._columns[other.column].words == column.words
            for other in line.entries
        )
        words = _Words(measures(line.label), group, measures(column.words) | lowest, signed, scale)
        if amount.scale is None and not amount.sign:
            if not column.has_signs and (points := _POINTS.search(column.words)):
                return "points", -2 if points[0][0] in "bB" else 0
            if self._is_percent(line, entry, amount, words):
                return "percent", 0
        measure = (
            self._of_shares(line, amount, column, words)
            or self._not_money(line, amount, column, words)
            or self._by_default(line, entry, amount, words)
        )
        if measure is not Measure.UNCLEAR:
            self._after_others[entry.column] = measure is not Measure.MONEY
        return self._unit(line, entry, amount, measure, scale)

    def _unit(
        self, line: Line, entry: Entry, amount: Amount, measure: Measure, scale: Scale | None
    ) -> tuple[str, int] | None:
        power: int | None
        match measure:
            case Measure.MONEY:
                unit, power = self._currency(entry, amount, scale), self._money_power(amount, scale)
            case Measure.PRICE | Measure.PER_SHARE if (amount.scale or 0) <= 0:
                unit = self._currency(entry, amount, scale)
                unit += "_per_share" if measure is Measure.PER_SHARE else ""
                in_cents = any(
                    "cents)" in text for text in (line.label, *line.groups, *entry.heads)
                )
                power = amount.scale or (-2 if in_cents and not amount.sign else 0)
            case Measure.SHARES:
                unit, power = "shares", amount.scale or _share_power(amount.number, scale)
            case Measure.RATIO:
                unit, power = "ratio", 0
            case Measure.VOLUME | Measure.HEADCOUNT:
                unit = "count"
                power = amount.scale or self._count_power(line, amount, measure, scale)
            case _:
                return None
        return None if power is None else (unit, power)

    def _currency(self, entry: Entry, amount: Amount, scale: Scale | None) -> str:
        nearest = CURRENCY_SIGNS.get(amount.sign) or read_currency(" ".join(entry.heads[-1:]))
        wider = (scale and scale.currency) or read_currency(" ".join(entry.heads)) or self._dollar
        is_dollars = "$" in (amount.sign, *entry.heads[-1:]) and wider not in DOLLARS
        return nearest or ("usd" if is_dollars else wider)

    def _is_percent(self, line: Line, entry: Entry, amount: Amount, words: _Words) -> bool:
        """Whether a figure with no sign is a percentage."""
        if abs(amount.number) >= 1000:
            return False
        last = self._marks.get(entry.column)
        after_money = last is not None and bool(last.amount.sign)
        if Measure.PERCENT in words.above and not after_money and "$" not in entry.heads[-1]:
            return True
        column = self._columns[entry.column]
        if column.is_change and last and last.amount.unit and not column.has_signs:
            return True
        if Measure.PERCENT in words.own or self._all_percent or self._beside_percent(line, entry):
            return True
        is_same_group = last is not None and last.groups == line.groups
        if Measure.PERCENT in words.group and not (after_money and is_same_group):
            return True
        is_of_shares = words.own & {Measure.PER_SHARE, Measure.SHARES}
        if not last or last.amount.unit != "percent" or is_of_shares:
            return False
        if read_scale(line.label) or not (amount.dash or amount.decimals == last.amount.decimals):
            return False
        if last.from_the_top and not column.has_signs:
            return True
        if _RATE.search(line.label) and line.label.lower() != "gross margin":
            return not amount.dash
        is_unlike_money = amount.decimals != self._decimals and not amount.dash
        return is_unlike_money and (is_same_group or bool(_RATE.search(line.label)))

    def _beside_percent(self, line: Line, entry: Entry) -> bool:
        """ "35.6% | 31.3": a row is of one kind in every period."""
        column, found = self._columns[entry.column], False
        for other in line.entries:
            if other.amount and other.amount.sign:
                return False
            if other.amount and other.amount.unit == "percent":
                if other.heads == entry.heads:
                    return False
                beside = self._columns[other.column]
                found |= beside.words == column.words and bool(beside.period and column.period)
        return found

    def _of_shares(
        self, line: Line, amount: Amount, column: Column, words: _Words
    ) -> Measure | None:
        """Shares, or an amount for each share, where the nearest words say so."""
        own, group, above, signed, _ = words
        cents = amount.decimals >= 2
        if not signed and not cents:
            if _OF_SHARES.search(column.words) and self._lacks_signs(column):
                return Measure.SHARES
            if _SHARE_COUNT.fullmatch(line.label) and Measure.PER_SHARE not in above:
                return Measure.UNCLEAR if amount.dash else Measure.SHARES
        if _OF_MONEY.search(column.words):
            above -= {Measure.SHARES}
        is_money = Measure.PER_SHARE in own or (Measure.MONEY in own and Measure.SHARES not in own)
        if cents or (is_money and self._table.has_money):
            group -= {Measure.SHARES}
        for said in (above, own, group):
            if Measure.PER_SHARE in said and (cents or amount.scale == -2):
                return Measure.PER_SHARE
            if Measure.SHARES in said and not signed:
                return Measure.SHARES
        if Measure.PER_SHARE in above:
            return Measure.UNCLEAR if amount.dash or amount.number >= 1000 else Measure.PER_SHARE
        # "Dividends ($0.25 per share)" is the sum paid; "Dividends per share" in whole dollars?
        is_small = amount.dash or abs(amount.number) < 1000
        if Measure.PER_SHARE in own and is_small and not re.search(r"\d", line.label):
            return Measure.UNCLEAR
        return Measure.UNCLEAR if Measure.PER_SHARE in group and amount.dash else None

    def _not_money(
        self, line: Line, amount: Amount, column: Column, words: _Words
    ) -> Measure | None:
        """A ratio, a price or a count, where the words say so."""
        own, group, above, signed, scale = words
        near = own | above
        if _MULTIPLE.search(line.label) and amount.decimals and not signed:
            return Measure.RATIO
        if Measure.RATIO in own and not signed and (amount.decimals or Measure.MONEY not in own):
            return Measure.RATIO if amount.decimals else Measure.UNCLEAR
        odd_cents = amount.decimals >= 2 and (self._decimals < 2 or not scale)
        if odd_cents and Measure.PER_SHARE in self._about and Measure.PRICE not in near:
            return Measure.PER_SHARE
        wider = group if read_scale(line.corner) else group | measures(line.corner)
        if Measure.PRICE in near or (Measure.PRICE in wider and Measure.MONEY not in own):
            if signed or (column.has_signs and (Measure.PRICE not in own or Measure.MONEY in own)):
                return Measure.PRICE
            return Measure.UNCLEAR if self._table.has_money else Measure.HEADCOUNT
        if signed or Measure.MONEY in own:
            return None
        for said in (own, above, group):
            if Measure.MONEY in said:
                return None
            for measure in (Measure.HEADCOUNT, Measure.VOLUME):
                if measure in said:
                    return measure
        # Money with a scale of its own is given a sign as well.
        if not (self._table.has_money and read_scale(line.label)):
            return None
        return Measure.UNCLEAR if timing(line.label) else Measure.VOLUME

    def _by_default(self, line: Line, entry: Entry, amount: Amount, words: _Words) -> Measure:
        """Most figures are money, and say so only at the top of their column."""
        table, column = self._table, self._columns[entry.column]
        own, group, above, signed, scale = words
        named = Measure.MONEY in own | group | above
        if not signed and column.words and not above and self._lacks_signs(column):
            return Measure.UNCLEAR
        if amount.decimals >= 2 > self._decimals and scale and scale.money:
            return Measure.UNCLEAR
        if signed or table.kind in STATEMENTS:
            return Measure.MONEY
        if table.has_money and not named and _STATISTICS.fullmatch("".join(line.groups[-1:])):
            return Measure.HEADCOUNT if abs(amount.number) >= _PLAINLY_WHOLE else Measure.UNCLEAR
        if table.has_money:
            looks_otherwise = amount.decimals > self._decimals and not read_scale(line.label)
            follows_others = self._after_others.get(entry.column) and not named
            return Measure.UNCLEAR if looks_otherwise or follows_others else Measure.MONEY
        if Measure.VOLUME in measures(line.corner) or (
            not scale and Measure.HEADCOUNT in self._about
        ):
            return Measure.VOLUME
        if scale and scale.only_money and scale.money:
            return Measure.MONEY
        if (scale and scale.money is None) or Measure.SHARES in self._about:
            return Measure.SHARES
        if scale and (named or self._is_mostly_money):
            return Measure.MONEY
        if self._about & {Measure.VOLUME, Measure.HEADCOUNT}:
            return Measure.VOLUME
        if named or Measure.MONEY in self._about:
            return Measure.MONEY if scale else Measure.UNCLEAR
        return Measure.UNCLEAR if scale and scale.money else Measure.VOLUME

    def _lacks_signs(self, column: Column) -> bool:
        """Whether other columns have currency signs and those of this name have none."""
        return (
            column.stack in self._signed_stacks and (column.stack, column.words) not in self._signed
        )

    def _money_power(self, amount: Amount, scale: Scale | None) -> int | None:
        if amount.scale is not None:
            return amount.scale
        stated = [one.money for one in (scale, self._scale) if one and one.money is not None]
        return stated[0] if stated and scaled(abs(amount.number), stated[0]) < _MOST_MONEY else None

    def _count_power(
        self, line: Line, amount: Amount, measure: Measure, scale: Scale | None
    ) -> int | None:
        if _OWN_UNIT.search(line.label):
            return 0
        if not scale or not (power := scale.money or scale.shares):
            return 0
        is_its_own = scale is not self._scale and not (scale.only_money or scale.exceptions)
        if read_scale(line.label) or (is_its_own and scale.money and measure is Measure.VOLUME):
            return power
        if measure is Measure.HEADCOUNT or Measure.VOLUME in measures(scale.exceptions):
            return 0
        if scale.only_money and scale.text and not amount.decimals:
            return 0
        if scale.only_money or _EXCEPTS_COUNTS.search(scale.exceptions):
            return None if self._table.has_money else 0
        return power if scaled(abs(amount.number), power) < _MOST_COUNTED else None


def _share_power(number: Decimal, scale: Scale | None) -> int | None:
    power = scale and (scale.shares if scale.shares is not None or not scale.text else scale.money)
    if power is None or scaled(abs(number), power) > _MOST_SHARES:
        # So many could only have been printed one by one.
        return 0 if abs(number) >= (30_000_000 if power else 100_000) else None
    return power
