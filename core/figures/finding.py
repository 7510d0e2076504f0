"""Every way in which one filing may give a named item, best first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from core.figures import tree
from core.figures.balances import addends, both_halves, other_half
from core.figures.customers import largest_customer
from core.figures.formula import parse
from core.figures.ledger import Ledger
from core.figures.measures import MEASURES, Measure, split_measure
from core.figures.naming import EXACT
from core.figures.sources import CHANGES, LEVELS, Source, labelled, measured, name_words
from core.figures.spellings import spellings
from core.figures.tree import Item, Node
from core.figures.words import NAMES, Words, telling, words
from core.filings.document import SectionKind

_OUTFLOW = re.compile(r"(?i)(?:purchases?|payments?|additions?|repayments?|acquisitions?)\b")
_NOT_OPERATING = re.compile(r"(?i)before interest|\bebit\b|^(?:total |segment )?margin$")
# These measures are what is left of a name such as "interest income" or "fuel expense".
_COSTS = ("operating_expenses", "noninterest_expense")
_VAGUE = ("earnings", "total_expenses", "margin")


@dataclass(frozen=True)
class Lines:
    """Lines to be added up. Mostly there is just one."""

    sources: tuple[Source, ...]
    measure: Measure | None
    note: str = ""

    @property
    def is_outflow(self) -> bool:
        line = self.sources[0].line
        if self.measure:
            return self.measure.cost and not line.change
        return bool(_OUTFLOW.match(line.label)) and not line.change


@dataclass(frozen=True)
class Definition:
    node: Node
    note: str = ""


Way = Lines | Definition


def ways(ledger: Ledger, item: Item, quarters: int, kinds: frozenset[str]) -> Iterator[list[Way]]:
    """Each list holds rivals: ways that the name fits equally well."""
    if item.measure is None:
        yield from _by_label(ledger, item, quarters, kinds)
        return
    measure = MEASURES[item.measure]
    if measure.kind == "rate":
        kinds = CHANGES
    elif kinds != CHANGES:
        kinds = LEVELS
    named = not set(name_words(item.name)) <= ledger.company
    if measure.adds_up and not named and kinds != CHANGES and (lines := addends(ledger, measure)):
        yield [Lines(tuple(Source(line, (), EXACT) for line in lines), measure)]
    if (
        measure.key == "largest_customer"
        and kinds != CHANGES
        and not named
        and (line := largest_customer(ledger, quarters))
    ):
        yield [Lines((Source(line, (), EXACT),), measure)]
    printed = _printed(ledger, measure, item.name, quarters, kinds)
    first = measure.own or not measure.define or (measure.key in _VAGUE and named)
    first = first or bool(NAMES.qualifiers.intersection(words(item.name)))
    if measure.key == "gross_margin" and not named:
        # Where the statement has no gross profit, companies differ on what goes into it.
        first = not any(line.primary for line in ledger.by_measure["gross_profit"])
    if printed and first:
        yield printed
    if kinds != CHANGES or measure.key in _VAGUE:
        definitions: list[Way] = [_define(measure, text, item.name) for text in measure.define]
        if measure.key == "earnings" and named:
            # A segment's profit is before interest and tax, where it has such a line.
            definitions.insert(0, definitions.pop(1))
        yield from [definitions] if measure.either else ([each] for each in definitions)
    if printed and not first:
        yield printed


def _printed(
    ledger: Ledger, measure: Measure, name: str, quarters: int, kinds: frozenset[str]
) -> list[Way]:
    said = tuple(word for word in name_words(name) if word not in ("fleet", "base", "count"))
    for spelling, assumed in spellings(said, ledger) if said else [((), False)]:
        found = [measured(ledger, measure, spelling, quarters, kinds)]
        if spelling or not (measure.statement or measure.key in _VAGUE):
            fitting = kinds if kinds == CHANGES else frozenset({measure.kind})
            for phrase in _phrases(measure):
                label = labelled(ledger, (*spelling, *phrase), quarters, fitting)
                found.append([each for each in label if _may_be(each, measure)])
        if spelling and measure.key == "total_expenses":
            found += (measured(ledger, MEASURES[key], spelling, quarters, kinds) for key in _COSTS)
        if spelling and measure.key == "total_expenses" and kinds != CHANGES:
            label = labelled(ledger, spelling, quarters, frozenset({"money"}))
            found.append([each for each in label if _is_a_cost(each, ledger)])
        best = min(filter(None, found), key=_merit, default=None)
        if best and len(best) == 1 and (halves := other_half(ledger, best[0].line)):
            best = [Source(line, (), best[0].fit) for line in halves]
        if best:
            return _as_ways(best, measure, name, assumed)
    return []


def _merit(sources: list[Source]) -> tuple[int, ...]:
    fit = sources[0].fit
    return *fit.closeness, not sources[0].line.primary, *fit


def _is_a_cost(source: Source, ledger: Ledger) -> bool:
    """A cost's row in the income statement may be just "Fuel"."""
    line = source.line
    if line.is_balance or (line.measure and line.measure.key != "total_expenses"):
        return bool(line.measure and line.measure.cost)
    if line.measure or (line.total and line.total.measure and line.total.measure.cost):
        return True
    return line in ledger.statements[SectionKind.INCOME_STATEMENT] and "income" not in words(
        line.label
    )


