"""A filing's lines, indexed once: its main statements, and what each table is a breakdown of."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache

from core.figures.labels import BY_CAPTION, BY_HEADING, BY_LABEL, BY_TOTAL, as_part_of, classify
from core.figures.lines import Line, Part, gather
from core.figures.measures import MEASURES, Measure, measure_printed, measures_in
from core.figures.spans import Calendar, Span, calendar_of
from core.figures.words import NAMES, split_asides, telling, words
from core.filings.document import Document, Origin, SectionKind

_STATEMENTS = {
    SectionKind.INCOME_STATEMENT: (
        "revenue cost_of_revenue operating_income pretax_income income_tax net_income eps basic_eps"
    ),
    SectionKind.BALANCE_SHEET: (
        "cash receivables current_assets total_assets payables current_liabilities equity"
        " total_liabilities"
    ),
    SectionKind.CASH_FLOW: "operating_cash_flow capex depreciation buybacks dividends_paid",
}
# Being in the statement's own section counts for as much as this many of its usual lines.
_SECTION_WEIGHT = 3
_LONGEST_TITLE = 7


class Ledger:
    def __init__(self, document: Document, calendar: Calendar) -> None:
        self.document = document
        self.calendar = calendar
        self.lines = list(gather(document, calendar))
        self.company = _company_words(document)
        self.tables: dict[int, list[Line]] = defaultdict(list)
        for line in self.lines:
            classify(line)
            line.parts, line.printed = self._ours(line.parts), self._ours(line.printed)
            if line.table is not None:
                self.tables[line.table].append(line)
        self.statements = {kind: self._statement(kind) for kind in _STATEMENTS}
        self._mark_primary()
        self._read_breakdowns()
        self.by_measure: dict[str, list[Line]] = defaultdict(list)
        self.by_word: dict[str, list[Line]] = defaultdict(list)
        for line in self.lines:
            if line.measure:
                self.by_measure[line.measure.key].append(line)
            for word in {word for part in line.printed for a in part.aliases for word in a}:
                self.by_word[word].append(line)
        self._link_revenues()
        self.part_words = frozenset(
            word
            for line in self.by_measure["revenue"]
            if line.table is not None
            for part in line.parts
            for alias in part.aliases
            for word in alias
        )
        self._place_in_segments()
        self._mark_deducted_tax()
        self._widen_buybacks()
        self.memo: dict[object, object] = {}
        """What names have resolved to, kept for the next claim."""
        self._contexts: dict[object, frozenset[str]] = {}

    def context(self, line: Line) -> frozenset[str]:
        """The words around a line: its headings and caption, or its sentence."""
        key = line.first.passage if line.table is None else ("table", line.table)
        if key not in self._contexts:
            passage = self.document.passages[line.first.passage or 0]
            headings = " ".join(passage.heading.split(" › ")[-2:])
            caption = (
                self.document.quote(passage)[:600]
                if line.table is None
                else self.document.tables[line.table].caption[-200:]
            )
            self._contexts[key] = frozenset(words(headings) + words(caption))
        return self._contexts[key]

    def _ours(self, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        """The company's own name narrows nothing, and may be left off its brands."""
        if not any(self.company.intersection(part.aliases[0]) for part in parts):
            return parts
        kept = []
        for part in parts:
            ours = self.company | NAMES.legal_forms
            bare = tuple(word for word in part.aliases[0] if word not in ours)
            if bare:
                kept.append(replace(part, aliases=(*part.aliases, bare)))
        return tuple(kept)

    def _place_in_segments(self) -> None:
        """Untagged figures under a heading that names a segment are that segment's."""
        segments = {
            alias: line.parts[0]
            for line in self.by_measure["revenue"]
            if len(line.parts) == 1 and line.table is not None and not line.change
            for alias in line.parts[0].aliases
            if not NAMES.never_dropped.intersection(alias)
        }

        face = [line for line in self.by_measure["revenue"] if not line.parts and not line.change]
        face = [line for line in face if line.primary] or sorted(face, key=_size)[-1:]

        @cache
        def segment_in(heading: str) -> Part | None:
            for title in reversed(heading.split(" › ")[-3:]):
                said = telling(words(split_asides(title)[0]))
                if part := segments.get(said) or segments.get(
                    tuple(w for w in said if w not in NAMES.layout)
                ):
                    return replace(part, required=False)
            return None

        for line in self.lines:
            if not line.tagged and not line.primary:
                heading = self.document.passages[line.first.passage or 0].heading
                caption = "" if line.table is None else self.document.tables[line.table].caption
                line.within = segment_in(f"{heading} › {caption[-100:]}")
                if line.within is None and line.revenue and not line.revenue.parts:
                    if not any(line.revenue.agrees(each) is not False for each in face):
                        line.within = _titled(caption) or _titled(heading.rpartition(" › ")[2])

    def _mark_deducted_tax(self) -> None:
        face = {
            line.measure.key: line
            for line in reversed(self.statements[SectionKind.INCOME_STATEMENT])
            if line.measure and not line.parts
        }
        lines = [face.get(key) for key in ("pretax_income", "income_tax", "net_income")]
        before, tax, after = lines
        if before and tax and after and not tax.tagged:
            for span in sorted(before.cells.keys() & tax.cells.keys() & after.cells.keys())[:1]:
                printed = tax.cells[span].value
                left = before.cells[span].value + printed - after.cells[span].value
                tax.negated = abs(left) * 2 < abs(printed)

    def _widen_buybacks(self) -> None:
        """Where the statement of equity charges buybacks to one account, that is all of them."""
        lines = [line for line in self.by_measure["buybacks"] if line.section is SectionKind.EQUITY]
        if len({line.parts for line in lines if any(f.value for f in line.cells.values())}) == 1:
            for line in lines:
                line.parts = ()

    def _statement(self, kind: SectionKind) -> list[Line]:
        keys = set(_STATEMENTS[kind].split())
        latest = {self.calendar.latest, self.calendar.year_to_date(), Span(0, 0)}

        def usual(lines: list[Line]) -> set[str]:
            return keys & {
                line.measure.key
                for line in lines
                if line.measure
                and latest & line.cells.keys()
                and not line.change
                and _is_whole(line)
            }

        def score(table: int) -> float:
            lines = self.tables[table]
            found = len(usual(lines))
            if found < 2:
                return 0
            columns = {line.column for line in lines if not line.tagged and not line.change}
            return (
                found
                + _SECTION_WEIGHT * (lines[0].section is kind)
                + lines[0].tagged
                - (len(columns) > 1)
            )

        best = max(self.tables, key=score, default=None)
        if best is None or not score(best):
            return []
        lines = list(self.tables[best])
        # A statement that runs over a page is two tables, and the other has its other lines.
        for step in (-1, 1):
            near = self.tables.get(best + step, [])
            more = usual(near)
            if near and more and not more & usual(lines) and near[0].section is lines[0].section:
                lines = near + lines if step < 0 else lines + near
        return lines

    def _mark_primary(self) -> None:
        for lines in self.statements.values():
            for above, line in zip([None, *lines], lines, strict=False):
                line.primary = True
                if line.kind == "per_share" and above and above.kind == "per_share":
                    if (
                        not line.measure
                        and measure_printed(line.label, "money") is MEASURES["net_income"]
                    ):
                        line.measure, line.preference = above.measure, BY_LABEL
                if line.preference == BY_LABEL and not line.tagged and _is_whole(line):
                    line.parts = ()
                elif line.preference == BY_HEADING:
                    line.printed = tuple(
                        replace(part, required=False) if part.title in line.groups else part
                        for part in line.printed
                    )

    def _read_breakdowns(self) -> None:
        whole = [
            line
            for line in self.statements[SectionKind.INCOME_STATEMENT]
            if line.measure and not line.parts and line.kind == "money"
        ]
        for table, lines in self.tables.items():
            columns: dict[object, list[Line]] = defaultdict(list)
            for line in lines:
                columns[line.kind, line.change, "" if line.tagged else line.column].append(line)
            for column in columns.values():
                if column[0].kind == "money" and not column[0].change:
                    _list_under_totals(column, whole)
            self._read_caption(table, lines)
            _share_with_changes(lines)

    def _read_caption(self, table: int, lines: list[Line]) -> None:
        """A table of parts alone is of the one measure that its caption or its heading names."""
        levels = [line for line in lines if line.kind == "money" and not line.change]
        if not levels or any(line.tagged or (line.measure and not line.parts) for line in levels):
            return
        heading = self.document.passages[levels[0].first.passage or 0].heading.rpartition(" › ")[2]
        for title in (self.document.tables[table].caption[-200:], heading):
            named = {each for each in measures_in(words(title)) if each.statement or each.own}
            if len(named) == 1 and not NAMES.not_a_breakdown & set(words(title)):
                measure = named.pop()
                if all(line.measure in (None, measure) for line in levels):
                    for line in levels:
                        if line.measure is None:
                            as_part_of(line, measure, BY_CAPTION)
                return

    def _link_revenues(self) -> None:
        revenues: dict[object, Line] = {}
        for line in sorted(self.by_measure["revenue"], key=standing):
            if not line.change:
                revenues.setdefault(_scope(line), line)
        # A column that has one revenue line is all about that part of the company.
        columns: dict[object, list[Line]] = defaultdict(list)
        for line in self.by_measure["revenue"]:
            if line.table is not None and not line.change and not _is_narrowed_by_label(line):
                columns[line.table, line.column].append(line)
        for line in self.lines:
            line.revenue = revenues.get(_scope(line)) if line.measure else None
            if line.revenue is None and not line.tagged and not _is_narrowed_by_label(line):
                column = "" if line.change else line.column
                found = columns.get((line.table, column), [])
                if found and all(each.agrees(found[0]) for each in found):
                    line.revenue = found[0]


