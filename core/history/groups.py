"""A test on a group of companies, whose amounts add up, each for its own latest quarter."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial, reduce

from core.figures import caution
from core.figures.checks import Tested, run_on
from core.figures.evaluate import Evaluator
from core.figures.spans import Span
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.figures.values import Value, combine
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node
from core.history.series import History
from core.text.wording import day
from core.vocabulary.measures import MEASURES

PERIOD = "each one's latest quarter"
_QUARTER = Span(0, 1)


def run_on_group(test: Node, members: Mapping[str, History], falsifier: int | None) -> Tested:
    """Raises Undecided, which names the member, if any one of them lacks a figure."""
    if tree.undated(test) != test:
        raise Ambiguous("The companies' fiscal years differ, so a named period is not tested.")
    test = tree.rewrite(test, _trailing_for_year)
    evaluators = {ticker: _latest(ticker, one, test) for ticker, one in members.items()}
    tested = run_on(test, _Sum(evaluators), _QUARTER, falsifier)
    calendars = {ticker: one.calendar for ticker, one in evaluators.items()}
    periods = "; ".join(
        f"{ticker} {one.label(_QUARTER)}, to {day(one.end)}" for ticker, one in calendars.items()
    )
    end = max(one.end for one in calendars.values())
    is_trailing = any(isinstance(n, Call) and n.function == "ttm" for n in tree.walk(test))
    period = f"the year to {PERIOD}" if is_trailing else PERIOD
    check = tested.check.but(figure=tested.check.figure.but(period=period, period_end=end))
    return replace(
        tested, check=check, warnings=(caution.remark(f"Added up: {periods}."), *tested.warnings)
    )


def _trailing_for_year(node: Node) -> Node | None:
    is_year = isinstance(node, Call) and node.function in ("year", "ytd")
    return replace(node, function="ttm") if isinstance(node, Call) and is_year else None


def _latest(ticker: str, history: History, test: Node) -> Evaluator:
    """On its newest report that gives the quarter."""

    def with_the_quarter(since: History) -> Evaluator:
        if (ledger := since.reports[0].ledger) is None:
            raise Missing("No figures could be read.")
        for item in tree.items(test):
            Evaluator(ledger, since.earlier).value(item, _QUARTER)
        return Evaluator(ledger, since.earlier)

    try:
        return history.newest(with_the_quarter, recent=True)
    except Undecided as failure:
        raise Missing(f"{ticker}: {failure}") from None


class _Sum(Evaluator):
    def __init__(self, members: Mapping[str, Evaluator]) -> None:
        super().__init__(next(iter(members.values())).ledger)
        self._members = members

    def _item(self, item: Item, span: Span, kinds: frozenset[str]) -> Value:
        measure = MEASURES.get(item.measure or "")
        if measure and measure.kind != "money" and measure.define and not item.name:
            return self.value(parse(measure.define[0]), span)
        amounts = (self._of_member(ticker, item, span) for ticker in self._members)
        return replace(reduce(partial(combine, "+"), amounts), end=None)

    def _of_member(self, ticker: str, item: Item, span: Span) -> Value:
        member = self._members[ticker]
        member.trail.back_to((0, 0))
        try:
            value = member.value(Call("ttm", (item,)) if span.quarters == 4 else item, span)
        except Undecided as failure:
            raise Missing(f"{ticker}: {failure}") from None
        if member.trail.rivals:
            raise Ambiguous(f"More than one line of {ticker}'s could be {describe(item)}.")
        if value.kind not in ("money", "count"):
            raise Ambiguous(f"Only amounts add up over a group, and {describe(item)} is none.")
        self.trail.facts += member.trail.facts
        bases = frozenset(b._replace(item=replace(b.item, company=ticker)) for b in value.bases)
        # How a quarter was derived is in the citations. In the working it would drown the sum.
        scale = max(value.scale, 6) if value.kind == "money" else value.scale
        return replace(replace(value, scale=scale).as_printed(), bases=bases)
