"""The lines that a measure or a label names. More than one means that the name is ambiguous."""

import re
from dataclasses import replace
from functools import partial
from itertools import accumulate

from core.figures.index.footing import adds_up
from core.figures.index.labels import BY_LABEL
from core.figures.index.lines import Line, Part
from core.figures.index.segments import is_narrowed_by_label
from core.figures.ledger import Ledger, remembered
from core.figures.resolve.choice import Source, belongs, choose
from core.figures.resolve.naming import EXACT, Fit, acronyms, fit
from core.filings.document import SectionKind
from core.vocabulary.measures import MEASURES, Measure
from core.vocabulary.names import NAMES, Words, plain, telling, words

LEVELS = frozenset({"money", "per_share", "count", "ratio", "percent"})
CHANGES = frozenset({"change"})
"""The kinds of line that are wanted: figures, or their printed changes on a year earlier."""

_ALWAYS_ON_THE_FACE = (
    "cost_of_revenue",
    "gross_profit",
    "operating_income",
    "pretax_income",
    "net_income",
)
# A statement that prints none of these has none: in the notes, they are of a hedge or a segment.
_TOTALS = (
    *_ALWAYS_ON_THE_FACE,
    "revenue",
    "operating_expenses",
    "total_expenses",
    "total_assets",
    "total_liabilities",
    "current_assets",
    "current_liabilities",
    "equity",
    "debt",
)
_OF_A_SHEET = ("total_liabilities", "current_assets", "current_liabilities")
# In the notes, a row with one of these names is of a pay plan or one portfolio.
_NEVER_IN_NOTES = ("compensation", "net_charge_offs")
_OVERHEADS = ("sga", "research_and_development", "general_and_administrative", "operating_expenses")
_MATURITY = re.compile(r"(?i)\d\+? (?:years?|days)\b|\bthereafter\b|\bone year\b")
# A segment's revenue is printed both with and without its sales to other segments.
_INTERSEGMENT_SHARE = 20


@remembered
def measured(
    ledger: Ledger, measure: Measure, name: Words, quarters: int, kinds: frozenset[str]
) -> list[Source]:
    """The lines that give a measure for the whole company or, with a `name`, for that part."""
    lines = [line for line in ledger.of(measure.key) if _is_of(line, kinds)]
    is_revenue = measure.key == "revenue" and kinds == LEVELS
    whole = None if is_revenue and not name else revenue_of(ledger, ())
    if not name:
        return choose({line: _fit_whole(ledger, line, whole) for line in lines}, quarters, whole)
    revenue = None if is_revenue else revenue_of(ledger, name)
    fits = {line: _fit_part(ledger, line, name, revenue, whole) for line in lines}
    if revenue and _is_only_of_namesake(fits, name, revenue):
        fits = {line: found for line, found in fits.items() if is_narrowed_by_label(line)}
    return choose(fits, quarters, whole)


@remembered
def labelled(
    ledger: Ledger, name: Words, quarters: int, kinds: frozenset[str], telling_words: Words = ()
) -> list[Source]:
    """The lines printed with these words. Only those that have one of `telling_words` are tried."""
    sought = telling_words or (*name, "".join(word[0] for word in name), "".join(name))
    sought = tuple(word for word in sought if word not in ledger.company) or sought
    near = [line for word in sought for line in ledger.by_word.get(word, ())]
    if len(name) < 4:
        near += [line for word in sought for line in _by_acronym(ledger).get(word, ())]
    whole = revenue_of(ledger, ())
    lines = (line for line in dict.fromkeys(near) if _is_of(line, kinds))
    return choose({line: _fit_label(ledger, line, name, whole) for line in lines}, quarters, whole)


def row_labelled(ledger: Ledger, measure: Measure, label: str) -> Line | None:
    """The row of a measure that the income statement prints with just these words."""
    rows = (row for row in ledger.faces["income"].rows if row.measure is measure)
    return next((row for row in rows if plain(row.label) == plain(label)), None)


def revenue_of(ledger: Ledger, name: Words) -> Source | None:
    found = measured(ledger, MEASURES["revenue"], name, ledger.calendar.latest.quarters, LEVELS)
    return found[0] if len(found) == 1 else None


def name_words(name: str) -> Words:
    return telling(words(name))


def is_within(ledger: Ledger, outer: Words, inner: Words) -> bool:
    """Whether one line of revenue is among the rows next to another that add up to it."""
    if ledger.part_words.isdisjoint(outer) or ledger.part_words.isdisjoint(inner):
        return False
    parent = revenue_of(ledger, outer)
    child = revenue_of(ledger, inner) if parent else None
    if not (parent and child) or parent.fit.shortened or child.fit.shortened:
        return False
    span, total = next(iter(parent.line.cells.items()))
    table = ledger.tables[parent.line.table] if parent.line.table is not None else []
    rows = [line for line in table if span in line.cells and line.is_amount]
    if child.line not in rows or parent.line not in rows:
        return False
    at = rows.index(parent.line)
    for side in (rows[at + 1 :], rows[:at][::-1]):
        sums = list(accumulate(line.cells[span].value for line in side))
        if total.value in sums and child.line in side[: sums.index(total.value) + 1]:
            return True
    return False