def _may_be(source: Source, measure: Measure) -> bool:
    """A row called "Services" under the heading "Revenue" is still a cost if it is tagged as one."""
    other = source.line.measure
    if measure.statement and other is not measure and source.line.table is not None:
        if source.line.is_balance != (measure.statement == "balance"):
            return False
    if (
        source.line.is_balance
        and measure.key == "earnings"
        and "retained" not in words(source.line.label)
    ):
        return False
    if (
        source.fit.from_context
        and (measure.statement or measure.key in _VAGUE)
        and measure.key != "total_expenses"
    ):
        return other is measure
    return other is None or other is measure or measure.key in _VAGUE or not source.fit.from_context


def _by_label(
    ledger: Ledger, item: Item, quarters: int, kinds: frozenset[str]
) -> Iterator[list[Way]]:
    said = name_words(item.name)
    revenue = MEASURES["revenue"]
    for spelling, assumed in spellings(said, ledger):
        if not spelling:
            return
        part = measured(
            ledger, revenue, spelling, quarters, CHANGES if kinds == CHANGES else LEVELS
        )
        label = labelled(ledger, spelling, quarters, kinds)
        if label and kinds == {"percent"}:
            # A row's share of revenue, printed beside its amount, is not what its name means.
            amounts = part or labelled(ledger, spelling, quarters, frozenset({"money"}))
            label = [] if amounts and amounts[0].fit <= label[0].fit else label
        fits = kinds & {"money", "change"}
        if (
            part
            and fits
            and not (
                label and label[0].fit.closeness < part[0].fit.closeness and label[0].line.primary
            )
        ):
            yield _as_ways(part, revenue, item.name, assumed)
            return
        if label:
            yield _as_ways(label, None, item.name, assumed)
            return
    if (found := split_measure(words(item.name))) and not found.loss:
        yield [Definition(Item(found.measure.key, " ".join(found.rest)))]


def _as_ways(sources: list[Source], measure: Measure | None, name: str, assumed: bool) -> list[Way]:
    if both_halves([source.line for source in sources]):
        note = f"{sources[0].line.label} is the current and the non-current line together."
        return [Lines(tuple(sources), measure, note)]
    return [Lines((source,), measure, _note(source, measure, name, assumed)) for source in sources]


def _note(source: Source, measure: Measure | None, name: str, assumed: bool) -> str:
    if assumed or source.fit.shortened:
        return f"“{name}” was read as “{source.title}”."
    if measure and measure.assumed:
        return f"Uses the company's own figure for {measure.name}: “{source.line.label}”."
    label = source.line.label
    if measure and measure.key == "operating_income" and not source.line.tagged:
        titles = (label, source.line.column, *source.line.groups)
        if stand_in := next(filter(_NOT_OPERATING.search, titles), None):
            return f"“{stand_in}” was taken as operating income."
    return ""


def _define(measure: Measure, text: str, name: str) -> Definition:
    def narrow(node: Node) -> Node | None:
        if not isinstance(node, Item):
            return None
        if node.measure == "revenue":
            # An adjusted margin is of plain revenue.
            kept = (word for word in name.split() if not set(words(word)) & {"adjusted", "core"})
            return Item("revenue", " ".join(kept))
        return Item(node.measure, f"{name} {node.name}".strip())

    node = tree.rewrite(parse(text), narrow)
    title = measure.name[0].upper() + measure.name[1:]
    return Definition(node, f"{title} was taken as {measure.assumed}." if measure.assumed else "")


@cache
def _phrases(measure: Measure) -> list[Words]:
    said = (telling(words(phrase)) for phrase in measure.phrases)
    return [phrase for phrase in dict.fromkeys(said) if not set(phrase) <= NAMES.implied]
