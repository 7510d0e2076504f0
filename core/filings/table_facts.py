"""Facts from the cells of tables that carry no tags. In doubt, a cell gives none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from core.filings.amounts import CURRENCY_SIGNS, Amount, scaled
from core.filings.anchors import Anchors
from core.filings.body import Body, PrintedTable
from core.filings.document import Fact, Origin, SectionKind
from core.filings.fiscal import Calendar
from core.filings.outline import STATEMENTS
from core.filings.scales import Scale, read_currency, read_scale, without_scale
from core.filings.table_periods import Column, TablePeriods, row_names
from core.filings.tables import Entry, Line
from core.filings.units import Measure, measures

_NOT_ACTUAL = re.compile(
    r"(?i)\bpro ?forma\b|\boutlook\b|\bguidance\b(?! (?:on|for|in) )|hypothetical"
)
_GROWTH_ROW = re.compile(
    r"(?i)^(?:%|percent(?:age)?) (?:change|growth|increase)|\by ?[/o] ?y\b|year[ -]over[ -]year|"
    r"\b(?:growth|% change|increase|\(?decrease\)?)(?: rate| ?%| \(%\))?$"
)
_SEQUENTIAL_ROW = re.compile(r"(?i)\bq ?[/o] ?q\b|sequential|quarter[ -]over")
_RATE = re.compile(r"(?i)\b(?:margin|rate|yield|return on|ratio)\b")
_OTHER_EXCEPTIONS = re.compile(r"unit|operating|statistic|noted|otherwise|other data|count")
_OF_SHARES = re.compile(r"(?i)\b(?:shares|share units|options|awards|rsus)\b")
_SHARE_COUNT = re.compile(r"(?i)basic|diluted|basic and diluted")
_FOOTNOTE = re.compile(r"\(\d\)")
# More shares than any company has: the scale line cannot have been meant for them.
_MOST_SHARES = 60_000_000_000
# A thousand trillion: beyond any balance sheet, even in yen or won.
_MOST_MONEY = 10**15
_NOTHING: frozenset[Measure] = frozenset()


def table_facts(body: Body, calendar: Calendar, tagged: Sequence[Fact], dollar: str) -> list[Fact]:
    """`dollar` is the currency that a bare "$", or no sign at all, stands for."""
    anchors = Anchors()
    anchors.add(fact for fact in tagged if fact.passage is not None)
    usual = _usual_scale(body)
    facts: list[Fact] = []
    # The statements go first, as they say most about themselves and the rest repeat them.
    for table in sorted(body.printed, key=lambda t: (t.kind not in STATEMENTS, t.scale is None)):
        is_untagged = any(
            entry.amount and not entry.cell.tags for line in table.lines for entry in line.entries
        )
        if is_untagged and not any(map(_NOT_ACTUAL.search, table.lead[:1])):
            found = list(_TableFacts(table, body, calendar, anchors, usual, dollar).facts())
            anchors.add(found)
            facts += found
    return facts


def _usual_scale(body: Body) -> int | None:
    """The scale of the filing's statements. It is 0 if the filing is plainly in whole units."""
    tables = [table for table in body.printed if table.has_money]
    statements = [table for table in tables if table.kind in STATEMENTS] or tables
    stated = Counter(
        scale.money for table in statements if (scale := table.scale or table.standing)
    )
    if stated and (stated.total() > len(statements) / 3):
        best, count = stated.most_common(1)[0]
        return best if count >= 0.8 * stated.total() else None
    largest = max(
        (abs(e.amount.number) for t in tables for ln in t.lines for e in ln.entries if e.amount),
        default=0,
    )
    # Prose that speaks of millions, beside tables of small numbers, shows a scale line was missed.
    spoken = len(re.findall(r"\d [mb]illion", body.text))
    return 0 if largest >= 1_000_000 or spoken < 2 else None


