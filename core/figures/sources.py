"""From a name in a formula to the lines of a filing that it means."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import cast

from core.figures.ledger import Ledger, standing
from core.figures.lines import Line, Part, same_figure
from core.figures.measures import MEASURES, Measure
from core.figures.naming import EXACT, Fit, fit
from core.figures.spans import Span
from core.figures.words import NAMES, Words, telling, words
from core.filings.document import Fact, SectionKind

LEVELS = frozenset({"money", "per_share", "count", "ratio", "percent"})
CHANGES = frozenset({"change"})
_ALWAYS_ON_THE_FACE = (
    "cost_of_revenue",
    "gross_profit",
    "operating_income",
    "pretax_income",
    "net_income",
)


@dataclass(frozen=True)
class Source:
    line: Line
    peers: tuple[Line, ...]
    """Lines of the same name that do not contradict it, and may have other periods."""
    fit: Fit

    def cell(self, span: Span) -> Fact | None:
        if span in self.line.cells:
            return self.line.cells[span]
        having = [peer for peer in self.peers if span in peer.cells]
        if confirmed := [peer for peer in having if peer.agrees(self.line)]:
            return confirmed[0].cells[span]
        alike = [peer for peer in having if peer.signature == self.line.signature]
        facts = [peer.cells[span] for peer in alike]
        return facts[0] if facts and all(same_figure(facts[0], fact) for fact in facts) else None

    @property
    def title(self) -> str:
        parts = self.line.parts if self.line.measure else self.line.printed[:1]
        return ", ".join(part.title for part in parts) or self.line.label


def measured(
    ledger: Ledger, measure: Measure, name: Words, quarters: int, kinds: frozenset[str] = LEVELS
) -> list[Source]:
    """The lines of a measure for the company or a named part. More than one is an ambiguity."""
    key = measure.key, name, quarters, kinds
    if key not in ledger.memo:
        lines = [line for line in ledger.by_measure.get(measure.key, ()) if _is_of(line, kinds)]
        is_revenue = measure.key == "revenue" and kinds == LEVELS
        revenue = None if is_revenue else revenue_of(ledger, name)
        whole = None if is_revenue and not name else revenue_of(ledger, ())
        fits = {
            line: _fit_part(ledger, line, name, revenue, whole)
            if name
            else _fit_whole(ledger, line, whole)
            for line in lines
        }
        if name and _is_of_namesake(fits, name, revenue):
            fits = {}
        ledger.memo[key] = _choose(fits, quarters, whole)
    return cast(list[Source], ledger.memo[key])


def _is_of_namesake(fits: dict[Line, Fit | None], name: Words, revenue: Source | None) -> bool:
    """Whether the measure is printed only for another part with this name than the revenue's."""
    placed = {
        _belongs(line.revenue, revenue) or _is_near(line.revenue, revenue)
        for line, found in fits.items()
        if _belongs(line.revenue, revenue) is not None
        and (found or fit(name, line.parts, frozenset, loose=True) == EXACT)
    }
    return placed == {False}


def labelled(ledger: Ledger, name: Words, quarters: int, kinds: frozenset[str]) -> list[Source]:
    """The lines that are printed with these words."""
    key = None, name, quarters, kinds
    if key not in ledger.memo:
        initials = "".join(word[0] for word in name)
        near = {
            line: None
            for word in (*name, initials, "".join(name))
            for line in ledger.by_word.get(word, ())
            if _is_of(line, kinds)
        }
        whole = revenue_of(ledger, ())
        fits = {line: _fit_label(ledger, line, name, whole) for line in near}
        ledger.memo[key] = _choose(fits, quarters, whole)
    return cast(list[Source], ledger.memo[key])


def revenue_of(ledger: Ledger, name: Words) -> Source | None:
    found = measured(ledger, MEASURES["revenue"], name, ledger.calendar.latest.quarters)
    return found[0] if len(found) == 1 else None


def _is_of(line: Line, kinds: frozenset[str]) -> bool:
    if line.change:
        return "change" in kinds and line.kind == "percent"
    return line.kind in kinds


def _belongs(line: Line | None, revenue: Source | None) -> bool | None:
    """Whether a line of revenue is this one, by its figures. None if that cannot be told."""
    if line is None or revenue is None:
        return None
    pairs = [(fact, revenue.cell(span)) for span, fact in line.cells.items()]
    verdicts = [same_figure(fact, other) for fact, other in pairs if other and fact.value]
    return all(verdicts) if verdicts else None


