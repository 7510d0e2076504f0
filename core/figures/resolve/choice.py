"""Of the lines that fit a name, the one that is meant, or the rivals if that cannot be told."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.figures.index.footing import total_among
from core.figures.index.lines import Line, same_figure
from core.figures.resolve.naming import EXACT, Fit
from core.figures.spans import Span
from core.filings.document import Fact


@dataclass(frozen=True)
class Source:
    line: Line
    peers: tuple[Line, ...] = ()
    """Lines of the same name that do not contradict it, and may have other periods."""
    fit: Fit = EXACT

    def cell(self, span: Span) -> Fact | None:
        if span in self.line.cells:
            return self.line.cells[span]
        having = [peer for peer in self.peers if span in peer.cells]
        if confirmed := next((peer for peer in having if peer.agrees(self.line)), None):
            return confirmed.cells[span]
        facts = [peer.cells[span] for peer in having if peer.signature == self.line.signature]
        return facts[0] if facts and all(same_figure(facts[0], fact) for fact in facts) else None

    @property
    def title(self) -> str:
        line = self.line
        parts = line.parts if line.measure else line.printed[:1]
        titles = [part.title for part in (line.within, *reversed(parts)) if part]
        return ", ".join(dict.fromkeys(titles)) or line.label


def belongs(line: Line | None, revenue: Source | None) -> bool | None:
    """Whether a line of revenue is this one, by its figures. None if that cannot be told."""
    if line is None or revenue is None:
        return None
    verdict = None
    for span, fact in line.cells.items():
        if fact.value and (other := revenue.cell(span)):
            if not same_figure(fact, other):
                return False
            verdict = True
    return verdict


def choose(fits: Mapping[Line, Fit | None], quarters: int, whole: Source | None) -> list[Source]:
    """The line that fits best, or its rivals too. `whole` is the company's revenue."""
    fitting = _without_asides({line: found for line, found in fits.items() if found is not None})
    current = [line for line in fitting if line.is_current]
    if not current:
        return []

    def rank(line: Line) -> tuple[int, ...]:
        of_whole = belongs(line.total, whole) or (not line.parts and belongs(line.revenue, whole))
        is_placed = line.revenue is not None and line.revenue is not line
        is_placed = is_placed and not (line.primary and line.key == "revenue")
        return *line.standing[:3], not of_whole, not is_placed, *line.standing[3:]

    closest = min(fitting[line] for line in current)
    # The quarter and the year to date may be in tables that word their headings differently.
    timely = [
        line
        for line in current
        if (Span(0, quarters) in line.cells or line.is_balance)
        and fitting[line].closeness == closest.closeness
        and fitting[line].from_context <= closest.from_context
        and fitting[line].slack <= closest.slack
    ]
    best = min(fitting[line] for line in timely or current)
    lines = [line for line in timely or current if fitting[line] == best]
    if lines[0].measure is None and not lines[0].primary:
        # Each segment's table has a row with this label, and a tidier heading makes none surer.
        labels = {line.label for line in lines}
        lines += [
            line
            for line in current
            if line.label in labels
            and line not in lines
            and fitting[line].closeness == best.closeness
            and not fitting[line].from_context
        ]
    lines = _shortest(lines) if best.shortened else lines
    lines = [line for line in lines if Span(0, quarters) in line.cells or line.is_balance] or lines
    lines.sort(key=rank)
    if lines[0].is_prose:
        # A sentence rounds what a table prints in full, and for more periods.
        in_tables = [line for line in current if line.table is not None and line.agrees(lines[0])]
        lines = sorted(in_tables, key=rank)[:1] or lines
    top = rank(lines[0])
    rivals = _differing([line for line in lines if rank(line) == top])
    alike = [line for line in current if fitting[line]._replace(unsaid=best.unsaid) == best]
    if best.unsaid and not best.shortened and (total := total_among(_differing(alike))):
        # The name says of no region, and one row is the sum of the regions'.
        rivals = [total]
    elif best.shortened:
        rivals += _other_names(lines, rivals)
    elif lines[0].primary and lines[0].measure and not lines[0].parts:
        rivals = rivals[:1]
    elif whole is None and all(
        line.key == "revenue" and line.is_amount and not line.parts for line in rivals
    ):
        # With no income statement to go by, the company's revenue is the largest.
        rivals = [max(rivals, key=lambda line: line.size)]
    closeness = fitting[lines[0]].closeness
    peers = sorted(
        (line for line in fitting if fitting[line].closeness <= closeness),
        key=lambda line: line.standing,
    )
    return [
        Source(line, tuple(peer for peer in peers if peer.agrees(line) is not False), best)
        for line in rivals
    ]


def _without_asides(fitting: dict[Line, Fit]) -> dict[Line, Fit]:
    """Under another tag than the statement's, a sentence gives only an effect on the line."""
    tags = {line.first.concept for line in fitting if line.primary and line.tagged}

    def is_aside(line: Line) -> bool:
        is_whole = line.measure is not None and not line.parts
        return line.table is None and line.tagged and is_whole and line.first.concept not in tags

    return {line: fit for line, fit in fitting.items() if not (tags and is_aside(line))}


def _differing(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if all(line.agrees(each) is False for each in kept):
            kept.append(line)
    return kept


def _said(line: Line) -> frozenset[str]:
    parts = line.parts if line.measure else line.printed
    return frozenset(word for part in parts for word in min(part.aliases, key=len))


def _shortest(lines: list[Line]) -> list[Line]:
    """ "Energy" is "Energy and storage" rather than "Energy and storage leasing"."""
    names = {_said(line) for line in lines} - {frozenset()}
    return [line for line in lines if not any(name < _said(line) for name in names)]


def _other_names(lines: list[Line], rivals: list[Line]) -> list[Line]:
    """Lines that a shortened name fits as well, however much lower they stand."""
    others: list[Line] = []
    for line in lines:
        if all(
            _said(line) != _said(each) and line.agrees(each) is False for each in (*rivals, *others)
        ):
            others.append(line)
    return others