class _TableFacts:
    def __init__(
        self,
        table: PrintedTable,
        body: Body,
        calendar: Calendar,
        anchors: Anchors,
        usual: int | None,
        dollar: str,
    ) -> None:
        self._table, self._body = table, body
        self._latest = calendar.end and calendar.end + timedelta(days=7)
        self._periods = TablePeriods(table, calendar, anchors)
        amounts = [e.amount for line in table.lines for e in line.entries if e.amount]
        plain = [amount for amount in amounts if not amount.unit and not amount.dash]
        self._decimals = Counter(a.decimals for a in plain).most_common(1)[0][0] if plain else 0
        self._scale = table.scale or self._implied(anchors.scale(a.number for a in plain), usual)
        self._dollar = dollar
        self._signed = {
            (column.stack, column.words)
            for column in self._periods.columns.values()
            if any(entry.amount and entry.amount.sign for entry in column.entries)
        }
        self._headed = any(entry.heads for line in table.lines for entry in line.entries)
        about = " ".join([*table.lead[:1], *{line.corner for line in table.lines}])
        self._about = measures(about)
        self._all_percent = not table.has_money and bool(
            re.search(r"(?i)as an? (?:%|percent)|\(%\)|in percent|percentages? of", about)
        )
        self._last_marked: dict[tuple[int, float], tuple[Amount, tuple[str, ...], bool]] = {}

    def _implied(self, anchored: int | None, usual: int | None) -> Scale | None:
        table, standing = self._table, self._table.standing
        if anchored is not None and not (standing and standing.money == anchored):
            return Scale(anchored, only_money=True)
        if standing and (table.has_money or anchored is not None or table.kind in STATEMENTS):
            return standing._replace(only_money=True, text="")
        in_accounts = table.kind in STATEMENTS or table.kind is SectionKind.NOTES
        if usual == 0 or (usual and in_accounts and table.has_money):
            return Scale(usual, 0 if usual == 0 else None, only_money=True)
        return None

    def facts(self) -> Iterator[Fact]:
        for passage, line in enumerate(self._table.lines, self._table.first):
            if line.entries:
                found = list(self._row(line, passage))
                # Two figures that nothing tells apart cannot both be what they seem.
                kinds = Counter((f.period, f.column, f.unit, f.change) for f in found)
                if len(kinds) < len(found):
                    values = Counter((f.period, f.column, f.unit, f.change, f.value) for f in found)
                    found = [
                        fact
                        for fact in found
                        if kinds[key := (fact.period, fact.column, fact.unit, fact.change)]
                        == values[*key, fact.value]
                    ]
                yield from found

    def _row(self, line: Line, passage: int) -> Iterator[Fact]:
        label, group = row_names(line)
        start = self._body.passages[passage].start
        places = Counter(entry.column for entry in line.entries if entry.amount)
        for entry in line.entries:
            amount = entry.amount
            if not amount or (places[entry.column] > 1 and _FOOTNOTE.fullmatch(entry.cell.text)):
                continue
            column = self._periods.columns[entry.column]
            measured = self._measure(line, entry, amount, column)
            if entry.cell.tags or not measured or (self._headed and not entry.heads):
                continue
            period = self._periods.of(line, entry)
            if not period or (self._latest and period.end > self._latest):
                continue
            unit, scale = measured
            change = column.is_change
            if unit in ("percent", "points") and not change and _GROWTH_ROW.search(label):
                change = not _SEQUENTIAL_ROW.search(label)
            if amount.dash and change and not amount.unit:
                continue
            yield Fact(
                label,
                scaled(amount.number, scale),
                unit,
                period,
                Origin.TABLE,
                passage,
                group=group,
                column=column.words,
                scale=scale,
                change=change,
                offset=start + entry.offset,
            )

    def _measure(
        self, line: Line, entry: Entry, amount: Amount, column: Column
    ) -> tuple[str, int] | None:
        """The unit of a figure, and the power of ten that it is printed in."""
        last = self._last_marked.get(entry.column)
        if amount.unit or amount.sign:
            first = last[2] and bool(amount.unit) if last else entry is column.entries[0]
            self._last_marked[entry.column] = (amount, line.groups, first)
        if amount.unit:
            return amount.unit, 0
        own, above = measures(line.label), measures(column.words)
        above |= measures(without_scale(entry.heads[-1])) if entry.heads else _NOTHING
        group = next((found for name in line.groups[::-1] if (found := measures(name))), _NOTHING)
        if amount.scale is None and not amount.sign:
            if self._is_percent(line, entry, amount, own, group, above, last):
                in_points = column.is_change and any(
                    other.amount
                    and other.amount.unit == "percent"
                    and not self._periods.columns[other.column].is_change
                    for other in line.entries
                )
                return None if in_points else ("percent", 0)
        scale = self._scale_of(line, entry)
        currency = (
            CURRENCY_SIGNS.get(amount.sign)
            or (scale and scale.currency)
            or read_currency(" ".join(entry.heads))
            or self._dollar
        )
        signed = bool(amount.sign) or any(
            other.amount
            and other.amount.sign
            and self._periods.columns[other.column].words == column.words
            for other in line.entries[:20]
        )
        if not signed and column.words and self._is_unsigned(column):
            if _OF_SHARES.search(column.words) and amount.decimals < 2:
                above |= {Measure.SHARES}
            elif not above and not own - {Measure.MONEY}:
                return None
        if not signed and amount.decimals < 2 and _SHARE_COUNT.fullmatch(line.label):
            own |= {Measure.SHARES}
        measure = self._choose(amount, own, group, above, signed, scale, line.label, column.words)
        if measure is Measure.PER_SHARE:
            return f"{currency}_per_share", amount.scale or 0
        if measure is Measure.PRICE:
            return currency, amount.scale or 0
        if measure is Measure.RATIO:
            return "ratio", 0
        if amount.scale is not None:
            unit = "shares" if measure is Measure.SHARES else "count"
            return (currency if signed or measure is Measure.MONEY else unit), amount.scale
        stated = read_scale(line.label) or read_scale(" ".join(entry.heads))
        if measure is Measure.SHARES:
            power = _share_scale(scale, amount.number)
            return None if power is None else ("shares", power)
        if measure is Measure.MONEY:
            power = scale and (scale.money if scale.money is not None else self._money_scale())
            if power is None or scaled(abs(amount.number), power) > _MOST_MONEY:
                return None
            return currency, power
        if measure is None:
            return None
        if (stated and not stated.only_money and measure is Measure.VOLUME) or read_scale(
            line.label
        ):
            return "count", (stated.money or stated.shares or 0) if stated else 0
        if not scale or measure is Measure.HEADCOUNT or not scale.money:
            return "count", 0
        if Measure.VOLUME in measures(scale.exceptions):
            return "count", 0
        if scale.only_money or _OTHER_EXCEPTIONS.search(scale.exceptions):
            return None if self._table.has_money else ("count", 0)
        return "count", scale.money

    def _is_unsigned(self, column: Column) -> bool:
        """Whether other columns have currency signs and this one has none."""
        return (
            bool(self._signed)
            and (column.stack, column.words) not in self._signed
            and (any(stack == column.stack for stack, _ in self._signed))
        )

    def _is_percent(
        self,
        line: Line,
        entry: Entry,
        amount: Amount,
        own: frozenset[Measure],
        group: frozenset[Measure],
        above: frozenset[Measure],
        last: tuple[Amount, tuple[str, ...], bool] | None,
    ) -> bool:
        """Whether a figure with no sign is a percentage, as where only the first of them has one."""
        if abs(amount.number) >= 1000:
            return False
        if (
            Measure.PERCENT in above
            and not (last and last[0].sign)
            and "$" not in "".join(entry.heads[-1:])
        ):
            return True
        if Measure.PERCENT in own or self._all_percent:
            return True
        column = self._periods.columns[entry.column]
        for other in line.entries[:20]:
            if other.amount and other.amount.unit == "percent" and other.column != entry.column:
                beside = self._periods.columns[other.column]
                if beside.words == column.words and beside.period and column.period:
                    shared = sum(e.column == other.column for e in line.entries) > 1
                    if not shared and not any(e.amount and e.amount.sign for e in line.entries):
                        return True
        if Measure.PERCENT in group and not (last and last[0].sign and last[1] == line.groups):
            return True
        if not last or last[0].unit != "percent" or own & {Measure.PER_SHARE, Measure.SHARES}:
            return False
        marked, groups, from_the_top = last
        if from_the_top and (amount.decimals == marked.decimals or amount.dash):
            return True
        same_run = amount.decimals == marked.decimals != self._decimals
        return same_run and (groups == line.groups or bool(_RATE.search(line.label)))

    def _choose(
        self,
        amount: Amount,
        own: frozenset[Measure],
        group: frozenset[Measure],
        above: frozenset[Measure],
        signed: bool,
        scale: Scale | None,
        label: str,
        column: str,
    ) -> Measure | None:
        cents = amount.decimals >= 2
        for said in (above, own, group):
            if Measure.SHARES in said and not signed and not (cents and Measure.PER_SHARE in said):
                if said is not group or not (cents or Measure.PER_SHARE in own):
                    if not re.search(r"(?i)amount|value", column):
                        return Measure.SHARES
            if Measure.PER_SHARE in said and (cents or amount.scale == -2):
                return Measure.PER_SHARE
            if Measure.PER_SHARE in said and said is above and Measure.SHARES not in said:
                return None if amount.dash or amount.number >= 1000 else Measure.PER_SHARE
            if Measure.PER_SHARE in said and said is own and (amount.dash or amount.number < 1000):
                if not re.search(r"\d", label):
                    return None
        if (cents and self._decimals < 2) or (cents and not scale):
            if Measure.PER_SHARE in self._about and Measure.PRICE not in own | above:
                return Measure.PER_SHARE if signed or Measure.RATIO not in own else Measure.RATIO
        words = own | above
        if Measure.PRICE in words or (Measure.PRICE in group and Measure.MONEY not in own):
            return Measure.PRICE if signed else Measure.HEADCOUNT if cents else None
        if not signed:
            if Measure.RATIO in own and amount.decimals:
                return Measure.RATIO
            for measure in (Measure.HEADCOUNT, Measure.VOLUME):
                if measure in words and Measure.MONEY not in words:
                    return measure
                if measure in group and Measure.MONEY not in words | group:
                    return measure
        if cents and self._decimals < 2 and scale and scale.money:
            return None
        if Measure.PER_SHARE in group and amount.dash:
            return None
        table = self._table
        if signed or table.has_money or table.kind in STATEMENTS or (scale and scale.only_money):
            return Measure.MONEY
        if (scale and scale.shares and scale.money is None) or Measure.SHARES in self._about:
            return Measure.SHARES
        if Measure.MONEY in words | group and scale:
            return Measure.MONEY
        if self._about & {Measure.VOLUME, Measure.HEADCOUNT}:
            return Measure.VOLUME
        if scale:
            return Measure.MONEY if Measure.MONEY in self._about else None
        return None if Measure.MONEY in words | group | self._about else Measure.VOLUME

    def _scale_of(self, line: Line, entry: Entry) -> Scale | None:
        for text in (line.label, *line.groups[::-1], *entry.heads[::-1], line.corner):
            if text and (scale := read_scale(text)):
                return scale
        return self._scale

    def _money_scale(self) -> int | None:
        return self._scale.money if self._scale else None


def _share_scale(scale: Scale | None, number: Decimal) -> int | None:
    power = scale and (scale.shares if scale.shares is not None or not scale.text else scale.money)
    if power is None or scaled(abs(number), power) > _MOST_SHARES:
        # So many could only have been printed one by one.
        return 0 if abs(number) >= (30_000_000 if power else 100_000) else None
    return power