@lru_cache(maxsize=16)
def ledger_of(document: Document) -> Ledger | None:
    """None for a document that has no figures."""
    calendar = calendar_of(document)
    return Ledger(document, calendar) if calendar else None


def standing(line: Line) -> tuple[int, ...]:
    """Among lines of one name, the lowest is the one that is meant."""
    label = line.label.lower()
    key = line.measure.key if line.measure else ""
    if key == "net_income":
        lesser = not line.tagged and line.primary and "attributable" not in label
    else:
        lesser = key == "revenue" and not line.tagged and bool(label) and "total" not in label
    in_prose = line.first.origin is Origin.PROSE
    return not line.primary, in_prose, not line.tagged, line.preference, lesser and line.primary


def _is_whole(line: Line) -> bool:
    """Whether nothing narrows it but the row groups, which in a statement only arrange it."""
    return all(
        not line.tagged
        and part.title in line.groups
        and not part.required
        and not NAMES.qualifiers & set(part.aliases[0])
        for part in line.parts
    )


def _size(line: Line) -> Decimal:
    return max(fact.value for fact in line.cells.values())


@lru_cache(maxsize=1024)
def _titled(title: str) -> Part | None:
    """The segment that a short title names, less words such as "Selected financial data"."""
    said = telling(words(re.sub(r"(?i)^table \d+\W*", "", title)))
    name = tuple(word for word in said if word not in NAMES.layout)
    is_title = name and len(said) <= _LONGEST_TITLE and not title.endswith((".", ":"))
    return Part(title, tuple(dict.fromkeys((said, name))), required=False) if is_title else None


