"""Every way in which one filing may give a named item, best first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.figures import caution
from core.figures.caution import Caution
from core.figures.index.balance import is_current
from core.figures.ledger import Ledger, remembered
from core.figures.plausibility import check_debt
from core.figures.resolve.balances import addends, both_halves
from core.figures.resolve.choice import Source, choose
from core.figures.resolve.customers import largest_customer
from core.figures.resolve.naming import EXACT
from core.figures.resolve.nearest import short_name
from core.figures.resolve.printed import VAGUE, lines_of_label, lines_of_measure
from core.figures.resolve.segments import asks_for_their_sum, their_sum, without_their_sum
from core.figures.resolve.shares import per_ads, stand_ins
from core.figures.resolve.sources import CHANGES, LEVELS, name_words, revenue_of, row_labelled
from core.figures.resolve.spellings import spellings, without_company
from core.formulas import tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node
from core.text.wording import capital
from core.vocabulary.measures import MEASURES, Measure, split_measure
from core.vocabulary.names import NAMES, Words, plain, words

_OUTFLOW = re.compile(r"(?i)(?:purchases?|payments?|additions?|repayments?|acquisitions?)\b")
_NOT_OPERATING = re.compile(r"(?i)before interest|\bebit\b|^(?:total |segment )?margin$")
_OTHER_INCOME = re.compile(r"(?i)other income")
_NEVER_ADJUSTED = ("revenue", "dividend_per_share", "dividends_paid")
_COUNT = re.compile(r"(?i)^number of | count$")
_PROFITS = ("operating_income", "pretax_income")
_SALES_LESS_EXPENSES = "share(revenue - total_expenses, revenue)"
_OWN_BASES = ("adjusted", "constantcurrency")
_MARKED_NON_GAAP = re.compile(r"(?i)[(\[]non-?gaap[)\]]$")
_AND = re.compile(r"(?i) and |[&,/]")
_NON = re.compile(r"(?i)non[- ](\w.*)")
_HALVES = ({("us",), ("nonus",)}, {("us",), ("non", "us")}, {("us",), ("international",)})


@dataclass(frozen=True)
class Lines:
    """Lines to be added up. Mostly there is just one."""

    sources: tuple[Source, ...]
    measure: Measure | None
    note: Caution | None = None

    @property
    def is_unsigned(self) -> bool:
        """Whether it is an outflow or a debt, which is positive however it is printed."""
        line = self.sources[0].line
        if self.measure:
            return not line.change and bool(self.measure.cost or self.measure.adds_up)
        is_cost = line.measure and line.measure.cost
        return not line.change and bool(is_cost or _OUTFLOW.match(line.label))


@dataclass(frozen=True)
class Definition:
    node: Node
    note: Caution | None = None


Way = Lines | Definition


def ways(ledger: Ledger, item: Item, quarters: int, kinds: frozenset[str]) -> Iterator[list[Way]]:
    """Each list holds rivals: ways that the name fits equally well."""
    if item.measure is None:
        if _COUNT.search(item.name):
            kinds &= {"count"}
        yield from filter(None, [_by_label(ledger, item.name, quarters, kinds)])
        return
    measure = MEASURES[item.measure]
    kinds = CHANGES if measure.kind == "rate" or kinds == CHANGES else LEVELS
    if not asks_for_their_sum(measure, item.name):
        yield from _to_a_measure(ledger, measure, item, quarters, kinds)
    elif kinds == LEVELS:
        for source in their_sum(ledger, measure, item.name, quarters):
            yield [Lines((source,), measure)]


def _to_a_measure(
    ledger: Ledger, measure: Measure, item: Item, quarters: int, kinds: frozenset[str]
) -> Iterator[list[Way]]:
    named = bool(without_company(_telling(item.name, measure), ledger))
    if kinds == LEVELS and not named and (gathered := _gathered(ledger, measure, quarters)):
        yield [gathered]
    is_printed_first = _is_printed_first(ledger, measure, item.name, named)
    if is_printed_first and (printed := _by_measure(ledger, measure, item.name, quarters, kinds)):
        yield [*printed, *map(Definition, per_ads(ledger, item) if kinds == LEVELS else ())]
    if kinds == LEVELS and (others := stand_ins(ledger, item)):
        yield [Definition(node, caution.assumed(note)) for node, note in others]
    if kinds == LEVELS or measure.key in VAGUE:
        yield from _definitions(measure, item.name, named)
    if not is_printed_first and (
        printed := _by_measure(ledger, measure, item.name, quarters, kinds)
    ):
        yield printed
    if named and kinds == LEVELS:
        yield from filter(None, [_for_a_segment(ledger, measure, item.name, quarters)])


def _for_a_segment(ledger: Ledger, measure: Measure, name: str, quarters: int) -> list[Way]:
    """What stands in for a segment's profit, costs or margin, where the filing does not give it."""
    if measure.key == "total_expenses":
        note = caution.assumed(f"The costs of “{name}” were taken as its cost of revenue.")
        return [Definition(Item("cost_of_revenue", name), note)]
    if measure.key == "noninterest_income":
        return _by_label(ledger, f"{name} fees", quarters, LEVELS)  # "Membership fee income"
    if measure.key == "margin":
        # A lender's expenses leave out its credit losses, which its profit does not.
        if _by_measure(ledger, MEASURES["pretax_income"], name, quarters, LEVELS):
            return []
        note = caution.assumed(f"The margin of “{name}” was taken as its sales less its expenses.")
        return [replace(_define(measure, _SALES_LESS_EXPENSES, name), note=note)]
    if measure.key not in _PROFITS or not NAMES.qualifiers.isdisjoint(words(name)):
        return []
    if not ledger.document.is_periodic:
        return []  # Only a full report must print the profit by which a segment is run.
    found = _by_measure(ledger, measure, f"{name} adjusted", quarters, LEVELS)
    note = caution.assumed(f"The filing gives only an adjusted {measure.name} for “{name}”.")
    return [replace(way, note=note) for way in found]