@remembered
def _by_acronym(ledger: Ledger) -> dict[str, list[Line]]:
    """Such as "NRR" for net revenue retention. Two letters are enough only for a pair: "C&B"."""
    found: dict[str, list[Line]] = {}
    for line in ledger.lines:
        if line.printed and line.table is not None:
            title = line.printed[0].title
            for acronym in acronyms(title)[0]:
                if len(acronym) > 2 or " and " in title or "&" in title:
                    found.setdefault(acronym, []).append(line)
    return found


def _is_of(line: Line, kinds: frozenset[str]) -> bool:
    return ("change" in kinds and line.kind == "percent") if line.change else line.kind in kinds


def _is_of_company(ledger: Ledger, revenue: Line | None, whole: Source | None) -> bool | None:
    """A retailer's "Net sales" is the company's too, though its total revenue has fees besides."""
    is_whole = belongs(revenue, whole)
    if revenue and is_whole is False:
        return any(
            revenue.agrees(line)
            for line in ledger.statements[SectionKind.INCOME_STATEMENT]
            if line.key == "revenue" and not line.parts
        )
    return is_whole


def _fit_whole(ledger: Ledger, line: Line, whole: Source | None) -> Fit | None:
    if not line.primary and not line.parts and _is_overruled(ledger, line):
        return None
    if line.tagged or line.primary:
        return None if line.parts else EXACT
    of_company = _is_of_company(ledger, line.revenue, whole)
    if of_company is False or (
        of_company is None and (line.within or _is_of_another(ledger, line))
    ):
        return None
    if _is_only_a_piece(ledger, line) or (not of_company and line.label.startswith("Segment ")):
        return None
    if not line.parts:
        return EXACT
    if not line.is_amount and all(part.words == {"global"} for part in line.parts):
        return EXACT._replace(slack=True)
    # A row is often under a group, such as "Capital ratios", that is no part of the company.
    may_be_a_part = line.change or line.key in ("revenue", *_ALWAYS_ON_THE_FACE)
    is_in_notes = line.is_amount and line.section is SectionKind.NOTES
    is_sure = of_company or not (may_be_a_part or is_in_notes)
    narrows = (p.required or p.is_qualifier or revenue_of(ledger, p.aliases[0]) for p in line.parts)
    return EXACT._replace(unsaid=1) if is_sure and not any(narrows) else None


def _is_overruled(ledger: Ledger, line: Line) -> bool:
    """Whether the measure's own statement shows that this line, printed elsewhere, is not it."""
    face = ledger.faces.get(line.measure.statement) if line.measure and line.is_amount else None
    if face is None or not face.rows:
        # With no balance sheet to go by, a note's total is still that of a plan or a portfolio.
        return line.key in _OF_A_SHEET and line.section is SectionKind.NOTES and not line.tagged
    if rows := face.sums.get(str(line.key)):
        return not adds_up(rows, line)
    if line.key not in _TOTALS:
        return False
    if rows := face.wholes(line.key):
        return all(line.agrees(row) is False for row in rows)
    if line.key == "revenue" and any(row.key == "revenue" for row in face.rows):
        return True
    is_by_tag = line.tagged and line.preference < BY_LABEL and not line.first.dimensions
    is_of_segments = "segment" in words(line.label)
    return is_of_segments or (line.section is SectionKind.NOTES and not is_by_tag)


def _is_only_a_piece(ledger: Ledger, line: Line) -> bool:
    """Whether a line with the name of a company's total is plainly less than that."""
    if _MATURITY.search(line.column):
        return True
    if line.total and line.total.key == "stock_compensation" != line.key:
        return True
    if line.measure and line.measure.cost and _is_one_of_several(ledger, line):
        return True
    if line.key in _NEVER_IN_NOTES:
        return line.section is SectionKind.NOTES
    if line.key not in ("operating_expenses", "total_expenses") or not line.is_amount:
        return False
    return any(
        abs(cost.cells[span].value) > abs(line.cells[span].value) and not cost.agrees(line)
        for cost in ledger.statements[SectionKind.INCOME_STATEMENT]
        if cost.key in _OVERHEADS and cost.is_amount
        for span in cost.cells.keys() & line.cells.keys()
    )


def _is_one_of_several(ledger: Ledger, line: Line) -> bool:
    """A reconciliation takes the same cost out of each line of expense, under the same label."""
    table = ledger.tables[line.table] if line.table is not None else []
    return any(row.titles == line.titles and row.agrees(line) is False for row in table)


def _is_of_another(ledger: Ledger, line: Line) -> bool:
    """Whether a line of the income statement is printed here for an investee or a hedge."""
    is_of_income = line.measure and line.measure.statement == "income"
    if line.section is not SectionKind.NOTES or not is_of_income:
        return False
    return line.key in _ALWAYS_ON_THE_FACE or not NAMES.of_another.isdisjoint(ledger.context(line))