def _fit_whole(ledger: Ledger, line: Line, whole: Source | None) -> Fit | None:
    if line.tagged or line.primary:
        return None if line.parts else EXACT
    belongs = _is_of_company(ledger, line.revenue, whole)
    if belongs is False or (belongs is None and (line.within or _is_of_another(ledger, line))):
        return None
    if not line.parts:
        return EXACT
    # A ratio is often under a group, such as "Capital ratios", that is no part of the company.
    is_grouped = (belongs or (line.kind != "money" and not line.change)) and not any(
        part.required
        or NAMES.qualifiers.intersection(part.aliases[0])
        or revenue_of(ledger, part.aliases[0])
        for part in line.parts
    )
    return EXACT._replace(unsaid=1) if is_grouped else None


def _is_of_company(ledger: Ledger, revenue: Line | None, whole: Source | None) -> bool | None:
    """A retailer's "Net sales" is the company's too, though its total revenue has fees besides."""
    belongs = _belongs(revenue, whole)
    if revenue and belongs is False:
        face = (line for line in ledger.by_measure["revenue"] if line.primary and not line.parts)
        return any(revenue.agrees(line) for line in face)
    return belongs


def _is_of_another(ledger: Ledger, line: Line) -> bool:
    """Whether a statement's line is printed here for an investee, a hedge or the like."""
    if line.measure is None or not line.measure.statement:
        return False
    return (
        line.section is SectionKind.NOTES
        and line.measure.statement == "income"
        and (
            bool(NAMES.of_another & ledger.context(line)) or line.measure.key in _ALWAYS_ON_THE_FACE
        )
    )


def _fit_part(
    ledger: Ledger, line: Line, name: Words, revenue: Source | None, whole: Source | None
) -> Fit | None:
    belongs = _belongs(line.revenue, revenue)
    of_whole = _is_of_company(ledger, line.revenue, whole)
    if belongs and revenue and not of_whole and not line.change:
        return revenue.fit
    found = _fit_within(ledger, line, name, line.parts, loose=True)
    if found is None:
        return None
    if belongs is False and (found.from_context or not _is_near(line.revenue, revenue)):
        return None
    if line.table is None and not line.tagged and found.shortened and " other" not in line.label:
        return None
    # Headings name a part only where the figures show that the table is not the whole company's.
    if found.from_context and not line.parts and (line.tagged or of_whole is not False):
        return None
    if not line.parts and not (line.within or found.from_context):
        return None
    if of_whole and not line.tagged and not any(part.required for part in line.parts):
        return None
    if line.total and not line.total.parts and line.measure is MEASURES["revenue"]:
        if _is_of_company(ledger, line.total, whole):
            return found._replace(inside=False)
        if not (found.from_context or line.within) and _belongs(line.total, whole) is False:
            return found._replace(inside=True)
    return found


def _fit_within(
    ledger: Ledger, line: Line, name: Words, parts: tuple[Part, ...], *, loose: bool
) -> Fit | None:
    """The name may say which segment's heading the line is under, or leave that open."""

    def context() -> frozenset[str]:
        return _context(ledger, line, name)

    if line.within is None or any(set(part.aliases) & set(line.within.aliases) for part in parts):
        return fit(name, parts, context, loose=loose)
    segment = replace(line.within, required=True)
    if found := fit(name, (*parts, segment), context, loose=True):
        is_of_label = (
            found.shortened
            and not loose
            and not fit(name, parts, lambda: frozenset(name), loose=False)
        )
        if not is_of_label:
            return found
    found = fit(name, parts, context, loose=loose) if parts else None
    return found and found._replace(inside=True)


def _is_near(line: Line | None, revenue: Source | None) -> bool:
    """A segment's revenue is printed both with and without its sales to other segments."""
    if line is None or revenue is None:
        return False
    pairs = [(fact, revenue.cell(span)) for span, fact in line.cells.items()]
    return all(abs(a.value - b.value) * 20 <= abs(b.value) for a, b in pairs if b)


def _fit_label(ledger: Ledger, line: Line, name: Words, whole: Source | None) -> Fit | None:
    found = _fit_within(ledger, line, name, line.printed, loose=False)
    if found is None:
        return None
    if (
        line.tagged
        and found.unsaid
        and any(
            not set(name) & {word for alias in part.aliases for word in alias}
            for part in line.printed[1 : 1 + len(line.first.dimensions)]
            if part.title not in line.groups
        )
    ):
        return None
    if _is_of_company(ledger, line.revenue, whole) is False and not (
        found.from_context or line.parts or line.within
    ):
        return found._replace(inside=True)
    return found._replace(unsaid=0) if line.primary else found


