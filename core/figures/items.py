"""Reads the named items of a formula off a filing, and off earlier ones for what it lacks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial, reduce

from core.figures import caution
from core.figures.index.lines import last_place
from core.figures.ledger import Ledger
from core.figures.periods import Periods
from core.figures.plausibility import check_range
from core.figures.resolve.choice import Source
from core.figures.resolve.ways import Definition, Lines, Way, ways
from core.figures.spans import Span
from core.figures.undecided import Ambiguous, Missing, NoComparative, Undecided, Unnamed
from core.figures.values import Printed, Value, combine
from core.filings.document import Fact
from core.formulas.describe import describe
from core.formulas.tree import Item, Node, items
from core.text.wording import capital
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import telling, words

# With more rivals than this, the line that was meant may well be none of them.
MAX_RIVALS = 3
# A figure of fewer steps than this, such as $2.8 billion, is too rough for exact growth.
_PLACES_ENOUGH = 100
_STANDARD_TAGS = caution.assumed(
    "This sum is from the SEC's data, which leaves out any part that the company tags its own way."
)


Evaluate = Callable[[Node, Span, frozenset[str]], Value]


class Items:
    def __init__(
        self,
        periods: Periods,
        evaluate: Evaluate,
        choices: Mapping[Item, int],
    ) -> None:
        self.past = periods.past
        self.ledger = self.past[0]
        self.trail = periods.trail
        self._periods = periods
        self._evaluate = evaluate
        self._choices = choices
        self.settled: dict[tuple[Item, frozenset[str]], Way] = {}
        self._defining: list[Definition] = []

    def read(self, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        """The way that gives the judged period is kept for the periods that it is compared with."""
        if item.company:
            raise Missing(f"{item.company}'s figures are not in this company's filings.")
        if way := self.settled.get((item, kinds)):
            return self._by(way, item, span, kinds)
        failure: Undecided | None = None
        for rivals in self._ways(item, span, kinds):
            usable: list[Way] = []
            for way in rivals:
                mark = self.trail.mark()
                try:
                    self._by(way, item, span, kinds)
                    usable.append(way)
                except (Missing, Unnamed) as error:
                    failure = failure or (error if isinstance(error, Missing) else None)
                self.trail.back_to(mark)
            if usable:
                way = self.settled[item, kinds] = self._pick(item, usable)
                return self._by(way, item, span, kinds)
        raise failure or _unnamed(item)

    def _ways(self, item: Item, span: Span, kinds: frozenset[str]) -> Iterator[list[Way]]:
        """A filing with no line for a part of a sum has no such part. Data may merely lack it."""
        fuller: list[set[Item]] = []
        for rivals in ways(self.ledger, item, span.quarters, kinds):
            if self.ledger.is_data and isinstance(rivals[0], Definition):
                parts = set(items(rivals[0].node))
                if any(parts < other for other in fuller):
                    continue
                fuller.append(parts)
            yield rivals

    def _pick(self, item: Item, rivals: list[Way]) -> Way:
        if len(rivals) > 1:
            self.trail.rivals[item] = rivals
            fits = [way.sources[0].fit for way in rivals if isinstance(way, Lines)]
            unsure = any(fit.shortened or fit.inside or (fit.unsaid and item.name) for fit in fits)
            if unsure or len(rivals) > MAX_RIVALS:
                titles = list(dict.fromkeys(f"“{title_of(way)}”" for way in rivals))
                listed = f": {', '.join(titles[:4])}" if len(titles) > 1 else ""
                raise Ambiguous(f"More than one line could be {describe(item)}{listed}.")
        way = rivals[min(self._choices.get(item, 0), len(rivals) - 1)]
        if isinstance(way, Definition) and isinstance(way.node, Item) and not way.note:
            self.trail.meanings[item] = way.node
        elif isinstance(way, Lines) and item.measure is None and way.measure:
            self.trail.meanings[item] = Item(way.measure.key, item.name)
        return way

    def _by(self, way: Way, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        if isinstance(way, Definition):
            value = self._defined(way, item, span, kinds)
            self._must_be_of_one_part(way, item)
            measure = MEASURES.get(item.measure or "")
            if measure and measure.cost and value.amount < 0:
                raise _unnamed(item)
            if measure and measure.kind in ("ratio", "percent") and value.kind == "money":
                raise _unnamed(item)
            if measure and measure.kind == "count":
                value = replace(value, unit="count", scale=0)
        else:
            value = self._printed(way, item, span, kinds)
        check_range(item, value)
        if way.note:
            self.trail.notes.append(way.note)
        if self.ledger.is_data and isinstance(way, Lines) and way.measure and way.measure.adds_up:
            self.trail.notes.append(_STANDARD_TAGS)
        return value

    def _must_be_of_one_part(self, way: Definition, item: Item) -> None:
        """A profit of "Chips & Boards" is not to be divided by the revenue of "Chips"."""
        inputs = items(way.node) if item.name else []
        found = [one for (each, _), one in self.settled.items() if each in inputs]
        sources = [one.sources[0] for one in found if isinstance(one, Lines)]
        idle = self.ledger.company | {"segment"}
        names = {frozenset(telling(words(source.title))) - idle for source in sources}
        if len(names) > 1 and len({bool(source.fit.shortened) for source in sources}) > 1:
            titles = " and ".join(f"“{source.title}”" for source in sources)
            raise Ambiguous(f"{titles} may not be the same business. Write its name in full.")

    def _defined(self, way: Definition, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        """The search for a printed "net debt to EBITDA" can lead back to the ratio's formula."""
        if way in self._defining:
            raise _unnamed(item)
        self._defining.append(way)
        mark = self.trail.mark()
        try:
            return self._evaluate(way.node, span, kinds)
        except Missing:
            self.trail.back_to(mark)
            if value := self._defined_earlier(item, span):
                return value
            raise
        finally:
            self._defining.pop()

    def _printed(self, way: Lines, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        first = way.sources[0].line
        span = Span(span.back, 0) if first.is_balance else span
        is_unread = span.back == 4 and self._has_comparatives(way, span)

        def stated(place: int, wanted: Span) -> Value | None:
            ledger = self.past[place]
            if place == 0:
                return self._cells(ledger, way, wanted)
            is_lacking = is_unread and item.name and not way.sources[0].cell(span)
            if is_lacking and not self.past.is_proven(item, place):
                return None  # Nothing shows that the other report means the same part by the name.
            for rivals in ways(ledger, item, wanted.quarters, kinds):
                same = [each for each in rivals if isinstance(each, Lines) and _is_same(each, way)]
                if len(same) == 1 and (value := self._cells(ledger, same[0], wanted)):
                    return value
            return None if first.change else self._as_a_whole(item, place, wanted)

        if value := self._periods.value(item, span, None if first.change else first.kind, stated):
            return value
        when = self.ledger.calendar.label(span)
        said = (
            f"The filing does not give {describe(item)} {'for' if span.quarters else 'at'} {when}"
        )
        if is_unread:
            raise NoComparative(f"{capital(describe(item))} for {when} could not be read.")
        if span.back > 0:
            said = f"{said}, and no earlier report at hand does. {self.past.missing or ''}"
        raise Missing(f"{said.rstrip('. ')}.")

    def _has_comparatives(self, way: Lines, span: Span) -> bool:
        """Whether it is a report's table, which gives the line for the same period of this year."""
        is_in_a_table = self.ledger.document.is_periodic and way.sources[0].line.table is not None
        now = Span(0, span.quarters)
        return is_in_a_table and span.quarters > 0 and all(one.cell(now) for one in way.sources)

    def _defined_earlier(self, item: Item, span: Span) -> Value | None:
        """Where earlier reports print the measure itself, or make it of other lines."""
        measure = MEASURES.get(item.measure or "")
        if measure and measure.statement and not item.name and self.past.has_reports:
            is_balance = measure.statement == "balance"
            span = Span(span.back, 0) if is_balance else span
            return self._periods.value(item, span, measure.kind, partial(self._as_a_whole, item))
        return None

    def _as_a_whole(self, item: Item, place: int, span: Span) -> Value | None:
        """However a report arrives at a measure, if it is shown to mean the same by it."""
        found = self.past.alone(self.past[place], item, span) if item.measure else None
        if found is None or found.value.is_derived or not self.past.is_proven(item, place):
            return None
        self.trail.facts += found.facts
        return found.value

    def _cells(self, ledger: Ledger, way: Lines, span: Span) -> Value | None:
        facts = [source.cell(span) for source in way.sources]
        if not all(facts):
            return None
        values = []
        for source, fact in zip(way.sources, filter(None, facts), strict=True):
            self.trail.facts.append((ledger.document, fact))
            amount = _signed(fact.value, source, way)
            steps = (
                Printed(amount, fact.unit, fact.scale, _rounding(fact, source.line.table is None)),
            )
            value = Value(amount, fact.unit, steps, span=span, end=fact.period.end)
            values.append(replace(value, scale=fact.scale, signed=source.line.change))
        return reduce(lambda left, right: combine("+", left, right), values)


def title_of(way: Way) -> str:
    return describe(way.node) if isinstance(way, Definition) else way.sources[0].title


def _unnamed(item: Item) -> Unnamed:
    return Unnamed(f"No line of the filing matches “{describe(item)}”.", item)


def _rounding(fact: Fact, is_in_prose: bool) -> Decimal:
    step = last_place(fact)
    if fact.unit == "percent":
        return step / 2 if step >= 1 else Decimal(0)
    return (
        step / 2
        if is_in_prose and fact.scale and step * _PLACES_ENOUGH > abs(fact.value)
        else Decimal(0)
    )


def _is_same(one: Lines, other: Lines) -> bool:
    a, b = one.sources[0], other.sources[0]
    same_kind = (a.line.first.unit, a.line.is_balance) == (b.line.first.unit, b.line.is_balance)
    return same_kind and a.fit.shortened <= b.fit.shortened


def _signed(value: Decimal, source: Source, way: Lines) -> Decimal:
    """Outflows are positive, and a row that is called a loss is negative, however printed."""
    if way.is_unsigned:
        return abs(value)
    line = source.line
    if line.negated:
        return -value
    label = line.label.lower()
    only_loss = "loss" in label and not any(word in label for word in ("income", "earn", "profit"))
    if only_loss and not line.tagged and not line.change and way.measure and way.measure.loss:
        return -abs(value)
    return value