def _fit_part(
    ledger: Ledger, line: Line, name: Words, revenue: Source | None, whole: Source | None
) -> Fit | None:
    is_its = belongs(line.revenue, revenue)
    is_own = is_its and not line.change and not belongs(line.revenue, whole)
    if revenue and is_own and not _is_qualified(line, name):
        return revenue.fit
    found = _fit_within(ledger, line, name, line.parts, loose=True)
    if found is None or (
        is_its is False and (found.from_context or not _is_near(line.revenue, revenue))
    ):
        return None
    if line.is_prose and found.shortened and " other" not in line.label:
        return None
    of_company = _is_of_company(ledger, line.revenue, whole)
    # Headings name a part only where the figures show that the table is not the whole company's.
    is_named_by_heading = found.from_context and of_company is False and not line.tagged
    if not (line.parts or line.within or is_named_by_heading):
        return None
    is_narrowed = any(part.required or part.is_qualifier for part in line.parts)
    if of_company and not line.tagged and not is_narrowed:
        return None
    if line.total and not line.total.parts and line.key == "revenue":
        if _is_of_company(ledger, line.total, whole):
            return found._replace(inside=False)
        if not (found.from_context or line.within) and belongs(line.total, whole) is False:
            return found._replace(inside=True)
    return found


def _is_qualified(line: Line, name: Words) -> bool:
    """A segment's adjusted profit has the same revenue beside it as its reported profit."""
    said = {word for part in line.parts for word in part.words}
    return NAMES.qualifiers & said != NAMES.qualifiers.intersection(name)


def _is_near(line: Line | None, revenue: Source | None) -> bool:
    if line is None or revenue is None:
        return False
    pairs = ((fact, revenue.cell(span)) for span, fact in line.cells.items())
    return all(abs(a.value - b.value) * _INTERSEGMENT_SHARE <= abs(b.value) for a, b in pairs if b)


def _is_only_of_namesake(fits: dict[Line, Fit | None], name: Words, revenue: Source | None) -> bool:
    """Whether the measure is printed with revenue only for another part that has this name."""
    named = (
        line
        for line, found in fits.items()
        if found or (line.revenue and fit(name, line.parts, frozenset, loose=True) == EXACT)
    )
    placed = [line.revenue for line in named if belongs(line.revenue, revenue) is not None]
    return bool(placed) and not any(_is_near(each, revenue) for each in placed)


def _fit_label(ledger: Ledger, line: Line, name: Words, whole: Source | None) -> Fit | None:
    found = _fit_within(ledger, line, name, line.printed, loose=False)
    is_proceeds = line.section is SectionKind.CASH_FLOW and words(line.label)[:1] == ("revenue",)
    if found is None or (found.slack and is_proceeds):
        return None
    if line.tagged and found.unsaid and line.first.dimensions:
        members = (part for part in line.printed[1:] if part.title not in line.groups)
        if any(part.words.isdisjoint(name) for part in members):
            return None
    is_placed = found.from_context or line.parts or line.within
    if not is_placed and _is_of_company(ledger, line.revenue, whole) is False:
        return found._replace(inside=True)
    return found._replace(unsaid=0) if line.primary else found


def _fit_within(
    ledger: Ledger, line: Line, name: Words, parts: tuple[Part, ...], *, loose: bool
) -> Fit | None:
    """The name may say which segment's heading the line is under, or leave that open."""
    context = partial(_context, ledger, line, name)
    if line.within is None or any(set(part.aliases) & set(line.within.aliases) for part in parts):
        return fit(name, parts, context, loose=loose)
    found = fit(name, (*parts, replace(line.within, required=True)), context, loose=True)
    # The segment's name may be shortened, but not the label.
    if found and (
        loose or not found.shortened or fit(name, parts, lambda: frozenset(name), loose=False)
    ):
        return found
    # "Organic" alone asks for the company's figure, which a segment's never is.
    is_open = parts and not NAMES.qualifiers.issuperset(name)
    found = fit(name, parts, context, loose=loose) if is_open else None
    return found and found._replace(inside=True)


def _context(ledger: Ledger, line: Line, name: Words) -> frozenset[str]:
    """The words that a name may have though the line's own parts lack them."""
    own = frozenset(word for title in line.titles for word in words(title))
    spare = NAMES.implied | (NAMES.counted if line.kind == "count" else frozenset())
    if line.table is None:
        # A paragraph may say whose figure it is, but not what kind of figure.
        head = next((word for word in reversed(name) if word not in spare - own), "")
        is_open = head in own and line.kind != "money" and not line.change
        return own | spare | (ledger.context(line) - ledger.part_words if is_open else frozenset())
    around = ledger.context(line)
    if not (line.measure and line.parts):
        return own | spare | around
    return (own | spare | (around & ledger.part_words)) - _of_other_columns(ledger, line)


def _of_other_columns(ledger: Ledger, line: Line) -> set[str]:
    """Under the title "Equipment and services", the column of Services is not both."""
    row = (one for one in ledger.tables[line.table or 0] if one.passage == line.passage)
    others = (one.column for one in row if one.parts and not one.change)
    return {word for column in others for word in words(column)} - set(words(line.column))