def _context(ledger: Ledger, line: Line, name: Words) -> frozenset[str]:
    """The words that a name may have though the line's own label lacks them."""
    own = words(" ".join((*line.groups, line.column, line.label)))
    allowed = NAMES.implied | frozenset(own) | (NAMES.counted if line.kind == "count" else set())
    around = ledger.context(line)
    if line.table is None:
        # A sentence's surroundings may say whose figure it is, but not what kind of figure.
        head = next((word for word in reversed(name) if word not in allowed - set(own)), "")
        return allowed | around if head in own and line.kind != "money" else allowed
    if line.measure and line.parts:
        return allowed | {word for word in around if word in ledger.part_words}
    return allowed | around


def _choose(fits: dict[Line, Fit | None], quarters: int, whole: Source | None) -> list[Source]:
    fitting = {line: found for line, found in fits.items() if found is not None}
    current = [line for line in fitting if line.is_current]
    if not current:
        return []
    best = min(fitting[line] for line in current)
    lines = _shortest([line for line in current if fitting[line] == best], best)
    wanted = {Span(0, quarters), Span(0, 0)}
    lines = [line for line in lines if wanted & line.cells.keys()] or lines

    def rank(line: Line) -> tuple[int, ...]:
        of_whole = _belongs(line.total, whole) or (not line.parts and _belongs(line.revenue, whole))
        is_placed = line.revenue is not None and line.revenue is not line
        return *standing(line)[:3], not of_whole, not is_placed, *standing(line)[3:]

    lines.sort(key=rank)
    if lines[0].table is None and not lines[0].tagged:
        # A sentence rounds what a table prints in full, and for more periods.
        in_tables = [line for line in current if line.table is not None and line.agrees(lines[0])]
        lines = sorted(in_tables, key=rank)[:1] or lines
    rivals: list[Line] = []
    for line in lines:
        if rank(line) == rank(lines[0]) and all(line.agrees(each) is False for each in rivals):
            rivals.append(line)
    if best.shortened:
        rivals += _other_names(lines, rivals)
    elif rivals[0].primary and rivals[0].measure and not rivals[0].parts:
        rivals = rivals[:1]
    elif rivals[0].measure is MEASURES["revenue"] and not rivals[0].change and best == EXACT:
        if not any(line.parts or line.within for line in rivals) and whole is None:
            rivals = [max(rivals, key=lambda line: max(fact.value for fact in line.cells.values()))]
    peers = sorted(
        (line for line in fitting if fitting[line].closeness <= fitting[lines[0]].closeness),
        key=standing,
    )
    return [
        Source(line, tuple(peer for peer in peers if peer.agrees(line) is not False), best)
        for line in rivals
    ]


def _said(line: Line) -> frozenset[str]:
    parts = line.parts if line.measure else line.printed
    return frozenset(word for part in parts for word in min(part.aliases, key=len))


def _shortest(lines: list[Line], found: Fit) -> list[Line]:
    """ "Energy" is "Energy and storage" rather than "Energy and storage leasing"."""
    if not found.shortened:
        return lines
    names = {_said(line) for line in lines}
    return [line for line in lines if not any(name < _said(line) for name in names)]


def _other_names(lines: Iterable[Line], rivals: list[Line]) -> list[Line]:
    """Lines that a shortened name fits as well, however much lower they stand."""
    others: list[Line] = []
    for line in lines:
        known = (*rivals, *others)
        if all(_said(line) != _said(each) and line.agrees(each) is False for each in known):
            others.append(line)
    return others


def is_within(ledger: Ledger, outer: Words, inner: Words) -> bool:
    """Whether one line of revenue is among the rows next to another that add up to it."""
    parent, child = revenue_of(ledger, outer), revenue_of(ledger, inner)
    if not (parent and child) or parent.line.table is None or parent.line.table != child.line.table:
        return False
    if parent.fit.shortened or child.fit.shortened:
        return False
    span, total = next(iter(parent.line.cells.items()))
    rows = [
        line
        for line in ledger.tables[parent.line.table]
        if span in line.cells and _is_of(line, frozenset({"money"}))
    ]
    at = rows.index(parent.line)
    for side in (rows[at + 1 :], rows[:at][::-1]):
        sums = list(accumulate(line.cells[span].value for line in side))
        if total.value in sums and child.line in side[: sums.index(total.value) + 1]:
            return True
    return False


def name_words(name: str) -> Words:
    return telling(words(name))
