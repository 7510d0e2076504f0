"""Other readings of a claim, for a reviewer who says "Wrong metric or period"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from core.figures.catalog import item_of
from core.figures.checks import run_test
from core.figures.ledger import Ledger, ledger_of
from core.figures.resolve.sources import name_words
from core.figures.undecided import Undecided
from core.filings.document import Document
from core.formulas import describe, tree
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node
from core.record import Record
from core.theses.thesis import Claim, Tests
from core.verdicts.lines.conditions import conditions
from core.vocabulary.measures import MEASURES
from core.vocabulary.names import NAMES

MAX_ALTERNATIVES = 12
# Slack's limit on the text of a menu's option.
MAX_LABEL = 75
_MOST_LINES = 20
_KIN = (
    ("gross_margin", "operating_margin", "ebitda_margin", "pretax_margin", "net_margin", "margin"),
    ("revenue", "gross_profit", "operating_income", "ebitda", "net_income", "eps", "earnings"),
    ("free_cash_flow", "operating_cash_flow"),
    ("fcf_margin", "ocf_margin"),
    ("cash", "cash_and_short_term_investments", "cash_and_investments", "net_cash"),
    ("debt", "long_term_debt", "net_debt"),
    ("diluted_shares", "shares_outstanding"),
    ("buybacks", "shareholder_returns", "dividends_paid"),
    ("operating_expenses", "total_expenses", "sga"),
    ("backlog", "remaining_performance_obligations", "deferred_revenue"),
)

Rewrite = Callable[[Node], Node]


class Alternative(Record):
    label: str
    tests: Tests


def alternatives(
    claim: Claim, document: Document, earlier: Sequence[Document] = ()
) -> list[Alternative]:
    """Each changes the period or the line, in the claim and its falsifiers alike."""
    ledger = ledger_of(document)
    if ledger is None:
        return []
    read = conditions(claim, document, earlier)
    if any(each.horizon and each.horizon.waits for each in read):
        return []  # A written formula would be tested at once.
    tests = [parse(each.tested.check.test) if each.tested else each.test for each in read]
    main = next(filter(None, tests), None)
    if main is None:
        return []
    now = next((each.tested.check.figure for each in read if each.tested), None)
    seen = {(now.value, now.period)} if now and read[tests.index(main)].tested else set()
    found: list[Alternative] = []
    pairs = zip_longest(_periods(ledger), _lines(main, ledger))
    for rewrite in filter(None, (each for pair in pairs for each in pair)):
        if (changed := rewrite(main)) == main:
            continue
        try:
            figure = run_test(changed, ledger, earlier).check.figure
        except (Undecided, ArithmeticError):
            continue
        if (figure.value, figure.period) not in seen:
            seen.add((figure.value, figure.period))
            label = _label(describe.read_as(parse(figure.formula)), figure.shown)
            found.append(Alternative(label=label, tests=_rewritten(tests, rewrite)))
    return found[:MAX_ALTERNATIVES]


def _rewritten(tests: list[Node | None], rewrite: Rewrite) -> Tests:
    """None for a test that stays as it is."""
    new = (test and rewrite(test) for test in tests)
    return tuple(tree.write(a) if a and a != b else None for a, b in zip(new, tests, strict=True))


def _label(name: str, shown: str) -> str:
    room = MAX_LABEL - len(shown) - 2
    return f"{name if len(name) <= room else name[: room - 1] + '…'}: {shown}"


def _periods(ledger: Ledger) -> Iterator[Rewrite]:
    for length in ("ytd", "quarter", "year", "ttm"):
        if not (length == "ytd" and ledger.calendar.annual):
            yield _over(length)
    for basis in (None, "qoq", "ytd"):
        yield _against(basis)


def _over(length: str) -> Rewrite:
    def place(node: Node) -> Node:
        if isinstance(node, Call) and node.function in tree.PERIOD_FUNCTIONS:
            node = node.arguments[0]
        return Call(length, (node,))

    return lambda test: tree.each_figure(test, place)


def _against(basis: str | None) -> Rewrite:
    def compare(node: Node) -> Node | None:
        if not (isinstance(node, Call) and node.function in ("growth", "change")):
            return None
        measures = [MEASURES.get(item.measure or "") for item in tree.items(node)]
        of_balances = all(measure and measure.statement == "balance" for measure in measures)
        return replace(node, option=basis) if basis != "ytd" or of_balances else node

    return lambda test: tree.rewrite(test, compare)


def _lines(test: Node, ledger: Ledger) -> Iterator[Rewrite]:
    item = tree.items(tree.judged(test))[0]
    for other in dict.fromkeys((*_namesakes(item, ledger), *_kin(item))):
        yield _swap(item, other)


def _swap(item: Item, other: Item) -> Rewrite:
    return lambda test: tree.substitute(test, item, other)


def _kin(item: Item) -> Iterator[Item]:
    for family in _KIN:
        if (item.measure or "revenue") in family:
            yield from (Item(key, item.name) for key in family)
    if item.measure:
        yield Item(item.measure, "" if item.name else "adjusted")


def _namesakes(item: Item, ledger: Ledger) -> Iterator[Item]:
    """Lines that share words with the item's name, those with most in common first."""
    said = set(name_words(item.name)) - ledger.company - NAMES.soft
    lines = {
        line: None
        for word in sorted(said)
        for line in ledger.by_word.get(word, ())
        if line.is_current
    }
    scored: list[tuple[float, tuple[int, ...], Item]] = []
    for line in lines:
        other = item_of(line)
        is_part = line.measure is not None and line.measure.key in ("revenue", item.measure)
        its = set(name_words(other.name)) if other else set()
        is_alike = 2 * len(said & its) >= len(said) and 3 * len(said & its) >= len(its)
        if other and is_alike and (is_part or item.measure is None or line.measure is None):
            other = Item(item.measure, other.name) if is_part and item.measure else other
            scored.append((-len(said & its) / len(said | its), line.standing, other))
    scored.sort(key=lambda each: each[:2])
    yield from list(dict.fromkeys(other for *_, other in scored))[:_MOST_LINES]
