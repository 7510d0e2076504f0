"""The figures that matter, side by side over eight quarters, or else over years."""

from collections.abc import Iterator, Sequence
from datetime import date

from core.figures.figure import Figure
from core.figures.spans import QUARTER_DAYS
from core.filings.citation import Citation
from core.formulas import tree
from core.formulas.describe import describe
from core.formulas.parser import parse
from core.formulas.tree import Call, Item, Node
from core.history.series import History, Point
from core.record import Record
from core.text.periods import fiscal_label
from core.vocabulary.measures import MAIN_FIGURES

QUARTERS, YEARS = 8, 5
_MOST_ROWS = 12
_ALSO = (("gross_margin",), ("free_cash_flow", "book_value_per_share", "return_on_equity"))


class Cell(Record):
    figure: Figure
    derived: bool


class Trend(Record):
    name: str
    cells: tuple[Cell | None, ...]
    citations: tuple[Citation, ...]


class Trends(Record):
    ticker: str
    periods: tuple[str, ...]
    """Oldest first, and all of one length."""
    rows: tuple[Trend, ...]
    is_leaned_on: bool = False


def trends(
    ticker: str, history: History, own: Sequence[Node], *, main: bool = True
) -> Trends | None:
    """`own` are the figures that its lines test. None if no figure has two periods."""
    revenue = Item("revenue")
    by_length = {n: history.of(revenue, n, last=most) for n, most in ((1, QUARTERS), (4, YEARS))}
    length = 1 if len(by_length[1]) >= min(len(by_length[4]), 3) else 4
    if len(frame := by_length[length]) < 2:
        return None
    end, most = frame[-1].period.end, QUARTERS if length == 1 else YEARS
    places = {_age(one, end, length): one.figure for one in frame if _age(one, end, length) < most}
    rows: dict[str, Trend] = {}
    for points in _series(history, own, length, main):
        by_age = {_age(point, end, length): point for point in points}
        found = [by_age.get(age) for age in places]
        name = describe(parse(points[-1].figure.formula))
        if any(found) and len(rows) < _MOST_ROWS:
            cells = (one and Cell(figure=one.figure, derived=one.derived) for one in found)
            cited = dict.fromkeys(row for one in found if one for row in one.citations)
            rows.setdefault(
                name.casefold(), Trend(name=name, cells=tuple(cells), citations=tuple(cited))
            )
    periods = tuple(fiscal_label(figure.period) for figure in places.values())
    return (
        Trends(ticker=ticker, periods=periods, rows=tuple(rows.values()), is_leaned_on=not main)
        if rows
        else None
    )


def _series(
    history: History, own: Sequence[Node], length: int, main: bool
) -> Iterator[list[Point]]:
    def of(node: Node) -> list[Point]:
        # Periods from before a recast are not comparable with those beside them.
        return [one for one in history.of(node, length, last=QUARTERS) if not one.recast]

    def first_of(groups: Sequence[Sequence[str]]) -> Iterator[list[Point]]:
        for group in groups if main else ():
            yield next(filter(None, (of(Item(key)) for key in group)), [])

    growth = [of(Call("growth", (Item("revenue"),)))] if main else []
    tested = [of(each) for node in own for each in _with_its_level(_of_any_period(node))]
    yield from filter(
        None,
        [*first_of(MAIN_FIGURES[:1]), *growth, *tested, *first_of((*MAIN_FIGURES[1:], *_ALSO))],
    )


def _of_any_period(node: Node) -> Node:
    for function in tree.PERIOD_FUNCTIONS:
        node = node if function == "ttm" else tree.without(node, function)
    return node


def _with_its_level(node: Node) -> list[Node]:
    is_a_move = isinstance(node, Call) and node.function in tree.MOVES
    return [*tree.children(node)[:1], node] if is_a_move else [node]


def _age(point: Point, end: date, length: int) -> int:
    return round((end - point.period.end).days / QUARTER_DAYS / length)