def _telling(name: str, measure: Measure) -> Words:
    spare = frozenset() if measure.statement == "income" else NAMES.spare
    return tuple(word for word in name_words(name) if word not in spare)


def _gathered(ledger: Ledger, measure: Measure, quarters: int) -> Lines | None:
    """The lines of a measure that no one row names. Raises Ambiguous if they fail their check."""
    if measure.key == "largest_customer":
        line = largest_customer(ledger, quarters)
        return Lines((Source(line),), measure) if line else None
    if not (rows := addends(ledger, measure)):
        return None
    if measure.key == "debt":
        check_debt(ledger, rows)
    said = "".join(f" {'less' if row.negated else 'plus'} “{row.label}”" for row in rows[1:])
    note = caution.assumed(f"{capital(measure.name)} was taken as “{rows[0].label}”{said}.")
    return Lines(tuple(map(Source, rows)), measure, None if measure.adds_up else note)


def _definitions(measure: Measure, name: str, named: bool) -> list[list[Way]]:
    definitions: list[Way] = [_define(measure, text, name) for text in measure.define]
    if measure.key == "earnings" and named:
        # A segment's profit is before interest and tax, where it has such a line.
        definitions.insert(0, definitions.pop(1))
    return [definitions] if measure.either else [[each] for each in definitions]


def _is_printed_first(ledger: Ledger, measure: Measure, name: str, named: bool) -> bool:
    """A margin is worked out from its lines, to more places than the filing prints it."""
    if measure.key == "gross_margin" and not named:
        # A retailer with fees besides its sales has its own idea of what the margin is of.
        totals = {line.size for line in ledger.of("revenue") if line.primary and not line.parts}
        return len(totals) > 1 and not any(line.primary for line in ledger.of("gross_profit"))
    is_qualified = not NAMES.qualifiers.isdisjoint(words(name))
    return measure.own or not measure.define or is_qualified or (measure.key in VAGUE and named)


@remembered
def _by_measure(
    ledger: Ledger, measure: Measure, name: str, quarters: int, kinds: frozenset[str]
) -> list[Way]:
    said = _telling(name, measure)
    if kinds == LEVELS and "revenue" in said and (row := row_labelled(ledger, measure, name)):
        return [Lines((Source(row),), measure)]
    for spelling, assumed in spellings(said, ledger):
        if sources := lines_of_measure(ledger, measure, spelling, quarters, kinds):
            sources = [*_opening_with(ledger, measure, name, sources), *sources]
            return _as_ways(ledger, sources, measure, name, assumed)
    if measure.key == "revenue" and kinds == LEVELS and (rest := _NON.fullmatch(name)):
        return [Definition(Call("excluding", (Item("revenue"),), rest[1]))]
    if said == ("current",) and measure.statement == "balance":
        sources = lines_of_measure(ledger, measure, (), quarters, kinds)
        sheet = ledger.faces["balance"]
        rows = (each for each in sources if each.line in sheet.rows)
        return [Lines((each,), measure) for each in rows if is_current(each.line, sheet)]
    return _on_its_own_basis(ledger, measure, name, quarters, kinds)


def _opening_with(ledger: Ledger, measure: Measure, name: str, found: list[Source]) -> list[Source]:
    """ "Cloud license" may be "Cloud license and support" as well as "Cloud and license"."""
    if _AND.search(name) or not (found[0].line.is_amount and _AND.search(found[0].title)):
        return []
    if name_words(found[0].title) != name_words(name):
        return []
    rows = (row for row in ledger.faces["income"].rows if row.measure is measure)
    return [Source(row) for row in rows if plain(row.label).startswith(f"{plain(name)} and ")]


