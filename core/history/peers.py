"""A comparison between two companies, each measured on its own latest report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.figures import caution
from core.figures.checks import Tested
from core.figures.figure import Check, Figure
from core.figures.latest import on_latest
from core.figures.ledger import ledger_of
from core.figures.outcomes import COMPARE
from core.figures.shown import citations_of, figure_of, meaning
from core.figures.trail import Trail
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.filings.document import Document
from core.formulas import tree
from core.formulas.describe import SYMBOLS, describe, read_as
from core.formulas.tree import Call, Comparison, Node
from core.history.series import RATES, History

Peers = Mapping[str, History]
"""Companies' histories, by ticker."""

NO_ONE_FIGURE = "It names two companies, and not one figure to compare them on."
# Two companies' quarters are at most this far apart, even if one has yet to report.
_COMPARABLE_DAYS = 200


@dataclass(frozen=True)
class _Side:
    node: Node
    figure: Figure
    quarters: int
    trail: Trail


def company_of(figure: Node) -> str | None:
    """Whose figure it is, if not the company's own. Raises Ambiguous if it mixes two."""
    companies = {item.company for item in tree.items(figure)}
    if len(companies) != 1:
        raise Ambiguous(NO_ONE_FIGURE)
    return companies.pop()


def compare_companies(
    test: Node, own: Document, earlier: Sequence[Document], peers: Peers, falsifier: int | None
) -> Tested:
    """Test one company's figure against another's. Raises Undecided if they cannot be compared."""

    def side(node: Node) -> _Side:
        if (ticker := company_of(node)) is None:
            return _measure(node, own, earlier)
        if not peers.get(ticker):
            raise Missing(f"There is no data on {ticker}.")
        try:
            return peers[ticker].newest(
                lambda since: _measure(node, since[0], since[1:]), recent=True
            )
        except Undecided as failure:
            raise (Ambiguous if isinstance(failure, Ambiguous) else Missing)(
                f"{ticker}: {failure}"
            ) from None

    if not isinstance(test, Comparison):
        raise Ambiguous(NO_ONE_FIGURE)
    one, other = side(test.left), side(test.right)
    if one.quarters != other.quarters and one.figure.unit not in RATES:
        one, other = side(Call("ttm", (test.left,))), side(Call("ttm", (test.right,)))
    meant = Comparison(test.operator, one.node, other.node)
    symbol = SYMBOLS.get(test.operator, test.operator)
    check = Check(
        falsifier=falsifier,
        test=tree.write(meant),
        read_as=read_as(meant),
        figure=one.figure.beside(other.figure.value),
        holds=COMPARE[test.operator](one.figure.value, other.figure.value),
        bound=f"{symbol} {other.figure.beside(one.figure.value).shown} ({describe(other.node)})",
        threshold=other.figure.value,
    )
    theirs = caution.remark(f"Compared with {describe(other.node)}: {other.figure.working}.")
    notes = (theirs, *_periods(one, other), *one.trail.notes, *other.trail.notes)
    return Tested(check, (*citations_of(one.trail), *citations_of(other.trail)), notes)


def _measure(node: Node, document: Document, earlier: Sequence[Document]) -> _Side:
    if (ledger := ledger_of(document)) is None:
        raise Missing("No figures could be read.")
    plain = tree.of_company(node, None)
    value, evaluator, _ = on_latest(plain, ledger, earlier, lambda e, span: e.value(plain, span))
    if rivals := evaluator.trail.rivals:
        raise Ambiguous(f"More than one line could be {describe(next(iter(rivals)))}.")
    meant = tree.of_company(meaning(plain, evaluator.trail), company_of(node))
    quarters = value.span.quarters if value.span else 0
    return _Side(meant, figure_of(meant, value, ledger), quarters, evaluator.trail)


def _periods(one: _Side, other: _Side) -> list[caution.Caution]:
    """A warning if the periods differ. Raises Ambiguous if the figures cannot be compared."""
    first, second = one.figure, other.figure
    if first.unit != second.unit:
        raise Ambiguous(f"{first.shown} and {second.shown} are not in the same unit.")
    ends = " and ".join(
        f"{company_of(side.node) or 'its own'} {side.figure.period_label} ended on "
        f"{side.figure.period_end}"
        for side in (one, other)
    )
    if abs((first.period_end - second.period_end).days) > _COMPARABLE_DAYS:
        raise Ambiguous(f"The companies' latest periods are too far apart to compare: {ends}.")
    differ = (one.quarters, first.period_end) != (other.quarters, second.period_end)
    return [caution.assumed(f"The companies' periods differ: {ends}.")] * differ