def _is_narrowed_by_label(line: Line) -> bool:
    return any(part.title == line.label for part in line.parts)


def _scope(line: Line) -> object:
    names = frozenset(part.aliases[0] for part in line.parts)
    if line.tagged:
        return (
            "tagged",
            frozenset(
                member
                for member in line.first.dimensions.values()
                if "OperatingSegments" not in member
            ),
            names,
        )
    return (line.table if line.table is not None else ("prose", line.first.passage)), names


def _list_under_totals(column: list[Line], whole: list[Line]) -> None:
    """Rows above a total of revenue or profit are its parts."""
    above: list[Line] = []
    for line in column:
        is_total = (
            not line.label or "total" in line.label.lower() or "consolidated" in line.label.lower()
        )
        measure = line.measure if line.preference <= BY_LABEL or is_total else None
        same = next((each for each in whole if line.agrees(each)), None)
        if is_total and same and same.measure and not line.measure and not line.tagged:
            line.measure, line.preference, line.parts = same.measure, BY_TOTAL, ()
            measure = same.measure
        if measure is None or (line.parts and not is_total):
            above.append(line)
            continue
        if _is_broken_down(measure) and (is_total or same or _adds_up(above, line)):
            for part in above:
                is_free = part.measure is None and not part.first.dimensions
                if is_free and (not part.primary or measure.key == "revenue"):
                    as_part_of(part, measure, BY_TOTAL)
                if part.measure is measure and part.total is None:
                    part.total = line
        elif measure.cost and is_total:
            for part in above:
                part.total = part.total or line
        above = [*above, line] if line.parts else []


def _is_broken_down(measure: Measure) -> bool:
    return measure.key in ("revenue", "operating_income", "backlog", "capex", "loans", "deposits")


def _adds_up(parts: Iterable[Line], total: Line) -> bool:
    span, fact = next(iter(total.cells.items()))
    added = sum(part.cells[span].value for part in parts if span in part.cells)
    return bool(added) and abs(added - fact.value) * 500 <= abs(fact.value)


def _share_with_changes(lines: list[Line]) -> None:
    """A row's "% change" is of whatever its amounts were found to be."""
    levels = {line.first.passage: line for line in lines if not line.change and line.measure}
    amounts = [line for line in levels.values() if line.kind == "money"]
    labels = {line.label: line for line in reversed(amounts)}
    for line in lines:
        level = levels.get(line.first.passage)
        if level is None and line.groups and not line.column:
            # The changes are in a block of their own, under the amounts.
            level = labels.get(line.label) if line.measure is None else None
        if line.change and level and level.measure:
            if line.measure is None:
                as_part_of(line, level.measure, level.preference)
            line.total = level.total


def _company_words(document: Document) -> frozenset[str]:
    name = [word for word in words(document.company or "") if word not in NAMES.legal_forms]
    initials = "".join(word[0] for word in name) if len(name) > 1 else ""
    nicknames = NAMES.nicknames.get(" ".join(name), "")
    tickers = words(document.ticker or "")
    return frozenset(
        (*telling(tuple(name)), "".join(name), initials, *tickers, *words(nicknames))
    ) - {""}
