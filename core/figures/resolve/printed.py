"""The printed lines for one spelling of a name: by their measure, or by their label."""

from collections.abc import Iterator
from functools import cache

from core.figures.index.lines import Line
from core.figures.index.titles import lists_sales
from core.figures.ledger import Ledger
from core.figures.resolve.choice import Source
from core.figures.resolve.naming import EXACT, acronyms
from core.figures.resolve.sources import CHANGES, LEVELS, labelled, measured, revenue_of
from core.filings.document import SectionKind
from core.vocabulary.measures import MEASURES, Measure
from core.vocabulary.names import NAMES, Words, telling, words

VAGUE = ("earnings", "total_expenses", "margin")
"""These measures are what is left of a label such as "interest income" or "fuel expense"."""

_COSTS = ("operating_expenses", "noninterest_expense")
_MONEY = frozenset({"money"})


def lines_of_measure(
    ledger: Ledger, measure: Measure, name: Words, quarters: int, kinds: frozenset[str]
) -> list[Source]:
    own = measured(ledger, measure, name, quarters, kinds)
    if own and own[0].fit == EXACT and (own[0].line.primary or measure.key not in VAGUE):
        return own
    found = [own, *_by_other_words(ledger, measure, name, quarters, kinds)]
    if measure.key == "total_expenses" and name and revenue_of(ledger, name):
        found = [[each for each in sources if _is_all_costs(each)] for sources in found]
    return min(filter(None, found), key=_merit, default=[])


def lines_of_label(
    ledger: Ledger, name: Words, quarters: int, kinds: frozenset[str]
) -> tuple[list[Source], Measure | None]:
    """The lines that a bare name means, and their measure. A part's name means its revenue."""
    revenue = MEASURES["revenue"]
    part = measured(ledger, revenue, name, quarters, CHANGES if kinds == CHANGES else LEVELS)
    is_wanted = bool(part and kinds & {"money", "change"})
    if is_wanted and part[0].fit.closeness == EXACT.closeness:
        return part, revenue
    label = labelled(ledger, name, quarters, kinds)
    if label and kinds == {"percent"}:
        # A row's share of revenue, printed beside its amount, is not what its name means.
        amounts = part or labelled(ledger, name, quarters, _MONEY)
        label = [] if amounts and amounts[0].fit <= label[0].fit else label
    is_firm = label and (label[0].line.primary or label[0].line.kind == "count")
    if not is_wanted or (is_firm and label[0].fit.closeness < part[0].fit.closeness):
        return label, None
    return part, revenue


def _by_other_words(
    ledger: Ledger, measure: Measure, name: Words, quarters: int, kinds: frozenset[str]
) -> Iterator[list[Source]]:
    """Lines that were not taken for the measure, though their label has a word for it."""
    if not name and (measure.statement or measure.key in VAGUE):
        return
    fitting = kinds if kinds == CHANGES else frozenset({measure.kind})
    fitting |= {"count"} if "unit" in name and kinds != CHANGES else set()
    is_known = any(word in ledger.by_word for word in name)
    for phrase in _phrases(measure):
        sought = name if is_known and measure.key != "earnings" else ()
        found = labelled(ledger, (*name, *phrase), quarters, fitting, sought)
        is_named = _is_spelled_out if name else _says_so
        yield [each for each in found if is_named(each.line, phrase) and _may_be(each, measure)]
    if measure.key == "total_expenses":
        yield from (measured(ledger, MEASURES[key], name, quarters, kinds) for key in _COSTS)
        found = labelled(ledger, name, quarters, _MONEY) if kinds == LEVELS else []
        yield [source for source in found if _is_a_cost(source.line, ledger)]


def _is_all_costs(source: Source) -> bool:
    """A segment's row under "Capital expenditures" or "Restructuring costs" is one cost of many."""
    line = source.line
    is_total = line.key in ("total_expenses", *_COSTS) and not source.fit.unsaid
    return (is_total or line.primary) and not source.fit.from_context


def _merit(sources: list[Source]) -> tuple[int, ...]:
    fit = sources[0].fit
    return *fit.closeness, not sources[0].line.primary, *fit


def _is_spelled_out(line: Line, phrase: Words) -> bool:
    """A measure's short name is never another label's initials: "OI" is not "Other income"."""
    return len(phrase) > 1 or phrase[0] not in acronyms(line.label)[0]


def _says_so(line: Line, phrase: Words) -> bool:
    """For the whole company's figure, neither a caption nor a label's initials are enough."""
    if line.measure or (line.is_amount and line.section is SectionKind.NOTES and not line.tagged):
        return False
    own = {word for title in line.titles for word in words(title)}
    own.update(word for part in line.printed for word in part.words)
    if "gross" in words(line.label) and "gross" not in phrase:
        return False
    return set(phrase) <= own | NAMES.implied | NAMES.counted


def _may_be(source: Source, measure: Measure) -> bool:
    line = source.line
    if line.measure is measure or lists_sales(line.label):
        return False
    if measure.key == "earnings" and line.is_balance:
        return "retained" in words(line.label)
    is_misplaced = measure.statement and line.is_balance != (measure.statement == "balance")
    if is_misplaced and line.table is not None:
        return False
    if not source.fit.from_context or measure.key == "total_expenses":
        return True
    return line.measure is None and not measure.statement and measure.key not in VAGUE


def _is_a_cost(line: Line, ledger: Ledger) -> bool:
    """A cost's row may be just "Fuel", in the income statement or under a total of costs."""
    if line.is_balance or line.measure:
        return bool(line.measure and line.measure.cost)
    if line.total and line.total.measure and line.total.measure.cost:
        return True
    is_on_face = line in ledger.statements[SectionKind.INCOME_STATEMENT]
    return is_on_face and "income" not in words(line.label)


@cache
def _phrases(measure: Measure) -> list[Words]:
    said = (telling(words(phrase)) for phrase in measure.phrases)
    return [phrase for phrase in dict.fromkeys(said) if not set(phrase) <= NAMES.implied]