def _on_its_own_basis(
    ledger: Ledger, measure: Measure, name: str, quarters: int, kinds: frozenset[str]
) -> list[Way]:
    said = _telling(name, measure)
    if sources := _coined(ledger, measure, said, quarters, kinds):
        return _as_ways(ledger, sources, measure, f"{name} {measure.name}", True)
    # With no standard figure to differ from, the company's adjusted one is the figure.
    is_standard = measure.statement or measure.define or NAMES.qualifiers.intersection(said)
    for basis in () if is_standard else _OWN_BASES:
        if sources := lines_of_measure(ledger, measure, (*said, basis), quarters, kinds):
            return _as_ways(ledger, sources, measure, f"{name} {measure.name}".strip(), True)
    return []


def _coined(
    ledger: Ledger, measure: Measure, name: Words, quarters: int, kinds: frozenset[str]
) -> list[Source]:
    """A name that the company coined needs no "(non-GAAP)" after it, though its row has that."""
    if not name or measure.kind != "per_share" or revenue_of(ledger, name):
        return []
    for line in ledger.of(measure.key):
        said = line.parts[0].aliases[0] if line.parts else ()
        if _MARKED_NON_GAAP.search(line.label) and set(said) - {"income"} == {*name, "adjusted"}:
            return lines_of_measure(ledger, measure, said, quarters, kinds)
    return []


@remembered
def _by_label(ledger: Ledger, name: str, quarters: int, kinds: frozenset[str]) -> list[Way]:
    for spelling, assumed in spellings(name_words(name), ledger):
        if not spelling:
            # The company's name alone, as in "Acme grows 10%", stands for its revenue.
            is_revenue = name_words(name) and kinds & {"money", "change"}
            return [Definition(Item("revenue"))] if is_revenue else []
        sources, measure = lines_of_label(ledger, spelling, quarters, kinds)
        if sources:
            return _as_ways(ledger, sources, measure, name, assumed)
    rows = (line for line in ledger.lines if line.is_current and line.kind in kinds)
    if returns := choose(
        {row: EXACT for row in rows if short_name(row) == words(name)}, quarters, None
    ):
        return _as_ways(ledger, returns, None, name, True)
    found = split_measure(words(name))
    if found is None or found.loss or (found.rest and found.end < len(words(name))):
        return []
    return [Definition(Item(found.measure.key, " ".join(found.rest)))]


def _as_ways(
    ledger: Ledger, sources: list[Source], measure: Measure | None, name: str, assumed: bool
) -> list[Way]:
    if halves := both_halves(ledger, sources[0].line):
        note = f"{halves[0].label} is the current and the non-current line together."
        return [Lines(tuple(map(Source, halves)), measure, caution.assumed(note))]
    if _is_home_and_abroad(sources):
        note = f"“{name}” is its US and non-US lines together."
        return [Lines(tuple(sources), measure, caution.assumed(note))]
    sources = without_their_sum(sources)
    return [Lines((source,), measure, _note(source, measure, name, assumed)) for source in sources]


def _is_home_and_abroad(sources: list[Source]) -> bool:
    if len(sources) != 2 or not all(each.line.is_amount and each.line.parts for each in sources):
        return False
    one, other = ({part.aliases[0] for part in source.line.parts} for source in sources)
    return one ^ other in _HALVES and bool(one & other)


def _note(source: Source, measure: Measure | None, name: str, assumed: bool) -> Caution | None:
    line = source.line
    if assumed or source.fit.shortened:
        return caution.renamed(name, source.title)
    if source.fit.inside and line.within:
        return caution.assumed(f"The filing gives this only under “{line.within.title}”.")
    if measure and measure.assumed and words(line.label) != words(measure.name):
        return caution.assumed(f"Uses the company's own figure for {measure.name}: “{line.label}”.")
    if measure and measure.key == "revenue" and not line.parts and _OTHER_INCOME.search(line.label):
        return caution.assumed(f"Revenue was taken as “{line.label}”.")
    if measure and measure.key == "operating_income" and not line.tagged:
        stand_in = next(filter(_NOT_OPERATING.search, line.titles), None)
        return caution.assumed(f"“{stand_in}” was taken as operating income.") if stand_in else None
    return None


def _define(measure: Measure, text: str, name: str) -> Definition:
    def narrow(node: Node) -> Node | None:
        if not isinstance(node, Item):
            return None
        said = name.split()
        if node.measure in _NEVER_ADJUSTED:
            # An adjusted margin is of plain revenue, and a payout of the plain dividend.
            said = [word for word in said if not {"adjusted", "core"}.intersection(words(word))]
        return Item(node.measure, " ".join((*said, node.name)).strip())

    title = capital(measure.name)
    note = caution.assumed(f"{title} was taken as {measure.assumed}.") if measure.assumed else None
    return Definition(tree.rewrite(parse(text), narrow), note)
